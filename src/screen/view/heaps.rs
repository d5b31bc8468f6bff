//! The heaps as stones and, row for row beside them, in binary.

use super::{MACHINES, YOURS, pane};
use crate::game::coach;
use crate::nim::nim_sum;
use crate::screen::playback::Playback;
use crate::screen::table::{Phase, Table};
use ratatui::prelude::*;
use ratatui::widgets::Paragraph;
use std::ops::Range;

/// Two borders, the rule and the sum.
const FRAMING: u16 = 4;
const NARROWEST_STONES: u16 = 26;

pub fn height(table: &Table) -> u16 {
    u16::try_from(table.start.len()).unwrap_or(u16::MAX).saturating_add(FRAMING)
}

pub fn draw(frame: &mut Frame, area: Rect, table: &Table) {
    let largest = table.start.iter().chain(&table.heaps).fold(1, |most, &heap| heap.max(most));
    let count = table.start.len();
    let rows = usize::from(area.height.saturating_sub(FRAMING)).clamp(1, count);
    let focus = going_in(table).unwrap_or(table.choice.heap);
    let top = focus.saturating_sub(rows / 2).min(count - rows);
    let shown = top..top + rows;

    let binary = binary(table, shown.clone(), coach::binary_width(&[largest]));
    let wanted = binary.width().max(18) as u16 + 4;
    let width = if wanted + NARROWEST_STONES <= area.width { wanted } else { 0 };
    let [left, right] = Layout::horizontal([area.width - width, width]).areas(area);

    let block = match rows < count {
        true => pane(&format!("Heaps {top} to {} of {count}", shown.end - 1)),
        false => pane("Heaps"),
    };
    let room = block.inner(left).width.into();
    let stones = Text::from_iter(shown.map(|heap| stones(table, heap, largest, room)));
    frame.render_widget(Paragraph::new(stones).block(block), left);
    frame.render_widget(Paragraph::new(binary).block(pane("In binary")), right);
}

fn going_in(table: &Table) -> Option<usize> {
    let watching = matches!(table.phase, Phase::Watching { .. });
    table.playback.as_ref().filter(|_| watching).and_then(Playback::heap)
}

/// The stones that stay, those about to be taken, and gaps where the machine has just taken some.
fn stones(table: &Table, heap: usize, largest: u64, room: usize) -> Line<'static> {
    let is_chosen = matches!(table.phase, Phase::Choosing) && table.choice.heap == heap;
    let chosen = if is_chosen { table.choice.stones } else { 0 };
    let gone = table.machine_took.filter(|taking| taking.heap == heap);
    let size = table.heaps[heap];

    let digits = |number: u64| number.to_string().len();
    let (heap_digits, size_digits) = (digits(table.start.len() as u64 - 1), digits(largest));
    let mut line = Line::from_iter([
        if is_chosen { "▸ ".fg(YOURS) } else { "  ".into() },
        format!("heap {heap:>heap_digits$} ").dim(),
        format!(" {size:>size_digits$}  ").bold(),
    ]);
    let room = room.saturating_sub(line.width()) as u64;
    let gap = if largest <= room / 2 { " " } else { "" };
    let mut kinds = [
        (size.saturating_sub(chosen), "●", Color::Reset),
        (chosen, "○", YOURS),
        (gone.map_or(0, |taking| taking.stones), "·", MACHINES),
    ];
    // A row that is too long loses its left-hand end, where nothing happens.
    if kinds.iter().fold(0, |all: u64, kind| all.saturating_add(kind.0)) > room {
        line.push_span("…".dim());
        let mut left = room.saturating_sub(1);
        kinds[2].0 = kinds[2].0.min(left / 4);
        for (count, ..) in kinds.iter_mut().rev() {
            *count = left.min(*count);
            left -= *count;
        }
    }
    line.extend(
        kinds.map(|(count, stone, colour)| {
            format!("{stone}{gap}").repeat(count as usize).fg(colour)
        }),
    );
    line
}

/// The ones that make a column odd stand out.
fn binary(table: &Table, shown: Range<usize>, bits: usize) -> Text<'static> {
    let sum = nim_sum(&table.heaps);
    let gap = if bits <= 8 { " " } else { "" };
    let row = |word: u64| {
        Line::from_iter((0..bits).rev().map(|bit| match (word >> bit & 1, sum >> bit & 1) {
            (0, _) => format!("0{gap}").dim(),
            (_, 0) => format!("1{gap}").into(),
            _ => format!("1{gap}").magenta().bold(),
        }))
    };
    let mut text = Text::from_iter(shown.map(|heap| match going_in(table) == Some(heap) {
        true => row(table.heaps[heap]) + " ◂ going in".fg(MACHINES),
        false => row(table.heaps[heap]),
    }));
    text.push_line("─".repeat(row(0).width() - gap.len()).dim());
    text.push_line(row(sum) + Span::from(format!(" nim-sum {sum:<3}")));
    text
}

//! The heaps as stones and, row for row beside them, in binary.

use super::{MACHINES, YOURS, pane};
use crate::game::coach;
use crate::nim::nim_sum;
use crate::screen::playback::Playback;
use crate::screen::state::{Phase, Screen};
use ratatui::prelude::*;
use ratatui::widgets::Paragraph;
use std::ops::Range;

/// Two borders, the rule and the sum.
const EXTRA_ROWS: u16 = 4;
const NARROWEST_STONES: u16 = 26;

pub fn height(screen: &Screen) -> u16 {
    u16::try_from(screen.start.len()).unwrap_or(u16::MAX).saturating_add(EXTRA_ROWS)
}

pub fn draw(frame: &mut Frame, area: Rect, screen: &Screen) {
    let largest = screen.start.iter().chain(&screen.heaps).fold(1, |most, &heap| heap.max(most));
    let count = screen.start.len();
    let rows = usize::from(area.height.saturating_sub(EXTRA_ROWS)).clamp(1, count);
    let focus = going_in(screen).unwrap_or(screen.choice.heap);
    let top = focus.saturating_sub(rows / 2).min(count - rows);
    let shown = top..top + rows;

    let binary = binary(screen, shown.clone(), coach::binary_width(&[largest]));
    let wanted = binary.width().max(18) as u16 + 4;
    let width = if wanted + NARROWEST_STONES <= area.width { wanted } else { 0 };
    let [left, right] = Layout::horizontal([area.width - width, width]).areas(area);

    let block = match rows < count {
        true => pane(&format!("Heaps {top} to {} of {count}", shown.end - 1)),
        false => pane("Heaps"),
    };
    let room = block.inner(left).width.into();
    let stones = Text::from_iter(shown.map(|heap| stones(screen, heap, largest, room)));
    frame.render_widget(Paragraph::new(stones).block(block), left);
    frame.render_widget(Paragraph::new(binary).block(pane("In binary")), right);
}

/// The heap that the core is reading.
fn going_in(screen: &Screen) -> Option<usize> {
    let watching = matches!(screen.phase, Phase::Watching { .. });
    screen.playback.as_ref().filter(|_| watching).and_then(Playback::heap)
}

/// The stones that stay, those about to be taken, and gaps where the machine has just taken some.
fn stones(screen: &Screen, heap: usize, largest: u64, room: usize) -> Line<'static> {
    let is_chosen = matches!(screen.phase, Phase::Choosing) && screen.choice.heap == heap;
    let chosen = if is_chosen { screen.choice.stones } else { 0 };
    let gone = screen.machine_took.filter(|taking| taking.heap == heap);
    let size = screen.heaps[heap];

    let digits = |number: u64| number.to_string().len();
    let (heap_digits, size_digits) = (digits(screen.start.len() as u64 - 1), digits(largest));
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

/// The ones in each odd column are highlighted.
fn binary(screen: &Screen, shown: Range<usize>, bits: usize) -> Text<'static> {
    let sum = nim_sum(&screen.heaps);
    let gap = if bits <= 8 { " " } else { "" };
    let row = |word: u64| {
        Line::from_iter((0..bits).rev().map(|bit| match (word >> bit & 1, sum >> bit & 1) {
            (0, _) => format!("0{gap}").dim(),
            (_, 0) => format!("1{gap}").into(),
            _ => format!("1{gap}").magenta().bold(),
        }))
    };
    let mut text = Text::from_iter(shown.map(|heap| match going_in(screen) == Some(heap) {
        true => row(screen.heaps[heap]) + " ◂ going in".fg(MACHINES),
        false => row(screen.heaps[heap]),
    }));
    text.push_line("─".repeat(row(0).width() - gap.len()).dim());
    text.push_line(row(sum) + Span::from(format!(" nim-sum {sum:<3}")));
    text
}

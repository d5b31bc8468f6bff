//! The core's tokens, registers and outputs during its last decision.

use super::{MACHINES, pane};
use crate::cli::play::playback::Playback;
use crate::cli::play::table::Table;
use crate::cli::state;
use ratatui::prelude::*;
use ratatui::widgets::Paragraph;

/// Two borders, the tokens and the output.
const FRAMING: u16 = 4;
pub const LOWEST: u16 = FRAMING + 1;
const MOST_REGISTER_ROWS: usize = 6;

/// A board keeps its registers to itself.
pub fn height(table: &Table) -> u16 {
    let rows = |playback| registers(playback).len().min(MOST_REGISTER_ROWS) as u16;
    table.playback.as_ref().map_or(0, |playback| FRAMING + rows(playback))
}

fn registers(playback: &Playback) -> Vec<(String, String)> {
    let grouped = state::grouped(&playback.simulation).into_iter();
    grouped.map(|(name, value)| (name.to_owned(), value.to_string())).collect()
}

pub fn draw(frame: &mut Frame, area: Rect, table: &Table) {
    if let Some(playback) = table.playback.as_ref().filter(|_| area.height >= LOWEST) {
        frame.render_widget(paragraph(playback, area), area);
    }
}

fn paragraph(playback: &Playback, area: Rect) -> Paragraph<'static> {
    let block = match playback.tokens.len() {
        0 => pane("Inside the core"),
        all => pane(&format!("Inside the core, clock {} of {all}", playback.clocks)),
    };
    let (registers, width) = (registers(playback), usize::from(block.inner(area).width));
    let name_width = registers.iter().map(|(name, _)| name.len()).fold(6, usize::max) + 2;
    let label = |name: &str| format!("{name:name_width$}").dim();

    let mut tokens = Line::from(label("tokens"));
    tokens.extend(recent_tokens(playback, width.saturating_sub(name_width)));
    let mut text = Text::from(tokens);

    let columns = registers.len().div_ceil((area.height - FRAMING).into());
    let room = (width / columns).saturating_sub(name_width + 1).max(1);
    text.extend(registers.chunks(columns).map(|row| {
        Line::from_iter(row.iter().flat_map(|(name, value)| match value.len() > room {
            true => [label(name), format!("{value:.0$}… ", room - 1).into()],
            false => [label(name), format!("{value:room$} ").into()],
        }))
    }));
    text.push_line(Line::from(label("output")) + state::outputs(&playback.output).fg(MACHINES));
    Paragraph::new(text).block(block)
}

/// The stream, scrolled so that the token going in stays within `room`.
fn recent_tokens(playback: &Playback, room: usize) -> Vec<Span<'static>> {
    let words = Vec::from_iter(playback.tokens.iter().map(ToString::to_string));
    let mut used = 0;
    let fitting = words[..playback.clocks].iter().rev().take_while(|word| {
        used += word.len() + 1;
        used <= room
    });
    let first = playback.clocks - fitting.count();
    let spans = words.into_iter().enumerate().skip(first).take(room).flat_map(|(at, word)| {
        let word = match (at + 1).cmp(&playback.clocks) {
            std::cmp::Ordering::Less => word.into(),
            std::cmp::Ordering::Equal => word.fg(MACHINES).reversed(),
            std::cmp::Ordering::Greater => word.dim(),
        };
        [word, " ".into()]
    });
    spans.collect()
}

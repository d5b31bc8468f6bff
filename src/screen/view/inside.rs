//! The core's tokens, registers and outputs during its last decision.

use super::{MACHINES, pane};
use crate::screen::playback::Playback;
use crate::screen::state::Screen;
use crate::trace::state;
use ratatui::prelude::*;
use ratatui::widgets::Paragraph;

/// Two borders, the tokens and the output.
const EXTRA_ROWS: u16 = 4;
pub const LEAST_HEIGHT: u16 = EXTRA_ROWS + 1;
const MOST_REGISTER_ROWS: usize = 24;
const NARROWEST_VALUE: usize = 6;

/// Zero for a board or a user's module, whose registers cannot be read.
pub fn height(screen: &Screen) -> u16 {
    let rows = |playback: &Playback| state::grouped(&playback.simulation).len();
    let rows = screen.playback.as_ref().map(rows);
    rows.map_or(0, |rows| EXTRA_ROWS + rows.min(MOST_REGISTER_ROWS) as u16)
}

pub fn draw(frame: &mut Frame, area: Rect, screen: &Screen) {
    let (Some(playback), LEAST_HEIGHT..) = (&screen.playback, area.height) else { return };
    let block = match playback.tokens.len() {
        0 => pane("Inside the core"),
        all => pane(&format!("Inside the core, clock {} of {all}", playback.clocks)),
    };
    let width = usize::from(block.inner(area).width);
    let registers = state::grouped(&playback.simulation);
    let name_width = registers.iter().map(|(name, _)| name.len()).fold(6, usize::max) + 2;
    let label = |name: &str| format!("{name:name_width$}").dim();

    let mut tokens = Line::from(label("tokens"));
    tokens.extend(recent_tokens(playback, width.saturating_sub(name_width)));
    let mut text = Text::from(tokens);

    // The paper's cores have a row for each register. The others fill as many columns as fit.
    let rows = usize::from(area.height - EXTRA_ROWS);
    let most_columns = (width / (name_width + NARROWEST_VALUE)).max(1);
    let columns = registers.len().div_ceil(rows).min(most_columns);
    let room = (width / columns).saturating_sub(name_width + 1).max(1);
    text.extend(registers.chunks(columns).take(rows).map(|row| {
        Line::from_iter(row.iter().flat_map(|(name, value)| match value.to_string() {
            long if long.len() > room => [label(name), format!("{long:.0$}… ", room - 1).into()],
            value => [label(name), format!("{value:room$} ").into()],
        }))
    }));
    text.push_line(Line::from(label("output")) + state::outputs(&playback.output).fg(MACHINES));
    let block = match registers.len().saturating_sub(rows * columns) {
        0 => block,
        hidden => block.title_bottom(format!(" {hidden} more registers in a larger window ").dim()),
    };
    frame.render_widget(Paragraph::new(text).block(block), area);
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

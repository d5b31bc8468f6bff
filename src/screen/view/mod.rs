//! Drawing the table. As the window shrinks, the core's pane goes first, then the binary one.

mod heaps;
mod inside;
mod keys;
mod status;

use super::table::Table;
use crate::nim::Rules;
use ratatui::prelude::*;
use ratatui::widgets::{Block, BorderType, Padding, Paragraph, Wrap};

const YOURS: Color = Color::Yellow;
const MACHINES: Color = Color::Cyan;
const SMALLEST: Size = Size::new(24, 7);
const WIDEST: u16 = 110;

pub fn draw(frame: &mut Frame, table: &Table) {
    let window = frame.area();
    if window.width < SMALLEST.width || window.height < SMALLEST.height {
        let plea = Paragraph::new("Enlarge the window, or press q.").wrap(Wrap { trim: true });
        return frame.render_widget(plea, window);
    }
    let window = Rect { width: window.width.min(WIDEST), ..window };
    if table.shows_keys {
        return keys::draw(frame, window);
    }
    let status = status::lines(table, window.width.into());
    let status_height = (status.len() as u16).min(window.height - 4);
    let room = window.height - 1 - status_height;
    let heaps_wanted = heaps::height(table);
    let inside = inside::height(table).min(room.saturating_sub(heaps_wanted.min(12)));
    let inside = if inside < inside::LOWEST { 0 } else { inside };
    let heights = [1, heaps_wanted.min(room - inside), inside, status_height];
    let [title, above, below, foot] = Layout::vertical(heights).areas(window);

    let verdict = if table.rules == Rules::Normal { "wins" } else { "loses" };
    let rules = format!(": the last stone {verdict}. ");
    let against = format!("Against {}", table.session.opponent.name());
    frame.render_widget(Line::from_iter([" Nim".bold(), rules.into(), against.dim()]), title);
    heaps::draw(frame, above, table);
    inside::draw(frame, below, table);
    frame.render_widget(Text::from(status), foot);
}

fn pane(title: &str) -> Block<'static> {
    let block = Block::bordered().border_type(BorderType::Rounded).border_style(Style::new().dim());
    block.title(format!(" {title} ").not_dim()).padding(Padding::horizontal(1))
}

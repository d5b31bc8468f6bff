//! Drawing the screen. In a small window the core's pane is dropped first, and then the binary one.

mod heaps;
mod help;
mod inside;
mod status;

use super::state::Screen;
use crate::nim::Rules;
use ratatui::prelude::*;
use ratatui::widgets::{Block, BorderType, Padding, Paragraph, Wrap};

const YOURS: Color = Color::Yellow;
const MACHINES: Color = Color::Cyan;
const SMALLEST: Size = Size::new(24, 7);
const WIDEST: u16 = 110;

pub fn draw(frame: &mut Frame, screen: &Screen) {
    let window = frame.area();
    if window.width < SMALLEST.width || window.height < SMALLEST.height {
        let message = Paragraph::new("Enlarge the window, or press q.").wrap(Wrap { trim: true });
        return frame.render_widget(message, window);
    }
    let window = Rect { width: window.width.min(WIDEST), ..window };
    if screen.shows_help {
        return help::draw(frame, window);
    }
    let status = status::lines(screen, window.width.into());
    let status_height = (status.len() as u16).min(window.height - 4);
    let room = window.height - 1 - status_height;
    let heaps_wanted = heaps::height(screen);
    let inside = inside::height(screen).min(room.saturating_sub(heaps_wanted.min(12)));
    let inside = if inside < inside::LEAST_HEIGHT { 0 } else { inside };
    let heights = [1, heaps_wanted.min(room - inside), inside, status_height];
    let [title, above, below, foot] = Layout::vertical(heights).areas(window);

    let verdict = if screen.rules == Rules::Normal { "wins" } else { "loses" };
    let rules = format!(": the last stone {verdict}. ");
    let against = format!("Against {}", screen.session.opponent.name());
    frame.render_widget(Line::from_iter([" Nim".bold(), rules.into(), against.dim()]), title);
    heaps::draw(frame, above, screen);
    inside::draw(frame, below, screen);
    frame.render_widget(Text::from(status), foot);
}

fn pane(title: &str) -> Block<'static> {
    let block = Block::bordered().border_type(BorderType::Rounded).border_style(Style::new().dim());
    block.title(format!(" {title} ").not_dim()).padding(Padding::horizontal(1))
}

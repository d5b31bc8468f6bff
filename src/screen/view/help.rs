//! The help: how to win, and every key.

use super::pane;
use crate::game::coach::STRATEGY;
use ratatui::prelude::*;
use ratatui::widgets::Paragraph;

const KEYS: &[(&str, &str)] = &[
    ("↑ ↓  k j", "choose a heap"),
    ("← →  h l  + -", "one stone more, or one fewer"),
    ("0-9", "that many stones"),
    ("a  Home", "the whole heap"),
    ("Enter", "take them; while the core reads, skip to its move"),
    ("Space", "while the core reads, one clock at a time"),
    ("i", "a hint: a winning move, and why it wins"),
    ("u", "undo your last move"),
    ("g", "let the machine make the first move"),
    ("r", "restart this game"),
    ("n", "type new heaps; there Tab suggests some, and Esc goes back"),
    ("d", "deal random heaps, from which you can win"),
    ("?", "this help"),
    #[cfg(unix)]
    ("Ctrl-Z", "suspend, until fg"),
    ("q  Ctrl-C", "quit"),
];

pub fn draw(frame: &mut Frame, window: Rect) {
    let line = |&(keys, job): &(&str, &'static str)| {
        Line::from_iter([format!("{keys:15}").bold(), job.into()])
    };
    let mut text = Text::from_iter(KEYS.iter().map(line));
    text.extend(["", "A move takes one or more stones from a single heap."]);
    text.extend(textwrap::wrap(STRATEGY, usize::from(window.width) - 4));
    let area = Rect { height: window.height.min(text.height() as u16 + 2), ..window };
    let block = pane("Keys").title_bottom(" any other key goes back ");
    frame.render_widget(Paragraph::new(text).block(block), area);
}

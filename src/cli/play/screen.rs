//! The terminal: frames out, keys in.

use super::table::Table;
use super::view;
use crate::error::{Error, Result};
use ratatui::DefaultTerminal;
use ratatui::crossterm::event::{self, KeyCode, KeyModifiers};
use std::io;
use std::time::{Duration, Instant};

const FRAME: Duration = Duration::from_millis(150);

pub fn play(mut table: Table) -> Result<()> {
    let outcome = ratatui::try_init().map_err(broken);
    let outcome = outcome.and_then(|mut terminal| run(&mut terminal, &mut table));
    let _ = ratatui::try_restore();
    outcome
}

fn run(terminal: &mut DefaultTerminal, table: &mut Table) -> Result<()> {
    let mut last_tick = Instant::now();
    loop {
        terminal.draw(|frame| view::draw(frame, table)).map_err(broken)?;
        if !event::poll(FRAME.saturating_sub(last_tick.elapsed())).map_err(broken)? {
            table.tick()?;
            last_tick = Instant::now();
        } else if let Some(key) = event::read().map_err(broken)?.as_key_press_event() {
            match (key.code, key.modifiers.contains(KeyModifiers::CONTROL)) {
                (KeyCode::Char('c' | 'd'), true) => return Ok(()),
                (KeyCode::Char('q' | 'Q'), false) if table.prompt.is_none() => return Ok(()),
                (KeyCode::Char('h'), true) => table.press(KeyCode::Backspace)?,
                (KeyCode::Char('j'), true) => table.press(KeyCode::Enter)?,
                (_, true) => {}
                (KeyCode::Char(letter), _) => {
                    table.press(KeyCode::Char(letter.to_ascii_lowercase()))?
                }
                (code, _) => table.press(code)?,
            }
        }
    }
}

fn broken(cause: io::Error) -> Error {
    Error::Tool(format!("cannot use the terminal ({cause}): try --plain"))
}

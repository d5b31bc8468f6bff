//! The terminal: frames out, keys in.

use super::state::Screen;
use super::view;
use crate::error::{Error, Result};
use ratatui::DefaultTerminal;
use ratatui::crossterm::event::{self, KeyCode, KeyModifiers};
use signal_hook::consts::{SIGINT, SIGTERM};
use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

const FRAME: Duration = Duration::from_millis(150);

pub fn play(mut screen: Screen) -> Result<()> {
    // These signals end the loop, so that the terminal is restored.
    let stopped = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, stopped.clone()).map_err(broken)?;
    }
    let outcome = ratatui::try_init().map_err(broken);
    let outcome = outcome.and_then(|mut terminal| run(&mut terminal, &mut screen, &stopped));
    let _ = ratatui::try_restore();
    outcome
}

fn run(terminal: &mut DefaultTerminal, screen: &mut Screen, stopped: &AtomicBool) -> Result<()> {
    let mut last_tick = Instant::now();
    while !stopped.load(Ordering::Relaxed) {
        terminal.draw(|frame| view::draw(frame, screen)).map_err(broken)?;
        if !event::poll(FRAME.saturating_sub(last_tick.elapsed())).map_err(broken)? {
            screen.tick()?;
            last_tick = Instant::now();
        } else if let Some(key) = event::read().map_err(broken)?.as_key_press_event() {
            match (key.code, key.modifiers.contains(KeyModifiers::CONTROL)) {
                (KeyCode::Char('c' | 'd'), true) => return Ok(()),
                (KeyCode::Char('q' | 'Q'), false) => return Ok(()),
                #[cfg(unix)]
                (KeyCode::Char('z'), true) => *terminal = suspend(terminal).map_err(broken)?,
                (KeyCode::Char('h'), true) => screen.press(KeyCode::Backspace)?,
                (KeyCode::Char('j'), true) => screen.press(KeyCode::Enter)?,
                (_, true) => {}
                (KeyCode::Char(letter), _) => {
                    screen.press(KeyCode::Char(letter.to_ascii_lowercase()))?
                }
                (code, _) => screen.press(code)?,
            }
        }
    }
    Ok(())
}

/// In raw mode Ctrl-Z sends no signal, so this sends it. Returns a blank screen after `fg`.
#[cfg(unix)]
fn suspend(terminal: &mut DefaultTerminal) -> io::Result<DefaultTerminal> {
    terminal.show_cursor()?;
    ratatui::try_restore()?;
    rustix::process::kill_current_process_group(rustix::process::Signal::TSTP)?;
    ratatui::try_init()
}

fn broken(cause: io::Error) -> Error {
    Error::Tool(format!("cannot use the terminal ({cause}): try --plain"))
}

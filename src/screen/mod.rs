//! The game in a terminal's window, against the simulated circuit or a board.

mod opponent;
mod playback;
mod session;
mod state;
mod terminal;
#[cfg(test)]
mod tests;
mod view;

pub use opponent::Opponent;
pub use session::Session;
pub use state::Screen;
pub use terminal::play;

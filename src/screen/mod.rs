//! The game in a terminal's window, against the simulated circuit or a board.

mod opponent;
mod playback;
mod session;
mod table;
mod terminal;
#[cfg(test)]
mod tests;
mod view;

pub use opponent::Opponent;
pub use session::Session;
pub use table::Table;
pub use terminal::play;

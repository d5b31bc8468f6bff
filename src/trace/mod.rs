//! A run of a core, for people to read: as waves, or as the values of its registers.

mod recording;
pub mod state;
mod waves;

pub use recording::Recording;
pub use waves::Waves;

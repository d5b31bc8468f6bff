//! A run of a core, for people to read: as waves, or as the values of its registers.

pub mod state;
mod waves;

pub use waves::Waves;

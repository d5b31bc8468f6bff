//! FPGAs and boards: from a design to a bitstream that plays, real or emulated.

pub mod board;
pub mod build;
mod clock;
pub mod emulator;
pub mod family;
mod fields;
pub mod fit;
pub mod folder;
pub mod programmer;
pub mod recipe;
pub mod record;
pub mod routed;
pub mod shell;
pub mod synth;
mod wire;

pub use family::Device;

/// The top module of every game.
const TOP: &str = "nimhdl_top";

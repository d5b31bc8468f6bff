//! One pin of a board, and its job in the game.

use super::fields::{Active, Pin, Standard};

/// A port of the top module, and the pin that it is on.
pub struct Wire {
    pub port: String,
    pub pin: Pin,
    pub usage: PinUse,
    pub standard: Standard,
}

/// What the game uses a pin for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PinUse {
    Clock,
    /// An input, with a resistor that pulls it to this level.
    Input(Active),
    /// An output that must be able to drive high. The text names its load, for an error message.
    PushPull(&'static str),
    /// An output for which an open-drain pin would do.
    LowOnly,
}

impl PinUse {
    pub fn is_input(self) -> bool {
        matches!(self, Self::Clock | Self::Input(_))
    }

    /// The pin's pull resistor, as Lattice's and Gowin's constraint files name it.
    pub fn pull_mode(self) -> &'static str {
        match self {
            Self::Input(Active::High) => "UP",
            Self::Input(Active::Low) => "DOWN",
            Self::Clock | Self::PushPull(_) | Self::LowOnly => "NONE",
        }
    }

    pub fn output(load: &'static str, needs_high: bool) -> Self {
        if needs_high { Self::PushPull(load) } else { Self::LowOnly }
    }
}

//! The game: positions, moves and rules, and the tokens that carry them to a controller.

pub mod rules;
mod token;

pub use token::{Kind, Token};

use serde::Serialize;

/// A move: set one heap to a smaller size.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Move {
    /// The heap's number, from 0.
    pub heap: usize,
    /// The stones that remain in it.
    pub size: u64,
}

/// A controller's answer to a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, derive_more::Display)]
#[serde(untagged)]
pub enum Decision {
    /// Play this move.
    #[display("heap {} → {}", _0.heap, _0.size)]
    Play(Move),
    /// Every heap is empty.
    #[display("no move")]
    NoMove,
}

impl From<Option<Move>> for Decision {
    fn from(choice: Option<Move>) -> Self {
        choice.map_or(Self::NoMove, Self::Play)
    }
}

/// What a core strobes in one clock. The default is a clock with no strobe.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Output {
    /// The nim-sum of a pass.
    pub sum: Option<u64>,
    /// With a sum, its XOR with the one before, where the core keeps that and there is one.
    pub diff: Option<u64>,
    /// The answer to a position.
    pub decision: Option<Decision>,
}

impl Output {
    #[inline]
    pub(crate) fn is_quiet(&self) -> bool {
        self.sum.is_none() && self.decision.is_none()
    }
}

/// Who wins a game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, strum::Display)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Rules {
    /// Whoever takes the last stone wins.
    #[default]
    Normal,
    /// Whoever takes the last stone loses.
    #[cfg_attr(feature = "cli", value(alias = "misère"))]
    Misere,
}

pub fn nim_sum(heaps: &[u64]) -> u64 {
    heaps.iter().fold(0, |sum, heap| sum ^ heap)
}

/// The largest number of `bits` bits, for 1 to 64 of them.
pub fn largest(bits: usize) -> u64 {
    u64::MAX >> (64 - bits)
}

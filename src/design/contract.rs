//! What a design must do.

use crate::error::{Error, Result};
use crate::interface::Interface;
use crate::model::Oracle;
use crate::spec::Spec;
use std::str::FromStr;

#[derive(Clone)]
pub struct Contract {
    /// Its name is that of the core's module.
    pub spec: Spec,
    pub interface: Interface,
    pub latency: Latency,
    pub moves: Moves,
    /// Whether it must equal the model even between a breach of the protocol and the next reset.
    pub holds_off_protocol: bool,
}

impl Contract {
    /// On protocol streams. Without a `latency`, it is the variant's.
    pub fn new(spec: Spec, latency: Option<Latency>, moves: Moves) -> Self {
        let latency = latency.unwrap_or(Latency::Fixed(spec.latency()));
        Self { interface: spec.interface(), spec, latency, moves, holds_off_protocol: false }
    }

    /// The model at power-up. Where the sender waits, it gives each answer at once.
    pub fn oracle(&self) -> Oracle {
        match self.holds_off_protocol {
            true => Oracle::new(&self.spec),
            false => Oracle::on_protocol(&self.spec, self.latency.fixed().unwrap_or(0)),
        }
    }
}

/// The most clocks from a separator to its outputs.
pub const LONGEST_LATENCY: usize = 64;

/// When a module answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, derive_more::Display, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Latency {
    /// When it is ready. The sender waits for that.
    #[display("any")]
    Any,
    /// This many clocks after the separator.
    #[serde(untagged)]
    Fixed(usize),
}

impl Latency {
    pub fn fixed(self) -> Option<usize> {
        if let Self::Fixed(clocks) = self { Some(clocks) } else { None }
    }

    pub fn longest(self) -> usize {
        self.fixed().unwrap_or(LONGEST_LATENCY)
    }

    /// The idle clocks after a separator that are always enough.
    pub fn pause(self) -> usize {
        self.longest() - self.fixed().unwrap_or(0)
    }
}

impl FromStr for Latency {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.parse() {
            Ok(clocks @ ..=LONGEST_LATENCY) => Ok(Self::Fixed(clocks)),
            _ if text.eq_ignore_ascii_case("any") => Ok(Self::Any),
            _ => Err(Error::Input(format!("give the clocks, from 0 to {LONGEST_LATENCY}, or any"))),
        }
    }
}

/// Which moves count as right.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Moves {
    /// The specified one, in the first heap that will do.
    #[default]
    First,
    /// Every legal move that wins where one does.
    Any,
}

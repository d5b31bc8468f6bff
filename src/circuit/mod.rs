//! The constructions. Each is written once, for every B and N.

pub mod certified;
mod functions;
mod misere;
pub mod tuned;

use crate::interface::Port;
use crate::language::{Circuit, Place};
use crate::nim::Rules;
use std::sync::OnceLock;

const ROW: Place = Place::of(Port::Row);
const SEP: Place = Place::of(Port::Sep);
const RESET: Place = Place::of(Port::Reset);
const DATA: Place = Place::of(Port::Data);

/// One way to build a controller, under either rules.
pub struct Construction {
    write: fn(&mut Circuit),
    by_rules: [OnceLock<Circuit>; 2],
}

impl Construction {
    const fn new(write: fn(&mut Circuit)) -> Self {
        Self { write, by_rules: [const { OnceLock::new() }; 2] }
    }

    /// `latency` is that of the construction's own outputs.
    pub fn circuit(&self, rules: Rules, latency: usize) -> &Circuit {
        self.by_rules[rules as usize].get_or_init(|| {
            let mut circuit = Circuit::default();
            (self.write)(&mut circuit);
            if rules == Rules::Misere {
                misere::add(&mut circuit, latency);
            }
            circuit
        })
    }
}

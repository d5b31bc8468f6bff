//! Simulating the gates of a harness.

use crate::verify::formal::kernel::{Aig, Lit};

/// Sixty-four runs of a circuit at once, one in each bit of a word.
pub struct Simulation<'a> {
    aig: &'a Aig,
    values: Vec<u64>,
    next: Vec<u64>,
}

impl<'a> Simulation<'a> {
    pub fn new(aig: &'a Aig) -> Self {
        Simulation { aig, values: vec![0; aig.size()], next: vec![0; aig.latches().len()] }
    }

    pub fn get(&self, lit: Lit) -> u64 {
        self.values[lit.node()] ^ u64::from(lit.is_negated()).wrapping_neg()
    }

    /// The number on a bus of up to 64 bits, in the first run.
    pub fn number(&self, bus: &[Lit]) -> u64 {
        self.number_in(0, bus)
    }

    pub fn number_in(&self, lane: u32, bus: &[Lit]) -> u64 {
        bus.iter().rfold(0, |number, &bit| number << 1 | self.get(bit) >> lane & 1)
    }

    pub fn set(&mut self, input: Lit, lanes: u64) {
        self.values[input.node()] = lanes;
    }

    /// Enters the next clock with the inputs as they are set, and computes all its signals.
    pub fn step(&mut self) {
        for (&(latch, _), &next) in self.aig.latches().iter().zip(&self.next) {
            self.values[latch.node()] = next;
        }
        for &(gate, [a, b]) in self.aig.gates() {
            self.values[gate.node()] = self.get(a) & self.get(b);
        }
        for (index, &(_, next)) in self.aig.latches().iter().enumerate() {
            self.next[index] = self.get(next);
        }
    }
}

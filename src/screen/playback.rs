//! One decision of the netlist, clock by clock, for the player to watch.

use crate::core::{Core, Simulation};
use crate::error::Result;
use crate::nim::{Output, Token};
use std::iter::repeat_n;

/// A longer decision plays several clocks per frame.
const MOST_FRAMES: usize = 20;

pub struct Playback<'a> {
    pub simulation: Simulation<'a>,
    pub tokens: Vec<Token>,
    /// How many of the tokens the core has read.
    pub clocks: usize,
    /// The outputs that have been valid so far.
    pub output: Output,
    tokens_per_pass: usize,
}

impl<'a> Playback<'a> {
    /// At power-up, and about to read `heaps` if there are any.
    pub fn new(core: &'a Core, heaps: Option<&[u64]>) -> Self {
        let (spec, simulation) = (core.spec(), core.simulator());
        let drained = |heaps| spec.tokens_for(heaps).chain(repeat_n(Token::IDLE, spec.latency()));
        let tokens = heaps.into_iter().flat_map(drained).collect();
        let (output, tokens_per_pass) = (Output::default(), spec.heaps() + 1);
        Self { simulation, tokens, clocks: 0, output, tokens_per_pass }
    }

    pub fn is_over(&self) -> bool {
        self.clocks == self.tokens.len()
    }

    pub fn clocks_per_frame(&self) -> usize {
        self.tokens.len().div_ceil(MOST_FRAMES)
    }

    pub fn advance(&mut self, clocks: usize) -> Result<()> {
        for &token in self.tokens[self.clocks..].iter().take(clocks) {
            let output = self.simulation.step(token)?;
            self.output.sum = output.sum.or(self.output.sum);
            self.output.decision = output.decision.or(self.output.decision);
            self.clocks += 1;
        }
        Ok(())
    }

    /// The heap that the last token carried.
    pub fn heap(&self) -> Option<usize> {
        let last = self.clocks.checked_sub(1)?;
        let is_row = ![Token::SEP, Token::IDLE].contains(&self.tokens[last]);
        is_row.then_some(last % self.tokens_per_pass)
    }
}

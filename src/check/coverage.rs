//! Which cases a check reached.

use super::stimulus::Tally;
use crate::nim::{Decision, Kind, Output, Token};
use serde::Serialize;
use std::iter::zip;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Coverage {
    pub tokens: u64,
    pub sums: u64,
    pub zero_sums: u64,
    pub moves: u64,
    pub empty_boards: u64,
    pub idle_clocks: u64,
    pub resets: u64,
    #[serde(flatten)]
    pub sent: Tally,
    /// The clocks after which the registers were compared.
    #[serde(skip)]
    pub register_clocks: u64,
    /// By heap: whether a move was in it.
    #[serde(skip)]
    moved_in: Vec<bool>,
    /// The top bits that sums had.
    #[serde(skip)]
    top_bits: u64,
}

impl Coverage {
    /// Counts a clock, and what it was compared with.
    #[inline]
    pub fn count(&mut self, token: Token, expected: Option<&Output>) {
        self.tokens += 1;
        self.idle_clocks += u64::from(token.kind == Kind::Idle);
        self.resets += u64::from(token.resets());
        if let Some(output) = expected.filter(|output| !output.is_quiet()) {
            self.count_output(output);
        }
    }

    fn count_output(&mut self, output: &Output) {
        if let Some(sum) = output.sum {
            self.sums += 1;
            self.zero_sums += u64::from(sum == 0);
            self.top_bits |= sum.checked_ilog2().map_or(0, |top| 1 << top);
        }
        match output.decision {
            Some(Decision::Play(chosen)) => {
                self.moves += 1;
                self.moved_in.resize(self.moved_in.len().max(chosen.heap + 1), false);
                self.moved_in[chosen.heap] = true;
            }
            Some(Decision::NoMove) => self.empty_boards += 1,
            None => {}
        }
    }

    pub fn merge(mut self, other: Self) -> Self {
        self.tokens += other.tokens;
        self.sums += other.sums;
        self.zero_sums += other.zero_sums;
        self.moves += other.moves;
        self.empty_boards += other.empty_boards;
        self.idle_clocks += other.idle_clocks;
        self.resets += other.resets;
        self.sent += other.sent;
        self.register_clocks += other.register_clocks;
        self.top_bits |= other.top_bits;
        self.moved_in.resize(self.moved_in.len().max(other.moved_in.len()), false);
        zip(&mut self.moved_in, other.moved_in).for_each(|(ours, theirs)| *ours |= theirs);
        self
    }

    /// Of the first `heaps`: off the protocol, replay may name one that does not exist.
    pub fn heaps_moved_in(&self, heaps: usize) -> usize {
        self.moved_in.iter().take(heaps).filter(|&&moved| moved).count()
    }

    pub fn top_bits(&self) -> u32 {
        self.top_bits.count_ones()
    }
}

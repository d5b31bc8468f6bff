//! One pass without the board: the move depends only on the first heap with the sum's top bit.

use super::move_for;
use crate::nim::{Move, Output};

#[derive(Clone, Default)]
pub struct Witness {
    /// The heaps that are the first to have some bit, and their numbers. There are at most B.
    sizes: Vec<u64>,
    numbers: Vec<usize>,
    /// The bits that have their first heap.
    seen: u64,
    acc: u64,
    idx: usize,
}

impl Witness {
    pub fn row(&mut self, x: u64) {
        if x & !self.seen != 0 {
            self.sizes.push(x);
            self.numbers.push(self.idx);
        }
        self.seen |= x;
        self.acc ^= x;
        self.idx += 1;
    }

    pub fn sep(&mut self) -> Output {
        let numbered = |Move { heap, size }| Move { heap: self.numbers[heap], size };
        let (sum, chosen) = (self.acc, move_for(&self.sizes, self.acc).map(numbered));
        self.reset();
        Output { sum: Some(sum), diff: None, decision: Some(chosen.into()) }
    }

    pub fn reset(&mut self) {
        self.sizes.clear();
        self.numbers.clear();
        (self.seen, self.acc, self.idx) = (0, 0, 0);
    }
}

//! One pass without the board: the move depends only on the first heap with the sum's top bit.

use crate::nim::{Move, Output};
use crate::spec::Spec;

/// A heap's number and size.
type Heap = (usize, u64);

#[derive(Clone)]
pub struct Witness {
    first_with_bit: Vec<Option<Heap>>,
    first_nonempty: Option<Heap>,
    acc: u64,
    idx: usize,
}

impl Witness {
    pub fn new(spec: &Spec) -> Self {
        Self { first_with_bit: vec![None; spec.bits()], first_nonempty: None, acc: 0, idx: 0 }
    }

    pub fn row(&mut self, x: u64) {
        let mut bits = x;
        while bits != 0 {
            self.first_with_bit[bits.trailing_zeros() as usize].get_or_insert((self.idx, x));
            bits &= bits - 1;
        }
        if x > 0 {
            self.first_nonempty.get_or_insert((self.idx, x));
        }
        self.acc ^= x;
        self.idx += 1;
    }

    pub fn sep(&mut self) -> Output {
        let sum = self.acc;
        let chosen = match sum.checked_ilog2() {
            Some(top) => self.first_with_bit[top as usize].map(|(heap, x)| (heap, x ^ sum)),
            None => self.first_nonempty.map(|(heap, x)| (heap, x - 1)),
        };
        self.reset();
        Output {
            sum: Some(sum),
            diff: None,
            decision: Some(chosen.map(|(heap, size)| Move { heap, size }).into()),
        }
    }

    pub fn reset(&mut self) {
        self.first_with_bit.fill(None);
        (self.first_nonempty, self.acc, self.idx) = (None, 0, 0);
    }
}

//! One pass without the board: the move depends only on the first heap with the sum's top bit.

use crate::nim::{Move, Output};
use crate::spec::Spec;

/// A heap's number and size.
type Heap = (usize, u64);

#[derive(Clone)]
pub struct Witness {
    first_with_bit: Vec<Option<Heap>>,
    /// The bits that have their first heap.
    seen: u64,
    first_nonempty: Option<Heap>,
    acc: u64,
    idx: usize,
}

impl Witness {
    pub fn new(spec: &Spec) -> Self {
        Self {
            first_with_bit: vec![None; spec.bits()],
            seen: 0,
            first_nonempty: None,
            acc: 0,
            idx: 0,
        }
    }

    pub fn row(&mut self, x: u64) {
        let mut fresh = x & !self.seen;
        while fresh != 0 {
            self.first_with_bit[fresh.trailing_zeros() as usize] = Some((self.idx, x));
            fresh &= fresh - 1;
        }
        self.seen |= x;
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
        (self.seen, self.first_nonempty, self.acc, self.idx) = (0, None, 0, 0);
    }
}

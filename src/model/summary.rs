//! No move: the nim-sum of each pass, and how it changed.

use crate::nim::Output;
use std::mem::take;

#[derive(Clone, Default)]
pub struct Summary {
    pub acc: u64,
    prev: u64,
    valid: bool,
}

impl Summary {
    pub fn row(&mut self, x: u64) {
        self.acc ^= x;
    }

    pub fn sep(&mut self) -> Output {
        let sum = take(&mut self.acc);
        let diff = self.valid.then_some(self.prev ^ sum);
        (self.prev, self.valid) = (sum, true);
        Output { sum: Some(sum), diff, decision: None }
    }

    pub fn reset(&mut self) {
        *self = Self::default();
    }

    pub fn registers(&self) -> [u64; 3] {
        [self.acc, self.prev, self.valid.into()]
    }
}

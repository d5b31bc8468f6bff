//! One pass: store the board, then move on it.

use super::move_for;
use crate::nim::{Output, largest};
use crate::spec::Spec;
use std::mem::take;

#[derive(Clone)]
pub struct Boardstore {
    board: Vec<u64>,
    acc: u64,
    idx: u64,
    idx_mask: u64,
}

impl Boardstore {
    pub fn new(spec: &Spec) -> Self {
        Self { board: vec![0; spec.heaps()], acc: 0, idx: 0, idx_mask: largest(spec.index_bits()) }
    }

    pub fn row(&mut self, x: u64) {
        if let Some(heap) = self.board.get_mut(self.idx as usize) {
            *heap = x;
        }
        self.acc ^= x;
        self.idx = (self.idx + 1) & self.idx_mask;
    }

    pub fn sep(&mut self) -> Output {
        let sum = take(&mut self.acc);
        self.idx = 0;
        Output { sum: Some(sum), diff: None, decision: Some(move_for(&self.board, sum).into()) }
    }

    pub fn reset(&mut self) {
        self.board.fill(0);
        (self.acc, self.idx) = (0, 0);
    }

    pub fn copy_registers(&self, all: &mut [u64]) {
        let (board, rest) = all.split_at_mut(self.board.len());
        board.copy_from_slice(&self.board);
        rest.copy_from_slice(&[self.acc, self.idx]);
    }
}

//! One pass: store the board, then move on it.

use super::move_for;
use crate::nim::{Output, Token, largest};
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

    #[inline(always)]
    pub fn visit_changes(&self, last: Token, mut visit: impl FnMut(usize, u64)) {
        let (heaps, newest) = (self.board.len(), self.idx.wrapping_sub(1) as usize);
        if last.resets() {
            (0..heaps).for_each(|heap| visit(heap, self.board[heap]));
        } else if let Some(&heap) = self.board.get(newest) {
            visit(newest, heap);
        }
        visit(heaps, self.acc);
        visit(heaps + 1, self.idx);
    }
}

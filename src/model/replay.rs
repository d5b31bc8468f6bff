//! Two passes: find the nim-sum, then keep the first move that it allows.

use super::Summary;
use crate::nim::{Move, Output, largest};
use crate::spec::Spec;

#[derive(Clone, Default)]
pub struct Replay {
    replay: bool,
    first_pass: Summary,
    sig: u64,
    idx: u64,
    sel: Option<Move>,
    fnz: Option<Move>,
    idx_mask: u64,
}

impl Replay {
    pub fn new(spec: &Spec) -> Self {
        Self { idx_mask: largest(spec.index_bits()), ..Self::default() }
    }

    pub fn row(&mut self, x: u64) {
        if !self.replay {
            return self.first_pass.row(x);
        }
        let heap = self.idx as usize;
        if self.sel.is_none() && x ^ self.sig < x {
            let size = x ^ self.sig;
            self.sel = Some(Move { heap, size });
        }
        if self.fnz.is_none() && x > 0 {
            self.fnz = Some(Move { heap, size: x - 1 });
        }
        self.idx = (self.idx + 1) & self.idx_mask;
    }

    pub fn sep(&mut self) -> Output {
        let mut output = Output::default();
        if self.replay {
            output.decision = Some(self.sel.or(self.fnz).into());
        } else {
            self.sig = self.first_pass.acc;
            output = self.first_pass.sep();
        }
        (self.idx, self.sel, self.fnz) = (0, None, None);
        self.replay = !self.replay;
        output
    }

    pub fn reset(&mut self) {
        *self = Self { idx_mask: self.idx_mask, ..Self::default() };
    }

    pub fn registers(&self) -> [[u64; 3]; 4] {
        let fields = |kept: Option<Move>| kept.map_or([0; 3], |m| [1, m.heap as u64, m.size]);
        let [acc, prev, valid] = self.first_pass.registers();
        [
            [self.replay.into(), acc, prev],
            [valid, self.sig, self.idx],
            fields(self.sel),
            fields(self.fnz),
        ]
    }
}

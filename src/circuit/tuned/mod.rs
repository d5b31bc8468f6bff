//! Circuits for 4-input LUTs. They owe the model's strobed outputs on protocol streams, and
//! nothing else: a register may hold junk whenever nothing reads it, and need not be reset.

pub mod boardstore;
pub mod replay;
pub mod summary;
pub mod witness;
mod witnesses;

use crate::netlist::{Builder, Bus, Net};
use crate::spec::{Port, Spec};
use std::iter::zip;

/// The bits that tell N heaps apart. The ports have one more where N is a power of two.
fn heap_number_bits(spec: &Spec) -> usize {
    spec.heaps().next_power_of_two().ilog2() as usize
}

impl Builder {
    /// `kept` while `keep` is high, else `fresh`.
    ///
    /// Written as a multiplexer, Yosys would move this onto the flip-flop's enable. Written as
    /// gates it stays in the LUT that each flip-flop has anyway, which is reached much sooner.
    fn hold(&self, keep: Net, kept: &[Net], fresh: &[Net]) -> Bus {
        let load = self.not(keep);
        let bit = |(&kept, &fresh)| self.or([self.and([load, fresh]), self.and([keep, kept])]);
        zip(kept, fresh).map(bit).collect()
    }

    fn drive_move(&self, spec: &Spec, found: Net, heap: &[Net], size: &[Net]) {
        let mut heap = heap.to_vec();
        heap.resize(spec.index_bits(), self.zero());
        self.drive(Port::MoveFound, &[found]);
        self.drive(Port::MoveHeap, &heap);
        self.drive(Port::MoveSize, size);
    }
}

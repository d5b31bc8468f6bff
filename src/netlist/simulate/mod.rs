//! Clocking `64 * W` copies of a netlist at once, one per bit lane.

mod frame;
mod memory;
mod program;
mod steps;

pub use frame::{Field, Frame};
pub use program::Program;

use memory::Memory;
use std::ops::Range;

pub struct Simulator<'a, const W: usize> {
    program: &'a Program,
    memory: Memory<W>,
    /// The slots of the registers, and of their next values.
    state: Range<usize>,
    next_state: Range<usize>,
    output_bits: usize,
    /// To be set in full before each clock.
    pub inputs: Frame<W>,
    /// What the last clock showed before its edge.
    pub outputs: Frame<W>,
    /// What the registers held at the last `sample_registers`.
    pub registers: Frame<W>,
}

fn bits(fields: &[Field]) -> usize {
    fields.iter().map(|field| field.width()).sum()
}

impl<'a, const W: usize> Simulator<'a, W> {
    /// Every register starts as zero.
    pub fn new(program: &'a Program) -> Self {
        let (first, state_bits) = (1 + bits(&program.inputs), bits(&program.registers));
        let slots = first + state_bits + program.steps();
        Self {
            program,
            memory: Memory::new(slots),
            state: first..first + state_bits,
            next_state: slots - state_bits..slots,
            output_bits: bits(&program.outputs),
            inputs: Frame::new(&program.inputs),
            outputs: Frame::new(&program.outputs),
            registers: Frame::new(&program.registers),
        }
    }

    pub fn clock(&mut self) {
        let Program { inputs, outputs, .. } = self.program;
        self.inputs.drain_into(inputs, &mut self.memory.slots()[1..]);
        self.memory.compute(self.program, self.state.end);
        let slots = self.memory.slots();
        self.outputs.fill_from(outputs, &slots[self.next_state.start - self.output_bits..]);
        slots.copy_within(self.next_state.clone(), self.state.start);
    }

    /// In how many lanes the last clock showed a one on the lowest bit of output `at`.
    pub fn lanes_high(&self, at: usize) -> u64 {
        let slot = self.next_state.start - bits(&self.program.outputs[at..]);
        self.memory.plane(slot).iter().map(|word| u64::from(word.count_ones())).sum()
    }

    pub fn sample_registers(&mut self) {
        self.registers.fill_from(&self.program.registers, &self.memory.slots()[self.state.clone()]);
    }

    /// Fills the registers with noise.
    #[cfg(test)]
    pub fn scramble(&mut self, noise: impl FnMut() -> u64) {
        self.memory.slots()[self.state.clone()].as_flattened_mut().fill_with(noise);
    }
}

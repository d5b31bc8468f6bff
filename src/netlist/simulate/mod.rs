//! Clocking `64 * W` copies of a netlist at once, one per bit lane.

mod frame;
mod memory;
mod program;
mod steps;

pub use frame::Frame;
pub use program::Program;

use crate::interface::Port;
use memory::Memory;
use std::ops::Range;

pub struct Simulator<'a, const W: usize> {
    program: &'a Program,
    memory: Memory<W>,
    /// The slots of the registers' values after the last clock.
    state: Range<usize>,
    /// To be set in full before each clock.
    pub inputs: Frame<W>,
    /// What the last clock showed before its edge, if some lane had a strobe; else all zero.
    outputs: Frame<W>,
}

impl<'a, const W: usize> Simulator<'a, W> {
    /// Every register starts as zero.
    pub fn new(program: &'a Program) -> Self {
        let state_bits: usize = program.registers.iter().map(|field| field.width()).sum();
        let first = program.update.results.start;
        Self {
            program,
            memory: Memory::new(program.output.results.end),
            state: first..first + state_bits,
            inputs: Frame::new(&program.inputs),
            outputs: Frame::new(&program.outputs),
        }
    }

    pub fn clock(&mut self) {
        let (Program { inputs, update, .. }, planes) = (self.program, self.memory.planes_mut());
        planes.copy_within(self.state.clone(), update.first_slot - self.state.len());
        self.inputs.drain_into(inputs, &mut planes[1..]);
        self.memory.compute(update);
        if self.strobes() > 0 { self.compute_outputs() } else { self.outputs.clear() }
    }

    /// Those of the last clock, with or without a strobe.
    pub fn compute_outputs(&mut self) {
        let Program { output, outputs, .. } = self.program;
        self.memory.compute(output);
        self.outputs.fill_from(outputs, &self.memory.planes()[output.results.clone()]);
    }

    #[inline]
    pub fn port(&self, lane: usize, port: Port) -> u64 {
        self.outputs.get(self.program.ports[port as usize], lane)
    }

    /// How many were high in the last clock, in all lanes together.
    pub fn strobes(&self) -> u64 {
        let planes = &self.memory.planes()[self.state.end..self.program.update.results.end];
        planes.as_flattened().iter().map(|word| u64::from(word.count_ones())).sum()
    }

    /// Copies every lane's registers to `frame`.
    pub fn sample_registers(&self, frame: &mut Frame<W>) {
        frame.fill_from(&self.program.registers, &self.memory.planes()[self.state.clone()]);
    }

    /// Fills the registers with noise.
    #[cfg(test)]
    pub fn scramble(&mut self, noise: impl FnMut() -> u64) {
        self.memory.planes_mut()[self.state.clone()].as_flattened_mut().fill_with(noise);
    }
}

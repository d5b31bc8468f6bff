//! Clocking `64 * W` copies of a netlist at once, one per bit lane.

use super::frame::Plane;
use super::program::Literal;
use super::{Field, Frame, Program};
use multiversion::multiversion;

pub struct Simulator<'a, const W: usize> {
    program: &'a Program,
    slots: Aligned<W>,
    next_state: Vec<Plane<W>>,
    /// To be set in full before each clock.
    pub inputs: Frame<W>,
    /// What the last clock showed before its edge.
    pub outputs: Frame<W>,
    /// What the registers held at the last `sample_registers`.
    pub registers: Frame<W>,
}

/// Planes that start on a cache line, so that no vector load straddles two.
struct Aligned<const W: usize>(Vec<u64>);

impl<const W: usize> Aligned<W> {
    const WORDS_PER_LINE: usize = 8;

    fn new(planes: usize) -> Self {
        Self(vec![0; planes * W + Self::WORDS_PER_LINE])
    }

    fn planes(&mut self) -> &mut [Plane<W>] {
        let skipped = (self.0.as_ptr().addr() / 8).wrapping_neg() % Self::WORDS_PER_LINE;
        let words = self.0.len() - Self::WORDS_PER_LINE;
        self.0[skipped..][..words].as_chunks_mut().0
    }
}

#[inline(always)]
fn read<const W: usize>(slots: &[Plane<W>], literal: Literal) -> Plane<W> {
    slots[literal.slot()].map(|word| word ^ literal.flip())
}

#[multiversion(targets("x86_64+avx512f+avx512vl", "x86_64+avx2"))]
fn run_steps<const W: usize>(slots: &mut [Plane<W>], first: usize, steps: &[[Literal; 2]]) {
    for (slot, &[a, b]) in (first..).zip(steps) {
        let (a, b) = (read(slots, a), read(slots, b));
        slots[slot] = std::array::from_fn(|word| a[word] & b[word]);
    }
}

fn planes(fields: &[Field]) -> impl Iterator<Item = usize> {
    fields.iter().flat_map(|field| field.planes())
}

impl<'a, const W: usize> Simulator<'a, W> {
    /// Every register starts as zero.
    pub fn new(program: &'a Program) -> Self {
        let slots = 1 + program.input_bits + program.next_state.len() + program.steps.len();
        Self {
            program,
            slots: Aligned::new(slots),
            next_state: vec![[0; W]; program.next_state.len()],
            inputs: Frame::new(&program.inputs),
            outputs: Frame::new(&program.outputs),
            registers: Frame::new(&program.registers),
        }
    }

    fn state(&mut self) -> &mut [Plane<W>] {
        &mut self.slots.planes()[1 + self.program.input_bits..][..self.next_state.len()]
    }

    pub fn clock(&mut self) {
        let program = self.program;
        self.inputs.transpose();
        for (slot, plane) in (1..).zip(planes(&program.inputs)) {
            self.slots.planes()[slot] = self.inputs.planes()[plane];
        }

        let slots = self.slots.planes();
        let first_step = slots.len() - program.steps.len();
        run_steps(slots, first_step, &program.steps);

        for (plane, &bit) in planes(&program.outputs).zip(&program.output_bits) {
            self.outputs.planes()[plane] = read(slots, bit);
        }
        self.outputs.transpose();

        for (next, &bit) in self.next_state.iter_mut().zip(&program.next_state) {
            *next = read(slots, bit);
        }
        slots[1 + program.input_bits..first_step].copy_from_slice(&self.next_state);
    }

    pub fn sample_registers(&mut self) {
        // The gaps between fields stay zero, so that whole frames can be compared.
        self.registers.planes().fill([0; W]);
        for (bit, plane) in planes(&self.program.registers).enumerate() {
            self.registers.planes()[plane] = self.state()[bit];
        }
        self.registers.transpose();
    }

    /// Fills the registers with noise.
    #[cfg(test)]
    pub fn scramble(&mut self, mut noise: impl FnMut() -> u64) {
        self.state().as_flattened_mut().fill_with(&mut noise);
    }
}

//! The simulator's values, one plane per slot, and the loop that computes them.

use super::frame::{LINE, Plane};
use super::program::{Group, Run, Stage};
use multiversion::multiversion;
use std::array::from_fn;
use std::iter::zip;

pub(super) struct Memory<const W: usize>(Vec<u64>);

impl<const W: usize> Memory<W> {
    /// All zero.
    pub fn new(slots: usize) -> Self {
        Self(vec![0; slots * W + LINE])
    }

    /// The words before the slots, which start on a cache line.
    fn padding(&self) -> usize {
        (self.0.as_ptr().addr() / 8).wrapping_neg() % LINE
    }

    pub fn planes(&self) -> &[Plane<W>] {
        self.0[self.padding()..].as_chunks().0
    }

    pub fn planes_mut(&mut self) -> &mut [Plane<W>] {
        let padding = self.padding();
        self.0[padding..].as_chunks_mut().0
    }

    /// Fills the stage's slots. A wide plane fills a vector, and narrow ones share one.
    pub fn compute(&mut self, stage: &Stage) {
        match W {
            1 => by_run(self.planes_mut().as_flattened_mut(), &stage.runs, stage.first_slot),
            _ => by_group::<W>(self.planes_mut(), &stage.groups, stage.first_slot),
        }
    }
}

#[multiversion(targets("x86_64+avx512f+avx512vl", "x86_64+avx2"))]
fn by_group<const W: usize>(slots: &mut [Plane<W>], groups: &[Group], mut filled: usize) {
    for &Group { shape, ref operands } in groups {
        let (known, due) = slots.split_at_mut(filled);
        let read =
            |step: &[u32; 4], at: usize| (&known[step[at] as usize], shape.negations[at] as u64);
        let and = |(a, not_a): (&Plane<W>, u64), (b, not_b): (&Plane<W>, u64), k: usize| {
            (a[k] ^ not_a) & (b[k] ^ not_b)
        };
        if shape.is_and {
            for (plane, step) in zip(due, operands) {
                let (a, b) = (read(step, 0), read(step, 1));
                (0..W).for_each(|k| plane[k] = and(a, b, k));
            }
        } else {
            for (plane, step) in zip(due, operands) {
                let (a, b, c, d) = (read(step, 0), read(step, 1), read(step, 2), read(step, 3));
                (0..W).for_each(|k| plane[k] = and(a, b, k) | and(c, d, k));
            }
        }
        filled += operands.len();
    }
}

#[multiversion(targets("x86_64+avx512f+avx512vl", "x86_64+avx2"))]
fn by_run(words: &mut [u64], runs: &[Run], mut filled: usize) {
    static ZEROS: [u64; Run::LONGEST] = [0; _];
    for &Run { first, moves, length } in runs {
        let value = |at: usize| words[first[at].slot()] ^ first[at].negation();
        if length == 1 {
            words[filled] = value(0) & value(1) | value(2) & value(3);
            filled += 1;
            continue;
        }
        // An operand that stays is read as zeros, flipped by its value.
        let flips: [u64; 4] =
            from_fn(|at| if moves[at] { first[at].negation() } else { value(at) });
        let (known, due) = words.split_at_mut(filled);
        let due = &mut due[..usize::from(length)];
        let read = |at: usize| {
            if moves[at] { &known[first[at].slot()..][..due.len()] } else { &ZEROS[..due.len()] }
        };
        let (a, b, c, d) = (read(0), read(1), read(2), read(3));
        for k in 0..due.len() {
            due[k] = (a[k] ^ flips[0]) & (b[k] ^ flips[1]) | (c[k] ^ flips[2]) & (d[k] ^ flips[3]);
        }
        filled += due.len();
    }
}

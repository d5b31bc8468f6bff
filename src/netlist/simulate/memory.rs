//! The simulator's values, one plane per slot, and the loop that computes them.

use super::frame::{LINE, Plane};
use super::program::{Program, Run};
use super::steps::{Literal, Step};
use multiversion::multiversion;
use std::array::from_fn;
use std::iter::zip;

pub(super) struct Memory<const W: usize>(Vec<u64>);

impl<const W: usize> Memory<W> {
    /// All zero.
    pub fn new(slots: usize) -> Self {
        Self(vec![0; slots * W + LINE])
    }

    /// They start on a cache line.
    fn words(&mut self) -> &mut [u64] {
        let skipped = (self.0.as_ptr().addr() / 8).wrapping_neg() % LINE;
        &mut self.0[skipped..]
    }

    pub fn slots(&mut self) -> &mut [Plane<W>] {
        self.words().as_chunks_mut().0
    }

    /// Fills the slots from `first_slot` on. A wide plane fills a vector, and narrow ones share one.
    pub fn compute(&mut self, program: &Program, first_slot: usize) {
        match W {
            1 => by_run(self.words(), &program.runs, first_slot),
            _ => by_step::<W>(self.slots(), &program.steps, first_slot),
        }
    }
}

#[multiversion(targets("x86_64+avx512f+avx512vl", "x86_64+avx2"))]
fn by_step<const W: usize>(slots: &mut [Plane<W>], steps: &[Step], first_slot: usize) {
    for (slot, &[a, b, c, d]) in zip(first_slot.., steps) {
        let read = |it: Literal| (&slots[it.slot()], it.negation());
        let (a, b, c, d) = (read(a), read(b), read(c), read(d));
        let mut plane = [0; W];
        for (word, result) in plane.iter_mut().enumerate() {
            let of = |(plane, negation): (&Plane<W>, u64)| plane[word] ^ negation;
            *result = of(a) & of(b) | of(c) & of(d);
        }
        slots[slot] = plane;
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

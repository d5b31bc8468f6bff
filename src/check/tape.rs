//! The inputs of a burst of clocks: written one lane at a time, and played one clock at a time.

use crate::core::{Core, Lanes, input_words};
use crate::netlist::Frame;
use crate::nim::Token;
use std::iter::zip;

/// One clock's inputs for `W` neighbouring lanes.
#[derive(Clone)]
pub struct Slice<const W: usize>([[u64; W]; 2]);

impl<const W: usize> Slice<W> {
    #[inline]
    pub fn write(&mut self, lane: usize, token: Token) {
        zip(&mut self.0, input_words(token)).for_each(|(words, word)| words[lane % W] = word);
    }
}

pub struct Tape<const W: usize> {
    frames: Vec<Frame<W>>,
    /// Tokens gather here first. Each frame has its own page of memory, and writing to so many
    /// pages in turn is slow.
    pub slices: Vec<Slice<W>>,
}

impl<const W: usize> Tape<W> {
    pub fn new(core: &Core, clocks: usize) -> Self {
        Self {
            frames: vec![Frame::new(&core.program().inputs); clocks],
            slices: vec![Slice([[0; W]; 2]); clocks],
        }
    }

    /// To be called for the lanes in order, as each has been written to the slices.
    #[inline]
    pub fn finish(&mut self, lane: usize) {
        if lane % W == W - 1 {
            for (frame, slice) in zip(&mut self.frames, &self.slices) {
                frame.set_row(lane / W, &slice.0);
            }
        }
    }

    /// Clocks the circuit with that clock's inputs, which are then spent.
    pub fn play(&mut self, clock: usize, lanes: &mut Lanes<W>) {
        std::mem::swap(&mut lanes.simulator.inputs, &mut self.frames[clock]);
        lanes.simulator.clock();
    }
}

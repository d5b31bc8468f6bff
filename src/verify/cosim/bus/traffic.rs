//! Seeded traffic for a wrapper, with the model's answers, as the steps that its testbench plays.

use crate::check::aimed_board;
use crate::interface::registers::{self, CONTROL, DONE, ERROR, FOUND, GO, HEAP, START, STATUS};
use crate::interface::{Bus, Span};
use crate::model::decide;
use crate::nim::{Decision, Move, largest, nim_sum};
use crate::spec::Spec;
use fastrand::Rng;
use serde::Serialize;
use std::fmt::{self, Write};
use std::iter::zip;

#[derive(Clone, Copy, PartialEq, Serialize)]
pub struct Step {
    name: &'static str,
    takes: &'static str,
}

const RESET: Step = Step { name: "RESET", takes: "nothing" };
const BEAT: Step = Step { name: "BEAT", takes: "a heap" };
const LAST: Step = Step { name: "LAST", takes: "a heap, a mask, and the answer under that mask" };
const WRITE: Step = Step { name: "WRITE", takes: "an address, the byte lanes and a word" };
const READ: Step = Step { name: "READ", takes: "an address, a mask, and the word under that mask" };
const POLL: Step = Step { name: "POLL", takes: "the same, and reads until it holds" };

/// The steps that a bus has, by their numbers.
pub fn steps(bus: Bus) -> &'static [Step] {
    if bus.has_registers() { &[RESET, WRITE, READ, POLL] } else { &[RESET, BEAT, LAST] }
}

/// The bits that the bus has for a heap.
pub fn heap_width(spec: &Spec, bus: Bus) -> usize {
    if bus.has_registers() { registers::WORD_BITS } else { Span::Heap.width(spec.size()) }
}

/// How many positions of each kind were sent.
#[derive(Clone, Copy, Default, derive_more::Display, Serialize)]
#[display(
    "{whole} whole, {short} short, {long} long, {oversized} oversized, {abandoned} abandoned"
)]
pub struct Reached {
    pub whole: u64,
    pub short: u64,
    pub long: u64,
    pub oversized: u64,
    pub abandoned: u64,
}

/// `None` for a position that the wrapper must refuse.
type Answer = Option<(u64, Option<Move>)>;

pub struct Traffic<'a> {
    spec: &'a Spec,
    bus: Bus,
    rng: Rng,
    text: String,
    /// The steps so far.
    pub length: u64,
    pub reached: Reached,
}

impl<'a> Traffic<'a> {
    pub fn new(spec: &'a Spec, bus: Bus, seed: u64) -> Self {
        let (rng, reached) = (Rng::with_seed(seed), Reached::default());
        Self { spec, bus, rng, text: String::new(), length: 0, reached }
    }

    /// At least `length` more steps, for a wrapper that has just powered up. The first position is
    /// a whole one, so that even the shortest run checks an answer.
    pub fn run(&mut self, length: u64) -> String {
        let end = self.length + length;
        if self.spec.needs_reset() {
            self.step(RESET, 0, 0, 0);
        }
        let mut kind = u8::MAX;
        while self.length < end {
            self.position(kind);
            kind = self.rng.u8(..12);
        }
        std::mem::take(&mut self.text)
    }

    fn step(&mut self, step: Step, a: u64, b: u64, c: u64) {
        self.line(step, format_args!("{a:x} {b:x} {c:x}"));
    }

    fn line(&mut self, step: Step, operands: fmt::Arguments) {
        let number = steps(self.bus).iter().position(|&known| known == step);
        writeln!(self.text, "{} {operands}", number.expect("a step of this bus")).unwrap();
        self.length += 1;
    }

    fn position(&mut self, kind: u8) {
        let (spec, rng) = (self.spec, &mut self.rng);
        let (heaps, width) = (spec.heaps(), heap_width(spec, self.bus));
        let mut board = vec![0; heaps];
        aimed_board(&mut board, rng, spec.largest_heap());
        let count = match kind {
            0 => return self.abandon(&board),
            1 | 2 if heaps > 1 => {
                board.truncate(rng.usize(1..heaps));
                &mut self.reached.short
            }
            3 => {
                board.extend((0..rng.u8(1..4)).map(|_| rng.u64(..2)));
                &mut self.reached.long
            }
            4 if width > spec.bits() => {
                board[rng.usize(..heaps)] |= 1 << rng.usize(spec.bits()..width);
                &mut self.reached.oversized
            }
            _ => &mut self.reached.whole,
        };
        *count += 1;
        let fits = board.len() <= heaps && board.iter().all(|&heap| heap <= spec.largest_heap());
        let answer = fits.then(|| match decide(&board, spec.rules()) {
            Decision::Play(chosen) => (nim_sum(&board), Some(chosen)),
            Decision::NoMove => (0, None),
        });
        match self.bus.has_registers() {
            true => self.ask_registers(&board, answer),
            false => self.send_packet(&board, answer),
        }
    }

    /// Sends a part of `board`, which a reset or the next START must wipe out.
    fn abandon(&mut self, board: &[u64]) {
        self.reached.abandoned += 1;
        let part = &board[..self.rng.usize(..=board.len())];
        if self.bus.has_registers() {
            self.write_heaps(part);
            if self.rng.bool() {
                self.write(CONTROL.offset, 1 << GO.bit);
            }
        } else {
            part.iter().for_each(|&heap| self.step(BEAT, heap, 0, 0));
        }
        if !self.bus.has_registers() || self.rng.bool() {
            self.step(RESET, 0, 0, 0);
        }
    }

    fn send_packet(&mut self, board: &[u64], answer: Answer) {
        let (&last, others) = board.split_last().expect("a packet has a beat");
        others.iter().for_each(|&heap| self.step(BEAT, heap, 0, 0));
        let heap = heap_width(self.spec, self.bus);
        let widths = [8, heap, self.spec.index_bits().next_multiple_of(8), heap];
        let (mask, expected) = answer.map_or(([2, 0, 0, 0], [2, 0, 0, 0]), |(sum, chosen)| {
            let Move { heap, size } = chosen.unwrap_or_default();
            (widths.map(largest), [chosen.is_some().into(), sum, heap as u64, size])
        });
        // A beat may be wider than any of Rust's numbers, so it is written field by field.
        let field = |(value, bits): (u64, usize)| format!("{value:00$x}", bits / 4);
        let [mask, expected] =
            [mask, expected].map(|it| String::from_iter(zip(it, widths).map(field)));
        self.line(LAST, format_args!("{last:x} {mask} {expected}"));
    }

    /// On any lanes that hold all of `word`, with noise in the others.
    fn write(&mut self, address: usize, word: u64) {
        let (mut lanes, mut data) = (0, word);
        for lane in 0..4 {
            if lane == 0 || word >> (8 * lane) & 0xff != 0 || self.rng.bool() {
                lanes |= 1 << lane;
            } else {
                data |= self.rng.u64(..256) << (8 * lane);
            }
        }
        self.step(WRITE, address as u64, lanes, data);
    }

    fn read(&mut self, address: usize, word: u64) {
        self.step(READ, address as u64, u32::MAX.into(), word);
    }

    /// With accesses among them that must change nothing.
    fn write_heaps(&mut self, heaps: &[u64]) {
        self.write(CONTROL.offset, 1 << START.bit);
        for &heap in heaps {
            let other = registers::ALL[self.rng.usize(..registers::ALL.len())];
            match self.rng.u8(..16) {
                0 if other.is_written => self.step(WRITE, other.offset as u64, 0, u32::MAX.into()),
                0 => self.write(other.offset, u32::MAX.into()),
                1 if other.is_written => self.read(other.offset, 0),
                1 => self.read(registers::BITS.offset, self.spec.bits() as u64),
                2 => self.read(registers::HEAPS.offset, self.spec.heaps() as u64),
                _ => {}
            }
            self.write(HEAP.offset, heap);
        }
    }

    fn ask_registers(&mut self, board: &[u64], answer: Answer) {
        let (status, done, error) = (STATUS.offset as u64, 1 << DONE.bit, 1 << ERROR.bit);
        self.write_heaps(board);
        self.write(CONTROL.offset, 1 << GO.bit);
        self.step(POLL, status, done, done);
        let Some((sum, chosen)) = answer else { return self.step(READ, status, error, error) };
        let Move { heap, size } = chosen.unwrap_or_default();
        self.read(STATUS.offset, done | u64::from(chosen.is_some()) << FOUND.bit);
        self.read(registers::SUM.offset, sum);
        self.read(registers::MOVE_HEAP.offset, heap as u64);
        self.read(registers::MOVE_SIZE.offset, size);
    }
}

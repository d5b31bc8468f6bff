//! The circuit beside the model, clock by clock, in every lane.
//!
//! The circuit takes all lanes through one clock at a time. A model is quickest when it stays in
//! one lane, so the models go a burst of clocks ahead, and note what is due on each. The registers
//! are compared when the circuit has caught up.

use super::{Coverage, Stream};
use crate::core::Core;
use crate::interface::{Difference, Port};
use crate::model::Oracle;
use crate::netlist::{Frame, Simulator};
use crate::nim::{Output, Token};
use std::iter::{Copied, zip};
use std::mem::swap;

/// What one lane is fed.
pub trait Tokens: Iterator<Item = Token> {
    /// A quicker way to take some of the next tokens, up to `most`, if they are rows.
    fn rows(&mut self, _most: usize) -> &[u64] {
        &[]
    }
}

impl Tokens for Copied<std::slice::Iter<'_, Token>> {}

impl Tokens for Stream {
    #[inline]
    fn rows(&mut self, most: usize) -> &[u64] {
        self.next_rows(most)
    }
}

/// The first place where the two differ.
#[derive(Debug, PartialEq)]
pub struct Departure {
    pub clock: usize,
    pub lane: usize,
    pub difference: Difference,
}

/// A difference, and its lane.
type Found = (usize, Difference);

/// The lanes that need not be quiet in one clock, each with what it must say, if anything.
type Due = Vec<(usize, Option<Output>)>;

pub struct Comparison<'a, const W: usize> {
    core: &'a Core,
    pub simulator: Simulator<'a, W>,
    oracles: Vec<Oracle>,
    /// The inputs, for each clock of a burst.
    frames: Vec<Frame<W>>,
    /// Those of `W` lanes gather here first. Each frame has its own page of memory, and writing to
    /// so many pages in turn is slow.
    tokens: Vec<[Token; W]>,
    registers: Frame<W>,
    /// For each clock of a burst.
    due: Vec<Due>,
    pub coverage: Coverage,
}

impl<'a, const W: usize> Comparison<'a, W> {
    /// With a `burst` of one, the registers are compared on every clock.
    pub fn new(core: &'a Core, lanes: usize, burst: usize) -> Self {
        assert!(lanes.is_multiple_of(W), "a frame takes {W} lanes at a time");
        Self {
            core,
            simulator: Simulator::new(core.program()),
            oracles: vec![Oracle::new(core.spec()); lanes],
            frames: vec![Frame::new(&core.program().inputs); burst],
            tokens: vec![[Token::IDLE; W]; burst],
            registers: Frame::new(&core.program().registers),
            due: vec![Due::new(); burst],
            coverage: Coverage::default(),
        }
    }

    /// Plays that many tokens of each lane's stream.
    pub fn run(&mut self, streams: &mut [impl Tokens], clocks: usize) -> Result<(), Departure> {
        for first in (0..clocks).step_by(self.due.len()) {
            let burst = self.due.len().min(clocks - first);
            let on =
                |at| move |(lane, difference)| Departure { clock: first + at, lane, difference };
            self.due.iter_mut().for_each(Due::clear);
            for (lane, stream) in streams.iter_mut().enumerate() {
                self.follow_model(lane, stream, burst);
                if lane % W == W - 1 {
                    let clocks = zip(&mut self.frames, &self.tokens);
                    clocks.for_each(|(frame, tokens)| frame.set_tokens(lane + 1 - W, tokens));
                }
            }
            for at in 0..burst {
                swap(&mut self.simulator.inputs, &mut self.frames[at]);
                self.simulator.clock();
                self.compare_outputs(&self.due[at]).map_err(on(at))?;
            }
            if self.core.spec().is_certified() {
                self.compare_registers().map_err(on(burst - 1))?;
                self.coverage.register_clocks += streams.len() as u64;
            }
        }
        Ok(())
    }

    /// Gathers a lane's next tokens, and notes what its model says to them.
    #[inline(never)]
    fn follow_model(&mut self, lane: usize, stream: &mut impl Tokens, clocks: usize) {
        let (oracle, slices) = (&mut self.oracles[lane], &mut self.tokens[..clocks]);
        let mut clock = 0;
        loop {
            if let Some(model) = oracle.bare_model() {
                let rows = stream.rows(clocks - clock);
                model.rows(zip(rows, &mut slices[clock..]).map(move |(&x, slice)| {
                    slice[lane % W] = Token::row(x);
                    x
                }));
                self.coverage.tokens += rows.len() as u64;
                clock += rows.len();
            }
            let Some(slice) = slices.get_mut(clock) else { return };
            let token = stream.next().expect("a stream lasts for as long as it is played");
            slice[lane % W] = token;
            let expected = oracle.step(token);
            self.coverage.count(token, expected.as_ref());
            if !expected.is_some_and(|expected| expected.is_quiet()) {
                self.due[clock].push((lane, expected));
            }
            clock += 1;
        }
    }

    fn compare_outputs(&self, due: &Due) -> Result<(), Found> {
        let compare = |lane, expected: &Output| {
            let read = |port| Some(self.simulator.port(lane, port));
            let found = self.core.spec().interface().first_difference(&Port::ALL, expected, read);
            found.map_or(Ok(()), |found| Err((lane, found)))
        };
        let mut strobes_due = 0;
        for (lane, expected) in due {
            let shown = self.core.output(&self.simulator, *lane);
            strobes_due += u64::from(shown.sum.is_some()) + u64::from(shown.decision.is_some());
            expected.iter().filter(|&&it| it != shown).try_for_each(|it| compare(*lane, it))?;
        }
        // Every other lane must be quiet, and counting shows that with no branch per lane.
        if self.simulator.strobes() == strobes_due {
            return Ok(());
        }
        let is_other = |lane: &usize| due.iter().all(|(due, _)| due != lane);
        (0..self.oracles.len())
            .filter(is_other)
            .try_for_each(|lane| compare(lane, &Output::default()))
    }

    fn compare_registers(&mut self) -> Result<(), Found> {
        self.simulator.sample_registers(&mut self.registers);
        let (frame, fields) = (&self.registers, &self.core.program().registers);
        let mut values = vec![0; fields.len()];
        for (lane, oracle) in self.oracles.iter().enumerate() {
            oracle.model().copy_registers(&mut values);
            for (at, (&expected, &field)) in zip(&values, fields).enumerate() {
                let actual = frame.get(field, lane);
                if actual != expected {
                    let signal = format!("the register {}", self.core.netlist().registers[at].name);
                    return Err((lane, Difference { signal, expected, actual: Some(actual) }));
                }
            }
        }
        Ok(())
    }
}

impl Core {
    /// Where it first leaves its model on `tokens`, from power-up.
    pub(super) fn departure(&self, tokens: &[Token]) -> Option<Departure> {
        Comparison::<1>::new(self, 1, 1).run(&mut [tokens.iter().copied()], tokens.len()).err()
    }
}

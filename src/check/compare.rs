//! The circuit beside the model, clock by clock, in every lane.
//!
//! The circuit takes all lanes through one clock at a time. A model is quickest when it stays in
//! one lane, so the models go a burst of clocks ahead, and note what is due on each.

use super::Coverage;
use crate::core::{Core, Lanes};
use crate::interface::{Difference, Port};
use crate::model::Oracle;
use crate::netlist::Frame;
use crate::nim::{Output, Token};
use std::iter::zip;

const BURST: usize = 16;

/// The first place where the two differ.
#[derive(Debug, PartialEq)]
pub struct Departure {
    pub clock: usize,
    pub lane: usize,
    pub difference: Difference,
}

/// One clock, as the models saw it.
#[derive(Clone)]
struct Note<const W: usize> {
    inputs: Frame<W>,
    /// The lanes that need not be quiet, each with what it must say, if anything.
    due: Vec<(usize, Option<Output>)>,
    /// The models' registers, laid out as the circuit's; none unless the two must be equal.
    registers: Frame<W>,
}

pub struct Comparison<'a, const W: usize> {
    core: &'a Core,
    pub lanes: Lanes<'a, W>,
    /// Each lane's model, and its registers as words of a frame.
    models: Vec<(Oracle, Vec<u64>)>,
    notes: Vec<Note<W>>,
    pub coverage: Coverage,
}

impl<'a, const W: usize> Comparison<'a, W> {
    pub fn new(core: &'a Core, lanes: usize) -> Self {
        let compared = if core.spec().is_certified() { &core.program().registers[..] } else { &[] };
        let (inputs, registers) = (Frame::new(&core.program().inputs), Frame::new(compared));
        Self {
            core,
            lanes: Lanes::new(core),
            models: vec![(Oracle::new(core.spec()), vec![0; registers.words_per_lane()]); lanes],
            notes: vec![Note { inputs, due: Vec::new(), registers }; BURST],
            coverage: Coverage::default(),
        }
    }

    /// Plays that many tokens of each lane's stream.
    pub fn run(
        &mut self,
        streams: &mut [impl Iterator<Item = Token>],
        clocks: usize,
    ) -> Result<(), Departure> {
        for first in (0..clocks).step_by(BURST) {
            let burst = BURST.min(clocks - first);
            self.notes.iter_mut().for_each(|note| note.due.clear());
            for (lane, stream) in streams.iter_mut().enumerate() {
                self.follow_model(lane, stream, burst);
            }
            for at in 0..burst {
                let place = |(lane, difference)| Departure { clock: first + at, lane, difference };
                self.follow_circuit(at).map_err(place)?;
            }
        }
        Ok(())
    }

    fn follow_model(&mut self, lane: usize, stream: impl Iterator<Item = Token>, clocks: usize) {
        let fields = &self.core.program().registers[..];
        let (oracle, registers) = &mut self.models[lane];
        let registers = &mut registers[..];
        for (note, token) in zip(&mut self.notes[..clocks], stream) {
            Lanes::write(&mut note.inputs, lane, token);
            let expected = oracle.step(token);
            self.coverage.count(token, expected.as_ref());
            if !expected.is_some_and(|expected| expected.is_quiet()) {
                note.due.push((lane, expected));
            }
            if !registers.is_empty() {
                oracle.model().visit_changes(token, |at, value| fields[at].set(registers, value));
                note.registers.set_lane(lane, registers);
            }
        }
    }

    fn follow_circuit(&mut self, at: usize) -> Result<(), (usize, Difference)> {
        std::mem::swap(&mut self.lanes.simulator.inputs, &mut self.notes[at].inputs);
        self.lanes.simulator.clock();
        self.compare_outputs(&self.notes[at].due)?;
        if self.notes[at].registers.words_per_lane() == 0 {
            return Ok(());
        }
        self.lanes.simulator.sample_registers();
        self.compare_registers(&self.notes[at].registers)
    }

    fn compare_outputs(&self, due: &[(usize, Option<Output>)]) -> Result<(), (usize, Difference)> {
        const STROBES: [Port; 2] = [Port::SumValid, Port::MoveValid];
        let compare = |lane, expected: &Output| {
            let read = |port| Some(self.lanes.port(lane, port));
            self.lanes
                .interface
                .first_difference(&Port::ALL, expected, read)
                .map_or(Ok(()), |found| Err((lane, found)))
        };
        let mut strobes_due = 0;
        for (lane, expected) in due {
            strobes_due += STROBES.iter().map(|&port| self.lanes.port(*lane, port)).sum::<u64>();
            expected.iter().try_for_each(|expected| compare(*lane, expected))?;
        }
        // Every other lane must be quiet, and counting shows that with no branch per lane.
        let lanes = self.models.len();
        if STROBES.iter().map(|&port| self.lanes.total(port, lanes)).sum::<u64>() == strobes_due {
            return Ok(());
        }
        let mut others = (0..lanes).filter(|lane| due.iter().all(|(due, _)| due != lane));
        others.try_for_each(|lane| compare(lane, &Output::default()))
    }

    fn compare_registers(&self, expected: &Frame<W>) -> Result<(), (usize, Difference)> {
        let actual = &self.lanes.simulator.registers;
        if actual == expected {
            return Ok(());
        }
        for lane in 0..self.models.len() {
            for (register, &field) in
                zip(&self.core.netlist().registers, &self.core.program().registers)
            {
                let (expected, actual) = (expected.get(field, lane), actual.get(field, lane));
                if expected != actual {
                    let signal = format!("the register {}", register.name);
                    return Err((lane, Difference { signal, expected, actual: Some(actual) }));
                }
            }
        }
        // Only lanes that are not in use differ.
        Ok(())
    }
}

impl Core {
    /// Where it first leaves its model on `tokens`, from power-up.
    pub(super) fn departure(&self, tokens: &[Token]) -> Option<Departure> {
        Comparison::<1>::new(self, 1).run(&mut [tokens.iter().copied()], tokens.len()).err()
    }
}

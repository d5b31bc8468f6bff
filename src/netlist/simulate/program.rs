//! A netlist compiled for simulation: its steps, in runs that vector instructions can share.

use super::frame::Field;
use super::steps::{Literal, Step, Steps};
use crate::interface::Port;
use crate::netlist::Netlist;
use std::array::from_fn;
use std::iter::zip;
use std::ops::Range;

/// Steps that fill consecutive slots and do not read each other, as the bits of one word do.
pub(super) struct Run {
    pub first: Step,
    /// By operand: whether each step reads the slot after the last one's, or all read the same.
    pub moves: [bool; 4],
    pub length: u16,
}

impl Run {
    pub const LONGEST: usize = 512;

    /// Takes in `step`, if it continues the pattern.
    fn extend(&mut self, step: Step) -> bool {
        let (first, length) = (self.first, usize::from(self.length));
        let moves = if length == 1 { from_fn(|at| step[at] != first[at]) } else { self.moves };
        let due =
            |at: usize| first[at].moved_to(first[at].slot() + usize::from(moves[at]) * length);
        let fits = length < Self::LONGEST && step == from_fn(due);
        if fits {
            (self.moves, self.length) = (moves, self.length + 1);
        }
        fits
    }

    fn cover(steps: &[Step]) -> Vec<Self> {
        let mut runs = Vec::<Self>::new();
        for &step in steps {
            if !runs.last_mut().is_some_and(|run| run.extend(step)) {
                runs.push(Self { first: step, moves: [false; 4], length: 1 });
            }
        }
        runs
    }
}

/// What steps must have in common to share a loop.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Shape {
    /// Whether they are `a & b` alone.
    pub is_and: bool,
    /// By operand: zero or all ones, to XOR it with.
    pub negations: [i8; 4],
}

impl Shape {
    fn of(step: &Step) -> Self {
        Self { is_and: step[2] == Literal::ZERO, negations: step.map(|it| it.negation() as i8) }
    }
}

/// Steps of one shape that fill consecutive slots and do not read each other.
pub(super) struct Group {
    pub shape: Shape,
    /// The slots that each step reads.
    pub operands: Vec<[u32; 4]>,
}

impl Group {
    fn cover(steps: &[Step]) -> impl Iterator<Item = Self> {
        steps.chunk_by(|a, b| Shape::of(a) == Shape::of(b)).map(|alike| Self {
            shape: Shape::of(&alike[0]),
            operands: alike.iter().map(|step| step.map(|it| it.slot() as u32)).collect(),
        })
    }
}

/// Steps that fill consecutive slots: the inner ones, and then the results.
pub(super) struct Stage {
    pub first_slot: usize,
    pub results: Range<usize>,
    pub groups: Vec<Group>,
    /// The same steps.
    pub runs: Vec<Run>,
}

impl Stage {
    /// `placed` gives the slot of every step that an earlier stage computes, and gains this one's.
    fn new(
        steps: &Steps,
        results: &[Step],
        first_slot: usize,
        placed: &mut [Option<usize>],
    ) -> Self {
        let step = |slot: usize| &steps.inner[slot - steps.first_slot];
        let mut depths = vec![0_u32; steps.first_slot];
        for step in &steps.inner {
            depths.push(1 + step.iter().fold(0, |deepest, it| depths[it.slot()].max(deepest)));
        }
        let (mut needed, mut order) = (vec![false; depths.len()], Vec::new());
        results.as_flattened().iter().for_each(|operand| needed[operand.slot()] = true);
        for slot in (0..depths.len()).rev() {
            if needed[slot] && placed[slot].is_none() {
                step(slot).iter().for_each(|operand| needed[operand.slot()] = true);
                order.push((depths[slot], Shape::of(step(slot)), slot));
            }
        }
        order.sort_unstable();
        (first_slot..).zip(&order).for_each(|(new, &(.., old))| placed[old] = Some(new));

        let moved =
            |step: &Step| step.map(|it| it.moved_to(placed[it.slot()].expect("it is needed")));
        let levels = order.chunk_by(|a, b| a.0 == b.0);
        let levels = levels.map(|level| level.iter().map(|it| moved(step(it.2))).collect());
        let levels: Vec<Vec<_>> = levels.chain([results.iter().map(moved).collect()]).collect();
        let first_result = first_slot + order.len();
        Self {
            first_slot,
            results: first_result..first_result + results.len(),
            groups: levels.iter().flat_map(|level| Group::cover(level)).collect(),
            runs: levels.iter().flat_map(|level| Run::cover(level)).collect(),
        }
    }
}

/// Its slots hold zero, the inputs, the registers, and then the two stages.
pub struct Program {
    /// The next state and the strobes, which every clock needs.
    pub(super) update: Stage,
    /// The outputs, which mean nothing without a strobe. They are most of a boardstore's gates.
    pub(super) output: Stage,
    /// The inputs' places in their frame, in the netlist's order; likewise the next two.
    pub inputs: Vec<Field>,
    pub outputs: Vec<Field>,
    pub registers: Vec<Field>,
    /// The outputs again, by port. One that the core does not have reads as zero.
    pub(super) ports: [Field; Port::ALL.len()],
}

fn fields(widths: impl Iterator<Item = usize>) -> Vec<Field> {
    widths.fold(Vec::new(), |mut fields, width| {
        fields.push(Field::after(fields.last(), width));
        fields
    })
}

impl Program {
    pub fn new(netlist: &Netlist) -> Self {
        let steps = Steps::new(netlist);
        let mut placed = Vec::from_iter((0..steps.first_slot).map(Some));
        placed.resize(steps.first_slot + steps.inner.len(), None);
        let update = Stage::new(&steps, &steps.updates, steps.first_slot, &mut placed);
        let outputs = fields(netlist.outputs.iter().map(|output| output.bits.len()));
        let mut ports = Port::ALL.map(|_| Field::default());
        zip(&netlist.outputs, &outputs).for_each(|(it, &field)| ports[it.port as usize] = field);
        Self {
            output: Stage::new(&steps, &steps.outputs, update.results.end, &mut placed),
            update,
            inputs: fields(netlist.inputs.iter().map(|input| input.bits.len())),
            outputs,
            ports,
            registers: fields(netlist.registers.iter().map(|r| r.bits.len())),
        }
    }

    /// The work of one clock with a strobe.
    pub fn steps(&self) -> usize {
        self.output.results.end - self.update.first_slot
    }
}

//! A netlist compiled for simulation: its steps, in runs that vector instructions can share.

use super::Field;
use super::steps::{Literal, Step, Steps};
use crate::netlist::Netlist;
use std::array::from_fn;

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
    negations: [i8; 4],
}

impl Shape {
    fn of(step: &Step) -> Self {
        Self { is_and: step[2] == Literal::ZERO, negations: step.map(|it| it.negation() as i8) }
    }

    /// What to XOR operand `at` with.
    pub fn negation(self, at: usize) -> u64 {
        i64::from(self.negations[at]) as u64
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

/// Its slots hold zero, the inputs, the registers, the inner steps, the outputs and the next state.
pub struct Program {
    steps: usize,
    pub(super) groups: Vec<Group>,
    /// The same steps.
    pub(super) runs: Vec<Run>,
    /// The inputs' places in their frame, in the netlist's order; likewise the next two.
    pub inputs: Vec<Field>,
    pub outputs: Vec<Field>,
    pub registers: Vec<Field>,
}

fn fields(widths: impl Iterator<Item = usize>) -> Vec<Field> {
    widths.fold(Vec::new(), |mut fields, width| {
        fields.push(Field::after(fields.last(), width));
        fields
    })
}

/// The slots of the inner steps that a result needs, each after its depth and shape, in order.
fn by_depth(Steps { first_slot, inner, results, .. }: &Steps) -> Vec<(u32, Shape, usize)> {
    let mut depths = vec![0; *first_slot];
    for step in inner {
        depths.push(1 + step.iter().fold(0, |deepest, it| depths[it.slot()].max(deepest)));
    }
    let (mut needed, mut order) = (vec![false; depths.len()], Vec::new());
    results.as_flattened().iter().for_each(|operand| needed[operand.slot()] = true);
    for slot in (*first_slot..depths.len()).rev() {
        if needed[slot] {
            let step = &inner[slot - first_slot];
            step.iter().for_each(|operand| needed[operand.slot()] = true);
            order.push((depths[slot], Shape::of(step), slot));
        }
    }
    order.sort_unstable();
    order
}

impl Program {
    pub fn new(netlist: &Netlist) -> Self {
        let steps = Steps::new(netlist);
        let order = by_depth(&steps);
        let mut new_slots = Vec::from_iter(0..steps.first_slot + steps.inner.len());
        (steps.first_slot..).zip(&order).for_each(|(new, &(.., old))| new_slots[old] = new);
        let moved = |step: &Step| step.map(|it: Literal| it.moved_to(new_slots[it.slot()]));

        let inner =
            |&(.., slot): &(u32, Shape, usize)| moved(&steps.inner[slot - steps.first_slot]);
        let levels =
            order.chunk_by(|a, b| a.0 == b.0).map(|level| level.iter().map(inner).collect());
        let levels: Vec<Vec<_>> =
            levels.chain([steps.results.iter().map(moved).collect()]).collect();
        Self {
            steps: order.len() + steps.results.len(),
            groups: levels.iter().flat_map(|level| Group::cover(level)).collect(),
            runs: levels.iter().flat_map(|level| Run::cover(level)).collect(),
            inputs: fields(netlist.inputs.iter().map(|input| input.bits.len())),
            outputs: fields(netlist.outputs.iter().map(|port| port.bits.len())),
            registers: fields(netlist.registers.iter().map(|r| r.bits.len())),
        }
    }

    /// The work of one clock.
    pub fn steps(&self) -> usize {
        self.steps
    }
}

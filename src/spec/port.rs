//! A core's output ports, and which of them mean something in a given clock.

use super::{Spec, Variant};
use crate::error::Error;
use crate::nim::{Decision, Move, Output};
use std::fmt;

/// An output port. The inputs are the same on every core.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Port {
    SumValid,
    Sum,
    DiffKnown,
    Diff,
    MoveValid,
    MoveFound,
    MoveHeap,
    MoveSize,
}

use Port::*;

impl Port {
    pub const ALL: [Self; 8] =
        [SumValid, Sum, DiffKnown, Diff, MoveValid, MoveFound, MoveHeap, MoveSize];

    pub fn name(self) -> &'static str {
        match self {
            SumValid => "sum_valid",
            Sum => "sum",
            DiffKnown => "diff_known",
            Diff => "diff",
            MoveValid => "move_valid",
            MoveFound => "move_found",
            MoveHeap => "move_heap",
            MoveSize => "move_size",
        }
    }

    pub fn meaning(self) -> &'static str {
        match self {
            SumValid => "high for one clock per sum",
            Sum => "with sum_valid: the nim-sum",
            DiffKnown => "with sum_valid: there is an earlier sum",
            Diff => "with diff_known: the XOR with that sum",
            MoveValid => "high for one clock per decision",
            MoveFound => "with move_valid: low if every heap is empty",
            MoveHeap => "with move_found: the heap to change, from 0",
            MoveSize => "with move_found: its new size",
        }
    }
}

/// A port or register that does not hold what the model says.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    pub signal: String,
    pub expected: u64,
    /// `None` where a four-state simulator shows x or z.
    pub actual: Option<u64>,
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let actual = self.actual.map_or("unknown".into(), |v| v.to_string());
        write!(f, "{} is {actual}, expected {}", self.signal, self.expected)
    }
}

impl Spec {
    pub(crate) fn has(&self, port: Port) -> bool {
        match port {
            SumValid | Sum => true,
            DiffKnown | Diff => matches!(self.variant, Variant::Replay | Variant::Summary),
            MoveValid | MoveFound | MoveHeap | MoveSize => self.makes_moves(),
        }
    }

    /// The output ports, in the order of their declaration.
    pub(crate) fn ports(&self) -> impl Iterator<Item = Port> {
        Port::ALL.into_iter().filter(|&port| self.has(port))
    }

    pub(crate) fn width(&self, port: Port) -> usize {
        match port {
            SumValid | DiffKnown | MoveValid | MoveFound => 1,
            Sum | Diff | MoveSize => self.bits,
            MoveHeap => self.index_bits(),
        }
    }

    /// The refusal of a user's module that is of another size.
    pub(crate) fn wrong_width(&self, port: &str, found: usize, needed: usize) -> Error {
        Error::Input(format!(
            "the port {port} has {found} bits, but B = {} and N = {} need {needed}: \
             set --B and --N to the module's size, or its parameters with --param",
            self.bits, self.heaps
        ))
    }

    /// What the values on the ports say.
    pub(crate) fn read_output(&self, read: impl Fn(Port) -> u64) -> Output {
        let high = |port| self.has(port) && read(port) == 1;
        let chosen = || Move { heap: read(MoveHeap) as usize, size: read(MoveSize) };
        Output {
            sum: high(SumValid).then(|| read(Sum)),
            diff: (high(SumValid) && high(DiffKnown)).then(|| read(Diff)),
            decision: high(MoveValid).then(|| high(MoveFound).then(chosen).into()),
        }
    }

    /// What `port` must hold to say `output`, or `None` where it means nothing.
    #[inline]
    pub(crate) fn required(&self, port: Port, output: &Output) -> Option<u64> {
        let chosen = match output.decision {
            Some(Decision::Play(chosen)) => Some(chosen),
            _ => None,
        };
        let value = match port {
            SumValid => Some(output.sum.is_some().into()),
            Sum => output.sum,
            DiffKnown => output.sum.map(|_| output.diff.is_some().into()),
            Diff => output.diff,
            MoveValid => Some(output.decision.is_some().into()),
            MoveFound => output.decision.map(|_| chosen.is_some().into()),
            MoveHeap => chosen.map(|chosen| chosen.heap as u64),
            MoveSize => chosen.map(|chosen| chosen.size),
        };
        value.filter(|_| self.has(port))
    }

    /// The first port that does not say `expected`.
    pub(crate) fn first_difference(
        &self,
        expected: &Output,
        read: impl Fn(Port) -> Option<u64>,
    ) -> Option<Difference> {
        self.ports().find_map(|port| {
            let (expected, actual) = (self.required(port, expected)?, read(port));
            (actual != Some(expected)).then(|| Difference {
                signal: port.name().into(),
                expected,
                actual,
            })
        })
    }
}

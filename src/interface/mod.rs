//! A core as seen from outside: its ports, and what the values on them say.

mod bus;
mod port;
pub mod registers;

pub use bus::{Bus, BusPort, Span};
pub use port::{Port, Width};

use crate::nim::{Decision, Move, Output};
use Port::*;

/// N heaps of B bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    pub bits: usize,
    pub heaps: usize,
}

impl Size {
    /// r: the width of a counter that can hold N.
    pub fn index_bits(self) -> usize {
        self.heaps.ilog2() as usize + 1
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interface {
    pub size: Size,
    pub has_diff: bool,
    pub has_move: bool,
}

/// A port or register that does not hold what the model says.
#[derive(Clone, Debug, PartialEq, Eq, derive_more::Display)]
#[display("{signal} is {}, expected {expected}", actual.map_or("unknown".into(), |v| v.to_string()))]
pub struct Difference {
    pub signal: String,
    pub expected: u64,
    /// `None` where a four-state simulator shows x or z.
    pub actual: Option<u64>,
}

impl Interface {
    #[inline]
    pub fn has(self, port: Port) -> bool {
        match port {
            Clk | Row | Sep | Reset | Data | SumValid | Sum => true,
            DiffKnown | Diff => self.has_diff,
            MoveValid | MoveFound | MoveHeap | MoveSize => self.has_move,
        }
    }

    pub fn ports(self) -> impl Iterator<Item = Port> {
        Port::ALL.into_iter().filter(move |&port| self.has(port))
    }

    pub fn outputs(self) -> impl Iterator<Item = Port> {
        self.ports().filter(|port| !port.is_input())
    }

    pub fn width(self, port: Port) -> usize {
        match port.width() {
            Width::Bit => 1,
            Width::Heap => self.size.bits,
            Width::Index => self.size.index_bits(),
        }
    }

    /// What the values on the ports say.
    #[inline]
    pub fn read_output(self, read: impl Fn(Port) -> u64) -> Output {
        let high = |port| self.has(port) && read(port) == 1;
        let chosen = || Move { heap: read(MoveHeap) as usize, size: read(MoveSize) };
        Output {
            sum: high(SumValid).then(|| read(Sum)),
            diff: (high(SumValid) && high(DiffKnown)).then(|| read(Diff)),
            decision: high(MoveValid).then(|| high(MoveFound).then(chosen).into()),
        }
    }

    /// What `port` must hold to say `output`, or `None` where any value will do.
    #[inline]
    pub fn required(self, port: Port, output: &Output) -> Option<u64> {
        let chosen = match output.decision {
            Some(Decision::Play(chosen)) => Some(chosen),
            _ => None,
        };
        let value = match port {
            Clk | Row | Sep | Reset | Data => None,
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

    /// The first of `ports` that does not say `expected`.
    #[inline]
    pub fn first_difference(
        self,
        ports: &[Port],
        expected: &Output,
        read: impl Fn(Port) -> Option<u64>,
    ) -> Option<Difference> {
        ports.iter().find_map(|&port| {
            let (expected, actual) = (self.required(port, expected)?, read(port));
            let difference = || Difference { signal: port.name().into(), expected, actual };
            (actual != Some(expected)).then(difference)
        })
    }
}

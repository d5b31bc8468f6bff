//! The language that every circuit is written in: words, registers, functions and loops, with
//! widths that are expressions in B and N.
//!
//! `netlist::lower` turns a circuit into gates at one size, and `verilog` prints it for all sizes.
//! Each construct here is one construct of Verilog, so neither pass has anything to guess.
//!
//! There are few circuits, and each is built once and kept. So expressions refer to their parts
//! by `&'static`, which makes them `Copy` and lets them be written as formulas are.

mod builder;
mod function;
mod int;
#[cfg(test)]
pub mod random;
#[cfg(test)]
mod tests;
mod word;

pub use function::{call, guarded_call};
pub use int::{Arithmetic, B, Int, N, R};
pub use word::{
    Function, Logic, Place, Shape, Word, any, concat, constant, equal, guarded, mux, none, number,
    repeat,
};

use crate::interface::Port;

#[derive(Default)]
pub struct Circuit {
    /// In the order of evaluation: a wire is driven before it is read.
    pub items: Vec<Item>,
    /// In the order of the ports.
    pub outputs: Vec<Output>,
}

pub enum Item {
    /// Starts a paragraph.
    Comment(&'static str),
    /// A `localparam` inside a loop.
    Number(&'static str, Int),
    Register(Register),
    /// With its value, or else to be driven piece by piece.
    Wire(Place, Option<Word>),
    Assign(Place, Word),
    Clocked(Clocked),
    Loop(Loop),
}

/// Flip-flops that power up as zero.
#[derive(Clone, Copy)]
pub struct Register {
    pub place: Place,
    pub meaning: &'static str,
    pub elements: Option<Elements>,
    /// Whether lowering keeps even the bits that no output depends on.
    pub is_kept: bool,
}

/// How a trace shows a register that is an array, or that a loop repeats: as one word per element.
#[derive(Clone, Copy)]
pub struct Elements {
    pub width: Int,
    pub name: fn(usize) -> String,
}

/// What happens on the rising edge of the clock.
pub struct Clocked {
    pub loads: Vec<(Place, Word)>,
    /// While this is low, the registers keep their values.
    pub enable: Option<Word>,
    /// While this is high, they are cleared, enabled or not.
    pub reset: Option<Word>,
    /// Whether those two lower to multiplexers, and not to the flip-flops' own inputs.
    pub is_multiplexed: bool,
}

/// The body once for each [`Loop::INDEX`] below `count`. Loops do not nest.
pub struct Loop {
    pub label: &'static str,
    pub count: Int,
    pub body: Vec<Item>,
}

impl Loop {
    pub const INDEX: &str = "i";
}

#[derive(Clone, Copy)]
pub struct Output {
    pub port: Port,
    pub value: Word,
    /// An input that is ANDed in outside the paper's formulas: the port is low without it.
    pub only_with: Option<Place>,
}

fn keep<T>(value: T) -> &'static T {
    Box::leak(Box::new(value))
}

//! Named functions. Each is one loop over an expression, and reads only its inputs and constants.

use super::{Int, Place, Word, guarded, keep};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Function {
    pub name: &'static str,
    pub meaning: &'static str,
    pub width: Int,
    pub inputs: Vec<Place>,
    pub shape: Shape,
    pub body: Word,
    /// Whether the Verilog has a further input, and skips its loop while that is low.
    pub is_guarded: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// The result has this many bits, and bit k is the body at k.
    PerBit(Int),
    /// The result is the OR of the body at every k below this.
    OrOver(Int),
}

impl Function {
    pub const INDEX: &str = "k";
}

/// A call of the function with this `shape`, whose `body` is given its inputs and k.
/// Each argument comes with its name inside the function.
pub fn call<const INPUTS: usize>(
    (name, meaning): (&'static str, &'static str),
    shape: Shape,
    arguments: [(&'static str, Word); INPUTS],
    body: impl FnOnce([Place; INPUTS], Int) -> Word,
) -> Word {
    let inputs = arguments.map(|(name, word)| Place::whole(name, word.width()));
    let body = body(inputs, Int::Variable(Function::INDEX));
    let width = match shape {
        Shape::PerBit(width) => width,
        Shape::OrOver(_) => body.width(),
    };
    let function =
        Function { name, meaning, width, inputs: inputs.into(), shape, body, is_guarded: false };
    Word::Call(keep(function), keep(arguments.map(|(_, word)| word)))
}

/// As [`guarded`], for a call outside a clocked block. There, simulators would run the function's
/// loop even on the side of `?:` that is not chosen, so the function tests the condition itself.
pub fn guarded_call(condition: impl Into<Word>, call: Word) -> Word {
    let Word::Call(function @ Function { shape: Shape::PerBit(_), .. }, arguments) = call else {
        unreachable!("{call:?} must call a function that sets each bit");
    };
    let function = Function { is_guarded: true, ..function.clone() };
    guarded(condition, Word::Call(keep(function), arguments))
}

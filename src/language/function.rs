//! Calling a function.

use super::{Function, Int, Place, Shape, Word, guarded, keep};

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
    let function =
        Function { name, meaning, inputs: inputs.into(), shape, body, is_guarded: false };
    Word::Call(keep(function), keep(arguments.map(|(_, word)| word)))
}

/// As [`guarded`], for a call outside a clocked block. There, simulators would run the function's
/// loop even on the side of `?:` that is not chosen, so the function tests the condition itself.
pub fn guarded_call(condition: impl Into<Word>, call: Word) -> Word {
    let Word::Call(function, arguments) = call else { unreachable!("{call:?} must be a call") };
    let function = Function { is_guarded: true, ..function.clone() };
    guarded(condition, Word::Call(keep(function), arguments))
}

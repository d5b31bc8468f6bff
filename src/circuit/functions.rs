//! The constants and functions that several circuits use. The paper's are as it spells them out.

use crate::language::{
    B, Int, Place, R, Shape::OrOver, Shape::PerBit, Word, call, none, number, repeat,
};

pub const EMPTY: Word = number("EMPTY", B, 0);
pub const ONE: Word = number("ONE", B, 1);

pub fn ones(width: Int) -> Word {
    repeat(width, Word::Bit(true))
}

/// The bits of `v` below bit k, moved to the top.
pub fn below(v: impl Into<Word>, k: Int) -> Word {
    let v = v.into();
    v << (v.width() - k)
}

pub fn inc(v: Place) -> Word {
    let about = ("inc", "v + 1: a bit flips when all below it are one");
    call(about, PerBit(R), [("v", v.into())], |[v], k| v.bit(k) ^ none(below(!v, k)))
}

pub fn dec(v: Place) -> Word {
    let about = ("dec", "v - 1: a bit flips when all below it are zero");
    call(about, PerBit(B), [("v", v.into())], |[v], k| v.bit(k) ^ none(below(v, k)))
}

/// `words` holds one word of `width` bits for each bit of `chosen`.
pub fn select(name: &'static str, chosen: Word, words: Word, width: Int) -> Word {
    let about = (name, "the chosen word");
    let arguments = [("chosen", chosen), ("words", words)];
    call(about, OrOver(chosen.width()), arguments, |[chosen, words], k| {
        chosen.bit(k) & words.element(k, width)
    })
}

//! What the tuned circuits have in common.

use crate::circuit::functions::{below, ones};
use crate::circuit::{DATA, RESET, ROW, SEP};
use crate::language::{
    B, Circuit, Int, N, Place, R, Shape::PerBit, Word, any, call, constant, none,
};

pub const LUT_INPUTS: usize = 4;

/// `kept` while `keep` is high, else `fresh`.
///
/// Yosys would move a multiplexer onto the flip-flop's enable, which is slow to reach. Gates stay
/// in the LUT that each flip-flop has anyway.
pub fn hold(keep: impl Into<Word>, kept: Place, fresh: Place) -> Word {
    let keep = keep.into();
    (!keep & fresh) | (keep & kept)
}

/// Loads registers that a separator or a reset clears. Only the reset takes the flip-flops' own
/// input, since the OR of the two would reach it one LUT later.
pub fn until_sep<const LOADS: usize>(c: &mut Circuit, loads: [(Place, Word); LOADS]) {
    c.clocked(loads.map(|(register, next)| (register, !SEP & next))).cleared_by(RESET);
}

pub fn accumulator(c: &mut Circuit) -> Place {
    let acc = c.register("acc", B, "the XOR of this pass's rows");
    until_sep(c, [(acc, acc ^ (ROW & DATA))]);
    acc
}

/// A word of `width` bits with the lowest `count` set.
fn lowest(width: Int, count: Int) -> Word {
    !(ones(width) << count)
}

pub fn low_ones(name: &'static str, width: Int, count: Int) -> Word {
    constant(name, lowest(width, count))
}

/// Where N is a power of two, no heap's number needs the port's top bit. Tying that bit low lets
/// synthesis drop every flip-flop behind it.
pub fn heap_number(number: impl Into<Word>) -> Word {
    number.into() & low_ones("NUMBER_BITS", R, N.clog2())
}

pub fn groups() -> Int {
    ((B + (LUT_INPUTS - 1)) / LUT_INPUTS).named("G", "groups of four bits, one LUT each")
}

pub fn any_by_group(v: impl Into<Word>) -> Word {
    let group = low_ones("FOUR_BITS", B, LUT_INPUTS.into());
    let about = ("any_by_group", "the OR of each group of v");
    call(about, PerBit(groups()), [("v", v.into())], |[v], k| any((v >> (LUT_INPUTS * k)) & group))
}

/// The paper's `top`, but asking of k's own span and of the higher spans apart. Synthesis then
/// shares the second question within a span, where it would otherwise build one long chain.
pub fn top(v: Place) -> Word {
    top_by(v, ((B + 15) / 16 * LUT_INPUTS).named("S", "top searches spans of this many bits"))
}

pub fn top_by(v: Place, span: Int) -> Word {
    call(("top", "the highest set bit of v, alone"), PerBit(B), [("v", v.into())], |[v], k| {
        let end = (k / span + 1) * span;
        v.bit(k) & none((v & lowest(B, end)) >> (k + 1)) & none(v >> end)
    })
}

pub fn borrows(name: &'static str, v: Place) -> Word {
    let about = (name, "the bits that flip in v - 1");
    call(about, PerBit(v.width), [("v", v.into())], |[v], k| none(v & lowest(v.width, k)))
}

/// The bits that flip in `v - 1`, once `v` has kept its value for a clock. Flip-flops cut the long
/// chain that synthesis would make of them.
pub fn late_borrows(c: &mut Circuit, v: Place) -> Word {
    let reached = c.register("borrow", groups(), "the heap is zero below this group");
    c.shown_as(Int::ONE, |group| format!("borrow{}", LUT_INPUTS * group));
    c.each("group", groups(), |c, i| {
        c.clocked([(reached.bit(i), none(below(v, LUT_INPUTS * i)))]);
    });
    let about = ("borrows", "the bits that flip in v - 1");
    call(about, PerBit(B), [("v", v.into()), ("reached", reached.into())], |[v, reached], k| {
        let reached = k.is_below(LUT_INPUTS) | reached.bit(k / LUT_INPUTS);
        reached & none(just_below(v, k, k % LUT_INPUTS))
    })
}

/// The `count` bits of `v` just below bit k.
pub fn just_below(v: impl Into<Word>, k: Int, count: Int) -> Word {
    let v = v.into();
    below(v, k) >> (v.width() - count)
}

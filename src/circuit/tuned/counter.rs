//! A row counter whose carries come from flip-flops, and so are as quick for any N.

use super::parts::{just_below, low_ones};
use crate::circuit::ROW;
use crate::circuit::functions::below;
use crate::language::{Circuit, Int, Place, R, Word, none};

/// The low bits, which are group 0. Every later group has one more.
const FAST_BITS: usize = 2;
const GROUP: usize = FAST_BITS + 1;

/// The counter, and its next value within a pass.
pub fn write(c: &mut Circuit) -> (Place, Word) {
    c.comment(
        "Count the rows. A bit flips when all below it are ones: bits 1:0, whole groups of three, \
         and the rest. Bits 1:0 take four rows to wrap, so the flag for the groups may be late.",
    );
    let groups = (R / GROUP + 1).named("C", "groups in the row counter; bits 1:0 are the first");
    let idx = c.register("idx", R, "the number of the next row");
    let carry = c.register("idx_carry", groups, "the groups of three below this one are all ones");
    c.shown_as(Int::ONE, |group| format!("idx_carry{}", group.saturating_sub(1)));
    let flips = c.bus("flips", R);
    c.each("idx_group", groups, |c, i| {
        c.clocked([(carry.bit(i), none((!idx >> FAST_BITS) << (R + GROUP - GROUP * i)))]);
    });
    c.each("idx_bit", R, |c, i| {
        let fast = none(below(!idx & low_ones("TWO_BITS", R, FAST_BITS.into()), i));
        let groups = i.is_below(FAST_BITS + GROUP) | carry.bit((i + 1) / GROUP);
        c.assign(flips.bit(i), fast & groups & none(just_below(!idx, i, (i + 1) % GROUP)));
    });
    (idx, idx ^ (ROW & flips))
}

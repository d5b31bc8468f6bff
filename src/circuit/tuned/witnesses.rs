//! All that a move needs of a board: for each bit the first heap that has it, and the first
//! heap that is not empty.

use super::counter;
use super::parts::{any_by_group, groups, hold, until_sep};
use crate::circuit::functions::ONE;
use crate::circuit::{DATA, ROW};
use crate::language::{B, Circuit, Place, R, any};

/// They keep their values until one clock after the separator.
pub struct Witnesses {
    /// Entry k is the witness of bit k, and entry B is the fallback.
    pub heaps: Place,
    /// Likewise, but entry B is still to be driven, with one less than `fallback_size`.
    pub sizes: Place,
    pub fallback_size: Place,
    /// Whether this pass has had a stone.
    pub any_stone: Place,
}

/// How far a pass has come.
pub struct Progress {
    pub idx: Place,
    /// By bit: whether a row has had it.
    pub seen: Place,
    pub any_stone: Place,
}

pub fn progress(c: &mut Circuit) -> Progress {
    let (idx, counted) = counter::write(c);

    c.comment("A separator clears the count, and what the rows have had.");
    let seen = c.register("seen", B, "a row has had this bit");
    // At (1, 1) nothing reads it, but `sim` shows it at every size.
    c.kept_if_unread();
    let stones = c.register("stones", groups(), "a row has had a bit of this group");
    let any_stone = c.wire("any_stone", any(stones));
    until_sep(
        c,
        [
            (idx, counted),
            (seen, seen | (ROW & DATA)),
            (stones, stones | (ROW & any_by_group(DATA))),
        ],
    );
    Progress { idx, seen, any_stone }
}

/// In a loop over the bits: the register for the number of the first heap with this one.
pub fn number(c: &mut Circuit) -> Place {
    let heap = c.register("heap", R, "a witness's number");
    c.shown_as(R, |i| format!("witness{i}_heap"));
    heap
}

pub fn write(c: &mut Circuit) -> Witnesses {
    let Progress { idx, seen, any_stone } = progress(c);

    c.comment(
        "Entry i is a witness: the first heap with bit i. It loads until that bit is seen. \
         Gates hold it, since Yosys would put a ?: on the flip-flops' slower enable.",
    );
    let heaps = c.bus("heaps", (B + 1) * R);
    let sizes = c.bus("sizes", (B + 1) * B);
    c.each("witness", B, |c, i| {
        let heap = number(c);
        let rest = c.register("rest", B, "its size; its own bit is known, and takes no flip-flop");
        c.shown_as(B, |i| format!("witness{i}_rest"));
        c.clocked([(heap, hold(seen.bit(i), heap, idx)), (rest, hold(seen.bit(i), rest, DATA))]);
        c.assign(heaps.element(i, R), heap);
        c.assign(sizes.element(i, B), rest | (ONE << i));
    });

    c.comment("Entry B is the fallback, for a sum of zero: the first heap that is not empty.");
    let fallback_heap = c.register("fallback_heap", R, "the fallback's number");
    let fallback_size = c.register("fallback_size", B, "the fallback's size");
    c.clocked([
        (fallback_heap, hold(any_stone, fallback_heap, idx)),
        (fallback_size, hold(any_stone, fallback_size, DATA)),
    ]);
    c.assign(heaps.element(B, R), fallback_heap);
    Witnesses { heaps, sizes, fallback_size, any_stone }
}

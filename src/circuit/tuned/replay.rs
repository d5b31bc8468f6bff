//! Replay for LUTs. The second pass knows which kind of move it wants, so it keeps one heap,
//! not two moves, and keeps it in the accumulator, which is idle by then.

use super::parts::{LUT_INPUTS, any_by_group, borrows, groups, heap_number, hold, top_by};
use crate::circuit::{DATA, RESET, ROW, SEP};
use crate::interface::Port;
use crate::language::{B, Circuit, R, any, guarded_call, none};

pub fn write(c: &mut Circuit) {
    c.comment("The first pass finds the sum. The second finds the first row with a wanted bit.");
    let replay = c.flag("replay", "this is the second pass");
    let acc = c.register("acc", B, "the XOR of the rows; in the second pass, the heap to play");
    let prev = c.register("prev", B, "the last sum");
    let valid = c.flag("valid", "there is a last sum");
    let fallback = c.flag("fallback", "the first pass's sum was zero");
    let wanted = c.register("wanted", B, "the sum's top bit, or every bit for a sum of zero");
    let hits = c.register("hits", groups(), "a row had a wanted bit in this group");
    let countdown = c.register("countdown", R, "the heap's number, inverted");

    c.comment("The first pass adds every row to acc. The second replaces acc until a row hits.");
    let scanning = c.wire("scanning", !replay);
    let found = c.wire("found", any(hits));
    let load = c.wire("load", ROW & (scanning | !found));
    let keep = c.wire("keep", !SEP & (scanning | found));
    let summed = (keep & acc) ^ (load & DATA);
    c.clocked([(replay, replay ^ SEP), (acc, summed), (valid, valid | SEP)]).cleared_by(RESET);

    c.comment("What the second pass looks for, and whether it has seen it.");
    let zero = c.wire("zero_sum", none(acc));
    c.clocked([(fallback, zero.into()), (wanted, zero | top_by(acc, LUT_INPUTS.into()))]).when(SEP);
    c.clocked([(hits, hits | (ROW & any_by_group(wanted & DATA)))]).cleared_by(scanning);

    c.comment("The countdown starts at zero, so the first row takes it to all ones: heap 0.");
    let ends_scan = c.wire("ends_scan", SEP & scanning);
    let flips = c.wire("flips", borrows("count_borrows", countdown));
    let counted = countdown ^ (load & flips);
    c.clocked([(countdown, replay & counted), (prev, hold(ends_scan, acc, prev))]);

    c.comment(
        "One bank of XORs gives diff after the first pass, and the new size after the second.",
    );
    let result =
        c.wire("result", acc ^ prev ^ guarded_call(replay & fallback, borrows("borrows", acc)));

    c.output(Port::SumValid, ends_scan);
    c.output(Port::Sum, acc);
    c.output(Port::DiffKnown, valid);
    c.output(Port::Diff, result);
    c.output(Port::MoveValid, SEP & replay);
    c.output(Port::MoveFound, found);
    c.output(Port::MoveHeap, heap_number(!countdown));
    c.output(Port::MoveSize, result);
}

//! The board-storage controller.

use crate::circuit::functions::{EMPTY, below, dec, inc, ones};
use crate::circuit::{DATA, RESET, ROW, SEP};
use crate::interface::Port;
use crate::language::Shape::{OrOver, PerBit, Plain};
use crate::language::{
    B, Circuit, N, Place, R, Word, any, call, concat, constant, equal, guarded_call, mux, none,
    number,
};

pub fn write(c: &mut Circuit) {
    c.comment("The board, and how far this pass has come.");
    let board = c.register("board", N * B, "the stored heaps, from heap 0 up");
    c.shown_as(B, |i| format!("board_{i}"));
    let acc = c.register("acc", B, "the XOR of this pass's rows");
    let idx = c.register("idx", R, "the number of the next row");
    let idx_plus_one = c.wire("idx_plus_one", inc(idx));
    let start = number("START", R, 0);
    c.clocked([
        (acc, mux(RESET, EMPTY, mux(ROW, acc ^ DATA, mux(SEP, EMPTY, acc)))),
        (idx, mux(RESET, start, mux(ROW, idx_plus_one, mux(SEP, start, idx)))),
    ]);

    c.comment("Each heap stores its row. It can cancel the sum if it has the sum's top bit.");
    let top_bit = c.wire("top_bit", top(acc));
    let cancels = c.bus("cancels", N);
    let nonempty = c.bus("nonempty", N);
    c.each("heap", N, |c, i| {
        let stored = board.element(i, B);
        let size = c.wire("size", stored);
        let at = c.wire("at", equal(idx, i.low_bits(R)));
        // Printed with `if`, so that a simulator writes one heap on a clock and not all of them.
        c.clocked([(stored, DATA.into())]).when(ROW & at).cleared_by(RESET).is_multiplexed = true;
        c.assign(cancels.bit(i), any(top_bit & size));
        c.assign(nonempty.bit(i), any(size));
    });

    c.comment("The move: cancel the sum in the first heap that can, else take the first stone.");
    let any_cancels = c.wire("any_cancels", any(cancels));
    let pick = c.wire("pick", cancels | (!any_cancels & nonempty));
    let winning = c.wire("winning", cancel(first(cancels), board, acc));
    let fallback = c.wire("fallback", guarded_call(!any_cancels, take_one(first(nonempty), board)));

    c.output(Port::SumValid, SEP);
    c.output(Port::Sum, acc);
    c.output(Port::MoveValid, SEP);
    c.output(Port::MoveFound, any(nonempty) & any(pick));
    c.output(Port::MoveHeap, number_of(first(pick)));
    c.output(Port::MoveSize, (any_cancels & winning) | fallback);
}

/// The AND is inside the function because Icarus would otherwise make each move twice, once from
/// a glitch.
fn top(v: Place) -> Word {
    let about = ("top", "the highest set bit of v, alone");
    call(about, Plain, [("v", v.into())], |[v], _| v & !any_above(v))
}

/// Twenty shifts cover 64 bits, where a loop over the bits would be most of a simulator's work.
fn any_above(v: Place) -> Word {
    const SPAN: usize = 4;
    let near = |v: Place| {
        let about = ("near_above", "bit k: v has one of the four bits above k");
        call(about, OrOver(SPAN.into()), [("v", v.into())], |[v], k| v >> (k + 1))
    };
    let about = ("any_above", "bit k: v has a bit above k");
    call(about, OrOver((B + (SPAN - 1)) / SPAN), [("v", v.into())], |[v], k| near(v) >> (SPAN * k))
}

/// A simulator skips every group after the first set bit, and so does not take time N².
fn first(v: Place) -> Word {
    // Verilator is quick with any size from 17 to 32. The merit benchmark chose among those.
    const GROUP: usize = 28;
    let group = N.min(GROUP).named("G", "first searches groups of this many bits");
    let padding = (group - N % group).named("P", "the zeros that fill its last group");
    let in_group = |v: Place| {
        let about = ("first_in_group", "the lowest set bit of v, alone");
        let last = constant("ONLY_LAST", !(ones(group) >> 1));
        // Yosys maps this to fewer levels of logic than it does `v[k] & none(below(v, k))`.
        call(about, PerBit(group), [("v", v.into())], |[v], k| equal(v << (group - (k + 1)), last))
    };
    let padded = concat(number("PAD", padding, 0), v);
    call(("first", "the same, group by group"), PerBit(N + padding), [("v", padded)], |[v], k| {
        guarded_call(none(below(v, k * group)), in_group(v.element(k, group)))
    })
}

fn number_of(chosen: Word) -> Word {
    let about = ("number", "the number of the one chosen bit");
    call(about, OrOver(N), [("chosen", chosen)], |[chosen], k| chosen.bit(k) & k.low_bits(R))
}

fn cancel(chosen: Word, heaps: Place, x: Place) -> Word {
    let arguments = [("chosen", chosen), ("heaps", heaps.into()), ("x", x.into())];
    call(("cancel", "the chosen heap ^ x"), OrOver(N), arguments, |[chosen, heaps, x], k| {
        chosen.bit(k) & (heaps.element(k, B) ^ x)
    })
}

fn take_one(chosen: Word, heaps: Place) -> Word {
    let arguments = [("chosen", chosen), ("heaps", heaps.into())];
    call(("take_one", "the chosen heap - 1"), OrOver(N), arguments, |[chosen, heaps], k| {
        guarded_call(chosen.bit(k), dec(heaps.element(k, B)))
    })
}

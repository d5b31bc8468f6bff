//! The board-storage controller.

use crate::circuit::functions::{EMPTY, dec, first, inc, number_of, top};
use crate::circuit::{DATA, RESET, ROW, SEP};
use crate::interface::Port;
use crate::language::{
    B, Builder, N, Place, R, Shape::OrOver, Word, any, call, equal, guarded_call, mux, number,
};

pub fn write(c: &mut Builder) {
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
        c.clocked([(stored, mux(RESET, EMPTY, mux(ROW & at, DATA, size)))]);
        c.assign(cancels.bit(i), any(top_bit & size));
        c.assign(nonempty.bit(i), any(size));
    });

    c.comment("The move: cancel the sum in the first heap that can, else take the first stone.");
    let any_cancels = c.wire("any_cancels", any(cancels));
    let pick = c.wire("pick", cancels | (!any_cancels & nonempty));
    let winning = c.wire("winning", cancel(first(cancels), board, acc));
    let fallback = c.wire("fallback", take_one(first(nonempty), board));

    c.output(Port::SumValid, SEP);
    c.output(Port::Sum, acc);
    c.output(Port::MoveValid, SEP);
    c.output(Port::MoveFound, any(nonempty) & any(pick));
    c.output(Port::MoveHeap, number_of(first(pick)));
    c.output(Port::MoveSize, mux(any_cancels, winning, fallback));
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

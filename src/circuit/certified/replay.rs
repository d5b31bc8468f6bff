//! The replay controller.

use crate::circuit::functions::{inc, ones};
use crate::circuit::{DATA, RESET, ROW, SEP};
use crate::interface::Port;
use crate::language::{B, Circuit, Place, R, Shape::PerBit, Word, any, call, guarded, mux, none};

/// An optional move: all zero when absent.
#[derive(Clone, Copy)]
struct Kept {
    found: Place,
    heap: Place,
    size: Place,
}

pub fn write(c: &mut Circuit) {
    c.comment("The first pass finds the sum. The second keeps a winning move and a fallback.");
    let replay = c.flag("replay", "this is the second pass");
    let acc = c.register("acc", B, "the XOR of the first pass's rows");
    let prev = c.register("prev", B, "the last sum, for diff");
    let valid = c.flag("valid", "there is a last sum");
    let sig = c.register("sig", B, "the sum that the second pass cancels");
    let idx = c.register("idx", R, "the number of the next replayed row");
    let sel = Kept {
        found: c.flag("sel_found", "a winning move is kept"),
        heap: c.register("sel_heap", R, "that move's heap"),
        size: c.register("sel_size", B, "that move's new size"),
    };
    let fnz = Kept {
        found: c.flag("fnz_found", "a fallback move is kept, in the first nonempty heap"),
        heap: c.register("fnz_heap", R, "that move's heap"),
        size: c.register("fnz_size", B, "that move's new size"),
    };

    c.comment(
        "The formulas know no idle clock: all but a row or a reset is a separator to them. So the \
         registers load only with a token, and the strobes come only with tok_sep. Their AND of a bit \
         with a word is written `bit ? word : 0`, which simulates faster and maps to fewer LUTs.",
    );
    let token = c.wire("any_token", ROW | SEP | RESET);
    let live = c.wire("live", !RESET);
    let is_row = c.wire("is_row", ROW & live);
    let is_sep = c.wire("is_sep", !ROW & live);
    let close = c.wire("close", is_sep & !replay);
    let idx_plus_one = c.wire("idx_plus_one", inc(idx));
    let kept = guarded(is_row & replay, acc) | guarded(is_sep & replay, acc);
    c.clocked([
        (replay, live & ((is_row & replay) | (is_sep & !replay))),
        (acc, guarded(live, kept | guarded(is_row & !replay, acc ^ DATA))),
        (prev, guarded(live, mux(close, acc, prev))),
        (valid, live & (close | valid)),
        (sig, guarded(live, mux(close, acc, sig))),
        (idx, guarded(live & is_row, mux(replay, idx_plus_one, idx))),
    ])
    .when(token);

    let keep_first = |c: &mut Circuit, Kept { found, heap, size }, test: Place, new_size: Word| {
        let keep = |old: Place, new| guarded(found, old) | guarded(!found & replay & test, new);
        c.clocked([
            (found, live & is_row & (found | (replay & test))),
            (heap, guarded(live & is_row, keep(heap, idx.into()))),
            (size, guarded(live & is_row, keep(size, new_size))),
        ])
        .when(token);
    };
    c.comment("The winning move is in the first row that has the sum's top bit.");
    let cancels = c.wire("cancels", any(top(sig) & DATA));
    keep_first(c, sel, cancels, DATA ^ sig);

    c.comment("The fallback takes one stone from the first row that has any.");
    let nonempty = c.wire("nonempty", any(DATA));
    keep_first(c, fnz, nonempty, dec(DATA));

    c.output(Port::SumValid, close).only_with = Some(SEP);
    c.output(Port::Sum, acc);
    c.output(Port::DiffKnown, valid);
    c.output(Port::Diff, prev ^ acc);
    c.output(Port::MoveValid, is_sep & replay).only_with = Some(SEP);
    c.output(Port::MoveFound, sel.found | fnz.found);
    c.output(Port::MoveHeap, mux(sel.found, sel.heap, fnz.heap));
    c.output(Port::MoveSize, mux(sel.found, sel.size, fnz.size));
}

// These two mask where the others shift. For wide heaps, Yosys maps that to fewer levels of logic.

fn top(v: Place) -> Word {
    let about = ("top", "the highest set bit of v, alone");
    call(about, PerBit(B), [("v", v.into())], |[v], k| v.bit(k) & none(v & (ones(B) << (k + 1))))
}

fn dec(v: Place) -> Word {
    let about = ("dec", "v - 1: a bit flips when all below it are zero");
    call(about, PerBit(B), [("v", v.into())], |[v], k| v.bit(k) ^ none(v & !(ones(B) << k)))
}

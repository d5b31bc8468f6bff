//! The witness controller: one pass and a pipeline behind it, in two forms. Both are right at every
//! size.

use super::board::{self, Board};
use super::parts::{heap_number, late_borrows, low_ones, top, until_sep};
use super::witnesses::{self, Progress, Witnesses};
use crate::circuit::functions::inc;
use crate::circuit::{DATA, RESET, ROW, SEP};
use crate::interface::Port;
use crate::language::{
    B, Circuit, Int, N, Place, R, Shape::OrOver, Word, any, call, concat, equal, mux, none,
};

/// The bits of the sum among which three levels of LUTs can choose.
const SPAN: usize = 8;

fn lingering_sum(c: &mut Circuit) -> Place {
    c.comment("The sum is cleared one clock late, so stage 1 needs no copy of it.");
    let acc = c.register("acc", B, "the XOR of the rows");
    let ended = c.flag("ended", "acc belongs to a pass that has ended");
    c.clocked([(acc, (!ended & acc) ^ (ROW & DATA)), (ended, SEP | RESET)]);
    acc
}

/// Stage 2 of all but the move itself. Returns the sum, and the loads of its registers.
fn report(
    c: &mut Circuit,
    acc: Place,
    found_d1: Place,
    sep_d1: Place,
) -> (Place, [(Place, Word); 3]) {
    let sum = c.register("sum_d2", B, "the sum");
    let found = c.flag("found_d2", "there is a move, in stage 2");
    let strobe = c.flag("sep_d2", "stage 2 holds a decision");
    c.output(Port::SumValid, strobe);
    c.output(Port::Sum, sum);
    c.output(Port::MoveValid, strobe);
    c.output(Port::MoveFound, found);
    (sum, [(sum, acc.into()), (found, found_d1.into()), (strobe, sep_d1.into())])
}

pub fn on_witnesses(c: &mut Circuit) {
    let acc = lingering_sum(c);
    let Witnesses { heaps, sizes, fallback_size, any_stone } = witnesses::write(c);

    c.comment("Stage 1 picks an entry: a witness, or the fallback with one stone less.");
    let top_bit = c.register("top_bit", B, "the witness to play, one-hot");
    let zero = c.flag("zero_sum", "play the fallback");
    let found_d1 = c.flag("found_d1", "there is a move, in stage 1");
    let sep_d1 = c.flag("sep_d1", "stage 1 holds a decision");
    c.clocked([
        (top_bit, top(acc)),
        (zero, none(acc)),
        (found_d1, any_stone.into()),
        (sep_d1, SEP.into()),
    ]);
    let borrows = late_borrows(c, fallback_size);
    let pick = c.wire("pick", concat(zero, top_bit));
    c.assign(sizes.element(B, B), fallback_size ^ borrows);

    c.comment("Stage 2 selects within each pair of entries, which takes one LUT per bit.");
    let heap_of_pair = c.register("heap_of_pair", pairs() * R, "the picked number, or zero");
    c.shown_as(R, |pair| format!("heap_of_pair{pair}"));
    let size_of_pair = c.register("size_of_pair", pairs() * B, "the picked size, or zero");
    c.shown_as(B, |pair| format!("size_of_pair{pair}"));
    let (sum, reported) = report(c, acc, found_d1, sep_d1);
    c.clocked(reported);
    c.each("pair", pairs(), |c, i| {
        let second = c.number("J", (2 * i + 1).min(B));
        let load = |of_pair: Place, entries: Place, width| {
            let offer = |entry| pick.bit(entry) & entries.element(entry, width);
            (of_pair.element(i, width), offer(2 * i) | offer(second))
        };
        c.clocked([load(heap_of_pair, heaps, R), load(size_of_pair, sizes, B)]);
    });
    let picked = c.wire("picked", merge(heap_of_pair, size_of_pair));

    c.output(Port::MoveHeap, heap_number(picked.stretch(B, R)));
    c.output(Port::MoveSize, picked.stretch(0.into(), B) ^ sum);
}

fn pairs() -> Int {
    (B / 2 + 1).named("P", "pairs among the B + 1 entries; the last may be single")
}

fn merge(heaps: Place, sizes: Place) -> Word {
    let about = ("merge", "the OR of all pairs");
    call(about, OrOver(pairs()), [("h", heaps.into()), ("s", sizes.into())], |[h, s], k| {
        concat(h.element(k, R), s.element(k, B))
    })
}

/// A short board needs no quicker counter, and its clock has time for the OR of a whole row.
fn plain_progress(c: &mut Circuit) -> Progress {
    let idx = c.register("idx", R, "the number of the next row");
    let seen = c.register("seen", B, "a row of this pass has had this bit");
    let any_stone = c.flag("any_stone", "one has had any bit");
    until_sep(
        c,
        [
            (idx, mux(ROW, inc(idx), idx)),
            (seen, seen | (ROW & DATA)),
            (any_stone, any_stone | (ROW & any(DATA))),
        ],
    );
    Progress { idx, seen, any_stone }
}

pub fn on_board(c: &mut Circuit) {
    c.comment(
        "This form keeps the board, for few wide heaps. At other sizes `gen` writes a faster one.",
    );
    let progress = plain_progress(c);
    let acc = lingering_sum(c);
    let Board { numbers, heaps, lead_number, lead_borrows } = board::write(c, &progress);

    c.comment("Stage 1 finds, for each span of eight bits of the sum, the heap of its top bit.");
    let spans = ((B + (SPAN - 1)) / SPAN).named("S", "spans of eight bits");
    let nonzero = c.register("nonzero", spans, "the sum has a bit in this span");
    let offers = c.register("offer", spans * R, "the number of the span's heap");
    c.shown_as(R, |span| format!("offer{span}"));
    let found_d1 = c.flag("found_d1", "there is a move, in stage 1");
    let sep_d1 = c.flag("sep_d1", "stage 1 holds a decision");
    c.each("span", spans, |c, i| {
        let part = c.wire("part", acc & (low_ones("EIGHT_BITS", B, SPAN.into()) << (SPAN * i)));
        let offer = heap_number(highest("of_top_bit", part, numbers));
        c.clocked([(nonzero.bit(i), any(part)), (offers.element(i, R), offer)]);
    });

    c.comment("Stage 2 takes the top span's heap, and selects within each pair of heaps.");
    let number = c.wire("number", highest("of_top_span", nonzero, offers));
    let zero = none(nonzero);
    let pairs = ((N + 1) / 2).named("P", "pairs of heaps; the last may be single");
    let size_of_pair = c.register("size_of_pair", pairs * B, "the picked size, or zero");
    c.shown_as(B, |pair| format!("size_of_pair{pair}"));
    let picked_heap = c.register("picked_heap", R, "the heap to change");
    let changes = c.register("changes", B, "the bits of it that flip");
    let (_, [sum, found, strobe]) = report(c, acc, found_d1, sep_d1);
    c.clocked([
        (found_d1, progress.any_stone.into()),
        (sep_d1, SEP.into()),
        (picked_heap, number | heap_number(zero & lead_number)),
        (changes, acc | (zero & lead_borrows)),
        sum,
        found,
        strobe,
    ]);
    c.each("pair", pairs, |c, i| {
        let second = c.number("J", (2 * i + 1).min(N - 1));
        let here = c.wire("here", equal(number >> 1, i.low_bits(R)));
        let size = mux(number.bit(0.into()), heaps.element(second, B), heaps.element(2 * i, B));
        c.clocked([(size_of_pair.element(i, B), here & size)]);
    });

    let about = ("merge", "the OR of all pairs");
    let size =
        call(about, OrOver(pairs), [("s", size_of_pair.into())], |[s], k| s.element(k, B).into());
    c.output(Port::MoveHeap, heap_number(picked_heap));
    c.output(Port::MoveSize, size ^ changes);
}

/// `numbers` holds one for each bit of `v`.
fn highest(name: &'static str, v: Place, numbers: Place) -> Word {
    let about = (name, "that of v's top bit");
    call(
        about,
        OrOver(v.width),
        [("v", v.into()), ("numbers", numbers.into())],
        |[v, numbers], k| (v.bit(k) & none(v >> (k + 1))) & numbers.element(k, R),
    )
}

//! Boardstore for LUTs, in two forms. Both are right at every size.

use super::board::{self, Board};
use super::parts::{accumulator, heap_number, top};
use super::witnesses::{self, Witnesses};
use crate::circuit::functions::{dec, select};
use crate::circuit::{DATA, ROW, SEP};
use crate::interface::Port;
use crate::language::{B, Circuit, N, Place, R, concat, equal, none};

fn sum(c: &mut Circuit) -> Place {
    let acc = accumulator(c);
    c.output(Port::SumValid, SEP);
    c.output(Port::Sum, acc);
    c.output(Port::MoveValid, SEP);
    acc
}

pub fn on_witnesses(c: &mut Circuit) {
    c.comment(
        "This form keeps no board, only the heaps that a move can be in. With fewer heaps than B, \
         `nimhdl gen` writes a smaller one.",
    );
    let acc = sum(c);
    let Witnesses { heaps, sizes, fallback_size, any_stone } = witnesses::write(c);

    c.comment("The sum's top bit picks a witness, and a sum of zero the fallback, less one stone.");
    c.assign(sizes.element(B, B), dec(fallback_size));
    let pick = c.wire("pick", concat(none(acc), top(acc))).into();
    let heap = select("select_heap", pick, heaps.into(), R);
    let size = select("select_size", pick, sizes.into(), B);
    let (heap, size) = (c.wire("picked_heap", heap), c.wire("picked_size", size));

    c.output(Port::MoveFound, any_stone);
    c.output(Port::MoveHeap, heap_number(heap));
    c.output(Port::MoveSize, size ^ acc);
}

pub fn on_board(c: &mut Circuit) {
    c.comment(
        "This form keeps the board. With B heaps or more, `nimhdl gen` writes a smaller and faster one.",
    );
    let acc = sum(c);

    c.comment("The sum's top bit is found as each row arrives, and so is ready for a separator.");
    let top_bit = c.register("top_bit", B, "the sum's top bit, alone");
    let zero = c.flag("zero_sum", "the sum is zero");
    let summed = c.wire("summed", acc ^ DATA);
    c.clocked([(top_bit, top(summed)), (zero, none(summed))]).when(ROW);

    let progress = witnesses::progress(c);
    let Board { numbers, heaps, lead_number, lead_borrows } = board::write(c, &progress);

    c.comment("The move: the top bit's heap, with the sum cancelled or one stone less.");
    let number = select("select_heap", top_bit.into(), numbers.into(), R);
    let number = c.wire("number", heap_number(number));
    let changes = c.wire("changes", acc | (zero & lead_borrows));
    let chosen = c.bus("chosen", N);
    c.each("choice", N, |c, i| c.assign(chosen.bit(i), equal(number, i.low_bits(R))));

    c.output(Port::MoveFound, progress.any_stone);
    c.output(Port::MoveHeap, number | heap_number(zero & lead_number));
    c.output(Port::MoveSize, select("select_size", chosen.into(), heaps.into(), B) ^ changes);
}

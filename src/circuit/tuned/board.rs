//! The board itself, where that is smaller than a witness for each bit, and the witnesses' numbers.

use super::parts::{hold, late_borrows};
use super::witnesses::{self, Progress};
use crate::circuit::{DATA, ROW};
use crate::language::{B, Circuit, N, Place, R, Word, mux};

/// They keep their values until one clock after the separator.
pub struct Board {
    /// By bit: the number of the first heap that has it.
    pub numbers: Place,
    /// The heaps, with the first that is not empty in the place of heap 0.
    pub heaps: Place,
    /// That heap's own number, and the bits that flip when it loses a stone.
    pub lead_number: Place,
    pub lead_borrows: Word,
}

pub fn write(c: &mut Circuit, &Progress { idx, seen, any_stone }: &Progress) -> Board {
    c.comment(
        "For each bit, the number of the first heap with it. The top bit's is the one to play.",
    );
    let numbers = c.bus("heaps", B * R);
    c.each("witness", B, |c, i| {
        let heap = witnesses::number(c);
        c.clocked([(heap, hold(seen.bit(i), heap, idx))]);
        c.assign(numbers.element(i, R), heap);
    });

    c.comment(
        "A sum of zero gives number 0. So the first heap that is not empty takes the place of heap 0, \
         which is empty if they differ. Its borrows may be late, since a row must come to cancel it.",
    );
    let lead = c.register("lead", B, "the first heap that is not empty");
    let lead_number = c.register("lead_number", R, "its number");
    c.clocked([
        (lead, hold(any_stone, lead, DATA)),
        (lead_number, hold(any_stone, lead_number, idx)),
    ]);
    let lead_borrows = late_borrows(c, lead);

    c.comment("A pass has exactly N rows, so shifting puts each in its place with no address.");
    let rows = c.register("rows", N * B, "the heaps; heap 0 is not read, and takes no flip-flops");
    c.shown_as(B, |i| format!("heap{i}"));
    let heaps = c.bus("board", N * B);
    c.each("heap", N, |c, i| {
        let behind = mux(i.is_below(N - 1), rows.element((i + 1) % N, B), DATA);
        c.clocked([(rows.element(i, B), behind)]).when(ROW);
        c.assign(heaps.element(i, B), mux(i.is_below(1), lead, rows.element(i, B)));
    });
    Board { numbers, heaps, lead_number, lead_borrows }
}

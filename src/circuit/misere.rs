//! Misère play on top of any core that makes moves: with exactly one heap above one stone,
//! bit 0 of the new size flips.

use super::functions::ONE;
use super::{DATA, RESET, ROW, SEP};
use crate::interface::Port;
use crate::language::{Circuit, Int, any, concat};

/// The core answers `latency` clocks after its separator: at once, or two or more clocks later.
pub fn add(c: &mut Circuit, latency: usize) {
    c.comment("Misere: with one big heap, above one stone, leave an odd number of single stones.");
    let one = c.flag("one_big", "this pass has had a big heap");
    let two = c.flag("two_big", "and a second");
    let delayed = (latency > 0).then(|| {
        let delayed = c.register("lone_big_d", latency.into(), "lone_big, delayed as the move is");
        c.shown_as(Int::ONE, |bit| format!("lone_big_d{}", bit + 1));
        delayed
    });
    let big = c.wire("big_row", ROW & any(DATA >> 1));
    let mut flip = c.wire("lone_big", one & !two);
    let counting = !(SEP | RESET);
    let mut loads = vec![(one, counting & (one | big)), (two, counting & (two | (one & big)))];
    if let Some(delayed) = delayed {
        let last = Int::from(latency - 1);
        loads.push((delayed, concat(delayed.stretch(0.into(), last), flip)));
        flip = delayed.bit(last);
    }
    c.clocked(loads);
    for size in c.outputs.iter_mut().filter(|output| output.port == Port::MoveSize) {
        size.value = size.value ^ (flip & ONE);
    }
}

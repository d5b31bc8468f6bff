//! Summary with no clock enable, and no reset where none is needed.

use super::parts::{accumulator, hold};
use crate::circuit::{RESET, SEP};
use crate::interface::Port;
use crate::language::{B, Circuit};

pub fn write(c: &mut Circuit) {
    c.comment("The sum of this pass.");
    let acc = accumulator(c);

    c.comment("The sum before it. Only the flag needs a reset.");
    let prev = c.register("prev", B, "the last sum");
    let valid = c.flag("valid", "there is a last sum");
    c.clocked([(prev, hold(!SEP, prev, acc))]);
    c.clocked([(valid, valid | SEP)]).cleared_by(RESET);

    c.output(Port::SumValid, SEP);
    c.output(Port::Sum, acc);
    c.output(Port::DiffKnown, valid);
    c.output(Port::Diff, prev ^ acc);
}

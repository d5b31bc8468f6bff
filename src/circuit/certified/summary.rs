//! The summary controller.

use crate::circuit::{DATA, RESET, ROW, SEP};
use crate::interface::Port;
use crate::language::{B, Circuit, Word, mux};

pub fn write(c: &mut Circuit) {
    c.comment(
        "The formulas take all but a row for a separator. The clock enable, the reset and \
         sum_valid are added around them.",
    );
    let acc = c.register("acc", B, "the XOR of this pass's rows");
    let prev = c.register("prev", B, "the last sum");
    let valid = c.flag("valid", "there is a last sum");
    c.clocked([(acc, ROW & (acc ^ DATA)), (prev, mux(ROW, prev, acc)), (valid, valid | !ROW)])
        .when(ROW | SEP)
        .cleared_by(RESET);

    c.output(Port::SumValid, Word::Bit(true)).only_with = Some(SEP);
    c.output(Port::Sum, acc);
    c.output(Port::DiffKnown, valid & !ROW);
    c.output(Port::Diff, prev ^ acc);
}

//! The witness controller: one pass, state that grows as log N, and a pipeline behind it.

use super::witnesses::Witnesses;
use crate::circuit::Inputs;
use crate::netlist::Builder;
use crate::spec::{Port, Spec};

pub(in crate::circuit) fn build(c: &Builder, spec: &Spec, inputs: &Inputs) {
    let &Inputs { row, sep, reset, ref x } = inputs;
    let acc =
        c.register("acc", spec.bits(), "the XOR of the rows, kept a clock past the separator");
    let ended = c.delay("ended", &[c.or([sep, reset])], "acc belongs to a pass that has ended")[0];
    c.update(&acc, c.xor_each(&c.masked(c.not(ended), &acc), &c.masked(row, x)));
    let witnesses = Witnesses::build(c, spec, inputs);

    let top = c.delay("top_bit", &c.top(&acc), "stage 1: the witness to play, one-hot");
    let zero = c.delay("zero_sum", &[c.not(c.any(&acc))], "stage 1: play the fallback");
    let pick = [top, zero].concat();
    let found = c.delay("found_d1", &[witnesses.any_stone], "stage 1: there is a move");
    let strobe = c.delay("sep_d1", &[sep], "stage 1 holds a decision");

    let heap = c.delay("picked_heap", &c.select(&pick, &witnesses.heaps), "stage 2: that entry");
    let size = c.delay("picked_size", &c.select(&pick, &witnesses.sizes), "stage 2: that entry");
    let sum = c.delay("sum_d2", &acc, "stage 2: the sum");
    let found = c.delay("found_d2", &found, "stage 2: there is a move");
    let strobe = c.delay("sep_d2", &strobe, "stage 2 holds a decision");

    c.drive(Port::SumValid, &strobe);
    c.drive(Port::Sum, &sum);
    c.drive(Port::MoveValid, &strobe);
    c.drive_move(spec, found[0], &heap, &c.xor_each(&size, &sum));
}

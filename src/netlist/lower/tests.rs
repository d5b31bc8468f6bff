use super::lower;
use crate::core::figures::Cost;
use crate::interface::{Port, Size};
use crate::language::*;
use crate::netlist::Netlist;

const ROW: Place = Place::of(Port::Row);
const SEP: Place = Place::of(Port::Sep);
const DATA: Place = Place::of(Port::Data);

fn lowered(write: impl FnOnce(&mut Circuit)) -> Netlist {
    let mut c = Circuit::default();
    write(&mut c);
    lower(&c, Size { bits: 4, heaps: 3 })
}

/// The depth and size of a one-bit formula.
fn cost(write: impl FnOnce(&mut Circuit) -> Word) -> (usize, u64) {
    let netlist = lowered(|c| {
        let value = write(c);
        c.output(Port::SumValid, value);
    });
    let Cost { depth, size } = Cost::by_net(&netlist)[netlist.outputs[0].bits[0].index()];
    (depth, size)
}

#[test]
fn a_chain_of_one_operator_is_one_gate_unless_a_name_ends_it() {
    assert_eq!(cost(|_| ROW & SEP & ROW), (1, 4));
    assert_eq!(cost(|c| c.wire("both", ROW & SEP) & ROW), (2, 5));
    assert_eq!(cost(|_| (ROW | SEP) & ROW), (2, 5));
}

#[test]
fn a_reduction_spreads_into_a_gate_of_its_kind() {
    assert_eq!(cost(|_| ROW | any(DATA)), (1, 6));
    assert_eq!(cost(|_| ROW & any(DATA)), (2, 7));
    assert_eq!(cost(|_| ROW & none(DATA)), (2, 10));
    assert_eq!(cost(|_| ROW & none(!DATA)), (1, 6));
}

#[test]
fn the_zeros_of_a_shift_or_a_mask_are_no_operands() {
    assert_eq!(cost(|_| any(DATA & (repeat(B, Word::Bit(true)) << 1))), (1, 4));
    assert_eq!(cost(|_| any(DATA >> 1)), (1, 4));
    assert_eq!(cost(|_| ROW & none(DATA << 4)), (1, 2));
}

#[test]
fn xor_and_mux_are_the_papers_even_beside_a_constant() {
    assert_eq!(cost(|_| ROW ^ SEP), (3, 9));
    assert_eq!(cost(|_| ROW ^ Word::Bit(true)), (4, 9));
    assert_eq!(cost(|_| mux(ROW, Word::Bit(false), SEP)), (3, 8));
    assert_eq!(cost(|_| mux(B.is_below(N), SEP, !ROW)), (1, 2));
}

#[test]
fn a_flip_flop_is_kept_if_an_output_ever_depends_on_it() {
    let netlist = lowered(|c| {
        let [early, gate, unread] = ["early", "gate", "unread"].map(|name| c.flag(name, ""));
        let words = c.register("words", N * B, "");
        c.shown_as(B, |i| format!("word{i}"));
        c.clocked([(early, ROW.into()), (gate, early.into()), (unread, !unread)]);
        c.clocked([(words, repeat(N, DATA))]).when(gate);
        c.output(Port::Sum, words.element(2.into(), B) >> 1);
    });
    let kept = netlist.registers.iter().map(|register| (&*register.name, register.bits.len()));
    assert_eq!(Vec::from_iter(kept), [("early", 1), ("gate", 1), ("word2", 3)]);
}

#[test]
#[should_panic(expected = "widths must match")]
fn unequal_widths_are_a_fault_in_the_circuit() {
    cost(|_| any(DATA ^ repeat(N, ROW)));
}

#[test]
#[should_panic(expected = "two drivers")]
fn so_is_a_second_driver() {
    lowered(|c| {
        let wire = c.wire("twice", ROW);
        c.assign(wire, SEP);
    });
}

#[test]
#[should_panic(expected = "driven before it is read")]
fn so_is_a_combinational_loop() {
    lowered(|c| {
        let wire = c.bus("round", Int::ONE);
        c.assign(wire, !wire);
    });
}

//! What a refutation needs beyond its tokens: the first contents of registers, or an `x`.

use super::Run;
use crate::verify::formal::kernel::{Harness, Module};
use crate::verify::report::abridged;
use itertools::Itertools;
use serde_json::Value;

/// Bits, the least significant first, as a sized Verilog number.
fn verilog_number(bits: &[u64]) -> String {
    let digit = |bits: &[u64]| format!("{:x}", bits.iter().rfold(0, |digit, bit| digit << 1 | bit));
    format!("{}'h{}", bits.len(), bits.chunks(4).rev().map(digit).collect::<String>())
}

fn first_bits(run: &Run, harness: &Harness) -> Vec<u64> {
    let mut bits = Vec::new();
    run.replay(harness, |simulation| {
        bits.extend(harness.core.registers.iter().map(|&bit| simulation.number(&[bit])));
        true
    });
    bits
}

/// What the run needs, in words, and the first contents of every register.
pub fn first_contents(run: &Run, harness: &Harness, core: &Module) -> (String, Value) {
    let plain = Run { start: Vec::new(), ..run.clone() };
    let (bits, usual) = (first_bits(run, harness), first_bits(&plain, harness));
    // `unknowns.v` calls a memory's words `word`, and what is read from it `known`.
    let registers = || core.registers.iter().filter(|(name, _)| !name.ends_with(".known"));
    let entry = |(name, positions): (&String, &Vec<usize>)| {
        let bits = Vec::from_iter(positions.iter().map(|&at| bits[at]));
        (name.replace(".word[", "["), verilog_number(&bits))
    };
    let unusual = registers().filter(|(_, places)| places.iter().any(|&at| bits[at] != usual[at]));
    // Wires that merely carry a register are listed with it: the shortest name stays.
    let unusual = unusual.sorted_by_key(|&(name, at)| (at, name.len())).unique_by(|&(_, at)| at);
    let unusual = abridged(unusual.map(entry).map(|(name, value)| format!("{name} = {value:.70}")));
    let need = match &*unusual {
        _ if bits == usual => {
            "it takes an x, as from an undriven wire or an index out of range".into()
        }
        // Yosys leaves some registers without a name.
        "" => "it depends on what the registers start with".into(),
        _ => format!("the registers start with {unusual}"),
    };
    (need, registers().map(entry).collect())
}

//! What a refutation needs beyond its tokens: the first contents of registers, or an `x`.

use super::Run;
use crate::verify::formal::kernel::{Harness, Module};
use std::ops::ControlFlow;

/// Registers by name, each with its first contents as a Verilog number.
pub struct FirstContents {
    pub all: Vec<(String, String)>,
    /// Those that differ from power-up, or from zero where that gives no value.
    pub unusual: Vec<(String, String)>,
    /// No bit differs, so the run needs an `x`. Yosys leaves some registers without a name.
    pub is_usual: bool,
}

/// Bits, the least significant first, as a sized Verilog number.
fn verilog_number(bits: &[u64]) -> String {
    let digit = |bits: &[u64]| format!("{:x}", bits.iter().rfold(0, |digit, bit| digit << 1 | bit));
    format!("{}'h{}", bits.len(), bits.chunks(4).rev().map(digit).collect::<String>())
}

fn first_bits(run: &Run, harness: &Harness) -> Vec<u64> {
    let mut bits = Vec::new();
    run.replay(harness, |simulation| {
        bits.extend(harness.core.registers.iter().map(|&bit| simulation.number(&[bit])));
        ControlFlow::Break(())
    });
    bits
}

impl FirstContents {
    pub fn of(run: &Run, harness: &Harness, core: &Module) -> Self {
        let plain = Run { start: Vec::new(), ..run.clone() };
        let (bits, usual) = (first_bits(run, harness), first_bits(&plain, harness));
        // `unknowns.v` calls a memory's words `word`, and what is read from it `known`.
        let registers = core.registers.iter().filter(|(name, _)| !name.ends_with(".known"));
        let entry = |&(name, positions): &(&String, &Vec<usize>)| {
            let bits = Vec::from_iter(positions.iter().map(|&at| bits[at]));
            (name.replace(".word[", "["), verilog_number(&bits))
        };
        let registers = Vec::from_iter(registers);
        let mut unusual = registers.clone();
        unusual.retain(|(_, positions)| positions.iter().any(|&at| bits[at] != usual[at]));
        // Wires that merely carry a register are listed with it: the shortest name stays.
        unusual.sort_by_key(|&(name, positions)| (positions, name.len()));
        unusual.dedup_by_key(|(_, positions)| *positions);
        Self {
            all: registers.iter().map(entry).collect(),
            unusual: unusual.iter().map(entry).collect(),
            is_usual: bits == usual,
        }
    }
}

//! Plants single-gate faults in every kind of core. Each must be refuted or proved harmless, and
//! `gen`'s check and `cosim` must catch nearly all of those that are refuted.
//!
//!     cargo bench --features mutation --bench mutation [-- FAULTS_PER_CORE [SEED]]

use nimhdl::Error;
use nimhdl::mutation::{Catches, Fate, Trial, cores, trials};
use std::process::ExitCode;

/// B and N: the default, and a size at which nothing is a power of two.
const SIZES: [(usize, usize); 2] = [(8, 16), (5, 6)];
const FAULTS_PER_CORE: usize = 15;
const LEAST_SHARE_CAUGHT: f64 = 0.99;

#[derive(Default)]
struct Tally {
    harmless: usize,
    undecided: usize,
    refuted: Vec<Catches>,
}

impl Tally {
    fn add(&mut self, fate: Fate) {
        match fate {
            Fate::Harmless => self.harmless += 1,
            Fate::Undecided => self.undecided += 1,
            Fate::Refuted(catches) => self.refuted.push(catches),
        }
    }

    fn caught(&self) -> [usize; 3] {
        let by = |check: fn(&&Catches) -> bool| self.refuted.iter().filter(check).count();
        [by(|caught| caught.gen_check), by(|caught| caught.verilator), by(|caught| caught.icarus)]
    }

    fn print(&self, label: &str) {
        let (harmless, undecided, refuted) = (self.harmless, self.undecided, self.refuted.len());
        let (faults, [gen_check, verilator, icarus]) =
            (harmless + undecided + refuted, self.caught());
        println!(
            "| {label} | {faults} | {harmless} | {undecided} | {refuted} | {gen_check} | {verilator} | {icarus} |"
        );
    }
}

fn main() -> Result<ExitCode, Error> {
    let mut numbers = std::env::args().skip(1).filter(|word| word != "--bench");
    let mut number = |usual| {
        let wrong = |_| Error::Input("the arguments are [FAULTS_PER_CORE [SEED]]".into());
        numbers.next().map_or(Ok(usual), |word| word.parse().map_err(wrong))
    };
    let (faults, seed) = (number(FAULTS_PER_CORE)?, number(0)? as u64);

    println!("| Core | Faults | Harmless | Undecided | Refuted | `gen` | Verilator | Icarus |");
    println!("|---|--:|--:|--:|--:|--:|--:|--:|");
    let mut total = Tally::default();
    for (index, spec) in (0..).zip(SIZES.iter().flat_map(|&(bits, heaps)| cores(bits, heaps))) {
        let mut tally = Tally::default();
        for Trial { fault, fate } in trials(&spec, faults, seed << 8 | index)? {
            let all = Catches { gen_check: true, icarus: true, verilator: true };
            if fate != Fate::Harmless && fate != Fate::Refuted(all) {
                eprintln!("{}, {fault}: {fate:?}", spec.name());
            }
            tally.add(fate);
            total.add(fate);
        }
        tally.print(&spec.name());
    }
    total.print("all");

    let [gen_check, verilator, icarus] =
        total.caught().map(|caught| caught as f64 / total.refuted.len() as f64);
    println!(
        "\nOf the refuted faults, gen's check caught {:.1}%, and cosim {:.1}% ({:.1}% with Icarus).",
        100.0 * gen_check,
        100.0 * verilator,
        100.0 * icarus
    );
    let passed = total.undecided == 0 && gen_check.min(verilator) >= LEAST_SHARE_CAUGHT;
    Ok(if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

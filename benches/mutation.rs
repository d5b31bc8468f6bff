//! Plants single-gate faults in every kind of core. Each must be refuted or proved harmless, and
//! `gen`'s check and `cosim` must catch nearly all of those that are refuted.
//!
//!     cargo bench --features mutation --bench mutation [-- FAULTS_PER_CORE [SEED]]

use nimhdl::mutation::{Catches, Fate, Trial, trials};
use nimhdl::{Error, Spec, Style, Variant};
use rayon::prelude::*;
use std::process::ExitCode;

/// B and N: the default, and a size at which nothing is a power of two.
const SIZES: [(usize, usize); 2] = [(8, 16), (5, 6)];
/// Here the tuned boardstore and witness have their second forms.
const WIDE_SIZE: (usize, usize) = (18, 5);
const FAULTS_PER_CORE: usize = 139;
const LEAST_SHARE_CAUGHT: f64 = 0.995;

fn specs() -> Result<Vec<Spec>, Error> {
    let (bits, heaps) = WIDE_SIZE;
    let tuned = |variant| Spec::new(variant, bits, heaps)?.with_style(Style::Tuned);
    let wide = [tuned(Variant::Boardstore)?, tuned(Variant::Witness)?];
    Ok(SIZES.into_iter().flat_map(|(bits, heaps)| Spec::all(bits, heaps)).chain(wide).collect())
}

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
    let judge = |(index, spec): (usize, &Spec)| {
        let (trials, mut tally) =
            (trials(spec, faults, seed << 8 | index as u64)?, Tally::default());
        for &Trial { ref fault, fate, shows_in_sample } in &trials {
            let all = Catches { gen_check: true, icarus: true, verilator: true };
            if fate != Fate::Harmless && fate != Fate::Refuted(all) {
                eprintln!("{}, {fault}: {fate:?}", spec.name());
            }
            if shows_in_sample == Some(false) {
                eprintln!("{}, {fault}: a sample of the registers misses it", spec.name());
            }
            tally.add(fate);
        }
        tally.print(&spec.name());
        Ok(trials)
    };
    let judged: Result<Vec<_>, Error> =
        specs()?.iter().enumerate().par_bridge().map(judge).collect();
    let (judged, mut total) = (judged?, Tally::default());
    judged.iter().flatten().for_each(|trial| total.add(trial.fate));
    total.print("all");

    let [gen_check, verilator, icarus] =
        total.caught().map(|caught| caught as f64 / total.refuted.len() as f64);
    println!(
        "\nOf the refuted faults, gen's check caught {:.2}%, and cosim {:.2}% ({:.2}% with Icarus).",
        100.0 * gen_check,
        100.0 * verilator,
        100.0 * icarus
    );
    let in_sample = Vec::from_iter(judged.iter().flatten().flat_map(|it| it.shows_in_sample));
    println!(
        "Of the {} that gen's check caught, harmless ones too, {} show with the registers sampled.",
        in_sample.len(),
        in_sample.iter().filter(|&&shows| shows).count()
    );
    let passed = total.undecided == 0 && gen_check.min(verilator) >= LEAST_SHARE_CAUGHT;
    Ok(if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

//! Testing the checks: plant one wrong gate in a core, and see what `prove`, `gen` and `cosim` say.

mod fault;
mod lean;

#[cfg(feature = "mutation")]
pub use lean::{LeanSays, LeanTrial, lean_trials};

use crate::check::{Plan, Stream};
use crate::core::Core;
use crate::design::Design;
use crate::error::{Error, Result};
use crate::model::Oracle;
use crate::nim::Token;
use crate::spec::Spec;
use crate::support::progress;
use crate::verify::cosim::{Bench, Simulator};
use crate::verify::formal::{Prover, Until};
use crate::verify::report::Verdict;
use crate::verilog;
use fault::Fault;
use std::collections::HashSet;
use std::time::{Duration, Instant};

const TIME_PER_PROOF: Duration = Duration::from_secs(120);
/// Most faults show within this many tokens, which saves a simulator the rest of its run.
const FIRST_TOKENS: u64 = 500;
/// The simulation that must not contradict a proof.
const SECOND_OPINION_TOKENS: usize = 50_000;
/// `cosim`'s own default.
const COSIM_SEED: u64 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    /// Proved right on every protocol stream, and to recover from any register contents.
    Harmless,
    Refuted(Catches),
    Undecided,
}

/// Which simulations notice a fault, each with its default stimulus.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Catches {
    pub gen_check: bool,
    pub icarus: bool,
    pub verilator: bool,
}

pub struct Trial {
    pub fault: String,
    pub fate: Fate,
    /// If `gen`'s check catches it: whether it still does with the registers sampled, as by `verify`.
    pub shows_in_sample: Option<bool>,
}

/// Up to `count` different faults, and the core with each.
fn mutants(spec: &Spec, count: usize, seed: u64) -> Vec<(Fault, Core)> {
    // The steps of so many proofs would tell nothing.
    progress::finish();
    let (right, mut seen) = (Core::new(spec), HashSet::new());
    // A tiny core may not have that many.
    let faults =
        Fault::random(right.netlist(), seed).take(10 * count).filter(|&fault| seen.insert(fault));
    let plant = |fault: Fault| (fault, Core::new(spec).with_fault(|netlist| fault.plant(netlist)));
    faults.take(count).map(plant).collect()
}

/// Up to `count` different faults in one core.
pub fn trials(spec: &Spec, count: usize, seed: u64) -> Result<Vec<Trial>> {
    let mut prover = Prover::find(Until::FirstRefutation)?;
    let trial = |(fault, mutant): (Fault, Core)| {
        let gen_check = mutant.check().is_err();
        let fate = judge(&mutant, gen_check, &mut prover);
        let fate =
            fate.map_err(|cause| Error::Failed(format!("{}, {fault}: {cause}", spec.name())))?;
        let shows_in_sample = gen_check.then(|| Plan::quick(&mutant).sampled().run_all().is_err());
        Ok(Trial { fault: fault.to_string(), fate, shows_in_sample })
    };
    mutants(spec, count, seed).into_iter().map(trial).collect()
}

fn judge(mutant: &Core, gen_check: bool, prover: &mut Prover) -> Result<Fate> {
    let design = Design::printed(mutant.spec(), verilog::of_gates(mutant));
    let stream = Stream::new(mutant.spec(), u64::MAX, 0).take(SECOND_OPINION_TOKENS);
    Ok(match prover.prove(&design, Instant::now() + TIME_PER_PROOF)?.result {
        Verdict::Proved if differences(mutant, stream).any(|differs| differs) => {
            return Err(Error::Failed("proved harmless, yet it fails in simulation".into()));
        }
        Verdict::Proved => Fate::Harmless,
        Verdict::Refuted => {
            // Verilator's stream begins with Icarus's, so it need only run where that one misses.
            let icarus = cosim_catches(&design, Simulator::Icarus)?;
            let verilator = icarus || cosim_catches(&design, Simulator::Verilator)?;
            Fate::Refuted(Catches { gen_check, icarus, verilator })
        }
        _ => Fate::Undecided,
    })
}

fn cosim_catches(design: &Design, simulator: Simulator) -> Result<bool> {
    let bench = Bench::build(design, simulator)?;
    let fails = |tokens| Ok::<_, Error>(bench.search(tokens, COSIM_SEED)?.1.is_some());
    Ok(fails(FIRST_TOKENS)? || fails(simulator.usual_tokens(&design.spec))?)
}

/// For each token, whether the outputs differ from the model's.
fn differences(mutant: &Core, tokens: impl Iterator<Item = Token>) -> impl Iterator<Item = bool> {
    let (spec, mut simulation) = (mutant.spec(), mutant.simulator());
    let mut oracle = Oracle::on_protocol(spec, spec.latency());
    tokens.map(move |token| {
        let actual = simulation.step(token).ok();
        oracle.step(token).is_some_and(|expected| Some(expected) != actual)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[ignore = "needs Yosys and Icarus"]
    fn every_planted_fault_is_refuted_or_proved_harmless() {
        let (mut refuted, mut missed) = (0, Vec::new());
        for (seed, spec) in (0..).zip(Spec::all(3, 3)) {
            for Trial { fault, fate, shows_in_sample } in trials(&spec, 2, seed).unwrap() {
                assert_ne!(fate, Fate::Undecided, "{}, {fault}", spec.name());
                assert_ne!(shows_in_sample, Some(false), "{}, {fault}", spec.name());
                if let Fate::Refuted(catches) = fate {
                    refuted += 1;
                    missed.extend((!catches.gen_check || !catches.verilator).then_some(fault));
                }
            }
        }
        assert!(refuted > Spec::all(3, 3).len(), "most faults do harm, not only {refuted}");
        // A fault that needs scrambled registers is beyond a simulation from power-up.
        assert!(missed.len() <= 1, "{missed:?}");
    }
}

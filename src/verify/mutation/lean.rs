//! Lean on the planted faults, beside `prove`.

use super::{Fault, TIME_PER_PROOF, differences, mutants};
use crate::core::Core;
use crate::design::Design;
use crate::error::{Error, Result};
use crate::spec::Spec;
use crate::verify::formal::{Prover, Until};
use crate::verify::lean::{Answer, Lean, Package, Refutation};
use crate::verify::report::Verdict;
use crate::verilog;
use std::time::Instant;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LeanSays {
    Proved,
    /// With tokens that show the fault in the Rust simulator too.
    RefutedFromPowerUp,
    RefutedFromOtherContents,
    Unproved,
}

#[derive(Debug)]
pub struct LeanTrial {
    pub fault: String,
    /// By `prove`, which otherwise shows it to be harmless; `None` where it does neither.
    pub is_refuted: Option<bool>,
    pub lean: LeanSays,
}

impl LeanTrial {
    /// One of the two proves what the other refutes.
    pub fn is_contradiction(&self) -> bool {
        self.lean != LeanSays::Unproved && self.is_refuted == Some(self.lean == LeanSays::Proved)
    }
}

/// Up to `count` different faults in one core.
pub fn lean_trials(spec: &Spec, count: usize, seed: u64) -> Result<Vec<LeanTrial>> {
    let (mut prover, lean) = (Prover::find(Until::FirstRefutation)?, Lean::find()?);
    let trial = |(fault, mutant): (Fault, Core)| {
        let failed = |cause: &str| Error::Failed(format!("{}, {fault}: {cause}", spec.name()));
        let design = Design::printed(spec, verilog::of_gates(&mutant));
        let found = prover.prove(&design, Instant::now() + TIME_PER_PROOF)?;
        let is_decided = matches!(found.result, Verdict::Proved | Verdict::Refuted);
        let is_refuted = is_decided.then_some(found.result == Verdict::Refuted);
        let lean = match lean.check(&Package::of(&design)?)? {
            Answer::Proved { .. } => LeanSays::Proved,
            Answer::Refuted { refutation } if !refutation.high.is_empty() => {
                LeanSays::RefutedFromOtherContents
            }
            Answer::Refuted { refutation } if shows(&mutant, &refutation)? => {
                LeanSays::RefutedFromPowerUp
            }
            Answer::Refuted { .. } => return Err(failed("Lean's tokens show no fault")),
            Answer::Unproved { .. } => LeanSays::Unproved,
            Answer::Refused { cause } => return Err(failed(&cause)),
        };
        Ok(LeanTrial { fault: fault.to_string(), is_refuted, lean })
    };
    mutants(spec, count, seed).into_iter().map(trial).collect()
}

/// Whether the last clock's outputs differ from the model's.
fn shows(mutant: &Core, refutation: &Refutation) -> Result<bool> {
    let tokens: Vec<_> = refutation.stream.split(' ').map(str::parse).collect::<Result<_>>()?;
    Ok(differences(mutant, tokens.into_iter()).last() == Some(true))
}

#[cfg(test)]
mod with_lean {
    use super::*;

    #[test]
    #[ignore = "needs Lean and Yosys"]
    fn lean_refuses_every_planted_fault_that_prove_refutes() {
        let mut shown = 0;
        for (seed, spec) in (0..).zip(Spec::all(3, 3)) {
            for trial in lean_trials(&spec, 1, seed).unwrap() {
                assert!(!trial.is_contradiction(), "{}, {}", spec.name(), trial.fault);
                shown += usize::from(trial.lean == LeanSays::RefutedFromPowerUp);
            }
        }
        assert!(shown > Spec::all(3, 3).len() / 2, "most faults have tokens, not only {shown}");
    }
}

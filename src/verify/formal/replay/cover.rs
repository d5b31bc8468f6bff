//! A cover is reached when the model, too, sees its case at the end of the run.

use super::Run;
use crate::design::{Latency, Moves};
use crate::nim::{Decision, nim_sum};
use crate::verify::explain::breaches;
use crate::verify::formal::kernel::Harness;
use crate::verify::formal::kernel::claim::Cover;

/// `None` if the model says nothing, as the run is off the protocol.
pub fn is_confirmed(cover: Cover, run: &Run, harness: &Harness) -> Option<bool> {
    let contract = harness.contract(Moves::First);
    let expected = match harness.latency {
        // Only then does the module decide when its answer is due.
        Latency::Any => contract.expected(&run.trace(harness)).last()?,
        Latency::Fixed(_) => {
            let mut oracle = contract.oracle();
            run.tokens.iter().map(|&token| oracle.step(token)).last()?
        }
    }?;
    let moves = matches!(expected.decision, Some(Decision::Play(_)));
    let last_sum = || nim_sum(&contract.answered(&run.tokens));
    Some(match cover {
        Cover::Sum => expected.sum.is_some_and(|sum| sum != 0),
        Cover::Diff => expected.diff.is_some_and(|diff| diff != 0),
        Cover::WinningMove => moves && last_sum() != 0,
        Cover::FallbackMove => moves && last_sum() == 0,
        Cover::EmptyBoard => expected.decision == Some(Decision::NoMove),
        Cover::Recovery => !expected.is_quiet() && was_upset(run, harness),
    })
}

/// Whether the core had something to recover from.
fn was_upset(run: &Run, harness: &Harness) -> bool {
    // A sender that waits can also leave the protocol by a token that is merely early.
    harness.latency == Latency::Any
        || run.start.contains(&harness.choices.scrambled)
        || breaches(&harness.spec, &run.tokens).next().is_some()
}

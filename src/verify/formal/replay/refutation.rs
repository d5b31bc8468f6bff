//! A failing run as the user sees it: cut short, and confirmed by the Rust model.

use super::Run;
use super::smaller::with_fewer_stones;
use super::start::first_contents;
use crate::check::{Mismatch, shrink};
use crate::design::{Contract, Moves};
use crate::error::{Error, Result};
use crate::interface::Port;
use crate::nim::{Output, Token, nim_sum};
use crate::verify::explain::{Counterexample, Trace};
use crate::verify::formal::kernel::claim::{Goal, Property};
use crate::verify::formal::kernel::{Harness, Module};
use std::time::Instant;

/// Gate evaluations for each way of making a run plainer: a fraction of a second.
const WORK: usize = 30_000_000;

/// A run that breaks a property, to be tried with other tokens.
struct Failing<'a> {
    run: &'a Run,
    property: Property,
    harness: &'a Harness,
    contract: Contract,
}

impl Failing<'_> {
    fn observe(&self, tokens: &[Token]) -> Trace {
        Run { tokens: tokens.to_vec(), ..self.run.clone() }.trace(self.harness)
    }

    /// The first of the property's ports that is wrong on the last clock.
    fn at_the_end(&self, trace: &Trace, expected: &Output) -> Option<Mismatch> {
        let read = |port: Port| trace.last()[port as usize];
        let wrong =
            self.contract.interface.first_difference(self.property.ports(), expected, read)?;
        Some(Mismatch::new(&trace.tokens, wrong))
    }

    /// The properties are aimed at the last clock's position and move.
    fn with_tokens(&self, tokens: &[Token]) -> Option<Mismatch> {
        let Self { run, property, harness, contract } = self;
        let watched = self.observe(tokens).last()[Port::MoveHeap as usize]?;
        let start = harness.choices.aimed(&run.start, nim_sum(&contract.answered(tokens)), watched);
        let run = Run { tokens: tokens.to_vec(), start, later: run.later.clone() };
        let trace =
            self.observe(&run.until(harness, harness.goals()[&Goal::Break(*property)])?.tokens);
        self.at_the_end(&trace, &contract.expected(&trace).last()??)
    }
}

/// From a `run` that breaks `property`. It is cut short until `deadline`. `None` if the run changes
/// rows between two passes too long for the properties to recall.
pub fn counterexample(
    property: Property,
    run: &Run,
    harness: &Harness,
    core: &Module,
    moves: Moves,
    deadline: Instant,
) -> Result<Option<Counterexample>> {
    let signal = harness.goals()[&Goal::Break(property)];
    let tries = |tokens: &[Token]| WORK / (tokens.len() * harness.aig.size());
    let plain = run.clone().with_fewest_choices(harness, signal);
    let run = plain.with_plainer_start(harness, signal, tries(&run.tokens));
    let moves =
        if matches!(property, Property::Legal | Property::Wins) { Moves::Any } else { moves };
    let failing = Failing { run: &run, property, harness, contract: harness.contract(moves) };

    let trace = run.trace(harness);
    let Some(expected) = failing.contract.expected(&trace).last().flatten() else {
        return Ok(None);
    };
    let mismatch = failing.at_the_end(&trace, &expected).ok_or_else(|| {
        Error::Tool(format!(
            "the property {property} fails where the core agrees with the model, which is a fault \
             in nimhdl: {}",
            Token::join(&run.tokens)
        ))
    })?;
    let replay =
        |tokens: &[Token]| (Instant::now() < deadline).then(|| failing.with_tokens(tokens))?;
    let mismatch = shrink(mismatch, replay);
    let smaller = tries(&mismatch.tokens);
    let mismatch = with_fewer_stones(mismatch, smaller, replay);

    let trace = failing.observe(&mismatch.tokens);
    let fails = |tokens: &[Token]| failing.with_tokens(tokens).is_some();
    let mut found = Counterexample::new(failing.contract.clone(), mismatch, trace, fails);
    found.start = run.needs_more_than_tokens(harness).then(|| first_contents(&run, harness, core));
    Ok(Some(found))
}

//! A failing run as the user sees it: cut short, and confirmed by the Rust model.

use super::observation::{Observation, contract};
use super::smaller::with_fewer_stones;
use super::{FirstContents, Run};
use crate::check::{Mismatch, shrink};
use crate::design::{Design, Moves};
use crate::error::{Error, Result};
use crate::interface::Port;
use crate::nim::{Output, Token, nim_sum};
use crate::verify::cosim;
use crate::verify::explain::{self, Trace};
use crate::verify::formal::kernel::claim::{Goal, Property};
use crate::verify::formal::kernel::{Harness, Module};
use std::time::Instant;

/// Gate evaluations for each way of making a run plainer: a fraction of a second.
const WORK: usize = 30_000_000;

pub struct Refutation {
    pub mismatch: Mismatch,
    /// The outputs on the last clock.
    pub expected: Output,
    pub actual: Output,
    /// The heaps that the last clock answers, if it should answer any.
    pub position: Option<Vec<u64>>,
    /// What is wrong, in the terms of Nim.
    pub lesson: Vec<String>,
    /// Where tokens alone do not show the fault.
    pub start: Option<FirstContents>,
    pub vcd: Vec<u8>,
    pub trace: Trace,
}

/// A run that breaks a property, to be tried with other tokens.
struct Failing<'a> {
    run: Run,
    property: Property,
    harness: &'a Harness,
    moves: Moves,
}

impl Failing<'_> {
    fn observe(&self, tokens: &[Token]) -> Observation {
        let run = Run { tokens: tokens.to_vec(), ..self.run.clone() };
        Observation::of(&run, self.harness, self.moves)
    }

    /// The properties are aimed at the last clock's position and move.
    fn with_tokens(&self, tokens: &[Token]) -> Option<Mismatch> {
        let Self { run, property, harness, moves } = self;
        let guess = nim_sum(&contract(harness, *moves).answered(tokens));
        let watched = self.observe(tokens).last(Port::MoveHeap)?;
        let start = harness.choices.aimed(&run.start, guess, watched);
        let run = Run { tokens: tokens.to_vec(), start, later: run.later.clone() };
        let tokens = run.until(harness, harness.goals()[&Goal::Break(*property)])?.tokens;
        Some(Mismatch::new(&tokens, self.observe(&tokens).difference(property.ports())?))
    }
}

impl Refutation {
    /// `None` if the run changes rows between two passes too long for the properties to recall.
    /// The run is cut short until `deadline`.
    pub fn new(
        property: Property,
        run: Run,
        harness: &Harness,
        core: &Module,
        design: &Design,
        deadline: Instant,
    ) -> Result<Option<Self>> {
        let signal = harness.goals()[&Goal::Break(property)];
        let tries = WORK / (run.tokens.len() * harness.aig.size());
        let run =
            run.with_fewest_choices(harness, signal).with_plainer_start(harness, signal, tries);
        let is_of_any_move = matches!(property, Property::Legal | Property::Wins);
        let moves = if is_of_any_move { Moves::Any } else { design.moves };
        let failing = Failing { run, property, harness, moves };
        let (run, contract) = (&failing.run, contract(harness, moves));

        let seen = failing.observe(&run.tokens);
        let difference = match (seen.expected, seen.difference(property.ports())) {
            (None, _) => return Ok(None),
            (_, Some(difference)) => difference,
            (_, None) => {
                return Err(Error::Tool(format!(
                    "the property {} fails where the core agrees with the model, \
                     which is a fault in nimhdl: {}",
                    property.name(),
                    Token::join(&run.tokens)
                )));
            }
        };
        let replay =
            |tokens: &[Token]| (Instant::now() < deadline).then(|| failing.with_tokens(tokens))?;
        let mismatch = shrink(Mismatch::new(&run.tokens, difference), replay);
        let tries = WORK / (mismatch.tokens.len() * harness.aig.size());
        let mismatch = with_fewer_stones(mismatch, tries, replay);

        let (tokens, seen) = (&mismatch.tokens, failing.observe(&mismatch.tokens));
        let is_replayable = !run.needs_more_than_tokens(harness);
        let expected = seen.expected.unwrap_or_default();
        let position = (!expected.is_quiet()).then(|| contract.answered(tokens));
        let mut lesson = explain::lesson(&contract, &mismatch, &seen.trace, &expected);
        lesson.extend(explain::causes(&contract, tokens, |tokens| {
            failing.with_tokens(tokens).is_some()
        }));
        Ok(Some(Self {
            expected,
            actual: seen.actual(),
            position,
            lesson,
            start: (!is_replayable).then(|| FirstContents::of(run, harness, core)),
            vcd: cosim::vcd(design, &seen.trace),
            trace: seen.trace,
            mismatch,
        }))
    }
}

//! The Verilog against the model, in a real simulator.

mod bench;
pub mod bus;
mod player;

pub use crate::tools::simulator::Simulator;
pub use bench::{Bench, RANDOM};
pub use player::Player;

use crate::check::{Coverage, Mismatch, Stream, shrink};
use crate::error::Result;
use crate::interface::Port;
use crate::nim::Token;
use crate::spec::Spec;
use crate::tools::simulator::Fill;
use crate::verify::explain::{Advice, Counterexample};
use rayon::prelude::*;
use serde_json::{Value, json};
use std::iter::{repeat_n, zip};

/// How a design differs from the model: in words, in JSON and as waves.
pub struct Failure {
    pub lines: Vec<String>,
    pub facts: Value,
    pub vcd: Vec<u8>,
}

/// What a run reached, unless the design failed in it.
pub type Comparison<Reached = Coverage> = std::result::Result<Reached, Failure>;

/// What was reached, and the first mismatch with the fill that shows it.
type Outcome = (Coverage, Option<(Mismatch, Fill)>);

/// Tokens for one run of the simulator, which bounds the memory that a long check takes.
const TOKENS_PER_RUN: u64 = 1 << 18;
/// The same on every machine, since the streams depend on it.
const RUNS_AT_ONCE: u64 = 2;

/// Under Verilator, a user's module plays every token with zeros, ones and random bits for its
/// unknown values, and the first tokens with this many fills in all.
const FILLS: Fill = 32;
const TOKENS_PER_FURTHER_FILL: usize = 1024;

impl Simulator {
    /// A run of some seconds.
    pub fn usual_tokens(self, spec: &Spec) -> u64 {
        let tokens = match self {
            Self::Verilator => 200_000,
            Self::Icarus => 20_000,
        };
        let logic = spec.bits() * spec.heaps().min(1024);
        tokens / logic.div_ceil(1024) as u64
    }
}

impl Bench<'_> {
    /// Plays at least `tokens` tokens of seeded streams, each from power-up.
    pub fn explore(&self, tokens: u64, seed: u64) -> Result<Comparison> {
        let (coverage, found) = self.search(tokens, seed)?;
        let Some((found, fill)) = found else { return Ok(Ok(coverage)) };
        self.failure(shrink(found, |tokens| self.compare(tokens, fill).ok()?), fill).map(Err)
    }

    /// The same, as far as the first mismatch, which is left as it was found.
    pub fn search(&self, tokens: u64, seed: u64) -> Result<Outcome> {
        let spec = &self.design.spec;
        let decision = Stream::tokens_per_decision(spec) as u64;
        let (mut coverage, mut played) = (Coverage::default(), 0);
        while coverage.tokens < tokens || coverage.sums == 0 {
            let left = tokens.saturating_sub(coverage.tokens);
            // The last runs are short, yet long enough to end a decision.
            let length = left.div_ceil(RUNS_AT_ONCE).min(TOKENS_PER_RUN).max(2 * decision);
            let numbers = played..played + left.div_ceil(length).clamp(1, RUNS_AT_ONCE);
            played = numbers.end;
            let play = |number| {
                let mut stream = Stream::new(spec, seed, number);
                (self.play(&Vec::from_iter(stream.by_ref().take(length as usize))), stream)
            };
            // In order, so that the same mismatch is reported whichever run ends first.
            for (outcome, stream) in numbers.into_par_iter().map(play).collect::<Vec<_>>() {
                let (reached, found) = outcome?;
                coverage = coverage.merge(reached);
                coverage.sent += stream.sent_in_full;
                if found.is_some() {
                    return Ok((coverage, found));
                }
            }
        }
        Ok((coverage, None))
    }

    /// Plays `tokens` from power-up, and then drains the pipeline.
    pub fn replay(&self, tokens: &[Token]) -> Result<Comparison> {
        let drain = repeat_n(Token::IDLE, self.design.latency.longest());
        match self.play(&Vec::from_iter(tokens.iter().copied().chain(drain)))? {
            (_, Some((found, fill))) => self.failure(found, fill).map(Err),
            (coverage, None) => Ok(Ok(coverage)),
        }
    }

    fn play(&self, tokens: &[Token]) -> Result<Outcome> {
        let has_fills = self.simulator() == Simulator::Verilator && self.design.handling.may_use_x;
        let mut coverage = Coverage::default();
        for fill in if has_fills { 0..FILLS } else { RANDOM..RANDOM + 1 } {
            let most = if fill > RANDOM { TOKENS_PER_FURTHER_FILL } else { usize::MAX };
            let trace = self.simulate(&tokens[..tokens.len().min(most)], fill)?;
            if let Some(found) = self.design.mismatch(&trace, &Port::ALL) {
                return Ok((coverage, Some((found, fill))));
            } else if fill == RANDOM {
                let clocks = zip(&trace.tokens, self.design.expected(&trace));
                clocks.for_each(|(&token, expected)| coverage.count(token, expected.as_ref()));
            }
        }
        Ok((coverage, None))
    }

    fn compare(&self, tokens: &[Token], fill: Fill) -> Result<Option<Mismatch>> {
        Ok(self.design.mismatch(&self.simulate(tokens, fill)?, &Port::ALL))
    }

    fn failure(&self, mismatch: Mismatch, fill: Fill) -> Result<Failure> {
        let trace = self.simulate(&mismatch.tokens, fill)?;
        let fails = |tokens: &[Token]| !matches!(self.compare(tokens, fill), Ok(None));
        let found = Counterexample::new(self.design.contract.clone(), mismatch, trace, fails);
        let (mut lines, mut facts, vcd) = (found.lines(), found.json(), found.vcd());
        let usual = self.simulator().usual_tokens(&self.design.spec) as usize;
        let simulate = |tokens: Vec<Token>| self.simulate(&tokens, fill).ok();
        let advice = Advice::seek(self.design, vec![found.trace], found.port, usual, simulate);
        lines.extend(advice.iter().map(ToString::to_string));
        facts["try"] = json!(advice.map(|advice| advice.flags));
        Ok(Failure { lines, facts, vcd })
    }
}

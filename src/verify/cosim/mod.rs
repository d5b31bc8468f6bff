//! The Verilog against the model, in a real simulator.

mod bench;
pub mod bus;
mod player;

pub use crate::tools::simulator::Simulator;
pub use bench::Bench;
pub use player::Player;

use crate::check::{Coverage, Mismatch, Stream, shrink};
use crate::design::{Design, LONGEST_LATENCY};
use crate::error::Result;
use crate::interface::Port;
use crate::nim::Token;
use crate::spec::Spec;
use crate::tools::simulator::Fill;
use crate::trace::Waves;
use crate::verify::explain::{self, Advice, Contract, Trace};
use bench::RANDOM;
use rayon::prelude::*;
use std::iter::{repeat_n, zip};

/// A difference, and the trace that leads to it.
pub struct Failure {
    pub mismatch: Mismatch,
    /// What is wrong, in the terms of Nim.
    pub lesson: Vec<String>,
    pub advice: Option<Advice>,
    pub vcd: Vec<u8>,
}

pub type Comparison = std::result::Result<Coverage, Failure>;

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
/// The run that advice on other flags is drawn from has about this many decisions.
const DECISIONS_FOR_ADVICE: usize = 100;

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
        let replay =
            |tokens: &[Token]| self.compare(tokens, fill, &mut Coverage::default()).ok()?;
        self.failure(shrink(found, replay), fill).map(Err)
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
            let play = |number| self.play(Stream::new(spec, seed, number), length as usize);
            // In order, so that the same mismatch is reported whichever run ends first.
            for outcome in numbers.into_par_iter().map(play).collect::<Vec<_>>() {
                let (reached, found) = outcome?;
                coverage = coverage.merge(reached);
                if found.is_some() {
                    return Ok((coverage, found));
                }
            }
        }
        Ok((coverage, None))
    }

    fn play(&self, mut stream: Stream, length: usize) -> Result<Outcome> {
        let (tokens, mut coverage) =
            (Vec::from_iter(stream.by_ref().take(length)), Coverage::default());
        coverage.count_stream(&stream);
        let found = self.compare_each_fill(&tokens, &mut coverage)?;
        Ok((coverage, found))
    }

    /// Plays `tokens` from power-up, and then drains the pipeline.
    pub fn replay(&self, tokens: &[Token]) -> Result<Comparison> {
        let drain = repeat_n(Token::IDLE, self.design.latency.longest());
        let tokens: Vec<_> = tokens.iter().copied().chain(drain).collect();
        let mut coverage = Coverage::default();
        match self.compare_each_fill(&tokens, &mut coverage)? {
            Some((found, fill)) => self.failure(found, fill).map(Err),
            None => Ok(Ok(coverage)),
        }
    }

    fn compare_each_fill(
        &self,
        tokens: &[Token],
        coverage: &mut Coverage,
    ) -> Result<Option<(Mismatch, Fill)>> {
        let is_one_enough = self.simulator() == Simulator::Icarus || self.design.is_generated();
        for fill in if is_one_enough { RANDOM..RANDOM + 1 } else { 0..FILLS } {
            let most = if fill > RANDOM { TOKENS_PER_FURTHER_FILL } else { usize::MAX };
            let counted = if fill == RANDOM { &mut *coverage } else { &mut Coverage::default() };
            if let Some(found) = self.compare(&tokens[..tokens.len().min(most)], fill, counted)? {
                return Ok(Some((found, fill)));
            }
        }
        Ok(None)
    }

    fn compare(
        &self,
        tokens: &[Token],
        fill: Fill,
        coverage: &mut Coverage,
    ) -> Result<Option<Mismatch>> {
        let (contract, trace) = (Contract::of(self.design), self.simulate_with(tokens, fill)?);
        let mut clocks =
            zip(zip(&trace.tokens, &trace.samples), contract.expected(&trace)).enumerate();
        Ok(clocks.find_map(|(clock, ((&token, sample), expected))| {
            coverage.count(token, expected.as_ref());
            let read = |port: Port| sample[port as usize];
            let difference = contract.interface.first_difference(&Port::ALL, &expected?, read)?;
            Some(Mismatch::new(&trace.tokens[..=clock], difference))
        }))
    }

    fn failure(&self, mismatch: Mismatch, fill: Fill) -> Result<Failure> {
        let (contract, trace) =
            (Contract::of(self.design), self.simulate_with(&mismatch.tokens, fill)?);
        let expected = contract.expected(&trace).last().flatten().unwrap_or_default();
        let mut lesson = explain::lesson(&contract, &mismatch, &trace, &expected);
        let fails = |tokens: &[Token]| {
            !matches!(self.compare(tokens, fill, &mut Coverage::default()), Ok(None))
        };
        lesson.extend(explain::causes(&contract, &mismatch.tokens, fails));
        let vcd = vcd(self.design, &trace);
        let port = explain::port_of(&mismatch).filter(|_| !self.design.is_generated());
        let advice = port.and_then(|port| {
            Advice::seek(
                &contract,
                &[trace, self.trial(0, fill)?, self.trial(LONGEST_LATENCY, fill)?],
                port,
            )
        });
        Ok(Failure { mismatch, lesson, advice, vcd })
    }

    /// A run that begins with a reset, and has `pause` idle clocks after each separator.
    fn trial(&self, pause: usize, fill: Fill) -> Option<Trace> {
        let spec = &self.design.spec;
        let decision = Stream::tokens_per_decision(spec);
        let length =
            (DECISIONS_FOR_ADVICE * decision).min(self.simulator().usual_tokens(spec) as usize);
        let stream = [Token::RESET]
            .into_iter()
            .chain(Stream::new(spec, 0, 0).take(length.max(4 * decision)));
        self.simulate_with(&Vec::from_iter(explain::with_pauses(stream, pause)), fill).ok()
    }
}

/// Each port beside what it should be, which is unknown where anything will do.
pub fn vcd(design: &Design, trace: &Trace) -> Vec<u8> {
    let (interface, contract) = (design.interface, Contract::of(design));
    let names = |port: Port| [port.name().into(), format!("expected_{}", port.name())];
    let signals =
        interface.outputs().flat_map(|port| names(port).map(|name| (name, interface.width(port))));
    let mut waves = Waves::new(&design.spec, signals);
    for ((&token, sample), expected) in
        zip(zip(&trace.tokens, &trace.samples), contract.expected(trace))
    {
        let required = |port| interface.required(port, &expected?);
        waves.clock(
            token,
            interface.outputs().flat_map(|port| [sample[port as usize], required(port)]),
        );
    }
    waves.finish()
}

//! A user's module as a player. It is held to the rules of Nim, and to no strategy.

use super::{Bench, RANDOM};
use crate::design::LONGEST_LATENCY;
use crate::error::{Error, Result};
use crate::interface::Port;
use crate::nim::{Decision, Token};
use crate::verify::explain::{self, Sample, Trace};
use std::iter::repeat_n;

pub struct Player<'a> {
    pub bench: Bench<'a>,
    /// All that the module has been sent. Each turn plays it again, so nothing is forgotten that
    /// the module should have cleared.
    history: Vec<Token>,
}

impl<'a> Player<'a> {
    pub fn new(bench: Bench<'a>) -> Self {
        Self { bench, history: vec![Token::RESET] }
    }

    /// A legal move, unless no stone is left.
    pub fn decide(&mut self, heaps: &[u64]) -> Result<Decision> {
        if heaps.iter().all(|&heap| heap == 0) {
            return Ok(Decision::NoMove);
        }
        let (design, position) = (self.bench.design, explain::listed(heaps));
        self.history.extend(design.spec.tokens_for(heaps));
        self.history.extend(repeat_n(Token::IDLE, LONGEST_LATENCY));
        let Trace { tokens, samples, .. } = self.bench.simulate(&self.history, RANDOM)?;
        let due = tokens.len() - LONGEST_LATENCY - 1 + design.latency.fixed().unwrap_or(0);

        let is_answer = |sample: &Sample| sample[Port::MoveValid as usize] != Some(0);
        let clock = (due..samples.len()).find(|&clock| is_answer(&samples[clock]));
        let strobes =
            |clock: usize| [Port::MoveValid, Port::MoveFound].map(|it| samples[clock][it as usize]);
        let fault = match clock.map(|at| (at, strobes(at), explain::move_in(&samples[at]))) {
            None => format!("from {position} it does not answer within {LONGEST_LATENCY} clocks"),
            Some((_, [Some(1), Some(0)], _)) => format!("from {position} it finds no move"),
            Some((clock, [Some(1), Some(1)], Some(made))) => {
                let Some(illegal) = explain::illegality(heaps, made) else {
                    self.history = tokens[..=clock].into();
                    return Ok(Decision::Play(made));
                };
                illegal
            }
            Some(_) => format!("from {position} its answer holds an x"),
        };
        Err(Error::Failed(format!(
            "the game ends, since {} breaks the rules: {fault}\n  `nimhdl prove` with the same \
             --rtl flags finds the shortest stream that shows a fault",
            design.spec.name()
        )))
    }
}

//! What a module's outputs must be and, where they are not, why. `cosim`, `prove` and `play` share it.

mod advice;
mod causes;
mod counterexample;
mod lesson;
mod waiting;

pub use advice::Advice;
pub use counterexample::Counterexample;
pub use lesson::{illegality, listed};
pub use waiting::with_pauses;

use crate::check::Mismatch;
use crate::design::{Contract, Latency, Moves};
use crate::interface::Port;
use crate::model::{Breach, Protocol};
use crate::nim::{Decision, Kind, Move, Output, Token, rules};
use crate::spec::Spec;
use std::iter::zip;
use waiting::Waiting;

/// What the output ports held in one clock; `None` is x or z.
pub type Sample = [Option<u64>; Port::ALL.len()];

/// One run of a module, with a token and a sample for each clock.
#[derive(Clone, Default)]
pub struct Trace {
    pub tokens: Vec<Token>,
    pub samples: Vec<Sample>,
    /// Its registers began with other contents than power-up gives.
    pub is_scrambled: bool,
}

impl Trace {
    pub fn last(&self) -> Sample {
        self.samples.last().copied().unwrap_or_default()
    }
}

impl Contract {
    /// The clock whose token the last clock of `tokens` answers.
    fn separator_of(&self, tokens: &[Token]) -> Option<usize> {
        match self.latency {
            Latency::Fixed(clocks) => tokens.len().checked_sub(clocks + 1),
            Latency::Any => tokens.iter().rposition(|token| token.kind != Kind::Idle),
        }
    }

    /// The position that the last clock of `tokens` answers.
    pub fn answered(&self, tokens: &[Token]) -> Vec<u64> {
        let before = tokens[..self.separator_of(tokens).unwrap_or(0)].iter().rev();
        let pass = before.take_while(|token| matches!(token.kind, Kind::Row | Kind::Idle));
        let mut heaps = Vec::from_iter(pass.filter(|it| it.kind == Kind::Row).map(|it| it.data));
        heaps.reverse();
        heaps
    }

    /// What the outputs must say on each clock, or `None` where anything will do. Where several
    /// moves are right and the module made one of them, that is the one.
    pub fn expected<'a>(&'a self, trace: &'a Trace) -> impl Iterator<Item = Option<Output>> + 'a {
        let (mut oracle, mut waiting) = (self.oracle(), Waiting::default());
        zip(&trace.tokens, &trace.samples).enumerate().map(move |(clock, (&token, sample))| {
            let mut expected = match (oracle.step(token), self.latency) {
                (at_once, Latency::Any) => waiting.step(token, at_once, sample)?,
                (due, Latency::Fixed(_)) => due?,
            };
            if let (Moves::Any, Some(Decision::Play(right))) = (self.moves, &mut expected.decision)
            {
                let heaps = self.answered(&trace.tokens[..=clock]);
                let is_right =
                    |&made: &Move| rules::flaw(&heaps, self.spec.rules(), made).is_none();
                *right = move_in(sample).filter(is_right).unwrap_or(*right);
            }
            Some(expected)
        })
    }

    /// The first clock of `trace` on which one of `ports` is wrong.
    pub fn mismatch(&self, trace: &Trace, ports: &[Port]) -> Option<Mismatch> {
        zip(&trace.samples, self.expected(trace)).enumerate().find_map(|(clock, (sample, due))| {
            let read = |port: Port| sample[port as usize];
            let difference = self.interface.first_difference(ports, &due?, read)?;
            Some(Mismatch::new(&trace.tokens[..=clock], difference))
        })
    }
}

/// The clocks whose tokens leave the protocol, each with the way in which it does.
pub fn breaches(spec: &Spec, tokens: &[Token]) -> impl Iterator<Item = (usize, Breach)> {
    let mut protocol = Protocol::new(spec);
    tokens.iter().enumerate().filter_map(move |(clock, &token)| {
        let was_kept = protocol.breach().is_none();
        protocol.step(token);
        Some((clock, protocol.breach().filter(|_| was_kept)?))
    })
}

/// The move on the ports, unless a bit of it is unknown.
pub fn move_in(sample: &Sample) -> Option<Move> {
    let (heap, size) = (sample[Port::MoveHeap as usize]?, sample[Port::MoveSize as usize]?);
    Some(Move { heap: heap as usize, size })
}

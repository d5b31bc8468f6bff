//! What a module's outputs must be and, where they are not, why. `cosim`, `prove` and `play` share it.

mod advice;
mod causes;
mod lesson;
mod waiting;

pub use advice::Advice;
pub use causes::causes;
pub use lesson::{illegality, lesson, listed, port_of};
pub use waiting::with_pauses;

use crate::design::{Design, Latency, Moves};
use crate::interface::{Interface, Port};
use crate::model::{Oracle, Protocol};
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

/// All that a module is held to.
#[derive(Clone)]
pub struct Contract {
    pub spec: Spec,
    pub interface: Interface,
    pub latency: Latency,
    pub moves: Moves,
    /// For a sender that waits, it gives each answer at once.
    pub oracle: Oracle,
}

impl Contract {
    pub fn of(design: &Design) -> Self {
        let contract = Self::on_protocol(design.spec.clone(), design.latency, design.moves);
        // Only a generated core is held to the model off the protocol too.
        if design.is_generated() {
            Self { oracle: Oracle::new(&design.spec), ..contract }
        } else {
            contract
        }
    }

    /// With nothing promised between a breach of the protocol and the next reset.
    pub fn on_protocol(spec: Spec, latency: Latency, moves: Moves) -> Self {
        let oracle = Oracle::on_protocol(&spec, latency.fixed().unwrap_or(0));
        Self { interface: spec.interface(), spec, latency, moves, oracle }
    }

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

    /// The clocks whose tokens leave the protocol.
    fn breaches(&self, tokens: &[Token]) -> impl Iterator<Item = usize> {
        let mut protocol = Protocol::new(&self.spec);
        (0..tokens.len()).filter(move |&clock| {
            let was_kept = protocol.breach().is_none();
            protocol.step(tokens[clock]);
            was_kept && protocol.breach().is_some()
        })
    }

    /// What the outputs must say on each clock, or `None` where anything will do. Where several
    /// moves are right and the module made one of them, that is the one.
    pub fn expected<'a>(&'a self, trace: &'a Trace) -> impl Iterator<Item = Option<Output>> + 'a {
        let (mut oracle, mut waiting) = (self.oracle.clone(), Waiting::default());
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
}

/// The move on the ports, unless a bit of it is unknown.
pub fn move_in(sample: &Sample) -> Option<Move> {
    let (heap, size) = (sample[Port::MoveHeap as usize]?, sample[Port::MoveSize as usize]?);
    Some(Move { heap: heap as usize, size })
}

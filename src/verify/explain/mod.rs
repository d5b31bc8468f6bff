//! What a module's outputs must be and, where they are not, why. `cosim`, `prove` and `play` share it.

mod advice;
mod lesson;

pub use advice::{Advice, Trace};
pub use lesson::{history, illegality, lesson, listed, port_of};

use crate::design::{Design, Moves};
use crate::interface::{Interface, Port};
use crate::model::{Oracle, Protocol};
use crate::nim::rules;
use crate::nim::{Decision, Kind, Move, Output, Token};
use crate::spec::Spec;
use std::iter::zip;

/// What the output ports held in one clock; `None` is x or z.
pub type Sample = [Option<u64>; Port::ALL.len()];

/// All that a module is held to.
#[derive(Clone)]
pub struct Terms {
    pub spec: Spec,
    pub interface: Interface,
    pub moves: Moves,
    pub(super) oracle: Oracle,
}

impl Terms {
    pub fn of(design: &Design) -> Self {
        let (spec, interface, moves) = (design.spec.clone(), design.interface, design.moves);
        // Only a generated core is held to the model off the protocol too.
        let oracle = match design.is_generated() {
            true => Oracle::new(&spec),
            false => Oracle::on_protocol(&spec, interface.latency),
        };
        Self { spec, interface, moves, oracle }
    }

    /// With nothing promised between a breach of the protocol and the next reset.
    pub fn on_protocol(spec: Spec, latency: usize, moves: Moves) -> Self {
        let interface = Interface { latency, ..spec.interface() };
        Self { oracle: Oracle::on_protocol(&spec, latency), spec, interface, moves }
    }

    /// The position that the last clock of `tokens` answers.
    pub fn answered(&self, tokens: &[Token]) -> Vec<u64> {
        let before = tokens.iter().rev().skip(self.interface.latency + 1);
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
    pub fn expected<'a>(
        &'a self,
        tokens: &'a [Token],
        samples: &'a [Sample],
    ) -> impl Iterator<Item = Option<Output>> + 'a {
        let mut oracle = self.oracle.clone();
        zip(tokens, samples).enumerate().map(move |(clock, (&token, sample))| {
            let mut expected = oracle.step(token)?;
            if let (Moves::Any, Some(Decision::Play(right))) = (self.moves, &mut expected.decision)
            {
                let heaps = self.answered(&tokens[..=clock]);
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

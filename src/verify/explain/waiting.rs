//! What is due from a module that answers when it is ready, while the sender waits.

use super::Sample;
use crate::design::LONGEST_LATENCY;
use crate::interface::Port;
use crate::nim::{Kind, Output, Token};
use std::iter::{once, repeat_n};

#[derive(Default)]
pub struct Waiting {
    /// The strobes that have not come yet.
    owed: Output,
    clocks: usize,
    /// From a reset to the next separator, the strobes mean nothing.
    is_muted: bool,
    /// The sender did not wait, and so left the protocol.
    was_hurried: bool,
}

impl Waiting {
    /// What the outputs must say in the clock of `token`, or `None` where anything will do.
    /// `at_once` is the same for a module with no latency.
    pub fn step(
        &mut self,
        token: Token,
        at_once: Option<Output>,
        sample: &Sample,
    ) -> Option<Output> {
        if token.resets() {
            *self = Self { is_muted: true, ..Self::default() };
            return None;
        }
        self.was_hurried |= token.kind != Kind::Idle && !self.owed.is_quiet();
        let at_once = at_once.filter(|_| !self.was_hurried)?;
        if !at_once.is_quiet() {
            *self = Self { owed: at_once, ..Self::default() };
        }
        let is_due =
            |strobe: Port| sample[strobe as usize] != Some(0) || self.clocks == LONGEST_LATENCY;
        let mut due = Output::default();
        if is_due(Port::SumValid) {
            (due.sum, due.diff) = (self.owed.sum.take(), self.owed.diff.take());
        }
        if is_due(Port::MoveValid) {
            due.decision = self.owed.decision.take();
        }
        self.clocks += 1;
        (!self.is_muted).then_some(due)
    }
}

/// `tokens`, with `clocks` idle clocks after each separator.
pub fn with_pauses(
    tokens: impl Iterator<Item = Token>,
    clocks: usize,
) -> impl Iterator<Item = Token> {
    let pause = move |kind| repeat_n(Token::IDLE, if kind == Kind::Sep { clocks } else { 0 });
    tokens.flat_map(move |token| once(token).chain(pause(token.kind)))
}

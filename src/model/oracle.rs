//! What a core must show on each clock: the model's outputs, delayed, where they are promised.

use super::{Model, Protocol};
use crate::nim::{Kind, Output, Token};
use crate::spec::Spec;
use std::collections::VecDeque;

#[derive(Clone)]
pub struct Oracle {
    model: Model,
    /// `None` for a core that must follow the model on every stream.
    protocol: Option<Protocol>,
    in_flight: VecDeque<Option<Output>>,
    /// Low until the first reset of a core that has no initial values.
    is_known: bool,
}

impl Oracle {
    /// For the core that `spec` generates.
    pub fn new(spec: &Spec) -> Self {
        let mut oracle = Self::on_protocol(spec, spec.latency());
        oracle.protocol.take_if(|_| spec.is_certified());
        oracle
    }

    /// For a core that promises nothing between a breach of the protocol and the next reset.
    pub fn on_protocol(spec: &Spec, latency: usize) -> Self {
        let is_known = !spec.needs_reset();
        Self {
            model: Model::new(spec),
            protocol: Some(Protocol::new(spec)),
            in_flight: vec![is_known.then(Output::default); latency].into(),
            is_known,
        }
    }

    /// The model, if its outputs are neither delayed nor masked. Rows may then go straight to it.
    #[inline]
    pub fn bare_model(&mut self) -> Option<&mut Model> {
        let is_bare = self.is_known && self.protocol.is_none() && self.in_flight.is_empty();
        is_bare.then_some(&mut self.model)
    }

    pub fn model(&self) -> &Model {
        &self.model
    }

    /// The outputs in the clock of `token`, or `None` where they may be anything.
    #[inline(always)]
    pub fn step(&mut self, token: Token) -> Option<Output> {
        let mut promised = token.kind != Kind::ResetWithSep;
        if !self.is_known {
            // The outputs are unknown up to and in the clock of the first reset. A pipelined core
            // shows that reset's outputs on a later clock, so they are checked.
            self.is_known = token.resets();
            promised &= self.is_known && !self.in_flight.is_empty();
        }
        if let Some(protocol) = &mut self.protocol {
            promised &= protocol.breach().is_none();
            protocol.step(token);
            promised &= protocol.breach().is_none();
        }
        let output = Some(self.model.step(token)).filter(|_| promised);
        if self.in_flight.is_empty() {
            return output;
        }
        self.in_flight.push_back(output);
        self.in_flight.pop_front().flatten()
    }
}

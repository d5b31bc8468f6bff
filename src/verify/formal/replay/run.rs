//! One run of the harness, as the search found it.

use super::Simulation;
use crate::interface::Port;
use crate::nim::Token;
use crate::verify::explain::Trace;
use crate::verify::formal::kernel::{Harness, Lit};
use std::iter::successors;

#[derive(Clone)]
pub struct Run {
    pub tokens: Vec<Token>,
    /// The other inputs that are high on the first clock.
    pub start: Vec<Lit>,
    /// Those on each later clock; where this list has ended, they stay as they were.
    pub later: Vec<Vec<Lit>>,
}

impl Run {
    /// From the inputs that are high on each clock.
    pub fn from_inputs(harness: &Harness, clocks: Vec<Vec<Lit>>) -> Self {
        let (tokens, mut later): (_, Vec<_>) =
            clocks.into_iter().map(|high| harness.choices.token_of(high)).unzip();
        Self { tokens, start: later.remove(0), later }
    }

    /// Shows each clock to `is_last`, until that says yes. Returns the number of that clock.
    pub fn replay(
        &self,
        harness: &Harness,
        mut is_last: impl FnMut(&Simulation) -> bool,
    ) -> Option<usize> {
        let mut simulation = Simulation::new(&harness.aig);
        let mut choices = [&self.start].into_iter().chain(&self.later);
        self.tokens.iter().position(|&token| {
            if let Some(high) = choices.next() {
                harness.aig.inputs().iter().for_each(|&input| simulation.set(input, 0));
                high.iter().for_each(|&input| simulation.set(input, 1));
            }
            harness.choices.present(&[token], &mut simulation);
            simulation.step();
            is_last(&simulation)
        })
    }

    /// What the core's ports held on each clock.
    pub fn trace(&self, harness: &Harness) -> Trace {
        let (buses, mut samples) = (Port::ALL.map(|port| &harness.buses[port.name()]), Vec::new());
        self.replay(harness, |simulation| {
            samples.push(buses.map(|bus| Some(simulation.number(bus))));
            false
        });
        let is_scrambled = self.start.contains(&harness.choices.scrambled);
        Trace { tokens: self.tokens.clone(), samples, is_scrambled }
    }

    /// This run as far as the first clock on which `signal` is high, if there is one.
    pub fn until(mut self, harness: &Harness, signal: Lit) -> Option<Self> {
        let clock = self.replay(harness, |simulation| simulation.number(&[signal]) == 1)?;
        self.tokens.truncate(clock + 1);
        self.later.truncate(clock);
        Some(self)
    }

    /// Whether more than the tokens went into this run: first contents, or the value of an `x`.
    pub fn needs_more_than_tokens(&self, harness: &Harness) -> bool {
        let mut chosen = self.start.iter().chain(self.later.iter().flatten());
        chosen.any(|&input| harness.choices.is_beyond_tokens(input))
    }

    /// The same tokens, from the core's power-up values if that still raises `signal`.
    pub fn with_fewest_choices(self, harness: &Harness, signal: Lit) -> Self {
        let mut plain = Self { later: Vec::new(), ..self.clone() };
        plain.start.retain(|&input| !harness.choices.is_beyond_tokens(input));
        plain.until(harness, signal).unwrap_or(self)
    }

    /// Clears the first contents of registers, in ever smaller groups, wherever the run still raises
    /// `signal`. It stops after `tries` replays.
    pub fn with_plainer_start(self, harness: &Harness, signal: Lit, tries: usize) -> Self {
        let mut chosen = self.start.clone();
        chosen.retain(|input| harness.choices.unknowns.binary_search(input).is_ok());
        let sizes = successors(Some(chosen.len()), |&size| (size > 1).then(|| size.div_ceil(2)));
        sizes.flat_map(|size| chosen.chunks(size.max(1))).take(tries).fold(self, |run, group| {
            let mut plainer = run.clone();
            plainer.start.retain(|input| !group.contains(input));
            plainer.until(harness, signal).unwrap_or(run)
        })
    }
}

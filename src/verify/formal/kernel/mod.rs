//! All the Rust that must be right for "proved" to be true.
//!
//! The design and `sim/formal/properties.v` are read by Yosys and reduced to gates, a [`Harness`] wires the two
//! together, and ABC is asked whether a property can ever fail. Code outside this module may add
//! gates, offer conjectures and choose the questions. Only ABC's answers can settle one.

mod abc;
mod aig;
pub mod bus;
pub mod claim;
mod harness;
mod module;
mod operators;
mod plain;
pub mod properties;
#[cfg(test)]
pub(super) mod tests;
mod yosys;

pub use crate::tools::abc::Abc;
pub use abc::{Answer, Engine, Method};
pub use aig::{Aig, Lit};
pub use harness::{Choices, Harness};
pub use module::Module;
pub use yosys::{Source, Yosys};

use crate::error::Result;
use crate::tools::Workspace;
use claim::{Goal, Property};
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

/// What has been proved of one harness.
pub struct Kernel<'a> {
    harness: Harness,
    abc: Abc<'a>,
    /// Signals that are high on every clock.
    lemmas: BTreeSet<Lit>,
    /// Goals that are low on every clock.
    never_raised: BTreeMap<Goal, Method>,
    /// Properties that `recovery` leaves out, and that never count as proved.
    excused: BTreeSet<Property>,
}

impl<'a> Kernel<'a> {
    pub fn new(harness: Harness, abc: Abc<'a>) -> Self {
        let (lemmas, never_raised, excused) = Default::default();
        Self { harness, abc, lemmas, never_raised, excused }
    }

    pub fn harness(&self) -> &Harness {
        &self.harness
    }

    /// For building conjectures. A new gate cannot change an old one.
    pub fn gates(&mut self) -> &mut Aig {
        &mut self.harness.aig
    }

    pub fn lemmas(&self) -> &BTreeSet<Lit> {
        &self.lemmas
    }

    /// How it was shown that no stream raises `goal`, if it was.
    pub fn proof(&self, goal: Goal) -> Option<Method> {
        let is_excused = goal.property().is_some_and(|property| self.excused.contains(&property));
        self.never_raised.get(&goal).copied().filter(|_| !is_excused)
    }

    pub fn excused(&self) -> &BTreeSet<Property> {
        &self.excused
    }

    /// Gives up on `properties`, so that `recovery` is not blamed for what fails without it.
    pub fn excuse(&mut self, properties: impl IntoIterator<Item = Property>) {
        self.excused.extend(properties);
        self.never_raised.remove(&Goal::Break(Property::Recovery));
        self.harness.excuse(&self.excused);
    }

    /// Keeps the conjectures that induction over `depth` clocks proves. Each batch is proved apart
    /// from the others, and beside them.
    pub fn prove_lemmas(
        &mut self,
        batches: &[Vec<Lit>],
        depth: usize,
        limit: Duration,
    ) -> Result<()> {
        let prove = |batch: &Vec<Lit>| {
            let abc = Abc { workspace: &Workspace::temporary()?, ..self.abc };
            abc.inductive_subset(&self.harness.aig, batch, depth, limit)
        };
        let proved: Vec<_> =
            batches.par_iter().with_max_len(1).map(prove).collect::<Result<_>>()?;
        self.lemmas.extend(proved.concat());
        Ok(())
    }

    /// Whether `engine` proves `conjecture`, which is then kept.
    pub fn prove_lemma(
        &mut self,
        conjecture: Lit,
        engine: Engine,
        limit: Duration,
    ) -> Result<bool> {
        let proved = matches!(self.solve(&[conjecture], "lemma", engine, limit)?, Answer::Never(_));
        self.lemmas.extend(proved.then_some(conjecture));
        Ok(proved)
    }

    /// Asks whether any of `goals` can be raised.
    pub fn ask(&mut self, goals: &[Goal], engine: Engine, limit: Duration) -> Result<Answer> {
        let claimed = Vec::from_iter(goals.iter().map(|goal| !self.harness.goals()[goal]));
        let job = Vec::from_iter(goals.iter().map(Goal::to_string)).join("-");
        let answer = self.solve(&claimed, &job, engine, limit)?;
        if let Answer::Never(method) = answer {
            self.never_raised.extend(goals.iter().map(|&goal| (goal, method)));
        }
        Ok(answer)
    }

    /// Whether one of `claimed` can be low, assuming all that is proved already. That holds in every
    /// real run, so the answer is the same, but it keeps an induction step from unreachable states.
    fn solve(
        &mut self,
        claimed: &[Lit],
        job: &str,
        engine: Engine,
        limit: Duration,
    ) -> Result<Answer> {
        let settled = self.never_raised.keys().map(|goal| !self.harness.goals()[goal]);
        let proved = Vec::from_iter(self.lemmas.iter().copied().chain(settled));
        let aig = &mut self.harness.aig;
        // In two levels, since ABC would overflow its stack on one long chain of gates.
        let parts = Vec::from_iter(proved.chunks(256).map(|part| aig.all(part)));
        let (all_hold, raised) = (aig.all(&parts), !aig.all(claimed));
        let always_held = aig.so_far(all_hold);
        let target = aig.and(always_held, raised);
        self.abc.solve(aig, target, job, engine, limit)
    }
}

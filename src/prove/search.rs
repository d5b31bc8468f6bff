//! What is known about each goal of a harness, and how the solver's answers add to that.

use super::abc::{Abc, Answer, Engine, Method};
use super::aig::Lit;
use super::claim::{Goal, Property};
use super::harness::Harness;
use super::run::Run;
use crate::error::{Error, Result};
use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

pub enum Outcome {
    /// Not raised in this many clocks, and nothing is known beyond them.
    Open {
        clocks: usize,
    },
    Never(Method),
    Raised(Run),
}

pub struct Attempt {
    pub outcome: Outcome,
    pub time: Duration,
}

pub struct Search<'a> {
    pub harness: Harness,
    pub attempts: BTreeMap<Goal, Attempt>,
    /// Conjectures that have been proved high on every clock.
    pub lemmas: BTreeSet<Lit>,
    abc: Abc<'a>,
}

impl<'a> Search<'a> {
    /// `runs` holds those that are already known to raise a goal.
    pub fn new(harness: Harness, abc: Abc<'a>, mut runs: BTreeMap<Goal, Run>) -> Self {
        let attempt = |&goal| {
            let outcome = runs.remove(&goal).map_or(Outcome::Open { clocks: 0 }, Outcome::Raised);
            (goal, Attempt { outcome, time: Duration::ZERO })
        };
        let attempts = harness.goals.keys().map(attempt).collect();
        Self { harness, attempts, lemmas: BTreeSet::new(), abc }
    }

    fn goals(&self, chosen: fn(&Outcome) -> bool) -> impl Iterator<Item = Goal> {
        self.attempts
            .iter()
            .filter(move |(_, attempt)| chosen(&attempt.outcome))
            .map(|(&goal, _)| goal)
    }

    pub fn refuted(&self) -> Vec<Property> {
        self.goals(|outcome| matches!(outcome, Outcome::Raised(_)))
            .filter_map(Goal::property)
            .collect()
    }

    /// The goals that are still worth work. Covers matter only to a core that may be right.
    pub fn open(&self) -> Vec<Goal> {
        let may_be_right = self.refuted().is_empty();
        let open = self.goals(|outcome| matches!(outcome, Outcome::Open { .. }));
        open.filter(|goal| may_be_right || goal.property().is_some()).collect()
    }

    /// Keeps the conjectures that induction over `depth` clocks proves.
    pub fn prove_lemmas(
        &mut self,
        conjectures: &BTreeSet<Lit>,
        depth: usize,
        limit: Duration,
    ) -> Result<()> {
        let conjectures = Vec::from_iter(conjectures.iter().copied());
        self.lemmas.extend(self.abc.inductive_subset(
            &self.harness.aig,
            &conjectures,
            depth,
            limit,
        )?);
        Ok(())
    }

    pub fn ask(&mut self, goal: Goal, engine: Engine, limit: Duration) -> Result<()> {
        let Outcome::Open { clocks } = self.attempts[&goal].outcome else {
            return Ok(());
        };
        let (started, target) = (Instant::now(), self.target(goal));
        let outcome =
            match self.abc.solve(&self.harness.aig, target, &goal.to_string(), engine, limit)? {
                Answer::Never(method) => Outcome::Never(method),
                Answer::NotWithin(searched) => Outcome::Open { clocks: clocks.max(searched) },
                Answer::Raised(inputs) => {
                    let run = Run::from_inputs(&self.harness, inputs);
                    self.credit(&run);
                    let replayed = run.until(&self.harness, self.harness.goals[&goal]);
                    Outcome::Raised(replayed.ok_or_else(|| {
                        Error::Tool(format!("ABC's counterexample to {goal} does not replay"))
                    })?)
                }
            };
        let time = self.attempts[&goal].time + started.elapsed();
        self.attempts.insert(goal, Attempt { outcome, time });
        Ok(())
    }

    /// `goal`, in a run that has kept all that is proved. Every real run has, so this is raised
    /// exactly when `goal` is, but it tells an induction step which states not to start from.
    fn target(&mut self, goal: Goal) -> Lit {
        let settled = self.goals(|outcome| matches!(outcome, Outcome::Never(_)));
        let settled = settled.map(|goal| !self.harness.goals[&goal]);
        let proved = Vec::from_iter(self.lemmas.iter().copied().chain(settled));
        let aig = &mut self.harness.aig;
        let all_hold = aig.all(&proved);
        let always_held = aig.so_far(all_hold);
        aig.and(always_held, self.harness.goals[&goal])
    }

    /// Settles every open goal that `run` raises.
    fn credit(&mut self, run: &Run) {
        for (goal, attempt) in &mut self.attempts {
            if matches!(attempt.outcome, Outcome::Open { .. })
                && let Some(run) = run.clone().until(&self.harness, self.harness.goals[goal])
            {
                attempt.outcome = Outcome::Raised(run);
            }
        }
    }
}

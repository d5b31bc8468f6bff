//! Finding the proof or the counterexample. A mistake here can cost time, and nothing else.
//!
//! Simulation suggests how the core's registers relate to those of the properties. The kernel
//! proves what it can of that, and with it each property by induction. Where that fails, ABC
//! searches for a counterexample or for an invariant of its own.

pub mod explore;
pub mod hints;
pub mod lemmas;
pub mod schedule;
mod shallow;

use super::kernel::claim::{Goal, Property};
use super::kernel::{Answer, Engine, Kernel};
use super::replay::Run;
use crate::error::{Error, Result};
use std::collections::BTreeMap;
use std::time::{Duration, Instant};

/// The work on one goal.
#[derive(Default)]
pub struct Attempt {
    pub raised_by: Option<Run>,
    /// No run of this many clocks raises it.
    pub clocks_searched: usize,
    pub time: Duration,
}

pub struct Search<'a> {
    pub kernel: Kernel<'a>,
    pub attempts: BTreeMap<Goal, Attempt>,
    /// Any other property is tried only as a step towards these.
    pub asked: Vec<Property>,
}

impl<'a> Search<'a> {
    /// `runs` holds those that are already known to raise a goal.
    pub fn new(kernel: Kernel<'a>, asked: Vec<Property>, mut runs: BTreeMap<Goal, Run>) -> Self {
        let attempt =
            |&goal| (goal, Attempt { raised_by: runs.remove(&goal), ..Attempt::default() });
        let attempts = kernel.harness().goals().keys().map(attempt).collect();
        let mut search = Self { attempts, kernel, asked };
        search.recheck_recovery();
        search.spare_recovery();
        search
    }

    /// A run that breaks `recovery` says nothing new if it shows a fault that power-up has too.
    fn spare_recovery(&mut self) {
        let mut refuted = self.refuted();
        let is_raised = refuted.pop_if(|last| *last == Property::Recovery).is_some();
        if is_raised && refuted.iter().any(|it| !self.kernel.excused().contains(it)) {
            self.kernel.excuse(refuted);
            self.recheck_recovery();
        }
    }

    /// Its run may be from before a property was excused.
    fn recheck_recovery(&mut self) {
        let (goal, harness) = (Goal::Break(Property::Recovery), self.kernel.harness());
        let attempt = self.attempts.entry(goal).or_default();
        let run = attempt.raised_by.take();
        attempt.raised_by = run.and_then(|run| run.until(harness, harness.goals()[&goal]));
        attempt.clocks_searched = 0;
    }

    fn is_open(&self, goal: Goal) -> bool {
        self.attempts[&goal].raised_by.is_none() && self.kernel.proof(goal).is_none()
    }

    fn raised(&self) -> impl Iterator<Item = Property> {
        let raised = self.attempts.iter().filter(|(_, attempt)| attempt.raised_by.is_some());
        raised.filter_map(|(goal, _)| goal.property())
    }

    /// Of the properties that were asked for.
    pub fn refuted(&self) -> Vec<Property> {
        self.raised().filter(|property| self.asked.contains(property)).collect()
    }

    /// Whether it breaks any property, asked for or not, but one that was waived from the start.
    pub fn is_wrong(&self) -> bool {
        self.raised().any(|it| self.asked.contains(&it) || !self.kernel.excused().contains(&it))
    }

    /// Whether the report speaks of `goal`. A core that may be right owes every cover; a wrong
    /// one owes only those of the properties that it may still have.
    pub fn matters(&self, goal: Goal) -> bool {
        match goal {
            Goal::Break(property) => self.asked.contains(&property),
            Goal::Reach(cover) => {
                let is_owed =
                    |it: &Property| it.cover() == Some(cover) && !self.refuted().contains(it);
                !self.is_wrong() || self.asked.iter().any(is_owed)
            }
        }
    }

    /// The goals that are still worth work.
    fn open(&self) -> Vec<Goal> {
        self.attempts.keys().copied().filter(|&it| self.is_open(it) && self.matters(it)).collect()
    }

    /// The open properties that were asked for, and those that they may rest on.
    fn steps(&self) -> Vec<Goal> {
        let last = self.open().into_iter().rfind(|goal| goal.property().is_some());
        let steps = self.attempts.keys().copied().filter(|&goal| Some(goal) <= last);
        steps.filter(|&goal| self.is_open(goal)).collect()
    }

    /// Looks for a shorter run than the one that raises `goal`. One that tokens alone can replay
    /// is not given up for one that needs an `x`.
    fn shorten(&mut self, goal: Goal, limit: Duration) -> Result<()> {
        let Attempt { raised_by: Some(known), clocks_searched, .. } = &self.attempts[&goal] else {
            return Ok(());
        };
        let (known, clocks) = (known.clone(), known.tokens.len() - 1);
        if clocks <= *clocks_searched {
            return Ok(());
        }
        if let Answer::Raised(inputs) =
            self.kernel.ask(&[goal], Engine::Bounded { clocks }, limit)?
        {
            let harness = self.kernel.harness();
            let signal = harness.goals()[&goal];
            let is_replayable = |run: &Run| {
                !run.clone().with_fewest_choices(harness, signal).needs_more_than_tokens(harness)
            };
            let shorter = Run::from_inputs(harness, inputs).until(harness, signal);
            let shorter = shorter.filter(|run| is_replayable(run) || !is_replayable(&known));
            self.attempts.entry(goal).or_default().raised_by = shorter.or(Some(known));
        }
        Ok(())
    }

    fn ask(&mut self, goal: Goal, engine: Engine, limit: Duration) -> Result<()> {
        if !self.is_open(goal) {
            return Ok(());
        }
        let (started, mut searched) = (Instant::now(), 0);
        match self.kernel.ask(&[goal], engine, limit)? {
            Answer::Never(_) => {}
            Answer::NotWithin(clocks) => searched = clocks,
            Answer::Raised(inputs) => {
                // A bounded search finds the shortest.
                searched = if matches!(engine, Engine::Pdr) { 0 } else { inputs.len() - 1 };
                self.credit(&Run::from_inputs(self.kernel.harness(), inputs));
                if self.is_open(goal) {
                    return Err(Error::Tool(format!(
                        "ABC's counterexample to {goal} does not replay"
                    )));
                }
            }
        }
        let attempt = self.attempts.entry(goal).or_default();
        attempt.clocks_searched = attempt.clocks_searched.max(searched);
        attempt.time += started.elapsed();
        self.spare_recovery();
        Ok(())
    }

    /// Tries to prove the move as a lemma, for `move` and `recovery` at once. It is the hard part of
    /// both, and far quicker for a solver that may take all its premises for granted.
    fn prove_move_alone(&mut self, engine: Engine, limit: Duration) -> Result<()> {
        let goal = Goal::Break(Property::Move);
        if self.steps().contains(&goal) {
            // The easy ones go first, in case time runs out.
            for easy in self.steps().into_iter().filter(|&step| step < goal) {
                self.ask(easy, engine, limit)?;
            }
            let started = Instant::now();
            let lemma = self.kernel.harness().bit("move_ok");
            if !self.kernel.prove_lemma(lemma, Engine::Logic, limit)? {
                self.kernel.prove_lemma(lemma, engine, limit)?;
            }
            self.attempts.entry(goal).or_default().time += started.elapsed();
        }
        Ok(())
    }

    /// Tries to prove all the steps in one go. They need much the same reasoning, so that takes
    /// little longer than the hardest alone.
    fn prove_together(&mut self, engine: Engine, limit: Duration) -> Result<()> {
        let (started, goals) = (Instant::now(), self.steps());
        if goals.len() > 1 {
            self.kernel.ask(&goals, engine, limit)?;
            let share = started.elapsed() / goals.len() as u32;
            goals.iter().for_each(|&goal| self.attempts.entry(goal).or_default().time += share);
        }
        Ok(())
    }

    /// Settles every goal that `run` raises.
    fn credit(&mut self, run: &Run) {
        let harness = self.kernel.harness();
        for (goal, attempt) in &mut self.attempts {
            if attempt.raised_by.is_none() {
                attempt.raised_by = run.clone().until(harness, harness.goals()[goal]);
            }
        }
    }
}

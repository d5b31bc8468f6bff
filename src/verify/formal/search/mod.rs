//! Finding the proof or the counterexample. A mistake here can cost time, and nothing else.
//!
//! Simulation suggests how the core's registers relate to those of the properties. The kernel
//! proves what it can of that, and with it each property by induction. Where that fails, ABC
//! searches for a counterexample or for an invariant of its own.

pub mod explore;
pub mod hints;
pub mod lemmas;
pub mod schedule;
mod streams;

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
    pub fn new(kernel: Kernel<'a>, asked: Vec<Property>, runs: BTreeMap<Goal, Run>) -> Self {
        let attempts =
            kernel.harness().goals().keys().map(|&it| (it, Attempt::default())).collect();
        let mut search = Self { attempts, kernel, asked };
        search.adopt(runs);
        search
    }

    fn adopt(&mut self, runs: BTreeMap<Goal, Run>) {
        for (goal, run) in runs {
            self.attempt(goal).raised_by.get_or_insert(run);
        }
        self.recheck_recovery();
        self.excuse_refuted();
    }

    fn attempt(&mut self, goal: Goal) -> &mut Attempt {
        self.attempts.entry(goal).or_default()
    }

    /// A fault that shows from power-up also shows after a reset. So that it is not blamed twice,
    /// a refuted `recovery` is asked again without the other refuted properties.
    fn excuse_refuted(&mut self) {
        let mut refuted = self.refuted();
        let is_raised = refuted.pop_if(|last| *last == Property::Recovery).is_some();
        if is_raised && refuted.iter().any(|it| !self.kernel.excused().contains(it)) {
            self.kernel.excuse(refuted);
            self.recheck_recovery();
        }
    }

    /// Drops the counterexample to `recovery` if it breaks only properties that are excused.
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

    /// The properties that were asked for, and have a counterexample.
    pub fn refuted(&self) -> Vec<Property> {
        self.raised().filter(|property| self.asked.contains(property)).collect()
    }

    /// Whether the core breaks any property, even one that was not asked for. Under `--move any`,
    /// breaking `move` does not count.
    pub fn is_wrong(&self) -> bool {
        self.raised().any(|it| self.asked.contains(&it) || !self.kernel.excused().contains(&it))
    }

    /// Whether the report speaks of `goal`. Every cover is reported until the core is found wrong.
    /// From then on, only the covers of properties that are not refuted are.
    pub fn matters(&self, goal: Goal) -> bool {
        match goal {
            Goal::Break(property) => self.asked.contains(&property),
            Goal::Reach(cover) => {
                let is_needed =
                    |it: &Property| it.cover() == Some(cover) && !self.refuted().contains(it);
                !self.is_wrong() || self.asked.iter().any(is_needed)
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

    /// Looks for a shorter run than the one that raises `goal`. A shorter one that needs an `x` is
    /// no better than a longer one that tokens alone can replay.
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
            self.attempt(goal).raised_by = shorter.or(Some(known));
        }
        Ok(())
    }

    /// Puts `goals` to the solver as one question, and shares its time among them.
    fn ask(&mut self, goals: &[Goal], engine: Engine, limit: Duration) -> Result<()> {
        let (started, mut searched) = (Instant::now(), 0);
        match self.kernel.ask(goals, engine, limit)? {
            Answer::Never(_) => {}
            Answer::NotWithin(clocks) => searched = clocks,
            Answer::Raised(inputs) => {
                // A bounded search finds the shortest.
                searched = if matches!(engine, Engine::Pdr) { 0 } else { inputs.len() - 1 };
                // The run may raise other goals too.
                let harness = self.kernel.harness();
                let run = Run::from_inputs(harness, inputs);
                for (goal, it) in self.attempts.iter_mut().filter(|it| it.1.raised_by.is_none()) {
                    it.raised_by = run.clone().until(harness, harness.goals()[goal]);
                }
                if goals.iter().all(|&goal| self.is_open(goal)) {
                    let goal = goals[0];
                    return Err(Error::Tool(format!(
                        "ABC's counterexample to {goal} does not replay"
                    )));
                }
            }
        }
        for &goal in goals {
            let attempt = self.attempt(goal);
            attempt.clocks_searched = attempt.clocks_searched.max(searched);
            attempt.time += started.elapsed() / goals.len() as u32;
        }
        self.excuse_refuted();
        Ok(())
    }

    /// Tries to prove the move as a lemma. It is the hard part of both `move` and `recovery`, and on a
    /// large board it is proved far sooner alone.
    fn prove_move_alone(&mut self, engine: Engine, limit: Duration) -> Result<()> {
        let (started, lemma) = (Instant::now(), self.kernel.harness().bit("move_ok"));
        if !self.kernel.prove_lemma(lemma, Engine::Logic, limit)? {
            self.kernel.prove_lemma(lemma, engine, limit)?;
        }
        self.attempt(Goal::Break(Property::Move)).time += started.elapsed();
        Ok(())
    }
}

//! Which engine tries which goal, and for how long: the cheap ways first, then ever longer
//! searches. The order decides how soon an answer comes, never what it is.

use super::Search;
use super::hints;
use super::lemmas::Miner;
use crate::check::Stream;
use crate::error::Result;
use crate::support::progress;
use crate::verify::formal::kernel::claim::{Goal, Property};
use crate::verify::formal::kernel::{Engine, Lit};
use std::collections::BTreeSet;
use std::time::{Duration, Instant};

/// An engine's first turn at a goal, unless the machine is slow or busy.
const LEAST_TURN: Duration = Duration::from_secs(2);
/// In turns, for lemmas and induction where they are a long shot: a second try, or a refuted core.
const LONG_SHOT: u32 = 15;
/// ABC's bounded search holds every clock in memory.
const MOST_CLOCKS: usize = 1 << 14;

/// How far to go once a property is refuted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Until {
    #[cfg(any(test, feature = "mutation"))]
    FirstRefutation,
    /// So that one fault costs one mark.
    AllDecided,
}

/// A round of lemmas and induction.
#[derive(Clone, Copy)]
enum Attempt {
    /// On a core that may well be right: a few heaps at a time, for as long as it takes.
    First,
    /// On the whole board, in case its heaps do rest on each other.
    LongShot { limit: Duration },
}

pub struct Schedule {
    pub until: Until,
    pub deadline: Instant,
    /// How long this machine took over a job of known size: reading the properties.
    pub pace: Duration,
    /// The most clocks from a separator to its answer, as far as simulation showed.
    pub latency: usize,
}

impl Schedule {
    pub fn run(&self, search: &mut Search, miner: Miner) -> Result<()> {
        self.decide(search, miner)?;
        for property in search.refuted().into_iter().filter(|_| self.until == Until::AllDecided) {
            progress::step(&format!("{}: looking for a shorter stream", property.name()));
            search.shorten(Goal::Break(property), self.first_turn() / 2)?;
        }
        Ok(())
    }

    fn first_turn(&self) -> Duration {
        LEAST_TURN.max(50 * self.pace)
    }

    fn decide(&self, search: &mut Search, mut miner: Miner) -> Result<()> {
        let (started, harness) = (Instant::now(), search.kernel.harness());
        // Deeper induction sees through registers that delay something, and over a wait for an answer.
        let (depth, deeper) =
            (hints::lag(harness) + 1, (hints::lag(harness) + 3).max(self.latency + 2));
        let decision =
            Stream::tokens_per_decision(&harness.spec) + harness.spec.passes() * self.latency;
        let (mut clocks, mut turn) = (MOST_CLOCKS.min(decision + 2), self.first_turn());

        if !search.refuted().is_empty() {
            // Where one property fails, others often do, and that is cheaper to show than lemmas.
            self.try_all(search, "bounded search", Engine::Bounded { clocks }, turn / 2)?;
        }
        // Each refutation changes what the lemmas may take for granted, and what `recovery` asks.
        let mut induced_after = None;
        while !self.is_over(search) {
            let refuted = Some(search.raised().count() + search.kernel.excused().len());
            if std::mem::replace(&mut induced_after, refuted) != refuted {
                let limit = LONG_SHOT * self.first_turn();
                let first =
                    if search.is_wrong() { Attempt::LongShot { limit } } else { Attempt::First };
                miner.proved = None;
                self.induce(search, &mut miner, depth, first)?;
                miner.proved = Some(search.kernel.lemmas().clone());
                let limit = limit.max(10 * started.elapsed());
                self.induce(search, &mut miner, deeper, Attempt::LongShot { limit })?;
            }
            self.try_all(search, "bounded search", Engine::Bounded { clocks }, turn)?;
            self.try_all(search, "unbounded search", Engine::Pdr, turn)?;
            // A wrong core may miss a cover for good, and that is not worth a long search.
            if search.is_wrong() && search.steps().is_empty() {
                break;
            }
            (clocks, turn) = (MOST_CLOCKS.min(8 * clocks), turn.saturating_mul(3));
        }
        Ok(())
    }

    fn is_over(&self, search: &Search) -> bool {
        let enough = self.until != Until::AllDecided && !search.refuted().is_empty();
        enough || search.open().is_empty() || Instant::now() >= self.deadline
    }

    fn induce(
        &self,
        search: &mut Search,
        miner: &mut Miner,
        depth: usize,
        attempt: Attempt,
    ) -> Result<()> {
        if self.is_over(search) {
            return Ok(());
        }
        progress::step("proving lemmas");
        miner.premise = match search.raised().any(|it| it == Property::Recovery) {
            true => !search.kernel.harness().bit("recovering"),
            false => Lit::TRUE,
        };
        let (all_at_once, limit) = match attempt {
            Attempt::First => (false, Duration::MAX),
            Attempt::LongShot { limit } => (true, limit),
        };
        let batches = miner.conjectures(search.kernel.gates()).batches(all_at_once);
        let is_large = batches.len() > 1;
        let mut failed = BTreeSet::new();
        for batch in batches {
            let batch = Vec::from_iter(batch.difference(&failed).copied());
            search.kernel.prove_lemmas(&batch, depth, limit)?;
            failed.extend(batch.iter().filter(|it| !search.kernel.lemmas().contains(it)));
        }

        // Long enough to follow a result through the core's pipeline.
        let clocks = self.latency + depth + 1;
        let engine = Engine::Induction { clocks };
        if search.refuted().is_empty() {
            progress::step("induction");
            if is_large {
                search.prove_move_alone(engine, limit)?;
            }
            search.prove_together(engine, limit.min(LONG_SHOT * self.first_turn()))?;
        }
        self.try_all(search, "induction", engine, limit)
    }

    fn try_all(
        &self,
        search: &mut Search,
        doing: &str,
        engine: Engine,
        limit: Duration,
    ) -> Result<()> {
        let is_induction = matches!(engine, Engine::Induction { .. });
        for goal in if is_induction { search.steps() } else { search.open() } {
            if !self.is_over(search) {
                let known = search.refuted().first().map(|it| {
                    format!("; `{0}` is refuted, and --only {0} shows how at once", it.name())
                });
                progress::step(&format!("{goal}: {doing}{}", known.unwrap_or_default()));
                search.ask(goal, engine, limit)?;
            }
        }
        Ok(())
    }
}

//! Which engine tries which goal, and for how long: the cheap ways first, then ever longer
//! searches. The order decides how soon an answer comes, never what it is.

use super::Search;
use super::lemmas::{Conjectures, Miner};
use super::{explore, hints};
use crate::check::Stream;
use crate::error::Result;
use crate::support::progress;
use crate::verify::formal::kernel::claim::{Goal, Property};
use crate::verify::formal::kernel::{Engine, Lit};
use itertools::Itertools;
use std::collections::BTreeSet;
use std::mem::replace;
use std::time::{Duration, Instant};

/// An engine's first turn at a goal, unless the machine is slow or busy.
const LEAST_TURN: Duration = Duration::from_secs(2);
/// The turns that lemmas and induction get where they seldom succeed: in a second attempt, or on a
/// core that is known to be wrong.
const LONG_SHOT: u32 = 15;
/// ABC's bounded search holds every clock in memory.
const MOST_CLOCKS: usize = 1 << 14;

/// How far to go once a property is refuted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Until {
    #[cfg(any(test, feature = "mutation"))]
    FirstRefutation,
    /// Every property gets its own verdict, so a teacher can mark each.
    AllDecided,
}

pub struct Schedule {
    pub until: Until,
    pub deadline: Instant,
    /// How long this machine took to read the properties. A slow machine gets longer turns.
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
        let (mut induced_after, mut has_looked, mut retry_at) = (None, false, None);
        while !self.is_over(search) {
            let refuted = Some(search.raised().count() + search.kernel.excused().len());
            let is_retry = retry_at.is_some_and(|at| at <= Instant::now());
            if replace(&mut induced_after, refuted) != refuted || is_retry {
                let limit = LONG_SHOT * self.first_turn();
                let first_limit = search.is_wrong().then_some(limit);
                self.induce(search, &mut miner, None, depth, first_limit)?;
                if !replace(&mut has_looked, true) && !self.is_over(search) {
                    search.adopt(explore::last_look(search.kernel.harness(), self.deadline));
                }
                // Each conjecture that fails brings many more, so the same ones go deeper first.
                self.induce(search, &mut miner, None, deeper, Some(limit))?;
                let lemmas = search.kernel.lemmas().clone();
                let limit = limit.max(if is_retry { 2 } else { 10 } * started.elapsed());
                let end = Instant::now() + limit;
                self.induce(search, &mut miner, Some(&lemmas), deeper, Some(limit))?;
                // If it was cut short, it is tried again once the other engines have had as long.
                retry_at = (Instant::now() >= end).then(|| end + limit);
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

    /// A round of lemmas and induction. A second one is given the `lemmas` of the first. Only a long
    /// shot has a `limit`, and it takes the whole board at once, in case its heaps rest on each other.
    fn induce(
        &self,
        search: &mut Search,
        miner: &mut Miner,
        lemmas: Option<&BTreeSet<Lit>>,
        depth: usize,
        limit: Option<Duration>,
    ) -> Result<()> {
        if self.is_over(search) {
            return Ok(());
        }
        progress::step("proving lemmas");
        let premise = match search.raised().any(|it| it == Property::Recovery) {
            true => !search.kernel.harness().bit("recovering"),
            false => Lit::TRUE,
        };
        let Conjectures { mut general, mut parts } =
            miner.conjectures(search.kernel.gates(), premise, lemmas);
        let (is_large, limit) =
            (limit.is_none() && parts.len() > 1, limit.unwrap_or(Duration::MAX));
        let batch = |general: &[Lit], part: &[Lit]| {
            let all = general.iter().chain(part).copied();
            Vec::from_iter(all.filter(|&conjecture| conjecture != Lit::TRUE).sorted().dedup())
        };
        if is_large {
            // The solver's time grows much faster than what it sees at once. So each part goes alone,
            // with those general conjectures that are true.
            search.kernel.prove_lemmas(&[batch(&general, &[])], depth, limit)?;
            general.retain(|conjecture| search.kernel.lemmas().contains(conjecture));
        } else {
            parts = vec![parts.concat()];
        }
        let batches = Vec::from_iter(parts.iter().map(|part| batch(&general, part)));
        search.kernel.prove_lemmas(&batches, depth, limit)?;

        // Long enough to follow a result through the core's pipeline.
        let clocks = self.latency + depth + 1;
        let engine = Engine::Induction { clocks };
        if search.refuted().is_empty() {
            progress::step("induction");
            let hard = Goal::Break(Property::Move);
            if is_large && search.steps().contains(&hard) {
                // The easy ones go first, in case time runs out.
                let easy = Vec::from_iter(search.steps().into_iter().filter(|&step| step < hard));
                search.ask(&easy, engine, limit)?;
                search.prove_move_alone(engine, limit)?;
            }
            // They need much the same reasoning, so together they take little longer than one.
            if search.steps().len() > 1 {
                search.ask(&search.steps(), engine, limit.min(LONG_SHOT * self.first_turn()))?;
            }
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
            if !self.is_over(search) && search.is_open(goal) {
                let known = search.refuted().first().map(|it| {
                    format!("; `{0}` is refuted, and --only {0} shows how at once", it.name())
                });
                progress::step(&format!("{goal}: {doing}{}", known.unwrap_or_default()));
                search.ask(&[goal], engine, limit)?;
            }
        }
        Ok(())
    }
}

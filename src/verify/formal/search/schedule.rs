//! Which engine tries which goal, and for how long: the cheap ways first, then ever longer
//! searches. The order decides how soon an answer comes, never what it is.

use super::Search;
use super::hints;
use super::lemmas::Miner;
use crate::check::Stream;
use crate::error::Result;
use crate::verify::formal::kernel::claim::{Goal, Property};
use crate::verify::formal::kernel::{Engine, Lit};
use std::time::{Duration, Instant};

/// An engine's first turn at a goal, unless the machine is slow or busy.
const LEAST_TURN: Duration = Duration::from_secs(2);
/// In turns, for lemmas and induction where they are a long shot: a second try, or a refuted core.
const LONG_SHOT: u32 = 15;
/// In one batch of lemmas.
const HEAPS_AT_ONCE: usize = 32;
/// ABC's bounded search holds every clock in memory.
const MOST_CLOCKS: usize = 1 << 14;

/// How far to go once a property is refuted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Until {
    #[cfg(any(test, feature = "mutation"))]
    FirstRefutation,
    /// The other properties get a short turn with each engine.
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

pub struct Schedule<'a> {
    pub until: Until,
    pub deadline: Instant,
    /// How long this machine took over a job of known size: reading the properties.
    pub pace: Duration,
    pub progress: &'a dyn Fn(&str),
}

impl Schedule<'_> {
    pub fn run(&self, search: &mut Search, miner: Miner) -> Result<()> {
        self.decide(search, miner)?;
        for property in search.refuted().into_iter().filter(|_| self.until == Until::AllDecided) {
            (self.progress)(&format!("{}: looking for a shorter stream", property.name()));
            search.shorten(Goal::Break(property), self.first_turn() / 2)?;
        }
        Ok(())
    }

    fn first_turn(&self) -> Duration {
        LEAST_TURN.max(50 * self.pace)
    }

    fn decide(&self, search: &mut Search, mut miner: Miner) -> Result<()> {
        let (started, depth) = (Instant::now(), hints::lag(search.kernel.harness()) + 1);
        let (spec, latency) =
            (&search.kernel.harness().spec, search.kernel.harness().interface.latency);
        let decision = spec.passes() * (Stream::rows_per_board(spec) + 1) + latency;
        let (mut clocks, mut turn) = (MOST_CLOCKS.min(decision + 2), self.first_turn());
        let long_shot = LONG_SHOT * turn;

        if search.refuted().is_empty() {
            self.induce(search, &mut miner, depth, Attempt::First)?;
            // Deeper induction sees through registers that merely delay something.
            let limit = long_shot.max(10 * started.elapsed());
            self.induce(search, &mut miner, depth + 2, Attempt::LongShot { limit })?;
        } else {
            // Where one property fails, others often do, and that is cheaper to show than lemmas.
            self.try_all(search, "bounded search", Engine::Bounded { clocks }, turn / 2)?;
            self.induce(search, &mut miner, depth, Attempt::LongShot { limit: long_shot })?;
        }

        while !self.is_over(search) {
            let excused = search.kernel.excused().len();
            self.try_all(search, "bounded search", Engine::Bounded { clocks }, turn)?;
            self.try_all(search, "unbounded search", Engine::Pdr, turn)?;
            // With more excused, `recovery` is a new question.
            if !search.refuted().is_empty() && search.kernel.excused().len() == excused {
                // A fault in recovery may have spoilt the lemmas of a core that is otherwise right.
                return self.induce(
                    search,
                    &mut miner,
                    depth + 2,
                    Attempt::LongShot { limit: turn },
                );
            } else if search.refuted().is_empty() {
                (clocks, turn) = (MOST_CLOCKS.min(8 * clocks), turn.saturating_mul(3));
            }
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
        (self.progress)("proving lemmas");
        miner.premise = match search.raised().any(|it| it == Property::Recovery) {
            true => !search.kernel.harness().bit("recovering"),
            false => Lit::TRUE,
        };
        let (heaps_at_once, limit) = match attempt {
            Attempt::First => (HEAPS_AT_ONCE, Duration::MAX),
            Attempt::LongShot { limit } => (usize::MAX, limit),
        };
        let batches = miner.conjectures(search.kernel.gates()).batches(heaps_at_once);
        let is_large = batches.len() > 1;
        miner.doubted.clear();
        for batch in batches {
            let batch = Vec::from_iter(batch.difference(&miner.doubted).copied());
            search.kernel.prove_lemmas(&batch, depth, limit)?;
            miner.doubted.extend(batch.iter().filter(|it| !search.kernel.lemmas().contains(it)));
        }

        // Long enough to follow a result through the core's pipeline.
        let clocks = search.kernel.harness().interface.latency + depth + 1;
        let engine = Engine::Induction { clocks };
        if search.refuted().is_empty() {
            (self.progress)("induction");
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
                (self.progress)(&format!("{goal}: {doing}"));
                search.ask(goal, engine, limit)?;
            }
        }
        Ok(())
    }
}

//! How much to simulate: equal batches, each of which depends only on the seed and its number.

use super::compare::{Comparison, Departure};
use super::{Coverage, Mismatch, Stream, shrink};
use crate::core::Core;
use crate::nim::Token;
use std::ops::Range;

/// Words per gate in a small core. A large core would then outgrow the cache.
const WIDE: usize = 8;
const MOST_WIDE_STEPS: usize = 20_000;
const MOST_WIDE_HEAPS: usize = 4096;

const LEAST_CLOCKS: usize = 1024;
/// Simulation steps: about a second's worth.
const QUICK_WORK: usize = 1 << 30;
const QUICK_TOKENS: u64 = 1 << 19;

/// After a plan's first tokens, the registers are compared once in this many clocks. A wrong one
/// seldom rights itself, and the outputs are still compared on every clock.
const BURST: usize = 64;

/// Boards of up to this many bits are all played.
const QUICK_EXHAUSTIVE_BITS: usize = 12;
const LONG_EXHAUSTIVE_BITS: usize = 20;

pub struct Plan<'a> {
    core: &'a Core,
    seed: u64,
    lanes: usize,
    clocks: usize,
    pub batches: u64,
    /// Batches that begin within this many tokens compare the registers on every clock.
    first_tokens: u64,
    /// How many boards there are, if all are played.
    pub all_boards: Option<u64>,
}

impl<'a> Plan<'a> {
    /// The check before printing: bounded work, but at least one decision in each lane.
    pub fn quick(core: &'a Core) -> Self {
        let mut plan = Self::new(core, 0, QUICK_EXHAUSTIVE_BITS);
        let affordable = QUICK_WORK / (core.program().steps() * plan.clocks);
        let wanted = QUICK_TOKENS.div_ceil(plan.tokens_per_batch());
        plan.batches = plan.batches.max(wanted.min(affordable as u64));
        plan
    }

    fn new(core: &'a Core, seed: u64, exhaustive_bits: usize) -> Self {
        let (spec, steps) = (core.spec(), core.program().steps());
        let rows = Stream::rows_per_board(spec);
        let decision = Stream::tokens_per_decision(spec);
        let decisions = (QUICK_WORK / (steps * decision)).clamp(1, 4);
        let small = steps <= MOST_WIDE_STEPS && rows <= MOST_WIDE_HEAPS;
        let board_bits = spec.bits() * rows;
        let mut plan = Self {
            core,
            seed,
            lanes: if small { 64 * WIDE } else { 64 },
            // The slack is for idle clocks, and lets the last result leave the pipeline.
            clocks: LEAST_CLOCKS.max(decisions * decision + 64),
            batches: 1,
            first_tokens: QUICK_TOKENS,
            all_boards: (board_bits <= exhaustive_bits).then(|| 1 << board_bits),
        };
        if let Some(boards) = plan.all_boards {
            plan.batches = boards.div_ceil(plan.boards_per_lane() * plan.lanes as u64);
        }
        plan
    }

    /// The same streams, with the registers sampled from the start.
    #[cfg(any(test, feature = "mutation"))]
    pub fn sampled(self) -> Self {
        Self { first_tokens: 0, ..self }
    }

    fn tokens_per_batch(&self) -> u64 {
        (self.lanes * self.clocks) as u64
    }

    /// The listed boards take the first half of a stream, and leave the rest to chance.
    fn boards_per_lane(&self) -> u64 {
        let spec = self.core.spec();
        (self.clocks / 2 / Stream::tokens_per_decision(spec)) as u64
    }

    fn stream(&self, batch: u64, lane: usize) -> Stream {
        let number = batch * self.lanes as u64 + lane as u64;
        let listed: Range<u64> = self.all_boards.map_or(0..0, |boards| {
            let each = self.boards_per_lane();
            number * each..boards.min((number + 1) * each)
        });
        Stream::new(self.core.spec(), self.seed, number).starting_with(listed)
    }

    fn burst(&self, batch: u64) -> usize {
        let is_early = batch * self.tokens_per_batch() < self.first_tokens;
        if is_early && self.core.spec().is_certified() { 1 } else { BURST }
    }

    pub fn run_all(&self) -> Result<Coverage, Mismatch> {
        (0..self.batches)
            .try_fold(Coverage::default(), |all, batch| Ok(all.merge(self.run(batch)?)))
    }

    pub fn run(&self, batch: u64) -> Result<Coverage, Mismatch> {
        match self.lanes {
            64 => self.run_lanes::<1>(batch),
            _ => self.run_lanes::<WIDE>(batch),
        }
    }

    fn run_lanes<const W: usize>(&self, batch: u64) -> Result<Coverage, Mismatch> {
        let mut streams: Vec<_> = (0..self.lanes).map(|lane| self.stream(batch, lane)).collect();
        let mut comparison = Comparison::<W>::new(self.core, self.lanes, self.burst(batch));
        if let Err(Departure { clock, lane, .. }) = comparison.run(&mut streams, self.clocks) {
            return Err(self.explain(self.stream(batch, lane).take(clock + 1).collect()));
        }
        let mut coverage = comparison.coverage;
        streams.iter().for_each(|stream| coverage.sent += stream.sent_in_full);
        Ok(coverage)
    }

    fn explain(&self, tokens: Vec<Token>) -> Mismatch {
        let replay = |tokens: &[Token]| {
            let Departure { clock, difference, .. } = self.core.departure(tokens)?;
            Some(Mismatch::new(&tokens[..=clock], difference))
        };
        let found = replay(&tokens).expect("a stream fails alone as it did among others");
        shrink(found, replay)
    }

    /// The long check of `verify`.
    pub fn long(core: &'a Core, least_tokens: u64, seed: u64) -> Self {
        let mut plan = Self::new(core, seed, LONG_EXHAUSTIVE_BITS);
        plan.batches = plan.batches.max(least_tokens.div_ceil(plan.tokens_per_batch()));
        plan
    }

    /// Batches that may run at once, since each lane holds a board or its window.
    pub fn most_threads(&self) -> usize {
        ((1 << 27) / (self.lanes * Stream::kept_heaps(self.core.spec()))).max(1)
    }
}

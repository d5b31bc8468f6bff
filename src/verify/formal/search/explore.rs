//! Random streams through the harness. They prove nothing: they reach the covers, find shallow
//! faults cheaply, and show which lemmas are worth trying.

use super::hints;
use super::streams::Streams;
use crate::interface::Port;
use crate::nim::Token;
use crate::verify::formal::kernel::claim::Goal;
use crate::verify::formal::kernel::{Harness, Lit};
use crate::verify::formal::replay::{Run, Simulation};
use std::collections::{BTreeMap, HashMap};
use std::iter::zip;
use std::time::Instant;

const LANES: usize = 64;
/// Gates times clocks that one exploration aims for: about half a second.
const WORK: usize = 500_000_000;
const MOST_BATCHES: usize = 16;
/// Words of samples that it aims for, and the most clocks that are worth sampling.
const SAMPLE_WORDS: usize = 1 << 23;
const MOST_SAMPLES: usize = 1024;
/// With more probes, only some heaps of a sparse board are sampled, to bound the memory.
const MANY_PROBES: usize = 8192;

/// The values of each probed signal on the sampled clocks. Each bit of a word is another stream.
pub type Samples = HashMap<Lit, Vec<u64>>;

pub struct Exploration {
    /// The shortest run that was seen to raise each goal.
    pub runs: BTreeMap<Goal, Run>,
    pub samples: Samples,
    /// The most clocks from a separator to its answer.
    pub latency: usize,
}

/// Whether one batch of dense streams would take too long.
fn is_huge(harness: &Harness) -> bool {
    Streams::clocks(harness) * harness.aig.size() > WORK
}

/// Sparse streams would leave most of a stored board untried.
fn is_sparse(harness @ Harness { aig, spec, .. }: &Harness) -> bool {
    is_huge(harness) && aig.latches().len() < spec.heaps() * spec.bits()
}

/// A first look for faults, which needs no hints and takes a moment.
pub fn first_look(harness: &Harness, deadline: Instant) -> BTreeMap<Goal, Run> {
    play(harness, &[], false, usize::from(!is_huge(harness)), deadline).runs
}

/// The dense streams that a huge board is spared until a proof has failed.
pub fn last_look(harness: &Harness, deadline: Instant) -> BTreeMap<Goal, Run> {
    play(harness, &[], false, usize::from(is_sparse(harness)), deadline).runs
}

pub fn explore(harness: &Harness, probes: &[Lit], deadline: Instant) -> Exploration {
    play(harness, probes, is_sparse(harness), MOST_BATCHES, deadline)
}

/// Stops early at `deadline`. Dense streams on a huge board also stop once every cover is reached.
fn play(
    harness: &Harness,
    probes: &[Lit],
    is_sparse: bool,
    most_batches: usize,
    deadline: Instant,
) -> Exploration {
    let (clocks, affordable) = (Streams::clocks(harness), WORK / harness.aig.size());
    let streams = Streams::new(harness, is_sparse);
    let batches = (affordable / clocks).max(1).min(most_batches);
    let stride =
        (batches * clocks).div_ceil((SAMPLE_WORDS / probes.len().max(1)).clamp(1, MOST_SAMPLES));
    let [separator, waiting, in_step] =
        [Port::Sep.name(), "waiting", "in_step"].map(|name| harness.bit(name));

    let mut latency = harness.latency.fixed().unwrap_or(0);
    let (mut columns, mut rng) = (vec![Vec::new(); probes.len()], fastrand::Rng::with_seed(0));
    // By goal, the earliest clock that raised it, and the number of that stream.
    let mut hits = BTreeMap::new();
    for first in (0..batches).map(|batch| batch * LANES) {
        let (mut simulation, mut lanes) = (Simulation::new(&harness.aig), Vec::new());
        for lane in 0..LANES {
            let (start, stream) = streams.draw(first + lane);
            start.iter().for_each(|&it| simulation.set(it, simulation.get(it) | 1 << lane));
            lanes.push(stream);
        }
        let (mut tokens, mut sampled_until) = ([Token::IDLE; LANES], 0);
        for clock in (0..clocks).take_while(|_| Instant::now() < deadline) {
            let before = tokens;
            zip(&mut tokens, &mut lanes).for_each(|(it, lane)| *it = lane.next().unwrap_or(*it));
            let has_changed = tokens != before;
            if has_changed {
                harness.choices.present(&tokens, &mut simulation);
            }
            simulation.step();

            let waiting = simulation.get(waiting) & simulation.get(in_step);
            for lane in (0..u64::BITS - waiting.leading_zeros()).filter(|k| waiting >> k & 1 == 1) {
                latency = latency.max(simulation.number_in(lane, &harness.buses["waited"]) as _);
            }
            // A stride could miss every full board, and the clocks in which its answer is worked out.
            if simulation.get(separator) != 0 {
                sampled_until = clock + latency;
            }
            // It would also miss the few heaps of a sparse board.
            if is_sparse && has_changed && rng.usize(..=probes.len() / MANY_PROBES) == 0 {
                sampled_until = sampled_until.max(clock + hints::lag(harness));
            }
            if clock % stride == 0 || clock <= sampled_until {
                zip(&mut columns, probes).for_each(|(column, &it)| column.push(simulation.get(it)));
            }
            for (&goal, &signal) in harness.goals().iter().filter(|it| simulation.get(*it.1) != 0) {
                let hit = (clock, first + simulation.get(signal).trailing_zeros() as usize);
                hits.entry(goal).and_modify(|best| *best = hit.min(*best)).or_insert(hit);
            }
            let mut covers = harness.goals().keys().filter(|goal| goal.property().is_none());
            if !is_sparse && clock > affordable && covers.all(|cover| hits.contains_key(cover)) {
                break;
            }
        }
    }

    let redraw = |(goal, (clock, number)): (Goal, (usize, usize))| {
        let (start, stream) = streams.draw(number);
        (goal, Run { start, tokens: stream.take(clock + 1).collect(), later: Vec::new() })
    };
    let samples = zip(probes.iter().copied(), columns).collect();
    Exploration { runs: hits.into_iter().map(redraw).collect(), samples, latency }
}

//! Random streams through the harness. They prove nothing: they reach the covers, find shallow
//! faults cheaply, and show which lemmas are worth trying.

use crate::check::Stream;
use crate::interface::Port;
use crate::model::Oracle;
use crate::nim::{Decision, Token};
use crate::verify::explain::with_pauses;
use crate::verify::formal::kernel::claim::Goal;
use crate::verify::formal::kernel::{Harness, Lit};
use crate::verify::formal::replay::{Run, Simulation, Start};
use std::collections::{BTreeMap, HashMap};
use std::time::Instant;

const LANES: usize = 64;
/// Gate evaluations that one exploration aims for: about half a second.
const WORK: usize = 500_000_000;
const MOST_BATCHES: usize = 16;
/// Words of samples that it aims for, and the most clocks that are worth sampling.
const SAMPLE_WORDS: usize = 1 << 23;
const MOST_SAMPLES: usize = 1024;

/// Each probed signal on the same clocks, with one run in each bit of a word.
pub type Samples = HashMap<Lit, Vec<u64>>;

pub struct Exploration {
    /// The shortest run that was seen to raise each goal.
    pub runs: BTreeMap<Goal, Run>,
    pub samples: Samples,
    /// The most clocks from a separator to its answer.
    pub latency: usize,
}

/// Where a goal was raised: enough to draw the same stream again.
#[derive(Clone, Copy)]
struct Hit {
    clock: usize,
    seed: u64,
}

/// Stream number `seed`, with the constants under which its first or second move is checked.
fn draw(harness: &Harness, seed: u64) -> (Start, impl Iterator<Item = Token> + use<>) {
    let spec = &harness.spec;
    let mut start = Start { guess: 0, watched: 0, scrambled: seed % 8 == 7, junk: seed };
    let mut oracle = Oracle::on_protocol(spec, 0);
    let outputs =
        Stream::new(spec, 0, seed).take(clocks(harness)).filter_map(|token| oracle.step(token));
    let mut decisions_left = if seed % 4 == 2 { 2 } else { 1 };
    for output in outputs {
        start.guess = output.sum.unwrap_or(start.guess);
        if let Some(Decision::Play(chosen)) = output.decision {
            start.watched = chosen.heap as u64;
        }
        decisions_left -= usize::from(output.decision.is_some());
        if decisions_left == 0 {
            break;
        }
    }
    let reset = (start.scrambled && !spec.needs_reset()).then_some(Token::RESET);
    (
        start,
        with_pauses(reset.into_iter().chain(Stream::new(spec, 0, seed)), harness.latency.pause()),
    )
}

/// Enough for two decisions, and for several on a small board.
fn clocks(Harness { spec, latency, .. }: &Harness) -> usize {
    2 * (Stream::tokens_per_decision(spec) + spec.passes() * latency.pause())
        + latency.longest()
        + 48
}

/// A first look for faults, which needs no hints and takes a moment.
pub fn first_look(harness: &Harness, deadline: Instant) -> BTreeMap<Goal, Run> {
    match clocks(harness) * harness.aig.size() {
        ..WORK => play(harness, &[], 1, deadline).runs,
        _ => BTreeMap::new(),
    }
}

/// Stops early at `deadline`, and on a huge board once every cover is reached.
pub fn explore(harness: &Harness, probes: &[Lit], deadline: Instant) -> Exploration {
    play(harness, probes, MOST_BATCHES, deadline)
}

fn play(harness: &Harness, probes: &[Lit], most_batches: usize, deadline: Instant) -> Exploration {
    let clocks = clocks(harness);
    let batches = (WORK / (clocks * harness.aig.size())).clamp(1, most_batches);
    let stride =
        (batches * clocks).div_ceil((SAMPLE_WORDS / probes.len().max(1)).clamp(1, MOST_SAMPLES));

    let mut latency = harness.latency.fixed().unwrap_or(0);
    let mut columns = vec![Vec::new(); probes.len()];
    let mut hits: Vec<Option<Hit>> = vec![None; harness.goals().len()];
    for batch in 0..batches {
        let seed = |lane| (batch * LANES + lane) as u64;
        let (starts, mut streams): (Vec<_>, Vec<_>) =
            (0..LANES).map(|lane| draw(harness, seed(lane))).unzip();
        let (mut simulation, mut last_separator) = (Simulation::new(&harness.aig), 0);
        for (lane, start) in starts.iter().enumerate() {
            for input in harness.choices.start_inputs(start) {
                simulation.set(input, simulation.get(input) | 1 << lane);
            }
        }
        for clock in (0..clocks).take_while(|_| Instant::now() < deadline) {
            let tokens: Vec<Token> = streams.iter_mut().filter_map(Iterator::next).collect();
            harness.choices.present(&tokens, &mut simulation);
            simulation.step();

            let waiting =
                simulation.get(harness.bit("waiting")) & simulation.get(harness.bit("in_step"));
            let waited = |lane| simulation.number_in(lane, &harness.buses["waited"]) as usize;
            latency = (0..u64::BITS)
                .filter(|lane| waiting >> lane & 1 == 1)
                .map(waited)
                .fold(latency, usize::max);

            // A stride could miss every full board, and the clocks in which its answer is worked out.
            if simulation.get(harness.bit(Port::Sep.name())) != 0 {
                last_separator = clock;
            }
            if clock % stride == 0 || clock <= last_separator + latency {
                for (column, &probe) in columns.iter_mut().zip(probes) {
                    column.push(simulation.get(probe));
                }
            }
            for (hit, &signal) in hits.iter_mut().zip(harness.goals().values()) {
                let lanes = simulation.get(signal);
                if lanes != 0 && hit.is_none_or(|earlier| clock < earlier.clock) {
                    let seed = seed(lanes.trailing_zeros() as usize);
                    *hit = Some(Hit { clock, seed });
                }
            }
            let mut goals = harness.goals().keys().zip(&hits);
            if clock * harness.aig.size() > WORK
                && goals.all(|(goal, hit)| goal.property().is_some() || hit.is_some())
            {
                break;
            }
        }
    }

    let redraw = |Hit { clock, seed }| {
        let (start, stream) = draw(harness, seed);
        Run {
            start: harness.choices.start_inputs(&start),
            tokens: stream.take(clock + 1).collect(),
            later: Vec::new(),
        }
    };
    let goals = harness.goals().keys().zip(hits);
    Exploration {
        latency,
        runs: goals.filter_map(|(&goal, hit)| Some((goal, redraw(hit?)))).collect(),
        samples: probes.iter().copied().zip(columns).collect(),
    }
}

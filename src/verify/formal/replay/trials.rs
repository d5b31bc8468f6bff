//! Random runs of the core alone, from which advice on other flags is drawn.

use super::Simulation;
use crate::check::Stream;
use crate::design::LONGEST_LATENCY;
use crate::interface::Port;
use crate::nim::Token;
use crate::verify::explain::{Trace, with_pauses};
use crate::verify::formal::kernel::Harness;
use std::iter::zip;

const LANES: u64 = 64;
/// Gate evaluations: about a second.
const MOST_WORK: usize = 400_000_000;

/// Half of them begin with a reset, and half pause after each separator.
/// `None` for a core so large that they would take long.
pub fn trials(harness: &Harness) -> Option<Vec<Trace>> {
    let spec = &harness.spec;
    let clocks = 3 * (Stream::tokens_per_decision(spec) + LONGEST_LATENCY) + LONGEST_LATENCY;
    if clocks * harness.aig.size() > MOST_WORK {
        return None;
    }
    let trace = |lane| {
        let reset = (lane % 2 == 0).then_some(Token::RESET);
        let pause = if lane % 4 < 2 { 0 } else { LONGEST_LATENCY };
        let tokens = with_pauses(reset.into_iter().chain(Stream::new(spec, 1, lane)), pause);
        Trace { tokens: tokens.take(clocks).collect(), ..Trace::default() }
    };
    let mut traces = Vec::from_iter((0..LANES).map(trace));
    let (mut simulation, mut junk) = (Simulation::new(&harness.aig), fastrand::Rng::with_seed(0));
    let buses = Port::ALL.map(|port| &harness.buses[port.name()]);
    for clock in 0..clocks {
        harness.choices.unknowns.iter().for_each(|&input| simulation.set(input, junk.u64(..)));
        let tokens = Vec::from_iter(traces.iter().map(|trace| trace.tokens[clock]));
        harness.choices.present(&tokens, &mut simulation);
        simulation.step();
        for (trace, lane) in zip(&mut traces, 0..) {
            trace.samples.push(buses.map(|bus| Some(simulation.number_in(lane, bus))));
        }
    }
    Some(traces)
}

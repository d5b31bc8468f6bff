//! A simulator's second opinion on a user's module. A proof is of the module as synthesis reads it.
//! A short sensitivity list or a race makes a simulator run another design, and then the module
//! is refused.

use super::Property;
use crate::check::{Mismatch, Stream, shrink};
use crate::design::{Contract, Design, Moves};
use crate::error::{Error, Result};
use crate::interface::Port;
use crate::model::Protocol;
use crate::nim::Token;
use crate::nim::rules::{self, Flaw};
use crate::tools::simulator::Simulator;
use crate::verify::cosim::{Bench, RANDOM, bus};
use crate::verify::explain::{Trace, move_in};
use std::iter::zip;

/// Tokens times bits of board, for each stream: some tenths of a second in Icarus.
const WORK: usize = 1 << 18;
const MOST_TOKENS: usize = 8192;
const BUS_STEPS: u64 = 1000;

/// What a simulator made of the module's own text.
pub enum SecondOpinion<'a> {
    /// Two runs from power-up, of which only the second leaves the protocol.
    OfCore { bench: Box<Bench<'a>>, runs: [Trace; 2] },
    /// A wrapper's testbench judges it, and says what is wrong.
    OfWrapper { simulator: Simulator, fault: Option<Vec<String>> },
}

impl<'a> SecondOpinion<'a> {
    pub fn seek(design: &'a Design) -> Result<Self> {
        if let Some(bus) = design.spec.bus() {
            let (simulator, outcome) = in_either(|it| bus::explore(design, bus, it, BUS_STEPS, 1))?;
            return Ok(Self::OfWrapper { simulator, fault: outcome.err().map(|it| it.lines) });
        }
        let (_, bench) = in_either(|simulator| Bench::build(design, simulator))?;
        let kept = bench.simulate(&stream(design, false), RANDOM)?;
        // The module's own assertions may end a run that leaves the protocol.
        let strayed = bench.run(&stream(design, true), RANDOM)?.0;
        Ok(Self::OfCore { bench: bench.into(), runs: [kept, strayed] })
    }

    /// An error unless the module had the `proved` properties in this simulator too.
    pub fn confirm(self, design: &Design, proved: &[Property]) -> Result<Simulator> {
        let (bench, runs) = match self {
            Self::OfWrapper { simulator, fault: None } => return Ok(simulator),
            Self::OfWrapper { simulator, fault: Some(fault) } => {
                return Err(disagreement(design, simulator, fault, ""));
            }
            Self::OfCore { bench, runs } => (bench, runs),
        };
        let contract = Contract { moves: Moves::First, ..design.contract.clone() };
        let judge = |trace: &Trace| mismatch(&contract, proved, trace);
        // Only `recovery` speaks of a stream that has left the protocol.
        let runs = if proved.contains(&Property::Recovery) { &runs[..] } else { &runs[..1] };
        let simulator = bench.simulator();
        let Some(found) = runs.iter().find_map(judge) else { return Ok(simulator) };
        let found = shrink(found, |tokens| judge(&bench.simulate(tokens, RANDOM).ok()?));

        let port = Port::named(&found.difference.signal).map(|port| design.own_port(port).name);
        let name = format!("{simulator:?}").to_lowercase();
        let again = format!("replay it with cosim --simulator {name} {}", found.tokens_flag());
        let lines = vec![found.to_string(), again];
        Err(disagreement(design, simulator, lines, &port.unwrap_or_default()))
    }
}

/// Icarus if it can, since it has `x` and obeys sensitivity lists.
fn in_either<T>(work: impl Fn(Simulator) -> Result<T>) -> Result<(Simulator, T)> {
    let mut outcome = Err(Error::Tool(
        "a proof of your module needs a simulator's second opinion: apt install iverilog".into(),
    ));
    for simulator in [Simulator::Icarus, Simulator::Verilator] {
        outcome = match outcome {
            Err(_) if simulator.is_installed() => work(simulator).map(|it| (simulator, it)),
            Err(Error::Input(cause)) => Err(Error::Tool(format!(
                "{cause}\n  Verilator may give the second opinion that Icarus cannot: apt install \
                 verilator g++ make"
            ))),
            settled => settled,
        };
    }
    outcome
}

fn stream(design: &Design, may_stray: bool) -> Vec<Token> {
    let (spec, number) = (&design.spec, u64::from(may_stray));
    let decision = Stream::tokens_per_decision(spec) + design.latency.longest();
    let length = (WORK / (spec.bits() * spec.heaps())).min(MOST_TOKENS).max(3 * decision);
    let mut protocol = Protocol::new(spec);
    let kept = |token: Token| {
        protocol.step(token);
        if may_stray || protocol.breach().is_none() {
            return token;
        }
        protocol.step(Token::RESET);
        Token::RESET
    };
    // A whole decision comes first, since a stream on a large board may hold no other.
    let heaps =
        (0..Stream::rows_per_board(spec) as u64).map(|heap| (heap + number) & spec.largest_heap());
    let heaps = Vec::from_iter(heaps);
    let first = spec.opening().into_iter().chain(spec.tokens_for(&heaps));
    first.chain(Stream::new(spec, 1, number)).take(length).map(kept).collect()
}

/// The first clock on which one of the `proved` properties fails.
fn mismatch(contract: &Contract, proved: &[Property], trace: &Trace) -> Option<Mismatch> {
    zip(&trace.samples, contract.expected(trace)).enumerate().find_map(|(clock, (sample, due))| {
        let (tokens, read) = (&trace.tokens[..=clock], |port: Port| sample[port as usize]);
        let flaw = |made| rules::flaw(&contract.answered(tokens), contract.spec.rules(), made);
        let applies = |property: &&Property| {
            **property != Property::Recovery
                && property.premises().iter().all(|&it| read(it) != Some(0))
        };
        proved.iter().filter(applies).find_map(|&property| {
            let difference = contract.interface.first_difference(property.ports(), &due?, read)?;
            let is_another_right_move = move_in(sample).is_some_and(|made| match property {
                Property::Legal => matches!(flaw(made), None | Some(Flaw::Loses)),
                Property::Wins => flaw(made) != Some(Flaw::Loses),
                _ => false,
            });
            (!is_another_right_move).then(|| Mismatch::new(tokens, difference))
        })
    })
}

fn disagreement(
    design: &Design,
    simulator: Simulator,
    mut lines: Vec<String>,
    port: &str,
) -> Error {
    lines.extend(design.suspects(port));
    lines.push(
        "other causes: a variable that is read before its block sets it, a function that reads a \
         signal that is not its argument, an x that hardware would ignore, or a fault of the simulator's"
            .into(),
    );
    Error::Input(format!(
        "{simulator:?} and synthesis disagree about {}: it is right as synthesis reads it, and \
         fails in {simulator:?}\n  {}",
        design.spec.top_name(),
        lines.join("\n  ")
    ))
}

//! A wrapper against its bus's rules. Its core is proved apart, like any other.

mod counter;
mod tour;

use super::kernel::bus::{self, BusHarness};
use super::kernel::{Abc, Answer, Lit, Yosys};
use super::replay::Simulation;
use crate::design::Design;
use crate::error::{Error, Result};
use crate::interface::{Bus, Port};
use crate::spec::Spec;
use crate::trace::Waves;
use crate::verify::report::{Cover, Finding, Part, Reach, Report, Verdict};
use std::time::Instant;

/// Each output of the properties that must stay high, and what it says.
const PROPERTIES: [(&str, &str); 4] = [
    ("handshake", "the wrapper keeps the bus's rules, from any reset on"),
    ("position", "the core gets each position as it came, as a protocol stream"),
    ("answer", "each position gets the core's answer or its error, and nothing else does"),
    ("progress", "nothing hangs, and no clock is lost unless the other side stalls"),
];
const REGISTERED: (&str, &str) = ("registered", "no output depends combinationally on an input");

fn finding((name, statement): (&'static str, &str)) -> Finding {
    Finding { name, statement: statement.into(), ..Finding::default() }
}

/// Every property, before anything is known of it.
pub fn undecided(spec: &Spec) -> Part {
    Part {
        name: Some(spec.top_name()),
        properties: PROPERTIES.map(finding).into(),
        covers: Vec::new(),
    }
}

/// Adds the wrapper's findings to `report`, with an account of the first that is refuted.
pub fn prove(
    design: &Design,
    bus: Bus,
    yosys: &Yosys,
    abc: &Abc,
    report: &mut Report,
) -> Result<()> {
    let wrapper = yosys.read_wrapper(design, bus)?;
    let mut harness =
        BusHarness::new(design, &wrapper, &yosys.read_source(&bus::source(design, bus))?);
    if let Some(conjectures) = counter::abstract_count(&mut harness, design.spec.heaps()) {
        harness.prove_lemmas(abc, &conjectures)?;
    }

    let (name, mut part) = (design.spec.top_name(), undecided(&design.spec));
    let mut refute = |property, account: String, vcd: Option<Vec<u8>>| {
        if report.blame.is_none() {
            report.blame = Some(property);
            report.lines = vec![format!("{name} breaks the property `{property}`"), account];
            report.waves = vcd.map(|vcd| (name.clone(), vcd));
        }
        Verdict::Refuted
    };
    for finding in &mut part.properties {
        let (started, broken) = (Instant::now(), harness.breaks(finding.name));
        finding.result = match harness.ask(abc, broken, finding.name)? {
            Answer::Never(_) => Verdict::Proved,
            Answer::NotWithin(_) => Verdict::Undecided,
            Answer::Raised(clocks) => {
                let (clock, vcd) = replay(design, bus, &harness, broken, &clocks)?;
                let account = format!(
                    "it fails on clock {clock}, where the solver plays the bus and the core"
                );
                refute(finding.name, account, Some(vcd))
            }
        };
        finding.time = started.elapsed();
    }
    // Wishbone's acknowledge must follow its strobe.
    if bus != Bus::Wishbone {
        let result = bus::unregistered_output(bus, &wrapper).map_or(Verdict::Proved, |port| {
            refute(REGISTERED.0, format!("{port} does not come from registers alone"), None)
        });
        part.properties.push(Finding { result, ..finding(REGISTERED) });
    }

    let toured = tour::covers_reached(&harness, bus, design.spec.heaps());
    for (name, saw) in harness.covers.clone() {
        let result = match toured.contains(&name) {
            true => Reach::Reached,
            false => match harness.ask(abc, saw, &name)? {
                Answer::Raised(_) => Reach::Reached,
                Answer::Never(_) => Reach::Unreachable,
                Answer::NotWithin(_) => Reach::Undecided,
            },
        };
        part.covers.push(Cover { name, result });
    }
    report.wrapper = Some(part);
    Ok(())
}

/// Replays the solver's run. Returns the clock on which `broken` is high, and the waves so far.
fn replay(
    design: &Design,
    bus: Bus,
    harness: &BusHarness,
    broken: Lit,
    clocks: &[Vec<Lit>],
) -> Result<(usize, Vec<u8>)> {
    let inner = design.interface.ports().filter(|&port| port != Port::Clk).map(Port::name);
    let names = Vec::from_iter(bus.ports()[1..].iter().map(|port| port.name).chain(inner));
    let signals = names.iter().map(|&name| (name.to_owned(), harness.buses[name].len()));
    let mut waves = Waves::new(&design.spec.top_name(), bus.clock(), signals);
    let mut simulation = Simulation::new(&harness.aig);
    for (clock, high) in clocks.iter().enumerate() {
        for &input in harness.aig.inputs() {
            simulation.set(input, high.contains(&input).into());
        }
        simulation.step();
        let level = |bit: &Lit| simulation.get(*bit) & 1 == 1;
        waves
            .clock(names.iter().map(|&name| Some(harness.buses[name].iter().map(level).collect())));
        if level(&broken) {
            return Ok((clock, waves.finish()));
        }
    }
    Err(Error::Tool(
        "ABC's run breaks no property when it is replayed, which is a fault in nimhdl".into(),
    ))
}

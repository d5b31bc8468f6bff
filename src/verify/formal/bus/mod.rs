//! A wrapper against its bus's rules. Its core is proved apart, like any other.

mod counter;
mod tour;

use super::kernel::bus::{self, BusHarness};
use super::kernel::{Abc, Answer, Lit, Yosys};
use super::replay::Simulation;
use super::{Conclusion, Reach};
use crate::design::Design;
use crate::error::{Error, Result};
use crate::interface::{Bus, Port};
use crate::trace::Recording;
use std::time::{Duration, Instant};

/// Each output of the properties that must stay high, and what it says.
const PROPERTIES: [(&str, &str); 4] = [
    ("handshake", "the wrapper keeps the bus's rules, from any reset on"),
    ("position", "the core gets each position as it came, as a protocol stream"),
    ("answer", "each position gets the core's answer or its error, and nothing else does"),
    ("progress", "nothing hangs, and no clock is lost unless the other side stalls"),
];
const REGISTERED: (&str, &str) = ("registered", "no output depends combinationally on an input");

pub enum WrapperVerdict {
    Proved,
    Refuted { account: String, vcd: Option<Vec<u8>> },
    Undecided,
}

impl WrapperVerdict {
    pub fn conclusion(&self) -> Conclusion {
        match self {
            Self::Proved => Conclusion::Proved,
            Self::Refuted { .. } => Conclusion::Refuted,
            Self::Undecided => Conclusion::Undecided,
        }
    }
}

pub struct WrapperFinding {
    pub name: &'static str,
    pub statement: &'static str,
    pub verdict: WrapperVerdict,
    pub time: Duration,
}

pub struct WrapperReport {
    pub findings: Vec<WrapperFinding>,
    pub covers: Vec<(String, Reach)>,
}

impl WrapperReport {
    /// For when time ran out before the search began.
    pub fn undecided() -> Self {
        let finding = |(name, statement)| WrapperFinding {
            name,
            statement,
            verdict: WrapperVerdict::Undecided,
            time: Duration::ZERO,
        };
        Self { findings: PROPERTIES.map(finding).into(), covers: Vec::new() }
    }

    pub(super) fn conclusions(&self) -> impl Iterator<Item = Conclusion> {
        let covers = self.covers.iter().map(|(_, reach)| reach.conclusion());
        self.findings.iter().map(|finding| finding.verdict.conclusion()).chain(covers)
    }
}

pub fn prove(design: &Design, bus: Bus, yosys: &Yosys, abc: &Abc) -> Result<WrapperReport> {
    let (Some(wrapper), Some(properties)) =
        (yosys.read_wrapper(design, bus)?, yosys.read_source(&bus::source(design, bus))?)
    else {
        return Ok(WrapperReport::undecided());
    };
    let mut harness = BusHarness::new(design, &wrapper, &properties)?;
    if let Some(conjectures) = counter::tame(&mut harness, design.spec.heaps()) {
        harness.prove_lemmas(abc, &conjectures)?;
    }

    let mut findings = Vec::new();
    for (name, statement) in PROPERTIES {
        let (started, broken) = (Instant::now(), harness.breaks(name));
        let verdict = match harness.ask(abc, broken, name)? {
            Answer::Never(_) => WrapperVerdict::Proved,
            Answer::NotWithin(_) => WrapperVerdict::Undecided,
            Answer::Raised(clocks) => refutation(design, bus, &harness, broken, &clocks)?,
        };
        findings.push(WrapperFinding { name, statement, verdict, time: started.elapsed() });
    }
    // Wishbone's acknowledge must follow its strobe.
    if bus != Bus::Wishbone {
        let verdict =
            bus::unregistered_output(bus, &wrapper).map_or(WrapperVerdict::Proved, |port| {
                WrapperVerdict::Refuted {
                    account: format!("{port} does not come from registers alone"),
                    vcd: None,
                }
            });
        let (name, statement) = REGISTERED;
        findings.push(WrapperFinding { name, statement, verdict, time: Duration::ZERO });
    }

    let (toured, mut covers) =
        (tour::covers_reached(&harness, bus, design.spec.heaps()), Vec::new());
    for (name, saw) in harness.covers.clone() {
        let reach = match toured.contains(&name) {
            true => Reach::Reached,
            false => match harness.ask(abc, saw, &name)? {
                Answer::Raised(_) => Reach::Reached,
                Answer::Never(_) => Reach::Unreachable,
                Answer::NotWithin(_) => Reach::Undecided,
            },
        };
        covers.push((name, reach));
    }
    Ok(WrapperReport { findings, covers })
}

/// Replays the solver's run, which must end with `broken` high, and records the ports.
fn refutation(
    design: &Design,
    bus: Bus,
    harness: &BusHarness,
    broken: Lit,
    clocks: &[Vec<Lit>],
) -> Result<WrapperVerdict> {
    let inner = design.interface.ports().filter(|&port| port != Port::Clk).map(Port::name);
    let names = Vec::from_iter(bus.ports()[1..].iter().map(|port| port.name).chain(inner));
    let signals = names.iter().map(|&name| (name.to_owned(), harness.buses[name].len()));
    let mut recording = Recording::new(&design.spec.top_name(), bus.clock(), signals);
    let mut simulation = Simulation::new(&harness.aig);
    for (clock, high) in clocks.iter().enumerate() {
        for &input in harness.aig.inputs() {
            simulation.set(input, high.contains(&input).into());
        }
        simulation.step();
        let level = |bit: &Lit| simulation.get(*bit) & 1 == 1;
        recording
            .clock(names.iter().map(|&name| Some(harness.buses[name].iter().map(level).collect())));
        if level(&broken) {
            let account =
                format!("it fails on clock {clock}, where the solver plays the bus and the core");
            return Ok(WrapperVerdict::Refuted { account, vcd: Some(recording.finish()) });
        }
    }
    Err(Error::Tool(
        "ABC's run breaks no property when it is replayed, which is a fault in nimhdl".into(),
    ))
}

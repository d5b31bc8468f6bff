//! A module compiled with the harness, ready to be played any tokens.

use crate::design::{Design, Latency};
use crate::error::{Error, Result};
use crate::nim::Token;
use crate::support::template;
use crate::tools::simulator::{Fill, Simulation, Simulator};
use crate::tools::{Ending, Workspace};
use crate::verify::explain::{Sample, Trace};
use serde_json::json;
use std::iter::zip;

pub struct Bench<'a> {
    pub design: &'a Design,
    workspace: Workspace,
    simulation: Simulation,
}

/// The fill that puts random bits for unknown values.
pub const RANDOM: Fill = 2;

const TOKENS: &str = "tokens.txt";
const PORTS: &str = "ports.txt";
const LOG: &str = "simulation.log";

/// Each thread has its own, so that runs can go side by side.
fn file(name: &str) -> String {
    format!("run{}-{name}", rayon::current_thread_index().map_or(0, |thread| thread + 1))
}

impl<'a> Bench<'a> {
    pub fn build(design: &'a Design, simulator: Simulator) -> Result<Self> {
        let (workspace, interface) = (Workspace::temporary()?, design.interface);
        let outputs =
            interface.outputs().map(|it| json!({"name": it.name(), "width": interface.width(it)}));
        // Where a pass has only one strobe, that one ends the wait.
        let strobes = match (interface.has_move, design.spec.passes()) {
            (false, _) => ["sum_valid"; 2],
            (true, 1) => ["sum_valid", "move_valid"],
            (true, _) => ["(sum_valid || move_valid)"; 2],
        };
        let values = json!({
            "waits": design.latency == Latency::Any,
            "strobes": strobes,
            "core": design.instance(str::to_owned),
            "may_hang": design.handling.patience.is_some(),
            "is_icarus": simulator == Simulator::Icarus,
            "bits": interface.size.bits,
            "outputs": Vec::from_iter(outputs),
        });
        let harness = template::render(include_str!("../../../sim/harness.v.tera"), &values);
        workspace.write("sim-harness.v", harness)?;
        workspace.write("driver.cpp", include_str!("../../../sim/verilator_driver.cpp"))?;
        workspace.write("unknowns.h", include_str!("../../../sim/verilator_unknowns.h"))?;
        let arguments = match simulator {
            Simulator::Icarus => "sim-harness.v",
            Simulator::Verilator => "sim-harness.v driver.cpp -FI ../unknowns.h",
        };
        let simulation = design.compile(simulator, &workspace, "nimhdl_harness", arguments)?;
        Ok(Self { design, workspace, simulation })
    }

    pub fn simulator(&self) -> Simulator {
        self.simulation.simulator
    }

    /// The run from power-up, for as long as the module lets it go on, and how many of `tokens` it
    /// left unplayed.
    pub fn run(&self, tokens: &[Token], fill: Fill) -> Result<(Trace, usize)> {
        let line = |token: &Token| format!("{:x} {:x}\n", token.flags(), token.data);
        let [played, ports, log] = [TOKENS, PORTS, LOG].map(file);
        self.workspace.write(&played, tokens.iter().map(line).collect::<String>())?;
        let plusargs = [format!("+tokens={played}"), format!("+ports={ports}")];
        let job = self.simulation.job(&self.workspace, &plusargs, fill, &log);
        let ending =
            job.making(&[&ports]).stalling_after(self.design.handling.patience).attempt()?;

        let logged = std::fs::read_to_string(self.workspace.path(&ports)).unwrap_or_default();
        let (mut trace, mut unplayed) = (Trace::default(), tokens.iter());
        for mut fields in logged.lines().skip(1).map(str::split_whitespace) {
            let is_held = fields.next() == Some("1");
            trace.tokens.extend(if is_held { Some(&Token::IDLE) } else { unplayed.next() });
            let mut sample = Sample::default();
            for (port, hex) in zip(self.design.interface.outputs(), fields) {
                sample[port as usize] = u64::from_str_radix(hex, 16).ok();
            }
            trace.samples.push(sample);
        }
        match ending {
            Ending::Failure(failure) if trace.tokens.is_empty() => Err(failure.into()),
            Ending::Success | Ending::Failure(_) => Ok((trace, unplayed.len())),
            Ending::OutOfTime => Err(self.design.endless_loop().unwrap_or(Error::Tool(format!(
                "the simulation reached its time limit at clock {} of {}: either {} never settles \
                 there, as in a combinational loop, which `nimhdl prove` finds, or it needs \
                 `cosim` with a longer --timeout",
                trace.tokens.len(),
                tokens.len(),
                self.design.spec.name()
            )))),
        }
    }

    /// The whole run from power-up. It has more idle clocks than `tokens` if the sender waits.
    pub fn simulate(&self, tokens: &[Token], fill: Fill) -> Result<Trace> {
        let (trace, unplayed) = self.run(tokens, fill)?;
        if unplayed > 0 {
            return Err(Error::Tool(format!(
                "the simulation ended after {} of {} clocks, as it does at a $finish or a $fatal\n  \
                 its log is {}",
                tokens.len() - unplayed,
                tokens.len(),
                self.workspace.keep(&file(LOG)).display()
            )));
        }
        Ok(trace)
    }
}

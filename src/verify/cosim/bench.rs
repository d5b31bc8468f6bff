//! A module compiled with the harness, ready to be played any tokens.

use super::waking::also_waking_on;
use crate::design::Design;
use crate::error::{Error, Result};
use crate::interface::Port;
use crate::nim::Token;
use crate::spec::Spec;
use crate::support::template;
use crate::tools::{Ending, Program, Tool, Verilator, Workspace};
use crate::verify::explain::Sample;
use serde_json::{Value, json};
use std::iter::zip;
use std::time::{Duration, Instant};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Simulator {
    /// Compiles for a few seconds, then runs fast.
    #[default]
    Verilator,
    /// Starts at once, and tells unknown values from 0.
    Icarus,
}

impl Simulator {
    /// A run of some seconds.
    pub fn usual_tokens(self, spec: &Spec) -> u64 {
        let tokens = match self {
            Self::Verilator => 200_000,
            Self::Icarus => 20_000,
        };
        let logic = spec.bits() * spec.heaps().min(1024);
        tokens / logic.div_ceil(1024) as u64
    }
}

pub struct Bench<'a> {
    pub(super) design: &'a Design,
    workspace: Workspace,
    simulation: Program,
    pub(super) simulator: Simulator,
    /// How long one clock may take, where nothing else limits that.
    patience: Option<Duration>,
}

/// What Verilator, which has no `x`, puts in the place of one: 0 is zeros, 1 is ones, and any
/// other number seeds random bits.
pub(super) type Fill = u32;

const TOKENS: &str = "tokens.txt";
const PORTS: &str = "ports.txt";
const LOG: &str = "simulation.log";
/// For one clock of a small module, which takes microseconds.
const LEAST_PATIENCE: Duration = Duration::from_secs(10);

/// Each thread has its own, so that runs can go side by side.
fn file(name: &str) -> String {
    format!("run{}-{name}", rayon::current_thread_index().map_or(0, |thread| thread + 1))
}

fn harness_values(design: &Design) -> Value {
    let interface = design.interface;
    let describe = |port: Port| json!({"name": port.name(), "own": design.own_port(port).name, "width": interface.width(port)});
    json!({
        "name": design.spec.name(),
        "core": design.instance(|port| port.name().into()),
        "is_own": !design.is_generated(),
        "bits": interface.size.bits,
        "ports": Vec::from_iter(interface.ports().map(describe)),
        "outputs": Vec::from_iter(interface.outputs().map(describe)),
    })
}

fn build_in_verilator(design: &Design, workspace: &Workspace) -> Result<Program> {
    let tools = Verilator::find()?;
    workspace.write("driver.cpp", include_str!("../../../sim/verilator_driver.cpp"))?;
    let mut arguments = design.stage(workspace)?;
    let rest = "sim-harness.v driver.cpp --x-initial unique --x-assign unique";
    arguments.extend(rest.split(' ').map(String::from));
    if !design.is_generated() {
        workspace.write("unknowns.h", include_str!("../../../sim/verilator_unknowns.h"))?;
        arguments.extend(["-FI", "../unknowns.h"].map(String::from));
    }
    let job = tools.translate(workspace, &format!("{}_harness", design.spec.name()), &arguments);
    job.finish()?.map_err(|failure| design.blame(workspace, failure))?;
    tools.compile(workspace, "-O0")
}

fn build_in_icarus(design: &Design, workspace: &Workspace, values: &Value) -> Result<Program> {
    let (iverilog, vvp) = (Tool::IVERILOG.find()?, Tool::VVP.find()?);
    let driver = template::render(include_str!("../../../sim/icarus_driver.v.tera"), values);
    workspace.write("sim-driver.v", driver)?;
    let top = format!("{}_driver", design.spec.name());
    let awake = format!("{top}.awake");
    let mut arguments = Vec::from(["-g2012", "-o", "simulation", "-s", &top].map(String::from));
    arguments.extend(design.stage_edited(workspace, |text| also_waking_on(&awake, text))?);
    arguments.extend(["sim-harness.v", "sim-driver.v"].map(String::from));
    let job = workspace.job(&iverilog, &arguments, "iverilog.log").making(&["simulation"]);
    job.finish()?.map_err(|failure| design.blame(workspace, failure))?;
    Ok(vvp)
}

impl<'a> Bench<'a> {
    pub fn build(design: &'a Design, simulator: Simulator) -> Result<Self> {
        let (workspace, values) = (Workspace::temporary()?, harness_values(design));
        let harness = template::render(include_str!("../../../sim/harness.v.tera"), &values);
        workspace.write("sim-harness.v", harness)?;
        let started = Instant::now();
        let simulation = match simulator {
            Simulator::Verilator => build_in_verilator(design, &workspace)?,
            Simulator::Icarus => build_in_icarus(design, &workspace, &values)?,
        };
        // A large module, or a slow machine, shows in the time that it took to compile.
        let patience = (!design.is_generated()).then(|| LEAST_PATIENCE + 100 * started.elapsed());
        Ok(Self { design, workspace, simulation, simulator, patience })
    }

    /// Lets a clock take all the time that the command has.
    pub fn without_clock_limit(self) -> Self {
        Self { patience: None, ..self }
    }

    /// For someone who waits at the keyboard.
    pub(super) fn with_short_clock_limit(self) -> Self {
        Self { patience: self.patience.map(|long| LEAST_PATIENCE.max(long / 10)), ..self }
    }

    fn run(&self, tokens: &[Token], fill: Fill) -> Result<()> {
        let line = |token: &Token| format!("{:x} {:x}\n", token.flags(), token.data);
        let [played, ports, log] = [TOKENS, PORTS, LOG].map(file);
        self.workspace.write(&played, tokens.iter().map(line).collect::<String>())?;
        let mut arguments = match self.simulator {
            Simulator::Verilator => vec![fill.to_string()],
            Simulator::Icarus => vec!["-n".into(), "simulation".into()],
        };
        arguments.extend([format!("+tokens={played}"), format!("+ports={ports}")]);
        let job = self.workspace.job(&self.simulation, &arguments, &log);
        match job.making(&[&ports]).stalling_after(self.patience).attempt()? {
            Ending::Success => Ok(()),
            Ending::Failure(failure) => Err(failure.into()),
            Ending::OutOfTime => {
                let logged = std::fs::read_to_string(self.workspace.path(&ports));
                let clock = logged.unwrap_or_default().lines().skip(1).count();
                Err(Error::Tool(format!(
                    "the simulation reached its time limit at clock {clock} of {}: either {} \
                     never settles there, as in a combinational loop, which `nimhdl prove` \
                     finds, or it needs `cosim` with a longer --timeout",
                    tokens.len(),
                    self.design.spec.name()
                )))
            }
        }
    }

    /// The ports on each clock, from power-up.
    pub(super) fn simulate(&self, tokens: &[Token], fill: Fill) -> Result<Vec<Sample>> {
        self.run(tokens, fill)?;
        let log = self.workspace.read(&file(PORTS))?;
        let mut lines = log
            .lines()
            .map(|line| line.split_whitespace().map(|hex| u64::from_str_radix(hex, 16).ok()));
        let interface = self.design.interface;
        // Simulators pad and cut ports with a mere warning, which would hide a wrong B or N.
        if let Some(widths) = lines.next().map(|widths| by_port(interface.ports(), widths)) {
            self.design.check_ports(|port| Some(widths[port as usize]? as usize))?;
        }
        let sample = |values| by_port(interface.outputs(), values);
        let samples: Vec<_> = lines.map(sample).collect();
        if samples.len() != tokens.len() {
            return Err(Error::Tool(format!(
                "the simulation ended after {} of {} clocks\n  its log is {}",
                samples.len(),
                tokens.len(),
                self.workspace.keep(&file(LOG)).display()
            )));
        }
        Ok(samples)
    }
}

fn by_port(ports: impl Iterator<Item = Port>, values: impl Iterator<Item = Option<u64>>) -> Sample {
    let mut sample = Sample::default();
    zip(ports, values).for_each(|(port, value)| sample[port as usize] = value);
    sample
}

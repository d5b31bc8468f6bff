//! A module compiled with the harness, ready to be played any tokens.

use super::Sample;
use crate::error::{Error, Result};
use crate::nim::Token;
use crate::spec::Spec;
use crate::subject::Subject;
use crate::template;
use crate::tools::{Program, Tool, Verilator, Workspace};
use serde_json::{Value, json};
use std::ffi::OsString;
use std::iter::{once, zip};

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
    pub(super) subject: &'a Subject,
    workspace: Workspace,
    simulation: Program,
    arguments: &'static [&'static str],
}

const LOG: &str = "simulation.log";

fn harness_values(subject: &Subject) -> Value {
    let spec = &subject.spec;
    let ports = spec.ports().map(|port| json!({"name": port.name(), "width": spec.width(port)}));
    json!({
        "name": spec.name(),
        "module": subject.module(),
        "bits": spec.bits(),
        "ports": ports.collect::<Vec<_>>(),
    })
}

impl<'a> Bench<'a> {
    pub fn build(subject: &'a Subject, simulator: Simulator) -> Result<Self> {
        let (workspace, values) = (Workspace::temporary()?, harness_values(subject));
        let includes = subject.include_folders.iter();
        let mut sources: Vec<OsString> = includes
            .map(|folder| ["-I".as_ref(), folder.as_os_str()].into_iter().collect())
            .collect();
        sources.extend(subject.stage(&workspace)?.into_iter().map(OsString::from));
        let mut add = |name: &str, text: &str| {
            workspace.write(name, text).map(|()| sources.push(name.into()))
        };
        add("sim-harness.v", &template::render(include_str!("../../sim/harness.v.tera"), &values))?;

        let name = subject.spec.name();
        let (simulation, arguments): (_, &[_]) = match simulator {
            Simulator::Verilator => {
                let tools = Verilator::find()?;
                add("driver.cpp", include_str!("../../sim/verilator_driver.cpp"))?;
                let arguments = Verilator::arguments(&format!("{name}_harness"), sources);
                subject.read_with(&workspace, &tools.verilator, &arguments, Verilator::LOG)?;
                (tools.compile(&workspace, "-O0")?, &[])
            }
            Simulator::Icarus => {
                let (iverilog, vvp) = (Tool::IVERILOG.find()?, Tool::VVP.find()?);
                let driver =
                    template::render(include_str!("../../sim/icarus_driver.v.tera"), &values);
                add("sim-driver.v", &driver)?;
                let options = ["-g2012", "-o", "simulation", "-s", &format!("{name}_driver")];
                sources.splice(..0, options.map(OsString::from));
                subject.read_with(&workspace, &iverilog, &sources, "iverilog.log")?;
                (vvp, &["-n", "simulation"])
            }
        };
        Ok(Self { subject, workspace, simulation, arguments })
    }

    /// The ports on each clock, from power-up.
    pub fn simulate(&self, tokens: &[Token]) -> Result<Vec<Sample>> {
        let line = |token: &Token| format!("{:x} {:x}\n", token.flags(), token.data);
        self.workspace.write("tokens.txt", tokens.iter().map(line).collect::<String>())?;
        self.workspace.run(&self.simulation, self.arguments, LOG)?;
        let log = self.workspace.read("ports.txt")?;
        let mut lines = log
            .lines()
            .map(|line| line.split_whitespace().map(|hex| u64::from_str_radix(hex, 16).ok()));
        self.check_widths(lines.next().into_iter().flatten())?;
        let sample = |values| {
            let mut sample = Sample::default();
            zip(self.subject.spec.ports(), values)
                .for_each(|(port, value)| sample[port as usize] = value);
            sample
        };
        let samples: Vec<_> = lines.map(sample).collect();
        if samples.len() != tokens.len() {
            return Err(Error::Tool(format!(
                "the simulation ended after {} of {} clocks\n  its log is {}",
                samples.len(),
                tokens.len(),
                self.workspace.keep(LOG).display()
            )));
        }
        Ok(samples)
    }

    /// Simulators pad and cut ports with a mere warning, which would hide a wrong B or N.
    fn check_widths(&self, found: impl Iterator<Item = Option<u64>>) -> Result<()> {
        let spec = &self.subject.spec;
        let outputs = spec.ports().map(|port| (port.name(), spec.width(port)));
        for ((name, width), found) in zip(once(("tok_data", spec.bits())).chain(outputs), found) {
            if let Some(found) = found.filter(|&found| found != width as u64) {
                return Err(spec.wrong_width(name, found as usize, width));
            }
        }
        Ok(())
    }
}

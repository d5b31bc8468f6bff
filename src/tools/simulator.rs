//! Icarus and Verilator behind one interface: compile Verilog, list a module's ports, run it.

use super::yosys::Direction;
use super::{Failure, Job, Program, Tool, Workspace, verilator};
use crate::error::{Error, Result};
use regex::regex;
use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Simulator {
    /// Compiles for a few seconds, then runs fast.
    Verilator,
    /// Starts at once, and tells unknown values from 0.
    Icarus,
}

/// A module's ports by name, each with its width.
pub type Ports = BTreeMap<String, (Direction, usize)>;

/// What Verilator, which has no `x`, puts in the place of one: 0 is zeros, 1 is ones, and any
/// other number seeds random bits.
pub type Fill = u32;

/// A simulator's compiler, at work in one folder.
pub struct Compiler<'a> {
    pub simulator: Simulator,
    pub workspace: &'a Workspace,
    /// Turns the compiler's complaint about the Verilog into an error.
    pub blame: &'a dyn Fn(Failure) -> Error,
}

/// A compiled design.
pub struct Simulation {
    pub simulator: Simulator,
    program: Program,
}

const COMPILED: &str = "simulation";

impl Simulator {
    /// Verilator, unless only Icarus is installed.
    pub fn usual() -> Self {
        let is_only_icarus = !Self::Verilator.is_installed() && Self::Icarus.is_installed();
        if is_only_icarus { Self::Icarus } else { Self::Verilator }
    }

    pub fn is_installed(self) -> bool {
        if self == Self::Icarus { Tool::IVERILOG } else { Tool::VERILATOR }.locate().is_ok()
    }
}

impl Compiler<'_> {
    /// `arguments` are files, and options of this simulator's. Returns the log.
    fn elaborate(&self, top: &str, arguments: &[String]) -> Result<String> {
        let job = match self.simulator {
            Simulator::Verilator => verilator::translate(self.workspace, top, arguments)?,
            Simulator::Icarus => {
                let fixed = ["-g2012", "-o", COMPILED, "-s", top].map(String::from);
                let (iverilog, arguments) = (Tool::IVERILOG.find()?, [&fixed, arguments].concat());
                self.workspace.job(&iverilog, &arguments, "iverilog.log").making(&[COMPILED])
            }
        };
        let log = job.log.clone();
        job.finish()?.map_err(self.blame)?;
        self.workspace.read(&log)
    }

    pub fn compile(&self, top: &str, mut arguments: Vec<String>) -> Result<Simulation> {
        let program = match self.simulator {
            Simulator::Verilator => {
                arguments.extend(["--x-initial", "unique", "--x-assign", "unique"].map(Into::into));
                self.elaborate(top, &arguments)?;
                verilator::compile(self.workspace, "-O0")?
            }
            Simulator::Icarus => self.elaborate(top, &arguments).and_then(|_| Tool::VVP.find())?,
        };
        Ok(Simulation { simulator: self.simulator, program })
    }

    /// The ports of `top`, with its parameters set by `settings` like `B=8`, and the log.
    pub fn ports(
        &self,
        top: &str,
        mut files: Vec<String>,
        settings: &[String],
    ) -> Result<(Ports, String)> {
        files.extend(settings.iter().map(|setting| match self.simulator {
            Simulator::Verilator => format!("-G{setting}"),
            Simulator::Icarus => format!("-P{top}.{setting}"),
        }));
        let log = self.elaborate(top, &files)?;
        let ports = match self.simulator {
            Simulator::Verilator => {
                self.workspace.read("obj/Vtop.h")?.lines().filter_map(verilator_port).collect()
            }
            Simulator::Icarus => {
                let (listing, scope) = (self.workspace.read(COMPILED)?, format!("{top:?} {top:?}"));
                let of_top = listing.lines().skip_while(|line| !line.contains(&scope)).skip(1);
                of_top.take_while(|line| !line.contains(".scope")).filter_map(icarus_port).collect()
            }
        };
        Ok((ports, log))
    }
}

/// From a line like `.port_info 4 /INPUT 3 "tok_data";`.
fn icarus_port(line: &str) -> Option<(String, (Direction, usize))> {
    let port = regex!(r#"\.port_info \d+ /(\w+) (\d+) "(.*)";"#);
    let (_, [side, width, name]) = port.captures(line)?.extract();
    Some((name.into(), (direction(side), width.parse().ok()?)))
}

/// From a line like `VL_IN8(&tok_data,2,0);`. A name that C++ has a use for gets a prefix.
fn verilator_port(line: &str) -> Option<(String, (Direction, usize))> {
    let port = regex!(r"^\s*VL_(\w+)\(&?(?:__SYM__)?(\w+),(-?\d+),(-?\d+)");
    let (_, [side, name, high, low]) = port.captures(line)?.extract();
    let width = high.parse::<isize>().ok()?.abs_diff(low.parse().ok()?) + 1;
    Some((name.into(), (direction(side), width)))
}

fn direction(side: &str) -> Direction {
    if side.starts_with("INOUT") { Direction::Inout } else { Direction::of(side.starts_with("IN")) }
}

impl Simulation {
    /// A run in the workspace that it was compiled in.
    pub fn job<'a>(
        &self,
        workspace: &'a Workspace,
        plusargs: &[String],
        fill: Fill,
        log: &str,
    ) -> Job<'a> {
        let fixed = match self.simulator {
            Simulator::Verilator => [
                format!("+verilator+rand+reset+{}", fill.min(2)),
                format!("+verilator+seed+{}", fill + 1),
            ],
            Simulator::Icarus => ["-n".into(), COMPILED.into()],
        };
        workspace.job(&self.program, &[&fixed, plusargs].concat(), log)
    }
}

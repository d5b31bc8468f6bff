//! A design as a simulator is given it.

use super::Design;
use super::text::edits;
use crate::error::Result;
use crate::tools::simulator::{Compiler, Simulation, Simulator};
use crate::tools::{Failure, Workspace};

/// How Icarus warns of an `always @*` that reads nothing.
const NEVER_RUNS: &str = "found no sensitivities";

/// The warnings of Icarus and Verilator about code that synthesis builds otherwise than they run it.
const HAZARDS: [(&str, &str); 3] = [
    (NEVER_RUNS, "this block reads no signal, so it never runs: write always_comb"),
    ("BLKSEQ", "a blocking assignment on a clock edge races with what reads it: write <="),
    ("ALWCOMBORDER", "this block reads a variable before it sets it"),
];

/// What a design is compiled with.
pub struct Testbench<'a> {
    pub top: &'a str,
    /// Its files, which are in the workspace, and macros like `-DWAVES`.
    pub files: &'a [&'a str],
    pub verilator_options: &'a str,
}

impl Design {
    /// Compiles a user's module alone, checks its ports, and returns the compiler's log.
    fn elaborate_in(&self, simulator: Simulator, workspace: &Workspace) -> Result<String> {
        let blame = &|failure: Failure| self.blame(workspace, failure);
        let compiler = Compiler { simulator, workspace, blame };
        let mut files = self.edited(|_, text| edits::without_properties(text)).stage(workspace)?;
        if simulator == Simulator::Verilator {
            files.push("-Wwarn-BLKSEQ".into());
        }
        // Simulators pad and cut ports with a mere warning, which would hide a wrong B or N.
        let ports = compiler.ports(&self.top, &files, &self.settings())?;
        let log = compiler.log()?;
        self.check_parameters(&log)?;
        self.check_ports(&ports).map(|()| log)
    }

    pub fn compiles_in(&self, simulator: Simulator) -> bool {
        Workspace::temporary().and_then(|it| self.elaborate_in(simulator, &it)).is_ok()
    }

    /// Under Icarus, the top module of `bench` sets its variable `awake` once, at the start.
    pub fn compile(
        &self,
        simulator: Simulator,
        workspace: &Workspace,
        bench: Testbench,
    ) -> Result<Simulation> {
        let log = if self.is_generated() {
            String::new()
        } else {
            self.elaborate_in(simulator, workspace)?
        };
        let edit = |name: &str, text: &str| {
            let text = edits::without_properties(text);
            let never_runs =
                |line| log.contains(&format!("{name}:{line}: warning: @* {NEVER_RUNS}"));
            match simulator {
                Simulator::Icarus => {
                    edits::also_waking_on(&format!("{}.awake", bench.top), never_runs, &text)
                }
                Simulator::Verilator => text,
            }
        };
        let mut files = self.edited(edit).stage(workspace)?;
        files.extend(bench.files.iter().map(|&file| file.into()));
        let blame = &|failure: Failure| self.blame(workspace, failure);
        Compiler { simulator, workspace, blame }.compile(bench.top, &files, bench.verilator_options)
    }

    /// Lines that may be why a simulator and synthesis disagree about `signal`, each with its reason.
    pub fn suspects(&self, signal: &str) -> Vec<String> {
        let Some(own) = &self.own else { return Vec::new() };
        let mut suspects = own.tool_dependent_lines();
        for simulator in [Simulator::Icarus, Simulator::Verilator] {
            let log = Workspace::temporary().and_then(|it| self.elaborate_in(simulator, &it));
            for line in own.in_own_names(&log.unwrap_or_default()).lines() {
                let hazard = HAZARDS.iter().find(|(words, _)| line.contains(words));
                suspects.extend(
                    own.place_in(line).zip(hazard).map(|(at, (_, why))| format!("{at}: {why}")),
                );
            }
        }
        let assigned = own.lines_assigning(signal).into_iter().take(1);
        suspects.extend(assigned.map(|place| format!("{place}: {signal} is set here")));
        suspects.dedup();
        suspects
    }
}

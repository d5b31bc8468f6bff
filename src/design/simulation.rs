//! A design as a simulator is given it.

use super::Design;
use super::edits;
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
        let (ports, log) = compiler.ports(&self.top, files, &self.settings())?;
        self.check_parameters(&log)?;
        self.check_ports(&ports).map(|()| log)
    }

    pub fn compiles_in(&self, simulator: Simulator) -> bool {
        Workspace::temporary().and_then(|it| self.elaborate_in(simulator, &it)).is_ok()
    }

    /// Compiles it with the testbench `top`, whose files are in the workspace. `arguments` name those
    /// files, and may hold options of this simulator's. Under Icarus, the testbench sets its variable
    /// `awake` once, at the start.
    pub fn compile(
        &self,
        simulator: Simulator,
        workspace: &Workspace,
        top: &str,
        arguments: &str,
    ) -> Result<Simulation> {
        let mut files = match self.own {
            Some(_) => self.edited_for(simulator, workspace, top)?.stage(workspace),
            None => self.stage(workspace),
        }?;
        files.extend(arguments.split(' ').map(String::from));
        let blame = &|failure: Failure| self.blame(workspace, failure);
        Compiler { simulator, workspace, blame }.compile(top, files)
    }

    fn edited_for(&self, simulator: Simulator, workspace: &Workspace, top: &str) -> Result<Self> {
        let log = self.elaborate_in(simulator, workspace)?;
        Ok(self.edited(|name, text| {
            let text = edits::without_properties(text);
            let never_runs =
                |line| log.contains(&format!("{name}:{line}: warning: @* {NEVER_RUNS}"));
            match simulator {
                Simulator::Icarus => {
                    edits::also_waking_on(&format!("{top}.awake"), never_runs, &text)
                }
                Simulator::Verilator => text,
            }
        }))
    }

    /// Lines that may be why a simulator and synthesis disagree about `signal`, each with its reason.
    pub fn suspects(&self, signal: &str) -> Vec<String> {
        let Some(own) = &self.own else { return Vec::new() };
        let mut suspects = own.tool_dependent_lines();
        for simulator in [Simulator::Icarus, Simulator::Verilator] {
            let log = Workspace::temporary().and_then(|it| self.elaborate_in(simulator, &it));
            for line in own.in_own_names(&log.unwrap_or_default()).lines() {
                let hazard = HAZARDS.iter().find(|(words, _)| line.contains(words));
                let placed = own.place_in(line).zip(hazard);
                suspects.extend(placed.map(|(place, (_, why))| format!("{place}: {why}")));
            }
        }
        let assigned = own.lines_assigning(signal).into_iter().take(1);
        suspects.extend(assigned.map(|place| format!("{place}: {signal} is set here")));
        suspects.dedup();
        suspects
    }
}

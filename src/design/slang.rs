//! The one way in which Yosys is given a user's module: through slang, a complete SystemVerilog
//! front end. `prove`, `synth` and `build` all begin with the same commands.

use super::Design;
use super::diagnosis::{self, Diagnostic};
use super::edits;
use crate::error::Result;
use crate::support::progress;
use crate::tools::yosys::{Netlist, ONE_DRIVER_EACH};
use crate::tools::{Tool, Workspace};
use itertools::Itertools;
use regex::regex;

/// The script that reads the module for synthesis. It stands among the Verilog files of a build.
pub const SCRIPT: &str = "nimhdl_core.ys";
/// The module's name in synthesis, which no vendor's cell has.
const SYNTHESISED: &str = "nimhdl_core";

const MESSAGES: &str = "slang.json";
const PORTS: &str = "ports.json";

/// YoWASP has no threads. Processes are left to `proc`, which can be told not to optimise.
/// slang would drop a parameter that it does not know with a mere warning.
const OPTIONS: &str = "-j 1 --no-proc --single-unit --compat vcs --ignore-timing --ignore-assertions \
    -Werror=undefined-param-override";

/// The warnings that point to a slip. Most of the others fire on any use of an `integer`.
const WARNINGS: &str = "-Wimplicit-net -Wbitwise-rel-precedence -Wconsecutive-comparison \
    -Wlogical-not-parentheses -Wconstant-conversion -Wport-width-trunc -Wcase-dup \
    -Wcase-outside-range -Wdangling-else -Wdivide-by-zero -Wno-shift-count-overflow";

/// A loop whose end depends on the inputs can exhaust slang's stack before it reaches the usual
/// limit. With this one, slang lives to name the line.
const FEW_TURNS: usize = 500;

/// A line `REFUSE name selection` fails the script if the selection has a cell. `diagnosis` then
/// tells the user which cell it is, and the rule of that name.
pub fn with_refusals(script: &str) -> String {
    let refusal = format!(
        "select -set $1 $2\njson -o {} @$1 %co1:+[Q,Y]\nselect -assert-none @$1",
        diagnosis::CULPRITS
    );
    regex!(r"REFUSE (\w+) (.*)").replace_all(script, refusal).into()
}

impl Design {
    /// The most turns of the loops in one block: enough for a few passes over the board's bits.
    fn most_turns(&self) -> usize {
        let (bits, heaps) = (self.spec.bits(), self.spec.heaps().min(1024));
        4000 + 8 * bits * (heaps + bits)
    }

    /// The commands that leave the design as the only top module. `cells` is the library of a
    /// device's own cells, which the design may instantiate.
    fn reading(&self, cells: Option<&str>, options: &str) -> String {
        let (top, files) = (&self.top, self.file_list());
        let settings = self.settings().into_iter().map(|setting| format!(" -G {setting}"));
        let cells = cells.map(|cells| format!("read_verilog -lib {cells}\ndelete ={top}\n"));
        format!(
            "{}read_slang {OPTIONS} {options} --top {top}{} {files}\n\
             proc -noopt -norom\n\
             delete t:$print\n\
             setattr -mod -unset keep_hierarchy\n\
             setattr -unset keep_hierarchy\n",
            cells.unwrap_or_default(),
            String::from_iter(settings)
        )
    }

    fn file_list(&self) -> String {
        self.sources.iter().map(|(name, _)| name).join(" ")
    }

    /// Reads the user's module, checks its ports and drivers, and then runs `commands`, which must
    /// write `outputs`. Returns slang's warnings.
    pub fn read_with_slang(
        &self,
        workspace: &Workspace,
        cells: Option<&str>,
        commands: &str,
        outputs: &[&str],
    ) -> Result<Vec<String>> {
        let yosys = Tool::YOSYS_WITH_SLANG.find_without_delay()?;
        self.edited(|_, text| edits::with_blocking_initials(text)).stage(workspace)?;
        let holder = format!("module nimhdl_holder; {} held (); endmodule\n", self.module());
        workspace.write(diagnosis::HOLDER, holder)?;
        let run = |turns| {
            workspace.remove(&[MESSAGES, PORTS])?;
            let script = with_refusals(&(self.checked_reading(cells, turns) + commands));
            workspace.yosys(&yosys, "slang", &[], &script)?.making(outputs).finish()
        };
        let mut outcome = run(self.most_turns())?;
        let has_spoken = || workspace.path(MESSAGES).exists();
        if outcome.is_err() && !has_spoken() {
            yosys.check_version()?;
            outcome = run(FEW_TURNS)?.and(outcome);
        }
        let messages: Vec<Diagnostic> =
            if has_spoken() { workspace.parse(MESSAGES)? } else { Vec::new() };
        if let Some(error) = self.first_error(&messages) {
            return Err(error);
        }
        if workspace.path(PORTS).exists() {
            let modules = workspace.parse::<Netlist>(PORTS)?.modules;
            let ports = modules.into_values().flat_map(|module| module.ports);
            let ports = ports.filter_map(|(name, it)| Some((name, (it.direction?, it.bits.len()))));
            self.check_ports(&ports.collect())?;
        }
        outcome.map_err(|failure| self.blame(workspace, failure))?;
        Ok(self.warnings_among(&messages))
    }

    /// The commands that read the module, list its ports, and check its parameters and drivers.
    fn checked_reading(&self, cells: Option<&str>, turns: usize) -> String {
        let mut options = format!("--unroll-limit {turns} {WARNINGS} --diag-json {MESSAGES}");
        if self.spec.bus().is_some() {
            // The wrapper and its core are proved apart.
            options += " --best-effort-hierarchy";
        }
        let mut script = self.reading(cells, &options);
        // slang ignores a `-G` for a parameter that does not exist, but not an instance that sets it.
        if !self.parameters.is_empty() {
            script += &format!(
                "design -push\n{}read_slang {OPTIONS} --ast-compilation-only --diag-json holder.json \
                 --top nimhdl_holder {} {}\ndesign -pop\n",
                cells.map(|cells| format!("read_verilog -lib {cells}\n")).unwrap_or_default(),
                self.file_list(),
                diagnosis::HOLDER
            );
        }
        script + &format!("json -o {PORTS} A:top/x:*\n{ONE_DRIVER_EACH}\n")
    }

    /// The design as Yosys is to synthesise it for a device with these `cells`. A user's module is
    /// refused for the ports, drivers, latches and loops that `prove` would refuse, and for a wire
    /// that nothing drives, since synthesis would leave out the logic behind it.
    pub fn for_synthesis(self, cells: &str) -> Result<Self> {
        if !self.handling.needs_slang {
            return Ok(self);
        }
        // An FPGA's tools build a latch as a loop, and then cannot time it.
        let checks = "flatten; opt_expr -keepdc; opt_clean
                      REFUSE latches t:$*latch* t:$sr %u
                      logger -werror logic.loop|no.driver; check";
        let warnings = self.read_with_slang(&Workspace::temporary()?, Some(cells), checks, &[])?;
        warnings.iter().for_each(progress::warn);
        let reading = self.reading(Some(cells), &format!("--unroll-limit {}", self.most_turns()));
        let script = format!(
            "# Reads your module with slang, apart from the rest, and adds it as {SYNTHESISED}.\n\
             design -push\n{reading}flatten\nrename {} {SYNTHESISED}\nsetattr -mod -unset top\n\
             design -stash core\ndesign -pop\ndesign -copy-from core {SYNTHESISED}\n",
            self.top
        );
        Ok(Self {
            included: self.edited(|_, text| edits::with_blocking_initials(text)).files(),
            sources: vec![(SCRIPT.into(), script)],
            top: SYNTHESISED.into(),
            parameters: Vec::new(),
            warnings,
            ..self
        })
    }
}

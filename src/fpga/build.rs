//! From a shell and its core to a bitstream, or only to the sources of one.

use super::Device;
use super::board::Board;
use super::family::{OpenTools, Toolchain};
use super::fit::{self, Shortfall};
use super::folder::{self, BuildFolder, SCRIPT};
use super::recipe::{self, DRAFT, NETLIST, NEXTPNR_LOG, REPORT, Recipe, YOSYS_LOG};
use super::record::Record;
use super::shell::Shell;
use crate::core::Core;
use crate::design::Design;
use crate::error::{Error, Result};
use crate::tools::nextpnr::{Complaint, Usage};
use crate::tools::{Failure, Program, Tool, Workspace};
use std::path::Path;

/// Writes the sources, the constraints and the scripts, and runs no tool. Returns their names.
pub fn write_sources(shell: &Shell, core: &Design, folder: &Path) -> Result<Vec<String>> {
    let (board, verilog) = (shell.board(), Shell::verilog_files(core));
    let mut sources = shell.sources(core);
    let script = match &board.device.family.toolchain {
        Toolchain::Open(tools) => {
            let programs = [tools.yosys, tools.nextpnr, tools.packer].map(Tool::likely_name);
            Recipe::new(board, tools, &verilog).script(board, tools, programs)
        }
        Toolchain::Vendor(vendor) => {
            sources.push((vendor.script_file.into(), (vendor.script)(board, &verilog)));
            recipe::vendor_script(vendor)
        }
    };
    let claimed = claim(folder, core)?;
    folder::write_sources(&claimed.workspace, &sources)?;
    claimed.workspace.write(SCRIPT, script)?;
    Ok(sources.into_iter().map(|(name, _)| name).chain([SCRIPT.into()]).collect())
}

/// Leaves a bitstream in `folder` only if it fits and meets timing.
pub fn build(
    shell: &Shell,
    core: &Design,
    folder: &Path,
    announce: &dyn Fn(&str),
) -> Result<Usage> {
    let tools = Flow::locate(shell.board().device)?;
    let claimed = claim(folder, core)?;
    let (flow, workspace) = (Flow::new(tools)?, &claimed.workspace);

    announce("synthesising with Yosys");
    let recipe = match flow.count(shell, core, workspace)? {
        Ok((recipe, _)) => recipe,
        Err(shortfall) => {
            announce("it does not fit; looking for a core that would");
            return Err(fit::explain(shell, core, shortfall, |it| flow.cells(it).ok()?));
        }
    };

    announce("placing and routing with nextpnr");
    let place = workspace.job(&flow.nextpnr, &recipe.place, NEXTPNR_LOG);
    if let Err(failure) = place.making(&[recipe.layout, REPORT]).finish()? {
        workspace.remove(&[recipe.layout])?;
        return Err(flow.why_not_placed(shell.board(), core, workspace, failure));
    }
    let usage = flow.usage(workspace)?;

    announce("packing the bitstream");
    let log = recipe::packer_log(tools);
    workspace.job(&flow.packer, &recipe.pack, &log).making(&[DRAFT]).run()?;
    Record::publish(shell, core, &workspace.path(DRAFT), folder)?;
    Ok(usage)
}

fn claim(folder: &Path, core: &Design) -> Result<BuildFolder> {
    let files = Vec::from_iter(core.files().into_iter().map(|(name, _)| name));
    BuildFolder::claim(folder, &recipe::products(), &files)
}

struct Flow {
    tools: &'static OpenTools,
    yosys: Program,
    nextpnr: Program,
    packer: Program,
}

impl Flow {
    /// Runs nothing, so a build that lacks a tool has touched nothing.
    fn locate(device: Device) -> Result<&'static OpenTools> {
        let tools = device.open_tools()?;
        for tool in [tools.yosys, tools.nextpnr, tools.packer] {
            tool.locate()?;
        }
        Ok(tools)
    }

    fn new(tools: &'static OpenTools) -> Result<Self> {
        let (yosys, nextpnr) = (tools.yosys.find()?, tools.nextpnr.find()?);
        Ok(Self { tools, yosys, nextpnr, packer: tools.packer.find()? })
    }

    fn usage(&self, workspace: &Workspace) -> Result<Usage> {
        Usage::read(workspace, NETLIST, REPORT, &self.tools.vocabulary)
    }

    /// The logic cells that a shell takes around a generated core, if it fits.
    fn cells(&self, shell: &Shell) -> Result<Option<usize>> {
        let core = Design::generated(&Core::new(shell.spec()).check()?);
        let counted = self.count(shell, &core, &Workspace::temporary()?)?;
        Ok(counted.ok().map(|(_, usage)| usage.logic_cells))
    }

    /// Writes the sources, synthesises them, and counts the cells without placing them.
    fn count(
        &self,
        shell: &Shell,
        core: &Design,
        workspace: &Workspace,
    ) -> Result<std::result::Result<(Recipe, Usage), Shortfall>> {
        let (board, available) = (shell.board(), shell.board().device.part.logic_cells);
        if core.is_generated() {
            // Yosys would take minutes to say so.
            let registers = Core::new(&core.spec).state_bits();
            if registers > available {
                return Ok(Err(Shortfall::Registers(registers)));
            }
        } else {
            core.inspect(&Workspace::temporary()?, &self.yosys, self.tools.library)?;
        }
        folder::write_sources(workspace, &shell.sources(core))?;
        let recipe = Recipe::new(board, self.tools, &Shell::verilog_files(core));
        let programs = [&self.yosys, &self.nextpnr, &self.packer].map(Program::name);
        workspace.write(SCRIPT, recipe.script(board, self.tools, programs))?;
        let synthesis = workspace.job(&self.yosys, &recipe.synthesise, YOSYS_LOG);
        synthesis.making(&[NETLIST]).finish()?.map_err(|failure| core.blame(workspace, failure))?;

        let count = workspace.job(&self.nextpnr, &recipe.count, NEXTPNR_LOG);
        if let Err(failure) = count.making(&[REPORT]).finish()? {
            return Err(self.absent_pin(board, &failure).unwrap_or_else(|| failure.into()));
        }
        let usage = self.usage(workspace)?;
        Ok(match usage.logic_cells > available {
            true => Err(Shortfall::Cells(usage.logic_cells)),
            false => Ok((recipe, usage)),
        })
    }

    fn why_not_placed(
        &self,
        board: &Board,
        core: &Design,
        workspace: &Workspace,
        failure: Failure,
    ) -> Error {
        let (way_out, clock) = (fit::way_out(core), board.game_clock());
        match self.usage(workspace).ok().and_then(|usage| usage.fmax_mhz) {
            Some(reached) if reached <= clock.mhz() => Error::Failed(format!(
                "the design misses timing: it reaches {reached:.1} MHz, and the game's clock is \
                 {clock}: {way_out}\n  the slowest path is in {}",
                workspace.keep(NEXTPNR_LOG).display()
            )),
            _ if Complaint::of(&failure, &self.tools.vocabulary) == Some(Complaint::TooFull) => {
                let said = Error::from(failure);
                Error::Failed(format!("{said}\n  the device is too full: {way_out}"))
            }
            _ => failure.into(),
        }
    }

    /// Only nextpnr knows which pins a package has.
    fn absent_pin(&self, board: &Board, failure: &Failure) -> Option<Error> {
        let complaint = Complaint::of(failure, &self.tools.vocabulary)?;
        let Complaint::AbsentPin(absent) = complaint else { return None };
        let (port, pin) = board.pins().into_iter().find(|(_, pin)| pin.as_str() == absent)?;
        Some(Error::Input(format!(
            "the package {} has no I/O pin {pin}, which the board file gives for {port}: \
             mend that pin, or the package",
            board.package
        )))
    }
}

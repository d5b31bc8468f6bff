//! From a shell and its core to a bitstream, or only to the sources of one.

use super::Device;
use super::board::Board;
use super::family::{OpenTools, Toolchain};
use super::fit::{self, Shortfall};
use super::folder::{self, BuildFolder, PLAN, SCRIPT};
use super::recipe::{self, DRAFT, NETLIST, NEXTPNR_LOG, REPORT, Recipe, YOSYS_LOG};
use super::record::Record;
use super::shell::Shell;
use crate::core::Core;
use crate::design::Design;
use crate::error::{Error, Result};
use crate::support::files;
use crate::tools::nextpnr::{Complaint, Usage};
use crate::tools::{Failure, Program, Tool, Workspace};
use std::path::Path;

/// Where Yosys lists the files that it read, in the form of a Makefile's rule.
const DEPENDENCIES: &str = "nimhdl_top.d";

/// Writes the sources, the constraints and the scripts, and runs no tool. Returns their names.
pub fn write_sources(shell: &Shell, core: &Design, folder: &Path) -> Result<Vec<String>> {
    let (board, verilog) = (shell.board(), Shell::verilog_files(core));
    let mut sources = shell.sources(core);
    let script = match &board.device.family.toolchain {
        Toolchain::Open(tools) => {
            let programs = [recipe::yosys(tools, &verilog), tools.nextpnr, tools.packer]
                .map(Tool::likely_name);
            Recipe::new(board, tools, &verilog, core.is_generated()).script(board, tools, programs)
        }
        Toolchain::Vendor(vendor) => {
            sources.push((vendor.script_file.into(), (vendor.script)(board, &verilog)));
            recipe::vendor_script(vendor)
        }
    };
    let _claimed = BuildFolder::with_sources(folder, &sources, &core.inputs())?;
    folder::save(folder, PLAN, &Record::plan(shell, core, folder))?;
    files::write(&folder.join(SCRIPT), &script)?;
    Ok(sources.into_iter().map(|(name, _)| name).chain([SCRIPT.into()]).collect())
}

/// Leaves a bitstream in `folder` only if it fits and meets timing.
pub fn build(
    shell: &Shell,
    core: &Design,
    folder: &Path,
    announce: &dyn Fn(&str),
) -> Result<Usage> {
    let (board, tools) = (shell.board(), Flow::locate(shell.board().device)?);
    let claimed = BuildFolder::with_sources(folder, &shell.sources(core), &core.inputs())?;
    let mut record = Record::plan(shell, core, folder);
    let flow = Flow::new(board, tools, &record)?;

    announce("synthesising with Yosys");
    let recipe = flow.prepare(&claimed, &record)?;
    if let Err(shortfall) = flow.fit(core, &recipe, &claimed.workspace)? {
        announce("it does not fit; looking for a core that would");
        return Err(fit::explain(shell, core, shortfall, |it| flow.cells(it).ok()?));
    }
    flow.finish(&recipe, &claimed.workspace, &mut record, &fit::way_out(core), announce)
}

/// The same, from the sources in `folder` as they stand. Any `game` that the user has named must be
/// the one that they were written for.
pub fn build_edited(
    board: &Board,
    game: Option<(&Shell, &Design)>,
    folder: &Path,
    announce: &dyn Fn(&str),
) -> Result<(Record, Usage)> {
    let tools = Flow::locate(board.device)?;
    let (mut record, lock) = Record::plan_with_edits(board, folder)?;
    let listed = folder::listed_sources(folder);
    if game.is_some_and(|(shell, core)| folder::checksums_of(&shell.sources(core)) != listed) {
        return Err(Error::Input(format!(
            "{} holds the sources of another game than these flags give, and --keep-edits would \
             build those: pass only --board and --out with it, or leave it out",
            folder.display()
        )));
    }
    // The plan may have come from the record, which is about to be removed.
    folder::save(folder, PLAN, &record)?;
    let claimed = BuildFolder::as_it_stands(folder, lock)?;
    let (flow, workspace) = (Flow::new(board, tools, &record)?, &claimed.workspace);

    announce("synthesising with Yosys");
    let recipe = flow.prepare(&claimed, &record)?;
    let arguments = [&["-E".into(), DEPENDENCIES.into()], &recipe.synthesise[..]].concat();
    let synthesis = workspace.job(&flow.yosys, &arguments, YOSYS_LOG);
    synthesis.making(&[NETLIST, DEPENDENCIES]).finish()?.map_err(|failure| {
        let (said, folder) = (Error::from(failure), folder.display());
        Error::Input(format!("{said}\n  mend the sources in {folder}, and pass --keep-edits again"))
    })?;
    // An edit may include a file of its own, or read a table.
    let rule = workspace.read(DEPENDENCIES)?;
    workspace.remove(&[DEPENDENCIES])?;
    let read = rule.split_once(": ").and_then(|(_, read)| shlex::split(read)).unwrap_or_default();
    let added = read.iter().filter(|name| folder::is_plain(name) && !listed.contains_key(*name));
    record.edits.extend(folder::checksums(folder, added));

    let way_out = "make your edit smaller, and pass --keep-edits again";
    let Usage { logic_cells, logic_cells_available, .. } = flow.count(&recipe, workspace)?;
    if logic_cells > logic_cells_available {
        return Err(Error::Failed(format!(
            "the game does not fit the {}: it needs {logic_cells} logic cells, and there are \
             {logic_cells_available}: {way_out}",
            board.name
        )));
    }
    let usage = flow.finish(&recipe, workspace, &mut record, way_out, announce)?;
    Ok((record, usage))
}

/// The tools that build for one board.
struct Flow<'a> {
    board: &'a Board,
    tools: &'static OpenTools,
    yosys: Program,
    nextpnr: Program,
    packer: Program,
}

impl<'a> Flow<'a> {
    /// Runs nothing, so a build that lacks a tool has touched nothing.
    fn locate(device: Device) -> Result<&'static OpenTools> {
        let tools = device.open_tools()?;
        for tool in [tools.yosys, tools.nextpnr, tools.packer] {
            tool.locate()?;
        }
        Ok(tools)
    }

    fn new(board: &'a Board, tools: &'static OpenTools, record: &Record) -> Result<Self> {
        let yosys = recipe::yosys(tools, record.listed_verilog()?).find()?;
        let nextpnr = tools.nextpnr.find()?;
        Ok(Self { board, tools, yosys, nextpnr, packer: tools.packer.find()? })
    }

    fn usage(&self, workspace: &Workspace) -> Result<Usage> {
        Usage::read(workspace, NETLIST, REPORT, &self.tools.vocabulary)
    }

    /// Saves the plan and the script, with which the build can be repeated.
    fn prepare(&self, folder: &BuildFolder, plan: &Record) -> Result<Recipe> {
        let recipe =
            Recipe::new(self.board, self.tools, plan.listed_verilog()?, plan.is_all_generated());
        let programs = [&self.yosys, &self.nextpnr, &self.packer].map(Program::name);
        folder::save(&folder.path, PLAN, plan)?;
        files::write(&folder.path.join(SCRIPT), &recipe.script(self.board, self.tools, programs))?;
        Ok(recipe)
    }

    /// The logic cells that a shell takes around a generated core, if it fits.
    fn cells(&self, shell: &Shell) -> Result<Option<usize>> {
        let core = Design::generated(&Core::new(shell.spec()).check()?);
        let workspace = Workspace::temporary()?;
        shell.sources(&core).iter().try_for_each(|(name, text)| workspace.write(name, text))?;
        let recipe = Recipe::new(self.board, self.tools, &Shell::verilog_files(&core), true);
        Ok(self.fit(&core, &recipe, &workspace)?.ok())
    }

    /// Synthesises the game around `core`, and gives its logic cells if it fits.
    fn fit(
        &self,
        core: &Design,
        recipe: &Recipe,
        workspace: &Workspace,
    ) -> Result<std::result::Result<usize, Shortfall>> {
        let available = self.board.device.part.logic_cells;
        let registers = if core.is_generated() { Core::new(&core.spec).state_bits() } else { 0 };
        // Yosys would take minutes to say so.
        if registers > available {
            return Ok(Err(Shortfall::Registers(registers)));
        }
        let synthesis = workspace.job(&self.yosys, &recipe.synthesise, YOSYS_LOG);
        synthesis.making(&[NETLIST]).finish()?.map_err(|failure| core.blame(workspace, failure))?;
        let cells = self.count(recipe, workspace)?.logic_cells;
        Ok(if cells > available { Err(Shortfall::Cells(cells)) } else { Ok(cells) })
    }

    /// Counts the cells without placing them.
    fn count(&self, recipe: &Recipe, workspace: &Workspace) -> Result<Usage> {
        let count = workspace.job(&self.nextpnr, &recipe.count, NEXTPNR_LOG);
        if let Err(failure) = count.making(&[REPORT]).finish()? {
            return Err(self.absent_pin(&failure).unwrap_or_else(|| failure.into()));
        }
        self.usage(workspace)
    }

    /// From the netlist to the bitstream. `way_out` is the advice for a design that is too slow or
    /// too crowded.
    fn finish(
        &self,
        recipe: &Recipe,
        workspace: &Workspace,
        record: &mut Record,
        way_out: &str,
        announce: &dyn Fn(&str),
    ) -> Result<Usage> {
        announce("placing and routing with nextpnr");
        let place = workspace.job(&self.nextpnr, &recipe.place, NEXTPNR_LOG);
        if let Err(failure) = place.making(&[recipe.layout, REPORT]).finish()? {
            workspace.remove(&[recipe.layout])?;
            return Err(self.why_not_placed(workspace, failure, way_out));
        }
        let usage = self.usage(workspace)?;

        announce("packing the bitstream");
        let log = recipe::packer_log(self.tools);
        workspace.job(&self.packer, &recipe.pack, &log).making(&[DRAFT]).run()?;
        record.publish(self.board, &workspace.path(DRAFT)).map(|()| usage)
    }

    fn why_not_placed(&self, workspace: &Workspace, failure: Failure, way_out: &str) -> Error {
        let clock = self.board.game_clock();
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
    fn absent_pin(&self, failure: &Failure) -> Option<Error> {
        let board = self.board;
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

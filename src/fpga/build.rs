//! From a shell and its core to a bitstream, or only to the sources of one.

use super::board::Board;
use super::family::{OpenTools, Toolchain};
use super::fit::{self, Shortfall};
use super::folder::{self, BuildFolder, PLAN, SCRIPT};
use super::recipe::{self, DRAFT, NEXTPNR_LOG, Recipe, YOSYS_LOG};
use super::record::Record;
use super::shell::Shell;
use crate::design::Design;
use crate::error::{Error, Result};
use crate::spec::Spec;
use crate::support::{checksums, files, progress};
use crate::tools::nextpnr::{self, NETLIST, REPORT, Usage};
use crate::tools::{Failure, Program, Tool, Workspace};
use std::path::Path;

/// Where Yosys lists the files that it read, in the form of a Makefile's rule.
const DEPENDENCIES: &str = "nimhdl_top.d";

pub enum Built {
    Bitstream(Usage),
    /// The files' names.
    Sources(Vec<String>),
}

/// Writes the sources, the constraints and the scripts, and runs no tool.
pub fn write_sources(shell: &Shell, core: &Design, folder: &Path) -> Result<(Record, Built)> {
    let (board, verilog) = (&shell.board, Shell::verilog_files(core));
    let (toolchain, mut sources) = (&board.device.family.toolchain, shell.sources(core));
    if let Toolchain::Vendor(vendor) = toolchain {
        sources.push((vendor.script_file.into(), (vendor.script)(&board.target(), &verilog)));
    }
    let _claimed = BuildFolder::with_sources(folder, &sources, &core.inputs())?;
    let plan = Record::plan(shell, core, folder);
    let script = match toolchain {
        Toolchain::Open(tools) => {
            let programs = [recipe::yosys(tools, &verilog), tools.nextpnr, tools.packer]
                .map(Tool::likely_name);
            Recipe::new(board, tools, &verilog, plan.is_all_generated())
                .script(board, tools, programs)
        }
        Toolchain::Vendor(vendor) => recipe::vendor_script(vendor),
    };
    checksums::save(folder, PLAN, &plan)?;
    files::write(&folder.join(SCRIPT), &script)?;
    let names = sources.into_iter().map(|(name, _)| name).chain([SCRIPT.into()]);
    Ok((plan, Built::Sources(names.collect())))
}

/// Leaves a bitstream in `folder` only if it fits and meets timing.
pub fn build(shell: &Shell, core: &Design, folder: &Path) -> Result<(Record, Built)> {
    let tools = locate(&shell.board)?;
    let claimed = BuildFolder::with_sources(folder, &shell.sources(core), &core.inputs())?;
    let plan = Record::plan(shell, core, folder);
    let flow = Flow::prepare(&shell.board, tools, &plan, &claimed.workspace)?;

    progress::step("synthesising with Yosys");
    if let Err(shortfall) = flow.fit(core)? {
        progress::step("it does not fit; looking for a core that would");
        let cells = |spec: &Spec| flow.cells(shell, spec).ok()?;
        return Err(fit::explain(&shell.board, core, shortfall, cells));
    }
    flow.finish(plan, &fit::way_out(core))
}

/// The same, from the sources in `folder` as they stand. Any `game` that the user has named must be
/// the one that they were written for.
pub fn build_edited(
    board: &Board,
    game: Option<(&Shell, &Design)>,
    folder: &Path,
) -> Result<(Record, Built)> {
    let tools = locate(board)?;
    let (mut record, lock) = Record::plan_with_edits(board, folder)?;
    let listed = folder::listed_sources(folder);
    if game.is_some_and(|(shell, core)| checksums::of_texts(&shell.sources(core)) != listed) {
        return Err(Error::Input(format!(
            "{} holds the sources of another game than these flags give, and --keep-edits would \
             build those: pass only --board and --out with it, or leave it out",
            folder.display()
        )));
    }
    // The plan may have come from the record, which is about to be removed.
    checksums::save(folder, PLAN, &record)?;
    let claimed = BuildFolder::as_it_stands(folder, lock)?;
    let workspace = &claimed.workspace;
    let flow = Flow::prepare(board, tools, &record, workspace)?;

    progress::step("synthesising with Yosys");
    let arguments = [&["-E".into(), DEPENDENCIES.into()], &flow.recipe.synthesise[..]].concat();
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
    record.edits.extend(checksums::of_files(folder, added));

    let way_out = "make your edit smaller, and pass --keep-edits again";
    let Usage { logic_cells, logic_cells_available, .. } = flow.count()?;
    if logic_cells > logic_cells_available {
        return Err(Error::Failed(format!(
            "the game does not fit the {}: it needs {logic_cells} logic cells, and there are \
             {logic_cells_available}: {way_out}",
            board.name
        )));
    }
    flow.finish(record, way_out)
}

/// Runs nothing, so a build that lacks a tool has touched nothing.
fn locate(board: &Board) -> Result<&'static OpenTools> {
    let tools = board.device.open_tools()?;
    for tool in [tools.yosys, tools.nextpnr, tools.packer] {
        tool.locate()?;
    }
    Ok(tools)
}

/// The tools of one build, with their arguments and the folder that they run in.
#[derive(Clone)]
struct Flow<'a> {
    board: &'a Board,
    tools: &'static OpenTools,
    yosys: Program,
    nextpnr: Program,
    packer: Program,
    recipe: Recipe,
    workspace: &'a Workspace,
}

impl<'a> Flow<'a> {
    /// Also saves the plan and the script, with which the build can be repeated.
    fn prepare(
        board: &'a Board,
        tools: &'static OpenTools,
        plan: &Record,
        workspace: &'a Workspace,
    ) -> Result<Self> {
        let verilog = plan.listed_verilog()?;
        let yosys = recipe::yosys(tools, verilog).find()?;
        let (nextpnr, packer) = (tools.nextpnr.find()?, tools.packer.find()?);
        let recipe = Recipe::new(board, tools, verilog, plan.is_all_generated());
        let programs = [&yosys, &nextpnr, &packer].map(Program::name);
        checksums::save(&plan.folder, PLAN, plan)?;
        files::write(&workspace.path(SCRIPT), &recipe.script(board, tools, programs))?;
        Ok(Self { board, tools, yosys, nextpnr, packer, recipe, workspace })
    }

    /// The logic cells that a shell takes around a generated core, if it fits.
    fn cells(&self, shell: &Shell, spec: &Spec) -> Result<Option<usize>> {
        let (core, workspace) = (Design::generated(spec)?, &Workspace::temporary()?);
        shell.sources(&core).iter().try_for_each(|(name, text)| workspace.write(name, text))?;
        let recipe = Recipe::new(self.board, self.tools, &Shell::verilog_files(&core), true);
        Ok(Flow { recipe, workspace, ..self.clone() }.fit(&core)?.ok())
    }

    /// Synthesises the game around `core`, and gives its logic cells if it fits.
    fn fit(&self, core: &Design) -> Result<std::result::Result<usize, Shortfall>> {
        let (workspace, available) = (self.workspace, self.board.device.part.logic_cells);
        // Yosys would take minutes to say so.
        if core.handling.flip_flops > available {
            return Ok(Err(Shortfall::Registers(core.handling.flip_flops)));
        }
        let synthesis = workspace.job(&self.yosys, &self.recipe.synthesise, YOSYS_LOG);
        synthesis.making(&[NETLIST]).finish()?.map_err(|failure| core.blame(workspace, failure))?;
        let cells = self.count()?.logic_cells;
        Ok(if cells > available { Err(Shortfall::Cells(cells)) } else { Ok(cells) })
    }

    /// Counts the cells without placing them.
    fn count(&self) -> Result<Usage> {
        let count = self.workspace.job(&self.nextpnr, &self.recipe.count, NEXTPNR_LOG);
        if let Err(failure) = count.making(&[REPORT]).finish()? {
            return Err(self.absent_pin(&failure).unwrap_or_else(|| failure.into()));
        }
        Usage::read(self.workspace, &self.tools.vocabulary)
    }

    /// From the netlist to the bitstream. `way_out` is the advice for a design that is too slow or
    /// too crowded.
    fn finish(&self, mut record: Record, way_out: &str) -> Result<(Record, Built)> {
        let Self { recipe, workspace, .. } = self;
        progress::step("placing and routing with nextpnr");
        let place = workspace.job(&self.nextpnr, &recipe.place, NEXTPNR_LOG);
        if let Err(failure) = place.making(&[recipe.layout, REPORT]).finish()? {
            workspace.remove(&[recipe.layout])?;
            return Err(self.why_not_placed(failure, way_out));
        }
        let usage = Usage::read(workspace, &self.tools.vocabulary)?;

        progress::step("packing the bitstream");
        let log = recipe::packer_log(self.tools);
        workspace.job(&self.packer, &recipe.pack, &log).making(&[DRAFT]).run()?;
        record.publish(self.tools, &workspace.path(DRAFT))?;
        Ok((record, Built::Bitstream(usage)))
    }

    fn why_not_placed(&self, failure: Failure, way_out: &str) -> Error {
        let clock = self.board.game_clock();
        match Usage::read(self.workspace, &self.tools.vocabulary).ok().and_then(|it| it.fmax_mhz) {
            Some(reached) if reached <= clock.mhz() => Error::Failed(format!(
                "the design misses timing: it reaches {reached:.1} MHz, and the game's clock is \
                 {clock}: {way_out}\n  the slowest path is in {}",
                self.workspace.keep(NEXTPNR_LOG).display()
            )),
            _ if nextpnr::is_too_full(&failure) => {
                let said = Error::from(failure);
                Error::Failed(format!("{said}\n  the device is too full: {way_out}"))
            }
            _ => failure.into(),
        }
    }

    /// Only nextpnr knows which pins a package has.
    fn absent_pin(&self, failure: &Failure) -> Option<Error> {
        let (cause, before) = (failure.cause(), self.tools.vocabulary.absent_pin);
        let (absent, _) = cause.split_once(before)?.1.split_once(['\'', ' '])?;
        let (port, pin) = self.board.pins().into_iter().find(|(_, pin)| pin.as_str() == absent)?;
        Some(Error::Input(format!(
            "the package {} has no I/O pin {pin}, which the board file gives for {port}: \
             mend that pin, or the package",
            self.board.package
        )))
    }
}

//! The proof that an iCE40 bitstream equals the Verilog of a build.
//!
//! Both become gates, with their block RAMs cut out. Equal RAMs that are given equal inputs give
//! equal words, so it is enough that the rest agrees whatever words they give.

mod circuit;
mod decompiled;
mod pairing;
mod pins;

use crate::error::{Error, Result};
use crate::fpga::board::Board;
use crate::fpga::family::ice40::{self, Decompiler};
use crate::fpga::recipe;
use crate::fpga::record::Record;
use crate::fpga::routed::Netlist;
use crate::support::files;
use crate::tools::{Program, Tool, Workspace};
use circuit::Circuit;
use pairing::Pairings;
use std::path::Path;

/// Induction proves every sound build that has been tried. PDR only tells "refuted" from
/// "undecided", and finds little that it has not found by then.
const PDR_SECONDS: u32 = 10;

pub enum Verdict {
    Proved,
    /// How they differ.
    Refuted(String),
    Undecided,
}

/// Of `bitstream`, against the build in `folder`, of which `record` is the record.
pub fn prove(
    board: &Board,
    (folder, record): (&Path, &Record),
    bitstream: &Path,
    announce: &dyn Fn(&str),
) -> Result<Verdict> {
    let (tools, bits) = (board.device.open_tools()?, files::read(bitstream)?);
    if !(tools.is_whole)(&bits) {
        let file = bitstream.display();
        return Err(Error::Input(format!("{file} is no whole iCE40 bitstream: give a .bin")));
    }
    let verilog = record.listed_verilog()?;
    let (yosys, abc) = (recipe::yosys(tools, verilog).find()?, Tool::YOSYS_ABC.find()?);
    let (decompiler, workspace) = (Decompiler::find()?, Workspace::temporary()?);
    record.copy_sources(&workspace)?;
    let placed = Netlist::read(folder)?;

    announce("unpacking the bitstream");
    if let Some(fault) = decompiled::decompile(board, &placed, &bits, &decompiler, &workspace)? {
        return Ok(Verdict::Refuted(fault));
    }
    let chip = match Circuit::of_bitstream(&yosys, &workspace)? {
        Ok(chip) => chip,
        Err(fault) => return Ok(Verdict::Refuted(fault)),
    };
    announce("reading the Verilog");
    let synthesis = recipe::synthesis(board, tools, record.is_all_generated());
    let reference = Circuit::of_sources(&yosys, &workspace, &synthesis, verilog)?;
    if let Some(port) = reference.pins().symmetric_difference(&chip.pins()).next() {
        return Ok(Verdict::Refuted(format!("only one of them has the {port}")));
    }

    announce("comparing them with ABC");
    workspace.write("reference.blif", &reference.blif)?;
    let compare = |pairing: &[(String, String)], effort: &str| {
        workspace.write("paired.blif", chip.renamed(pairing))?;
        solve(&abc, &workspace, effort)
    };
    match Pairings::of(&reference.rams, &chip.rams, &placed) {
        Pairings::None(ram) => Ok(Verdict::Refuted(format!(
            "their block RAMs differ in number, mode or contents: {ram} has no equal"
        ))),
        Pairings::AsPlaced(pairing) => compare(&pairing, &format!("pdr -T {PDR_SECONDS}")),
        // A difference under a guess refutes only the guess.
        Pairings::Guessed(pairings) => {
            for pairing in pairings {
                if let Verdict::Proved = compare(&pairing, "pdr -F 2")? {
                    return Ok(Verdict::Proved);
                }
            }
            Ok(Verdict::Undecided)
        }
    }
}

/// Refuses a board whose bitstreams cannot be read back.
pub fn admit(board: &Board) -> Result<()> {
    match ice40::is_on(board) {
        true => Ok(()),
        false => Err(Error::Input(format!(
            "only an iCE40's bitstream can be proved, and the {} has an FPGA of the {} family: \
             `nimhdl prove` without --board proves its core",
            board.name, board.device.family.name
        ))),
    }
}

/// Induction merges the signals that always agree, and `effort` is spent on what is left.
fn solve(abc: &Program, workspace: &Workspace, effort: &str) -> Result<Verdict> {
    let script = format!("miter reference.blif paired.blif; scorr; {effort}; write_status status");
    // ABC exits with 0 when a command fails, so only a new result counts.
    workspace.job(abc, &["-s", "-q", &script], "abc.log").making(&["status"]).run()?;
    Ok(match workspace.read("status")?.split(' ').next() {
        Some("snl_UNSAT") => Verdict::Proved,
        Some("snl_SAT") => Verdict::Refuted(
            "some inputs and RAM words make them differ, at a pin or at a block RAM".into(),
        ),
        _ => Verdict::Undecided,
    })
}

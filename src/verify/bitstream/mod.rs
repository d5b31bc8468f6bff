//! The proof that an iCE40 bitstream equals the Verilog of a build.
//!
//! Both become gates, with their block RAMs cut out. Equal RAMs that are given equal inputs give
//! equal words, so it is enough that the rest agrees whatever words they give.

mod circuit;
mod decompiled;
mod pairing;
mod pins;

use super::report::{Report, Verdict};
use crate::error::{Error, Result};
use crate::fpga::board::Board;
use crate::fpga::family::ice40;
use crate::fpga::record::Record;
use crate::fpga::{recipe, routed};
use crate::support::{files, progress};
use crate::tools::abc::{Abc, Status};
use crate::tools::{Tool, Workspace};
use circuit::Circuit;
use pairing::Pairings;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// Induction proves every sound build that has been tried. PDR only tells "refuted" from
/// "undecided", and finds little that it has not found by then.
const PDR_SECONDS: u32 = 10;

const NOT_COVERED: &str = "the proof does not cover timing, or whether the Verilog is right";

/// Proves `bitstream`, or else the build's own, against the build in `folder`. `draft` is given
/// each new state of the report, for use if the proof is stopped.
pub fn prove(
    board: &Board,
    folder: &Path,
    bitstream: Option<PathBuf>,
    deadline: Instant,
    draft: &dyn Fn(Report),
) -> Result<Report> {
    let mut report = Report::default();
    report.note("board", &board.name);
    draft(report.clone());
    if !ice40::has(board.device) {
        return Err(Error::Input(format!(
            "only an iCE40's bitstream can be proved, and the {} has an FPGA of the {} family: \
             `nimhdl prove` without --board proves its core",
            board.name, board.device.family.name
        )));
    }
    let record = Record::find(board, folder)?;
    let bitstream = bitstream.unwrap_or(record.bitstream.clone());
    report.core.name = Some(record.core.clone());
    report.note("bitstream", bitstream.to_string_lossy());
    report.warnings.push(NOT_COVERED.into());
    draft(report.clone());

    let (file, verilog) = (bitstream.display(), format!("the Verilog in {}", folder.display()));
    let (result, line) = match compare(board, &record, &bitstream, deadline) {
        Ok(true) => (Verdict::Proved, format!("equals {verilog}, on every pin and every clock")),
        Ok(false) => (
            Verdict::Undecided,
            format!(
                "is neither proved equal to {verilog} nor refuted. Most often that is a \
                 difference too deep to find: do not trust it, and build again"
            ),
        ),
        Err(Error::Failed(difference)) => {
            (Verdict::Refuted, format!("is not {verilog}: {difference}"))
        }
        Err(error) => return Err(error),
    };
    report.conclude(result, [format!("{file} {line}")]);
    Ok(report)
}

/// Whether the two are proved equal. Each step reports a difference as an `Error::Failed`.
fn compare(board: &Board, record: &Record, bitstream: &Path, deadline: Instant) -> Result<bool> {
    let (tools, bits) = (board.device.open_tools()?, files::read(bitstream)?);
    if !(tools.is_whole)(&bits) {
        let file = bitstream.display();
        return Err(Error::Input(format!("{file} is no whole iCE40 bitstream: give a .bin")));
    }
    let verilog = record.listed_verilog()?;
    let (yosys, abc) = (recipe::yosys(tools, verilog).find()?, Tool::YOSYS_ABC.find()?);
    let workspace = Workspace::temporary()?;
    record.copy_sources(&workspace)?;
    let placed = routed::read(&record.folder)?;

    progress::step("unpacking the bitstream");
    decompiled::decompile(board, &placed, &bits, &workspace)?;
    let chip = Circuit::of_bitstream(&yosys, &workspace)?;
    progress::step("reading the Verilog");
    // The word-level half of synthesis chooses the block RAMs.
    let reading = recipe::word_level(&recipe::synthesis(board, tools, record.is_all_generated()));
    let reference = Circuit::read(&yosys, &workspace, &reading, verilog, |failure| failure.into())?;
    if let Some(port) = reference.pins().symmetric_difference(&chip.pins()).next() {
        return Err(Error::Failed(format!("only one of them has the {port}")));
    }

    progress::step("comparing them with ABC");
    workspace.write("reference.blif", &reference.blif)?;
    let abc = Abc { program: &abc, workspace: &workspace, deadline };
    // Induction merges the signals that always agree, and `engine` works on what is left.
    let solve = |pairing: &[(String, String)], engine: &str| {
        workspace.write("paired.blif", chip.renamed(pairing))?;
        let script = format!("miter reference.blif paired.blif; scorr; {engine}");
        abc.status("abc", &script, Duration::MAX)
    };
    match Pairings::of(&reference.rams, &chip.rams, &placed)? {
        Pairings::AsPlaced(pairing) => match solve(&pairing, &format!("pdr -T {PDR_SECONDS}"))? {
            Status::Satisfiable(_) => Err(Error::Failed(
                "some inputs and RAM words make them differ, at a pin or at a block RAM".into(),
            )),
            status => Ok(status == Status::Unsatisfiable),
        },
        // A difference under a guessed pairing refutes only the guess.
        Pairings::Guessed(pairings) => {
            for pairing in pairings {
                if solve(&pairing, "pdr -F 2")? == Status::Unsatisfiable {
                    return Ok(true);
                }
            }
            Ok(false)
        }
    }
}

//! Running a programmer, and reading what it says. Each of them exits with 0 after some failures.

use super::board::{Board, Dfu, Loader, Programmer};
use super::family::ice40;
use crate::error::{Error, Result};
use crate::tools::{self, Program};
use regex::regex;
use std::ffi::OsString;
use std::fmt::Display;
use std::path::{self, Path};
use std::process::Command;
use std::time::{Duration, Instant};

/// dfu-util prints this after a good download. The bootloader then often leaves the bus before the
/// reset has ended, and dfu-util reports that as an error.
const DFU_RESET: &str = "Resetting USB to switch back";

/// The arguments that load `bitstream`, with the user's `extra` ones. They never select a device
/// by its USB description, because that differs between batches of one board.
pub fn arguments(
    programmer: Programmer,
    board: &Board,
    extra: &[String],
    bitstream: &Path,
) -> Result<Vec<OsString>> {
    let lacks = |example: &str| {
        let name = programmer.tool().name;
        Error::Input(format!("{name} needs a line in the board's file, like {name} = {example}"))
    };
    let (choices, before_file) = match (programmer, &board.loader) {
        (Programmer::Iceprog | Programmer::Icesprog, _) if !ice40::has(board.device) => {
            return Err(Error::Input(format!(
                "{} is only for an iCE40: choose another programmer",
                programmer.tool().name
            )));
        }
        (Programmer::Iceprog | Programmer::Icesprog, _) => (vec![], None),
        (Programmer::Tinyprog, _) => (vec![], Some("-p")),
        (Programmer::DfuUtil, _) => {
            // With no device named, it would write to whichever it finds.
            let Dfu { device, alt } =
                board.dfu.as_ref().ok_or_else(|| lacks("{ device = \"1d50:6146\", alt = 0 }"))?;
            // `-R` makes the bootloader start the bitstream afterwards.
            let reset = vec!["-R".into()];
            (vec![option("-d", Some(device)), option("-a", alt.as_ref()), reset], Some("-D"))
        }
        (Programmer::OpenFpgaLoader, Some(Loader { board, cable })) => {
            (vec![option("-b", board.as_ref()), option("-c", cable.as_ref())], None)
        }
        (Programmer::OpenFpgaLoader, None) if ice40::has(board.device) => {
            (vec![option("-b", Some("ice40_generic"))], None)
        }
        (Programmer::OpenFpgaLoader, None) => {
            return Err(lacks("{ board = \"ulx3s\" }, or { cable = \"ft2232\" }"));
        }
    };
    let words = [choices.concat(), extra.into(), Vec::from_iter(before_file.map(String::from))];
    // Absolute, so that it cannot be taken for an option.
    let file = path::absolute(bitstream).unwrap_or(bitstream.into());
    Ok(words.concat().into_iter().map(OsString::from).chain([file.into()]).collect())
}

fn option(flag: &str, value: Option<impl ToString>) -> Vec<String> {
    value.map(|value| vec![flag.into(), value.to_string()]).unwrap_or_default()
}

/// Whether the game goes only to the FPGA's own memory, and is lost with its power.
pub fn is_volatile(programmer: Programmer, board: &Board, extra: &[String]) -> bool {
    let asks_for_flash = extra.iter().any(|word| word == "-f" || word == "--write-flash");
    programmer == Programmer::OpenFpgaLoader && !ice40::has(board.device) && !asks_for_flash
}

/// Repeats what a programmer has `said` of writing `core`, and claims no more.
pub fn reported(programmer: Programmer, said: &str, core: &str) -> Result<String> {
    let name = programmer.tool().name;
    // openFPGALoader lists the flags of the FPGA's status register on indented lines. It does so
    // before it writes, so a flag such as "CRC Error" is about the old image.
    let is_flag =
        |line: &&str| programmer == Programmer::OpenFpgaLoader && line.starts_with(['\t', ' ']);
    let said = said.split_once(DFU_RESET).map_or(said, |(before, _)| before);
    let lines = || said.split(['\r', '\n']).filter(|line| !is_flag(line)).map(str::trim);
    let has = |start: &str| lines().any(|line| line.starts_with(start));
    if has("Usage:") || has("usage:") {
        let cause = "only printed its usage, and wrote nothing: check the arguments after --";
        return Err(Error::Input(format!("{name} {cause}")));
    }
    // `started` is the last level reported for the pin CDONE, which a configured FPGA drives high.
    let (wrote, started) = match programmer {
        Programmer::Iceprog => {
            let level = lines().filter_map(|line| line.strip_prefix("cdone: ")).next_back();
            (has("programming.."), level.map(|level| level == "high"))
        }
        Programmer::Icesprog => (has("write flash") && has("done"), None),
        Programmer::OpenFpgaLoader => match said.rsplit_once("Wait for CDONE") {
            Some((_, outcome)) => (said.contains("Parse file"), Some(outcome.contains("DONE"))),
            // Through JTAG: the bar of a step that writes has filled.
            None => {
                let steps = ["Loading", "Load SRAM", "Flash SRAM", "Writing", "write Flash"];
                let is_writing = |line: &str| steps.iter().any(|step| line.contains(step));
                (lines().any(|line| is_writing(line) && line.contains("100.00%")), None)
            }
        },
        Programmer::DfuUtil => (has("Download done."), None),
        Programmer::Tinyprog => (has("Success!"), None),
    };
    // A colour's escape may come right before the word. dfu-util says "no error" when all is well.
    let failure = regex!(r"(^|[ .!:]|\x1b\[[\d;]*m)(fail(ed|ure)?|error|aborting)($|[ .!:\x1b])");
    let reports_failure =
        |line: &&str| failure.is_match(&line.to_lowercase().replace("no error condition", ""));
    match (wrote, started, lines().find(reports_failure)) {
        (true, Some(false), _) => Err(Error::Tool(format!(
            "{name} wrote the bitstream, but the FPGA did not start (CDONE is low): check that \
             --board is this board, and that its jumpers let the FPGA read its flash"
        ))),
        (.., Some(line)) => Err(failed(name, line.escape_debug())),
        (true, Some(true), _) => {
            Ok(format!("{name} says that it wrote {core}, and that the FPGA started."))
        }
        (true, None, _) => Ok(format!("{name} says that it wrote {core}.")),
        (false, ..) => Ok(format!("{name} ended without saying that it wrote {core}.")),
    }
}

/// Runs a programmer, and copies all that it prints to standard error.
/// Returns that output, unless the exit status shows a failure.
pub fn run(program: &Program, arguments: &[OsString], limit: Duration) -> Result<String> {
    let (started, mut command) = (Instant::now(), Command::new(&program.path));
    command.args(arguments);
    match tools::output(command, limit, true).map_err(|cause| program.cannot_run(&cause))? {
        None => Err(program.tool.out_of_time(started.elapsed())),
        Some((status, said)) if status.success() || said.contains(DFU_RESET) => Ok(said),
        Some((status, _)) => Err(failed(program.tool.name, status)),
    }
}

fn failed(name: &str, how: impl Display) -> Error {
    Error::Tool(format!(
        "{name} failed ({how}): check that the board is plugged in, that no terminal program has it \
         open, and that you may use its USB device"
    ))
}

#[cfg(test)]
mod tests;

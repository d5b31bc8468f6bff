//! From a bitstream to Verilog, with checks of the settings that the Verilog would not show.

use super::pins;
use crate::error::{Error, Result};
use crate::fpga::board::Board;
use crate::fpga::family::ice40::{self, DECOMPILED, UNPACKED};
use crate::tools::yosys::Module;
use crate::tools::{Tool, Workspace};

/// Writes `DECOMPILED`. Fails if the settings alone show that the bitstream is wrong.
pub fn decompile(board: &Board, placed: &Module, bits: &[u8], workspace: &Workspace) -> Result<()> {
    let fault = |text: &str| Err(Error::Failed(text.into()));
    match ice40::unpack(bits, workspace)? {
        Err(failure) if failure.said.contains("CRC") => return fault("it fails its own CRC"),
        outcome => outcome?,
    }
    // IceStorm names a die by the end of its devices' names, like 1k.
    let (text, die) = (workspace.read(UNPACKED)?, &board.device.name()[2..]);
    if !text.lines().any(|line| line.strip_prefix(".device ") == Some(die)) {
        return fault("it is for another device");
    }
    pins::check(board, placed, &text)?;
    if lacks_a_column_buffer(workspace)? {
        return fault("a global net does not reach a tile that uses it");
    }

    // `-R` checks the inputs' buffers, but takes their enables to be active low, as on the 1k.
    if die != "1k" {
        workspace.write(UNPACKED, with_input_enables_inverted(&text))?;
    }
    match ice40::decompile(&board.target(), &["-R"], workspace)? {
        Err(failure) if failure.said.contains("in iocells_inbufs") => {
            return fault("the buffer of an input is off");
        }
        outcome => outcome?,
    }
    match workspace.read(DECOMPILED)?.contains("// IO Cell") {
        true => fault("a pin is not set up as a plain input or output"),
        false => Ok(()),
    }
}

fn lacks_a_column_buffer(workspace: &Workspace) -> Result<bool> {
    const LOG: &str = "icebox_colbuf.log";
    let checker = Tool::ICEBOX_COLBUF.find()?;
    // It also fails for buffers that are on and unused, as nextpnr leaves them.
    match workspace.job(&checker, &["-c", UNPACKED], LOG).making(&[LOG]).finish()? {
        Err(failure) if !failure.said.contains("correct driver bits") => Err(failure.into()),
        _ => Ok(workspace.read(LOG)?.contains("Missing driver")),
    }
}

/// The input enables are in column 3 of an I/O tile's rows 6 and 9.
fn with_input_enables_inverted(unpacked: &str) -> String {
    let mut lines = Vec::from_iter(unpacked.lines().map(String::from));
    let tiles = unpacked.lines().enumerate().filter(|(_, line)| line.starts_with(".io_tile"));
    for row in tiles.flat_map(|(heading, _)| [heading + 1 + 6, heading + 1 + 9]) {
        let inverted = if &lines[row][3..4] == "0" { "1" } else { "0" };
        lines[row].replace_range(3..4, inverted);
    }
    lines.join("\n") + "\n"
}

//! A virtual board's serial port, as a pseudo-terminal.

use super::VirtualBoard;
use crate::error::{Error, Result};
use serialport::{SerialPort, TTYPort};
use std::fmt::Display;
use std::io::{ErrorKind, Read, Write};
use std::time::Duration;

/// The bytes, or idle byte times, that are simulated between two looks at the terminal.
const SLICE: usize = 8;
/// After this many silent slices, 20 ms, nothing more happens until the user types.
const SLICES_UNTIL_IDLE: usize = 30;
const IDLE_WAIT: Duration = Duration::from_secs(60);

fn failed(cause: impl Display) -> Error {
    Error::Tool(format!("the pseudo-terminal failed: {cause}"))
}

/// Opens a terminal, tells `announce` its path, and then serves it for ever.
pub fn serve(mut board: VirtualBoard, announce: impl FnOnce(&str) -> Result<()>) -> Result<()> {
    // Their end is held open too, so that programs can come and go.
    let (mut ours, theirs) = TTYPort::pair().map_err(failed)?;
    announce(&theirs.name().unwrap_or_default())?;
    // Let the power-on reset end first, or the first bytes typed would be lost.
    board.wait(SLICE)?;
    let mut silent = 0;
    loop {
        let mut typed = [0; SLICE];
        let patience = if silent < SLICES_UNTIL_IDLE { Duration::ZERO } else { IDLE_WAIT };
        ours.set_timeout(patience).map_err(failed)?;
        let count = match ours.read(&mut typed) {
            Err(cause) if cause.kind() == ErrorKind::TimedOut => 0,
            read => read.map_err(failed)?,
        };
        match count {
            0 => board.wait(SLICE)?,
            _ => board.send(&typed[..count])?,
        }
        let sent = std::mem::take(&mut board.received);
        silent = if count + sent.len() == 0 { silent + 1 } else { 0 };

        // As on a wire, what nobody reads is lost.
        ours.set_timeout(Duration::ZERO).map_err(failed)?;
        match ours.write_all(&sent) {
            Err(cause) if cause.kind() != ErrorKind::TimedOut => return Err(failed(cause)),
            _ => {}
        }
    }
}

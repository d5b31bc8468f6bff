//! A virtual board's serial port, as a pseudo-terminal.

use super::VirtualBoard;
use crate::error::{Error, Result};
use serialport::{SerialPort, TTYPort};
use std::convert::Infallible;
use std::fmt::Display;
use std::io::{ErrorKind, Read, Write};
use std::time::Duration;

/// The bytes, or idle byte times, that are simulated between two looks at the terminal.
const SLICE: usize = 8;
/// After this many silent slices, 20 ms, nothing more happens until the user types.
const SLICES_UNTIL_IDLE: usize = 30;
const IDLE_WAIT: Duration = Duration::from_secs(60);

pub struct Terminal {
    ours: TTYPort,
    /// Held open, so that programs can come and go.
    _theirs: TTYPort,
}

fn failed(cause: impl Display) -> Error {
    Error::Tool(format!("the pseudo-terminal failed: {cause}"))
}

impl Terminal {
    /// Also returns the path that a terminal program opens.
    pub fn open() -> Result<(String, Self)> {
        let (ours, theirs) = TTYPort::pair().map_err(failed)?;
        Ok((theirs.name().unwrap_or_default(), Self { ours, _theirs: theirs }))
    }

    pub fn serve(&mut self, board: &mut VirtualBoard) -> Result<Infallible> {
        // Let the power-on reset end first, or the first bytes typed would be lost.
        board.wait(SLICE)?;
        let mut silent = 0;
        loop {
            let mut typed = [0; SLICE];
            let patience = if silent < SLICES_UNTIL_IDLE { Duration::ZERO } else { IDLE_WAIT };
            self.ours.set_timeout(patience).map_err(failed)?;
            let count = match self.ours.read(&mut typed) {
                Err(cause) if cause.kind() == ErrorKind::TimedOut => 0,
                read => read.map_err(failed)?,
            };
            match count {
                0 => board.wait(SLICE)?,
                _ => board.send(&typed[..count])?,
            }
            let sent = board.take_received();
            silent = if count + sent.len() == 0 { silent + 1 } else { 0 };

            // As on a wire, what nobody reads is lost.
            self.ours.set_timeout(Duration::ZERO).map_err(failed)?;
            match self.ours.write_all(&sent) {
                Err(cause) if cause.kind() != ErrorKind::TimedOut => return Err(failed(cause)),
                _ => {}
            }
        }
    }
}

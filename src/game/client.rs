//! The host's end of a board's serial port.

use super::{Answer, BAUD};
use crate::error::{Error, Result};
use itertools::Itertools;
use serialport::SerialPort;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::PathBuf;
use std::time::{Duration, Instant};

pub const TROUBLESHOOTING: &str = "see \"If the board stays silent\" in docs/board.md";

const PROMPT: &str = "\r\n> ";
/// An adapter holds bytes back for 16 ms, and an emulated board is slower still.
const LONGEST_SILENCE: Duration = Duration::from_secs(3);
const POLL: Duration = Duration::from_millis(10);
/// The echo of the longest line and its answer take about 4 kB.
const MOST_BYTES: usize = 16 * 1024;
/// No board takes a longer line. It stops echoing at this length, which would look like silence.
const LONGEST_LINE: usize = 2048;
const LONGEST_EXCHANGE: Duration = Duration::from_secs(30);

pub struct Client {
    pub path: String,
    port: Box<dyn SerialPort>,
    _lock: Option<File>,
    unread: String,
}

/// Locks the port against a second nimhdl, until the file is dropped.
///
/// serialport's own lock will not do: it is either shared, or stays after its holder is killed.
#[cfg(target_os = "linux")]
fn lock(path: &str) -> Result<Option<File>> {
    use rustix::fs::{FlockOperation, Mode, OFlags, fcntl_lock, open};

    let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::NONBLOCK | OFlags::CLOEXEC;
    let Ok(port) = open(path, flags, Mode::empty()) else { return Ok(None) };
    fcntl_lock(&port, FlockOperation::NonBlockingLockExclusive).map_err(|_| in_use(path))?;
    Ok(Some(port.into()))
}

#[cfg(not(target_os = "linux"))]
fn lock(_: &str) -> Result<Option<File>> {
    Ok(None)
}

/// macOS refuses a rate for a pseudo-terminal, such as `emulate`'s. With 0 the crate sets none.
fn baud_rate(path: &str) -> u32 {
    let is_pseudo = |device: PathBuf| device.to_string_lossy().starts_with("/dev/ttys");
    if cfg!(target_os = "macos") && fs::canonicalize(path).is_ok_and(is_pseudo) { 0 } else { BAUD }
}

fn in_use(path: &str) -> Error {
    Error::Tool(format!(
        "{path} is in use: close the terminal program or the other game that has it open"
    ))
}

impl Client {
    /// Opens the port, and leaves the board at a fresh prompt with its game untouched.
    pub fn open(path: &str) -> Result<Self> {
        let _lock = lock(path)?;
        let settings = serialport::new(path, baud_rate(path)).preserve_dtr_on_open();
        // A pseudo-terminal stays locked if an exclusive user is killed. Windows shares no port.
        #[cfg(unix)]
        let settings = settings.exclusive(false);
        let port = settings.timeout(POLL).open().map_err(|cause| match cause.kind() {
            // The kind that the crate gives to a lock that is held.
            serialport::ErrorKind::NoDevice if cfg!(unix) => in_use(path),
            _ => Error::Tool(format!(
                "cannot open {path}: {cause}; check that the board is plugged in, that this is its \
                 port (`nimhdl boards`), and that {}\n  {TROUBLESHOOTING}",
                match cfg!(target_os = "linux") {
                    true => "you may use it (the group dialout)",
                    false => "no other program has it open",
                }
            )),
        })?;
        let mut client = Self { path: path.into(), port, _lock, unread: String::new() };
        // The `#` makes the board refuse any half-typed line. The random number tells this line's
        // echo from old ones that are still in the buffers.
        client.answer(&format!("#{}", fastrand::u16(..)))?;
        Ok(client)
    }

    /// The same, but tries again for `patience`, for a board that is still starting.
    pub fn open_within(path: &str, patience: Duration) -> Result<Self> {
        let started = Instant::now();
        loop {
            match Self::open(path) {
                Err(_) if started.elapsed() < patience => std::thread::sleep(10 * POLL),
                opened => return opened,
            }
        }
    }

    /// Sends a line. Whatever comes before its echo is dropped.
    pub fn answer(&mut self, line: &str) -> Result<Answer> {
        let line: String = line.chars().map(as_echoed).collect();
        if line.len() > LONGEST_LINE {
            return Ok(Answer::Refused(super::Refusal::LineTooLong));
        }
        self.port.set_timeout(LONGEST_SILENCE).map_err(|cause| self.lost(&cause.into()))?;
        self.port.write_all(format!("{line}\r").as_bytes()).map_err(|cause| self.lost(&cause))?;
        self.port.set_timeout(POLL).map_err(|cause| self.lost(&cause.into()))?;

        let (started, mut last_byte) = (Instant::now(), Instant::now());
        while last_byte.elapsed() < LONGEST_SILENCE && started.elapsed() < LONGEST_EXCHANGE {
            if self.receive()? {
                last_byte = Instant::now();
            }
            while let Some((echo, answer)) = self.next_reply() {
                // A long line is echoed only in part, and a button may cut the echo in two.
                let in_part =
                    !echo.is_empty() && (line.starts_with(&echo) || line.ends_with(&echo));
                if echo.ends_with(&line) || in_part && matches!(answer, Answer::Refused(_)) {
                    return Ok(answer);
                }
            }
        }
        Err(self.no_game())
    }

    /// An answer that nobody here asked for: the board's buttons were used.
    pub fn news(&mut self) -> Result<Option<Answer>> {
        self.receive()?;
        Ok(self.next_reply().map(|(_, answer)| answer))
    }

    /// Reads from the port, and returns whether anything arrived.
    fn receive(&mut self) -> Result<bool> {
        let mut bytes = [0; 4096];
        match self.port.read(&mut bytes) {
            Ok(0) => Err(self.lost(&ErrorKind::UnexpectedEof.into())),
            Ok(_) if self.unread.len() > MOST_BYTES => Err(self.no_game()),
            Ok(count) => {
                self.unread += &String::from_utf8_lossy(&bytes[..count]);
                Ok(true)
            }
            Err(cause) if matches!(cause.kind(), ErrorKind::TimedOut | ErrorKind::Interrupted) => {
                Ok(false)
            }
            Err(cause) => Err(self.lost(&cause)),
        }
    }

    /// The echo and the answer before the first prompt.
    fn next_reply(&mut self) -> Option<(String, Answer)> {
        // The board's text is shown on a terminal, so escape sequences must not get through.
        let printable = |line: &str| line.chars().map(as_echoed).collect::<String>();
        let (reply, rest) = self.unread.split_once(PROMPT)?;
        let mut lines = reply.split("\r\n").map(printable);
        let (echo, answer) = (lines.next()?, Answer::read(&lines.join("\n")));
        self.unread = rest.into();
        Some((echo, answer))
    }

    fn lost(&self, cause: &io::Error) -> Error {
        Error::Tool(format!(
            "lost the board on {} ({cause}): plug it in and start again\n  {TROUBLESHOOTING}",
            self.path
        ))
    }

    fn no_game(&self) -> Error {
        Error::Tool(format!(
            "no game answers on {}: flash the board, close other terminal programs, and if the \
             board has two ports, try the second\n  {TROUBLESHOOTING}",
            self.path
        ))
    }
}

/// A character as the board echoes it.
fn as_echoed(typed: char) -> char {
    match typed {
        '\t' => ' ',
        ' '..='~' => typed,
        _ => '#',
    }
}

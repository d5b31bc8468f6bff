//! The one way to run a tool: for a limited time, and trusting no file that it did not just write.

use super::process::{Process, time_left};
use super::{Program, Tool, Workspace};
use crate::error::{Error, Result};
use std::ffi::OsStr;
use std::fs::File;
use std::io;
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

/// How the C library words a full disk. A compiler removes its half-written output and says this.
const NO_ROOM: [&str; 2] = ["No space left on device", "Disk quota exceeded"];

/// How often the outputs of a job that may stall are checked for growth.
const POLL: Duration = Duration::from_millis(250);

pub struct Job<'a> {
    workspace: &'a Workspace,
    program: Program,
    command: Command,
    pub(super) log: String,
    outputs: Vec<&'a str>,
    limit: Duration,
    patience: Option<Duration>,
}

pub enum Ending<'a> {
    Success,
    Failure(Failure<'a>),
    OutOfTime,
}

/// A run that ended badly. Its log is kept once it has become an [`Error`].
pub struct Failure<'a> {
    pub tool: Tool,
    /// All that it printed.
    pub said: String,
    workspace: &'a Workspace,
    log: String,
    status: ExitStatus,
}

impl Failure<'_> {
    /// Whether it chose to fail and said why, and was not killed, say for want of memory.
    pub fn is_reasoned(&self) -> bool {
        self.status.code().is_some() && !self.said.trim().is_empty()
    }

    /// Whether it crashed as it does on endless recursion, natively or under YoWASP.
    pub fn has_overflowed(&self) -> bool {
        self.status.to_string().contains("SIGSEGV") || self.said.contains("call stack exhausted")
    }

    /// The first error in its log.
    pub fn cause(&self) -> String {
        let is_error =
            |line: &&str| line.to_lowercase().contains("error") || line.contains("not found");
        let error = self.said.lines().filter(|line| !line.starts_with("Info:")).find(is_error);
        let last = self.said.trim_end().lines().next_back().filter(|_| self.is_reasoned());
        match error.or(last) {
            Some(line) => format!("{:.300}", line.trim()),
            None => format!("it gave no reason ({})", self.status),
        }
    }
}

impl From<Failure<'_>> for Error {
    fn from(failure: Failure) -> Self {
        let (name, log) = (failure.tool.name, failure.workspace.keep(&failure.log));
        Self::Tool(format!("{name} failed: {}\n  its log is {}", failure.cause(), log.display()))
    }
}

impl Workspace {
    /// A run of `program` here, with all that it prints in the file `log`.
    pub fn job(&self, program: &Program, arguments: &[impl AsRef<OsStr>], log: &str) -> Job<'_> {
        let (mut command, program) = (Command::new(&program.path), program.clone());
        command.args(arguments).current_dir(&self.folder).env("TMPDIR", self.scratch);
        let (outputs, limit) = (Vec::new(), Duration::MAX);
        Job { workspace: self, program, command, log: log.into(), outputs, limit, patience: None }
    }
}

impl<'a> Job<'a> {
    /// The files that are removed first, and that a success must leave, not empty.
    pub fn making(mut self, outputs: &[&'a str]) -> Self {
        self.outputs = outputs.to_vec();
        self
    }

    /// A limit that is shorter than the command's own.
    pub fn within(self, limit: Duration) -> Self {
        Self { limit, ..self }
    }

    /// Its time also runs out once its outputs have not grown for this long.
    pub fn stalling_after(self, patience: Option<Duration>) -> Self {
        Self { patience, ..self }
    }

    /// Anything but a success is an error.
    pub fn run(self) -> Result<()> {
        self.finish()?.map_err(Error::from)
    }

    /// Running out of time is an error.
    pub fn finish(self) -> Result<std::result::Result<(), Failure<'a>>> {
        let (tool, started) = (self.program.tool, Instant::now());
        match self.attempt()? {
            Ending::Success => Ok(Ok(())),
            Ending::Failure(failure) => Ok(Err(failure)),
            Ending::OutOfTime => Err(tool.out_of_time(started.elapsed())),
        }
    }

    pub fn attempt(mut self) -> Result<Ending<'a>> {
        let (workspace, tool, log) = (self.workspace, self.program.tool, &self.log.clone()[..]);
        workspace.remove(&[&self.outputs[..], &[log]].concat())?;
        let file = File::create(workspace.path(log));
        let file = file.map_err(|cause| workspace.cannot_write(log, &cause))?;
        let status = self.wait(file).map_err(|cause| self.program.cannot_run(&cause))?;
        let Some(status) = status else { return Ok(Ending::OutOfTime) };

        // Most tools do not notice that their output was cut short.
        if workspace.is_full() {
            return Err(workspace.disk_full());
        }
        if !status.success() {
            let said = workspace.read(log)?;
            if NO_ROOM.iter().any(|words| said.contains(words)) {
                return Err(workspace.disk_full());
            }
            return Ok(Ending::Failure(Failure { tool, said, workspace, log: self.log, status }));
        }
        match self.outputs.iter().find(|output| self.length_of(output) == 0) {
            None => Ok(Ending::Success),
            Some(output) => Err(Error::Tool(format!(
                "{} ended without writing {output}: check that {} is {0}\n  its log is {}",
                tool.name,
                self.program.path.display(),
                workspace.keep(log).display()
            ))),
        }
    }

    fn wait(&mut self, log: File) -> io::Result<Option<ExitStatus>> {
        self.command.stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log);
        let end = Instant::now() + self.limit.min(time_left());
        let mut process = Process::start(&mut self.command)?;
        let Some(patience) = self.patience else { return process.wait(self.limit) };
        let (mut written, mut grew) = (0, Instant::now());
        while Instant::now() < end && grew.elapsed() < patience {
            if let Some(status) = process.wait(POLL)? {
                return Ok(Some(status));
            }
            let now = self.outputs.iter().map(|output| self.length_of(output)).sum();
            if now != written {
                (written, grew) = (now, Instant::now());
            }
        }
        Ok(None)
    }

    fn length_of(&self, output: &str) -> u64 {
        self.workspace.path(output).metadata().map_or(0, |file| file.len())
    }
}

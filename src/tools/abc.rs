//! Running ABC, and reading its answers.

use super::{Ending, Program, Workspace};
use crate::error::Result;
use std::time::{Duration, Instant};

pub struct Abc<'a> {
    pub program: &'a Program,
    pub workspace: &'a Workspace,
    pub deadline: Instant,
}

/// Whether a circuit's output can be high, as ABC's `write_status` says.
#[derive(Debug, PartialEq)]
pub enum Status {
    Unsatisfiable,
    /// It is low for this many clocks. Beyond them nothing is known.
    Unknown {
        clocks: usize,
    },
    /// The counterexample: every input on every clock, as `0` and `1`.
    Satisfiable(String),
}

impl Status {
    fn parse(text: &str) -> Option<Self> {
        let mut lines = text.lines();
        let mut words = lines.next()?.split(' ');
        match words.next()? {
            "snl_UNSAT" => Some(Self::Unsatisfiable),
            "snl_UNK" => {
                let last_clock: isize = words.next()?.parse().ok()?;
                Some(Self::Unknown { clocks: usize::try_from(last_clock + 1).unwrap_or(0) })
            }
            // The line between holds the latches, which all start at zero.
            "snl_SAT" => {
                Some(Self::Satisfiable(lines.nth(1).filter(|bits| !bits.is_empty())?.into()))
            }
            _ => None,
        }
    }
}

impl Abc<'_> {
    /// What the last engine in `script` found; nothing if time runs out.
    pub fn status(&self, job: &str, script: &str, limit: Duration) -> Result<Status> {
        let file = format!("{job}.status");
        if !self.run(job, &format!("{script}; write_status {file}"), &file, limit)? {
            return Ok(Status::Unknown { clocks: 0 });
        }
        Status::parse(&self.workspace.read(&file)?)
            .ok_or_else(|| self.workspace.unintelligible(&file, "it holds no status of ABC's"))
    }

    /// Whether `script` wrote the file `result` in time. Its log is `<job>.log`.
    pub fn run(&self, job: &str, script: &str, result: &str, limit: Duration) -> Result<bool> {
        let limit = limit.min(self.deadline.saturating_duration_since(Instant::now()));
        // ABC exits with 0 when a command fails, so only a new result counts.
        let run = self.workspace.job(self.program, &["-s", "-q", script], &format!("{job}.log"));
        match run.making(&[result]).within(limit).attempt()? {
            Ending::Success => Ok(true),
            Ending::OutOfTime => Ok(false),
            Ending::Failure(failure) => Err(failure.into()),
        }
    }
}

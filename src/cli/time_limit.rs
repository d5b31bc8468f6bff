//! `--timeout`: one limit for a command's tools and for its own work.

use super::report;
use crate::error::{Error, Result};
use crate::support::progress;
use crate::tools;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

/// Extra time after the limit, in which work whose tool was stopped can report what it has found.
const GRACE: Duration = Duration::from_millis(600);

pub fn seconds(text: &str) -> std::result::Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| *seconds > 0.0 && *seconds <= 1e9);
    seconds.map(Duration::from_secs_f64).ok_or("give seconds, above 0 and up to 1e9, like 60")
}

#[derive(clap::Args, Clone, Copy)]
pub struct TimeLimit {
    /// Give up after this long [default: 4 hours for each run of a tool]
    #[arg(long, value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true)]
    pub timeout: Option<Duration>,
}

impl TimeLimit {
    pub fn run<T>(self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        match self.timeout {
            Some(limit) => within(limit, work, Err),
            None => work(),
        }
    }
}

/// Does `work`. If that takes longer than `limit`, the program ends with the outcome of `expired`.
pub fn within<T>(
    limit: Duration,
    work: impl FnOnce() -> T,
    expired: impl FnOnce(Error) -> Result<()> + Send,
) -> T {
    tools::set_deadline(Instant::now() + limit);
    thread::scope(|scope| {
        let (_working, watchdog) = mpsc::channel::<()>();
        scope.spawn(move || {
            if watchdog.recv_timeout(limit + GRACE) == Err(RecvTimeoutError::Timeout) {
                let doing = Some(progress::finish()).filter(|doing| !doing.is_empty());
                report::exit(expired(Error::Tool(format!(
                    "the time limit of {} s ran out while {}: raise --timeout",
                    limit.as_secs_f64(),
                    doing.unwrap_or("starting".into())
                ))));
            }
        });
        work()
    })
}

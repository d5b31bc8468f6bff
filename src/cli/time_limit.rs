//! `--timeout`: one limit for a command's tools and for its own work.

use super::report::Progress;
use crate::error::{Error, Result};
use crate::tools;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{panic, thread};

/// Extra time after the limit, in which work whose tool was stopped can report what it has found.
const GRACE: Duration = Duration::from_millis(600);
/// The size of a main thread's stack.
const STACK_BYTES: usize = 8 << 20;

pub fn seconds(text: &str) -> std::result::Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| *seconds > 0.0 && *seconds <= 1e9);
    seconds.map(Duration::from_secs_f64).ok_or("give seconds, above 0 and up to 1e9, like 60")
}

#[derive(clap::Args, Clone, Copy)]
pub struct TimeLimit {
    /// Give up after this long [default: 4 hours for each run of a tool]
    #[arg(long, value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true)]
    timeout: Option<Duration>,
}

impl TimeLimit {
    pub fn is_given(self) -> bool {
        self.timeout.is_some()
    }

    /// Does `work`, with its progress on show.
    pub fn run<T: Send + 'static>(
        self,
        work: impl FnOnce(&Progress) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let Some(limit) = self.timeout else { return work(&Progress::start()) };
        until(Instant::now() + limit, limit, work)
    }
}

/// Does `work` on a thread of its own, up to the `deadline` that `limit` has set. Work that is late
/// is left to run until the program ends.
pub fn until<T: Send + 'static>(
    deadline: Instant,
    limit: Duration,
    work: impl FnOnce(&Progress) -> Result<T> + Send + 'static,
) -> Result<T> {
    tools::set_deadline(deadline);
    let (progress, (done, outcome)) = (Progress::start(), mpsc::channel());
    let shared = progress.clone();
    let worker = thread::Builder::new().stack_size(STACK_BYTES);
    let worker = worker.spawn(move || drop(done.send(work(&shared)))).expect("a second thread");
    let outcome = outcome.recv_timeout(deadline.saturating_duration_since(Instant::now()) + GRACE);
    let doing = progress.finish();
    match outcome {
        Ok(result) => result,
        Err(RecvTimeoutError::Timeout) => Err(Error::Tool(format!(
            "the time limit of {} s ran out while {doing}: raise --timeout",
            limit.as_secs_f64()
        ))),
        Err(RecvTimeoutError::Disconnected) => {
            panic::resume_unwind(worker.join().expect_err("it sends unless it panics"))
        }
    }
}

//! A running tool, with whatever it starts in turn.

use super::cleanup::Guard;
#[cfg(unix)]
use super::cleanup::{self, Leftover};
use std::io::{self, IsTerminal, Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::OnceLock;
use std::thread;
use std::time::{Duration, Instant};
use wait_timeout::ChildExt;

/// The limit on one run of a tool, where the command has none. The largest cores take minutes.
const LONGEST_RUN: Duration = Duration::from_secs(4 * 60 * 60);

static DEADLINE: OnceLock<Instant> = OnceLock::new();

/// From now on, no tool of this program runs past `deadline`.
pub fn set_deadline(deadline: Instant) {
    DEADLINE.get_or_init(|| deadline);
}

/// How long a tool that starts now may run.
pub fn time_left() -> Duration {
    DEADLINE.get().map_or(LONGEST_RUN, |end| end.saturating_duration_since(Instant::now()))
}

/// Dropping it ends the tool's whole process group.
pub struct Process {
    pub child: Child,
    group: Option<Guard>,
}

impl Process {
    #[cfg(unix)]
    pub fn start(command: &mut Command) -> io::Result<Self> {
        use std::os::unix::process::CommandExt;

        let (child, group) = cleanup::guard(|| {
            // The group's leader kills it when its pipe closes, as it does even after SIGKILL.
            let leader = Command::new("/bin/sh")
                .args(["-c", "read -r _; kill -s KILL 0"])
                .process_group(0)
                .stdin(Stdio::piped())
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .spawn()?;
            let (id, group) = (leader.id(), Leftover::Group(leader));
            Ok((command.process_group(id.cast_signed()).spawn()?, group))
        })?;
        Ok(Self { child, group: Some(group) })
    }

    #[cfg(not(unix))]
    pub fn start(command: &mut Command) -> io::Result<Self> {
        Self::start_in_foreground(command)
    }

    /// In nimhdl's own group, so that it may read the terminal. Ctrl-C reaches it from there.
    fn start_in_foreground(command: &mut Command) -> io::Result<Self> {
        Ok(Self { child: command.spawn()?, group: None })
    }

    /// `None` if it is still running after `limit`, or at the deadline.
    pub fn wait(&mut self, limit: Duration) -> io::Result<Option<ExitStatus>> {
        self.child.wait_timeout(limit.min(time_left()))
    }
}

/// Runs `command`, and returns its status and all that it printed; `None` if time ran out. If it
/// `is_interactive`, the user sees its output as it comes, and may answer a question such as sudo's.
pub fn output(
    mut command: Command,
    limit: Duration,
    is_interactive: bool,
) -> io::Result<Option<(ExitStatus, String)>> {
    let (mut words, pipe) = io::pipe()?;
    command.stdout(pipe.try_clone()?).stderr(pipe);
    let mut process = match is_interactive && io::stdin().is_terminal() {
        true => Process::start_in_foreground(&mut command)?,
        false => Process::start(command.stdin(Stdio::null()))?,
    };
    drop(command);
    let listener = thread::spawn(move || {
        let (mut said, mut piece) = (Vec::new(), [0; 4096]);
        while let Ok(count @ 1..) = words.read(&mut piece) {
            is_interactive.then(|| io::stderr().write_all(&piece[..count]));
            said.extend(&piece[..count]);
        }
        String::from_utf8_lossy(&said).into_owned()
    });
    let status = process.wait(limit)?;
    drop(process);
    Ok(status.map(|status| (status, listener.join().unwrap_or_default())))
}

impl Drop for Process {
    fn drop(&mut self) {
        drop(self.group.take());
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

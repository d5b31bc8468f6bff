//! What must not outlive nimhdl, however it ends: running tools and temporary folders.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::Child;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{fs, io};

/// Dropping it removes it.
pub enum Leftover {
    /// The leader of a process group, which kills the group once its input ends.
    Group(Child),
    Folder(Option<PathBuf>),
}

impl Drop for Leftover {
    fn drop(&mut self) {
        match self {
            // Waiting closes the input.
            Self::Group(leader) => drop(leader.wait()),
            // A tool that was just killed may add one last file.
            Self::Folder(Some(path)) => drop((0..5).find(|_| fs::remove_dir_all(&path).is_ok())),
            Self::Folder(None) => {}
        }
    }
}

/// In the order in which they were made.
static LEFTOVERS: Mutex<BTreeMap<u64, Leftover>> = Mutex::new(BTreeMap::new());

fn leftovers() -> MutexGuard<'static, BTreeMap<u64, Leftover>> {
    LEFTOVERS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes its leftover when it is dropped, if a signal has not come first.
pub struct Guard(u64);

/// Makes a leftover and registers it under one lock, so that a signal cannot come in between.
pub fn guard<T>(make: impl FnOnce() -> io::Result<(T, Leftover)>) -> io::Result<(T, Guard)> {
    static MADE: AtomicU64 = AtomicU64::new(0);
    let mut leftovers = leftovers();
    let number = MADE.fetch_add(1, Ordering::Relaxed);
    #[cfg(unix)]
    if number == 0 {
        watch_signals()?;
    }
    let (made, leftover) = make()?;
    leftovers.insert(number, leftover);
    Ok((made, Guard(number)))
}

impl Guard {
    /// Lets a folder stay.
    pub fn dismiss(&self) {
        if let Some(Leftover::Folder(path)) = leftovers().get_mut(&self.0) {
            *path = None;
        }
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        let mut leftovers = leftovers();
        drop(leftovers.remove(&self.0));
    }
}

/// Removes everything, just before the program ends. A thread that uses a tool then waits for ever.
pub fn remove_leftovers() {
    let mut leftovers = leftovers();
    // A tool goes before the folder that it runs in.
    while leftovers.pop_last().is_some() {}
    std::mem::forget(leftovers);
}

#[cfg(unix)]
fn watch_signals() -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};

    let hangup = (!is_under_nohup()).then_some(SIGHUP);
    let watched = [SIGINT, SIGTERM, SIGQUIT].into_iter().chain(hangup);
    let mut signals = signal_hook::iterator::Signals::new(watched)?;
    std::thread::spawn(move || {
        if let Some(signal) = signals.forever().next() {
            remove_leftovers();
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    });
    Ok(())
}

/// Whether SIGHUP, the lowest bit of the mask, is ignored. A handler would undo that.
#[cfg(unix)]
fn is_under_nohup() -> bool {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    mask.and_then(|mask| u64::from_str_radix(mask.trim(), 16).ok()).is_none_or(|mask| mask & 1 == 1)
}

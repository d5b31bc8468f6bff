//! What the benchmarks share.

#![allow(dead_code, reason = "each benchmark compiles this anew, and uses a part")]

#[path = "../../tests/product/kinds.rs"]
mod kinds;

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;
use std::{fs, io};
use wait4::Wait4;

pub const OURS: &str = env!("CARGO_BIN_EXE_nimhdl");

#[derive(Clone, Copy)]
pub struct Cost {
    pub seconds: f64,
    /// User and system time, of all its processes.
    pub processor_seconds: f64,
    /// Of its largest process.
    pub bytes: u64,
}

impl Cost {
    /// Of a run in `folder`, which must succeed.
    pub fn of(binary: impl AsRef<Path>, flags: &str, folder: impl AsRef<Path>) -> Self {
        Self::of_command(Command::new(binary.as_ref()).args(flags.split(' ')).current_dir(&folder))
    }

    pub fn of_command(command: &mut Command) -> Self {
        let started = Instant::now();
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        let said = io::read_to_string(child.stderr.take().unwrap()).unwrap();
        let usage = child.wait4().unwrap();
        assert!(usage.status.success(), "{command:?}: {said}");
        Self {
            seconds: started.elapsed().as_secs_f64(),
            processor_seconds: (usage.rusage.utime + usage.rusage.stime).as_secs_f64(),
            bytes: usage.rusage.maxrss,
        }
    }

    pub fn mib(self) -> u64 {
        self.bytes >> 20
    }

    /// The longest time and the most memory.
    pub fn worst(costs: impl IntoIterator<Item = Self>) -> Self {
        let worse = |a: Self, b: Self| Self {
            seconds: a.seconds.max(b.seconds),
            processor_seconds: a.processor_seconds.max(b.processor_seconds),
            bytes: a.bytes.max(b.bytes),
        };
        costs.into_iter().reduce(worse).unwrap()
    }
}

/// Prints whether a target is met, and returns that.
pub fn judge(met: bool, target: &str) -> bool {
    println!("{:6}  {target}", if met { "met" } else { "MISSED" });
    met
}

/// Prints `tables`, and puts them between the two markers that `page` has for this benchmark.
pub fn publish(page: &str, tables: &str) {
    println!("{tables}");
    let marker = format!("<!-- cargo bench --bench {} -->\n", env!("CARGO_CRATE_NAME"));
    let text = fs::read_to_string(page).unwrap();
    let [before, _, after] = text.split(&marker).collect::<Vec<_>>()[..] else {
        panic!("{page} needs two lines {marker}")
    };
    fs::write(page, [before, &format!("\n{tables}\n"), after].join(&marker)).unwrap();
}

/// Each kind of core, as what follows `--variant`.
pub fn kinds() -> Vec<String> {
    let mut kinds = kinds::kinds();
    kinds.sort();
    kinds
}

//! How fast `gen` and `verify` are: the first beside the released binary at the largest size, the
//! second beside Verilator on the hand-written baseline.
//!
//!     cargo bench --bench speed

mod common;

use common::{Cost, OURS, judge};
use std::path::Path;
use std::process::{Command, ExitCode};
use std::time::Instant;

/// The flags of each `gen`, and the seconds and MiB that it may take.
const GENERATIONS: [(&str, f64, u64); 5] = [
    ("--B 8 --N 16", 0.2, 1024),
    ("--B 8 --N 1024", 10.0, 1024),
    ("--B 8 --N 1024 --style threshold", 10.0, 1024),
    ("--B 64 --N 1024", 60.0, 4096),
    ("--B 16 --N 1024 --style threshold", 60.0, 4096),
];
const ROUNDS: usize = 7;

fn generate(binary: impl AsRef<Path>, flags: &str) -> Cost {
    Cost::of(binary, &format!("gen {flags}"), tempfile::tempdir().unwrap())
}

fn output(command: &mut Command) -> String {
    let run = command.output().unwrap_or_else(|cause| panic!("{command:?}: {cause}"));
    assert!(run.status.success(), "{command:?}: {}", String::from_utf8_lossy(&run.stderr));
    String::from_utf8(run.stdout).unwrap()
}

fn generation_meets(&(flags, most_seconds, most_mib): &(&str, f64, u64)) -> bool {
    let cost = generate(OURS, flags);
    let (seconds, mib) = (cost.seconds, cost.mib());
    let figures =
        format!("{seconds:6.2} s of {most_seconds:<3}  {mib:4} MiB of {most_mib}  gen {flags}");
    judge(seconds < most_seconds && mib < most_mib, &figures)
}

fn largest_generation_meets() -> bool {
    let released = common::released();
    let side_by_side = |core: String| {
        let flags = format!("--variant {core} --B 64 --N 1048576");
        let [ours, theirs] = [generate(OURS, &flags), generate(&released, &flags)];
        let [now, then] =
            [ours, theirs].map(|it| format!("{:5.1} s, {:4} MiB", it.seconds, it.mib()));
        println!("{now}; released {then}  gen {flags}");
        (ours, theirs)
    };
    let streams = |core: &String| core.starts_with("replay") || core.starts_with("witness");
    let (ours, theirs): (Vec<_>, Vec<_>) =
        common::kinds().into_iter().filter(streams).map(side_by_side).unzip();
    let (ours, theirs) = (Cost::worst(ours), Cost::worst(theirs));
    let (ratio, mib) = (theirs.seconds / ours.seconds, ours.mib());
    let figures =
        format!("the slowest of these is {ratio:.1} times as fast, of 4; {mib} MiB of 256");
    judge(ratio >= 4.0 && mib <= 256, &figures)
}

fn verify_meets() -> bool {
    let folder = tempfile::tempdir().unwrap();
    let baseline = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/baseline");
    for file in ["boardstore.v", "bare.cpp"] {
        std::fs::copy(format!("{baseline}/{file}"), folder.path().join(file)).unwrap();
    }
    let build = "--cc --exe --build -O3 -MAKEFLAGS OPT_FAST=-O3 -Wno-fatal boardstore.v bare.cpp";
    let verilator = std::env::var_os("VERILATOR").unwrap_or("verilator".into());
    output(Command::new(verilator).args(build.split(' ')).current_dir(&folder));

    // In turns of about equal length, so that both see the same machine. The best of each counts.
    let (mut theirs, mut ours) = (0.0_f64, 0.0_f64);
    for _ in 0..ROUNDS {
        let printed = output(&mut Command::new(folder.path().join("obj_dir/Vboardstore")));
        theirs = theirs.max(printed.split(' ').next().unwrap().parse().unwrap());
        let started = Instant::now();
        let flags = "verify --B 8 --N 16 --threads 1 --cycles 180000000 --json";
        let report = output(Command::new(OURS).args(flags.split(' ')));
        let report: serde_json::Value = serde_json::from_str(&report).unwrap();
        ours = ours.max(report["tokens"].as_f64().unwrap() / started.elapsed().as_secs_f64());
    }
    let (ratio, ours, theirs) = (ours / theirs, ours / 1e6, theirs / 1e6);
    let figures = format!(
        "verify on one thread is {ratio:.2} times as fast as bare Verilator, of 6: \
         {ours:.1} against {theirs:.1} million tokens a second"
    );
    judge(ratio >= 6.0, &figures)
}

fn main() -> ExitCode {
    let mut met = Vec::from_iter(GENERATIONS.iter().map(generation_meets));
    met.extend([verify_meets(), largest_generation_meets()]);
    ExitCode::from(u8::from(met.contains(&false)))
}

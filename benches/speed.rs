//! How fast `gen` and `verify` are, the second beside Verilator on the hand-written baseline.
//!
//!     cargo bench --bench speed

use std::process::{Command, ExitCode, Stdio};
use std::time::Instant;
use wait4::Wait4;

/// The flags of each `gen`, and the seconds and MiB that it may take.
const GENERATIONS: [(&str, f64, u64); 9] = [
    ("--B 8 --N 16", 0.2, 1024),
    ("--B 8 --N 1024", 10.0, 1024),
    ("--B 8 --N 1024 --style threshold", 10.0, 1024),
    ("--B 64 --N 1024", 60.0, 4096),
    ("--B 16 --N 1024 --style threshold", 60.0, 4096),
    ("--variant replay --B 64 --N 1048576", 60.0, 4096),
    ("--variant replay --B 64 --N 1048576 --style tuned --rules misere", 60.0, 4096),
    ("--variant witness --B 64 --N 1048576", 60.0, 4096),
    ("--variant witness --B 64 --N 1048576 --rules misere", 60.0, 4096),
];
const ROUNDS: usize = 5;

fn nimhdl(flags: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_nimhdl"));
    command.args(flags.split(' ')).stderr(Stdio::null());
    command
}

fn output(command: &mut Command) -> String {
    let run = command.output().unwrap_or_else(|cause| panic!("{command:?}: {cause}"));
    assert!(run.status.success(), "{command:?}: {}", String::from_utf8_lossy(&run.stderr));
    String::from_utf8(run.stdout).unwrap()
}

fn verdict(met: bool) -> &'static str {
    if met { "met" } else { "MISSED" }
}

fn generation_meets(&(flags, most_seconds, most_mib): &(&str, f64, u64)) -> bool {
    let (folder, started) = (tempfile::tempdir().unwrap(), Instant::now());
    let mut command = nimhdl(&format!("gen {flags}"));
    let usage =
        command.current_dir(&folder).stdout(Stdio::null()).spawn().unwrap().wait4().unwrap();
    assert!(usage.status.success(), "gen {flags}");
    let (seconds, mib) = (started.elapsed().as_secs_f64(), usage.rusage.maxrss >> 20);
    let met = seconds < most_seconds && mib < most_mib;
    println!(
        "{:6}  {seconds:6.2} s of {most_seconds:<3}  {mib:4} MiB of {most_mib}  gen {flags}",
        verdict(met)
    );
    met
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

    // In turns, so that both see the same machine; the best round of each counts.
    let (mut theirs, mut ours) = (0.0_f64, 0.0_f64);
    for _ in 0..ROUNDS {
        let printed = output(&mut Command::new(folder.path().join("obj_dir/Vboardstore")));
        theirs = theirs.max(printed.split(' ').next().unwrap().parse().unwrap());
        let started = Instant::now();
        let report =
            output(&mut nimhdl("verify --B 8 --N 16 --threads 1 --cycles 60000000 --json"));
        let report: serde_json::Value = serde_json::from_str(&report).unwrap();
        ours = ours.max(report["tokens"].as_f64().unwrap() / started.elapsed().as_secs_f64());
    }
    let (ratio, ours, theirs) = (ours / theirs, ours / 1e6, theirs / 1e6);
    println!(
        "{:6}  verify on one thread is {ratio:.2} times as fast as bare Verilator, of 2: \
         {ours:.1} against {theirs:.1} million tokens a second",
        verdict(ratio >= 2.0)
    );
    ratio >= 2.0
}

fn main() -> ExitCode {
    let missed = GENERATIONS.iter().filter(|run| !generation_meets(run)).count();
    ExitCode::from(u8::from(!verify_meets() || missed > 0))
}

//! How fast `gen` is, and `verify` beside Verilator on the hand-written baseline.
//!
//!     cargo bench --bench speed

mod common;

use common::{Cost, OURS, judge};
use std::process::{Command, ExitCode};
use std::time::Instant;

/// The flags of each `gen`, and the seconds and MiB that it may take.
const GENERATIONS: [(&str, f64, u64); 7] = [
    ("--B 8 --N 16", 0.2, 1024),
    ("--B 8 --N 1024", 10.0, 1024),
    ("--B 8 --N 1024 --style threshold", 10.0, 1024),
    ("--B 64 --N 1024", 60.0, 4096),
    ("--B 16 --N 1024 --style threshold", 60.0, 4096),
    ("--variant replay --B 64 --N 1048576", 60.0, 256),
    ("--variant witness --B 64 --N 1048576", 60.0, 256),
];
const ROUNDS: usize = 7;

fn output(command: &mut Command) -> String {
    let run = command.output().unwrap_or_else(|cause| panic!("{command:?}: {cause}"));
    assert!(run.status.success(), "{command:?}: {}", String::from_utf8_lossy(&run.stderr));
    String::from_utf8(run.stdout).unwrap()
}

/// Adds a row to `table`.
fn generation_meets(
    &(flags, most_seconds, most_mib): &(&str, f64, u64),
    table: &mut String,
) -> bool {
    let cost = Cost::of(OURS, &format!("gen {flags}"), tempfile::tempdir().unwrap());
    *table += &format!("| `{flags}` | {:.2} | {} |\n", cost.seconds, cost.mib());
    let target = format!("gen {flags}, in {most_seconds} s and {most_mib} MiB");
    judge(cost.seconds < most_seconds && cost.mib() < most_mib, &target)
}

fn verify_meets(table: &mut String) -> bool {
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
    *table += &format!(
        "\n`verify` checks {ours:.0} million tokens a second, and bare Verilator runs {theirs:.1} million: \
         a ratio of {ratio:.1}.\n"
    );
    judge(ratio >= 6.0, "verify is 6 times as fast as bare Verilator")
}

fn main() -> ExitCode {
    let mut table = String::from("| `nimhdl gen` | Seconds | MiB |\n|---|--:|--:|\n");
    let mut met = Vec::from_iter(GENERATIONS.iter().map(|it| generation_meets(it, &mut table)));
    met.push(verify_meets(&mut table));
    common::publish("docs/tools.md", &table);
    ExitCode::from(u8::from(met.contains(&false)))
}

//! How long `nimhdl prove` takes, from the command line to a proof.
//!
//!     cargo bench --bench prove

mod common;

use common::{Cost, OURS, judge};
use std::process::ExitCode;

const OTHERS: [&str; 13] = [
    "--rtl benches/baseline/boardstore.v",
    "--rtl benches/baseline/replay.v --variant replay",
    "--rtl tests/data/class/scan.v --B 4 --N 8 --param N=8 --latency 9 --move any",
    "--variant boardstore --B 8 --N 64",
    "--variant boardstore --style threshold --B 8 --N 64",
    "--variant boardstore --B 32 --N 16",
    "--variant boardstore --B 8 --N 256",
    "--variant replay --B 8 --N 1024",
    "--variant replay --B 64 --N 1048576",
    "--variant witness --B 32 --N 16",
    "--variant witness --B 64 --N 64",
    "--variant witness --B 8 --N 262144",
    "--variant witness --B 8 --N 1048576",
];

/// Within the default time limit.
fn prove(flags: &str) -> Cost {
    Cost::of(OURS, &format!("prove {flags}"), env!("CARGO_MANIFEST_DIR"))
}

fn main() -> ExitCode {
    let row = |label: &str, cost: Cost| {
        format!("| {label} | {:.1} | {} |\n", cost.processor_seconds, cost.mib())
    };
    let usual = common::kinds().into_iter().map(|core| prove(&format!("--variant {core}")));
    let mut table = String::from("| `nimhdl prove` | Processor seconds | MiB |\n|---|--:|--:|\n");
    table += &row("the slowest kind of core at (8, 16)", Cost::worst(usual));
    let costs = OTHERS.map(prove);
    table.extend(OTHERS.iter().zip(costs).map(|(flags, cost)| row(&format!("`{flags}`"), cost)));
    common::publish("docs/prover.md", &table);
    ExitCode::from(u8::from(!judge(
        Cost::worst(costs).processor_seconds < 60.0,
        "each takes under a minute",
    )))
}

//! How long `nimhdl prove` takes, from the command line to a proof. At (8, 16) the released binary
//! runs beside it.
//!
//!     cargo bench --bench prove

mod common;

use common::{Cost, OURS, judge};
use std::path::Path;
use std::process::ExitCode;

const OTHERS: [&str; 9] = [
    "--rtl benches/baseline/boardstore.v --name baseline_boardstore",
    "--rtl benches/baseline/replay.v --name baseline_replay --variant replay",
    "--variant boardstore --B 8 --N 64",
    "--variant boardstore --style tuned --B 8 --N 64",
    "--variant boardstore --style threshold --B 8 --N 64",
    "--variant boardstore --B 32 --N 16",
    "--variant witness --B 32 --N 16",
    "--variant replay --B 8 --N 1024",
    "--variant witness --B 8 --N 1024",
];
const LARGEST: &str = "--variant boardstore --B 8 --N 1024";

/// Within the default time limit.
fn prove(binary: impl AsRef<Path>, flags: &str) -> Cost {
    Cost::of(binary, &format!("prove {flags}"), env!("CARGO_MANIFEST_DIR"))
}

fn main() -> ExitCode {
    let released = common::released();
    println!("| `nimhdl prove` | Seconds | MiB | Released, seconds |\n|---|--:|--:|--:|");
    let side_by_side = |core: &String| {
        let flags = format!("--variant {core} --B 8 --N 16");
        let (ours, theirs) = (prove(OURS, &flags), prove(&released, &flags));
        println!("| `{flags}` | {:.2} | {} | {:.2} |", ours.seconds, ours.mib(), theirs.seconds);
        (ours, theirs)
    };
    let (ours, theirs): (Vec<_>, Vec<_>) = common::kinds().iter().map(side_by_side).unzip();
    let alone = |flags: &str| {
        let cost = prove(OURS, flags);
        println!("| `{flags}` | {:.1} | {} | |", cost.seconds, cost.mib());
        cost
    };
    let (_, largest) = (OTHERS.map(alone), alone(LARGEST));

    let ratio = Cost::worst(theirs).seconds / Cost::worst(ours).seconds;
    let met = [
        judge(
            ratio >= 2.0,
            &format!("the slowest core at (8, 16) is {ratio:.1} times as fast, of 2"),
        ),
        judge(largest.mib() < 8 << 10, "certified boardstore (8, 1024) is proved in 8 GiB"),
    ];
    ExitCode::from(u8::from(met.contains(&false)))
}

//! How long `nimhdl prove --lean` takes, and what Lean says of planted faults.
//!
//!     cargo bench --features mutation --bench lean

mod common;

use common::{Cost, OURS};
use nimhdl::Error;
use nimhdl::mutation::{LeanSays, LeanTrial, cores, lean_trials};
use std::fmt::Write;
use std::process::ExitCode;

const USUAL_SECONDS: f64 = 15.0;
const LARGE_SECONDS: f64 = 120.0;
const MOST_GIGABYTES: f64 = 4.0;

/// B and N.
const FAULTS_SIZE: (usize, usize) = (5, 6);
const FAULTS_PER_CORE: usize = 7;
const LEAST_FAULTS_REFUTED: usize = 100;

fn prove(flags: &str) -> Cost {
    Cost::of(OURS, &format!("prove --lean {flags}"), ".")
}

fn gigabytes(cost: &Cost) -> f64 {
    cost.bytes as f64 / 1e9
}

/// Whether each is within its target.
fn times(table: &mut String) -> bool {
    *table += "| `nimhdl prove --lean` | B | N | Seconds | GB |\n|---|--:|--:|--:|--:|\n";
    // This builds the library.
    prove("--variant summary");
    let usual = common::kinds();
    let costs =
        Vec::from_iter(usual.iter().map(|core| (core, prove(&format!("--variant {core}")))));
    let by_time = |a: &&(_, Cost), b: &&(_, Cost)| a.1.seconds.total_cmp(&b.1.seconds);
    let (quickest, slowest) = (costs.iter().min_by(by_time), costs.iter().max_by(by_time));
    let mut row = |label: &str, (bits, heaps), cost: &Cost| {
        let (seconds, gigabytes) = (cost.seconds, gigabytes(cost));
        writeln!(table, "| {label} | {bits} | {heaps} | {seconds:.1} | {gigabytes:.1} |").unwrap();
    };
    for (which, (core, cost)) in [("quickest", quickest.unwrap()), ("slowest", slowest.unwrap())] {
        row(&format!("the {which} of the {} kinds: `{core}`", costs.len()), (8, 16), cost);
    }
    let mut in_time = costs.iter().all(|(_, cost)| cost.seconds < USUAL_SECONDS);
    for (core, size @ (bits, heaps), has_target) in [
        ("boardstore", (8, 64), true),
        ("boardstore --rules misere", (8, 64), true),
        ("boardstore --style tuned", (8, 64), true),
        ("boardstore --style threshold", (8, 64), true),
        ("witness", (8, 64), false),
        ("witness", (32, 16), false),
    ] {
        let cost = prove(&format!("--variant {core} --B {bits} --N {heaps}"));
        row(&format!("`{core}`"), size, &cost);
        in_time &= !has_target || cost.seconds < LARGE_SECONDS && gigabytes(&cost) < MOST_GIGABYTES;
    }
    in_time
}

/// Whether Lean and `prove` never contradict each other, on enough faults.
fn faults(table: &mut String) -> Result<bool, Error> {
    let mut trials = Vec::new();
    for (seed, spec) in (0..).zip(cores(FAULTS_SIZE.0, FAULTS_SIZE.1)) {
        for trial in lean_trials(&spec, FAULTS_PER_CORE, seed)? {
            if trial.is_contradiction() || trial.is_refuted.is_none() {
                eprintln!("{}: {trial:?}", spec.name());
            }
            trials.push(trial);
        }
    }
    let (all, size) = (trials.len(), FAULTS_SIZE);
    writeln!(
        table,
        "| Of {all} faults at {size:?}, Lean | `prove` refutes | `prove` shows harmless | `prove` leaves open |"
    )
    .unwrap();
    *table += "|---|--:|--:|--:|\n";
    for (label, says) in [
        ("refutes, with tokens that the Rust simulator confirms", LeanSays::RefutedFromPowerUp),
        ("refutes, from other register contents", LeanSays::RefutedFromOtherContents),
        ("does not prove, and has no tokens", LeanSays::Unproved),
        ("proves the core", LeanSays::Proved),
    ] {
        let [refuted, harmless, open] = [Some(true), Some(false), None].map(|is_refuted| {
            trials
                .iter()
                .filter(|trial| (trial.is_refuted, trial.lean) == (is_refuted, says))
                .count()
        });
        writeln!(table, "| {label} | {refuted} | {harmless} | {open} |").unwrap();
    }
    let refuted = trials.iter().filter(|trial| trial.is_refuted == Some(true)).count();
    Ok(!trials.iter().any(LeanTrial::is_contradiction) && refuted >= LEAST_FAULTS_REFUTED)
}

fn main() -> Result<ExitCode, Error> {
    let mut tables = String::new();
    let in_time = times(&mut tables);
    // The faults take minutes more.
    eprint!("{tables}");
    tables += "\n";
    let agrees = faults(&mut tables)?;
    common::publish("docs/lean.md", &tables);
    Ok(if in_time && agrees { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

//! How long `nimhdl prove --lean` takes, and what Lean says of planted faults.
//!
//!     cargo bench --features mutation --bench lean

mod common;

use common::{Cost, OURS};
use nimhdl::mutation::{LeanSays, LeanTrial, lean_trials};
use nimhdl::{Error, Spec};
use std::fmt::Write;
use std::process::{Command, ExitCode};

const SECONDS_BEYOND_GEN: f64 = 5.0;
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

/// Whether each theorem for every size is within its target, at the largest size that `gen` takes.
fn every_size(table: &mut String) -> bool {
    let folder = tempfile::tempdir().unwrap();
    let mut afresh = Command::new(OURS);
    afresh.args(["prove", "--lean", "--variant", "summary"]).env("XDG_CACHE_HOME", folder.path());
    let seconds = Cost::of_command(&mut afresh).processor_seconds;
    writeln!(table, "The first run, which builds the library, takes {seconds:.0} seconds.\n")
        .unwrap();
    // This builds it in the usual cache.
    prove("--variant summary");

    *table += "| For every size | B | N | `gen`, seconds | `prove --lean`, seconds | GB |\n";
    *table += "|---|--:|--:|--:|--:|--:|\n";
    let mut in_time = true;
    for (core, heaps) in [
        ("boardstore", 1024),
        ("boardstore --rules misere", 1024),
        ("replay", 1 << 20),
        ("replay --rules misere", 1 << 20),
        ("summary", 1 << 20),
        ("witness", 1 << 20),
        ("witness --rules misere", 1 << 20),
    ] {
        let flags = format!("--variant {core} --B 64 --N {heaps}");
        let generating = Cost::of(OURS, &format!("gen {flags}"), &folder).processor_seconds;
        let cost = prove(&flags);
        let (seconds, gigabytes) = (cost.processor_seconds, gigabytes(&cost));
        let figures = format!("{generating:.1} | {seconds:.1} | {gigabytes:.1}");
        writeln!(table, "| `{core}` | 64 | {heaps} | {figures} |").unwrap();
        in_time &= seconds <= generating + SECONDS_BEYOND_GEN;
    }
    in_time
}

/// Whether each theorem for one size is within its target.
fn one_size(table: &mut String) -> bool {
    *table += "| For one size | B | N | `prove --lean`, seconds | GB |\n|---|--:|--:|--:|--:|\n";
    let mut in_time = true;
    for (core, bits, heaps, most_seconds) in [
        ("boardstore --style tuned --rules misere", 8, 16, USUAL_SECONDS),
        ("replay --style tuned --rules misere", 8, 16, USUAL_SECONDS),
        ("boardstore --style tuned", 8, 64, LARGE_SECONDS),
        ("boardstore --style threshold", 8, 64, LARGE_SECONDS),
        ("witness", 32, 16, LARGE_SECONDS),
    ] {
        let cost = prove(&format!("--variant {core} --B {bits} --N {heaps}"));
        let (seconds, gigabytes) = (cost.processor_seconds, gigabytes(&cost));
        writeln!(table, "| `{core}` | {bits} | {heaps} | {seconds:.1} | {gigabytes:.1} |").unwrap();
        in_time &= seconds < most_seconds && gigabytes < MOST_GIGABYTES;
    }
    in_time
}

/// Whether Lean and `prove` never contradict each other, on enough faults.
fn faults(table: &mut String) -> Result<bool, Error> {
    let mut trials = Vec::new();
    for (seed, spec) in (0..).zip(Spec::all(FAULTS_SIZE.0, FAULTS_SIZE.1)) {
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
    let mut in_time = every_size(&mut tables);
    tables += "\n";
    in_time &= one_size(&mut tables);
    // The faults take minutes more.
    eprint!("{tables}");
    tables += "\n";
    let agrees = faults(&mut tables)?;
    common::publish("docs/lean.md", &tables);
    Ok(if in_time && agrees { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

//! Which games fit which board, and the size of the shell alone. Rewrites them in `docs/board.md`.
//!
//!     cargo bench --bench fit

mod common;

use rayon::prelude::*;
use serde_json::Value;
use std::fs;
use std::path::Path;
use std::process::{Command, ExitCode};

const BOARDS: [&str; 5] = ["icestick", "goboard", "icebreaker", "icesugar", "hx8k-breakout"];
/// Style, variant, B and N.
const CORES: [(&str, &str, usize, usize); 9] = [
    ("certified", "boardstore", 4, 4),
    ("certified", "boardstore", 8, 8),
    ("certified", "boardstore", 8, 16),
    ("certified", "boardstore", 8, 32),
    ("certified", "replay", 8, 16),
    ("certified", "replay", 16, 256),
    ("tuned", "boardstore", 8, 16),
    ("tuned", "replay", 16, 256),
    ("tuned", "witness", 8, 256),
];
const MOST_SHELL_CELLS: u64 = 650;

/// The report, or in a word why there is none.
fn build(flags: &str, folder: &Path) -> Result<Value, &'static str> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_nimhdl"));
    command.args(["build", "--json", "--out"]).arg(folder).args(flags.split(' '));
    let run = command.output().unwrap();
    let complaint = String::from_utf8_lossy(&run.stderr);
    eprintln!("{flags}");
    match run.status.code() {
        Some(0) => Ok(serde_json::from_slice(&run.stdout).unwrap()),
        Some(1) if complaint.contains("misses timing") => Err("too slow"),
        Some(1) => Err("too large"),
        _ => panic!("nimhdl build {flags}: {complaint}"),
    }
}

fn row(&(style, variant, bits, heaps): &(&str, &str, usize, usize)) -> String {
    let cell = |board: &&str| {
        let flags =
            format!("--board {board} --style {style} --variant {variant} --B {bits} --N {heaps}");
        build(&flags, tempfile::tempdir().unwrap().path()).map_or_else(String::from, |report| {
            format!("{}, {:.0}", report["logic_cells"], report["fmax_mhz"].as_f64().unwrap())
        })
    };
    let cells: Vec<_> = BOARDS.par_iter().map(cell).collect();
    format!("| {style} {variant} ({bits}, {heaps}) | {} |\n", cells.join(" | "))
}

/// The iCEstick's shell at (8, 16), with the core's ports turned into pins.
fn shell_cells() -> u64 {
    let folder = tempfile::tempdir().unwrap();
    build("--board icestick --style tuned --B 8 --N 16 --name core", folder.path()).unwrap();
    let run = |tool: &str, arguments: &[&str]| {
        let program = std::env::var(tool.to_uppercase().replace('-', "_")).unwrap_or(tool.into());
        let run = Command::new(program).args(arguments).current_dir(&folder).output().unwrap();
        assert!(run.status.success(), "{tool}: {}", String::from_utf8_lossy(&run.stderr));
    };
    let script = "read_verilog -lib core.v; read_verilog nimhdl_*.v; hierarchy -top nimhdl_top; \
                  proc; flatten; expose -evert t:core; synth_ice40 -no-rw-check -json shell.json";
    run("yosys", &["-q", "-p", script]);
    let pack = "--hx1k --package tq144 --json shell.json --pack-only --report cells.json";
    run("nextpnr-ice40", &Vec::from_iter(pack.split(' ')));
    let report = fs::read(folder.path().join("cells.json")).unwrap();
    let report: Value = serde_json::from_slice(&report).unwrap();
    report["utilization"]["ICESTORM_LC"]["used"].as_u64().unwrap()
}

fn main() -> ExitCode {
    let shell = shell_cells();
    let rows: String = CORES.par_iter().map(row).collect();
    let tables = format!(
        "| Core (B, N) | {} |\n|---|{}\n{rows}\n\
         At (8, 16), the shell without a core or buttons takes {shell} cells.\n",
        BOARDS.join(" | "),
        "--:|".repeat(BOARDS.len())
    );
    common::publish("docs/board.md", &tables);
    ExitCode::from(u8::from(shell >= MOST_SHELL_CELLS))
}

//! Which games fit which board, how long each bitstream takes to prove, and the size of the shell
//! alone. Rewrites them in `docs/board.md`. It needs the tools of iCE40, ECP5 and Gowin.
//!
//!     cargo bench --bench fit

mod common;

use rayon::prelude::*;
use serde_json::Value;
use std::fs;
use std::path::Path;
use std::process::{Command, ExitCode, Stdio};
use wait4::Wait4;

const BOARDS: [&str; 4] = ["icestick", "goboard", "icebreaker", "hx8k-breakout"];
/// These have room to spare, so they build just one game.
const LARGE_BOARDS: [&str; 4] = ["ulx3s-12f", "ulx3s-85f", "tangnano9k", "tangnano20k"];
/// Style, variant, B and N.
const CORES: [(&str, &str, usize, usize); 9] = [
    ("certified", "boardstore", 4, 4),
    TIGHTEST,
    ("certified", "boardstore", 8, 16),
    ("certified", "boardstore", 8, 32),
    ("certified", "replay", 8, 16),
    ("certified", "replay", 16, 256),
    ("tuned", "boardstore", 8, 16),
    ("tuned", "replay", 16, 256),
    ("tuned", "witness", 8, 256),
];
/// This one must fit every board. It nearly fills an iCEstick or a Go Board.
const TIGHTEST: (&str, &str, usize, usize) = ("certified", "boardstore", 8, 13);
const MOST_SHELL_CELLS: u64 = 640;
const MOST_PROOF_SECONDS: f64 = 60.0;

/// The report, or in a word why there is none.
fn build(flags: &str, folder: &Path) -> Result<Value, &'static str> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_nimhdl"));
    command.args(["build", "--json", "--out"]).arg(folder).args(flags.split(' '));
    let run = command.output().unwrap();
    let complaint = String::from_utf8_lossy(&run.stderr);
    match run.status.code() {
        Some(0) => Ok(serde_json::from_slice(&run.stdout).unwrap()),
        Some(1) if complaint.contains("misses timing") => Err("too slow"),
        Some(1) => Err("too large"),
        _ => panic!("nimhdl build {flags}: {complaint}"),
    }
}

/// The CPU seconds that proving a build takes, if it is proved.
fn prove(board: &str, folder: &Path) -> Option<f64> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_nimhdl"));
    command.args(["prove", "--timeout", "3600", "--board", board, "--out"]).arg(folder);
    let run = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap().wait4().unwrap();
    run.status.success().then(|| (run.rusage.utime + run.rusage.stime).as_secs_f64())
}

fn size_and_clock(report: &Value) -> String {
    format!("{}, {:.0}", report["logic_cells"], report["fmax_mhz"].as_f64().unwrap())
}

/// The row, and whether it met its targets.
fn row(&(style, variant, bits, heaps): &(&str, &str, usize, usize)) -> (String, bool) {
    let cell = |board: &&str| {
        let folder = tempfile::tempdir().unwrap();
        let flags =
            format!("--board {board} --style {style} --variant {variant} --B {bits} --N {heaps}");
        let built = build(&flags, folder.path());
        let cell = match built.map(|report| (size_and_clock(&report), prove(board, folder.path())))
        {
            Err(why) => (why.into(), (style, variant, bits, heaps) != TIGHTEST),
            Ok((size, None)) => (format!("{size}, NOT PROVED"), false),
            Ok((size, Some(time))) => (format!("{size}, {time:.0}"), time < MOST_PROOF_SECONDS),
        };
        eprintln!("{flags}: {}", cell.0);
        cell
    };
    let (cells, met): (Vec<_>, Vec<_>) = BOARDS.par_iter().map(cell).unzip();
    let row = format!("| {style} {variant} ({bits}, {heaps}) | {} |\n", cells.join(" | "));
    (row, !met.contains(&false))
}

fn large_cell(board: &&str) -> String {
    let flags = format!("--board {board} --B 8 --N 16");
    size_and_clock(&build(&flags, tempfile::tempdir().unwrap().path()).unwrap())
}

fn heading(boards: &[&str]) -> String {
    format!("| Core (B, N) | {} |\n|---|{}\n", boards.join(" | "), "--:|".repeat(boards.len()))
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
    let large: Vec<_> = LARGE_BOARDS.par_iter().map(large_cell).collect();
    eprintln!("the shell: {shell}; the large boards: {large:?}");
    let (rows, met): (String, Vec<_>) = CORES.par_iter().map(row).unzip();
    let tables = format!(
        "{}{rows}\n{}| certified boardstore (8, 16) | {} |\n\n\
         At (8, 16), the shell without a core or buttons takes {shell} cells of an iCE40.\n",
        heading(&BOARDS),
        heading(&LARGE_BOARDS),
        large.join(" | ")
    );
    common::publish("docs/board.md", &tables);
    ExitCode::from(u8::from(shell >= MOST_SHELL_CELLS || met.contains(&false)))
}

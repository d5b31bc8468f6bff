//! How long our Verilog takes in a user's own testbench, beside the hand-written baselines.
//! Rewrites a table in `docs/cores.md`. It needs Icarus and Verilator.
//!
//!     cargo bench --bench simulators

mod common;

use nimhdl::{Core, Spec, Style, Variant};
use std::fmt::Write;
use std::path::Path;
use std::process::{Command, ExitCode, Stdio};
use std::{fs, io};
use wait4::Wait4;

const BASELINE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/baseline");
const SIZES: [(usize, usize); 8] =
    [(64, 1), (8, 16), (32, 16), (8, 64), (64, 63), (8, 256), (64, 256), (8, 1024)];
const MOST_RATIO: f64 = 3.0;
const ROUNDS: usize = 5;

/// Builds a simulation of the module `name`, which is in `core.v`. Returns the command that runs it.
type Simulator = fn(&Path, &str, &Spec) -> &'static str;

fn icarus(folder: &Path, name: &str, spec: &Spec) -> &'static str {
    let (bits, heaps) = (spec.bits(), spec.heaps());
    let size = format!("-Pbare.B={bits} -Pbare.N={heaps} -Pbare.CLOCKS=50000");
    run(folder, &format!("iverilog -DCORE={name} {size} bare.v core.v"));
    "vvp a.out"
}

fn verilator(folder: &Path, _: &str, spec: &Spec) -> &'static str {
    let (bits, heaps) = (spec.bits(), spec.heaps());
    let size =
        format!("-GB={bits} -GN={heaps} -CFLAGS -DSIZE={bits},{heaps},{}", 20_000_000 / heaps);
    let build = "--cc --exe --build -O3 -MAKEFLAGS OPT_FAST=-O2 -Wno-fatal --prefix Vboardstore";
    run(folder, &format!("verilator {build} {size} core.v bare.cpp"));
    "obj_dir/Vboardstore"
}

/// The processor's seconds, and the last word that the command prints.
fn run(folder: &Path, line: &str) -> (f64, String) {
    let mut command = Command::new("env");
    command.args(line.split(' ')).current_dir(folder).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut child = command.spawn().unwrap();
    let said = io::read_to_string(child.stdout.take().unwrap()).unwrap();
    let ending = child.wait4().unwrap();
    assert!(ending.status.success(), "{line}: {said}");
    let seconds = (ending.rusage.utime + ending.rusage.stime).as_secs_f64();
    (seconds, said.split_whitespace().last().unwrap_or_default().into())
}

/// Our time over the baseline's. They take turns, and the best of each counts.
fn ratio(simulator: Simulator, variant: Variant, spec: &Spec) -> f64 {
    let ours = (spec.name(), Core::new(spec).check().unwrap().verilog());
    let theirs = fs::read_to_string(format!("{BASELINE}/{variant}.v")).unwrap();
    let builds = [ours, (format!("baseline_{variant}"), theirs)].map(|(name, text)| {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("core.v"), text).unwrap();
        for bench in ["bare.v", "bare.cpp"] {
            fs::copy(format!("{BASELINE}/{bench}"), folder.path().join(bench)).unwrap();
        }
        (simulator(folder.path(), &name, spec), folder)
    });
    let mut best = [f64::MAX; 2];
    for _ in 0..ROUNDS {
        let [ours, theirs] = builds.each_ref().map(|(line, folder)| run(folder.path(), line));
        assert_eq!(ours.1, theirs.1, "the checksums of the moves of {}", spec.name());
        best = [best[0].min(ours.0), best[1].min(theirs.0)];
    }
    best[0] / best[1]
}

fn main() -> ExitCode {
    let sizes = String::from_iter(SIZES.map(|size| format!(" {size:?} |")));
    let mut table = format!("| Simulator and core, at (B, N) |{sizes}\n|---|");
    table += &"--:|".repeat(SIZES.len());
    let mut missed = Vec::new();
    for (label, simulator, style, variant) in [
        ("Icarus", icarus as Simulator, Style::Certified, Variant::Replay),
        ("Icarus", icarus, Style::Tuned, Variant::Replay),
        ("Verilator", verilator, Style::Certified, Variant::Boardstore),
    ] {
        write!(table, "\n| {label}, {style} {variant} |").unwrap();
        for (bits, heaps) in SIZES {
            let spec = Spec::new(variant, bits, heaps).unwrap().with_style(style).unwrap();
            let ratio = ratio(simulator, variant, &spec);
            write!(table, " {ratio:.1} |").unwrap();
            missed.extend((ratio > MOST_RATIO).then(|| spec.name()));
        }
    }
    common::publish("docs/cores.md", &(table + "\n"));
    let target = format!("at most {MOST_RATIO} times the baseline; above it: {missed:?}");
    ExitCode::from(u8::from(!common::judge(missed.is_empty(), &target)))
}

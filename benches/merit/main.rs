//! Area and clock of every core beside the hand-written baselines, through one stock flow.
//! Rewrites the tables in `docs/cores.md` and the plot `docs/cores.svg`. It needs the tools of iCE40
//! and ECP5.
//!
//!     cargo bench --bench merit

#[path = "../common/mod.rs"]
mod common;
mod plot;

use rayon::prelude::*;
use serde::Deserialize;

use std::process::{Command, ExitCode};

const HX8K_CELLS: usize = 7680;
const BY_HEAPS: [Size; 7] = [(8, 4), (8, 8), (8, 16), (8, 32), (8, 64), (8, 256), (8, 1024)];
const BY_BITS: [Size; 4] = [(4, 16), (8, 16), (16, 16), (32, 16)];
const ON_ECP5: [Size; 1] = [(8, 16)];

/// B and N.
type Size = (usize, usize);

#[derive(Clone, Copy, PartialEq)]
struct Design {
    variant: &'static str,
    style: &'static str,
}

const fn design(variant: &'static str, style: &'static str) -> Design {
    Design { variant, style }
}

const DESIGNS: [Design; 7] = [
    design("boardstore", "baseline"),
    design("boardstore", "certified"),
    design("boardstore", "tuned"),
    design("witness", "tuned"),
    design("replay", "baseline"),
    design("replay", "certified"),
    design("replay", "tuned"),
];

#[derive(Clone, Copy, Debug, Deserialize)]
struct Figures {
    logic_cells: usize,
    fmax_mhz: f64,
}

impl Design {
    fn label(self) -> String {
        match self.variant {
            "witness" => "witness".into(),
            variant => format!("{} {variant}", self.style),
        }
    }

    fn baseline(self) -> Self {
        design(if self.variant == "replay" { "replay" } else { "boardstore" }, "baseline")
    }

    fn updates(self, heaps: usize) -> usize {
        (heaps + 1) * if self.variant == "replay" { 2 } else { 1 }
    }

    /// `None` if it does not fit.
    fn measure(self, device: &str, (bits, heaps): Size) -> Option<Figures> {
        let Self { variant, style } = self;
        // These take over four cells per stored bit, and hours to synthesise just to say so.
        if variant == "boardstore" && style != "tuned" && 4 * bits * heaps > HX8K_CELLS {
            return None;
        }
        let source = match style {
            "baseline" => format!(
                "--rtl benches/baseline/{variant}.v --name baseline_{variant} \
                 --param B={bits} --param N={heaps}"
            ),
            _ => format!("--style {style}"),
        };
        let flags = format!(
            "synth --json --seeds 5 --device {device} --variant {variant} --B {bits} --N {heaps} {source}"
        );
        let run =
            Command::new(env!("CARGO_BIN_EXE_nimhdl")).args(flags.split(' ')).output().unwrap();
        let figures = match run.status.code() {
            Some(0) => Some(serde_json::from_slice(&run.stdout).unwrap()),
            Some(1) => None,
            _ => panic!("nimhdl {flags}: {}", String::from_utf8_lossy(&run.stderr)),
        };
        eprintln!("{} ({bits}, {heaps}) on {device}: {figures:?}", self.label());
        figures
    }
}

struct Results(Vec<(Design, Size, Figures)>);

impl Results {
    fn measure(device: &str, sizes: &[Size]) -> Self {
        let jobs = sizes.iter().flat_map(|&size| DESIGNS.map(|design| (design, size)));
        let jobs = Vec::from_iter(jobs).into_par_iter().with_max_len(1);
        let measure =
            |(design, size): (Design, _)| Some((design, size, design.measure(device, size)?));
        Self(jobs.filter_map(measure).collect())
    }

    fn get(&self, design: Design, size: Size) -> Option<Figures> {
        self.0.iter().find(|row| (row.0, row.1) == (design, size)).map(|row| row.2)
    }

    fn merit(&self, design: Design, size: Size) -> Option<f64> {
        let per_cell = |design| self.get(design, size).map(|f| f.fmax_mhz / f.logic_cells as f64);
        Some(per_cell(design)? / per_cell(design.baseline())?)
    }

    fn table(&self, sizes: &[Size]) -> String {
        let mut text = String::from(
            "| B | N | Core | Cells | MHz | Million decisions/s | Merit |\n|--:|--:|---|--:|--:|--:|--:|\n",
        );
        for &size @ (bits, heaps) in sizes {
            for design in DESIGNS {
                let Some(Figures { logic_cells, fmax_mhz }) = self.get(design, size) else {
                    continue;
                };
                let rate = fmax_mhz / design.updates(heaps) as f64;
                let merit = self.merit(design, size).map_or(String::new(), |m| format!("{m:.1}"));
                let label = design.label();
                text += &format!(
                    "| {bits} | {heaps} | {label} | {logic_cells} | {fmax_mhz:.1} | {rate:.2} | {merit} |\n"
                );
            }
        }
        text
    }

    /// Each target, and whether it is met.
    fn targets(&self) -> Vec<(String, bool)> {
        let (witness, mut targets) = (design("witness", "tuned"), Vec::new());
        let (boardstore, replay) = (design("boardstore", "tuned"), design("replay", "tuned"));
        let mut merits = vec![
            (boardstore, (8, 8), 4.0),
            (boardstore, (8, 64), 8.0),
            (witness, (8, 16), 12.0),
            (witness, (32, 16), 8.0),
        ];
        merits.extend(
            BY_BITS.iter().flat_map(|&size| [(boardstore, size, 4.0), (replay, size, 2.0)]),
        );
        for (design, size, least) in merits {
            let met = self.merit(design, size).is_some_and(|merit| merit >= least);
            targets.push((format!("{} {size:?} has merit {least}", design.label()), met));
        }
        let met = self
            .get(witness, (8, 1024))
            .is_some_and(|f| f.logic_cells <= 500 && f.fmax_mhz >= 200.0);
        targets.push(("witness (8, 1024) reaches 200 MHz in 500 cells".into(), met));
        let mut tuned = self.0.iter().filter(|row| row.0.style == "tuned" && row.0 != witness);
        let met = tuned.all(|&(design, size, ours)| {
            let theirs = self.get(design.baseline(), size);
            theirs.is_none_or(|f| ours.logic_cells <= f.logic_cells && ours.fmax_mhz >= f.fmax_mhz)
        });
        targets.push(("no tuned core is larger or slower than its baseline".into(), met));
        targets
    }
}

fn main() -> ExitCode {
    let other_bits: Vec<_> = BY_BITS.into_iter().filter(|size| !BY_HEAPS.contains(size)).collect();
    let ecp5 = Results::measure("lfe5u-25f", &ON_ECP5).table(&ON_ECP5);
    let results = Results::measure("hx8k", &[&BY_HEAPS[..], &other_bits].concat());

    let (by_heaps, by_bits) = (results.table(&BY_HEAPS), results.table(&other_bits));
    let tables = format!("{by_heaps}\n{by_bits}\nOn an ECP5, the LFE5U-25F:\n\n{ecp5}");
    common::publish("docs/cores.md", &tables);
    plot::draw(&results, "docs/cores.svg").unwrap();

    let missed =
        results.targets().iter().filter(|(target, met)| !common::judge(*met, target)).count();
    ExitCode::from(u8::from(missed > 0))
}

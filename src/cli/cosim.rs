//! `cosim`.

use super::flags::{self, BusFlag, CoreFlags, RtlFlags};
use super::report::{self, Progress, count, row};
use super::time_limit::TimeLimit;
use super::waves;
use crate::design::Design;
use crate::error::{Error, Result};
use crate::nim::Token;
use crate::support::files;
use crate::verify::cosim::{Bench, Failure, Simulator, bus};
use serde_json::{Value, json};
use std::path::PathBuf;

/// The short run in Icarus has at most this many tokens.
const SHORT_RUN: u64 = 4000;

/// Run the Verilog in Verilator or Icarus, and compare it with the model on every clock
#[derive(clap::Args, Clone)]
#[command(after_help = "\
Examples:
  nimhdl cosim --variant replay --B 8 --N 16
  nimhdl cosim --simulator icarus --B 3 --N 3 --tokens \"reset 3 4 6 sep\"
  nimhdl cosim --rtl mine.v --param B=8 --param N=16")]
pub struct Cosim {
    /// The simulator [default: verilator; with --rtl, a short run in icarus first]
    #[arg(long, ignore_case = true)]
    simulator: Option<Simulator>,
    /// Play these tokens, as sim takes them, in place of seeded streams
    #[arg(long, conflicts_with_all = ["cycles", "seed", "bus"], allow_hyphen_values = true)]
    tokens: Option<String>,
    /// Play at least this many tokens [default: 200000, fewer for Icarus or a large core]
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u64).range(1..))]
    cycles: Option<u64>,
    /// Picks the streams
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// Where the waves of a failure go [default: build/<name>.vcd, or the like]
    #[arg(long, value_name = "FILE")]
    vcd: Option<PathBuf>,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limit: TimeLimit,
    #[command(flatten)]
    core: CoreFlags,
    #[command(flatten)]
    bus: BusFlag,
    #[command(flatten)]
    rtl: RtlFlags,
}

/// How one simulator's run ended, with the keys that it adds to the JSON.
enum Outcome {
    /// `length` is like `200 clocks`.
    Passed {
        length: String,
        cases: Vec<[String; 2]>,
        keys: Value,
    },
    Failed {
        lines: Vec<String>,
        vcd: Vec<u8>,
        keys: Value,
    },
}

impl Cosim {
    pub fn run(self) -> Result<()> {
        let spec = self.bus.around(&self.core)?;
        let tokens = self.tokens.as_deref().map(|text| flags::tokens(text, &spec)).transpose()?;
        let job = self.clone();
        let (name, runs) = self.limit.run(move |progress| {
            let design = job.rtl.design(&spec, progress)?;
            files::check_apart(&job.vcd, &design.inputs())?;
            Ok((design.spec.top_name(), job.runs(&design, tokens.as_deref(), progress)?))
        })?;

        let (simulator, last) = runs.last().expect("one run or two");
        let mut document = json!({
            "name": name,
            "simulator": simulator,
            "simulators": Vec::from_iter(runs.iter().map(|(simulator, _)| simulator)),
            "passed": matches!(last, Outcome::Passed { .. }),
            "warnings": [],
        });
        let (Outcome::Passed { keys, .. } | Outcome::Failed { keys, .. }) = last;
        keys.as_object().into_iter().flatten().for_each(|(key, it)| document[key] = it.clone());
        match last {
            Outcome::Passed { .. } if self.json => report::json(&document),
            Outcome::Passed { cases, .. } => {
                let passed = runs.iter().filter_map(|(simulator, outcome)| {
                    let Outcome::Passed { length, .. } = outcome else { return None };
                    Some(row(
                        "passed",
                        format_args!(
                            "{length} in {simulator:?}: strobed outputs equal the model's"
                        ),
                    ))
                });
                report::table(
                    &[vec![row("module", name)], passed.collect(), cases.clone()].concat(),
                )
            }
            Outcome::Failed { lines, vcd, .. } => {
                let saved = waves::save(self.vcd.as_deref(), &name, vcd);
                document["vcd"] = json!(saved.as_ref().ok().map(|path| path.to_string_lossy()));
                self.json.then(|| report::json(&document)).transpose()?;
                let (lines, waves) = (lines.join("\n  "), waves::whereabouts(&saved));
                Err(Error::Failed(format!(
                    "{name} differs from the model in {simulator:?}\n  {lines}\n  {waves}"
                )))
            }
        }
    }

    /// Icarus fails much that Verilator passes, so by default a user's module meets both.
    fn runs(
        &self,
        design: &Design,
        tokens: Option<&[Token]>,
        progress: &Progress,
    ) -> Result<Vec<(Simulator, Outcome)>> {
        let (main, mut runs) = (self.simulator.unwrap_or_else(Simulator::usual), Vec::new());
        let play = |simulator: Simulator, most: u64| {
            progress.step(&format!("simulating in {simulator:?}"));
            self.play(design, tokens, simulator, most).map(|outcome| (simulator, outcome))
        };
        let icarus = Simulator::Icarus;
        if self.simulator.is_none()
            && self.rtl.is_given()
            && main != icarus
            && icarus.is_installed()
        {
            match play(icarus, SHORT_RUN) {
                Ok(failed @ (_, Outcome::Failed { .. })) => return Ok(vec![failed]),
                Ok(passed) => runs.push(passed),
                // Icarus lacks much of SystemVerilog. Verilator will find any other fault again.
                Err(_) if !design.compiles_in(icarus) => {}
                Err(error) => return Err(error),
            }
        }
        runs.push(play(main, u64::MAX)?);
        Ok(runs)
    }

    fn play(
        &self,
        design: &Design,
        tokens: Option<&[Token]>,
        simulator: Simulator,
        most: u64,
    ) -> Result<Outcome> {
        let (spec, usual) = (&design.spec, simulator.usual_tokens(&design.spec));
        if let Some(bus) = spec.bus() {
            // A step takes a few clocks.
            let steps = self.cycles.unwrap_or(usual / 4).min(most);
            return Ok(match bus::explore(design, bus, simulator, steps, self.seed)? {
                Ok(bus::Passed { steps, reached }) => Outcome::Passed {
                    length: format!("{} steps", count(steps)),
                    keys: json!({"tokens": steps, "reached": reached}),
                    cases: vec![row("positions", reached)],
                },
                Err(bus::Failed { cause, vcd }) => Outcome::Failed {
                    keys: json!({"error": cause}),
                    lines: vec![cause],
                    vcd: vcd.into(),
                },
            });
        }
        let bench = Bench::build(design, simulator)?;
        let bench = if self.limit.is_given() { bench.without_clock_limit() } else { bench };
        let outcome = match tokens {
            Some(tokens) => bench.replay(tokens)?,
            None => bench.explore(self.cycles.unwrap_or(usual).min(most), self.seed)?,
        };
        Ok(outcome.map_or_else(failed, |reached| Outcome::Passed {
            length: format!("{} clocks", count(reached.tokens)),
            cases: report::cases(spec, &reached),
            keys: json!({"tokens": reached.tokens, "reached": report::cases_json(spec, &reached)}),
        }))
    }
}

fn failed(Failure { mismatch, lesson, advice, vcd }: Failure) -> Outcome {
    let difference = &mismatch.difference;
    let keys = json!({
        "clock": mismatch.clock(),
        "port": difference.signal,
        "expected": difference.expected,
        "actual": difference.actual,
        "stream": Token::join(&mismatch.tokens),
        "explanation": lesson,
        "try": advice.as_ref().map(|advice| &advice.flags),
    });
    let mut lines = vec![format!("on clock {}, {difference}", mismatch.clock())];
    lines.extend(lesson);
    lines.push(format!("replay it with {}", mismatch.tokens_flag()));
    lines.extend(advice.iter().map(ToString::to_string));
    Outcome::Failed { lines, vcd, keys }
}

//! `cosim`.

use super::flags::{self, BusFlag, CoreFlags, RtlFlags};
use super::report::{self, count, row};
use super::time_limit::TimeLimit;
use super::waves;
use crate::error::{Error, Result};
use crate::interface::Bus;
use crate::nim::Token;
use crate::spec::Spec;
use crate::support::files;
use crate::verify::cosim::{Bench, Failure, Simulator, bus};
use serde_json::json;
use std::path::PathBuf;

/// Run the Verilog in Verilator or Icarus, and compare it with the model on every clock
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  nimhdl cosim --variant replay --B 8 --N 16
  nimhdl cosim --simulator icarus --B 3 --N 3 --tokens \"reset 3 4 6 sep\"
  nimhdl cosim --rtl mine.v --param B=8 --param N=16")]
pub struct Cosim {
    /// The simulator
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    simulator: Simulator,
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

impl Cosim {
    pub fn run(self) -> Result<()> {
        let spec = self.bus.around(&self.core)?;
        if let Some(bus) = spec.bus() {
            return self.run_on_bus(spec, bus);
        }
        let tokens = self.tokens.as_deref().map(|text| flags::tokens(text, &spec)).transpose()?;
        let Self { simulator, cycles, seed, limit, .. } = self;
        let (rtl, chosen, vcd) = (self.rtl.clone(), spec, self.vcd.clone());
        let (spec, verdict, warnings) = limit.run(move |progress| {
            let design = rtl.design(&chosen, progress)?;
            files::check_apart(&vcd, &design.inputs())?;
            progress.step("compiling the simulation");
            let bench = Bench::build(&design, simulator)?;
            let bench = if limit.is_given() { bench.without_clock_limit() } else { bench };
            progress.step("simulating");
            let verdict = match tokens {
                Some(tokens) => bench.replay(&tokens)?,
                None => bench.explore(cycles.unwrap_or(simulator.usual_tokens(&chosen)), seed)?,
            };
            Ok((design.spec.clone(), verdict, design.warnings()))
        })?;

        let reached = match verdict {
            Ok(reached) => reached,
            Err(failure) => return self.report_failure(&spec, &failure, &warnings),
        };
        if self.json {
            return report::json(&json!({
                "name": spec.name(),
                "simulator": self.simulator,
                "passed": true,
                "tokens": reached.tokens,
                "reached": report::cases_json(&spec, &reached),
                "warnings": warnings,
            }));
        }
        let clocks = count(reached.tokens);
        let mut rows = vec![
            row("module", spec.name()),
            row(
                "passed",
                format_args!("{clocks} clocks in {simulator:?}: strobed outputs equal the model's"),
            ),
        ];
        rows.extend(report::cases(&spec, &reached));
        report::table(&rows)
    }

    fn run_on_bus(self, spec: Spec, bus: Bus) -> Result<()> {
        let Self { simulator, cycles, seed, limit, rtl, .. } = self;
        let vcd = self.vcd.clone();
        // A step takes a few clocks.
        let (name, steps) = (spec.top_name(), cycles.unwrap_or(simulator.usual_tokens(&spec) / 4));
        let (verdict, warnings) = limit.run(move |progress| {
            let design = rtl.design(&spec, progress)?;
            files::check_apart(&vcd, &design.inputs())?;
            progress.step("compiling and running the simulation");
            Ok((bus::explore(&design, bus, simulator, steps, seed)?, design.warnings()))
        })?;

        let mut document = json!({"name": name, "simulator": simulator, "warnings": warnings});
        document["passed"] = matches!(verdict, bus::Verdict::Passed { .. }).into();
        match verdict {
            bus::Verdict::Passed { steps, reached } if self.json => {
                (document["tokens"], document["reached"]) = (steps.into(), json!(reached));
                report::json(&document)
            }
            bus::Verdict::Passed { steps, reached } => report::table(&[
                row("module", name),
                row(
                    "passed",
                    format_args!(
                        "{} steps in {simulator:?}: the answers are the model's",
                        count(steps)
                    ),
                ),
                row("positions", reached),
            ]),
            bus::Verdict::Failed { cause, vcd } => {
                let saved = waves::save(self.vcd.as_deref(), &name, vcd.as_bytes());
                document["vcd"] = json!(saved.as_ref().ok().map(|path| path.to_string_lossy()));
                document["error"] = cause.as_str().into();
                self.json.then(|| report::json(&document)).transpose()?;
                let waves = waves::whereabouts(&saved);
                Err(Error::Failed(format!("{name} differs from the model\n  {cause}\n  {waves}")))
            }
        }
    }

    fn report_failure(&self, spec: &Spec, failure: &Failure, warnings: &[String]) -> Result<()> {
        let Failure { mismatch, lesson, advice, vcd } = failure;
        let saved = waves::save(self.vcd.as_deref(), &spec.name(), vcd);
        let difference = &mismatch.difference;
        if self.json {
            report::json(&json!({
                "name": spec.name(),
                "simulator": self.simulator,
                "passed": false,
                "clock": mismatch.clock(),
                "port": difference.signal,
                "expected": difference.expected,
                "actual": difference.actual,
                "stream": Token::join(&mismatch.tokens),
                "explanation": lesson,
                "try": advice.as_ref().map(|advice| &advice.flags),
                "vcd": saved.as_ref().ok().map(|path| path.to_string_lossy()),
                "warnings": warnings,
            }))?;
        }
        let mut lines = vec![
            format!("{} differs from the model", spec.name()),
            format!("on clock {}, {difference}", mismatch.clock()),
        ];
        lines.extend_from_slice(lesson);
        lines.push(format!("replay it with {}", mismatch.tokens_flag()));
        lines.push(waves::whereabouts(&saved));
        lines.extend(advice.iter().map(ToString::to_string));
        Err(Error::Failed(lines.join("\n  ")))
    }
}

//! `cosim`.

use super::flags::{self, BusFlag, CoreFlags};
use super::report::{self, count, row};
use super::time_limit::TimeLimit;
use super::waves;
use crate::design::{Design, Request};
use crate::error::{Error, Result};
use crate::nim::Token;
use crate::support::{files, progress};
use crate::verify::cosim::{Bench, Comparison, Failure, Simulator, bus};
use serde_json::{Value, json};
use std::path::PathBuf;

/// The short run in Icarus has at most this many tokens.
const SHORT_RUN: u64 = 4000;

/// Run the Verilog in Verilator or Icarus, and compare it with the model on every clock
#[derive(clap::Args)]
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
    rtl: Request,
}

/// What a passed run has shown: as a line, as the rows of a table, and in JSON.
struct Passed {
    summary: String,
    cases: Vec<[String; 2]>,
    facts: Value,
}

type Run = (Simulator, Comparison<Passed>);

impl Cosim {
    pub fn run(self) -> Result<()> {
        let spec = self.bus.around(&self.core)?;
        let tokens = self.tokens.as_deref().map(|text| flags::tokens(text, &spec)).transpose()?;
        let (name, runs) = self.limit.run(|| {
            let mut design = Design::read(&spec, &self.rtl)?;
            files::check_apart(&self.vcd, &design.inputs())?;
            // With a --timeout, a clock may take all the time that there is.
            design.handling.patience =
                design.handling.patience.map(|it| self.limit.timeout.unwrap_or(it));
            Ok((design.spec.top_name(), self.runs(&design, tokens.as_deref())?))
        })?;

        let (simulator, last) = runs.last().expect("one run or two");
        let mut document = last.as_ref().map_or_else(|it| &it.facts, |it| &it.facts).clone();
        document["name"] = json!(name);
        document["simulator"] = json!(simulator);
        document["simulators"] = runs.iter().map(|(simulator, _)| json!(simulator)).collect();
        document["passed"] = json!(last.is_ok());
        document["warnings"] = json!([]);
        match last {
            Ok(_) if self.json => report::json(&document),
            Ok(Passed { cases, .. }) => {
                let passed =
                    runs.iter().flat_map(|(_, run)| run).map(|it| row("passed", &it.summary));
                report::table(
                    &[vec![row("module", name)], passed.collect(), cases.clone()].concat(),
                )
            }
            Err(Failure { lines, vcd, .. }) => {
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

    /// Icarus fails much that Verilator passes, so by default a user's module meets it first, if
    /// Icarus can compile it.
    fn runs(&self, design: &Design, tokens: Option<&[Token]>) -> Result<Vec<Run>> {
        let (main, icarus) = (self.simulator.unwrap_or_else(Simulator::usual), Simulator::Icarus);
        let (meets_both, mut runs) = (self.simulator.is_none() && self.rtl.is_given(), Vec::new());
        if meets_both && main != icarus && design.compiles_in(icarus) {
            runs.push((icarus, self.play(design, tokens, icarus, SHORT_RUN)?));
        }
        if runs.iter().all(|(_, outcome)| outcome.is_ok()) {
            runs.push((main, self.play(design, tokens, main, u64::MAX)?));
        }
        Ok(runs)
    }

    fn play(
        &self,
        design: &Design,
        tokens: Option<&[Token]>,
        simulator: Simulator,
        most: u64,
    ) -> Result<Comparison<Passed>> {
        progress::step(&format!("simulating in {simulator:?}"));
        let (spec, usual) = (&design.spec, simulator.usual_tokens(&design.spec));
        if let Some(bus) = spec.bus() {
            // A step takes a few clocks.
            let steps = self.cycles.unwrap_or(usual / 4).min(most);
            let outcome = bus::explore(design, bus, simulator, steps, self.seed)?;
            return Ok(outcome.map(|(steps, reached)| Passed {
                summary: format!(
                    "{} steps in {simulator:?}: answers equal the model's",
                    count(steps)
                ),
                cases: vec![row("positions", reached)],
                facts: json!({"tokens": steps, "reached": reached}),
            }));
        }
        let bench = Bench::build(design, simulator)?;
        let outcome = match tokens {
            Some(tokens) => bench.replay(tokens)?,
            None => bench.explore(self.cycles.unwrap_or(usual).min(most), self.seed)?,
        };
        let shown = format!("clocks in {simulator:?}: strobed outputs equal the model's");
        Ok(outcome.map(|reached| Passed {
            summary: format!("{} {shown}", count(reached.tokens)),
            cases: report::cases(spec, &reached),
            facts: json!({"tokens": reached.tokens, "reached": report::cases_json(spec, &reached)}),
        }))
    }
}

//! `verify`.

use super::flags::CoreFlags;
use super::report::{self, count, row};
use crate::check::{Coverage, Plan};
use crate::core::Core;
use crate::error::{Error, Result};
use crate::support::progress;
use rayon::prelude::*;
use serde_json::json;
use std::num::NonZero;
use std::time::Instant;

/// Simulation steps per lane that the default run takes at most: some tens of seconds.
const DEFAULT_WORK: u64 = 1 << 40;
const DEFAULT_TOKENS: u64 = 20_000_000;
/// Batches for each thread between two reports of progress.
const BATCHES_PER_ROUND: u64 = 16;

/// Compare the circuit with the model at length, on every board where they are few
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  nimhdl verify --B 4 --N 4
  nimhdl verify --variant witness --cycles 1000000000 --seed 7")]
pub struct Verify {
    /// Compare at least this many tokens [default: 20000000, fewer for a very large core]
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u64).range(1..=1 << 50))]
    cycles: Option<u64>,
    /// Picks the streams
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// How many threads to use; the result is the same for any [default: one per core]
    #[arg(long, value_name = "T")]
    threads: Option<NonZero<u8>>,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    core: CoreFlags,
}

impl Verify {
    pub fn run(self) -> Result<()> {
        let spec = self.core.spec()?;
        let (started, core) = (Instant::now(), Core::new(&spec));
        let affordable = DEFAULT_TOKENS.min(DEFAULT_WORK / core.program().steps() as u64);
        let plan = Plan::long(&core, self.cycles.unwrap_or(affordable), self.seed);
        let reached = self.run_batches(&plan)?;
        let seconds = started.elapsed().as_secs_f64();
        let rate = reached.tokens as f64 / seconds / 1e6;
        report::note(format_args!("{seconds:.2} s, {rate:.1} million tokens a second"));

        let boards = reached.sent.listed_boards;
        let exhaustive = spec.makes_moves() && plan.all_boards == Some(boards);
        if self.json {
            return report::json(&json!({
                "name": spec.name(),
                "passed": true,
                "seed": self.seed,
                "tokens": reached.tokens,
                "register_clocks": reached.register_clocks,
                "exhaustive": exhaustive,
                "reached": report::cases_json(&spec, &reached),
            }));
        }
        let compared = report::compared(&spec, &reached);
        let mut rows = vec![
            row("core", spec.name()),
            row("passed", format_args!("{} clocks: {compared}", count(reached.tokens))),
        ];
        rows.extend(exhaustive.then(|| row("boards", format_args!("all {}", count(boards)))));
        rows.extend(report::cases(&spec, &reached));
        report::table(&rows)
    }

    fn run_batches(&self, plan: &Plan) -> Result<Coverage> {
        let chosen = self.threads.map_or_else(rayon::current_num_threads, |t| t.get().into());
        let threads = chosen.min(plan.most_threads());
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        let pool = pool.map_err(|cause| Error::Tool(format!("{cause}: lower --threads")))?;
        let (batches, round) = (plan.batches, BATCHES_PER_ROUND * threads as u64);
        let mut reached = Coverage::default();
        for first in (0..batches).step_by(round as usize) {
            progress::step(&format!("comparing with the model: {}%", 20 * first / batches * 5));
            let round = (first..batches.min(first + round)).into_par_iter();
            let results: Vec<_> = pool.install(|| round.map(|batch| plan.run(batch)).collect());
            // In order, so that the same mismatch is reported however the threads ran.
            for result in results {
                reached = reached.merge(result?);
            }
        }
        Ok(reached)
    }
}

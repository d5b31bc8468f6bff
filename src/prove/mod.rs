//! The Verilog against its properties, by proof, on streams of any length.
//!
//! Yosys turns the core and `sim/formal/properties.v` into gates, which are wired together by
//! their ports. Simulation then suggests how the core's registers relate to those of the
//! properties. ABC proves what it can of that, and with it each property by induction. Where that
//! fails, it searches for a counterexample or for an invariant of its own.
//!
//! A proof rests on `yosys`, `module`, `harness`, `aig`, `abc` and `search`. The files `hints`,
//! `explore`, `lemmas` and `schedule` only make suggestions.

mod abc;
mod aig;
pub mod bundle;
mod claim;
mod explore;
mod harness;
mod hints;
mod lemmas;
mod module;
mod properties;
mod refutation;
mod report;
mod run;
mod schedule;
mod search;
#[cfg(test)]
mod tests;
mod yosys;

pub use abc::Method;
pub use refutation::Refutation;
pub use report::{Conclusion, Finding, Reach, Report, Verdict};
pub use schedule::Until;

use crate::error::Result;
use crate::subject::Subject;
use crate::tools::{Program, Tool, Workspace};
use abc::Abc;
use harness::Harness;
use hints::Hint;
use lemmas::Miner;
use module::Module;
use schedule::Schedule;
use search::Search;
use std::collections::hash_map::{Entry, HashMap};
use std::time::Instant;
use yosys::{Source, Yosys};

pub struct Prover {
    yosys: Program,
    abc: Program,
    until: Until,
    /// Kept for the next core of the same size.
    modules: HashMap<Source, Module>,
}

impl Prover {
    pub fn find(until: Until) -> Result<Self> {
        let (yosys, abc) = (Tool::YOSYS.find()?, Tool::YOSYS_ABC.find()?);
        Ok(Self { yosys, abc, until, modules: HashMap::new() })
    }

    /// Whatever is not decided by `deadline` is reported as undecided.
    pub fn prove(
        &mut self,
        subject: &Subject,
        deadline: Instant,
        progress: &dyn Fn(&str),
    ) -> Result<Report> {
        let (spec, workspace) = (&subject.spec, &Workspace::temporary()?);
        progress("reading the Verilog");
        let yosys = Yosys { program: &self.yosys, workspace, deadline };
        let Some(core) = yosys.read_subject(subject)? else {
            return Ok(Report::undecided(spec));
        };
        harness::check_ports(spec, &core)?;
        let properties = properties::source(spec, subject.latency);
        let hints: Vec<Hint> = Hint::fitting(spec, core.state_bits()).collect();
        for source in hints.iter().map(|hint| hint.source(spec)).chain([properties.clone()]) {
            if let Entry::Vacant(entry) = self.modules.entry(source) {
                let Some(module) = yosys.read_source(entry.key())? else {
                    return Ok(Report::undecided(spec));
                };
                entry.insert(module);
            }
        }

        progress("simulating");
        let mut harness = Harness::new(spec, subject.latency, &core, &self.modules[&properties]);
        let attach =
            |hint: Hint| (hint, hint.attach(&self.modules[&hint.source(spec)], &mut harness));
        let hints: Vec<_> = hints.into_iter().map(attach).collect();
        let explored = explore::explore(&harness, &lemmas::probes(&harness, &hints), deadline);

        let abc = Abc { program: &self.abc, workspace, deadline };
        let mut search = Search::new(harness, abc, explored.runs);
        let schedule = Schedule { until: self.until, deadline, progress };
        schedule.run(&mut search, Miner::new(&hints, &explored.samples))?;
        Report::of(search, &core, subject)
    }
}

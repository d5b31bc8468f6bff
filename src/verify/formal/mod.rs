//! The Verilog against its properties, by proof, on streams of any length.
//!
//! The `kernel` alone can call a property proved. The `search` decides what to ask it, and
//! `replay` holds every counterexample and cover against the Rust model.

pub mod bundle;
mod bus;
mod findings;
mod kernel;
mod replay;
mod search;
mod second_opinion;
#[cfg(test)]
mod tests;

pub use findings::undecided;
pub use kernel::claim::Property;
pub use search::schedule::Until;

use crate::design::{Design, Moves};
use crate::error::Result;
use crate::support::progress;
use crate::tools::{Program, Tool, Workspace};
use crate::verify::report::Report;
use findings::Findings;
use kernel::{Abc, Harness, Kernel, Module, Source, Yosys, properties};
use rayon::prelude::*;
use search::hints::Hint;
use search::lemmas::{Miner, Vocabulary};
use search::schedule::Schedule;
use search::{Search, explore};
use second_opinion::SecondOpinion;
use std::collections::HashMap;
use std::thread;
use std::time::{Duration, Instant};

pub struct Prover {
    yosys: Program,
    abc: Program,
    until: Until,
    /// The properties to prove; none stands for all.
    pub only: Vec<Property>,
    /// Kept for the next core of the same size, each with the time that it took to read.
    modules: HashMap<Source, (Module, Duration)>,
}

impl Prover {
    pub fn find(until: Until) -> Result<Self> {
        let (yosys, abc) = (Tool::YOSYS.find()?, Tool::YOSYS_ABC.find()?);
        Ok(Self { yosys, abc, until, only: Vec::new(), modules: HashMap::new() })
    }

    /// Whatever is not decided by `deadline` is reported as undecided.
    pub fn prove(&mut self, design: &Design, deadline: Instant) -> Result<Report> {
        let (spec, workspace) = (&design.spec, &Workspace::temporary()?);
        progress::step("reading the Verilog");
        let properties = properties::source(spec, design.latency);
        let (yosys, first) =
            (self.yosys.clone(), [properties.clone(), Hint::Stream.source(design)]);
        let yosys = Yosys { program: &yosys, workspace };
        let (core, read) = rayon::join(|| yosys.read_core(design), || self.read(&first));
        let ((core, warnings), (), &(ref module, pace)) =
            (core?, read?, &self.modules[&properties]);
        let harness = Harness::new(design, &core, module)?;
        let abc = Abc { program: &self.abc.clone(), workspace, deadline };
        let mut report = Report { warnings, ..Report::default() };
        thread::scope(|scope| {
            // Beside the search, which takes one core, and may take all the time.
            let seek = || scope.spawn(|| SecondOpinion::seek(design));
            let opinion = design.handling.needs_second_opinion.then(seek);
            if let Some(bus) = spec.bus() {
                progress::step("proving the wrapper");
                bus::prove(design, bus, &yosys, &abc, &mut report)?;
            }
            let schedule = Schedule { until: self.until, deadline, pace, latency: 0 };
            let search = self.search(design, &core, harness, abc, schedule)?;
            progress::step("checking the result in simulation");
            let findings = Findings::confirm(search, &core, design, deadline)?;
            let opinion = opinion.map(|thread| thread.join().expect("no panic"));
            Ok(findings.report(report, opinion, deadline))
        })
    }

    fn search<'a>(
        &mut self,
        design: &Design,
        core: &Module,
        mut harness: Harness,
        abc: Abc<'a>,
        schedule: Schedule,
    ) -> Result<Search<'a>> {
        let deadline = schedule.deadline;
        // The cheapest refutation comes first, so that even a short time limit finds it.
        let mut runs = explore::first_look(&harness, deadline);
        let hints = Vec::from_iter(Hint::fitting(design, core.state_bits()));
        self.read(&Vec::from_iter(hints.iter().map(|hint| hint.source(design))))?;
        let attach =
            |hint: Hint| (hint, hint.attach(&self.modules[&hint.source(design)].0, &mut harness));
        let hints = hints.into_iter().map(attach).collect();
        progress::step("simulating");
        let vocabulary = Vocabulary::new(core, &harness, hints);
        let explored = explore::explore(&harness, &vocabulary.probes(&harness), deadline);
        runs.extend(explored.runs);

        let mut kernel = Kernel::new(harness, abc);
        if design.moves == Moves::Any {
            // `recovery` then speaks of `legal` and `wins` in its place.
            kernel.excuse([Property::Move]);
        }
        let mut search =
            Search::new(kernel, Property::asked(&design.spec, design.moves, &self.only)?, runs);
        let schedule = Schedule { latency: explored.latency, ..schedule };
        schedule.run(&mut search, Miner::new(&vocabulary, &explored.samples)).map(|()| search)
    }

    /// Adds `sources` to the modules, side by side.
    fn read(&mut self, sources: &[Source]) -> Result<()> {
        let read = |source: &Source| {
            let (workspace, started) = (&Workspace::temporary()?, Instant::now());
            let module = Yosys { program: &self.yosys, workspace }.read_source(source)?;
            Ok((source.clone(), (module, started.elapsed())))
        };
        let unread = sources.par_iter().filter(|source| !self.modules.contains_key(source));
        let modules: Vec<_> = unread.map(read).collect::<Result<_>>()?;
        self.modules.extend(modules);
        Ok(())
    }
}

//! The Verilog against its properties, by proof, on streams of any length.
//!
//! The `kernel` alone can call a property proved. The `search` decides what to ask it, and
//! `replay` holds every counterexample and cover against the Rust model.

pub mod bundle;
mod bus;
mod kernel;
mod replay;
mod report;
mod scope;
mod search;
#[cfg(test)]
mod tests;

pub use bus::{WrapperFinding, WrapperReport, WrapperVerdict};
pub use kernel::Method;
pub use kernel::claim::Property;
pub use replay::{FirstContents, Refutation};
pub use report::{Conclusion, Finding, Reach, Report, Verdict};
pub use scope::asked;
pub use search::schedule::Until;

use crate::design::{Design, Moves};
use crate::error::Result;
use crate::tools::{Program, Tool, Workspace};
use kernel::{Abc, Harness, Kernel, Module, Source, Yosys, properties};
use rayon::prelude::*;
use search::hints::Hint;
use search::lemmas::{Miner, Vocabulary};
use search::schedule::Schedule;
use search::{Search, explore};
use std::collections::{BTreeMap, HashMap};
use std::time::{Duration, Instant};

const UNREAD: &str = "Yosys was still reading the module, as it does for ever if a for loop has a \
                      counter too narrow to reach its bound";

pub struct Prover {
    yosys: Program,
    abc: Program,
    until: Until,
    /// The properties to prove; none stands for all.
    only: Vec<Property>,
    /// Kept for the next core of the same size, each with the time that it took to read.
    modules: HashMap<Source, (Module, Duration)>,
}

impl Prover {
    pub fn find(until: Until) -> Result<Self> {
        let (yosys, abc) = (Tool::YOSYS.find()?, Tool::YOSYS_ABC.find()?);
        Ok(Self { yosys, abc, until, only: Vec::new(), modules: HashMap::new() })
    }

    pub fn only(self, only: Vec<Property>) -> Self {
        Self { only, ..self }
    }

    /// Whatever is not decided by `deadline` is reported as undecided.
    pub fn prove(
        &mut self,
        design: &Design,
        deadline: Instant,
        progress: &dyn Fn(&str),
    ) -> Result<Report> {
        let (spec, workspace) = (&design.spec, &Workspace::temporary()?);
        let asked = asked(spec, design.moves, &self.only)?;
        progress("reading the Verilog");
        let properties = properties::source(spec, design.interface.latency);
        let (yosys, first) = (self.yosys.clone(), [properties.clone(), Hint::Stream.source(spec)]);
        let yosys = Yosys { program: &yosys, workspace, deadline };
        let (core, read) =
            rayon::join(|| yosys.read_design(design), || self.read(&first, deadline));
        let is_unread = matches!(core, Ok(None)) && !design.is_generated();
        let (Some(core), (), Some(&(ref module, pace))) =
            (core?, read?, self.modules.get(&properties))
        else {
            let warnings = Vec::from_iter(is_unread.then(|| UNREAD.into()));
            return Ok(Report { warnings, ..Report::undecided(spec, &asked) });
        };
        let mut harness = Harness::new(design, &core, module)?;
        let abc = Abc { program: &self.abc.clone(), workspace, deadline };
        let wrapper = spec.bus().inspect(|_| progress("proving the wrapper"));
        let wrapper = wrapper.map(|bus| bus::prove(design, bus, &yosys, &abc)).transpose()?;
        // The cheapest refutation comes first, so that even a short time limit finds it.
        let mut runs = match design.is_generated() {
            true => BTreeMap::new(),
            false => explore::glance(&harness, deadline),
        };

        let hints = Vec::from_iter(Hint::fitting(spec, core.state_bits()));
        self.read(&Vec::from_iter(hints.iter().map(|hint| hint.source(spec))), deadline)?;
        let attach = |hint: Hint| {
            let (module, _) = self.modules.get(&hint.source(spec))?;
            Some((hint, hint.attach(module, &mut harness)))
        };
        let hints = hints.into_iter().filter_map(attach).collect();
        progress("simulating");
        let vocabulary = Vocabulary::new(&core, &harness, hints);
        let explored = explore::explore(&harness, &vocabulary.probes(&harness), deadline);
        runs.extend(explored.runs);

        let mut kernel = Kernel::new(harness, abc);
        if design.moves == Moves::Any {
            // `recovery` then speaks of `legal` and `wins` in its place.
            kernel.excuse([Property::Move]);
        }
        let mut search = Search::new(kernel, asked, runs);
        let schedule = Schedule { until: self.until, deadline, pace, progress };
        schedule.run(&mut search, Miner::new(&vocabulary, &explored.samples))?;
        let report = Report::of(search, &core, design, deadline)?;
        let mut warnings = design.cut_indexes(workspace);
        warnings.extend(design.remarks_in(&workspace.read("core.log")?));
        Ok(Report { warnings, wrapper, ..report })
    }

    /// Adds `sources` to the modules, side by side, as far as time allows.
    fn read(&mut self, sources: &[Source], deadline: Instant) -> Result<()> {
        let read = |source: &Source| {
            let (workspace, started) = (&Workspace::temporary()?, Instant::now());
            let module = Yosys { program: &self.yosys, workspace, deadline }.read_source(source)?;
            Ok(module.map(|module| (source.clone(), (module, started.elapsed()))))
        };
        let unread = sources.par_iter().filter(|source| !self.modules.contains_key(source));
        let modules: Vec<_> = unread.map(read).collect::<Result<_>>()?;
        self.modules.extend(modules.into_iter().flatten());
        Ok(())
    }
}

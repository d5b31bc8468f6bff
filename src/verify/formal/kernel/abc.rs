//! The solver: ABC's engines, and what their answers mean.

use super::aig::{Aig, Lit};
use crate::error::Result;
use crate::tools::abc::{Abc, Status};
use flussab_aiger::binary::{Config, Parser};
use std::fs::File;
use std::iter::zip;
use std::time::Duration;

/// A lemma that takes more conflicts than this is dropped, not assumed.
const LEMMA_CONFLICTS: usize = 200_000;

/// An engine that keeps its own time limit gets this much longer to write its result.
const GRACE: Duration = Duration::from_secs(2);

#[derive(Clone, Copy)]
pub enum Engine {
    /// Tries every run of this many clocks from the start.
    Bounded { clocks: usize },
    /// The same, and then runs of that length from any state.
    Induction { clocks: usize },
    /// Tries one clock from any state at all, with a solver that is quicker on large circuits.
    Logic,
    /// Property-directed reachability, which finds its own invariant.
    Pdr,
}

/// How a property was shown to hold on streams of every length.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    Induction,
    Pdr,
}

/// Whether a signal can ever be high.
pub enum Answer {
    Never(Method),
    /// Not in this many clocks from the start; beyond them nothing is known.
    NotWithin(usize),
    /// It is on the last of these clocks, each given by its high inputs.
    Raised(Vec<Vec<Lit>>),
}

impl Abc<'_> {
    /// The largest set of `conjectures` that, taken together, induction over `depth` clocks
    /// proves; none if time runs out. ABC's signal correspondence makes those outputs constant.
    pub fn inductive_subset(
        &self,
        aig: &Aig,
        conjectures: &[Lit],
        depth: usize,
        limit: Duration,
    ) -> Result<Vec<Lit>> {
        let broken: Vec<Lit> = conjectures.iter().map(|&conjecture| !conjecture).collect();
        self.write(aig, &broken, "lemmas")?;
        let commands = format!(
            "read lemmas.aig; scorr -o -F {depth} -C {LEMMA_CONFLICTS}; write lemmas.out.aig"
        );
        if !self.run("lemmas", &commands, "lemmas.out.aig", limit)? {
            return Ok(Vec::new());
        }
        let parse = |file| Parser::<u32>::from_read(file, Config::default()).ok()?.parse().ok();
        let graph = File::open(self.workspace.path("lemmas.out.aig")).ok().and_then(parse);
        let Some(graph) = graph.filter(|graph| graph.outputs.len() == conjectures.len()) else {
            return Err(self.workspace.unintelligible("lemmas.out.aig", "it lacks some outputs"));
        };
        let never_broken = zip(conjectures, graph.outputs).filter(|it| Lit(it.1) == Lit::FALSE);
        Ok(never_broken.map(|(&conjecture, _)| conjecture).collect())
    }

    pub fn solve(
        &self,
        aig: &Aig,
        target: Lit,
        job: &str,
        engine: Engine,
        limit: Duration,
    ) -> Result<Answer> {
        if target == Lit::FALSE {
            return Ok(Answer::Never(Method::Induction));
        }
        self.write(aig, &[target], job)?;
        let status = match engine {
            Engine::Bounded { clocks } => {
                // Stopped by its own limit, it says how far it came.
                let seconds = limit.as_secs().min(i32::MAX as u64);
                let command = format!("bmc3 -F {clocks} -T {seconds}");
                self.check(job, &command, limit.saturating_add(GRACE))?
            }
            Engine::Induction { clocks } => self.induction(job, clocks, limit)?,
            Engine::Logic => self.logic(job, limit)?,
            Engine::Pdr => self.check(job, "pdr", limit)?,
        };
        Ok(match status {
            Status::Unsatisfiable if matches!(engine, Engine::Pdr) => Answer::Never(Method::Pdr),
            Status::Unsatisfiable => Answer::Never(Method::Induction),
            Status::Unknown { clocks } => Answer::NotWithin(clocks),
            Status::Satisfiable(bits) => {
                let high = |clock: &[u8]| {
                    let high = zip(aig.inputs(), clock).filter(|&(_, &bit)| bit == b'1');
                    high.map(|(&input, _)| input).collect()
                };
                Answer::Raised(bits.as_bytes().chunks(aig.inputs().len()).map(high).collect())
            }
        })
    }

    /// ABC's `ind` is the step alone: it counts only on top of a whole base case.
    fn induction(&self, job: &str, clocks: usize, limit: Duration) -> Result<Status> {
        let base = self.check(job, &format!("bmc3 -F {clocks}"), limit)?;
        let proved = base == Status::Unknown { clocks }
            && self.check(job, &format!("ind -F {clocks}"), limit)? == Status::Unsatisfiable;
        Ok(if proved { Status::Unsatisfiable } else { base })
    }

    /// Glucose leaves no status, only a line in the log. A state that it finds may be unreachable.
    fn logic(&self, job: &str, limit: Duration) -> Result<Status> {
        let cone = format!("{job}.cone.aig");
        let commands = format!("read {job}.aig; comb; cone -a -O 0; write {cone}; &get; &glucose");
        let is_proof = |line: &str| line.starts_with("UNSATISFIABLE");
        let proved = self.run(job, &commands, &cone, limit)?
            && self.workspace.read(&format!("{job}.log"))?.lines().any(is_proof);
        Ok(if proved { Status::Unsatisfiable } else { Status::Unknown { clocks: 0 } })
    }

    fn write(&self, aig: &Aig, outputs: &[Lit], job: &str) -> Result<()> {
        let name = format!("{job}.aig");
        let written =
            File::create(self.workspace.path(&name)).and_then(|to| aig.write(outputs, to));
        written.map_err(|cause| self.workspace.cannot_write(&name, &cause))
    }

    fn check(&self, job: &str, engine: &str, limit: Duration) -> Result<Status> {
        self.status(job, &format!("read {job}.aig; {engine}"), limit)
    }
}

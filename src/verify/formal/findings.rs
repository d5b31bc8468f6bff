//! From what the search established to the report of a proof.

use super::bus;
use super::kernel::claim::{Cover, Goal, Property};
use super::kernel::{Method, Module};
use super::replay::{Run, counterexample, cover};
use super::search::Search;
use super::second_opinion::SecondOpinion;
use crate::design::{Design, Latency, Moves};
use crate::error::{Error, Result};
use crate::interface::Port;
use crate::nim::Token;
use crate::spec::Spec;
use crate::tools::simulator::Simulator;
use crate::verify::explain::{Advice, Counterexample};
use crate::verify::report::{self, Finding, Part, Reach, Report, Verdict};
use itertools::Itertools;
use serde_json::json;
use std::collections::BTreeMap;
use std::time::Instant;

/// The findings about a core, before they are put into words.
pub struct Findings<'a> {
    search: Search<'a>,
    design: &'a Design,
    covers: BTreeMap<Cover, Reach>,
    refutations: BTreeMap<Property, Counterexample>,
}

/// Gate evaluations that each run for advice aims for, and the most that are worth the wait.
const ADVICE_WORK: usize = 25_000_000;
const MOST_ADVICE_WORK: usize = 400_000_000;
const OUT_OF_TIME: &str = "is neither proved nor refuted: raise --timeout, or lower B or N";

/// The report to give if time runs out before the search has begun.
pub fn undecided(spec: &Spec, moves: Moves, only: &[Property]) -> Result<Report> {
    let finding = |property: Property| Finding {
        name: property.name(),
        statement: property.statement(spec.rules(), Latency::Fixed(spec.latency())).into(),
        evidence: [("clocks_searched".into(), 0.into())].into_iter().collect(),
        ..Finding::default()
    };
    let properties = Property::asked(spec, moves, only)?.into_iter().map(finding).collect();
    Ok(Report {
        core: Part { name: Some(spec.name()), properties, covers: Vec::new() },
        wrapper: spec.bus().map(|_| bus::undecided(spec)),
        lines: vec![format!("{} {OUT_OF_TIME}", spec.name())],
        ..Report::default()
    })
}

impl<'a> Findings<'a> {
    /// Holds every counterexample and cover against the model.
    pub fn confirm(
        search: Search<'a>,
        core: &Module,
        design: &'a Design,
        deadline: Instant,
    ) -> Result<Self> {
        let (harness, moves) = (search.kernel.harness(), design.moves);
        let (mut covers, mut refutations) = (BTreeMap::new(), BTreeMap::new());
        for (&goal, attempt) in &search.attempts {
            match (goal, &attempt.raised_by) {
                (Goal::Break(property), Some(run)) if search.matters(goal) => {
                    let found = counterexample(property, run, harness, core, moves, deadline)?;
                    refutations.extend(found.map(|refutation| (property, refutation)));
                }
                (Goal::Reach(cover), Some(run)) => match cover::is_confirmed(cover, run, harness) {
                    Some(true) => drop(covers.insert(cover, Reach::Reached)),
                    // Only a wrong core may show a case that the stream does not have.
                    Some(false) if !search.is_wrong() => {
                        return Err(Error::Tool(format!(
                            "the cover {cover} is reached where the model sees no such case, \
                             which is a fault in nimhdl: {}",
                            Token::join(&run.tokens)
                        )));
                    }
                    _ => {}
                },
                _ => {}
            }
            if let (Goal::Reach(cover), true) = (goal, search.matters(goal)) {
                let unreached =
                    search.kernel.proof(goal).map_or(Reach::Undecided, |_| Reach::Unreachable);
                covers.entry(cover).or_insert(unreached);
            }
        }
        Ok(Self { search, design, covers, refutations })
    }

    fn verdict(&self, property: Property) -> Verdict {
        match self.search.kernel.proof(Goal::Break(property)) {
            _ if self.refutations.contains_key(&property) => Verdict::Refuted,
            Some(_) => {
                property.cover().map_or(Verdict::Proved, |cover| self.covers[&cover].verdict())
            }
            None => Verdict::Undecided,
        }
    }

    fn with_verdict(&self, verdict: Verdict) -> Vec<Property> {
        self.search.asked.iter().copied().filter(|&it| self.verdict(it) == verdict).collect()
    }

    fn finding(&self, property: Property) -> Finding {
        let (goal, kernel) = (Goal::Break(property), &self.search.kernel);
        let attempt = &self.search.attempts[&goal];
        let (key, evidence) = match (self.refutations.get(&property), kernel.proof(goal)) {
            (Some(refutation), _) => ("refutation", refutation.json()),
            (_, Some(Method::Induction)) => ("method", json!("induction")),
            (_, Some(Method::Pdr)) => ("method", json!("pdr")),
            (None, None) => ("clocks_searched", json!(attempt.clocks_searched)),
        };
        let is_apart =
            |it: &&Property| property == Property::Recovery && self.search.asked.contains(it);
        let apart_from =
            Vec::from_iter(kernel.excused().iter().filter(is_apart).map(|it| it.name()));
        let mut statement =
            property.statement(self.design.spec.rules(), self.design.latency).to_owned();
        if !apart_from.is_empty() {
            statement += &format!(", apart from: {}", apart_from.join(", "));
        }
        Finding {
            name: property.name(),
            statement,
            apart_from,
            result: self.verdict(property),
            time: attempt.time,
            evidence: [(key.into(), evidence)].into_iter().collect(),
        }
    }

    /// `report` has the warnings, and all that is known of a wrapper. A generated core needs no `opinion`.
    pub fn report(
        &self,
        mut report: Report,
        opinion: Option<Result<SecondOpinion>>,
        deadline: Instant,
    ) -> Report {
        let cover =
            |(cover, &result): (&Cover, _)| report::Cover { name: cover.to_string(), result };
        report.core = Part {
            name: Some(self.design.spec.name()),
            properties: self.search.asked.iter().map(|&it| self.finding(it)).collect(),
            covers: self.covers.iter().map(cover).collect(),
        };
        report.lemmas = self.search.kernel.lemmas().len();
        report.result = report.parts().map(Part::verdict).max().unwrap_or_default();
        self.explain(&mut report, Instant::now() < deadline);
        // A wrapper's testbench judges the whole, so it fails on any fault that is known already.
        let is_telling = report.wrapper.is_none() || report.result == Verdict::Proved;
        match opinion.filter(|_| is_telling).map_or(Ok(None), |it| self.confirmed_by(it)) {
            Ok(simulator) => {
                let agreeing = simulator.filter(|_| report.result == Verdict::Proved);
                let agreement = agreeing.map(|it| format!("{it:?} agrees, on seeded streams"));
                report.lines.extend(agreement);
                report.note("simulator", simulator);
            }
            Err(error) => report.withdraw_proofs(&error),
        }
        report
    }

    /// The simulator that bore out the proved properties, if there are any.
    fn confirmed_by(&self, opinion: Result<SecondOpinion>) -> Result<Option<Simulator>> {
        let mut proved = self.with_verdict(Verdict::Proved);
        if proved.is_empty() {
            return Ok(None);
        }
        if proved.contains(&Property::Recovery) && self.refutations.is_empty() {
            // It speaks of every property, asked for or not.
            let excused = self.search.kernel.excused();
            proved = Property::all(&self.design.spec).filter(|it| !excused.contains(it)).collect();
        }
        opinion?.confirm(self.design, &proved).map(Some)
    }

    fn explain(&self, report: &mut Report, has_time: bool) {
        let (spec, name) = (&self.design.spec, self.design.spec.name());
        let names = |verdict| self.with_verdict(verdict).iter().join(", ");
        // An illegal or losing move is not the specified one either, so `move` says less than those.
        let blamed = self.refutations.iter().min_by_key(|&(&property, _)| match property {
            Property::Move => (Property::Wins, 1),
            _ => (property, 0),
        });
        let has_all =
            Property::asked(spec, self.design.moves, &[]).is_ok_and(|all| all == self.search.asked);
        let headline = match (blamed, report.result) {
            (Some((property, _)), _) => format!("breaks the property `{property}`"),
            (_, Verdict::Proved) if !has_all => format!(
                "has {} on every protocol stream; nothing is said of the rest",
                names(Verdict::Proved)
            ),
            (_, Verdict::Proved) if self.design.moves == Moves::Any => {
                "holds on every protocol stream, with any winning move".into()
            }
            (_, Verdict::Proved) => "holds on every protocol stream".into(),
            (_, Verdict::Vacuous) => match &*names(Verdict::Vacuous) {
                "" => {
                    "never reaches a case that its properties speak of, so they are vacuous".into()
                }
                names => format!(
                    "has vacuous properties, since no answer came when one was due: {names}"
                ),
            },
            (_, Verdict::Undecided) => OUT_OF_TIME.into(),
            // The wrapper's refutation is in the report already.
            _ => return,
        };
        report.lines = vec![format!("{name} {headline}")];
        if let Some((property, refutation)) = blamed {
            report.blame = Some(property.name());
            report.lines.extend(refutation.lines());
            report.waves = Some((name, refutation.vcd()));
        } else if report.result == Verdict::Proved && report.wrapper.is_some() {
            let wrapper = spec.top_name();
            report.lines.push(format!("{wrapper} holds around it, on bus traffic of any length"));
        }
        let silent = (report.result == Verdict::Vacuous).then_some(Port::SumValid);
        let wrong_port = blamed.map(|(_, refutation)| refutation.port).or(silent);
        let advice = wrong_port.filter(|_| has_time).and_then(|port| self.advise(port));
        report.lines.extend(advice.iter().map(ToString::to_string));
        report.advice = advice.map(|advice| advice.flags);
    }

    fn advise(&self, port: Port) -> Option<Advice> {
        let harness = self.search.kernel.harness();
        let (most, mut junk) = (ADVICE_WORK / harness.aig.size(), fastrand::Rng::with_seed(0));
        let start =
            Vec::from_iter(harness.choices.unknowns.iter().copied().filter(|_| junk.bool()));
        let simulate = |tokens: Vec<Token>| {
            let is_quick = tokens.len() * harness.aig.size() <= MOST_ADVICE_WORK;
            is_quick.then(|| Run { tokens, start: start.clone(), later: Vec::new() }.trace(harness))
        };
        let traces = self.refutations.values().map(|it| it.trace.clone()).collect();
        Advice::seek(self.design, traces, port, most, simulate)
    }
}

//! What a proof attempt established.

use super::WrapperReport;
use super::kernel::claim::{Cover, Goal, Property};
use super::kernel::{Harness, Method, Module};
use super::replay::{Refutation, Run, cover, trials};
use super::search::{Attempt, Search};
use crate::design::Design;
use crate::error::{Error, Result};
use crate::nim::{Rules, Token};
use crate::spec::Spec;
use crate::verify::explain::{self, Advice, Terms};
use serde::Serialize;
use std::time::{Duration, Instant};

pub enum Verdict {
    Proved(Method),
    Refuted(Box<Refutation>),
    /// No stream of `clocks` clocks refutes it, which is no proof.
    Undecided {
        clocks: usize,
    },
}

pub struct Finding {
    pub property: Property,
    /// The refuted properties that `recovery` was not asked about.
    pub apart_from: Vec<Property>,
    pub verdict: Verdict,
    /// In the solver, for this property alone.
    pub time: Duration,
}

impl Finding {
    /// Exactly what the verdict is about.
    pub fn statement(&self, rules: Rules) -> String {
        let statement = self.property.statement(rules);
        match Vec::from_iter(self.apart_from.iter().map(|property| property.name())).join(", ") {
            none if none.is_empty() => statement.into(),
            names => format!("{statement}, apart from: {names}"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    Reached,
    Unreachable,
    Undecided,
}

impl Reach {
    pub(super) fn conclusion(self) -> Conclusion {
        match self {
            Self::Reached => Conclusion::Proved,
            Self::Unreachable => Conclusion::Vacuous,
            Self::Undecided => Conclusion::Undecided,
        }
    }

    fn shown_by(run: &Run, cover: Cover, harness: &Harness) -> Result<Self> {
        match cover::is_confirmed(cover, run, harness) {
            Some(true) => Ok(Self::Reached),
            None => Ok(Self::Undecided),
            Some(false) => Err(Error::Tool(format!(
                "the cover {} is reached where the model sees no such case, \
                 which is a fault in nimhdl: {}",
                cover.name(),
                Token::join(&run.tokens)
            ))),
        }
    }
}

pub struct Report {
    pub findings: Vec<Finding>,
    pub covers: Vec<(Cover, Reach)>,
    /// The helper invariants that were found and proved.
    pub lemmas: usize,
    /// Beyond the design's own: those that only Yosys's reading shows.
    pub warnings: Vec<String>,
    /// For a user's module that is refuted.
    pub advice: Option<Advice>,
    /// With a bus. All else here is about the core.
    pub wrapper: Option<WrapperReport>,
}

/// A report in one word, from the best to the worst. A whole is as bad as its worst part.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Conclusion {
    Proved,
    Undecided,
    /// No property is refuted, but a case that they speak of never arises.
    Vacuous,
    Refuted,
}

impl Report {
    pub(super) fn of(
        search: Search,
        core: &Module,
        design: &Design,
        deadline: Instant,
    ) -> Result<Self> {
        let (mut findings, mut covers) = (Vec::new(), Vec::new());
        let (kernel, harness) = (&search.kernel, search.kernel.harness());
        let (is_wrong, asked) = (search.is_wrong(), &search.asked);
        // A part that is right owes no case that only the other parts could show.
        let has_covers = !is_wrong || !search.refuted().is_empty();
        for (goal, Attempt { raised_by, clocks_searched, time }) in search.attempts {
            match goal {
                Goal::Break(property) if !asked.contains(&property) => {}
                Goal::Reach(_) if !has_covers => {}
                Goal::Break(property) => {
                    let verdict = match (raised_by, kernel.proof(goal)) {
                        (Some(run), _) => {
                            Refutation::new(property, run, harness, core, design, deadline)?
                                .map_or(Verdict::Undecided { clocks: 0 }, |found| {
                                    Verdict::Refuted(found.into())
                                })
                        }
                        (None, Some(method)) => Verdict::Proved(method),
                        (None, None) => Verdict::Undecided { clocks: clocks_searched },
                    };
                    let is_apart =
                        |it: &Property| property == Property::Recovery && asked.contains(it);
                    let apart_from = kernel.excused().iter().copied().filter(is_apart).collect();
                    findings.push(Finding { property, apart_from, verdict, time });
                }
                Goal::Reach(cover) => covers.push(match (raised_by, kernel.proof(goal)) {
                    (Some(run), _) => match Reach::shown_by(&run, cover, harness) {
                        // A wrong core may show a case that the stream does not have.
                        Err(_) if is_wrong => (cover, Reach::Undecided),
                        reach => (cover, reach?),
                    },
                    (None, Some(_)) => (cover, Reach::Unreachable),
                    (None, None) => (cover, Reach::Undecided),
                }),
            }
        }
        let lemmas = kernel.lemmas().len();
        let report =
            Self { findings, covers, lemmas, warnings: Vec::new(), advice: None, wrapper: None };
        let is_worth_it = !design.is_generated() && Instant::now() < deadline;
        Ok(Self { advice: is_worth_it.then(|| report.advise(design, harness)).flatten(), ..report })
    }

    fn advise(&self, design: &Design, harness: &Harness) -> Option<Advice> {
        let port = explain::port_of(&self.blamed()?.1.mismatch)?;
        let mut traces = Vec::from_iter(self.refutations().map(|(_, it)| it.trace.clone()));
        traces.extend(trials(harness)?);
        Advice::seek(&Terms::of(design), &traces, port)
    }

    /// For when time ran out before the search began.
    pub fn undecided(spec: &Spec, asked: &[Property]) -> Self {
        let verdict = || Verdict::Undecided { clocks: 0 };
        let finding = |property| Finding {
            property,
            apart_from: Vec::new(),
            verdict: verdict(),
            time: Duration::ZERO,
        };
        Self {
            findings: asked.iter().copied().map(finding).collect(),
            covers: Cover::all(spec).map(|cover| (cover, Reach::Undecided)).collect(),
            lemmas: 0,
            warnings: Vec::new(),
            advice: None,
            wrapper: spec.bus().map(|_| WrapperReport::undecided()),
        }
    }

    fn refutations(&self) -> impl Iterator<Item = (Property, &Refutation)> {
        self.findings.iter().filter_map(|finding| match &finding.verdict {
            Verdict::Refuted(refutation) => Some((finding.property, &**refutation)),
            _ => None,
        })
    }

    /// The refuted property that says most of the fault. An illegal or losing move is not the
    /// specified one either, so `move` comes after those two.
    pub fn blamed(&self) -> Option<(Property, &Refutation)> {
        self.refutations().min_by_key(|&(property, _)| match property {
            Property::Move => (Property::Wins, 1),
            _ => (property, 0),
        })
    }

    pub fn conclusion(&self) -> Conclusion {
        let findings = self.findings.iter().map(|finding| match finding.verdict {
            Verdict::Proved(_) => Conclusion::Proved,
            Verdict::Refuted(_) => Conclusion::Refuted,
            Verdict::Undecided { .. } => Conclusion::Undecided,
        });
        let covers = self.covers.iter().map(|(_, reach)| reach.conclusion());
        let wrapper = self.wrapper.iter().flat_map(WrapperReport::conclusions);
        findings.chain(covers).chain(wrapper).max().unwrap_or(Conclusion::Undecided)
    }
}

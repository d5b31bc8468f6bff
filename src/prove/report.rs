//! What a proof attempt established.

use super::abc::Method;
use super::claim::{Cover, Goal, Property};
use super::module::Module;
use super::refutation::Refutation;
use super::search::{Attempt, Outcome, Search};
use crate::error::Result;
use crate::spec::Spec;
use crate::subject::Subject;
use serde::Serialize;
use std::time::Duration;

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
    pub verdict: Verdict,
    /// In the solver, for this property alone.
    pub time: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    Reached,
    Unreachable,
    Undecided,
}

pub struct Report {
    pub findings: Vec<Finding>,
    pub covers: Vec<(Cover, Reach)>,
    /// The helper invariants that were found and proved.
    pub lemmas: usize,
}

/// A report in one word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Conclusion {
    Proved,
    Refuted,
    /// No property is refuted, but a case that they speak of never arises.
    Vacuous,
    Undecided,
}

impl Report {
    pub(super) fn of(search: Search, core: &Module, subject: &Subject) -> Result<Self> {
        let (mut findings, mut covers) = (Vec::new(), Vec::new());
        for (goal, Attempt { outcome, time }) in search.attempts {
            match goal {
                Goal::Break(property) => {
                    let verdict = match outcome {
                        Outcome::Never(method) => Verdict::Proved(method),
                        Outcome::Open { clocks } => Verdict::Undecided { clocks },
                        Outcome::Raised(run) => {
                            match Refutation::new(property, run, &search.harness, core, subject)? {
                                Some(refutation) => Verdict::Refuted(refutation.into()),
                                None => Verdict::Undecided { clocks: 0 },
                            }
                        }
                    };
                    findings.push(Finding { property, verdict, time });
                }
                Goal::Reach(cover) => covers.push(match outcome {
                    Outcome::Raised(_) => (cover, Reach::Reached),
                    Outcome::Never(_) => (cover, Reach::Unreachable),
                    Outcome::Open { .. } => (cover, Reach::Undecided),
                }),
            }
        }
        Ok(Self { findings, covers, lemmas: search.lemmas.len() })
    }

    /// For when time ran out before the search began.
    pub(super) fn undecided(spec: &Spec) -> Self {
        let verdict = || Verdict::Undecided { clocks: 0 };
        let finding = |property| Finding { property, verdict: verdict(), time: Duration::ZERO };
        Self {
            findings: Property::all(spec).map(finding).collect(),
            covers: Cover::all(spec).map(|cover| (cover, Reach::Undecided)).collect(),
            lemmas: 0,
        }
    }

    pub fn refutations(&self) -> impl Iterator<Item = (Property, &Refutation)> {
        self.findings.iter().filter_map(|finding| match &finding.verdict {
            Verdict::Refuted(refutation) => Some((finding.property, &**refutation)),
            _ => None,
        })
    }

    pub fn conclusion(&self) -> Conclusion {
        let reaches = || self.covers.iter().map(|&(_, reach)| reach);
        let proved = |finding: &Finding| matches!(finding.verdict, Verdict::Proved(_));
        if self.refutations().next().is_some() {
            Conclusion::Refuted
        } else if reaches().any(|reach| reach == Reach::Unreachable) {
            Conclusion::Vacuous
        } else if self.findings.iter().all(proved)
            && reaches().all(|reach| reach != Reach::Undecided)
        {
            Conclusion::Proved
        } else {
            Conclusion::Undecided
        }
    }
}

//! What a proof established. Every kind of proof gives one of these.

use crate::error::Error;
use serde::{Serialize, Serializer};
use serde_json::{Map, Value};
use std::time::Duration;

/// From the best to the worst. A whole is as bad as its worst part.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Proved,
    /// Time ran out, or a tool failed.
    #[default]
    Undecided,
    /// It holds only because the case that it speaks of never arises.
    Vacuous,
    /// Lean's proof fails, and no counterexample was found.
    Unproved,
    Refuted,
    /// The input is bad, or is one that a proof would misread.
    Refused,
}

/// Whether some run reaches a cover's case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Reach {
    Reached,
    #[serde(rename = "not reached")]
    Undecided,
    Unreachable,
}

/// The verdict on one property.
#[derive(Clone, Default, Serialize)]
pub struct Finding {
    pub name: &'static str,
    pub statement: String,
    /// The refuted properties that `recovery` was not asked about.
    pub apart_from: Vec<&'static str>,
    pub result: Verdict,
    /// In the solver, for this property alone.
    #[serde(rename = "seconds", serialize_with = "in_seconds")]
    pub time: Duration,
    /// The method of a proof, a counterexample, or how far a search came.
    #[serde(flatten)]
    pub evidence: Map<String, Value>,
}

#[derive(Clone, Serialize)]
pub struct Cover {
    pub name: String,
    pub result: Reach,
}

/// The findings about one module.
#[derive(Clone, Default, Serialize)]
pub struct Part {
    /// `None` until the module is known.
    pub name: Option<String>,
    pub properties: Vec<Finding>,
    pub covers: Vec<Cover>,
}

#[derive(Clone, Default, Serialize)]
pub struct Report {
    #[serde(flatten)]
    pub core: Part,
    pub wrapper: Option<Part>,
    pub result: Verdict,
    /// The refuted property to look at first.
    pub blame: Option<&'static str>,
    /// Flags under which the module would do better.
    #[serde(rename = "try")]
    pub advice: Option<String>,
    /// How many invariants were found and proved on the way.
    pub lemmas: usize,
    pub warnings: Vec<String>,
    /// The keys that only this kind of proof has.
    #[serde(flatten)]
    pub facts: Map<String, Value>,
    /// For people: what was proved, or else what is wrong.
    #[serde(skip)]
    pub lines: Vec<String>,
    /// The waves of a counterexample, with the name of the module that it refutes.
    #[serde(skip)]
    pub waves: Option<(String, Vec<u8>)>,
}

/// A list for a message, which too many items would bury.
pub fn abridged(mut items: impl Iterator<Item = String>) -> String {
    let shown = Vec::from_iter(items.by_ref().take(40)).join(", ");
    shown + items.next().map_or("", |_| ", and more, which --json lists")
}

pub fn seconds(time: Duration) -> f64 {
    time.as_millis() as f64 / 1000.0
}

fn in_seconds<S: Serializer>(time: &Duration, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_f64(seconds(*time))
}

impl Verdict {
    /// The error that gives the command its exit status; none for a proof.
    pub fn error(self, message: String) -> Option<Error> {
        match self {
            Self::Proved => None,
            Self::Undecided => Some(Error::Tool(message)),
            Self::Vacuous | Self::Unproved | Self::Refuted => Some(Error::Failed(message)),
            Self::Refused => Some(Error::Input(message)),
        }
    }
}

impl Reach {
    /// On a property that holds, and whose cover this is.
    pub fn verdict(self) -> Verdict {
        match self {
            Self::Reached => Verdict::Proved,
            Self::Undecided => Verdict::Undecided,
            Self::Unreachable => Verdict::Vacuous,
        }
    }
}

impl Part {
    pub fn verdict(&self) -> Verdict {
        let covers = self.covers.iter().map(|cover| cover.result.verdict());
        self.properties.iter().map(|finding| finding.result).chain(covers).max().unwrap_or_default()
    }
}

impl Report {
    /// The core, and then its wrapper if it has one.
    pub fn parts(&self) -> impl Iterator<Item = &Part> {
        [&self.core].into_iter().chain(&self.wrapper)
    }

    pub fn note(&mut self, key: &str, fact: impl Serialize) {
        self.facts.insert(key.into(), serde_json::json!(fact));
    }

    pub fn conclude(&mut self, result: Verdict, lines: impl IntoIterator<Item = String>) {
        (self.result, self.lines) = (result, lines.into_iter().collect());
    }

    /// After `error`, no property counts as proved. A refutation still stands.
    pub fn withdraw_proofs(&mut self, error: &Error) {
        for part in [&mut self.core].into_iter().chain(&mut self.wrapper) {
            part.properties.iter_mut().for_each(|it| it.result = it.result.max(Verdict::Undecided));
        }
        match self.result {
            Verdict::Proved | Verdict::Undecided => self.stop(error),
            _ => self.warnings.push(format!("no property counts as proved, since {error}")),
        }
    }

    /// For a proof that `error` stopped. Only bad input says anything about the design.
    pub fn stop(&mut self, error: &Error) {
        let result =
            if let Error::Input(_) = error { Verdict::Refused } else { Verdict::Undecided };
        self.conclude(result, [error.to_string()]);
    }
}

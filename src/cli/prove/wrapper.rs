//! The wrapper's part of a proof's report.

use super::text::reach_word;
use crate::cli::waves;
use crate::error::Error;
use crate::verify::formal::{WrapperFinding, WrapperReport, WrapperVerdict};
use serde_json::{Value, json};
use std::path::Path;

fn word(verdict: &WrapperVerdict) -> String {
    format!("{:?}", verdict.conclusion()).to_lowercase()
}

pub fn rows(found: &WrapperReport) -> impl Iterator<Item = [String; 4]> {
    found.findings.iter().map(|WrapperFinding { name, statement, verdict, time }| {
        let seconds = format!("{:6.2} s", time.as_secs_f64());
        [name.to_string(), word(verdict), seconds, statement.to_string()]
    })
}

pub fn document(name: &str, found: &WrapperReport) -> Value {
    let property = |WrapperFinding { name, statement, verdict, time }: &WrapperFinding| {
        let seconds = time.as_millis() as f64 / 1000.0;
        json!({"name": name, "statement": statement, "result": word(verdict), "seconds": seconds})
    };
    let covers = found
        .covers
        .iter()
        .map(|(name, reach)| json!({"name": name, "result": reach_word(*reach)}));
    json!({
        "name": name,
        "properties": Value::from_iter(found.findings.iter().map(property)),
        "covers": Value::from_iter(covers),
    })
}

/// For the first property that is refuted, whose waves it saves.
pub fn failure(name: &str, found: &WrapperReport, file: Option<&Path>) -> Option<Error> {
    found.findings.iter().find_map(|finding| {
        let WrapperVerdict::Refuted { account, vcd } = &finding.verdict else { return None };
        let mut lines =
            vec![format!("{name} breaks the property `{}`", finding.name), account.clone()];
        lines.extend(vcd.iter().map(|vcd| waves::whereabouts(&waves::save(file, name, vcd))));
        Some(Error::Failed(lines.join("\n  ")))
    })
}

//! A proof's report, for scripts.

use super::text::{reach_word, verdict_word};
use super::wrapper;
use crate::nim::{Output, Token};
use crate::spec::Spec;
use crate::verify::formal::{Finding, Method, Refutation, Report, Verdict};
use serde_json::{Value, json};
use std::time::Duration;

fn method_word(method: Method) -> &'static str {
    match method {
        Method::Induction => "induction",
        Method::Pdr => "pdr",
    }
}

fn output_json(output: &Output) -> Value {
    json!({"sum": output.sum, "diff": output.diff, "move": output.decision})
}

fn refutation_json(refutation: &Refutation) -> Value {
    let Refutation { mismatch, expected, actual, position, lesson, start, .. } = refutation;
    json!({
        "stream": Token::join(&mismatch.tokens),
        "clock": mismatch.clock(),
        "port": mismatch.difference.signal,
        "expected": mismatch.difference.expected,
        "actual": mismatch.difference.actual,
        "expected_output": output_json(expected),
        "actual_output": output_json(actual),
        "position": position,
        "explanation": lesson,
        "start": start.as_ref().map(|start| Value::from_iter(start.all.iter().cloned())),
    })
}

pub fn document(spec: &Spec, found: &Report, time: Duration) -> Value {
    let rounded = |time: Duration| time.as_millis() as f64 / 1000.0;
    let property = |finding @ Finding { property, verdict, time, .. }: &Finding| {
        let (key, detail) = match verdict {
            Verdict::Proved(method) => ("method", method_word(*method).into()),
            Verdict::Refuted(refutation) => ("refutation", refutation_json(refutation)),
            Verdict::Undecided { clocks } => ("clocks_searched", json!(clocks)),
        };
        json!({
            "name": property.name(),
            "statement": finding.statement(spec.rules()),
            "apart_from": Value::from_iter(finding.apart_from.iter().map(|other| other.name())),
            "result": verdict_word(verdict),
            "seconds": rounded(*time),
            key: detail,
        })
    };
    let covers = found
        .covers
        .iter()
        .map(|&(cover, reach)| json!({"name": cover.name(), "result": reach_word(reach)}));
    json!({
        "name": spec.name(),
        "result": found.conclusion(),
        "blame": found.blamed().map(|(property, _)| property.name()),
        "try": found.advice.as_ref().map(|advice| &advice.flags),
        "properties": Value::from_iter(found.findings.iter().map(property)),
        "covers": Value::from_iter(covers),
        "wrapper": found.wrapper.as_ref().map(|it| wrapper::document(&spec.top_name(), it)),
        "lemmas": found.lemmas,
        "seconds": rounded(time),
    })
}

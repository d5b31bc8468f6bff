//! A proof's report, for people.

use super::wrapper;
use crate::cli::report::count;
use crate::nim::Output;
use crate::spec::Spec;
use crate::verify::formal::{
    Conclusion, Finding, FirstContents, Reach, Refutation, Report, Verdict,
};
use std::time::Duration;

/// More would bury the message; the JSON has them all.
const MOST_REGISTERS_SHOWN: usize = 40;

pub fn verdict_word(verdict: &Verdict) -> &'static str {
    match verdict {
        Verdict::Proved(_) => "proved",
        Verdict::Refuted(_) => "refuted",
        Verdict::Undecided { .. } => "undecided",
    }
}

pub fn reach_word(reach: Reach) -> &'static str {
    match reach {
        Reach::Reached => "reached",
        Reach::Unreachable => "unreachable",
        Reach::Undecided => "not reached",
    }
}

pub fn rows(spec: &Spec, found: &Report) -> Vec<[String; 4]> {
    let row = |finding @ Finding { property, verdict, time, .. }: &Finding| {
        [
            property.name().into(),
            verdict_word(verdict).into(),
            format!("{:6.2} s", time.as_secs_f64()),
            finding.statement(spec.rules()),
        ]
    };
    found.findings.iter().map(row).chain(found.wrapper.iter().flat_map(wrapper::rows)).collect()
}

/// `is_whole` says that no property was left out.
pub fn closing(
    spec: &Spec,
    found: &Report,
    is_whole: bool,
    warnings: &[String],
    time: Duration,
) -> String {
    let mut lines = Vec::new();
    for word in ["reached", "not reached", "unreachable"] {
        let covers = found.covers.iter().filter(|&&(_, reach)| reach_word(reach) == word);
        let around = found.wrapper.iter().flat_map(|it| &it.covers);
        let around = around.filter(|&&(_, reach)| reach_word(reach) == word);
        let names = covers.map(|(cover, _)| cover.name().to_owned());
        let names = names.chain(around.map(|(name, _)| format!("{name} on the bus")));
        let names = Vec::from_iter(names.map(|name| name.replace('_', " ")));
        if !names.is_empty() {
            lines.push(format!("covers {word}: {}", names.join(", ")));
        }
    }
    if found.conclusion() == Conclusion::Proved {
        let (name, lemmas, seconds) = (spec.name(), count(found.lemmas), time.as_secs_f64());
        let names = Vec::from_iter(found.findings.iter().map(|finding| finding.property.name()));
        lines.push(match is_whole {
            true => format!(
                "{name} holds on every protocol stream: {lemmas} lemmas and {} properties in {seconds:.1} s",
                names.len()
            ),
            false => format!("{name} has {} on every protocol stream; nothing is said of the rest", names.join(", ")),
        });
        if found.wrapper.is_some() {
            lines
                .push(format!("{} holds around it, on bus traffic of any length", spec.top_name()));
        }
        if !warnings.is_empty() {
            lines.push("that is as synthesis reads it: see the warnings".into());
        }
    }
    lines.join("\n")
}

fn outputs(output: &Output) -> String {
    let parts = [
        output.sum.map(|sum| format!("sum {sum}")),
        output.diff.map(|diff| format!("diff {diff}")),
        output.decision.map(|decision| decision.to_string()),
    ];
    let parts: Vec<_> = parts.into_iter().flatten().collect();
    if parts.is_empty() { "no strobe".into() } else { parts.join(", ") }
}

fn beyond_tokens(FirstContents { unusual, is_usual, .. }: &FirstContents) -> String {
    if *is_usual {
        return "it takes an x, as from an undriven wire or an index out of range".into();
    } else if unusual.is_empty() {
        return "it depends on what the registers start with".into();
    }
    let mut shown =
        Vec::from_iter(unusual.iter().map(|(name, value)| format!("{name} = {value:.70}")));
    if shown.len() > MOST_REGISTERS_SHOWN {
        shown.splice(MOST_REGISTERS_SHOWN.., ["and more, which --json lists".into()]);
    }
    format!("the registers start with {}", shown.join(", "))
}

pub fn account(
    Refutation { mismatch, expected, actual, lesson, start, .. }: &Refutation,
) -> Vec<String> {
    let mut lines = lesson.clone();
    lines.extend([
        format!("on clock {}, {}", mismatch.clock(), mismatch.difference),
        format!("expected: {}", outputs(expected)),
        format!("actual:   {}", outputs(actual)),
    ]);
    match start {
        None => lines.push(format!("replay it with sim or cosim {}", mismatch.tokens_flag())),
        Some(start) => {
            lines.push(format!("after {}", mismatch.tokens_flag()));
            lines.push(format!("a simulation may not show it: {}", beyond_tokens(start)));
        }
    }
    lines
}

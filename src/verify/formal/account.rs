//! A counterexample, for people and for scripts.

use super::replay::{FirstContents, Refutation};
use crate::nim::{Output, Token};
use serde_json::{Value, json};

/// More would bury the message; the JSON has them all.
const MOST_REGISTERS_SHOWN: usize = 40;

impl Refutation {
    pub fn lines(&self) -> Vec<String> {
        let Self { mismatch, expected, actual, lesson, start, .. } = self;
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

    pub fn json(&self) -> Value {
        let Self { mismatch, expected, actual, position, lesson, start, .. } = self;
        let output = |it: &Output| json!({"sum": it.sum, "diff": it.diff, "move": it.decision});
        json!({
            "stream": Token::join(&mismatch.tokens),
            "clock": mismatch.clock(),
            "port": mismatch.difference.signal,
            "expected": mismatch.difference.expected,
            "actual": mismatch.difference.actual,
            "expected_output": output(expected),
            "actual_output": output(actual),
            "position": position,
            "explanation": lesson,
            "start": start.as_ref().map(|start| Value::from_iter(start.all.iter().cloned())),
        })
    }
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

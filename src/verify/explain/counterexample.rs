//! A run that ends in a wrong output, for people and for scripts. `cosim` and `prove` both give one.

use super::Trace;
use super::causes::causes;
use super::lesson::lesson;
use crate::check::Mismatch;
use crate::design::Contract;
use crate::interface::Port;
use crate::nim::{Output, Token};
use crate::trace::{Waves, state};
use itertools::izip;
use serde_json::{Value, json};

pub struct Counterexample {
    contract: Contract,
    mismatch: Mismatch,
    pub trace: Trace,
    /// The port that is wrong on the last clock.
    pub port: Port,
    expected: Output,
    /// What is wrong, in the terms of Nim.
    lesson: Vec<String>,
    /// Where tokens alone do not show the fault: what else it takes, and each register's first contents.
    pub start: Option<(String, Value)>,
}

impl Counterexample {
    /// `trace` is the run of the mismatch's tokens. `fails` says whether the module fails in the same
    /// way on other tokens.
    pub fn new(
        contract: Contract,
        mismatch: Mismatch,
        trace: Trace,
        fails: impl Fn(&[Token]) -> bool,
    ) -> Self {
        let port = Port::named(&mismatch.difference.signal).expect("only ports are compared");
        let expected = contract.expected(&trace).last().flatten().unwrap_or_default();
        let mut lesson = lesson(&contract, &trace.tokens, &trace.last(), &expected, port);
        lesson.extend(causes(&contract, &mismatch.tokens, fails));
        Self { contract, mismatch, trace, port, expected, lesson, start: None }
    }

    /// The outputs on the last clock, unless one that matters holds an `x`.
    fn actual(&self) -> Option<Output> {
        let (interface, sample) = (self.contract.interface, self.trace.last());
        let actual = interface.read_output(|port| sample[port as usize].unwrap_or(0));
        let read = |port: Port| sample[port as usize];
        interface.first_difference(&Port::ALL, &actual, read).is_none().then_some(actual)
    }

    pub fn lines(&self) -> Vec<String> {
        let (mut lines, tokens) = (self.lesson.clone(), self.mismatch.tokens_flag());
        let shown =
            |it: Output| if it.is_quiet() { "no strobe".into() } else { state::outputs(&it) };
        lines.push(self.mismatch.to_string());
        lines.push(format!("expected: {}", shown(self.expected)));
        lines.extend(self.actual().map(|actual| format!("actual:   {}", shown(actual))));
        lines.push(match &self.start {
            None => format!("replay it with sim or cosim {tokens}"),
            Some((need, _)) => format!("after {tokens}\n  a simulation may not show it: {need}"),
        });
        lines
    }

    pub fn json(&self) -> Value {
        let Self { contract, mismatch, expected, .. } = self;
        let output = |it: Output| json!({"sum": it.sum, "diff": it.diff, "move": it.decision});
        json!({
            "stream": Token::join(&mismatch.tokens),
            "clock": mismatch.clock(),
            "port": mismatch.difference.signal,
            "expected": mismatch.difference.expected,
            "actual": mismatch.difference.actual,
            "expected_output": output(*expected),
            "actual_output": self.actual().map(output),
            "position": (!expected.is_quiet()).then(|| contract.answered(&mismatch.tokens)),
            "explanation": self.lesson,
            "start": self.start.as_ref().map(|(_, registers)| registers),
        })
    }

    /// Each port beside what it should be, which is unknown where anything will do.
    pub fn vcd(&self) -> Vec<u8> {
        let (Self { contract, trace, .. }, interface) = (self, self.contract.interface);
        let signals = |port: Port| {
            ["", "expected_"].map(|kind| (format!("{kind}{}", port.name()), interface.width(port)))
        };
        let mut waves = Waves::of_core(&contract.spec, interface.outputs().flat_map(signals));
        for (&token, sample, due) in izip!(&trace.tokens, &trace.samples, contract.expected(trace))
        {
            let required = |port| interface.required(port, &due?);
            let values = |port| [sample[port as usize], required(port)];
            waves.token(token, interface.outputs().flat_map(values));
        }
        waves.finish()
    }
}

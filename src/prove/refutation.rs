//! A failing run as the user sees it: cut short, and confirmed by the Rust model.

use super::claim::{Goal, Property};
use super::harness::Harness;
use super::module::Module;
use super::run::Run;
use crate::check::{Mismatch, shrink};
use crate::cosim::{self, Sample};
use crate::error::{Error, Result};
use crate::model::Oracle;
use crate::nim::{Output, Token};
use crate::spec::{Difference, Port};
use crate::subject::Subject;
use std::ops::ControlFlow;

pub struct Refutation {
    pub mismatch: Mismatch,
    /// The outputs on the last clock.
    pub expected: Output,
    pub actual: Output,
    /// Where tokens alone do not show the fault: each register's first contents, in Verilog.
    pub start: Option<Vec<(String, String)>>,
    pub vcd: Vec<u8>,
}

/// What the core did in a run, and what the model expects of its last clock.
struct Observation {
    first_contents: Vec<u64>,
    samples: Vec<Sample>,
    /// `None` off the protocol.
    expected: Option<Output>,
}

impl Observation {
    fn of(run: &Run, harness: &Harness) -> Self {
        let (mut first_contents, mut samples) = (Vec::new(), Vec::new());
        run.replay(harness, |simulation| {
            if samples.is_empty() {
                let registers = harness.core.registers.iter();
                first_contents.extend(registers.map(|&bit| simulation.number(&[bit])));
            }
            let read = |port: Port| Some(simulation.number(&harness.buses[port.name()]));
            samples.push(Port::ALL.map(read));
            ControlFlow::Continue(())
        });
        let mut oracle = Oracle::on_protocol(&harness.spec, harness.latency);
        let expected = run.tokens.iter().fold(None, |_, &token| oracle.step(token));
        Self { first_contents, samples, expected }
    }

    fn last(&self, port: Port) -> Option<u64> {
        self.samples.last()?[port as usize]
    }

    fn difference(&self, property: Property, harness: &Harness) -> Option<Difference> {
        property.ports().iter().find_map(|&port| {
            let (expected, actual) =
                (harness.spec.required(port, &self.expected?)?, self.last(port));
            let signal = port.name().into();
            (actual != Some(expected)).then_some(Difference { signal, expected, actual })
        })
    }
}

/// Bits, the least significant first, as a sized Verilog number.
fn verilog_number(bits: &[u64]) -> String {
    let digit = |bits: &[u64]| format!("{:x}", bits.iter().rfold(0, |digit, bit| digit << 1 | bit));
    format!("{}'h{}", bits.len(), bits.chunks(4).rev().map(digit).collect::<String>())
}

impl Refutation {
    /// `None` if the run changes rows between two passes too long for the properties to recall.
    pub(super) fn new(
        property: Property,
        run: Run,
        harness: &Harness,
        core: &Module,
        subject: &Subject,
    ) -> Result<Option<Self>> {
        let signal = harness.goals[&Goal::Break(property)];
        let run = run.with_fewest_choices(harness, signal);
        let seen = Observation::of(&run, harness);
        let difference = match (seen.expected, seen.difference(property, harness)) {
            (None, _) => return Ok(None),
            (_, Some(difference)) => difference,
            (_, None) => {
                return Err(Error::Tool(format!(
                    "the property {} fails where the core agrees with the model, \
                     which is a fault in nimhdl: {}",
                    property.name(),
                    Token::join(&run.tokens)
                )));
            }
        };

        let with_tokens = |tokens: &[Token]| Run { tokens: tokens.to_vec(), ..run.clone() };
        let mismatch = shrink(Mismatch::new(&run.tokens, difference), |tokens| {
            let shorter = with_tokens(tokens).until(harness, signal)?;
            let difference = Observation::of(&shorter, harness).difference(property, harness)?;
            Some(Mismatch::new(&shorter.tokens, difference))
        });

        let seen = Observation::of(&with_tokens(&mismatch.tokens), harness);
        let register = |(name, positions): (&String, &Vec<usize>)| {
            let bits = Vec::from_iter(positions.iter().map(|&at| seen.first_contents[at]));
            (name.clone(), verilog_number(&bits))
        };
        Ok(Some(Self {
            expected: seen.expected.unwrap_or_default(),
            actual: harness.spec.read_output(|port| seen.last(port).unwrap_or(0)),
            start: run
                .needs_more_than_tokens(harness)
                .then(|| core.registers.iter().map(register).collect()),
            vcd: cosim::vcd(subject, &mismatch.tokens, &seen.samples),
            mismatch,
        }))
    }
}

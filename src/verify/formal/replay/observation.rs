//! What the core did in a run, beside what the model expects.

use super::Run;
use crate::design::Moves;
use crate::interface::{Difference, Interface, Port};
use crate::nim::Output;
use crate::verify::explain::{Contract, Trace};
use crate::verify::formal::kernel::Harness;
use std::ops::ControlFlow;

pub struct Observation {
    interface: Interface,
    pub trace: Trace,
    /// On the last clock; `None` off the protocol.
    pub expected: Option<Output>,
}

pub fn contract(harness: &Harness, moves: Moves) -> Contract {
    Contract::on_protocol(harness.spec.clone(), harness.latency, moves)
}

impl Observation {
    pub fn of(run: &Run, harness: &Harness, moves: Moves) -> Self {
        let mut samples = Vec::new();
        run.replay(harness, |simulation| {
            let read = |port: Port| Some(simulation.number(&harness.buses[port.name()]));
            samples.push(Port::ALL.map(read));
            ControlFlow::Continue(())
        });
        let trace = Trace {
            tokens: run.tokens.clone(),
            samples,
            is_scrambled: run.start.contains(&harness.choices.scrambled),
        };
        let expected = contract(harness, moves).expected(&trace).last().flatten();
        Self { interface: harness.interface, trace, expected }
    }

    pub fn last(&self, port: Port) -> Option<u64> {
        self.trace.samples.last()?[port as usize]
    }

    /// What the core strobed on the last clock.
    pub fn actual(&self) -> Output {
        self.interface.read_output(|port| self.last(port).unwrap_or(0))
    }

    /// The first of `ports` that differs from the model on the last clock.
    pub fn difference(&self, ports: &[Port]) -> Option<Difference> {
        self.interface.first_difference(ports, &self.expected?, |port| self.last(port))
    }
}

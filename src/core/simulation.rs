//! Driving a core with tokens.

use super::Core;
use crate::error::Result;
use crate::interface::Port;
use crate::netlist::{Frame, Simulator};
use crate::nim::{Output, Token};

/// A core's netlist, clocked one token at a time.
pub struct Simulation<'a> {
    pub(super) core: &'a Core,
    /// Only its first lane is used.
    pub(super) simulator: Simulator<'a, 1>,
}

impl<'a> Simulation<'a> {
    /// One clock. Returns what the core strobed during it, which for a pipelined core belongs to
    /// the separator [`Spec::latency`] clocks before. A heap that B bits cannot hold is refused.
    pub fn step(&mut self, token: Token) -> Result<Output> {
        self.simulator.inputs.set_tokens(0, &[self.core.spec.check_token(token)?]);
        self.simulator.clock();
        Ok(self.core.output(&self.simulator, 0))
    }

    /// Each register's name and its value now. An array in the Verilog has a name per element.
    pub fn registers(&self) -> impl Iterator<Item = (&'a str, u64)> {
        let core = self.core;
        let mut frame = Frame::new(&core.program.registers);
        self.simulator.sample_registers(&mut frame);
        let values = core.program.registers.iter().map(move |&field| frame.get(field, 0));
        let names = core.netlist().registers.iter().map(|r| r.name.as_str());
        names.zip(values)
    }

    /// What a port held during the last clock, strobed or not.
    pub(crate) fn port(&mut self, port: Port) -> u64 {
        self.simulator.compute_outputs();
        self.simulator.port(0, port)
    }
}

impl Core {
    /// What one lane of its simulator strobed in the last clock.
    #[inline]
    pub(crate) fn output<const W: usize>(&self, simulator: &Simulator<W>, lane: usize) -> Output {
        self.spec.interface().read_output(|port| simulator.port(lane, port))
    }

    /// Each position with the circuit's answer to it. They are worked out 64 at a time, on demand.
    pub(crate) fn answers(
        &self,
        mut positions: impl Iterator<Item = Vec<u64>>,
    ) -> impl Iterator<Item = (Vec<u64>, Output)> {
        let batches = std::iter::from_fn(move || {
            let batch = Vec::from_iter(positions.by_ref().take(64));
            let rows = batch.iter().map(|position| self.spec.rows_for(position)).max()?;
            let mut streams = Vec::from_iter(batch.iter().map(|it| self.spec.tokens_for(it)));
            let (mut lanes, mut answers) =
                (Simulator::<1>::new(&self.program), [Output::default(); 64]);
            for _ in 0..self.spec.passes() * (rows + 1) + self.spec.latency() {
                for (lane, stream) in streams.iter_mut().enumerate() {
                    lanes.inputs.set_tokens(lane, &[stream.next().unwrap_or(Token::IDLE)]);
                }
                lanes.clock();
                if lanes.strobes() == 0 {
                    continue;
                }
                for (lane, answer) in answers[..batch.len()].iter_mut().enumerate() {
                    let output = self.output(&lanes, lane);
                    answer.sum = answer.sum.or(output.sum);
                    answer.decision = answer.decision.or(output.decision);
                }
            }
            drop(streams);
            Some(batch.into_iter().zip(answers))
        });
        batches.flatten()
    }
}

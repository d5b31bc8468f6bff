//! Driving a core with tokens.

use super::Core;
use crate::error::Result;
use crate::interface::{Interface, Port};
use crate::netlist::{Field, Simulator};
use crate::nim::{Output, Token};

/// Every core's inputs are three flags and the data, which takes a second word if it must.
#[inline]
pub fn input_words(token: Token) -> [u64; 2] {
    [token.flags() | token.data << 3, token.data]
}

/// `64 * W` copies of a core, each with its own tokens.
pub struct Lanes<'a, const W: usize> {
    core: &'a Core,
    pub interface: Interface,
    pub simulator: Simulator<'a, W>,
    ports: [Field; Port::ALL.len()],
}

impl<'a, const W: usize> Lanes<'a, W> {
    pub fn new(core: &'a Core) -> Self {
        let field = |port: Port| {
            let mut outputs = core.netlist().outputs.iter();
            let at = outputs.position(|output| output.port == port);
            // A port that the core does not have reads as zero.
            at.map_or(Field::default(), |at| core.program.outputs[at])
        };
        Self {
            core,
            interface: core.spec.interface(),
            simulator: Simulator::new(&core.program),
            ports: Port::ALL.map(field),
        }
    }

    pub fn feed(&mut self, lane: usize, token: Token) {
        self.simulator.inputs.set_lane(lane, &input_words(token));
    }

    /// In how many lanes a port of one bit is high.
    pub fn lanes_high(&self, port: Port) -> u64 {
        let at = self.core.netlist().outputs.iter().position(|output| output.port == port);
        at.map_or(0, |at| self.simulator.lanes_high(at))
    }

    #[inline]
    pub fn port(&self, lane: usize, port: Port) -> u64 {
        self.simulator.outputs.get(self.ports[port as usize], lane)
    }

    #[inline]
    pub fn output(&self, lane: usize) -> Output {
        self.interface.read_output(|port| self.port(lane, port))
    }
}

/// A core's netlist, clocked one token at a time.
pub struct Simulation<'a>(pub(super) Lanes<'a, 1>);

impl<'a> Simulation<'a> {
    /// One clock. Returns what the core strobed during it, which for a pipelined core belongs to
    /// the separator [`Spec::latency`] clocks before. A heap that B bits cannot hold is refused.
    pub fn step(&mut self, token: Token) -> Result<Output> {
        self.0.feed(0, self.0.core.spec.check_token(token)?);
        self.0.simulator.clock();
        self.0.simulator.sample_registers();
        Ok(self.0.output(0))
    }

    /// Each register's name and its value now. An array in the Verilog has a name per element.
    pub fn registers(&self) -> impl Iterator<Item = (&'a str, u64)> {
        let core = self.0.core;
        let values = core.program.registers.iter();
        let values = values.map(|&field| self.0.simulator.registers.get(field, 0));
        let names = core.netlist().registers.iter().map(|r| r.name.as_str());
        names.zip(values)
    }

    /// What a port held during the last clock, strobed or not.
    pub(crate) fn port(&self, port: Port) -> u64 {
        self.0.port(0, port)
    }
}

impl Core {
    /// Each position with the circuit's answer to it. They are worked out 64 at a time, on demand.
    pub(crate) fn answers(
        &self,
        mut positions: impl Iterator<Item = Vec<u64>>,
    ) -> impl Iterator<Item = (Vec<u64>, Output)> {
        let batches = std::iter::from_fn(move || {
            let batch = Vec::from_iter(positions.by_ref().take(64));
            let rows = batch.iter().map(|position| self.spec.rows_for(position)).max()?;
            let mut streams = Vec::from_iter(batch.iter().map(|it| self.spec.tokens_for(it)));
            let (mut lanes, mut answers) = (Lanes::<1>::new(self), [Output::default(); 64]);
            for _ in 0..self.spec.passes() * (rows + 1) + self.spec.latency() {
                for (lane, stream) in streams.iter_mut().enumerate() {
                    lanes.feed(lane, stream.next().unwrap_or(Token::IDLE));
                }
                lanes.simulator.clock();
                for (lane, answer) in answers[..batch.len()].iter_mut().enumerate() {
                    let output = lanes.output(lane);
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

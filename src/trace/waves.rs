//! Signals of any width, clock by clock, as a VCD file.

use crate::interface::Port;
use crate::nim::Token;
use crate::spec::Spec;
use std::io;
use vcd::{IdCode, TimescaleUnit, Value, Writer};

/// Nanoseconds. Signals change on the rising edge, as a synchronous design's do.
const PERIOD: u64 = 10;

/// A signal's bits, from the lowest up; `None` is unknown.
pub type Levels = Option<Vec<bool>>;

pub struct Waves {
    writer: Writer<Vec<u8>>,
    clk: IdCode,
    /// Each signal's code, width and last value.
    signals: Vec<(IdCode, usize, Option<Levels>)>,
    time: u64,
}

fn in_memory<T>(written: io::Result<T>) -> T {
    written.expect("writing to memory cannot fail")
}

impl Waves {
    /// The clock, then `signals` by name and width.
    pub fn new(module: &str, clock: &str, signals: impl Iterator<Item = (String, usize)>) -> Self {
        let mut writer = Writer::new(Vec::new());
        in_memory(writer.timescale(1, TimescaleUnit::NS));
        in_memory(writer.add_module(module));
        let clk = in_memory(writer.add_wire(1, clock));
        let declare = |(name, width): (String, usize)| {
            (in_memory(writer.add_wire(width as u32, &name)), width, None)
        };
        let signals = signals.map(declare).collect();
        in_memory(writer.upscope());
        in_memory(writer.enddefinitions());
        Self { writer, clk, signals, time: 0 }
    }

    /// A core's clock and token port, then `signals`.
    pub fn of_core(spec: &Spec, signals: impl Iterator<Item = (String, usize)>) -> Self {
        let inputs = Port::TOKEN.map(|port| (port.name().into(), spec.interface().width(port)));
        Self::new(&spec.name(), Port::Clk.name(), inputs.into_iter().chain(signals))
    }

    /// One clock of a core: its token, and what each of the other signals holds.
    pub fn token(&mut self, token: Token, values: impl Iterator<Item = Option<u64>>) {
        let flags = (0..3).map(|bit| token.flags() >> bit & 1);
        let levels = |value: u64| (0..u64::BITS).map(|k| value >> k & 1 == 1).collect();
        self.clock(flags.chain([token.data]).map(Some).chain(values).map(|it| it.map(levels)));
    }

    /// What each signal holds during one clock. Bits past its width are left out.
    pub fn clock(&mut self, values: impl Iterator<Item = Levels>) {
        self.edge(Value::V1);
        for ((code, width, last), value) in self.signals.iter_mut().zip(values) {
            if last.as_ref() != Some(&value) {
                let bit = |k: usize| value.as_ref().map_or(Value::X, |bits| bits[k].into());
                in_memory(match *width {
                    1 => self.writer.change_scalar(*code, bit(0)),
                    _ => self.writer.change_vector(*code, (0..*width).rev().map(bit)),
                });
                *last = Some(value);
            }
        }
        self.edge(Value::V0);
    }

    fn edge(&mut self, level: Value) {
        in_memory(self.writer.timestamp(self.time));
        in_memory(self.writer.change_scalar(self.clk, level));
        self.time += PERIOD / 2;
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.edge(Value::V1);
        std::mem::take(self.writer.writer())
    }
}

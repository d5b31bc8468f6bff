//! A core's trace as a VCD file.

use super::Recording;
use crate::interface::Port;
use crate::nim::Token;
use crate::spec::Spec;

pub struct Waves(Recording);

impl Waves {
    /// The clock and the token port, then `signals` by name and width.
    pub fn new(spec: &Spec, signals: impl IntoIterator<Item = (String, usize)>) -> Self {
        let inputs = Port::TOKEN.map(|port| (port.name().into(), spec.interface().width(port)));
        Self(Recording::new(&spec.name(), Port::Clk.name(), inputs.into_iter().chain(signals)))
    }

    /// One clock: its token, and what each signal holds during it; `None` is unknown.
    pub fn clock(&mut self, token: Token, values: impl IntoIterator<Item = Option<u64>>) {
        let flag = |bit: u32| token.flags() >> bit & 1;
        let inputs = [flag(0), flag(1), flag(2), token.data].map(Some);
        let levels = |value: u64| (0..u64::BITS).map(|k| value >> k & 1 == 1).collect();
        self.0.clock(inputs.into_iter().chain(values).map(|value| value.map(levels)));
    }

    pub fn finish(self) -> Vec<u8> {
        self.0.finish()
    }
}

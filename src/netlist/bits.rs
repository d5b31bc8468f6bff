//! Single bits, and the paper's gates over them.

use super::{Gate, Net, Netlist};
use crate::language::Logic;
use std::collections::HashMap;

/// A constant is wiring: an AND or OR does not count it among its operands.
#[derive(Clone, Copy)]
pub enum Bit {
    Constant(bool),
    Of(Net),
}

#[derive(Default)]
pub struct Gates {
    pub netlist: Netlist,
    shared: HashMap<Gate, Net>,
}

impl Gates {
    pub fn shared(&mut self, gate: Gate) -> Net {
        *self.shared.entry(gate).or_insert_with_key(|gate| self.netlist.add(gate.clone()))
    }

    /// Where a formula needs a constant, it is a gate with no operands.
    pub fn net(&mut self, bit: Bit) -> Net {
        match bit {
            Bit::Constant(false) => self.shared(Gate::Or([].into())),
            Bit::Constant(true) => self.shared(Gate::And([].into())),
            Bit::Of(net) => net,
        }
    }

    pub fn not(&mut self, bit: Bit) -> Bit {
        match bit {
            Bit::Constant(value) => Bit::Constant(!value),
            Bit::Of(net) => Bit::Of(match *self.netlist.gate(net) {
                Gate::Not(operand) => operand,
                _ => self.shared(Gate::Not(net)),
            }),
        }
    }

    /// One gate over all of `bits`, even if there is only one.
    pub fn apply(&mut self, logic: Logic, bits: &[Bit]) -> Bit {
        let (gate, decisive): (fn(_) -> _, _) = match logic {
            Logic::And => (Gate::And, false),
            Logic::Or => (Gate::Or, true),
            Logic::Xor => unreachable!("XOR is no gate of the paper's"),
        };
        let mut nets = Vec::new();
        for &bit in bits {
            match bit {
                Bit::Constant(value) if value == decisive => return bit,
                Bit::Constant(_) => {}
                Bit::Of(net) => nets.push(net),
            }
        }
        if nets.is_empty() {
            Bit::Constant(!decisive)
        } else {
            Bit::Of(self.shared(gate(nets.into())))
        }
    }

    pub fn xor(&mut self, a: Bit, b: Bit) -> Bit {
        let [a, b] = [a, b].map(|bit| self.net(bit));
        let not_b = self.shared(Gate::Not(b));
        Bit::Of(self.choice(a, not_b, b))
    }

    pub fn mux(&mut self, condition: Bit, high: Bit, low: Bit) -> Bit {
        match condition {
            Bit::Constant(true) => high,
            Bit::Constant(false) => low,
            Bit::Of(condition) => {
                let [high, low] = [high, low].map(|bit| self.net(bit));
                Bit::Of(self.choice(condition, high, low))
            }
        }
    }

    /// The paper's multiplexer.
    pub fn choice(&mut self, condition: Net, high: Net, low: Net) -> Net {
        let otherwise = self.shared(Gate::Not(condition));
        let terms =
            [[condition, high], [otherwise, low]].map(|term| self.shared(Gate::And(term.into())));
        self.shared(Gate::Or(terms.into()))
    }
}

//! Circuits as graphs of the paper's gates: NOT, and AND and OR of any fan-in.
//!
//! Equal gates are shared, and a gate's operands always come before it. A gate that no output or
//! register reads is dead.

mod bits;
mod lower;
mod simulate;
pub mod threshold;

pub use lower::lower;
pub use simulate::{Frame, Program, Simulator};

use crate::interface::Port;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Net(u32);

impl Net {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Nets that form a number, the least significant first.
pub type Bus = Vec<Net>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Gate {
    /// A bit of an input or of a register.
    Source,
    Not(Net),
    /// 1 when it has no operand.
    And(Box<[Net]>),
    /// 0 when it has no operand.
    Or(Box<[Net]>),
}

impl Gate {
    pub fn operands(&self) -> &[Net] {
        match self {
            Self::Source => &[],
            Self::Not(net) => std::slice::from_ref(net),
            Self::And(nets) | Self::Or(nets) => nets,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Signal {
    pub name: &'static str,
    pub bits: Bus,
}

/// Flip-flops that power up as zero.
#[derive(Clone, Debug, Default)]
pub struct Register {
    /// In a trace, where each element of an array has its own.
    pub name: String,
    /// In the circuit.
    pub declared_as: &'static str,
    pub meaning: &'static str,
    pub bits: Bus,
    pub next: Bus,
    /// While this is low, the register keeps its value.
    pub enable: Option<Net>,
    /// While this is high, the register is cleared, enabled or not.
    pub reset: Option<Net>,
}

#[derive(Clone, Debug)]
pub struct OutputPort {
    pub port: Port,
    pub bits: Bus,
    /// An input that is ANDed in outside the formulas: the port is low without it.
    pub only_with: Option<Net>,
}

#[derive(Clone, Debug, Default)]
pub struct Netlist {
    pub gates: Vec<Gate>,
    pub inputs: Vec<Signal>,
    pub registers: Vec<Register>,
    pub outputs: Vec<OutputPort>,
    /// The gates behind each name, for planting faults.
    #[cfg(test)]
    pub wires: std::collections::HashMap<&'static str, Bus>,
}

impl Netlist {
    fn add(&mut self, gate: Gate) -> Net {
        self.gates.push(gate);
        Net(self.gates.len() as u32 - 1)
    }

    pub fn gate(&self, net: Net) -> &Gate {
        &self.gates[net.index()]
    }

    /// Every net, operands first.
    pub fn nets(&self) -> impl DoubleEndedIterator<Item = Net> + use<> {
        (0..self.gates.len() as u32).map(Net)
    }

    pub fn state_bits(&self) -> usize {
        self.registers.iter().map(|r| r.bits.len()).sum()
    }

    /// The inputs' bits, and then the registers'.
    fn sources(&self) -> Bus {
        let inputs = self.inputs.iter().flat_map(|input| &input.bits);
        inputs.chain(self.registers.iter().flat_map(|register| &register.bits)).copied().collect()
    }

    /// The next value of every register bit.
    pub fn updates(&self) -> Bus {
        self.registers.iter().flat_map(|register| &register.next).copied().collect()
    }

    /// The registers' next bits, and then the outputs' bits.
    fn results_mut(&mut self) -> impl Iterator<Item = &mut Net> {
        let next = self.registers.iter_mut().flat_map(|register| &mut register.next);
        next.chain(self.outputs.iter_mut().flat_map(|port| &mut port.bits))
    }

    /// By net: whether an output or a register depends on it.
    pub fn live(&self) -> Vec<bool> {
        let controls = self.registers.iter().flat_map(|r| [r.enable, r.reset]);
        let controls = controls.chain(self.outputs.iter().map(|port| port.only_with)).flatten();
        let outputs = self.outputs.iter().flat_map(|port| port.bits.clone());
        let mut live = vec![false; self.gates.len()];
        controls.chain(outputs).chain(self.updates()).for_each(|root| live[root.index()] = true);
        for net in self.nets().rev() {
            if live[net.index()] {
                self.gate(net).operands().iter().for_each(|operand| live[operand.index()] = true);
            }
        }
        live
    }
}

//! Circuits as graphs of the paper's gates: NOT, and AND and OR of any fan-in.
//!
//! Equal gates are shared, nothing else is simplified, and a gate's operands always come before
//! it. Names belong to buses, not to gates; a gate that no output or register reads is dead.

mod builder;
mod frame;
mod measure;
mod memory;
mod program;
mod simulator;

pub use builder::Builder;
pub use frame::{Field, Frame};
pub use program::Program;
pub use simulator::Simulator;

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
    pub name: String,
    pub bits: Bus,
}

/// Flip-flops that power up as zero.
#[derive(Clone, Debug)]
pub struct Register {
    pub name: String,
    pub meaning: String,
    pub bits: Bus,
    pub next: Bus,
    /// While this is low, the register keeps its value.
    pub enable: Option<Net>,
    /// While this is high, the register is cleared, enabled or not.
    pub reset: Option<Net>,
}

#[derive(Clone, Debug)]
pub struct OutputPort {
    pub name: &'static str,
    pub bits: Bus,
    /// An input that is ANDed in outside the formulas: the port is low without it.
    pub only_with: Option<Net>,
}

/// Named wires that serve one purpose.
#[derive(Clone, Debug)]
pub struct Block {
    pub comment: String,
    pub wires: Vec<Signal>,
}

#[derive(Clone, Debug, Default)]
pub struct Netlist {
    pub gates: Vec<Gate>,
    pub inputs: Vec<Signal>,
    pub registers: Vec<Register>,
    pub blocks: Vec<Block>,
    pub outputs: Vec<OutputPort>,
}

impl Netlist {
    pub fn gate(&self, net: Net) -> &Gate {
        &self.gates[net.index()]
    }

    /// Every net, operands first.
    pub fn nets(&self) -> impl DoubleEndedIterator<Item = Net> + use<> {
        (0..self.gates.len() as u32).map(Net)
    }

    pub fn port(&self, name: &str) -> &OutputPort {
        let port = self.outputs.iter().find(|port| port.name == name);
        port.expect("a construction drives every port of its core")
    }

    pub fn state_bits(&self) -> usize {
        self.registers.iter().map(|r| r.bits.len()).sum()
    }

    /// The next value of every register bit.
    pub fn updates(&self) -> Bus {
        let next = self.registers.iter().flat_map(|register| &register.next);
        next.copied().collect()
    }

    /// By net: whether one of `roots` depends on it.
    pub fn cone(&self, roots: impl IntoIterator<Item = Net>) -> Vec<bool> {
        let mut needed = vec![false; self.gates.len()];
        for root in roots {
            needed[root.index()] = true;
        }
        for net in self.nets().rev() {
            if needed[net.index()] {
                for operand in self.gate(net).operands() {
                    needed[operand.index()] = true;
                }
            }
        }
        needed
    }

    /// By net: whether an output or a register depends on it.
    pub fn live(&self) -> Vec<bool> {
        let controls = self.registers.iter().flat_map(|r| [r.enable, r.reset]);
        let gating = self.outputs.iter().map(|port| port.only_with);
        let outputs = self.outputs.iter().flat_map(|port| port.bits.clone());
        let others = controls.chain(gating).flatten().chain(outputs);
        self.cone(self.updates().into_iter().chain(others))
    }
}

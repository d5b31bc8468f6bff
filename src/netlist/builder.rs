//! Building a netlist. Every method takes `&self`, so that calls nest as formulas do.

use super::{Block, Bus, Gate, Net, Netlist, OutputPort, Register, Signal};
use std::cell::{Ref, RefCell};
use std::collections::HashMap;

#[derive(Default)]
pub struct Builder {
    netlist: RefCell<Netlist>,
    shared: RefCell<HashMap<Gate, Net>>,
}

/// A register whose next value has just been set, and which may get an enable and a reset.
pub struct Update<'a> {
    builder: &'a Builder,
    register: usize,
}

impl Update<'_> {
    pub fn when(self, enable: Net) -> Self {
        self.builder.netlist.borrow_mut().registers[self.register].enable = Some(enable);
        self
    }

    pub fn cleared_by(self, reset: Net) -> Self {
        self.builder.netlist.borrow_mut().registers[self.register].reset = Some(reset);
        self
    }
}

impl Builder {
    /// What has been built so far.
    pub fn netlist(&self) -> Ref<'_, Netlist> {
        self.netlist.borrow()
    }

    pub fn netlist_mut(&mut self) -> &mut Netlist {
        self.netlist.get_mut()
    }

    pub fn finish(self) -> Netlist {
        let mut netlist = self.netlist.into_inner();
        // The number of the only heap takes no bits.
        netlist.registers.retain(|r| !r.bits.is_empty());
        for register in &netlist.registers {
            assert_eq!(register.bits.len(), register.next.len(), "{}", register.name);
        }
        netlist
    }

    /// A gate of its own, even if an equal one exists.
    pub fn unshared(&self, gate: Gate) -> Net {
        let gates = &mut self.netlist.borrow_mut().gates;
        gates.push(gate);
        Net(gates.len() as u32 - 1)
    }

    fn gate(&self, gate: Gate) -> Net {
        let mut shared = self.shared.borrow_mut();
        *shared.entry(gate).or_insert_with_key(|gate| self.unshared(gate.clone()))
    }

    pub fn not(&self, net: Net) -> Net {
        self.gate(Gate::Not(net))
    }

    pub fn and(&self, nets: impl IntoIterator<Item = Net>) -> Net {
        self.gate(Gate::And(nets.into_iter().collect()))
    }

    pub fn or(&self, nets: impl IntoIterator<Item = Net>) -> Net {
        self.gate(Gate::Or(nets.into_iter().collect()))
    }

    fn sources(&self, width: usize) -> Bus {
        (0..width).map(|_| self.unshared(Gate::Source)).collect()
    }

    pub fn input(&self, name: &str, width: usize) -> Bus {
        let (name, bits) = (name.into(), self.sources(width));
        let signal = Signal { name, bits: bits.clone() };
        self.netlist.borrow_mut().inputs.push(signal);
        bits
    }

    /// Declares a register; `update` gives it its next value.
    pub fn register(&self, name: &str, width: usize, meaning: &str) -> Bus {
        let bits = self.sources(width);
        self.netlist.borrow_mut().registers.push(Register {
            name: name.into(),
            meaning: meaning.into(),
            bits: bits.clone(),
            next: Bus::new(),
            enable: None,
            reset: None,
        });
        bits
    }

    pub fn flag(&self, name: &str, meaning: &str) -> Net {
        self.register(name, 1, meaning)[0]
    }

    pub fn update(&self, bits: &[Net], next: impl IntoIterator<Item = Net>) -> Update<'_> {
        let next = next.into_iter().collect();
        let registers = &mut self.netlist.borrow_mut().registers;
        let declared = registers.iter().position(|r| r.bits == bits);
        let register = declared.expect("only a whole register is updated");
        registers[register].next = next;
        Update { builder: self, register }
    }

    /// A register that holds what `bits` were one clock before.
    pub fn delay(&self, name: &str, bits: &[Net], meaning: &str) -> Bus {
        let delayed = self.register(name, bits.len(), meaning);
        self.update(&delayed, bits.iter().copied());
        delayed
    }

    /// Starts a block: the wires named from here on stand under `comment`.
    pub fn block(&self, comment: &str) {
        self.netlist.borrow_mut().blocks.push(Block { comment: comment.into(), wires: Vec::new() });
    }

    /// Names a bus in the current block.
    pub fn bus(&self, name: &str, bits: impl IntoIterator<Item = Net>) -> Bus {
        let (name, bits): (_, Bus) = (name.into(), bits.into_iter().collect());
        let blocks = &mut self.netlist.borrow_mut().blocks;
        let block = blocks.last_mut().expect("a block comes before its wires");
        block.wires.push(Signal { name, bits: bits.clone() });
        bits
    }

    /// Names a bus whose bits have other names already.
    pub fn alias(&self, name: &str, bits: &[Net]) -> Bus {
        let buffer = |&bit| self.unshared(Gate::Or(Box::new([bit])));
        self.bus(name, bits.iter().map(buffer))
    }

    pub fn wire(&self, name: &str, net: Net) -> Net {
        self.bus(name, [net])[0]
    }

    /// Drives an output port, in place of whatever drove it before.
    pub fn output(
        &self,
        name: &'static str,
        bits: impl IntoIterator<Item = Net>,
        only_with: Option<Net>,
    ) {
        let port = OutputPort { name, bits: bits.into_iter().collect(), only_with };
        let outputs = &mut self.netlist.borrow_mut().outputs;
        match outputs.iter_mut().find(|old| old.name == name) {
            Some(old) => *old = port,
            None => outputs.push(port),
        }
    }
}

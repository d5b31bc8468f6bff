//! From a circuit to its gates at one size.
//!
//! Nothing is simplified, so a formula keeps the depth and size that it was written with. Only a
//! flip-flop that no output depends on is left out, as synthesis leaves it out of the Verilog.

#[cfg(test)]
mod tests;
mod words;

use super::bits::{Bit, Gates};
use super::{Bus, Gate, Net, Netlist, OutputPort, Register, Signal};
use crate::interface::{Port, Size};
use crate::language::{self, Circuit, Clocked, Item, Loop, Output, Place, Word};
use std::collections::HashMap;
use std::iter::zip;
use std::mem::replace;
use words::Scope;

#[derive(Clone, Copy)]
struct FlipFlop {
    next: Net,
    enable: Option<Net>,
    reset: Option<Net>,
}

#[derive(Default)]
struct Lowering {
    gates: Gates,
    scope: Scope,
    /// By the net that each drives.
    flip_flops: HashMap<Net, FlipFlop>,
    /// The outputs, and the registers that are kept for their own sake.
    wanted: Bus,
}

pub fn lower(circuit: &Circuit, size: Size) -> Netlist {
    let mut lowering = Lowering::default();
    lowering.scope.numbers.extend([("B", size.bits), ("N", size.heaps)]);
    for port in Port::TOKEN {
        let bits = lowering.sources(Place::of(port));
        lowering.gates.netlist.inputs.push(Signal { name: port.name(), bits });
    }
    circuit.items.iter().for_each(|item| lowering.item(item));
    for &Output { port, value, only_with } in &circuit.outputs {
        let (bits, only_with) =
            (lowering.nets(value), only_with.map(|input| lowering.net(input.into())));
        assert_eq!(bits.len(), lowering.scope.number(Place::of(port).width), "{port:?}");
        lowering.wanted.extend(&bits);
        lowering.gates.netlist.outputs.push(OutputPort { port, bits, only_with });
    }
    #[cfg(test)]
    for (name, bits) in std::mem::take(&mut lowering.scope.signals) {
        let nets = bits.into_iter().flatten().map(|bit| lowering.gates.net(bit)).collect();
        lowering.gates.netlist.wires.insert(name, nets);
    }
    lowering.finish()
}

impl Lowering {
    fn item(&mut self, item: &Item) {
        match *item {
            Item::Comment(_) => {}
            Item::Number(name, value) => {
                _ = self.scope.numbers.insert(name, self.scope.number(value))
            }
            Item::Register(register) => self.declare(register),
            Item::Wire(place, value) => {
                let undriven = vec![None; self.scope.number(place.width)];
                self.scope.signals.insert(place.name, undriven);
                value.into_iter().for_each(|value| self.drive(place, value));
            }
            Item::Assign(place, value) => self.drive(place, value),
            Item::Clocked(ref clocked) => self.clock(clocked),
            Item::Loop(Loop { count, ref body, .. }) => {
                for index in 0..self.scope.number(count) {
                    self.scope.numbers.insert(Loop::INDEX, index);
                    body.iter().for_each(|item| self.item(item));
                }
                self.scope.numbers.remove(Loop::INDEX);
            }
        }
    }

    fn sources(&mut self, place: Place) -> Bus {
        let bits =
            Bus::from_iter(self.scope.range(place).map(|_| self.gates.netlist.add(Gate::Source)));
        self.scope.signals.insert(place.name, bits.iter().map(|&net| Some(Bit::Of(net))).collect());
        bits
    }

    fn declare(&mut self, register: language::Register) {
        let language::Register { place, meaning, elements, is_kept } = register;
        let bits = self.sources(place);
        self.wanted.extend(bits.iter().filter(|_| is_kept));
        let width = elements.map_or(bits.len(), |elements| self.scope.number(elements.width));
        let first = self.scope.numbers.get(Loop::INDEX).copied().unwrap_or(0);
        for (number, bits) in (first..).zip(bits.chunks(width)) {
            self.gates.netlist.registers.push(Register {
                name: elements.map_or(place.name.into(), |elements| (elements.name)(number)),
                declared_as: place.name,
                meaning,
                bits: bits.to_vec(),
                ..Register::default()
            });
        }
    }

    fn drive(&mut self, place: Place, value: Word) {
        let (bits, range) = (self.gates.word(value, &self.scope), self.scope.range(place));
        assert_eq!(bits.len(), range.len(), "the width of {}", place.name);
        let signal = self.scope.signals.get_mut(place.name).expect("a wire is declared first");
        for (driven, bit) in zip(&mut signal[range], bits) {
            assert!(driven.replace(bit).is_none(), "{} has two drivers", place.name);
        }
    }

    fn clock(&mut self, clocked: &Clocked) {
        let controls = [clocked.enable, clocked.reset].map(|it| it.map(|word| self.net(word)));
        for &(place, value) in &clocked.loads {
            let (bits, next) = (self.nets(place.into()), self.nets(value));
            assert_eq!(bits.len(), next.len(), "the width of {}", place.name);
            for (bit, mut next) in zip(bits, next) {
                let [mut enable, mut reset] = controls;
                if clocked.is_multiplexed {
                    let zero = self.gates.net(Bit::Constant(false));
                    next = enable.take().map_or(next, |it| self.gates.choice(it, next, bit));
                    next = reset.take().map_or(next, |it| self.gates.choice(it, zero, next));
                }
                let earlier = self.flip_flops.insert(bit, FlipFlop { next, enable, reset });
                assert!(earlier.is_none(), "{} has two drivers", place.name);
            }
        }
    }

    fn nets(&mut self, word: Word) -> Bus {
        self.gates.word(word, &self.scope).into_iter().map(|bit| self.gates.net(bit)).collect()
    }

    fn net(&mut self, word: Word) -> Net {
        let bit = self.gates.bit(word, &self.scope);
        self.gates.net(bit)
    }

    /// Keeps the flip-flops that an output depends on, however many clocks later.
    fn finish(self) -> Netlist {
        let mut netlist = self.gates.netlist;
        let mut needed = vec![false; netlist.gates.len()];
        let mut pending = self.wanted;
        while let Some(net) = pending.pop() {
            if !replace(&mut needed[net.index()], true) {
                pending.extend(netlist.gate(net).operands());
                let inputs = self.flip_flops.get(&net).map(|f| [Some(f.next), f.enable, f.reset]);
                pending.extend(inputs.into_iter().flatten().flatten());
            }
        }
        netlist.registers.retain_mut(|register| {
            register.bits.retain(|bit| needed[bit.index()]);
            for FlipFlop { next, enable, reset } in
                register.bits.iter().map(|bit| self.flip_flops[bit])
            {
                register.next.push(next);
                (register.enable, register.reset) = (enable, reset);
            }
            !register.bits.is_empty()
        });
        netlist
    }
}

//! Any netlist's formulas as a recurrent network of threshold gates in strict layers.

mod compile;
mod export;

use crate::netlist::{Builder, Bus, Gate, Net};

/// An event-driven simulator wakes every reader of a wire, so a layer is cut into short ones.
const GATES_PER_WORD: usize = 16;

/// A wire of the layer before, or its negation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Literal {
    wire: usize,
    negated: bool,
}

/// With weights and thresholds of 0 and 1, these are all the gates there are.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Unit {
    /// Threshold 1: the OR of its literals, and so 0 when it has none.
    Any(Vec<Literal>),
    /// Threshold 0.
    Always,
}

/// The first layer reads the inputs and then the registers. The last has one unit for each
/// register bit and then for each output bit, all in the netlist's order.
pub struct Network {
    layers: Vec<Vec<Unit>>,
}

impl Network {
    pub fn layers(&self) -> usize {
        self.layers.len()
    }

    pub fn gates(&self) -> usize {
        self.layers.iter().map(Vec::len).sum()
    }
}

/// Replaces the formulas by their network. Enables, resets and strobe gating stay outside it.
pub(super) fn convert(c: &mut Builder) -> Network {
    let netlist = c.netlist_mut();
    let inputs = netlist.inputs.iter().map(|input| &input.bits);
    let state = netlist.registers.iter().map(|register| &register.bits);
    let mut wires: Bus = inputs.chain(state).flatten().copied().collect();
    let mut results = netlist.updates();
    results.extend(netlist.outputs.iter().flat_map(|port| &port.bits));
    let layers = compile::layers(netlist, &wires, &results);

    netlist.blocks.clear();
    for (number, layer) in (1..).zip(&layers) {
        let (count, width) = (layers.len(), layer.len());
        c.block(&format!("Layer {number} of {count}: {width} threshold gates. Bit k of layer{number}_n is gate n + k."));
        wires = layer.iter().map(|unit| gate(c, unit, &wires)).collect();
        for (word, gates) in wires.chunks(GATES_PER_WORD).enumerate() {
            c.bus(&format!("layer{number}_{}", word * GATES_PER_WORD), gates.to_vec());
        }
    }

    let netlist = c.netlist_mut();
    let next = netlist.registers.iter_mut().map(|r| &mut r.next);
    let outputs = netlist.outputs.iter_mut().map(|port| &mut port.bits);
    for (result, wire) in next.chain(outputs).flatten().zip(wires) {
        *result = wire;
    }
    Network { layers }
}

/// Unshared, so that every unit is a wire of its own layer.
fn gate(c: &Builder, unit: &Unit, before: &[Net]) -> Net {
    let net = |literal: &Literal| match literal.negated {
        true => c.not(before[literal.wire]),
        false => before[literal.wire],
    };
    c.unshared(match unit {
        Unit::Any(literals) => Gate::Or(literals.iter().map(net).collect()),
        Unit::Always => Gate::And(Box::new([])),
    })
}

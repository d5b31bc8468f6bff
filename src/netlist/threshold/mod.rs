//! Any netlist's formulas as a recurrent network of threshold gates in strict layers.
//!
//! With weights and thresholds of 0 and 1, a gate is an OR, or else the constant 1. It may negate
//! what it reads, so NOT costs nothing and an AND is one OR of negations, read negated. A formula
//! of depth D so takes at most D + 1 layers, the last to set the signs.

mod export;

use super::bits::{Bit, Gates};
use super::{Bus, Gate, Net, Netlist};
use crate::language::Logic;
use std::iter::zip;
use std::mem::swap;
use std::ops::RangeInclusive;

pub struct Network {
    /// The gates of each layer. The first layer reads the inputs and then the registers. The last
    /// has one gate for each register bit and then for each output bit, all in the netlist's order.
    pub nets: Vec<Bus>,
}

/// Replaces the formulas by their network. Enables, resets and strobe gating stay outside it.
pub fn convert(netlist: &mut Netlist) -> Network {
    let mut gates = Gates::default();
    swap(netlist, &mut gates.netlist);
    let bits = without_ands(&mut gates);
    let results = Vec::from_iter(gates.netlist.results_mut().map(|net| bits[net.index()]));
    let (lives, last) = lifetimes(&gates.netlist, &results);

    // By net: the gate that holds its value in the layer before.
    let mut holders = Bus::from_iter(gates.netlist.nets());
    let mut nets = Vec::new();
    for layer in 1..last {
        let (mut layer_nets, before) = (Bus::new(), holders.clone());
        for (net, life) in zip(gates.netlist.nets(), &lives) {
            let operands = match gates.netlist.gate(net) {
                _ if !life.contains(&layer) => continue,
                Gate::Not(_) => continue,
                gate if layer == *life.start() => gate.operands().to_vec(),
                _ => vec![net],
            };
            holders[net.index()] = add_or(&mut gates, &operands, &before);
            layer_nets.push(holders[net.index()]);
        }
        nets.push(layer_nets);
    }
    let signed = Bus::from_iter(results.into_iter().map(|result| match result {
        Bit::Constant(true) => gates.netlist.add(Gate::And([].into())),
        Bit::Constant(false) => gates.netlist.add(Gate::Or([].into())),
        Bit::Of(net) => add_or(&mut gates, &[net], &holders),
    }));
    swap(netlist, &mut gates.netlist);
    zip(netlist.results_mut(), &signed).for_each(|(result, &net)| *result = net);
    nets.push(signed);
    Network { nets }
}

/// A new gate, which reads `operands` from their `holders`.
fn add_or(gates: &mut Gates, operands: &[Net], holders: &[Net]) -> Net {
    let read = |&net: &Net| match *gates.netlist.gate(net) {
        Gate::Not(operand) => gates.shared(Gate::Not(holders[operand.index()])),
        _ => holders[net.index()],
    };
    let gate = Gate::Or(operands.iter().map(read).collect());
    gates.netlist.add(gate)
}

/// Builds every net again from NOTs, and from ORs of two or more operands.
fn without_ands(gates: &mut Gates) -> Vec<Bit> {
    let mut bits = Vec::new();
    for net in gates.netlist.nets() {
        let gate = gates.netlist.gate(net).clone();
        let sign =
            |gates: &mut Gates, bit| if let Gate::And(_) = gate { gates.not(bit) } else { bit };
        let operands =
            Vec::from_iter(gate.operands().iter().map(|it| sign(gates, bits[it.index()])));
        bits.push(match gate {
            Gate::Source => Bit::Of(net),
            Gate::Not(_) => gates.not(operands[0]),
            _ => {
                let mut or = gates.apply(Logic::Or, &operands);
                if let Bit::Of(net) = or
                    && let [only] = *gates.netlist.gate(net).operands()
                {
                    or = Bit::Of(only);
                }
                sign(gates, or)
            }
        });
    }
    bits
}

/// By net, the layers that hold it: from the one that computes it, up to where it is last read.
/// Sources are in layer 0. Also returns the number of the last layer, which reads `results`.
fn lifetimes(netlist: &Netlist, results: &[Bit]) -> (Vec<RangeInclusive<usize>>, usize) {
    let mut from = Vec::new();
    for gate in &netlist.gates {
        let ready = gate.operands().iter().map(|it| from[it.index()]).max().unwrap_or(0);
        from.push(ready + usize::from(matches!(gate, Gate::Or(_))));
    }
    let results = results
        .iter()
        .filter_map(|bit| if let Bit::Of(net) = bit { Some(net.index()) } else { None });
    let deepest = results.clone().map(|net| from[net]).max().unwrap_or(0);
    let mut until = vec![0; from.len()];
    results.for_each(|net| until[net] = deepest);
    for (net, gate) in netlist.gates.iter().enumerate().rev() {
        let read_from = match gate {
            Gate::Not(_) => until[net],
            Gate::Or(_) if until[net] >= from[net] => from[net] - 1,
            _ => continue,
        };
        gate.operands().iter().for_each(|it| until[it.index()] = until[it.index()].max(read_from));
    }
    (zip(from, until).map(|(from, until)| from..=until).collect(), deepest + 1)
}

//! A network as JSON. `docs/threshold.md` describes the format.

use super::Network;
use crate::netlist::{Gate, Net, Netlist};
use crate::spec::Spec;
use serde::Serialize;
use serde_json::{Value, json};

const FORMAT_VERSION: u32 = 1;

#[derive(Serialize)]
struct SparseGate {
    inputs: Vec<usize>,
    negated: Vec<bool>,
    weights: Vec<u8>,
    threshold: u8,
}

#[derive(Serialize)]
struct Document {
    #[serde(flatten)]
    head: Value,
    layers: Vec<Vec<SparseGate>>,
}

/// The inputs whose OR is `control`: all that the hardware adds outside the network is of this form.
fn any_of(netlist: &Netlist, control: Option<Net>) -> Option<Vec<&str>> {
    let control = control?;
    let flags = match netlist.gate(control) {
        Gate::Or(flags) => &flags[..],
        _ => &[control],
    };
    let name = |&flag| {
        let input = netlist.inputs.iter().find(|input| input.bits == [flag]);
        input.expect("a control is an OR of inputs").name
    };
    Some(flags.iter().map(name).collect())
}

impl Network {
    pub fn to_json(&self, spec: &Spec, netlist: &Netlist) -> String {
        // Each net's place in its layer.
        let mut places = vec![0; netlist.gates.len()];
        for layer in self.nets.iter().chain([&netlist.sources()]) {
            layer.iter().enumerate().for_each(|(place, net)| places[net.index()] = place);
        }
        let at = |nets: &[Net]| Vec::from_iter(nets.iter().map(|net| places[net.index()]));
        let inputs =
            netlist.inputs.iter().map(|it| json!({"name": it.name, "wires": at(&it.bits)}));
        let registers = netlist.registers.iter().map(|register| {
            json!({
                "name": register.name,
                "wires": at(&register.bits),
                "gates": at(&register.next),
                "enabled_by": any_of(netlist, register.enable),
                "cleared_by": any_of(netlist, register.reset),
            })
        });
        let outputs = netlist.outputs.iter().map(|port| {
            let only_with = any_of(netlist, port.only_with);
            json!({"name": port.port.name(), "gates": at(&port.bits), "only_with": only_with})
        });
        let head = json!({
            "format": "nimhdl-threshold-network",
            "version": FORMAT_VERSION,
            "name": spec.name(),
            "variant": spec.variant(),
            "rules": spec.rules(),
            "B": spec.bits(),
            "N": spec.makes_moves().then_some(spec.heaps()),
            "inputs": Value::from_iter(inputs),
            "registers": Value::from_iter(registers),
            "outputs": Value::from_iter(outputs),
        });
        let literal = |&net: &Net| match *netlist.gate(net) {
            Gate::Not(operand) => (places[operand.index()], true),
            _ => (places[net.index()], false),
        };
        let sparse = |&net: &Net| {
            let gate = netlist.gate(net);
            let (inputs, negated): (Vec<_>, _) = gate.operands().iter().map(literal).unzip();
            let threshold = matches!(gate, Gate::Or(_)).into();
            SparseGate { weights: vec![1; inputs.len()], inputs, negated, threshold }
        };
        let layers = self.nets.iter().map(|layer| layer.iter().map(sparse).collect()).collect();
        serde_json::to_string(&Document { head, layers }).expect("plain data") + "\n"
    }
}

//! Gates as the body of a module of one size, with a line for each.

use super::layout::{local_name, range};
use super::sheet::{Row, Sheet};
use crate::netlist::threshold::Network;
use crate::netlist::{Gate, Net, Netlist};
use crate::spec::Spec;

const HOW_TO_READ: &str = "Each wire below is a gate. It fires when the sum of its literals, all of \
    weight 1, reaches its threshold; with threshold 1, that is their OR. A layer reads only the one before.";

pub fn network(network: &Network, netlist: &Netlist, spec: &Spec) -> String {
    let mut listing = Listing::new(netlist, spec);
    listing.sheet.comment(HOW_TO_READ);
    let layers = network.nets.len();
    for (number, layer) in (1..).zip(&network.nets) {
        listing.sheet.comment(&format!("Layer {number} of {layers}: {} gates.", layer.len()));
        for (place, &net) in layer.iter().enumerate() {
            listing.wire(&format!("layer{number}_{place}"), net);
            let threshold = u8::from(matches!(netlist.gate(net), Gate::Or(_)));
            listing.sheet.remark(&format!("threshold {threshold}"));
        }
    }
    listing.finish()
}

#[cfg(all(feature = "cli", any(test, feature = "mutation")))]
pub fn gates(netlist: &Netlist, spec: &Spec) -> String {
    let (mut listing, live) = (Listing::new(netlist, spec), netlist.live());
    for net in netlist.nets().filter(|net| live[net.index()]) {
        if *netlist.gate(net) != Gate::Source {
            listing.wire(&format!("gate_{}", net.index()), net);
        }
    }
    listing.finish()
}

struct Listing<'a> {
    netlist: &'a Netlist,
    module: String,
    /// By net. A gate with no name is written out where it is read.
    names: Vec<Option<String>>,
    sheet: Sheet,
}

impl<'a> Listing<'a> {
    fn new(netlist: &'a Netlist, spec: &Spec) -> Self {
        let (module, names) = (&spec.name(), vec![None; netlist.gates.len()]);
        let mut listing = Self { netlist, module: module.clone(), names, sheet: Sheet::new() };
        netlist.inputs.iter().for_each(|input| listing.name_bits(input.name, &input.bits));
        let names = Vec::from_iter(netlist.registers.iter().map(|r| local_name(&r.name, module)));
        let mut rows = Vec::new();
        for (register, name) in netlist.registers.iter().zip(&names) {
            listing.name_bits(name, &register.bits);
            let (head, name) = (format!("reg {}", range(register.bits.len())), name.clone());
            rows.push(Row { head, name, value: None, meaning: Some(register.meaning) });
        }
        listing.sheet.rows("=", rows);
        if !spec.needs_reset() {
            names.iter().for_each(|name| listing.sheet.line(format!("initial {name} = 0;")));
        }
        listing
    }

    fn name_bits(&mut self, name: &str, bits: &[Net]) {
        for (k, bit) in bits.iter().enumerate() {
            self.names[bit.index()] =
                Some(if bits.len() == 1 { name.into() } else { format!("{name}[{k}]") });
        }
    }

    fn wire(&mut self, name: &str, net: Net) {
        let name = local_name(name, &self.module);
        self.sheet.line(format!("wire {name} = {};", self.bit(net)));
        self.names[net.index()] = Some(name);
    }

    fn bit(&self, net: Net) -> String {
        match (&self.names[net.index()], self.netlist.gate(net)) {
            (Some(name), _) => name.clone(),
            (_, Gate::Source) => unreachable!("every input and register has a name"),
            (_, Gate::Not(operand)) => format!("~{}", self.bit(*operand)),
            (_, Gate::And(operands)) => self.reduction('&', operands, "1'b1"),
            (_, Gate::Or(operands)) => self.reduction('|', operands, "1'b0"),
        }
    }

    fn reduction(&self, operator: char, operands: &[Net], of_none: &str) -> String {
        match operands {
            [] => of_none.into(),
            [only] => self.bit(*only),
            _ => format!("{operator}{}", self.concatenation(operands.iter())),
        }
    }

    fn concatenation<'n>(&self, bits: impl Iterator<Item = &'n Net>) -> String {
        let bits = Vec::from_iter(bits.map(|&bit| self.bit(bit)));
        if let [only] = &bits[..] { only.clone() } else { format!("{{{}}}", bits.join(", ")) }
    }

    fn finish(mut self) -> String {
        self.sheet.comment("The next state.");
        for register in &self.netlist.registers {
            let name = local_name(&register.name, &self.module);
            let reset = self.control(register.reset, |it| format!(" if ({it}) {name} <= 0; else"));
            let enable = self.control(register.enable, |it| format!(" if ({it})"));
            self.sheet.line(format!("always @(posedge clk){reset}{enable}"));
            self.sheet.indent();
            self.sheet
                .line(format!("{name} <= {};", self.concatenation(register.next.iter().rev())));
            self.sheet.outdent();
        }
        self.sheet.blank();
        for output in &self.netlist.outputs {
            let gating = self.control(output.only_with, |it| format!("{it} & "));
            let value = self.concatenation(output.bits.iter().rev());
            self.sheet.line(format!("assign {} = {gating}{value};", output.port.name()));
        }
        self.sheet.lines.join("\n")
    }

    fn control(&self, net: Option<Net>, text: impl Fn(String) -> String) -> String {
        net.map(|net| text(self.bit(net))).unwrap_or_default()
    }
}

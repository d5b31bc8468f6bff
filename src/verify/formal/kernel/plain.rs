//! From Yosys's word-level netlist to gates, for Verilog as plain as nimhdl's own: unsigned
//! operators, and flip-flops on the rising edge of `clk`.
//!
//! Yosys would take ten times as long, and N² cells for a priority encoder. But whatever needs care
//! is left to it: an `x`, an undriven wire, a second driver, a loop, or any other cell.

use super::aig::{Aig, Lit};
use super::module::{FlipFlop, Module, Positions};
use super::operators;
use crate::interface::Port;
use crate::tools::yosys::{self, Bit, Cell, Direction, Netlist};
use itertools::izip;
use std::collections::HashMap;
use std::iter::zip;

fn is_set(cell: &Cell, flag: &str) -> bool {
    cell.parameters.get(flag).is_some_and(|value| value.contains('1'))
}

/// `&&`, `||` and `!` only test for zero, whatever the sign.
fn is_signed(cell: &Cell) -> bool {
    !cell.kind.starts_with("$logic_") && (is_set(cell, "A_SIGNED") || is_set(cell, "B_SIGNED"))
}

/// The gate behind each bit that has one so far.
struct Driven(HashMap<Bit, Lit>);

impl Driven {
    fn read(&self, bits: &[Bit]) -> Option<Vec<Lit>> {
        bits.iter().map(|bit| self.0.get(bit).copied()).collect()
    }

    /// Fails on a second driver.
    fn drive(&mut self, bits: &[Bit], gates: Vec<Lit>) -> Option<()> {
        let mut drive =
            |(&bit, gate)| matches!(bit, Bit::Net(_)) && self.0.insert(bit, gate).is_none();
        zip(bits, gates).all(&mut drive).then_some(())
    }

    /// Builds each cell once its inputs are driven. Fails if some never are.
    fn build(&mut self, aig: &mut Aig, mut cells: Vec<&Cell>) -> Option<()> {
        while !cells.is_empty() {
            let mut waiting = Vec::new();
            for &cell in &cells {
                let read = |port| self.read(cell.port(port));
                let Some((a, b, s)) = read("A").and_then(|a| Some((a, read("B")?, read("S")?)))
                else {
                    waiting.push(cell);
                    continue;
                };
                let result = cell.port("Y");
                self.drive(result, operators::apply(aig, &cell.kind, [&a, &b, &s], result.len())?)?;
            }
            cells = (waiting.len() < cells.len()).then_some(waiting)?;
        }
        Some(())
    }
}

/// `None` unless `netlist` is plain.
pub fn gates(netlist: &Netlist) -> Option<Module> {
    let [top] = Vec::from_iter(netlist.modules.values())[..] else { return None };
    // Newer versions leave a cell with no ports where a module was flattened.
    let cells = top.cells.values().filter(|cell| cell.kind != "$scopeinfo");
    let (registers, logic): (Vec<_>, Vec<_>) = cells.partition(|cell| cell.kind == "$dff");
    let clock =
        top.ports.get(Port::Clk.name()).filter(|port| port.direction == Some(Direction::Input));
    let clock = clock.map_or(&[][..], |port| &port.bits);
    if registers.iter().any(|it| it.port("CLK") != clock || !is_set(it, "CLK_POLARITY"))
        || logic.iter().any(|it| is_signed(it))
        || top.ports.values().any(|port| port.direction == Some(Direction::Inout))
    {
        return None;
    }

    let ports = |side| top.ports.iter().filter(move |(_, port)| port.direction == Some(side));
    let all = |port| Vec::from_iter(registers.iter().flat_map(|it| it.port(port)).copied());
    let (state, next) = (all("Q"), all("D"));
    let constants = [(Bit::Constant('0'), Lit::FALSE), (Bit::Constant('1'), Lit::TRUE)];
    let (mut module, mut driven) = (Module::default(), Driven(constants.into()));
    for (name, port) in ports(Direction::Input) {
        let bus = module.logic.bus(port.bits.len());
        driven.drive(&port.bits, bus.clone())?;
        module.inputs.insert(name.clone(), bus);
    }
    driven.drive(&state, module.logic.bus(state.len()))?;
    // The clock is not to be read as data, nor driven.
    clock.iter().for_each(|bit| _ = driven.0.remove(bit));
    driven.build(&mut module.logic, logic)?;
    if clock.iter().any(|bit| driven.0.contains_key(bit)) {
        return None;
    }

    for (name, port) in ports(Direction::Output) {
        module.outputs.insert(name.clone(), driven.read(&port.bits)?);
    }
    let (registers, starts) = names_and_starts(top, &state);
    let flip_flops = izip!(driven.read(&state)?, driven.read(&next)?, starts)
        .map(|(value, next, initial)| FlipFlop { value, next, initial });
    Some(Module { flip_flops: flip_flops.collect(), registers, ..module })
}

/// The wires that carry bits of `state`, and the initial value of each bit that has one.
fn names_and_starts(top: &yosys::Module, state: &[Bit]) -> (Positions, Vec<Option<bool>>) {
    let places: HashMap<_, _> = zip(state, 0..).collect();
    let (mut names, mut starts) = (Positions::new(), vec![None; state.len()]);
    for (name, wire) in &top.netnames {
        let mut init = wire.attributes.get("init").map_or("", String::as_str).chars().rev();
        for (bit, start) in wire.bits.iter().map(|bit| (bit, init.next())) {
            let Some(&at) = places.get(bit) else { continue };
            if let Some(level @ ('0' | '1')) = start {
                starts[at] = Some(level == '1');
            }
            if !name.starts_with('$') {
                names.entry(name.clone()).or_default().push(at);
            }
        }
    }
    (names, starts)
}

//! From Yosys's word-level netlist to gates, for Verilog as plain as nimhdl's own: unsigned
//! operators, and flip-flops on the rising edge of `clk`.
//!
//! Yosys would take ten times as long, and N² cells for a priority encoder. But whatever needs care
//! is left to it: an `x`, an undriven wire, a second driver, a loop, or any other cell.

use super::aig::{Aig, Lit};
use super::module::{Module, Positions};
use super::operators;
use crate::interface::Port;
use crate::tools::yosys::{self, Bit, Cell, Direction, Netlist};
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
    fn drive(&mut self, bits: &[Bit], gates: impl IntoIterator<Item = Lit>) -> Option<()> {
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

    let (inputs, input_bits) = side(top, Direction::Input);
    let (outputs, output_bits) = side(top, Direction::Output);
    let all = |port| Vec::from_iter(registers.iter().flat_map(|it| it.port(port)).copied());
    let (state, next) = (all("Q"), all("D"));
    let constants = [(Bit::Constant('0'), Lit::FALSE), (Bit::Constant('1'), Lit::TRUE)];
    let (mut aig, mut driven) = (Aig::new(), Driven(constants.into()));
    driven.drive(&[&input_bits[..], &state].concat(), std::iter::repeat_with(|| aig.input()))?;
    // The clock is not to be read as data, nor driven.
    clock.iter().for_each(|bit| _ = driven.0.remove(bit));
    driven.build(&mut aig, logic)?;
    if clock.iter().any(|bit| driven.0.contains_key(bit)) {
        return None;
    }

    let (names, starts) = names_and_starts(top, &state);
    let latches = Vec::from_iter(zip(driven.read(&next)?, starts));
    let graph = aig.into_graph(&latches, &driven.read(&output_bits)?);
    Some(Module::new(graph, inputs, outputs, names))
}

/// The ports of one direction, and all their bits in a row.
fn side(top: &yosys::Module, direction: Direction) -> (Positions, Vec<Bit>) {
    let (mut positions, mut bits) = (Positions::new(), Vec::new());
    for (name, port) in top.ports.iter().filter(|(_, port)| port.direction == Some(direction)) {
        positions.insert(name.clone(), (bits.len()..).take(port.bits.len()).collect());
        bits.extend(&port.bits);
    }
    (positions, bits)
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

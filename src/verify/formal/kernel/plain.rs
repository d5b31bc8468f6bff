//! From Yosys's word-level netlist to gates, for Verilog as plain as nimhdl's own: unsigned
//! operators, and flip-flops on the rising edge of `clk`.
//!
//! Yosys would take ten times as long, and N² cells for a priority encoder. But whatever needs care
//! is left to it: an `x` that may show, an undriven wire, a second driver, a loop, or any other cell.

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

struct Driven {
    /// The gate behind each bit that has one so far.
    gates: HashMap<Bit, Lit>,
    /// For a bit that an `x` may reach: the condition under which none does. Yosys gives `x` to an
    /// inner `if` while the outer one is not taken, and the outer multiplexer masks it again.
    known: HashMap<Bit, Lit>,
}

impl Driven {
    fn read(&self, bits: &[Bit]) -> Option<Vec<Lit>> {
        bits.iter().map(|bit| self.gates.get(bit).copied()).collect()
    }

    fn known(&self, aig: &mut Aig, bits: &[Bit]) -> Lit {
        bits.iter().filter_map(|bit| self.known.get(bit)).fold(Lit::TRUE, |a, &b| aig.and(a, b))
    }

    /// Fails on a second driver.
    fn drive(&mut self, bits: &[Bit], gates: Vec<Lit>) -> Option<()> {
        let mut drive =
            |(&bit, gate)| matches!(bit, Bit::Net(_)) && self.gates.insert(bit, gate).is_none();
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
                let [of_a, of_b, of_s] = ["A", "B", "S"].map(|it| self.known(aig, cell.port(it)));
                let of_data = match &cell.kind[..] {
                    "$mux" if of_a != of_b => aig.mux(s[0], of_b, of_a),
                    _ => aig.and(of_a, of_b),
                };
                let known = aig.and(of_data, of_s);
                self.known.extend(result.iter().map(|&bit| (bit, known)));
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
    let gates = ['0', '1', 'x'].map(|it| (Bit::Constant(it), Lit::constant(it == '1'))).into();
    let known = [(Bit::Constant('x'), Lit::FALSE)].into();
    let (mut module, mut driven) = (Module::default(), Driven { gates, known });
    for (name, port) in ports(Direction::Input) {
        let bus = module.logic.bus(port.bits.len());
        driven.drive(&port.bits, bus.clone())?;
        module.inputs.insert(name.clone(), bus);
    }
    driven.drive(&state, module.logic.bus(state.len()))?;
    // The clock is not to be read as data, nor driven.
    clock.iter().for_each(|bit| _ = driven.gates.remove(bit));
    driven.build(&mut module.logic, logic)?;
    let shown = ports(Direction::Output).flat_map(|(_, port)| &port.bits);
    let shown = Vec::from_iter(shown.chain(&next).copied());
    if clock.iter().any(|bit| driven.gates.contains_key(bit))
        || driven.known(&mut module.logic, &shown) != Lit::TRUE
    {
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

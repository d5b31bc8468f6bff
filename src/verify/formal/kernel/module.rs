//! A Verilog module reduced to gates, ready to be wired into a larger circuit.

use std::collections::{BTreeMap, HashMap};
use std::io::Read;

use flussab_aiger::ParseError;
use flussab_aiger::aig::{OrderedAig, SymbolTarget};
use flussab_aiger::binary::{Config, Parser};

use super::aig::{Aig, Lit};

/// Buses by name, least significant bit first.
pub type Buses = HashMap<String, Vec<Lit>>;

/// Where each bus's bits stand in a list of inputs, outputs or latches, least significant first.
pub type Positions = BTreeMap<String, Vec<usize>>;

pub struct Module {
    graph: OrderedAig<u32>,
    pub inputs: Positions,
    pub outputs: Positions,
    pub registers: Positions,
}

/// A module's copy inside a circuit.
pub struct Instance {
    pub outputs: Buses,
    pub registers: Vec<Lit>,
    /// Where each node of the module's graph went.
    pub nodes: Vec<Lit>,
}

/// Splits `acc[3]` into `acc` and 3.
fn bus_bit(name: &str) -> (&str, i64) {
    let indexed = || {
        let (bus, index) = name.strip_suffix(']')?.rsplit_once('[')?;
        Some((bus, index.parse().ok()?))
    };
    indexed().unwrap_or((name, 0))
}

impl Module {
    pub(super) fn new(
        graph: OrderedAig<u32>,
        inputs: Positions,
        outputs: Positions,
        registers: Positions,
    ) -> Self {
        Self { graph, inputs, outputs, registers }
    }

    pub fn read(aiger: impl Read) -> Result<Self, ParseError> {
        let graph = Parser::<u32>::from_read(aiger, Config::default())?.parse()?;
        // A flip-flop's symbol lists every wire that it drives.
        let named = graph
            .symbols
            .iter()
            .flat_map(|symbol| symbol.name.split(' ').map(|name| (bus_bit(name), symbol.target)));
        let mut bits: Vec<_> = named.collect();
        bits.sort();
        let [mut inputs, mut outputs, mut registers] = <[Positions; 3]>::default();
        for ((bus, _), target) in bits {
            let (buses, at) = match target {
                SymbolTarget::Input(at) => (&mut inputs, at),
                SymbolTarget::Output(at) => (&mut outputs, at),
                SymbolTarget::Latch(at) => (&mut registers, at),
                _ => continue,
            };
            buses.entry(bus.to_owned()).or_default().push(at);
        }
        Ok(Module { graph, inputs, outputs, registers })
    }

    pub fn graph(&self) -> &OrderedAig<u32> {
        &self.graph
    }

    pub fn state_bits(&self) -> usize {
        self.graph.latches.len()
    }

    /// By output, in the file's order: whether it is the constant 0.
    pub fn outputs_tied_low(&self) -> Vec<bool> {
        self.graph.outputs.iter().map(|&code| code == 0).collect()
    }

    /// Copies the module into `aig`, with each input port on the bus of its name.
    ///
    /// The solver chooses every other input, such as an `x`, and the first contents of every
    /// register that has no initial value. With `scrambled` high, it chooses them for all.
    pub fn instantiate(&self, aig: &mut Aig, buses: &Buses, scrambled: Lit) -> Instance {
        let mut wired = vec![None; self.graph.input_count];
        for (port, positions) in &self.inputs {
            for (&at, &bit) in positions.iter().zip(buses.get(port).into_iter().flatten()) {
                wired[at] = Some(bit);
            }
        }
        let mut nodes = vec![Lit::FALSE];
        nodes.extend(wired.into_iter().map(|bit| bit.unwrap_or_else(|| aig.input())));

        let mut registers = Vec::new();
        for latch in &self.graph.latches {
            let start = match latch.initialization {
                None => aig.input(),
                Some(value) if scrambled == Lit::FALSE => Lit::constant(value),
                Some(value) => {
                    let anything = aig.input();
                    aig.mux(scrambled, anything, Lit::constant(value))
                }
            };
            registers.push(aig.register(start));
        }
        let values: Vec<Lit> = registers.iter().map(|register| register.value).collect();
        nodes.extend(&values);

        let lit = |nodes: &[Lit], code: u32| nodes[code as usize / 2].negated_if(code % 2 == 1);
        for gate in &self.graph.and_gates {
            let [a, b] = gate.inputs.map(|code| lit(&nodes, code));
            nodes.push(aig.and(a, b));
        }
        for (register, latch) in registers.into_iter().zip(&self.graph.latches) {
            aig.drive(register, lit(&nodes, latch.next_state));
        }
        let bus = |positions: &[usize]| {
            positions.iter().map(|&at| lit(&nodes, self.graph.outputs[at])).collect()
        };
        let outputs =
            self.outputs.iter().map(|(port, positions)| (port.clone(), bus(positions))).collect();
        Instance { outputs, registers: values, nodes }
    }
}

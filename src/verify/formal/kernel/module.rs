//! A Verilog module reduced to gates, ready to be wired into a larger circuit.

use super::aig::{Aig, Lit};
use flussab_aiger::ParseError;
use flussab_aiger::aig::SymbolTarget;
use flussab_aiger::binary::{Config, Parser};
use std::collections::{BTreeMap, HashMap};
use std::io::Read;
use std::iter::zip;

/// Buses by name, least significant bit first.
pub type Buses = HashMap<String, Vec<Lit>>;

/// By name, the numbers of a register's flip-flops, least significant first.
pub type Positions = BTreeMap<String, Vec<usize>>;

pub struct FlipFlop {
    pub value: Lit,
    pub next: Lit,
    pub initial: Option<bool>,
}

#[derive(Default)]
pub struct Module {
    /// Gates alone: the value of each flip-flop is one of their inputs.
    pub logic: Aig,
    pub flip_flops: Vec<FlipFlop>,
    pub inputs: Buses,
    pub outputs: Buses,
    pub registers: Positions,
}

/// A module's copy inside a circuit.
pub struct Instance {
    pub outputs: Buses,
    /// By flip-flop: its value, and the number of its latch.
    pub registers: Vec<Lit>,
    pub latches: Vec<usize>,
    /// By node of the module's logic, its copy.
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
    pub fn read(aiger: impl Read) -> Result<Self, ParseError> {
        let graph = Parser::<u32>::from_read(aiger, Config::default())?.parse()?;
        // The file numbers its nodes in this order: zero, the inputs, the latches, the gates.
        let (mut module, mut nodes) = (Self::default(), vec![Lit::FALSE]);
        nodes.extend(module.logic.bus(graph.input_count + graph.latches.len()));
        for gate in &graph.and_gates {
            let [a, b] = gate.inputs.map(|code| Lit(code).among(&nodes));
            nodes.push(module.logic.and(a, b));
        }
        for (latch, &value) in zip(&graph.latches, &nodes[1 + graph.input_count..]) {
            let (next, initial) = (Lit(latch.next_state).among(&nodes), latch.initialization);
            module.flip_flops.push(FlipFlop { value, next, initial });
        }
        // A flip-flop's symbol lists every wire that it drives.
        let named = graph
            .symbols
            .iter()
            .flat_map(|symbol| symbol.name.split(' ').map(|name| (bus_bit(name), symbol.target)));
        for ((bus, _), target) in itertools::sorted(named) {
            let (bus, output) = (bus.to_owned(), |at| Lit(graph.outputs[at]).among(&nodes));
            match target {
                SymbolTarget::Input(at) => {
                    module.inputs.entry(bus).or_default().push(nodes[1 + at])
                }
                SymbolTarget::Output(at) => module.outputs.entry(bus).or_default().push(output(at)),
                SymbolTarget::Latch(at) => module.registers.entry(bus).or_default().push(at),
                _ => {}
            }
        }
        Ok(module)
    }

    pub fn state_bits(&self) -> usize {
        self.flip_flops.len()
    }

    /// By node: how often its formula reads a flip-flop, or `None` if it reads an input.
    pub fn registers_read(&self) -> Vec<Option<usize>> {
        let mut reads = vec![Some(0_usize); self.logic.size()];
        self.logic.inputs().iter().for_each(|input| reads[input.node()] = None);
        self.flip_flops.iter().for_each(|it| reads[it.value.node()] = Some(1));
        for &(gate, [a, b]) in self.logic.gates() {
            let both = reads[a.node()].zip(reads[b.node()]);
            reads[gate.node()] = both.map(|(a, b)| a.saturating_add(b));
        }
        reads
    }

    /// Copies the module into `aig`, with each input port on the bus of its name.
    ///
    /// The solver chooses every other input, such as an `x`, and the first contents of every
    /// register that has no initial value. With `scrambled` high, it chooses them for all.
    pub fn instantiate(&self, aig: &mut Aig, buses: &Buses, scrambled: Lit) -> Instance {
        let mut wired = HashMap::new();
        for (port, bits) in &self.inputs {
            wired.extend(zip(bits, buses.get(port).into_iter().flatten().copied()));
        }
        let mut registers = Vec::new();
        for FlipFlop { value, initial, .. } in &self.flip_flops {
            let start = match initial.map(Lit::constant) {
                None => aig.input(),
                Some(level) if scrambled == Lit::FALSE => level,
                Some(level) => {
                    let anything = aig.input();
                    aig.mux(scrambled, anything, level)
                }
            };
            let register = aig.register(start);
            wired.insert(value, register.value);
            registers.push(register);
        }
        let mut copies = vec![Lit::FALSE; self.logic.size()];
        for input in self.logic.inputs() {
            copies[input.node()] = wired.get(input).copied().unwrap_or_else(|| aig.input());
        }
        for &(gate, [a, b]) in self.logic.gates() {
            copies[gate.node()] = aig.and(a.among(&copies), b.among(&copies));
        }
        let (values, latches) = registers.iter().map(|it| (it.value, it.latch)).unzip();
        zip(registers, &self.flip_flops).for_each(|(to, it)| aig.drive(to, it.next.among(&copies)));
        let mut outputs = self.outputs.clone();
        outputs.values_mut().flatten().for_each(|bit| *bit = bit.among(&copies));
        Instance { outputs, registers: values, latches, nodes: copies }
    }
}

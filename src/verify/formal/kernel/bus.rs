//! A wrapper with its core cut out, wired to the properties of `sim/formal/bus`.
//!
//! The solver chooses the core's outputs. The properties say that the core gets each position as a
//! protocol stream, and that the bus gets what the core then says. The core's own proof does the rest.

use super::Abc;
use super::abc::{Answer, Engine};
use super::aig::{Aig, Lit};
use super::module::{Buses, Instance, Module};
use super::yosys::Source;
use crate::design::Design;
use crate::error::Result;
use crate::interface::{Bus, Port, registers};
use std::collections::BTreeMap;
use std::time::Duration;

macro_rules! properties {
    ($($file:literal),*) => {
        concat!($(include_str!(concat!("../../../../sim/formal/bus/", $file, ".v"))),*)
    };
}

pub fn source(design: &Design, bus: Bus) -> Source {
    let (text, module) = match bus {
        Bus::Axis => (properties!("position", "axis"), "nim_axis_properties"),
        Bus::Wishbone => {
            (properties!("position", "registers", "wishbone"), "nim_wishbone_properties")
        }
        Bus::AxiLite => {
            (properties!("position", "registers", "axi_lite"), "nim_axi_lite_properties")
        }
    };
    let (spec, latency) = (&design.spec, design.latency.longest());
    let mut parameters = vec![("B", spec.bits()), ("N", spec.heaps()), ("LATENCY", latency)];
    for register in registers::ALL.iter().filter(|_| bus.has_registers()) {
        parameters.push((register.name, register.word()));
        parameters.extend(register.flags.iter().map(|flag| (flag.name, flag.bit)));
    }
    Source { text, module, parameters, exposed: "" }
}

/// By name, each bit's value and the number of its latch.
pub type Registers = BTreeMap<String, Vec<(Lit, usize)>>;

pub struct BusHarness {
    pub aig: Aig,
    /// The ports of the wrapper, of the core and of the properties.
    pub buses: Buses,
    /// High when a cover's case arises, by its name.
    pub covers: BTreeMap<String, Lit>,
    /// Of the wrapper and of the properties.
    pub registers: [Registers; 2],
    /// The solver's choice to take a shortcut. A real run never does.
    skips: Lit,
    /// High for as long as every lemma has been, which is always.
    lemmas: Lit,
}

impl BusHarness {
    /// The ports of the wrapper and of its core have been checked.
    pub fn new(design: &Design, wrapper: &Module, properties: &Module) -> Self {
        let (spec, interface, mut aig) = (&design.spec, design.interface, Aig::default());
        let of_core = |port: Port| format!("core.{}", port.name());
        let inputs = design.outer_ports().into_iter().filter(|port| port.is_input);
        let inputs = inputs.map(|port| (port.name.to_owned(), port.width));
        let chosen =
            inputs.chain(interface.outputs().map(|port| (of_core(port), interface.width(port))));
        let mut buses = Buses::from_iter(chosen.map(|(name, width)| (name, aig.bus(width))));
        let scrambled = aig.input();
        let (outputs, of_wrapper) = instantiate(wrapper, &mut aig, &buses, scrambled);
        buses.extend(outputs);

        // These come last, so that no port of the wrapper's can pass for one of them.
        for port in interface.ports().filter(|&port| port != Port::Clk) {
            buses.insert(port.name().into(), buses[&of_core(port)].clone());
        }
        let starts_ready = if spec.needs_reset() { Lit::FALSE } else { !aig.held(scrambled) };
        buses.insert("starts_ready".into(), vec![starts_ready]);
        buses.insert("watch".into(), vec![aig.input()]);
        let (outputs, of_properties) = instantiate(properties, &mut aig, &buses, Lit::FALSE);
        let covers = outputs
            .iter()
            .filter_map(|(name, bits)| Some((name.strip_prefix("saw_")?.into(), bits[0])));
        let covers = covers.collect();
        buses.extend(outputs);
        let (registers, skips) = ([of_wrapper, of_properties], aig.input());
        Self { aig, buses, covers, registers, skips, lemmas: Lit::TRUE }
    }

    /// Lets a run set `latches` to `number` where `when` is high. That only adds runs, so it cannot
    /// make a proof wrong. It drops the lemmas, which those runs might break.
    pub fn allow_shortcut(&mut self, when: Lit, latches: &[(Lit, usize)], number: &[Lit]) {
        let taken = self.aig.and(self.skips, when);
        for (&(_, latch), &level) in std::iter::zip(latches, number) {
            self.aig.overrule(latch, taken, level);
        }
        self.lemmas = Lit::TRUE;
    }

    /// Keeps the conjectures that induction proves.
    pub fn prove_lemmas(&mut self, abc: &Abc, conjectures: &[Lit]) -> Result<()> {
        let proved = abc.inductive_subset(&self.aig, conjectures, 1, Duration::MAX)?;
        let all_hold = self.aig.all(&proved);
        self.lemmas = self.aig.so_far(all_hold);
        Ok(())
    }

    /// Whether a real run raises `signal`.
    pub fn ask(&mut self, abc: &Abc, signal: Lit, name: &str) -> Result<Answer> {
        let target = self.aig.and(self.lemmas, signal);
        match abc.solve(&self.aig, target, name, Engine::Pdr, Duration::MAX)? {
            Answer::Raised(run) if run.iter().flatten().any(|&high| high == self.skips) => {
                let is_real = self.aig.so_far(!self.skips);
                let target = self.aig.and(is_real, target);
                abc.solve(&self.aig, target, name, Engine::Pdr, Duration::MAX)
            }
            answer => Ok(answer),
        }
    }

    /// High when the property of this name fails.
    pub fn breaks(&self, property: &str) -> Lit {
        !self.buses[&format!("{property}_ok")][0]
    }
}

fn instantiate(
    module: &Module,
    aig: &mut Aig,
    buses: &Buses,
    scrambled: Lit,
) -> (Buses, Registers) {
    let Instance { outputs, registers, latches, .. } = module.instantiate(aig, buses, scrambled);
    let bits = |places: &[usize]| places.iter().map(|&at| (registers[at], latches[at])).collect();
    (outputs, module.registers.iter().map(|(name, places)| (name.clone(), bits(places))).collect())
}

/// An output of the bus that depends combinationally on an input, or on the core.
pub fn unregistered_output(bus: Bus, wrapper: &Module) -> Option<&'static str> {
    let reads = wrapper.registers_read();
    let mut outputs = bus.ports().iter().filter(|port| !port.is_input).map(|port| port.name);
    outputs.find(|&name| wrapper.outputs[name].iter().any(|bit| reads[bit.node()].is_none()))
}

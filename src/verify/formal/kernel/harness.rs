//! The core and its properties, wired into one circuit whose inputs a solver chooses.

use super::aig::{Aig, Lit};
use super::claim::{Goal, Property};
use super::module::{Buses, Instance, Module};
use crate::design::{Contract, Design, Latency, Moves};
use crate::error::{Error, Result};
use crate::interface::Port;
use crate::spec::Spec;
use std::collections::{BTreeMap, BTreeSet};

/// The inputs of a harness, by what they choose.
pub struct Choices {
    /// `tok_row`, `tok_sep` and `tok_reset`.
    pub flags: [Lit; 3],
    pub data: Vec<Lit>,
    /// The free constants of the properties.
    pub guess: Vec<Lit>,
    pub watched: Vec<Lit>,
    pub scrambled: Lit,
    /// The core's first contents and its `x`s.
    pub unknowns: Vec<Lit>,
}

pub struct Harness {
    pub spec: Spec,
    pub latency: Latency,
    pub aig: Aig,
    /// The core's ports and the wires of `nim_properties`.
    pub buses: Buses,
    pub core: Instance,
    pub choices: Choices,
    goals: BTreeMap<Goal, Lit>,
}

impl Harness {
    pub fn new(design: &Design, core: &Module, properties: &Module) -> Result<Self> {
        // A wrapper's own ports have been checked, but not those of the core inside it.
        let lacks = |&port: &Port| {
            let side = if port.is_input() { &core.inputs } else { &core.outputs };
            side.get(&design.own_port(port).name).map(Vec::len)
                != Some(design.interface.width(port))
        };
        if let Some(port) = design.interface.ports().find(lacks) {
            return Err(Error::Input(format!(
                "the core has no port {} of width {}: keep the ports that gen writes",
                port.name(),
                design.interface.width(port)
            )));
        }
        let (spec, interface, mut aig) = (design.spec.clone(), design.interface, Aig::default());
        let flags @ [row, sep, reset] = [(); 3].map(|()| aig.input());
        let [data, guess, watched] =
            [Port::Data, Port::Sum, Port::MoveHeap].map(|like| aig.bus(interface.width(like)));
        let scrambled = aig.input();
        let own_inputs = aig.inputs().len();

        let mut buses = Buses::from([
            (Port::Row.name().into(), vec![row]),
            // The protocol never has a row and a separator together.
            (Port::Sep.name().into(), vec![aig.and(sep, !row)]),
            (Port::Reset.name().into(), vec![reset]),
            (Port::Data.name().into(), data.clone()),
        ]);
        let flipped = |port, bits: &[Lit]| {
            Vec::from_iter(bits.iter().map(|bit| bit.negated_if(design.own_port(port).is_inverted)))
        };
        let inputs = Port::TOKEN
            .map(|port| (design.own_port(port).name, flipped(port, &buses[port.name()])));
        let core = core.instantiate(&mut aig, &Buses::from(inputs), scrambled);
        let unknowns = aig.inputs()[own_inputs..].to_vec();

        for port in Port::ALL.into_iter().filter(|port| !port.is_input()) {
            let bits = match interface.has(port) {
                true => flipped(port, &core.outputs[&design.own_port(port).name]),
                false => vec![Lit::FALSE; interface.width(port)],
            };
            buses.insert(port.name().into(), bits);
        }
        for (name, bits) in
            [("guess", &guess[..]), ("watched", &watched), ("scrambled", &[scrambled])]
        {
            buses.insert(name.into(), bits.iter().map(|&bit| aig.held(bit)).collect());
        }
        buses.insert(Port::Clk.name().into(), vec![Lit::FALSE]);
        let wires = properties.instantiate(&mut aig, &buses, Lit::FALSE).outputs;
        buses.extend(wires);

        let goals = Goal::all(&spec).map(|goal| (goal, signal(&mut aig, &buses, goal))).collect();
        let choices = Choices { flags, data, guess, watched, scrambled, unknowns };
        Ok(Self { spec, latency: design.latency, aig, buses, core, choices, goals })
    }

    /// The signal that is high when a property fails, or a cover's case arises.
    pub fn goals(&self) -> &BTreeMap<Goal, Lit> {
        &self.goals
    }

    /// Narrows `recovery` to the properties that are not `excused`.
    pub(super) fn excuse(&mut self, excused: &BTreeSet<Property>) {
        let kept = Property::all(&self.spec).filter(|property| !excused.contains(property));
        let kept = Vec::from_iter(kept.filter(|&property| property != Property::Recovery));
        let signal = breaks_recovery(&mut self.aig, &self.buses, &kept);
        self.goals.insert(Goal::Break(Property::Recovery), signal);
    }

    /// What the model holds a run to.
    pub fn contract(&self, moves: Moves) -> Contract {
        Contract::new(self.spec.clone(), Some(self.latency), moves)
    }

    pub fn bit(&self, name: &str) -> Lit {
        self.buses[name][0]
    }
}

fn holds(buses: &Buses, property: Property) -> Lit {
    buses[&format!("{}_ok", property.name())][0]
}

fn breaks_recovery(aig: &mut Aig, buses: &Buses, properties: &[Property]) -> Lit {
    let all_hold = aig.all(&Vec::from_iter(properties.iter().map(|&it| holds(buses, it))));
    aig.and(buses["recovering"][0], !all_hold)
}

/// A failure counts against recovery if the core was recovering, and otherwise against its own
/// property.
fn signal(aig: &mut Aig, buses: &Buses, goal: Goal) -> Lit {
    let recovering = buses["recovering"][0];
    match goal {
        Goal::Break(Property::Recovery) => breaks_recovery(aig, buses, &Property::OF_PORTS),
        Goal::Break(property) => aig.and(!recovering, !holds(buses, property)),
        Goal::Reach(_) => buses[&goal.to_string()][0],
    }
}

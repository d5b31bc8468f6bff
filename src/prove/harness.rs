//! The core and its properties, wired into one circuit whose inputs a solver chooses.

use super::aig::{Aig, Lit, Simulation};
use super::claim::{Goal, Property};
use super::module::{Buses, Instance, Module};
use crate::error::{Error, Result};
use crate::nim::{Kind, Token};
use crate::spec::{Port, Spec};
use std::collections::BTreeMap;
use std::iter::zip;

/// What is chosen before the first token.
pub struct Start {
    pub guess: u64,
    pub watched: u64,
    pub scrambled: bool,
    /// Seeds the contents of registers that are scrambled or have no initial value.
    pub junk: u64,
}

pub struct Harness {
    pub spec: Spec,
    pub latency: usize,
    pub aig: Aig,
    /// The core's ports and the wires of `nim_properties`.
    pub buses: Buses,
    pub core: Instance,
    pub goals: BTreeMap<Goal, Lit>,
    /// The inputs behind `tok_row`, `tok_sep` and `tok_reset`, and those behind `tok_data`.
    flags: [Lit; 3],
    data: Vec<Lit>,
    /// The inputs behind the free constants.
    guess: Vec<Lit>,
    watched: Vec<Lit>,
    scrambled: Lit,
    /// The inputs behind the core's first contents and its `x`s.
    unknowns: Vec<Lit>,
}

/// Refuses a module whose ports are not those of `spec`.
pub fn check_ports(spec: &Spec, core: &Module) -> Result<()> {
    let flags = ["clk", "tok_row", "tok_sep", "tok_reset"].map(|name| (name, 1));
    let inputs = flags.into_iter().chain([("tok_data", spec.bits())]);
    let inputs = inputs.map(|(name, width)| ("input", name, width, core.inputs.get(name)));
    let outputs = spec
        .ports()
        .map(|port| ("output", port.name(), spec.width(port), core.outputs.get(port.name())));
    for (direction, name, width, found) in inputs.chain(outputs) {
        match found.map(Vec::len) {
            None => {
                return Err(Error::Input(format!(
                    "{} has no {direction} {name}, which the variant {} needs: add it, or choose another --variant",
                    spec.name(),
                    spec.variant()
                )));
            }
            Some(found) if found != width => return Err(spec.wrong_width(name, found, width)),
            Some(_) => {}
        }
    }
    Ok(())
}

impl Harness {
    pub fn new(spec: &Spec, latency: usize, core: &Module, properties: &Module) -> Self {
        let mut aig = Aig::new();
        let flags = [(); 3].map(|()| aig.input());
        let [data, guess, watched] = [spec.bits(), spec.bits(), spec.index_bits()]
            .map(|width| (0..width).map(|_| aig.input()).collect::<Vec<_>>());
        let scrambled = aig.input();
        let own_inputs = aig.inputs().len();

        let [row, sep, reset] = flags;
        let mut buses = Buses::from([
            ("tok_row".into(), vec![row]),
            // The two are never high together.
            ("tok_sep".into(), vec![aig.and(sep, !row)]),
            ("tok_reset".into(), vec![reset]),
            ("tok_data".into(), data.clone()),
        ]);
        let core = core.instantiate(&mut aig, &buses, scrambled);
        let unknowns = aig.inputs()[own_inputs..].to_vec();

        // Only now, and only the agreed ports: the core neither sees nor drives anything else.
        for port in Port::ALL {
            let bits = match spec.has(port) {
                true => core.outputs[port.name()].clone(),
                false => vec![Lit::FALSE; spec.width(port)],
            };
            buses.insert(port.name().into(), bits);
        }
        for (name, bits) in
            [("guess", &guess[..]), ("watched", &watched), ("scrambled", &[scrambled])]
        {
            buses.insert(name.into(), bits.iter().map(|&bit| aig.held(bit)).collect());
        }
        buses.insert("clk".into(), vec![Lit::FALSE]);
        let wires = properties.instantiate(&mut aig, &buses, Lit::FALSE).outputs;
        buses.extend(wires);

        let goals = Goal::all(spec).map(|goal| (goal, signal(&mut aig, &buses, goal))).collect();
        let spec = spec.clone();
        Self {
            spec,
            latency,
            aig,
            buses,
            core,
            goals,
            flags,
            data,
            guess,
            watched,
            scrambled,
            unknowns,
        }
    }

    pub fn bit(&self, name: &str) -> Lit {
        self.buses[name][0]
    }

    /// Puts one token on each lane's port.
    pub fn present(&self, tokens: &[Token], simulation: &mut Simulation) {
        let mut spread = |inputs: &[Lit], word: fn(Token) -> u64| {
            for (k, &input) in inputs.iter().enumerate() {
                let lanes =
                    tokens.iter().rfold(0, |lanes, &token| lanes << 1 | word(token) >> k & 1);
                simulation.set(input, lanes);
            }
        };
        spread(&self.flags, Token::flags);
        spread(&self.data, |token| token.data);
    }

    /// Splits the inputs that are high on one clock into its token and the others.
    pub fn token_of(&self, mut high: Vec<Lit>) -> (Token, Vec<Lit>) {
        let kind = match self.flags.map(|flag| high.contains(&flag)) {
            [false, false, false] => Kind::Idle,
            [true, _, false] => Kind::Row,
            [false, true, false] => Kind::Sep,
            [false, false, true] => Kind::Reset,
            [true, _, true] => Kind::ResetWithRow,
            [false, true, true] => Kind::ResetWithSep,
        };
        let data = self.data.iter().rfold(0, |data, bit| data << 1 | u64::from(high.contains(bit)));
        high.retain(|input| !self.flags.contains(input) && !self.data.contains(input));
        (Token::new(kind, data), high)
    }

    /// The inputs that are high on the first clock of a stream, apart from its token.
    pub fn start_inputs(&self, start: &Start) -> Vec<Lit> {
        let ones = |bus: &[Lit], number: u64| {
            let high = zip(bus, 0..).filter(|&(_, k)| number >> k & 1 == 1);
            high.map(|(&bit, _)| bit).collect::<Vec<_>>()
        };
        let mut junk = fastrand::Rng::with_seed(start.junk);
        let mut high =
            [ones(&self.guess, start.guess), ones(&self.watched, start.watched)].concat();
        high.extend(start.scrambled.then_some(self.scrambled));
        high.extend(self.unknowns.iter().filter(|_| junk.bool()));
        high
    }

    /// Whether `input` picks something in the core that no token can: first contents, or an `x`.
    pub fn is_beyond_tokens(&self, input: Lit) -> bool {
        input == self.scrambled || self.unknowns.binary_search(&input).is_ok()
    }
}

fn holds(buses: &Buses, property: Property) -> Lit {
    buses[&format!("{}_ok", property.name())][0]
}

/// A failure counts against recovery if the core was recovering, and otherwise against its own
/// property.
fn signal(aig: &mut Aig, buses: &Buses, goal: Goal) -> Lit {
    let recovering = buses["recovering"][0];
    match goal {
        Goal::Break(Property::Recovery) => {
            let all_hold = aig.all(&Property::OF_PORTS.map(|property| holds(buses, property)));
            aig.and(recovering, !all_hold)
        }
        Goal::Break(property) => aig.and(!recovering, !holds(buses, property)),
        Goal::Reach(_) => buses[&goal.to_string()][0],
    }
}

//! A netlist's gates as steps of one kind, `a & b | c & d`, which is also a multiplexer or an XOR.
//!
//! Wide gates become chains over sorted operands, and equal links are shared. A priority encoder,
//! which has N² edges in the netlist, so takes a number of steps that is linear in N.

use crate::interface::Port;
use crate::netlist::{Gate, Net, Netlist};
use std::collections::{HashMap, HashSet};
use std::ops::Not;

/// A slot of the simulator's memory, negated or not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Literal {
    slot: u32,
    /// Zero or all ones.
    negation: i32,
}

impl Literal {
    pub const ZERO: Self = Self::of(0);
    const ONE: Self = Self { slot: 0, negation: !0 };

    const fn of(slot: usize) -> Self {
        Self { slot: slot as u32, negation: 0 }
    }

    pub fn slot(self) -> usize {
        self.slot as usize
    }

    pub fn moved_to(self, slot: usize) -> Self {
        Self { slot: slot as u32, ..self }
    }

    /// What to XOR the slot with.
    pub fn negation(self) -> u64 {
        i64::from(self.negation) as u64
    }
}

impl Not for Literal {
    type Output = Self;

    fn not(self) -> Self {
        Self { negation: !self.negation, ..self }
    }
}

pub type Step = [Literal; 4];

/// Slot 0 holds zero; then come the inputs' bits, the registers' bits and one slot per step.
#[derive(Default)]
pub struct Steps {
    pub first_slot: usize,
    /// Each after those that it reads. Some are read by nothing.
    pub inner: Vec<Step>,
    /// The registers' next bits, and then the strobes.
    pub updates: Vec<Step>,
    /// The bits of all the outputs.
    pub outputs: Vec<Step>,
    shared: HashMap<Step, Literal>,
}

impl Steps {
    pub fn new(netlist: &Netlist) -> Self {
        let sources = netlist.sources();
        let mut literals = vec![Literal::ZERO; netlist.gates.len()];
        (1..).zip(&sources).for_each(|(slot, net)| literals[net.index()] = Literal::of(slot));
        let mut steps = Self { first_slot: 1 + sources.len(), ..Self::default() };

        let (live, mut tails) = (netlist.live(), HashSet::new());
        for net in netlist.nets().filter(|net| live[net.index()]) {
            let gate = netlist.gate(net);
            let mut operands =
                Vec::from_iter(gate.operands().iter().map(|it| literals[it.index()]));
            operands.sort_unstable();
            // A chain starts from the end that it has in common with others.
            if matches!(operands[..], [_, .., y, z] if !tails.insert([y, z])) {
                operands.reverse();
            }
            literals[net.index()] = match gate {
                Gate::Source => continue,
                Gate::Not(_) => !operands[0],
                Gate::And(_) => operands.iter().fold(Literal::ONE, |a, &b| steps.and(a, b)),
                Gate::Or(_) => steps.any(&operands),
            };
        }

        let of = |net: Net| literals[net.index()];
        let mut strobes = Vec::new();
        for port in &netlist.outputs {
            let allowed = port.only_with.map_or(Literal::ONE, of);
            for &bit in &port.bits {
                let step = steps.result(of(bit), allowed);
                steps.outputs.push(step);
                strobes
                    .extend(matches!(port.port, Port::SumValid | Port::MoveValid).then_some(step));
            }
        }
        for register in &netlist.registers {
            let enable = register.enable.map_or(Literal::ONE, of);
            let reset = register.reset.map_or(Literal::ZERO, of);
            for (&now, &next) in register.bits.iter().zip(&register.next) {
                let (loaded, kept) = (steps.and(enable, of(next)), steps.and(!enable, of(now)));
                let next = steps.or(loaded, kept);
                let step = steps.result(next, !reset);
                steps.updates.push(step);
            }
        }
        steps.updates.extend(strobes);
        steps
    }

    fn add(&mut self, step: Step) -> Literal {
        *self.shared.entry(step).or_insert_with(|| {
            self.inner.push(step);
            Literal::of(self.first_slot + self.inner.len() - 1)
        })
    }

    fn result(&mut self, value: Literal, allowed: Literal) -> Step {
        let result = self.and(value, allowed);
        let step = self.step_for(result);
        self.gated_multiplexer(step).unwrap_or(step)
    }

    /// Moves an AND after a multiplexer, as a reset is, to the selects, which a whole word shares.
    fn gated_multiplexer(&mut self, step: Step) -> Option<Step> {
        let [gate, gated, Literal::ZERO, _] = step else { return None };
        let [a, with_a, b, with_b] = self.step_for(gated);
        let is_multiplexer = with_a == !with_b && a != !b;
        is_multiplexer.then(|| [a, self.and(gate, with_a), b, self.and(gate, with_b)])
    }

    /// The step that makes `literal`, or else one that copies it.
    fn step_for(&self, literal: Literal) -> Step {
        match literal.slot().checked_sub(self.first_slot) {
            Some(at) if literal.negation == 0 => self.inner[at],
            _ => [literal, Literal::ONE, Literal::ZERO, Literal::ZERO],
        }
    }

    fn and(&mut self, a: Literal, b: Literal) -> Literal {
        match [a.min(b), a.max(b)] {
            [Literal::ONE, other] => other,
            [Literal::ZERO, _] => Literal::ZERO,
            [a, b] => self.add([a, b, Literal::ZERO, Literal::ZERO]),
        }
    }

    /// The two operands of an AND. Anything else is itself and one.
    fn factors(&self, term: Literal) -> [Literal; 2] {
        match self.step_for(term) {
            [a, b, Literal::ZERO, _] => [a, b],
            _ => [term, Literal::ONE],
        }
    }

    /// Products are joined in pairs first. That fills their steps, and leaves the chain cheap ones.
    fn any(&mut self, terms: &[Literal]) -> Literal {
        let are_products = terms.iter().all(|&term| self.factors(term)[1] != Literal::ONE);
        terms.chunks(if are_products { 2 } else { 1 }).fold(Literal::ZERO, |chain, link| {
            let link = link.iter().fold(Literal::ZERO, |a, &b| self.or(a, b));
            self.or(chain, link)
        })
    }

    /// An operand that is an AND of two comes free. With none, this is a negated AND, which a
    /// threshold network's next layer negates again.
    fn or(&mut self, a: Literal, b: Literal) -> Literal {
        match [self.factors(a), self.factors(b)] {
            _ if a == Literal::ZERO => b,
            _ if b == Literal::ZERO => a,
            [[_, Literal::ONE], [_, Literal::ONE]] => !self.and(!a, !b),
            [[a, b], [c, d]] => self.add([a, b, c, d]),
        }
    }
}

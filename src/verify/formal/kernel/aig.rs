//! And-inverter graphs: the form in which Yosys hands a design over and ABC takes it.

use std::collections::HashMap;
use std::io::{self, Write};
use std::ops::Not;

use flussab::DeferredWriter;
use flussab_aiger::aig::{self as aiger, Renumber, RenumberConfig};

/// A node or its negation, coded as in AIGER: twice the node's index, plus one if negated.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct Lit(pub(super) u32);

impl Lit {
    pub const FALSE: Lit = Lit(0);
    pub const TRUE: Lit = Lit(1);

    pub fn constant(high: bool) -> Lit {
        Lit(high.into())
    }

    pub fn negated_if(self, negate: bool) -> Lit {
        Lit(self.0 ^ u32::from(negate))
    }

    pub fn is_negated(self) -> bool {
        self.0 & 1 == 1
    }

    pub fn node(self) -> usize {
        self.0 as usize / 2
    }

    pub fn is_constant(self) -> bool {
        self.node() == 0
    }

    /// The same signal in another graph, given the `copies` of this graph's nodes.
    pub fn among(self, copies: &[Lit]) -> Lit {
        copies[self.node()].negated_if(self.is_negated())
    }
}

impl Not for Lit {
    type Output = Lit;
    fn not(self) -> Lit {
        self.negated_if(true)
    }
}

/// A register whose next value is still to be given, through [`Aig::drive`].
#[must_use]
pub struct Register {
    pub value: Lit,
    pub(super) latch: usize,
    inverted: bool,
}

/// A synchronous circuit. Every latch starts at zero, so its inputs alone decide a run.
#[derive(Default)]
pub struct Aig {
    inputs: Vec<Lit>,
    /// Each latch with its next value.
    latches: Vec<(Lit, Lit)>,
    /// Each gate with its two operands, after the gates that it reads.
    gates: Vec<(Lit, [Lit; 2])>,
    /// By its operands, each gate: equal ones are shared.
    shared: HashMap<[Lit; 2], Lit>,
    /// By signal, the latch that delays it.
    delays: HashMap<Lit, Lit>,
}

impl Aig {
    /// The number of nodes: the constant, the inputs, the latches and the gates.
    pub fn size(&self) -> usize {
        1 + self.inputs.len() + self.latches.len() + self.gates.len()
    }

    fn next_node(&self) -> Lit {
        Lit(2 * self.size() as u32)
    }

    pub fn inputs(&self) -> &[Lit] {
        &self.inputs
    }

    pub fn latches(&self) -> &[(Lit, Lit)] {
        &self.latches
    }

    pub fn gates(&self) -> &[(Lit, [Lit; 2])] {
        &self.gates
    }

    /// A bit that the solver chooses afresh on every clock.
    pub fn input(&mut self) -> Lit {
        let input = self.next_node();
        self.inputs.push(input);
        input
    }

    pub fn bus(&mut self, width: usize) -> Vec<Lit> {
        (0..width).map(|_| self.input()).collect()
    }

    pub fn and(&mut self, a: Lit, b: Lit) -> Lit {
        let operands = [a.min(b), a.max(b)];
        match operands {
            [Lit::FALSE, _] => Lit::FALSE,
            [Lit::TRUE, other] => other,
            _ if a == b => a,
            _ if a == !b => Lit::FALSE,
            _ => self.shared.get(&operands).copied().unwrap_or_else(|| {
                let gate = self.next_node();
                self.gates.push((gate, operands));
                self.shared.insert(operands, gate);
                gate
            }),
        }
    }

    pub fn or(&mut self, a: Lit, b: Lit) -> Lit {
        !self.and(!a, !b)
    }

    pub fn mux(&mut self, select: Lit, high: Lit, low: Lit) -> Lit {
        let (high, low) = (self.and(select, high), self.and(!select, low));
        self.or(high, low)
    }

    pub fn xor(&mut self, a: Lit, b: Lit) -> Lit {
        self.mux(a, !b, b)
    }

    pub fn all(&mut self, terms: &[Lit]) -> Lit {
        terms.iter().fold(Lit::TRUE, |all, &term| self.and(all, term))
    }

    /// A register that holds the value of `start` on the first clock.
    pub fn register(&mut self, start: Lit) -> Register {
        let started = (!start.is_constant()).then(|| self.delayed(Lit::TRUE));
        let (stored, inverted) = (self.next_node(), start == Lit::TRUE);
        self.latches.push((stored, stored));
        let value = started.map_or(stored.negated_if(inverted), |it| self.mux(it, stored, start));
        Register { value, latch: self.latches.len() - 1, inverted }
    }

    pub fn drive(&mut self, register: Register, next: Lit) {
        self.latches[register.latch].1 = next.negated_if(register.inverted);
    }

    /// Makes the latch of this number take `level` where `when` is high.
    pub(super) fn overrule(&mut self, latch: usize, when: Lit, level: Lit) {
        self.latches[latch].1 = self.mux(when, level, self.latches[latch].1);
    }

    /// `signal` one clock later, and low on the first clock.
    pub fn delayed(&mut self, signal: Lit) -> Lit {
        self.delays.get(&signal).copied().unwrap_or_else(|| {
            let register = self.register(Lit::FALSE);
            let value = register.value;
            self.drive(register, signal);
            self.delays.insert(signal, value);
            value
        })
    }

    /// The value that `signal` has on the first clock, for ever.
    pub fn held(&mut self, signal: Lit) -> Lit {
        let register = self.register(signal);
        let value = register.value;
        self.drive(register, value);
        value
    }

    /// High for as long as `signal` has been high on every clock, this one included.
    pub fn so_far(&mut self, signal: Lit) -> Lit {
        let before = self.register(Lit::TRUE);
        let still = self.and(before.value, signal);
        self.drive(before, still);
        still
    }

    /// By node: whether it is in the cone of influence of `outputs`, over any number of clocks.
    fn cone(&self, outputs: &[Lit]) -> Vec<bool> {
        let mut operands = vec![[Lit::FALSE; 2]; self.size()];
        self.gates.iter().for_each(|&(gate, of_gate)| operands[gate.node()] = of_gate);
        self.latches.iter().for_each(|&(latch, next)| operands[latch.node()] = [next; 2]);
        let (mut is_inside, mut pending) = (vec![false; self.size()], outputs.to_vec());
        while let Some(signal) = pending.pop() {
            if !std::mem::replace(&mut is_inside[signal.node()], true) {
                pending.extend(operands[signal.node()]);
            }
        }
        is_inside
    }

    /// Writes binary AIGER of what these outputs depend on. All inputs stay, in their order.
    pub fn write(&self, outputs: &[Lit], file: impl Write) -> io::Result<()> {
        let latch = |&(state, next): &(Lit, Lit)| aiger::Latch {
            state: state.0,
            next_state: next.0,
            initialization: Some(false),
        };
        let gate = |&(output, [a, b]): &(Lit, [Lit; 2])| aiger::AndGate {
            inputs: [a.0, b.0],
            output: output.0,
        };
        let is_inside = self.cone(outputs);
        // ABC's sequential engines need a latch, even if nothing reads it.
        let spare = [(self.next_node(), Lit::TRUE)];
        let latches = spare.iter().chain(self.latches.iter().filter(|it| is_inside[it.0.node()]));
        let graph = aiger::Aig {
            max_var_index: self.size(),
            inputs: self.inputs.iter().map(|input| input.0).collect(),
            latches: latches.map(latch).collect(),
            outputs: outputs.iter().map(|output| output.0).collect(),
            and_gates: self.gates.iter().filter(|it| is_inside[it.0.node()]).map(gate).collect(),
            ..Default::default()
        };
        let (ordered, _) = Renumber::renumber_aig(RenumberConfig::default().trim(true), &graph)
            .map_err(io::Error::other)?;
        let mut writer = flussab_aiger::binary::Writer::new(DeferredWriter::from_write(file));
        writer.write_ordered_aig(&ordered);
        writer.flush()
    }
}

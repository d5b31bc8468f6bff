//! One bit's logic, down to the named wires that it reads.

use crate::netlist::{Gate, Net, Netlist};

/// A bit of an input, a register or a named wire, by the order of declaration.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub signal: usize,
    pub bit: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Not,
    And,
    Or,
    /// The paper's `xor(a, b)`.
    Xor,
    /// The paper's `mux(c, a, b)`.
    Mux,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Expression {
    Constant(bool),
    Bit(Place),
    Apply(Operator, Vec<Expression>),
}

/// Turns nets into expressions, and notes which named bits those read.
pub struct Reader<'a> {
    netlist: &'a Netlist,
    /// By net: where it is first named.
    places: Vec<Option<Place>>,
    /// By signal and bit.
    pub read: Vec<Vec<bool>>,
}

impl<'a> Reader<'a> {
    pub fn new(netlist: &'a Netlist, signals: &[&[Net]]) -> Self {
        let mut places = vec![None; netlist.gates.len()];
        for (signal, bits) in signals.iter().enumerate() {
            for (bit, net) in bits.iter().enumerate() {
                places[net.index()].get_or_insert(Place { signal, bit });
            }
        }
        Self { netlist, places, read: signals.iter().map(|bits| vec![false; bits.len()]).collect() }
    }

    /// `net` in terms of the first `declared` signals.
    pub fn expression(&mut self, net: Net, declared: usize) -> Expression {
        if let Some(place) = self.places[net.index()].filter(|place| place.signal < declared) {
            self.read[place.signal][place.bit] = true;
            return Expression::Bit(place);
        }
        let gate = self.netlist.gate(net);
        let (operator, operands) = match (gate, gate.operands()) {
            (Gate::Source, _) => unreachable!("inputs and registers are declared first"),
            (Gate::Not(operand), _) => (Operator::Not, vec![*operand]),
            (_, []) => return Expression::Constant(matches!(gate, Gate::And(_))),
            (_, &[only]) => return self.expression(only, declared),
            (Gate::And(_), operands) => (Operator::And, operands.to_vec()),
            (Gate::Or(_), operands) => {
                (self.abbreviation(operands)).unwrap_or((Operator::Or, operands.to_vec()))
            }
        };
        let operands = operands.iter().map(|&net| self.expression(net, declared));
        match (operator, &operands.collect::<Vec<_>>()[..]) {
            (Operator::Not, [Expression::Apply(Operator::Not, twice)]) => twice[0].clone(),
            (_, operands) => Expression::Apply(operator, operands.to_vec()),
        }
    }

    /// Recognises an OR that spells out `xor` or `mux`.
    fn abbreviation(&self, terms: &[Net]) -> Option<(Operator, Vec<Net>)> {
        let pair = |&term| match self.netlist.gate(term) {
            Gate::And(operands) => <[Net; 2]>::try_from(&operands[..]).ok(),
            _ => None,
        };
        let negates = |negation, net| *self.netlist.gate(negation) == Gate::Not(net);
        let [left, right] = terms else { return None };
        match (pair(left)?, pair(right)?) {
            ([a, not_b], [not_a, b]) if negates(not_a, a) && negates(not_b, b) => {
                Some((Operator::Xor, vec![a, b]))
            }
            ([c, a], [not_c, b]) if negates(not_c, c) => Some((Operator::Mux, vec![c, a, b])),
            _ => None,
        }
    }
}

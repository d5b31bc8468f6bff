//! Writing bits as an engineer would: as slices, reductions and operations on whole buses.
//!
//! Only [`runs`] guesses. Whatever it groups is printed column by column, so a poor guess gives
//! ugly text, never wrong text.

use super::expression::Expression::{self, Apply, Bit, Constant};
use super::expression::Operator::{self, And, Mux, Not, Or, Xor};
use super::expression::Place;

/// Longer chains are bracketed in groups, since the tools parse them by recursion.
const LONGEST_CHAIN: usize = 32;

/// Spells a slice of a signal, given its lowest bit and its width.
pub type Slices<'a> = &'a dyn Fn(Place, usize) -> String;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Binding {
    Choice,
    Binary,
    Unary,
    Primary,
}

pub struct Text {
    pub text: String,
    binding: Binding,
}

impl Binding {
    fn of(self, text: String) -> Text {
        let binding = self;
        Text { text, binding }
    }
}

impl Text {
    fn at_least(self, binding: Binding) -> String {
        if self.binding >= binding { self.text } else { format!("({})", self.text) }
    }
}

/// Whether `b` could be the bit above `a` in one expression on buses.
fn alike(a: &Expression, b: &Expression) -> bool {
    match (a, b) {
        (Constant(_), Constant(_)) => true,
        (Bit(a), Bit(b)) => a.signal == b.signal && (a.bit == b.bit || a.bit + 1 == b.bit),
        (Apply(op, a), Apply(other, b)) if op == other && a.len() == b.len() => {
            let mut pairs = a.iter().zip(b).map(|(a, b)| alike(a, b));
            match op {
                Mux => a[0] == b[0],
                Xor => pairs.any(|alike| alike),
                // Better as a reduction of its own.
                _ if a.len() > 3 && a.iter().all(|bit| matches!(bit, Bit(_))) => false,
                _ => pairs.all(|alike| alike),
            }
        }
        _ => false,
    }
}

/// Cuts bits into the stretches that are best written as one expression each.
pub fn runs<'a>(bits: &'a [&'a Expression]) -> Vec<&'a [&'a Expression]> {
    let mut runs = Vec::new();
    for mut rest in bits.chunk_by(|a, b| alike(a, b)) {
        while !rest.is_empty() {
            // Named bits either repeat or ascend.
            let repeats = rest.len() > 1 && rest[0] == rest[1];
            let goes_on = |pair: &&[&Expression]| {
                !matches!(pair[0], Bit(_)) || (pair[0] == pair[1]) == repeats
            };
            let (run, later) = rest.split_at(1 + rest.windows(2).take_while(goes_on).count());
            runs.push(run);
            rest = later;
        }
    }
    runs
}

/// `bits`, the least significant first, as one expression.
pub fn vector(bits: &[&Expression], slices: Slices) -> Text {
    let (width, runs) = (bits.len(), runs(bits));
    if runs.len() > 1 {
        let parts: Vec<_> = runs.iter().rev().map(|run| vector(run, slices).text).collect();
        return Binding::Primary.of(format!("{{{}}}", parts.join(", ")));
    }
    match bits[0] {
        Constant(_) => {
            let digit = |bit: &&Expression| if **bit == Constant(true) { '1' } else { '0' };
            let digits: String = bits.iter().rev().map(digit).collect();
            let digits = digits.trim_start_matches('0');
            Binding::Primary.of(format!("{width}'b{digits:0>1}"))
        }
        first if width > 1 && bits.iter().all(|bit| *bit == first) => {
            Binding::Primary.of(format!("{{{width}{{{}}}}}", vector(&[first], slices).text))
        }
        Bit(lowest) => Binding::Primary.of(slices(*lowest, width)),
        Apply(op @ (And | Or), operands) if width == 1 => wide_gate(*op, operands, slices),
        Apply(op, operands) => {
            let column = |at: usize| {
                let column: Vec<_> = bits.iter().map(|bit| &operands_of(bit)[at]).collect();
                vector(&column, slices)
            };
            match op {
                Not => Binding::Unary.of(format!("~{}", column(0).at_least(Binding::Primary))),
                Mux => Binding::Choice.of(format!(
                    "{} ? {} : {}",
                    vector(&[&operands[0]], slices).at_least(Binding::Unary),
                    column(1).at_least(Binding::Unary),
                    column(2).text
                )),
                _ => chain(*op, (0..operands.len()).map(column).collect()),
            }
        }
    }
}

fn operands_of(expression: &Expression) -> &[Expression] {
    match expression {
        Apply(_, operands) => operands,
        _ => &[],
    }
}

fn symbol(op: Operator) -> char {
    match op {
        And => '&',
        Or => '|',
        _ => '^',
    }
}

fn chain(op: Operator, mut operands: Vec<Text>) -> Text {
    while operands.len() > LONGEST_CHAIN {
        let mut rest = operands.into_iter().peekable();
        operands = Vec::new();
        while rest.peek().is_some() {
            operands.push(chain(op, rest.by_ref().take(LONGEST_CHAIN).collect()));
        }
    }
    if operands.len() == 1 {
        return operands.remove(0);
    }
    let operands = operands.into_iter().map(|text| text.at_least(Binding::Unary));
    Binding::Binary.of(operands.collect::<Vec<_>>().join(&format!(" {} ", symbol(op))))
}

/// A named bit, and whether it is read as it is.
fn literal(expression: &Expression) -> Option<(Place, bool)> {
    match (expression, operands_of(expression)) {
        (Bit(place), _) => Some((*place, true)),
        (Apply(Not, _), [Bit(place)]) => Some((*place, false)),
        _ => None,
    }
}

/// An AND that decodes one value of a slice.
fn comparison(operands: &[Expression], slices: Slices) -> Option<Text> {
    let (lowest, _) = literal(&operands[0])?;
    let (width, mut value) = (operands.len(), 0_u64);
    for (at, operand) in operands.iter().enumerate() {
        let (Place { signal, bit }, high) = literal(operand)?;
        (signal == lowest.signal && bit == lowest.bit + at && at < 64).then_some(())?;
        value |= u64::from(high) << at;
    }
    Some(Binding::Binary.of(format!("{} == {width}'d{value}", slices(lowest, width))))
}

/// One AND or OR, with reductions for its stretches of operands.
fn wide_gate(op: Operator, operands: &[Expression], slices: Slices) -> Text {
    let all: Vec<_> = operands.iter().collect();
    let reduced = |run: &[&Expression]| {
        if matches!(run[0], Apply(Not, _)) {
            let inner: Vec<_> = run.iter().map(|bit| &operands_of(bit)[0]).collect();
            let dual = if op == And { '|' } else { '&' };
            let inner = vector(&inner, slices).at_least(Binding::Primary);
            return Binding::Unary.of(format!("~{dual}{inner}"));
        }
        let inner = vector(run, slices).at_least(Binding::Primary);
        Binding::Binary.of(format!("{}{inner}", symbol(op)))
    };
    let runs = runs(&all);
    let scattered = runs.len() > 2 && all.len() > 4 && all.iter().all(|bit| matches!(bit, Bit(_)));
    if scattered {
        return reduced(&all);
    }
    if let (And, 2.., 3..) = (op, runs.len(), all.len())
        && let Some(text) = comparison(operands, slices)
    {
        return text;
    }
    let mut parts = Vec::new();
    for run in runs {
        if run.len() > 2 || (run.len() == 2 && literal(run[0]).is_some()) {
            parts.push(reduced(run));
        } else {
            parts.extend(run.iter().map(|bit| vector(&[bit], slices)));
        }
    }
    chain(op, parts)
}

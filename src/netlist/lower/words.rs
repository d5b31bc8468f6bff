//! From an expression to its bits, the least significant first.

use super::bits::{Bit, Gates};
use crate::language::{Function, Int, Logic, Place, Shape, Word};
use std::collections::HashMap;
use std::iter::{repeat_n, zip};
use std::ops::Range;

/// What the names stand for.
#[derive(Default)]
pub struct Scope {
    pub numbers: HashMap<&'static str, usize>,
    /// `None` for a bit that is not driven yet.
    pub signals: HashMap<&'static str, Vec<Option<Bit>>>,
}

impl Scope {
    pub fn number(&self, int: Int) -> usize {
        int.value(&|name| self.numbers[name])
    }

    pub fn range(&self, place: Place) -> Range<usize> {
        let lowest = place.lowest.map_or(0, |lowest| self.number(lowest));
        lowest..lowest + self.number(place.width)
    }

    pub fn read(&self, place: Place) -> Vec<Bit> {
        let driven = |bit: &Option<Bit>| bit.expect("a wire is driven before it is read");
        self.signals[place.name][self.range(place)].iter().map(driven).collect()
    }
}

fn binary(value: usize, width: usize) -> Vec<Bit> {
    (0..width as u32).map(|k| Bit::Constant(value.unbounded_shr(k) & 1 == 1)).collect()
}

fn pairs<A, B>(a: Vec<A>, b: Vec<B>) -> impl Iterator<Item = (A, B)> {
    assert_eq!(a.len(), b.len(), "widths must match");
    zip(a, b)
}

/// A constant that only chooses which bits are wired through, and so takes no gate.
fn is_mask(word: Word) -> bool {
    match word {
        Word::Bit(_) | Word::Constant { .. } | Word::Index { .. } => true,
        Word::Not(word) | Word::ShiftLeft(word, _) | Word::Repeat(_, word) => is_mask(*word),
        _ => false,
    }
}

impl Gates {
    pub fn word(&mut self, word: Word, scope: &Scope) -> Vec<Bit> {
        let zeros = repeat_n(Bit::Constant(false), usize::MAX);
        match word {
            Word::Read(place) => scope.read(place),
            Word::Bit(value) => vec![Bit::Constant(value)],
            Word::Number { width, value, .. } => binary(value, scope.number(width)),
            Word::Constant { value, .. } => self.word(*value, scope),
            Word::Index { index, width } => binary(scope.number(index), scope.number(width)),
            Word::Less(a, b) => vec![Bit::Constant(scope.number(a) < scope.number(b))],
            Word::Not(word) => self.negated(*word, scope),
            Word::Apply(Logic::And, word, mask) if is_mask(*mask) => {
                let bits = pairs(self.word(*word, scope), self.word(*mask, scope));
                bits.map(|(bit, kept)| self.mux(kept, bit, Bit::Constant(false))).collect()
            }
            Word::Apply(Logic::Xor, a, b) => {
                let bits = pairs(self.word(*a, scope), self.word(*b, scope));
                bits.map(|(a, b)| self.apply(Logic::Xor, &[a, b])).collect()
            }
            Word::Apply(logic, ..) => self.gates(logic, word, scope),
            Word::Any(_) => self.gates(Logic::Or, word, scope),
            Word::None(_) | Word::Equal(..) | Word::Guarded(..) => {
                self.gates(Logic::And, word, scope)
            }
            Word::Mux(&[condition, high, low]) => {
                let condition = self.bit(condition, scope);
                let bits = pairs(self.word(high, scope), self.word(low, scope));
                bits.map(|(high, low)| self.mux(condition, high, low)).collect()
            }
            Word::ShiftLeft(word, places) => {
                let bits = self.word(*word, scope);
                let width = bits.len();
                zeros.take(scope.number(places)).chain(bits).take(width).collect()
            }
            Word::ShiftRight(word, places) => {
                let bits = self.word(*word, scope);
                let width = bits.len();
                bits.into_iter().chain(zeros).skip(scope.number(places)).take(width).collect()
            }
            Word::Repeat(count, word) => self.word(*word, scope).repeat(scope.number(count)),
            Word::Concat(high, low) => [self.word(*low, scope), self.word(*high, scope)].concat(),
            Word::Call(function, arguments) => self.call(function, arguments, scope),
        }
    }

    pub fn bit(&mut self, word: Word, scope: &Scope) -> Bit {
        let [bit] = self.word(word, scope)[..] else { unreachable!("{word:?} must be one bit") };
        bit
    }

    fn negated(&mut self, word: Word, scope: &Scope) -> Vec<Bit> {
        self.word(word, scope).into_iter().map(|bit| self.not(bit)).collect()
    }

    fn gates(&mut self, logic: Logic, word: Word, scope: &Scope) -> Vec<Bit> {
        let operands = self.operands(logic, word, scope);
        operands.iter().map(|operands| self.apply(logic, operands)).collect()
    }

    /// By bit: what `word` adds to an AND or an OR. As in the paper's notation, a chain of one
    /// operator is one gate, and a reduction or a function of the same kind spreads into it. A
    /// wire's name ends a gate.
    fn operands(&mut self, logic: Logic, word: Word, scope: &Scope) -> Vec<Vec<Bit>> {
        match (logic, word) {
            (_, Word::Apply(inner, a, b)) if inner == logic => {
                let sides = pairs(self.operands(logic, *a, scope), self.operands(logic, *b, scope));
                sides.map(|(a, b)| [a, b].concat()).collect()
            }
            (Logic::And, Word::Guarded(condition, word)) => {
                let condition = self.operands(logic, *condition, scope).concat();
                let columns = self.operands(logic, *word, scope);
                columns.iter().map(|column| [&condition[..], column].concat()).collect()
            }
            (
                Logic::And,
                Word::Call(function @ Function { shape: Shape::PerBit(_), .. }, inputs),
            ) => self.turns(function, inputs, scope, |gates, scope| {
                gates.operands(logic, function.body, scope).concat()
            }),
            (_, Word::Repeat(count, word)) => {
                repeat_n(self.operands(logic, *word, scope), scope.number(count))
                    .flatten()
                    .collect()
            }
            (Logic::And, Word::None(word)) => vec![self.negated(*word, scope)],
            (Logic::And, Word::Equal(word, constant)) => {
                let bits = pairs(self.word(*word, scope), self.word(*constant, scope));
                let literal = |(bit, wanted)| {
                    let negated = self.not(bit);
                    self.mux(wanted, bit, negated)
                };
                vec![bits.map(literal).collect()]
            }
            (Logic::Or, Word::Any(word)) => vec![self.word(*word, scope)],
            _ => self.word(word, scope).into_iter().map(|bit| vec![bit]).collect(),
        }
    }

    fn call(&mut self, function: &Function, arguments: &[Word], outer: &Scope) -> Vec<Bit> {
        let turns =
            self.turns(function, arguments, outer, |gates, scope| gates.word(function.body, scope));
        let union = |bit: usize| Vec::from_iter(turns.iter().map(|turn| turn[bit]));
        match function.shape {
            Shape::PerBit(_) => turns.concat(),
            Shape::OrOver(_) => (0..outer.number(function.width))
                .map(|bit| self.apply(Logic::Or, &union(bit)))
                .collect(),
        }
    }

    /// What `lower` gives in each turn of a function's loop.
    fn turns(
        &mut self,
        function: &Function,
        arguments: &[Word],
        outer: &Scope,
        lower: impl Fn(&mut Self, &Scope) -> Vec<Bit>,
    ) -> Vec<Vec<Bit>> {
        let mut scope = Scope { numbers: outer.numbers.clone(), ..Scope::default() };
        for (input, &argument) in zip(&function.inputs, arguments) {
            let bits = self.word(argument, outer).into_iter().map(Some);
            scope.signals.insert(input.name, bits.collect());
        }
        let (Shape::PerBit(count) | Shape::OrOver(count)) = function.shape;
        let turn = |k| {
            scope.numbers.insert(Function::INDEX, k);
            lower(self, &scope)
        };
        (0..outer.number(count)).map(turn).collect()
    }
}

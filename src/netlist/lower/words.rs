//! From an expression to its bits, the least significant first.

use crate::language::{Function, Int, Logic, Place, Shape, Word};
use crate::netlist::bits::{Bit, Gates};
use std::collections::HashMap;
use std::iter::{repeat, repeat_n, zip};
use std::ops::Range;

const ZERO: Bit = Bit::Constant(false);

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

/// By bit: the operands of both.
fn joined(a: Vec<Vec<Bit>>, b: Vec<Vec<Bit>>) -> Vec<Vec<Bit>> {
    let join = |(mut a, b): (Vec<_>, _)| {
        a.extend(b);
        a
    };
    pairs(a, b).map(join).collect()
}

fn shift_right<T: Clone>(bits: Vec<T>, places: usize, zero: T) -> Vec<T> {
    let width = bits.len();
    bits.into_iter().chain(repeat(zero)).skip(places).take(width).collect()
}

/// Whether it is an OR of many terms.
fn is_or(word: Word) -> bool {
    matches!(word, Word::Any(_) | Word::Call(Function { shape: Shape::OrOver(_), .. }, _))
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
        match word {
            Word::Read(place) => scope.read(place),
            Word::Bit(value) => vec![Bit::Constant(value)],
            Word::Number { width, value, .. } => binary(value, scope.number(width)),
            Word::Constant { value, .. } => self.word(*value, scope),
            Word::Index { index, width } => binary(scope.number(index), scope.number(width)),
            Word::Less(a, b) => vec![Bit::Constant(scope.number(a) < scope.number(b))],
            Word::Any(_) | Word::Call(Function { shape: Shape::OrOver(_), .. }, _) => {
                self.gates(Logic::Or, word, scope)
            }
            Word::Not(Word::Any(_)) | Word::Equal(..) | Word::Guarded(..) => {
                self.gates(Logic::And, word, scope)
            }
            Word::Not(word) => self.word(*word, scope).into_iter().map(|it| self.not(it)).collect(),
            Word::Apply(Logic::Xor, a, b) => {
                let bits = pairs(self.word(*a, scope), self.word(*b, scope));
                bits.map(|(a, b)| self.xor(a, b)).collect()
            }
            Word::Apply(Logic::And, word, mask) if is_mask(*mask) => {
                let bits = pairs(self.word(*word, scope), self.word(*mask, scope));
                bits.map(|(bit, kept)| self.mux(kept, bit, ZERO)).collect()
            }
            Word::Apply(logic, ..) => self.gates(logic, word, scope),
            Word::Mux(&[condition, high, low]) => {
                let condition = self.bit(condition, scope);
                let bits = pairs(self.word(high, scope), self.word(low, scope));
                bits.map(|(high, low)| self.mux(condition, high, low)).collect()
            }
            Word::ShiftLeft(word, places) => {
                let bits = self.word(*word, scope);
                let width = bits.len();
                repeat_n(ZERO, scope.number(places)).chain(bits).take(width).collect()
            }
            Word::ShiftRight(word, by) => {
                shift_right(self.word(*word, scope), scope.number(by), ZERO)
            }
            Word::Repeat(count, word) => self.word(*word, scope).repeat(scope.number(count)),
            Word::Concat(high, low) => [self.word(*low, scope), self.word(*high, scope)].concat(),
            Word::Call(function, inputs) => {
                self.turns(function, inputs, scope, Self::word).concat()
            }
        }
    }

    pub fn bit(&mut self, word: Word, scope: &Scope) -> Bit {
        let [bit] = self.word(word, scope)[..] else { unreachable!("{word:?} must be one bit") };
        bit
    }

    fn gates(&mut self, logic: Logic, word: Word, scope: &Scope) -> Vec<Bit> {
        let operands = self.operands(logic, word, scope);
        operands.iter().map(|operands| self.apply(logic, operands)).collect()
    }

    /// By bit: what `word` adds to an AND or an OR. As in the paper's notation, a chain of one
    /// operator is one gate, and a reduction or a function of the same kind spreads into it. A
    /// wire's name ends a gate.
    fn operands(&mut self, logic: Logic, word: Word, scope: &Scope) -> Vec<Vec<Bit>> {
        let spread = |gates: &mut Self, word, scope: &Scope| gates.operands(logic, word, scope);
        match (logic, word) {
            (_, Word::Apply(inner, a, b)) if inner == logic => {
                joined(spread(self, *a, scope), spread(self, *b, scope))
            }
            (_, Word::Repeat(count, word)) => {
                repeat_n(spread(self, *word, scope), scope.number(count)).flatten().collect()
            }
            (Logic::And, Word::Guarded(&condition, &word)) => {
                let (condition, word) = (spread(self, condition, scope), spread(self, word, scope));
                joined(vec![condition.concat(); word.len()], word)
            }
            (Logic::And, Word::Call(function, inputs)) if !is_or(word) => {
                self.turns(function, inputs, scope, spread).concat()
            }
            (Logic::And, Word::Not(&or)) if is_or(or) => {
                let mut operands = self.operands(Logic::Or, or, scope);
                operands.iter_mut().flatten().for_each(|bit| *bit = self.not(*bit));
                operands
            }
            (Logic::And, Word::Equal(word, constant)) => {
                let bits = pairs(self.word(*word, scope), self.word(*constant, scope));
                let literal = |(bit, wanted)| {
                    let negated = self.not(bit);
                    self.mux(wanted, bit, negated)
                };
                vec![bits.map(literal).collect()]
            }
            (Logic::Or, Word::Any(word)) => vec![self.word(*word, scope)],
            (Logic::Or, Word::Call(function, inputs)) if is_or(word) => {
                let terms = self.turns(function, inputs, scope, spread);
                terms.into_iter().fold(vec![Vec::new(); scope.number(word.width())], joined)
            }
            (Logic::Or, Word::ShiftRight(word, places)) => {
                shift_right(spread(self, *word, scope), scope.number(places), Vec::new())
            }
            _ => self.word(word, scope).into_iter().map(|bit| vec![bit]).collect(),
        }
    }

    /// What `lower` makes of a function's body, in each turn of its loop.
    fn turns<T>(
        &mut self,
        function: &Function,
        arguments: &[Word],
        outer: &Scope,
        lower: impl Fn(&mut Self, Word, &Scope) -> T,
    ) -> Vec<T> {
        let mut scope = Scope { numbers: outer.numbers.clone(), ..Scope::default() };
        for (input, &argument) in zip(&function.inputs, arguments) {
            let bits = self.word(argument, outer).into_iter().map(Some);
            scope.signals.insert(input.name, bits.collect());
        }
        let turn = |k| {
            scope.numbers.insert(Function::INDEX, k);
            lower(self, function.body, &scope)
        };
        (0..outer.number(function.turns())).map(turn).collect()
    }
}

//! Expressions over words of bits. Widths must match exactly: nothing is padded or cut.

use super::{B, Int, R, keep};
use crate::interface::{Port, Width};

/// A signal or a stretch of one. An array is one long signal, with element 0 in its lowest bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub name: &'static str,
    /// Where the stretch starts; `None` for the whole signal.
    pub lowest: Option<Int>,
    pub width: Int,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Word {
    Read(Place),
    Bit(bool),
    /// A `localparam` that holds a number.
    Number {
        name: &'static str,
        width: Int,
        value: usize,
    },
    /// A `localparam` that holds an expression of constants.
    Constant {
        name: &'static str,
        value: &'static Word,
    },
    /// The low bits of a loop's index.
    Index {
        index: Int,
        width: Int,
    },
    /// One constant bit.
    Less(Int, Int),
    Not(&'static Word),
    Apply(Logic, &'static Word, &'static Word),
    /// Whether any bit is set.
    Any(&'static Word),
    /// Whether a word equals a constant.
    Equal(&'static Word, &'static Word),
    /// A one-bit condition, the value if it is high, and the value if it is low.
    Mux(&'static [Word; 3]),
    /// The AND of a one-bit condition with a word, printed so that a simulator skips the word while
    /// the condition is low.
    Guarded(&'static Word, &'static Word),
    /// A shift fills in zeros, and may go past the width.
    ShiftLeft(&'static Word, Int),
    ShiftRight(&'static Word, Int),
    Repeat(Int, &'static Word),
    /// The high part, then the low part.
    Concat(&'static Word, &'static Word),
    Call(&'static Function, &'static [Word]),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Logic {
    And,
    Or,
    Xor,
}

/// An expression, or one loop over it. It reads only the function's inputs and constants.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Function {
    pub name: &'static str,
    pub meaning: &'static str,
    pub inputs: Vec<Place>,
    pub shape: Shape,
    pub body: Word,
    /// Whether the Verilog has a further input, and skips its loop while that is low.
    pub is_guarded: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// The result is the body, and there is no loop.
    Plain,
    /// The result has this many bits. Bit k is the body at k, or element k if the body is wider.
    PerBit(Int),
    /// The result is the OR of the body at every k below this.
    OrOver(Int),
}

impl Function {
    pub const INDEX: &str = "k";

    pub fn width(&self) -> Int {
        match self.shape {
            Shape::PerBit(width) => width,
            Shape::Plain | Shape::OrOver(_) => self.body.width(),
        }
    }

    /// How many times its loop runs.
    pub fn turns(&self) -> Int {
        match self.shape {
            Shape::Plain => Int::ONE,
            Shape::PerBit(width) if self.body.width() != Int::ONE => width / self.body.width(),
            Shape::PerBit(count) | Shape::OrOver(count) => count,
        }
    }
}

impl Place {
    pub const fn whole(name: &'static str, width: Int) -> Self {
        Self { name, lowest: None, width }
    }

    pub const fn of(port: Port) -> Self {
        let width = match port.width() {
            Width::Bit => Int::ONE,
            Width::Heap => B,
            Width::Index => R,
        };
        Self::whole(port.name(), width)
    }

    pub fn bit(self, index: Int) -> Self {
        self.stretch(index, Int::ONE)
    }

    /// Of an array whose elements have `width` bits.
    pub fn element(self, index: Int, width: Int) -> Self {
        self.stretch(if width == Int::ONE { index } else { index * width }, width)
    }

    pub fn stretch(self, lowest: Int, width: Int) -> Self {
        assert_eq!(self.lowest, None, "Verilog selects from a whole signal only");
        Self { name: self.name, lowest: Some(lowest), width }
    }
}

impl Int {
    /// Of a loop's index.
    pub fn low_bits(self, width: Int) -> Word {
        Word::Index { index: self, width }
    }

    pub fn is_below(self, bound: impl Into<Int>) -> Word {
        Word::Less(self, bound.into())
    }
}

impl Word {
    pub fn width(self) -> Int {
        match self {
            Self::Read(Place { width, .. })
            | Self::Number { width, .. }
            | Self::Index { width, .. } => width,
            Self::Bit(_) | Self::Less(..) | Self::Any(_) | Self::Equal(..) => Int::ONE,
            Self::Constant { value: word, .. }
            | Self::Not(word)
            | Self::Apply(_, word, _)
            | Self::Mux([_, word, _])
            | Self::Guarded(_, word)
            | Self::ShiftLeft(word, _)
            | Self::ShiftRight(word, _) => word.width(),
            Self::Repeat(count, word) if word.width() == Int::ONE => count,
            Self::Repeat(count, word) => count * word.width(),
            Self::Concat(high, low) => low.width() + high.width(),
            Self::Call(function, _) => function.width(),
        }
    }

    /// A single bit beside a wider word is repeated to that width.
    fn beside(self, other: Self) -> &'static Self {
        let is_narrow = self.width() == Int::ONE && other.width() != Int::ONE;
        keep(if is_narrow { repeat(other.width(), self) } else { self })
    }
}

pub const fn number(name: &'static str, width: Int, value: usize) -> Word {
    Word::Number { name, width, value }
}

pub fn constant(name: &'static str, value: Word) -> Word {
    Word::Constant { name, value: keep(value) }
}

pub fn any(word: impl Into<Word>) -> Word {
    Word::Any(keep(word.into()))
}

pub fn none(word: impl Into<Word>) -> Word {
    !any(word)
}

pub fn equal(word: impl Into<Word>, constant: Word) -> Word {
    Word::Equal(keep(word.into()), keep(constant))
}

pub fn mux(condition: impl Into<Word>, high: impl Into<Word>, low: impl Into<Word>) -> Word {
    Word::Mux(keep([condition.into(), high.into(), low.into()]))
}

pub fn guarded(condition: impl Into<Word>, word: impl Into<Word>) -> Word {
    Word::Guarded(keep(condition.into()), keep(word.into()))
}

pub fn repeat(count: Int, word: impl Into<Word>) -> Word {
    Word::Repeat(count, keep(word.into()))
}

pub fn concat(high: impl Into<Word>, low: impl Into<Word>) -> Word {
    Word::Concat(keep(high.into()), keep(low.into()))
}

impl From<Place> for Word {
    fn from(place: Place) -> Self {
        Self::Read(place)
    }
}

macro_rules! operators {
    ($operand:ty) => {
        operators!($operand, logic: BitAnd bitand And, BitOr bitor Or, BitXor bitxor Xor);
        operators!($operand, shifts: Shl shl ShiftLeft, Shr shr ShiftRight);

        impl std::ops::Not for $operand {
            type Output = Word;
            fn not(self) -> Word {
                Word::Not(keep(self.into()))
            }
        }
    };
    ($operand:ty, logic: $($operator:ident $method:ident $logic:ident),*) => {$(
        impl<T: Into<Word>> std::ops::$operator<T> for $operand {
            type Output = Word;
            fn $method(self, other: T) -> Word {
                let (a, b): (Word, Word) = (self.into(), other.into());
                Word::Apply(Logic::$logic, a.beside(b), b.beside(a))
            }
        }
    )*};
    ($operand:ty, shifts: $($operator:ident $method:ident $shift:ident),*) => {$(
        impl<T: Into<Int>> std::ops::$operator<T> for $operand {
            type Output = Word;
            fn $method(self, places: T) -> Word {
                Word::$shift(keep(self.into()), places.into())
            }
        }
    )*};
}
operators!(Word);
operators!(Place);

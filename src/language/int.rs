//! Numbers that are known once B and N are: widths, indices and shifts. None is ever negative.

use super::keep;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Int {
    Number(usize),
    /// A parameter, a loop's index, or the name of an `Item::Number`.
    Variable(&'static str),
    /// A `localparam`.
    Named {
        name: &'static str,
        value: &'static Int,
        meaning: &'static str,
    },
    Apply(Arithmetic, &'static Int, &'static Int),
    /// The bits that tell this many things apart.
    Clog2(&'static Int),
    /// Only as the whole value of a `localparam`.
    Min(&'static Int, &'static Int),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arithmetic {
    Add,
    Sub,
    Mul,
    /// Rounds down.
    Div,
    Rem,
}

pub const B: Int = Int::Variable("B");
pub const N: Int = Int::Variable("N");
pub const R: Int = Int::Named {
    name: "R",
    value: &Int::Clog2(&Int::Apply(Arithmetic::Add, &N, &Int::ONE)),
    meaning: "bits in a heap's number",
};

impl Int {
    pub const ONE: Self = Self::Number(1);

    pub fn named(self, name: &'static str, meaning: &'static str) -> Self {
        Self::Named { name, value: keep(self), meaning }
    }

    pub fn min(self, other: impl Into<Int>) -> Self {
        Self::Min(keep(self), keep(other.into()))
    }

    pub fn clog2(self) -> Self {
        Self::Clog2(keep(self))
    }

    pub fn value(self, variable: &impl Fn(&str) -> usize) -> usize {
        match self {
            Self::Number(number) => number,
            Self::Variable(name) => variable(name),
            Self::Named { value, .. } => value.value(variable),
            Self::Clog2(count) => count.value(variable).next_power_of_two().ilog2() as usize,
            Self::Min(a, b) => a.value(variable).min(b.value(variable)),
            Self::Apply(operator, a, b) => {
                let (a, b) = (a.value(variable), b.value(variable));
                match operator {
                    Arithmetic::Add => a + b,
                    Arithmetic::Sub => a.strict_sub(b),
                    Arithmetic::Mul => a * b,
                    Arithmetic::Div => a / b,
                    Arithmetic::Rem => a % b,
                }
            }
        }
    }
}

impl From<usize> for Int {
    fn from(number: usize) -> Self {
        Self::Number(number)
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident),*) => {$(
        impl<T: Into<Int>> std::ops::$operator<T> for Int {
            type Output = Int;
            fn $method(self, other: T) -> Int {
                Int::Apply(Arithmetic::$operator, keep(self), keep(other.into()))
            }
        }

        impl std::ops::$operator<Int> for usize {
            type Output = Int;
            fn $method(self, other: Int) -> Int {
                Int::from(self).$method(other)
            }
        }
    )*};
}
operators!(Add add, Sub sub, Mul mul, Div div, Rem rem);

//! The properties and covers of `sim/formal/properties.v`, by name.

use crate::design::{Latency, Moves};
use crate::error::{Error, Result};
use crate::interface::Port;
use crate::nim::Rules;
use crate::spec::Spec;
use itertools::Itertools;
use strum::{Display, IntoStaticStr};

/// Something that must hold on every clock of every stream.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Display, IntoStaticStr, clap::ValueEnum,
)]
#[strum(serialize_all = "snake_case")]
pub enum Property {
    Strobes,
    Sum,
    Diff,
    Found,
    Move,
    Legal,
    Wins,
    Recovery,
}

/// A case that some stream must reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Display)]
#[strum(serialize_all = "snake_case")]
pub enum Cover {
    Sum,
    Diff,
    WinningMove,
    FallbackMove,
    EmptyBoard,
    Recovery,
}

/// A signal that the search tries to raise: a property's failure, or a cover's case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, derive_more::Display)]
pub enum Goal {
    Break(Property),
    #[display("saw_{_0}")]
    Reach(Cover),
}

impl Property {
    /// Together, these fix every output that means something.
    pub const OF_PORTS: [Self; 5] = [Self::Strobes, Self::Sum, Self::Diff, Self::Found, Self::Move];

    /// The properties that `spec` has the ports for. Each may rest on those before it.
    pub fn all(spec: &Spec) -> impl Iterator<Item = Self> {
        let all = Self::OF_PORTS.into_iter().chain([Self::Legal, Self::Wins, Self::Recovery]);
        all.filter(|property| property.ports().iter().any(|&port| spec.interface().has(port)))
    }

    /// Those that a proof is asked for: those of `only`, or all that apply if it is empty.
    pub fn asked(spec: &Spec, moves: Moves, only: &[Self]) -> Result<Vec<Self>> {
        let all = || Self::all(spec).filter(|&it| it != Self::Move || moves == Moves::First);
        let Some(absent) = only.iter().find(|property| !all().contains(*property)) else {
            return Ok(all().filter(|it| only.is_empty() || only.contains(it)).collect());
        };
        let lacking = match Self::all(spec).contains(absent) {
            true => "--move any".into(),
            false => format!("the variant {}", spec.variant()),
        };
        let fix = format!("give --only some of {}", all().join(","));
        Err(Error::Input(format!("{lacking} has no property `{absent}`: {fix}")))
    }

    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn statement(self, rules: Rules, latency: Latency) -> &'static str {
        match (self, rules) {
            (Self::Sum, _) => "sum is the nim-sum of the pass",
            (Self::Diff, _) => "diff is its XOR with the sum before it",
            (Self::Found, _) => "there is no move exactly when every heap is empty",
            (Self::Move, _) => "the move is the specified one",
            (Self::Legal, _) => "the move makes an existing heap smaller",
            (Self::Wins, Rules::Normal) => "the move leaves nim-sum zero whenever it was not zero",
            (Self::Wins, Rules::Misere) => "the move leaves a lost position whenever it can",
            (Self::Recovery, _) if latency.fixed() > Some(0) => {
                "a reset recovers from any register contents, and a stray token spoils no earlier answer"
            }
            (Self::Strobes, _) if latency == Latency::Any => {
                "each strobe comes once, within 64 clocks"
            }
            (Self::Strobes, _) => "the strobes come exactly when they should",
            (Self::Recovery, _) => "a reset recovers from any register contents",
        }
    }

    /// It says nothing of a clock on which one of these is low. That is another property's fault.
    pub fn premises(self) -> &'static [Port] {
        match self {
            Self::Strobes | Self::Recovery => &[],
            Self::Sum | Self::Diff => &[Port::SumValid],
            Self::Found => &[Port::MoveValid],
            Self::Move | Self::Legal | Self::Wins => &[Port::MoveValid, Port::MoveFound],
        }
    }

    /// Unless some stream reaches this case, the property is vacuous.
    pub fn cover(self) -> Option<Cover> {
        match self {
            Self::Strobes => None,
            Self::Sum => Some(Cover::Sum),
            Self::Diff => Some(Cover::Diff),
            Self::Found | Self::Move | Self::Legal | Self::Wins => Some(Cover::WinningMove),
            Self::Recovery => Some(Cover::Recovery),
        }
    }

    /// The ports that the property speaks of, each before those that it gives meaning to.
    pub fn ports(self) -> &'static [Port] {
        match self {
            Self::Strobes => &[Port::SumValid, Port::MoveValid],
            Self::Sum => &[Port::Sum],
            Self::Diff => &[Port::DiffKnown, Port::Diff],
            Self::Found => &[Port::MoveFound],
            Self::Move | Self::Legal | Self::Wins => &[Port::MoveHeap, Port::MoveSize],
            Self::Recovery => &Port::ALL,
        }
    }
}

impl Cover {
    /// The cases that exist for `spec`.
    pub fn all(spec: &Spec) -> impl Iterator<Item = Self> {
        let moves = spec.makes_moves();
        let cases = [
            (Self::Sum, true),
            (Self::Diff, spec.interface().has_diff),
            (Self::WinningMove, moves),
            // A lone heap with nim-sum zero is empty.
            (Self::FallbackMove, moves && spec.heaps() > 1),
            (Self::EmptyBoard, moves),
            (Self::Recovery, true),
        ];
        cases.into_iter().filter_map(|(cover, exists)| exists.then_some(cover))
    }
}

impl Goal {
    pub fn property(self) -> Option<Property> {
        match self {
            Self::Break(property) => Some(property),
            Self::Reach(_) => None,
        }
    }

    pub fn all(spec: &Spec) -> impl Iterator<Item = Self> {
        Property::all(spec).map(Self::Break).chain(Cover::all(spec).map(Self::Reach))
    }
}

//! The modules of `sim/formal/hints`, whose README explains them, and their place in a harness.

use crate::design::{Contract, Design, Latency};
use crate::spec::Spec;
use crate::verify::formal::kernel::{Harness, Lit, Module, Source};
use itertools::{Itertools, chain};

/// A core with latency may register its inputs, and so run this many clocks behind them.
const LONGEST_LAG: usize = 2;
/// A shift register's lemmas are costly, and it is a poor way to store more heaps than this.
const MOST_SHIFTED_HEAPS: usize = 128;

/// A way in which a core may keep its state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hint {
    Stream,
    Witness,
    Board,
    ShiftedBoard,
    Timer,
}

/// Values that registers may equal while a condition is high.
pub struct Group {
    pub when: Lit,
    /// Whether the condition asks for more than a stream that keeps the protocol.
    pub is_special: bool,
    pub holds: Vec<Lit>,
}

/// One copy of a hint, as it stands in a harness.
pub struct Suggestions {
    pub groups: Vec<Group>,
    pub lemmas: Vec<Lit>,
}

/// The clocks by which the core's registers may trail the tokens.
pub fn lag(harness: &Harness) -> usize {
    harness.latency.fixed().unwrap_or(0).min(LONGEST_LAG)
}

impl Hint {
    /// The hints that a core has flip-flops enough for.
    pub fn fitting(design: &Design, state_bits: usize) -> impl Iterator<Item = Self> {
        let spec = &design.spec;
        let (b, n) = (spec.bits(), spec.heaps());
        let has_board = spec.makes_moves() && state_bits >= n * b;
        let hints = [
            (Self::Stream, true),
            (Self::Witness, spec.makes_moves() && (has_board || state_bits >= b * (b + 1) / 2)),
            (Self::Board, has_board),
            (Self::ShiftedBoard, has_board && n <= MOST_SHIFTED_HEAPS),
            (Self::Timer, design.latency.longest() > LONGEST_LAG),
        ];
        hints.into_iter().filter_map(|(hint, fits)| fits.then_some(hint))
    }

    pub fn source(self, Contract { spec, latency, .. }: &Contract) -> Source {
        let board = include_str!("../../../../sim/formal/hints/board.v");
        let waits = ("WAITS", (*latency == Latency::Any).into());
        let (text, settings) = match self {
            Self::Stream => (
                include_str!("../../../../sim/formal/hints/stream.v"),
                vec![("REPLAY", spec.passes() - 1), waits],
            ),
            Self::Witness => (include_str!("../../../../sim/formal/hints/witness.v"), vec![]),
            Self::Board => (board, vec![]),
            Self::ShiftedBoard => (board, vec![("SHIFTED", 1)]),
            Self::Timer => (
                include_str!("../../../../sim/formal/hints/timer.v"),
                vec![("LATENCY", latency.longest()), waits],
            ),
        };
        let parameters = [vec![("B", spec.bits()), ("N", spec.heaps())], settings].concat();
        Source { text, module: "nim_hint", parameters, exposed: "" }
    }

    fn copies(self, spec: &Spec) -> usize {
        match self {
            Self::Stream | Self::Timer => 1,
            Self::Witness => spec.bits(),
            Self::Board | Self::ShiftedBoard => spec.heaps(),
        }
    }

    /// Adds this hint's `module` to the harness. It only reads, so it changes no goal.
    pub fn attach(self, module: &Module, harness: &mut Harness) -> Vec<Suggestions> {
        let (in_step, lag) = (harness.bit("in_step"), lag(harness));
        let (aig, mut buses) = (&mut harness.aig, harness.buses.clone());
        let carry = module.inputs.get("carry").map_or(0, Vec::len);
        buses.insert("carry".into(), vec![Lit::FALSE; carry]);

        let mut copies = Vec::new();
        for index in 0..self.copies(&harness.spec) {
            let bits = (0..usize::BITS).map(|k| Lit::constant(index >> k & 1 == 1));
            buses.insert("index".into(), bits.collect());
            let mut outputs = module.instantiate(aig, &buses, Lit::FALSE).outputs;
            buses.extend(outputs.remove("carry_out").map(|bits| ("carry".into(), bits)));

            let lemmas = outputs["lemmas"].iter().map(|&lemma| aig.or(!in_step, lemma));
            let mut suggestions = Suggestions { lemmas: lemmas.collect(), groups: Vec::new() };
            let (when, holds) = (&outputs["when"], &outputs["holds"]);
            for (&when, holds) in when.iter().zip(holds.chunks(holds.len() / when.len())) {
                let mut holds = Vec::from_iter(holds.iter().copied().sorted().dedup());
                let (is_special, mut when) = (when != Lit::TRUE, aig.and(in_step, when));
                for clocks in 0..=lag {
                    if clocks > 0 {
                        chain([&mut when], &mut holds).for_each(|it| *it = aig.delayed(*it));
                    }
                    suggestions.groups.push(Group { when, is_special, holds: holds.clone() });
                }
            }
            copies.push(suggestions);
        }
        copies
    }
}

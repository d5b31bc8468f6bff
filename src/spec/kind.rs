//! The kinds of core, with one row for each variant. No other file decides by variant or style
//! what a core is.

use crate::circuit::{Construction, certified, tuned};
use crate::interface::{Port, Size};
use serde::Serialize;

pub const MOST_HEAPS: usize = 1 << 20;

/// Which controller a core is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, strum::Display)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Variant {
    /// Stores the board and moves after one pass.
    #[default]
    Boardstore,
    /// Keeps little state and reads the board twice.
    Replay,
    /// Reports nim-sums and makes no move.
    Summary,
    /// One pass, little state, pipelined; not from the paper.
    Witness,
}

/// How a controller is built.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Style {
    /// Proved equal to the paper's formulas, with the same depth and size.
    Certified,
    /// The same behaviour, built for 4-input LUTs.
    Tuned,
    /// The paper's formulas, compiled to layers of threshold gates.
    Threshold,
}

/// How a core comes to its first known state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, strum::Display)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum PowerUp {
    /// Every register starts at zero, as on an FPGA.
    #[default]
    Zero,
    /// No register has an initial value, as in an ASIC, and the first token must be a reset.
    Reset,
}

pub struct Kind {
    /// How often it reads the board for one decision.
    pub passes: usize,
    pub latency: usize,
    pub has_diff: bool,
    pub has_move: bool,
    pub most_heaps: usize,
    /// The most B × N in the threshold style, which carries a stored board through its layers.
    pub most_network_bits: usize,
    /// What to send it, for the header.
    pub protocol: &'static str,
    pub tuned: fn(Size) -> &'static Construction,
    /// Without it, there is no certified or threshold style.
    pub paper: Option<Paper>,
}

/// What the paper has on a controller.
pub struct Paper {
    pub formulas: &'static Construction,
    /// The ports that are no formula of their own, and so are left out of the depth and size.
    pub uncounted: &'static [Port],
    pub theorems: &'static [&'static str],
    pub most_update_depth: usize,
    pub most_output_depth: usize,
    /// Of all the formulas together, given B.
    pub most_size: Option<fn(usize) -> usize>,
    /// Where `tests/data/formulas` has Lean's own evaluation of the formulas.
    pub proved_equal_at: &'static str,
}

impl Paper {
    /// The paper turns formulas of depth D into a network of 2D + 2 layers.
    pub fn most_layers(&self) -> usize {
        2 * self.most_update_depth.max(self.most_output_depth) + 2
    }
}

const ONE_PASS: &str =
    "Send exactly N rows, heap 0 first, then a separator, which gives the sum and the move.";
const THREE_SIZES: &str = "(B, N) = (1, 1), (3, 3) and (8, 16)";

static BOARDSTORE: Kind = Kind {
    passes: 1,
    latency: 0,
    has_diff: false,
    has_move: true,
    most_heaps: 1024,
    most_network_bits: 16_384,
    protocol: ONE_PASS,
    tuned: tuned::boardstore,
    paper: Some(Paper {
        formulas: &certified::BOARDSTORE,
        uncounted: &[Port::MoveValid],
        theorems: &["BoardStore.bits_decision", "bits_store_wins", "bs_counts", "bs_ac0", "bs_net"],
        most_update_depth: 8,
        most_output_depth: 16,
        most_size: None,
        proved_equal_at: THREE_SIZES,
    }),
};

static REPLAY: Kind = Kind {
    passes: 2,
    latency: 0,
    has_diff: true,
    has_move: true,
    most_heaps: MOST_HEAPS,
    most_network_bits: usize::MAX,
    protocol: "Send exactly N rows, heap 0 first, then a separator, which gives the sum; then the \
               same rows again and a second separator, which gives the move.",
    tuned: |_| &tuned::REPLAY,
    paper: Some(Paper {
        formulas: &certified::REPLAY,
        uncounted: &[],
        theorems: &["Controller.crun_decision", "WholeGame.replay_wins"],
        most_update_depth: 8,
        most_output_depth: 8,
        most_size: None,
        proved_equal_at: THREE_SIZES,
    }),
};

static SUMMARY: Kind = Kind {
    passes: 1,
    latency: 0,
    has_diff: true,
    has_move: false,
    most_heaps: MOST_HEAPS,
    most_network_bits: usize::MAX,
    protocol: "Send any number of rows, then a separator, which gives the sum.",
    tuned: |_| &tuned::SUMMARY,
    paper: Some(Paper {
        formulas: &certified::SUMMARY,
        uncounted: &[Port::SumValid, Port::Sum],
        theorems: &["Recurrent.sep_resets", "Recurrent.circuit_resources"],
        most_update_depth: 4,
        most_output_depth: 4,
        most_size: Some(|bits| 28 * bits + 8),
        proved_equal_at: "B = 1, 3 and 8",
    }),
};

static WITNESS: Kind = Kind {
    passes: 1,
    latency: 2,
    has_diff: false,
    has_move: true,
    most_heaps: MOST_HEAPS,
    most_network_bits: 0,
    protocol: ONE_PASS,
    tuned: tuned::witness,
    paper: None,
};

impl Variant {
    #[cfg(any(test, feature = "mutation"))]
    pub(crate) const ALL: [Self; 4] =
        [Self::Boardstore, Self::Replay, Self::Summary, Self::Witness];

    pub(crate) fn kind(self) -> &'static Kind {
        match self {
            Self::Boardstore => &BOARDSTORE,
            Self::Replay => &REPLAY,
            Self::Summary => &SUMMARY,
            Self::Witness => &WITNESS,
        }
    }

    pub(super) fn default_style(self) -> Style {
        if self.kind().paper.is_some() { Style::Certified } else { Style::Tuned }
    }
}

impl Style {
    /// Whether it is built on the paper's formulas.
    pub(crate) fn is_the_papers(self) -> bool {
        matches!(self, Self::Certified | Self::Threshold)
    }

    /// Whether its gates are compiled to a threshold network, which has one size only.
    pub(crate) fn is_network(self) -> bool {
        self == Self::Threshold
    }
}

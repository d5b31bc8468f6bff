//! What the modules outside `design` do differently for a generated core and for the user's module.
//! A generated core has passed its check, while the user's module may do anything.

use crate::core::Core;
use crate::spec::Spec;
use std::time::Duration;

/// For one clock of a small module in a simulator, which takes microseconds.
const LEAST_PATIENCE: Duration = Duration::from_secs(10);
/// More for each bit of the board, since a large module takes long to load.
const PATIENCE_PER_BIT: Duration = Duration::from_millis(5);

/// The default suits any text that nimhdl has printed.
#[derive(Clone, Default)]
pub struct Handling {
    /// The flags with which `gen` writes this very text, if it does.
    pub gen_flags: Option<String>,
    /// The flip-flops that it is known to have before synthesis.
    pub flip_flops: usize,
    /// Yosys's own front end reads plain Verilog, and slang reads the rest.
    pub needs_slang: bool,
    /// A simulator must bear a proof out, since it may read the text otherwise than synthesis does.
    pub needs_second_opinion: bool,
    /// On a board, the referee must refuse illegal moves.
    pub needs_wary_referee: bool,
    /// Verilator has no `x`, so it must try several values in its place.
    pub may_use_x: bool,
    /// How long one clock may take in a simulator, for a design that may hang or end the simulation.
    pub patience: Option<Duration>,
}

impl Handling {
    pub(super) fn generated(core: &Core) -> Self {
        let gen_flags = Some(core.spec().flags());
        Self { gen_flags, flip_flops: core.state_bits(), ..Self::default() }
    }

    pub(super) fn own(spec: &Spec) -> Self {
        let board_bits = spec.bits() * spec.heaps().min(1024);
        Self {
            needs_slang: true,
            needs_second_opinion: true,
            needs_wary_referee: true,
            may_use_x: true,
            patience: Some(LEAST_PATIENCE + PATIENCE_PER_BIT * board_bits as u32),
            ..Self::default()
        }
    }
}

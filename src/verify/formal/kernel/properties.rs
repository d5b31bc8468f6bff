//! The module that states the properties, and its parameters for a core.

use super::yosys::Source;
use crate::design::Latency;
use crate::nim::Rules;
use crate::spec::Spec;

const TEXT: &str = include_str!("../../../../sim/formal/properties.v");

/// The inner wires that the hints read.
const EXPOSED: &str = "in_step replaying rows nim_sum has_last last_sum target has_winner \
    winner_heap winner has_stones first_heap first big_heaps watched_size \
    waiting waited muted goes_on sum_given move_given ends_pass";

/// With more heaps, the properties keep no copy of the first pass. They then allow any second pass
/// that has the same sum.
const MOST_RECALLED_HEAPS: usize = 1024;

pub fn source(spec: &Spec, latency: Latency) -> Source {
    let replay = spec.passes() == 2;
    let parameters = vec![
        ("B", spec.bits()),
        ("N", spec.heaps()),
        ("MOVES", spec.makes_moves().into()),
        ("DIFFS", spec.interface().has_diff.into()),
        ("REPLAY", replay.into()),
        ("MISERE", (spec.rules() == Rules::Misere).into()),
        ("LATENCY", latency.fixed().unwrap_or(0)),
        ("WAITS", (latency == Latency::Any).into()),
        ("UNRESET", spec.needs_reset().into()),
        ("RECALL", (replay && spec.heaps() <= MOST_RECALLED_HEAPS).into()),
    ];
    Source { text: TEXT, module: "nim_properties", parameters, exposed: EXPOSED }
}

//! Gates that read nothing but a few registers. They are the core's state in another form, so
//! lemmas may speak of them too.

use crate::verify::formal::kernel::{Instance, Lit, Module};
use std::iter::{repeat_n, zip};

const MOST_READS: usize = 16;

pub fn gates(module: &Module, instance: &Instance) -> Vec<Lit> {
    let graph = module.graph();
    // By node: the leaves of its formula. An input counts as too many.
    let mut reads = vec![0];
    reads.extend(repeat_n(usize::MAX, graph.input_count));
    reads.extend(repeat_n(1, graph.latches.len()));
    let first_gate = reads.len();
    for gate in &graph.and_gates {
        let [a, b] = gate.inputs.map(|code| reads[code as usize / 2]);
        reads.push(a.saturating_add(b));
    }
    let gates = zip(&instance.nodes, reads).skip(first_gate);
    gates.filter(|&(_, reads)| reads <= MOST_READS).map(|(&gate, _)| gate).collect()
}

//! Depth and size as the paper counts them: of formulas as trees, with nothing shared.

use super::{Gate, Net, Netlist};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cost {
    /// The gates on the longest path, NOT included.
    pub depth: usize,
    /// Every node, leaves included.
    pub size: u64,
}

impl Cost {
    fn of_all(costs: &[Self], nets: &[Net]) -> Self {
        let each = || nets.iter().map(|net| costs[net.index()]);
        Self {
            depth: each().map(|cost| cost.depth).max().unwrap_or(0),
            size: each().map(|cost| cost.size).sum(),
        }
    }
}

impl Netlist {
    /// The deepest of `formulas`, and their sizes added up. No tree is ever built.
    pub fn cost(&self, formulas: &[Net]) -> Cost {
        let mut costs = Vec::with_capacity(self.gates.len());
        for gate in &self.gates {
            let below = Cost::of_all(&costs, gate.operands());
            costs.push(Cost {
                depth: below.depth + usize::from(*gate != Gate::Source),
                size: below.size + 1,
            });
        }
        Cost::of_all(&costs, formulas)
    }
}

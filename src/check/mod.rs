//! Comparing a circuit with its model, clock by clock, on many streams at once.

mod compare;
mod coverage;
mod mismatch;
mod plan;
mod stimulus;
#[cfg(test)]
mod tests;

pub use coverage::Coverage;
pub use mismatch::{Mismatch, shrink};
pub use plan::Plan;
pub use stimulus::Stream;
pub use stimulus::boards::aimed as aimed_board;

use crate::core::Core;
use crate::error::Result;

/// A core that agreed with its model. Only this can be printed.
pub struct Checked<'a> {
    core: &'a Core,
    coverage: Coverage,
}

impl Core {
    /// Simulates the circuit against the word-level model, on streams that depend on the
    /// [`Spec`](crate::Spec) alone. A mismatch is an error that shows the tokens that cause it.
    pub fn check(&self) -> Result<Checked<'_>> {
        Ok(Checked { core: self, coverage: Plan::quick(self).run_all()? })
    }
}

impl Checked<'_> {
    pub(crate) fn core(&self) -> &Core {
        self.core
    }

    pub(crate) fn coverage(&self) -> &Coverage {
        &self.coverage
    }
}

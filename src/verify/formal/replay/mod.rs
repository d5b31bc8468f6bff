//! Runs of a harness. A refutation or a cover counts only once the Rust model agrees with its run.

mod choices;
pub mod cover;
mod refutation;
mod run;
mod simulation;
mod smaller;
mod start;

pub use refutation::counterexample;
pub use run::Run;
pub use simulation::Simulation;
pub use smaller::with_heap_numbers;

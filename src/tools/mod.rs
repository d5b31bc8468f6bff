//! Finding outside programs, running them in a folder, and reading their reports.

pub mod abc;
mod catalogue;
mod cleanup;
mod job;
pub mod nextpnr;
mod process;
pub mod simulator;
pub mod verilator;
pub mod version;
mod workspace;
pub mod yosys;

pub use catalogue::{Program, Tool};
pub use cleanup::remove_leftovers;
pub use job::{Ending, Failure, Job};
pub use process::{Process, output, set_deadline};
pub use workspace::Workspace;

//! Finding outside programs, running them in a folder, and reading their reports.

pub mod abc;
mod catalogue;
mod cleanup;
mod job;
pub mod nextpnr;
mod process;
pub mod simulator;
mod verilator;
mod version;
mod workspace;
pub mod yosys;

pub use catalogue::{Program, Tool};
pub use cleanup::remove_leftovers;
pub use job::{Ending, Failure, Job};
pub use process::{Process, set_deadline};
pub use verilator::Verilator;
pub use version::Reply;
pub use workspace::Workspace;

//! Lean-certified Nim controllers as synthesizable Verilog.
//!
//! A [`Spec`] chooses a core, a [`Core`] is its circuit, and only a core that has passed its
//! check against the word-level model, a [`Checked`], can be printed.
//!
//! ```
//! use nimhdl::{Core, Decision, Move, Spec, Token, Variant};
//!
//! let core = Core::new(&Spec::new(Variant::Boardstore, 3, 3)?);
//!
//! let mut simulation = core.simulator();
//! for heap in [3, 4, 6] {
//!     simulation.step(Token::row(heap))?;
//! }
//! let output = simulation.step(Token::SEP)?;
//! assert_eq!(output.sum, Some(1));
//! assert_eq!(output.decision, Some(Decision::Play(Move { heap: 0, size: 2 })));
//!
//! let verilog = core.check()?.verilog();
//! assert!(verilog.contains("module nim_boardstore_b3_n3"));
//! # Ok::<(), nimhdl::Error>(())
//! ```
//!
//! In a `build.rs`, turn the default features off: the library needs no outside tool, and none
//! of the command line's dependencies.

#![forbid(unsafe_code)]
#![warn(missing_docs)]
#![cfg_attr(not(feature = "cli"), allow(unused, reason = "some helpers serve only the commands"))]
#![cfg_attr(not(unix), allow(dead_code, reason = "no virtual board, and no process groups"))]

mod check;
mod circuit;
mod core;
mod error;
mod interface;
mod language;
mod model;
mod netlist;
mod nim;
mod spec;
mod support;
mod verilog;

#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "cli")]
mod design;
#[cfg(feature = "cli")]
mod export;
#[cfg(feature = "cli")]
mod fpga;
#[cfg(feature = "cli")]
mod game;
#[cfg(feature = "cli")]
mod screen;
#[cfg(feature = "cli")]
mod tools;
#[cfg(feature = "cli")]
mod trace;
#[cfg(feature = "cli")]
mod verify;

pub use crate::core::{Core, Simulation};
pub use check::Checked;
pub use error::Error;
pub use interface::Bus;
pub use nim::{Decision, Move, Output, Rules, Token};
pub use spec::{PowerUp, Spec, Style, Variant};

#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::run_command_line;
#[cfg(feature = "mutation")]
#[doc(hidden)]
pub use verify::mutation;

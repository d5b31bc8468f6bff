//! Every way of checking a design's Verilog: by simulation, and by each kind of proof.

pub mod bitstream;
pub mod cosim;
pub mod explain;
pub mod formal;
pub mod lean;
#[cfg(any(test, feature = "mutation"))]
#[doc(hidden)]
pub mod mutation;
pub mod report;

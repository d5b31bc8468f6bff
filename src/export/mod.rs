//! Sets of files that `gen` writes for use without nimhdl.

pub mod bundle;
pub mod starter;

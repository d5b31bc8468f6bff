//! Verilog as tokens, and the few edits made to them. What it means is left to slang and the simulators.

pub mod edits;
pub mod tokens;

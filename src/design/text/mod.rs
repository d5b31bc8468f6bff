//! The little that nimhdl does with the text of the user's Verilog before any tool has seen it.
//! What the text means is left to slang and the simulators.

pub mod edits;
pub mod modules;
pub mod preprocess;
pub mod tokens;

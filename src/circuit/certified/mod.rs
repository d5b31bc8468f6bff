//! The formulas that Lean certifies, gate for gate. Nothing here may be simplified, however
//! redundant: the fingerprints would change, and the theorems would no longer apply.
//!
//! Each construction returns its output formulas, since not every port is one.

pub mod boardstore;
pub mod replay;
pub mod summary;

//! iCE40 devices and boards.

pub mod synth;

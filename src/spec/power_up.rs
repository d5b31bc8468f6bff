//! What a core's registers hold before its first clock.

use serde::Serialize;

/// How a core comes to its first known state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, strum::Display)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum PowerUp {
    /// Every register starts at zero, as on an FPGA.
    #[default]
    Zero,
    /// No register has an initial value, as in an ASIC, and the first token must be a reset.
    Reset,
}

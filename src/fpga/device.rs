//! The FPGAs, under nextpnr's names.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Device {
    Hx1k,
    #[default]
    Hx8k,
    Up5k,
    Lp1k,
    Lp8k,
}

pub struct Facts {
    pub name: &'static str,
    pub logic_cells: usize,
    pub largest_package: &'static str,
    /// Those of that package that a design may use.
    pub pins: usize,
}

impl Device {
    pub fn facts(self) -> Facts {
        let (name, logic_cells, largest_package, pins) = match self {
            Self::Hx1k => ("hx1k", 1280, "tq144", 96),
            Self::Hx8k => ("hx8k", 7680, "ct256", 206),
            Self::Up5k => ("up5k", 5280, "sg48", 39),
            Self::Lp1k => ("lp1k", 1280, "cm121", 95),
            Self::Lp8k => ("lp8k", 7680, "cm225", 178),
        };
        Facts { name, logic_cells, largest_package, pins }
    }

    pub fn name(self) -> &'static str {
        self.facts().name
    }
}

//! Running Yosys, and reading the JSON netlists that it and nextpnr write.

use super::{Job, Program, Workspace};
use crate::error::Result;
use serde::Deserialize;
use std::collections::BTreeMap;

/// Fails if a wire that is read has two drivers. Yosys merges the wires of an assignment, which
/// would hide a short to a constant, so this checks a copy in which every assignment is a gate.
pub const ONE_DRIVER_EACH: &str = "\
    design -push-copy
    simplemap t:$buf
    logger -werror Driver-driver.conflict
    insbuf -buf $_NOT_ A Y
    flatten
    insbuf -buf $_NOT_ A Y
    opt_clean
    logger -werror conflicting.drivers
    check
    design -pop";

impl Workspace {
    /// A run of `script` after reading `files`. It leaves `<job>.ys` and `<job>.log`.
    pub fn yosys(
        &self,
        yosys: &Program,
        job: &str,
        files: &[String],
        script: &str,
    ) -> Result<Job<'_>> {
        let name = format!("{job}.ys");
        self.write(&name, format!("{script}\n"))?;
        let arguments = [&["-q".into(), "-s".into(), name], files].concat();
        Ok(self.job(yosys, &arguments, &format!("{job}.log")))
    }
}

#[derive(Deserialize)]
pub struct Netlist {
    pub modules: BTreeMap<String, Module>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Module {
    pub ports: BTreeMap<String, Wire>,
    pub cells: BTreeMap<String, Cell>,
    pub netnames: BTreeMap<String, Wire>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Wire {
    /// For a port.
    pub direction: Option<Direction>,
    /// The least significant first.
    pub bits: Vec<Bit>,
    pub attributes: BTreeMap<String, String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, derive_more::Display)]
#[serde(rename_all = "lowercase")]
#[display(rename_all = "lowercase")]
pub enum Direction {
    Input,
    Output,
    Inout,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Cell {
    #[serde(rename = "type")]
    pub kind: String,
    /// Numbers are in binary, with the most significant bit first.
    pub parameters: BTreeMap<String, String>,
    pub attributes: BTreeMap<String, String>,
    pub connections: BTreeMap<String, Vec<Bit>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(untagged)]
pub enum Bit {
    Net(u32),
    /// `0`, `1`, `x` or `z`.
    Constant(char),
}

impl Netlist {
    pub fn cells(&self) -> impl Iterator<Item = &Cell> + Clone {
        self.modules.values().flat_map(|module| module.cells.values())
    }
}

impl Cell {
    /// Empty if the cell has no such port.
    pub fn port(&self, name: &str) -> &[Bit] {
        self.connections.get(name).map_or(&[], Vec::as_slice)
    }
}

impl Direction {
    pub fn of(is_input: bool) -> Self {
        if is_input { Self::Input } else { Self::Output }
    }
}

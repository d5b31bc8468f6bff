//! What nextpnr says: its `--report`, its errors, and the cells in the Yosys netlist that it placed.

use super::yosys::Netlist;
use super::{Failure, Workspace};
use crate::error::{Error, Result};
use serde::{Deserialize, Serialize};
use std::collections::HashMap;

/// The file that Yosys writes for nextpnr, and the one for nextpnr's `--report`.
pub const NETLIST: &str = "nimhdl_top.json";
pub const REPORT: &str = "nextpnr-report.json";

/// The Yosys commands that write `NETLIST`. Newer Yosys keeps a marker for each flattened module,
/// which an older nextpnr takes for a cell.
pub const EXPORT: &str = "delete t:$scopeinfo; write_json nimhdl_top.json";

/// What a placed design takes, and how fast it runs.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Usage {
    pub luts: usize,
    pub flip_flops: usize,
    pub logic_cells: usize,
    pub logic_cells_available: usize,
    pub ram_blocks: usize,
    /// `None` when the design was only packed.
    pub fmax_mhz: Option<f64>,
}

/// The words that Yosys and nextpnr use for one family.
pub struct Vocabulary {
    /// How the names of Yosys's cells begin.
    pub lut: &'static str,
    pub flip_flop: &'static str,
    /// The names of resources in nextpnr's report.
    pub logic_cell: &'static str,
    pub ram: &'static str,
    /// What comes before a pin's name, in the error that the package lacks it.
    pub absent_pin: &'static str,
}

/// Whether nextpnr failed because it found no place for a cell.
pub fn is_too_full(failure: &Failure) -> bool {
    ["placement", "to place"].iter().any(|words| failure.cause().contains(words))
}

#[derive(Deserialize)]
struct Report {
    utilization: HashMap<String, Resource>,
    #[serde(default)]
    fmax: HashMap<String, Clock>,
}

#[derive(Clone, Copy, Deserialize)]
struct Resource {
    used: usize,
    available: usize,
}

#[derive(Deserialize)]
struct Clock {
    achieved: f64,
}

impl Usage {
    /// From `NETLIST` and `REPORT`.
    pub fn read(workspace: &Workspace, vocabulary: &Vocabulary) -> Result<Self> {
        let (design, report): (Netlist, Report) =
            (workspace.parse(NETLIST)?, workspace.parse(REPORT)?);
        let count = |kind| design.cells().filter(|cell| cell.kind.starts_with(kind)).count();
        let resource = |name: &str| {
            report.utilization.get(name).copied().ok_or_else(|| {
                Error::Tool(format!(
                    "{} does not count {name}: use a nextpnr that does, such as the OSS CAD Suite's",
                    workspace.keep(REPORT).display()
                ))
            })
        };
        let logic = resource(vocabulary.logic_cell)?;
        let slowest = report.fmax.values().map(|clock| clock.achieved).reduce(f64::min);
        Ok(Self {
            luts: count(vocabulary.lut),
            flip_flops: count(vocabulary.flip_flop),
            logic_cells: logic.used,
            logic_cells_available: logic.available,
            ram_blocks: resource(vocabulary.ram)?.used,
            fmax_mhz: slowest.map(|mhz| (mhz * 10.0).round() / 10.0),
        })
    }
}

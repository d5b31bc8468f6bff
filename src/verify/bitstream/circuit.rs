//! One side of the proof: gates and latches, and the block RAMs that were cut out of them.

use crate::error::{Error, Result};
use crate::fpga::family::ice40::{DECOMPILED, LIBRARY};
use crate::fpga::recipe;
use crate::tools::{Failure, Program, Workspace};
use serde::Deserialize;
use std::collections::{BTreeMap, BTreeSet};

/// Yosys merges the wires of an assignment, and so would hide a short to a constant. This checks a
/// copy in which every assignment is a gate.
const ONE_DRIVER_EACH: &str = "\
    design -push-copy
    insbuf -buf $_NOT_ A Y
    opt_clean
    check -assert
    design -pop";

const CUT: &str = "module nimhdl_cut (input [56:0] pins, output [15:0] words); endmodule\n";

/// Each RAM's pins become ports, named `RAM.pins` and `RAM.words`. Clocks become plain signals,
/// so that a flip-flop on the wrong edge or the wrong net is a difference like any other.
/// What the Verilog leaves open is settled as synthesis settles it: a multiplexer ignores an `x`,
/// and all else is zero.
const TO_GATES: &str = "\
    json -o rams.json t:SB_RAM40_4K
    read_verilog -lib cut.v
    techmap -map cut_ram.v t:SB_RAM40_4K
    expose -evert t:nimhdl_cut
    opt_clean
    dffunmap
    clk2fflogic
    techmap
    opt_expr -mux_undef
    setundef -undriven -zero -init
    aigmap
    opt_clean -purge
    check -assert
    select -assert-none t:* t:$_AND_ t:$_NOT_ t:$_FF_ %u %u %d
    write_blif gates.blif";

/// A RAM's modes and contents: each parameter that is not zero, in binary.
pub type Settings = BTreeMap<String, String>;

pub struct Circuit {
    pub blif: String,
    pub rams: BTreeMap<String, Settings>,
}

impl Circuit {
    /// The sources after the word-level half of `synthesis`, which chooses their block RAMs.
    pub fn of_sources(
        yosys: &Program,
        workspace: &Workspace,
        synthesis: &str,
        verilog: &[String],
    ) -> Result<Self> {
        Ok(Self::read(yosys, workspace, &recipe::word_level(synthesis), verilog)??)
    }

    /// Of `DECOMPILED`, or why that is no circuit.
    pub fn of_bitstream(
        yosys: &Program,
        workspace: &Workspace,
    ) -> Result<std::result::Result<Self, String>> {
        let reading = format!(
            "read_verilog -lib {LIBRARY}\nread_verilog {DECOMPILED}\nproc\n{ONE_DRIVER_EACH}"
        );
        match Self::read(yosys, workspace, &reading, &[])? {
            Ok(circuit) => Ok(Ok(circuit)),
            Err(failure) if failure.said.contains("problems in 'check -assert'") => {
                Ok(Err("it has a wire with no driver or with two, or a loop of logic".into()))
            }
            Err(failure) if failure.said.contains("selection is not empty") => {
                Ok(Err("it uses a kind of cell that the Verilog does not".into()))
            }
            Err(failure) => Err(failure.into()),
        }
    }

    fn read<'a>(
        yosys: &'a Program,
        workspace: &'a Workspace,
        reading: &str,
        files: &[String],
    ) -> Result<std::result::Result<Self, Failure<'a>>> {
        workspace.write("cut_ram.v", include_str!("../../../sim/formal/cut_ram.v"))?;
        workspace.write("cut.v", CUT)?;
        workspace.write("gates.ys", format!("{reading}\n{TO_GATES}\n"))?;
        let arguments = [&["-q", "-s", "gates.ys"].map(String::from), files].concat();
        let job = workspace.job(yosys, &arguments, "yosys.log");
        if let Err(failure) = job.making(&["rams.json", "gates.blif"]).finish()? {
            return Ok(Err(failure));
        }
        Ok(Ok(Self { blif: workspace.read("gates.blif")?, rams: rams(workspace)? }))
    }

    /// Its ports but for the RAMs', like `input rx`.
    pub fn pins(&self) -> BTreeSet<String> {
        let side = |side: &'static str| {
            let lists =
                self.blif.lines().filter_map(move |it| it.strip_prefix(&format!(".{side}s")));
            let pins = lists.flat_map(str::split_whitespace).filter(|port| !port.contains('.'));
            pins.map(move |pin| format!("{side} {pin}"))
        };
        side("input").chain(side("output")).collect()
    }

    /// Its text, with the second RAM of each pair under the name of the first.
    pub fn renamed(&self, pairing: &[(String, String)]) -> String {
        pairing.iter().fold(self.blif.clone(), |blif, (theirs, ours)| {
            blif.replace(&format!(" {ours}."), &format!(" {theirs}."))
        })
    }
}

fn rams(workspace: &Workspace) -> Result<BTreeMap<String, Settings>> {
    #[derive(Deserialize)]
    struct Listing {
        modules: BTreeMap<String, Module>,
    }
    #[derive(Deserialize)]
    struct Module {
        cells: BTreeMap<String, Cell>,
    }
    #[derive(Deserialize)]
    struct Cell {
        parameters: Settings,
    }
    let listing: Listing =
        serde_json::from_str(&workspace.read("rams.json")?).map_err(|cause| {
            Error::Tool(format!(
                "cannot understand {}: {cause}",
                workspace.keep("rams.json").display()
            ))
        })?;
    // What the Verilog leaves open, the build fills with zeros.
    let setting = |(name, value): (String, String)| {
        let digits = value.replace('x', "0").trim_start_matches('0').to_owned();
        (!digits.is_empty()).then_some((name, digits))
    };
    let settings = |cell: Cell| cell.parameters.into_iter().filter_map(setting).collect();
    let cells = listing.modules.into_values().flat_map(|module| module.cells);
    Ok(cells.map(|(name, cell)| (name, settings(cell))).collect())
}

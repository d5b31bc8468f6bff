//! One side of the proof: gates and latches, and the block RAMs that were cut out of them.

use crate::error::{Error, Result};
use crate::fpga::family::ice40::{DECOMPILED, LIBRARY};
use crate::tools::yosys::{Cell, Netlist, ONE_DRIVER_EACH};
use crate::tools::{Failure, Program, Workspace};
use std::collections::{BTreeMap, BTreeSet};

const CUT: &str = "module nimhdl_cut (input [56:0] pins, output [15:0] words); endmodule\n";

/// Each RAM's pins become ports, named `RAM.pins` and `RAM.words`. Clocks become plain signals,
/// so that a flip-flop on the wrong edge or the wrong net is a difference like any other.
/// An `x` in the Verilog is treated as synthesis treats it: a multiplexer ignores it, and
/// elsewhere it is zero.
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
    /// The decompiled bitstream. Fails if that is not a circuit of gates, flip-flops and RAMs.
    pub fn of_bitstream(yosys: &Program, workspace: &Workspace) -> Result<Self> {
        let reading = format!(
            "read_verilog -lib {LIBRARY}\nread_verilog {DECOMPILED}\nproc -noopt\n{ONE_DRIVER_EACH}\n\
             design -push-copy; opt_clean; check -assert; design -pop"
        );
        Self::read(yosys, workspace, &reading, &[], |failure| {
            let says = |words: &str| failure.cause().contains(words);
            if ["conflict", "problems in 'check -assert'"].into_iter().any(says) {
                Error::Failed("it has a wire with no driver or with two, or a loop of logic".into())
            } else if says("selection is not empty") {
                Error::Failed("it uses a kind of cell that the Verilog does not".into())
            } else {
                failure.into()
            }
        })
    }

    /// Of what the commands in `reading` make of `files`. `explain` words a failure.
    pub fn read(
        yosys: &Program,
        workspace: &Workspace,
        reading: &str,
        files: &[String],
        explain: fn(Failure) -> Error,
    ) -> Result<Self> {
        workspace.write("cut_ram.v", include_str!("../../../sim/formal/cut_ram.v"))?;
        workspace.write("cut.v", CUT)?;
        let job = workspace.yosys(yosys, "gates", files, &format!("{reading}\n{TO_GATES}"))?;
        job.making(&["rams.json", "gates.blif"]).finish()?.map_err(explain)?;
        let listing: Netlist = workspace.parse("rams.json")?;
        let cells = listing.modules.into_values().flat_map(|module| module.cells);
        let rams = cells.map(|(name, cell)| (name, settings(cell))).collect();
        Ok(Self { blif: workspace.read("gates.blif")?, rams })
    }

    /// Its ports, without those of the RAMs. Each is like `input rx`.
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

/// An undefined bit counts as zero, which is what the build fills it with.
fn settings(ram: Cell) -> Settings {
    let setting = |(name, value): (String, String)| {
        let digits = value.replace('x', "0").trim_start_matches('0').to_owned();
        (!digits.is_empty()).then_some((name, digits))
    };
    ram.parameters.into_iter().filter_map(setting).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tools::Tool;

    #[test]
    #[ignore = "needs Yosys"]
    fn a_short_an_open_wire_and_a_loop_are_each_a_difference() {
        for (body, is_sound) in [
            ("assign w = a;", true),
            ("assign w = a; assign w = b;", false),
            ("assign w = a ^ b; assign w = 1'b0;", false),
            ("", false),
            ("assign w = !y;", false),
        ] {
            let workspace = Workspace::temporary().unwrap();
            let chip = "module chip (input a, b, output y); wire w; assign y = w & b;";
            workspace.write(DECOMPILED, format!("{chip} {body} endmodule")).unwrap();
            match Circuit::of_bitstream(&Tool::YOSYS.find().unwrap(), &workspace) {
                Ok(_) => assert!(is_sound, "{body}"),
                Err(error) => assert!(!is_sound && matches!(error, Error::Failed(_)), "{error}"),
            }
        }
    }
}

//! The one way in which Yosys is given a design.

use super::{Design, indexes};
use crate::error::Result;
use crate::tools::{Program, Workspace};

/// Yosys merges the wires of an assignment, and then sees no second driver if one is a constant.
/// So this checks a copy in which every assignment is a gate. A wire that nothing reads, such as a
/// loop's counter, does not count.
const ONE_DRIVER_EACH: &str = "\
    design -push-copy
    insbuf -buf $_NOT_ A Y
    flatten
    insbuf -buf $_NOT_ A Y
    opt_clean
    logger -werror conflicting.drivers
    check
    design -pop";

/// An FPGA's tools build a latch as a loop, and then cannot time it.
const NO_LATCH: &str = "\
    flatten
    opt_expr -keepdc
    opt_clean
    select -set latches t:$*latch* t:$sr %u
    dump -o culprits.il @latches
    select -assert-none @latches";

/// The commands that build `instance`, such as `name #(.B(8))`, of modules that have been read.
/// They leave it as the top module, with nothing optimised. `inspection` sees its processes.
pub fn elaborate(workspace: &Workspace, instance: &str, inspection: &str) -> Result<String> {
    // Parameters are set as a design would set them: `chparam` makes them unsigned.
    workspace
        .write("holder.v", format!("module \\the-holder ; {instance} held (); endmodule\n"))?;
    Ok(format!(
        "\
        read_verilog -sv -defer holder.v
        hierarchy -check -top the-holder
        setattr -mod -set top 1 the-holder/held %M
        delete the-holder
        hierarchy
        setattr -mod -unset keep_hierarchy
        setattr -unset keep_hierarchy
        {inspection}
        proc -noopt -norom"
    ))
}

impl Design {
    /// Stages the sources, and returns the command that reads them. Nothing is elaborated until
    /// `hierarchy` runs, so a module is built only at the size that is used.
    pub fn read_in_yosys(&self, workspace: &Workspace) -> Result<String> {
        Ok(format!("read_verilog -sv -defer -noblackbox {}", self.stage(workspace)?.join(" ")))
    }

    /// The commands that read and elaborate it, and fail if a wire of the user's has two drivers.
    pub fn elaborate_in_yosys(&self, workspace: &Workspace) -> Result<String> {
        let (list, check) =
            if self.is_generated() { ("", "") } else { (indexes::LIST, ONE_DRIVER_EACH) };
        let (reading, building) =
            (self.read_in_yosys(workspace)?, elaborate(workspace, &self.module(), list)?);
        Ok(format!("{reading}\n{building}\n{check}"))
    }

    /// Refuses the drivers, latches and ports that `prove` would. `library` declares the device's cells.
    pub fn inspect(&self, workspace: &Workspace, yosys: &Program, library: &str) -> Result<()> {
        let elaboration = self.elaborate_in_yosys(workspace)?;
        let script = format!(
            "read_verilog -lib {library}\n{elaboration}\ndump -o ports.il A:top/x:*\n{NO_LATCH}\n"
        );
        workspace.write("inspect.ys", script)?;
        let job = workspace.job(yosys, &["-q", "-s", "inspect.ys"], "inspect.log");
        job.making(&["ports.il"]).finish()?.map_err(|failure| self.blame(workspace, failure))?;

        // Lines like `wire width 3 input 5 \tok_data`.
        let listing = workspace.read("ports.il")?;
        let wires = Vec::from_iter(listing.lines().map(|it| Vec::from_iter(it.split_whitespace())));
        let width_of = |name: &str, is_input| {
            let (name, side) = (format!("\\{name}"), if is_input { "input" } else { "output" });
            let wire = wires.iter().find(|it| it.ends_with(&[&name]) && it.contains(&side))?;
            wire.windows(2).find(|pair| pair[0] == "width").map_or(Some(1), |it| it[1].parse().ok())
        };
        match self.spec.bus() {
            Some(_) => self.check_wrapper_ports(|port| width_of(port.name, port.is_input)),
            None => self.check_ports(|port| width_of(self.own_port(port).name, port.is_input())),
        }
    }
}

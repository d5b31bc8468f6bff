//! `synth`.

use super::flags::{BusFlag, CoreFlags};
use super::report::{self, count, row};
use super::time_limit::TimeLimit;
use crate::core::Core;
use crate::design::{Design, Request};
use crate::error::Result;
use crate::fpga::Device;
use crate::fpga::synth::{check_room, synthesise};
use serde_json::json;

/// Measure a core's area and clock on an FPGA, with a register on every port
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  nimhdl synth --variant boardstore --style tuned
  nimhdl synth --variant witness --N 1024 --device up5k --seeds 5 --json
  nimhdl synth --rtl mine.v --param B=8 --param N=16")]
pub struct Synth {
    /// The FPGA
    #[arg(long, value_enum, default_value = "hx8k", ignore_case = true)]
    device: Device,
    /// Place it this many times, and report the median clock
    #[arg(long, value_name = "K", default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..))]
    seeds: u8,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limit: TimeLimit,
    #[command(flatten)]
    core: CoreFlags,
    #[command(flatten)]
    bus: BusFlag,
    #[command(flatten)]
    rtl: Request,
}

impl Synth {
    pub fn run(self) -> Result<()> {
        let (spec, device) = (self.bus.around(&self.core)?, self.device);
        let (design, result) = self.limit.run(|| {
            // The check of so large a core would take seconds, and Yosys minutes.
            let flip_flops = if self.rtl.is_given() { 0 } else { Core::new(&spec).state_bits() };
            check_room(device, "the core's flip-flops alone need", flip_flops, "--variant replay")?;
            let design =
                Design::read(&spec, &self.rtl)?.for_synthesis(device.open_tools()?.library)?;
            synthesise(&design, device, self.seeds.into()).map(|result| (design, result))
        })?;

        if self.json {
            let mut document = json!(result);
            document["name"] = design.spec.top_name().into();
            document["device"] = json!(device);
            document["warnings"] = json!(design.warnings);
            return report::json(&document);
        }
        let usage = result.usage;
        let ports = match result.ports_shifted {
            true => "registered and shifted, for want of pins; counted in the figures",
            false => "registered; counted in the figures",
        };
        let (cells, available) = (count(usage.logic_cells), count(usage.logic_cells_available));
        let clock = usage.fmax_mhz.map_or("no clocked path".into(), |mhz| format!("{mhz:.1} MHz"));
        report::table(&[
            row("module", design.spec.top_name()),
            row("device", device.name()),
            row("ports", ports),
            row("LUTs", count(usage.luts)),
            row("flip-flops", count(usage.flip_flops)),
            row("logic cells", format_args!("{cells} of {available}")),
            row("clock", clock),
        ])
    }
}

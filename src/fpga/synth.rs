//! Area and clock of a core alone, by the stock flow.

use super::family::ice40;
use super::{Device, recipe};
use crate::design::{Design, OuterPort};
use crate::error::{Error, Result};
use crate::support::{progress, template};
use crate::tools::Workspace;
use crate::tools::nextpnr::{EXPORT, NETLIST, REPORT, Usage};
use serde::Serialize;
use serde_json::json;
use std::collections::HashMap;

#[derive(Serialize)]
pub struct Synthesis {
    #[serde(flatten)]
    pub usage: Usage,
    /// The ports outnumber the pins, and the figures include shift registers for them.
    pub ports_shifted: bool,
}

/// Refuses a core for which `what` needs more logic cells than there are. `smaller` is a flag to try.
pub fn check_room(device: Device, what: &str, needed: usize, smaller: &str) -> Result<()> {
    let Some(excess @ 1..) = needed.checked_sub(device.part.logic_cells) else { return Ok(()) };
    Err(Error::Failed(format!(
        "{what} {needed} logic cells, {excess} more than the {} has: try {smaller}, a lower --B or \
         --N, or a larger --device",
        device.name()
    )))
}

/// Places the core `seeds` times, and reports the median clock.
pub fn synthesise(design: &Design, device: Device, seeds: usize) -> Result<Synthesis> {
    let tools = device.open_tools()?;
    let (package, pins) = device.part.bench;
    let workspace = Workspace::temporary()?;
    let sources = [design.stage(&workspace)?, vec!["sim-registered.v".into()]].concat();
    let (yosys, nextpnr) = (recipe::yosys(tools, &sources).find()?, tools.nextpnr.find()?);
    let (verilog, ports, ports_shifted) = registered(design, pins);
    workspace.write("sim-registered.v", verilog)?;
    let mut target = (tools.target)(device, package);
    if let Some(any_pins) = tools.any_pins {
        workspace.write(device.family.constraint_file, any_pins(&ports))?;
        target += &format!(" {}{}", tools.constraint_option, device.family.constraint_file);
    }

    progress::step("synthesising with Yosys");
    let top = format!("{}_registered", design.spec.name());
    // No core can be named like an iCE40's cell, so that family keeps exactly the stock flow.
    let flatten = if ice40::has(device) { String::new() } else { recipe::flatten(&top) };
    let script = format!("{flatten}\n{} -top {top}\n{EXPORT}", (tools.synthesis)(device));
    let synthesis = workspace.yosys(&yosys, "yosys", &sources, &script)?.making(&[NETLIST]);
    synthesis.finish()?.map_err(|failure| design.blame(&workspace, failure))?;

    let place = |how: &str| {
        let arguments = format!("{target} --json {NETLIST} --report {REPORT} {how}");
        let job = workspace.job(&nextpnr, &Vec::from_iter(arguments.split(' ')), "nextpnr.log");
        job.making(&[REPORT]).run()?;
        Usage::read(&workspace, &tools.vocabulary)
    };
    check_room(device, "the core needs", place("--pack-only")?.logic_cells, "--style tuned")?;
    let mut placed = Vec::new();
    for seed in 1..=seeds {
        progress::step(&format!("placing with nextpnr, seed {seed} of {seeds}"));
        placed.push(place(&format!("--seed {seed} --timing-allow-fail"))?);
    }
    let clock = |usage: &Usage| usage.fmax_mhz.unwrap_or(0.0);
    placed.sort_by(|a, b| clock(a).total_cmp(&clock(b)));
    Ok(Synthesis { usage: placed[(seeds - 1) / 2], ports_shifted })
}

/// The Verilog of the core with a register on every port, the name of each of its port bits, the
/// clock first, and whether the ports had to be shifted to fit the `pins`.
fn registered(design: &Design, pins: usize) -> (String, Vec<String>, bool) {
    let (mut inputs, mut outputs, mut signals) = (0, 0, HashMap::new());
    for OuterPort { name, is_input, width, .. } in design.outer_ports().into_iter().skip(1) {
        let (side, bits) = if is_input { ("q", &mut inputs) } else { ("d", &mut outputs) };
        signals.insert(name, format!("{side}[{bits}+:{width}]"));
        *bits += width;
    }
    let shifted = 1 + inputs + outputs > pins;
    let values = json!({
        "name": design.spec.name(),
        "core": design.instance(|port| signals.get(port).map_or("clk".into(), String::clone)),
        "inputs": inputs,
        "outputs": outputs,
        "shifted": shifted,
    });
    let verilog = template::render(include_str!("registered.v.tera"), &values);
    let bits = |name: &str, width| Vec::from_iter((0..width).map(|bit| format!("{name}[{bit}]")));
    let ports = match shifted {
        true => ["clk", "i", "capture", "o"].map(String::from).into(),
        false => [vec!["clk".into()], bits("i", inputs), bits("o", outputs)].concat(),
    };
    (verilog, ports, shifted)
}

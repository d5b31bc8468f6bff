//! Area and clock of a core alone, by the stock flow.

use super::Device;
use super::device::Facts;
use crate::error::{Error, Result};
use crate::subject::Subject;
use crate::template;
use crate::tools::nextpnr::{self, Usage};
use crate::tools::{Tool, Workspace};
use serde::Serialize;
use serde_json::json;

#[derive(Serialize)]
pub struct Synthesis {
    #[serde(flatten)]
    pub usage: Usage,
    /// The ports outnumber the pins, and the figures include shift registers for them.
    pub ports_shifted: bool,
}

/// Places the core `seeds` times, and reports the median clock. `announce` hears of each step.
pub fn synthesise(
    subject: &Subject,
    device: Device,
    seeds: usize,
    announce: impl Fn(&str),
) -> Result<Synthesis> {
    let (yosys, nextpnr) = (Tool::YOSYS.find()?, Tool::NEXTPNR_ICE40.find()?);
    let Facts { name, largest_package: package, pins, .. } = device.facts();
    let workspace = Workspace::temporary()?;
    let (wrapper, ports_shifted) = registered(subject, pins);
    workspace.write("sim-registered.v", wrapper)?;

    announce("synthesising with Yosys");
    let script = format!(
        "synth_ice40 -top {}_registered; {}",
        subject.spec.name(),
        nextpnr::export("net.json")
    );
    let mut arguments = vec!["-p".to_owned(), script];
    arguments.extend(subject.stage(&workspace)?);
    arguments.push("sim-registered.v".into());
    subject.read_with(&workspace, &yosys, &arguments, "yosys.log")?;

    let place = |how: &str| {
        let arguments =
            format!("--{name} --package {package} --json net.json --report report.json {how}");
        workspace.run(&nextpnr, &Vec::from_iter(arguments.split(' ')), "nextpnr.log")?;
        Usage::read(&workspace, "net.json", "report.json")
    };
    let packed = place("--pack-only")?;
    let (needed, available) = (packed.logic_cells, packed.logic_cells_available);
    if needed > available {
        return Err(Error::Failed(format!(
            "the core needs {needed} logic cells, {} more than the {name} has: \
             try --style tuned, a lower --B or --N, or a larger --device",
            needed - available
        )));
    }
    let mut placed = Vec::new();
    for seed in 1..=seeds {
        announce(&format!("placing with nextpnr, seed {seed} of {seeds}"));
        placed.push(place(&format!("--seed {seed} --timing-allow-fail"))?);
    }
    let clock = |usage: &Usage| usage.fmax_mhz.unwrap_or(0.0);
    placed.sort_by(|a, b| clock(a).total_cmp(&clock(b)));
    Ok(Synthesis { usage: placed[(seeds - 1) / 2], ports_shifted })
}

/// The wrapper's text, and whether it had to shift the ports.
fn registered(subject: &Subject, pins: usize) -> (String, bool) {
    let spec = &subject.spec;
    let (mut ports, mut outputs) = (Vec::new(), 0);
    for port in spec.ports() {
        ports.push(json!({"name": port.name(), "at": outputs, "width": spec.width(port)}));
        outputs += spec.width(port);
    }
    let inputs = 3 + spec.bits();
    let shifted = 1 + inputs + outputs > pins;
    let values = json!({
        "name": spec.name(),
        "module": subject.module(),
        "ports": ports,
        "inputs": inputs,
        "outputs": outputs,
        "shifted": shifted,
    });
    (template::render(include_str!("../../sim/registered.v.tera"), &values), shifted)
}

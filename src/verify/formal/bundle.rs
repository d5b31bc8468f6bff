//! The formal part of a bundle: the properties, and a job that SymbiYosys runs without nimhdl.

use super::kernel::claim::{Cover, Property};
use super::kernel::properties;
use crate::design::Latency;
use crate::interface::Port;
use crate::spec::Spec;
use crate::support::template;
use serde_json::json;

/// Up to this many updates per decision, z3 gets through a second decision in seconds.
const SHORT_DECISION: usize = 10;
/// Summary has no decisions; this many clocks hold a few passes.
const SUMMARY_CLOCKS: usize = 8;

/// The files that go next to `<name>.v`, each as its name and its text.
pub fn files(spec: &Spec) -> Vec<(String, String)> {
    let (name, source) = (spec.name(), properties::source(spec, Latency::Fixed(spec.latency())));
    let interface = spec.interface();
    let (decision, pass) = match spec.makes_moves() {
        true => (spec.updates_per_decision(), spec.heaps() + 1),
        false => (SUMMARY_CLOCKS, 0),
    };
    let first_outputs = usize::from(spec.needs_reset()) + decision + spec.latency() + 1;
    let second_decision = if decision <= SHORT_DECISION { decision } else { 0 };
    let second_sum = if interface.has_diff { pass } else { 0 };
    let port = |port: Port| json!({"name": port.name(), "width": interface.width(port), "present": interface.has(port)});
    let asserted = Property::all(spec).filter(|&property| property != Property::Recovery);
    // The cover task starts from power-up, and no stream leaves summary's protocol.
    let covers = Cover::all(spec).filter(|&cover| cover != Cover::Recovery || spec.makes_moves());
    let values = json!({
        "name": name,
        "flags": spec.flags(),
        "timescale": spec.timescale_directive(),
        "bits": spec.bits(),
        "index_bits": spec.index_bits(),
        "ports": Vec::from_iter(Port::ALL.into_iter().filter(|port| !port.is_input()).map(port)),
        "parameters": source.parameters,
        "properties": asserted.map(Property::name).collect::<Vec<_>>(),
        "covers": Vec::from_iter(covers.map(|cover| cover.to_string())),
        "bmc_depth": first_outputs + second_decision,
        "recover_depth": first_outputs + 1,
        "cover_depth": first_outputs + second_sum + 2,
    });
    let render = |template| template::render(template, &values);
    let renamed = source.text.replace(source.module, &format!("{name}_properties"));
    vec![
        (format!("{name}_properties.v"), spec.timescale_directive() + &renamed),
        (format!("{name}_formal.sv"), render(include_str!("../../../sim/formal/top.sv.tera"))),
        (format!("{name}.sby"), render(include_str!("../../../sim/formal/core.sby.tera"))),
    ]
}

//! A core's wrapper for a bus, and the C header of one with registers.

use super::facts::completed;
use super::frame::{declarations, listed};
use super::layout::{comment, local_name, range};
use crate::interface::{Bus, BusPort, Span, registers};
use crate::spec::Spec;
use crate::support::template;
use serde_json::{Value, json};

/// What a wrapper is made of, from the core outwards. Each part declares what the next one drives.
fn parts(bus: Bus) -> Vec<&'static str> {
    let (feeder, block) = (include_str!("feeder.v.tera"), include_str!("registers.v.tera"));
    match bus {
        Bus::Axis => vec![feeder, include_str!("axis.v.tera")],
        Bus::Wishbone => vec![feeder, block, include_str!("wishbone.v.tera")],
        Bus::AxiLite => vec![feeder, block, include_str!("axi_lite.v.tera")],
    }
}

/// The values that templates know as `wrapper`.
pub fn facts(spec: &Spec, bus: Bus) -> Value {
    let port = |&BusPort { name, is_input, span, meaning }: &BusPort| {
        let width = span.width(spec.size());
        json!({"name": name, "input": is_input, "width": width, "meaning": meaning})
    };
    let register = |register: &registers::Register| {
        let mut facts = json!(register);
        facts["address"] = format!("0x{:02x}", register.offset).into();
        facts["word"] = register.word().into();
        facts["padded"] = format!("{:9}", register.name).into();
        facts
    };
    let facts = json!({
        "bus": bus,
        "name": spec.top_name(),
        "core": spec.name(),
        "command": format!("{} --bus {bus}", spec.gen_command()),
        "bits": spec.bits(),
        "heaps": spec.heaps(),
        "clock": bus.clock(),
        "ports": Value::from_iter(bus.ports().iter().map(port)),
        "has_registers": bus.has_registers(),
        "registers": Value::from_iter(registers::ALL.iter().map(register)),
    });
    completed(facts, spec, include_str!("prose.txt.tera"), &["purpose", "protocol", "rules"])
}

/// The C header's name and text, if the bus has registers.
pub fn header(spec: &Spec, bus: Bus) -> Option<(String, String)> {
    let text = || template::render(include_str!("header.h.tera"), &facts(spec, bus));
    bus.has_registers().then(|| (format!("{}.h", spec.name()), text()))
}

/// The Verilog file's name and text.
pub fn module(spec: &Spec, bus: Bus) -> (String, String) {
    let facts = &facts(spec, bus);
    let has_parameters = !spec.style().is_network();
    let range = |port: &BusPort| match (port.span, has_parameters) {
        (Span::Heap, true) => "[HEAP_BITS-1:0] ".into(),
        (Span::Answer, true) => "[ANSWER_BITS-1:0] ".into(),
        (Span::Bits(high, low @ 1..), _) => format!("[{high}:{low}] "),
        (span, _) => range(span.width(spec.size())),
    };
    let declarations = declarations(bus.ports().iter().map(|it| (it.is_input, range(it), it.name)));
    let more = if bus.has_registers() { "" } else { "," };
    let parameters =
        [format!("parameter B = {}", spec.bits()), format!("parameter N = {}{more}", spec.heaps())];
    let header = "«purpose» This file is yours, to use under any terms.\n«protocol»\n«rules»\n\
                  `nimhdl prove` with the same flags proves this module and the core in it.";
    let mut values = json!({
        "wrapper": facts,
        "header": comment("", &template::render(header, facts)),
        "has_parameters": has_parameters,
        "parameters": listed(parameters.into_iter()),
        "core_parameters": (["B", "N"].map(|name| local_name(name, &spec.name()))),
        "declarations": declarations,
        "starts_at_zero": !spec.needs_reset(),
    });
    let parts = parts(bus).into_iter().map(|part| template::render(part, &values));
    values["body"] = Vec::from_iter(parts).join("\n").into();
    (format!("{}.v", spec.top_name()), template::render(include_str!("module.v.tera"), &values))
}

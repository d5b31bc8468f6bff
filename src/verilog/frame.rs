//! The file around a module's body: its header, parameters and ports.

use super::facts;
use super::layout::{comment, local_name, range};
use crate::core::Core;
use crate::interface::{Interface, Port, Width};
use crate::support::template;
use serde_json::json;

pub fn file(core: &Core, has_parameters: bool, body: &str) -> String {
    let (spec, interface, facts) = (core.spec(), core.spec().interface(), facts(core));
    let [b, n] = ["B", "N"].map(|name| local_name(name, &spec.name()));
    let sizes = [(&b, spec.bits()), (&n, spec.heaps())].into_iter();
    let parameters = sizes.take(1 + usize::from(spec.makes_moves()));
    let parameters = listed(parameters.map(|(name, value)| format!("parameter {name} = {value}")));

    let declarations = port_declarations(interface, has_parameters.then_some([&b, &n]));

    let header = "«purpose» «origin» This file is yours, to use under any terms.\n\
                  «protocol» «resets»\n«assurance»";
    let values = json!({
        "header": comment("", &template::render(header, &facts)),
        "core": facts,
        "b": b,
        "n": spec.makes_moves().then_some(&n),
        "parameters": has_parameters.then_some(parameters),
        "declarations": declarations,
        "body": body,
    });
    template::render(include_str!("core.v.tera"), &values)
}

/// A core's, with their widths in terms of these names for B and N, or else as numbers.
pub fn port_declarations(interface: Interface, sizes: Option<[&str; 2]>) -> Vec<String> {
    let range = |port: Port| match (sizes, port.width()) {
        (Some([b, _]), Width::Heap) => format!("[{b}-1:0] "),
        (Some([_, n]), Width::Index) => format!("[$clog2({n}+1)-1:0] "),
        (None, _) | (_, Width::Bit) => range(interface.width(port)),
    };
    declarations(interface.ports().map(|port| (port.is_input(), range(port), port.name())))
}

/// Each port's declaration, in aligned columns, from whether it is an input, its range and its name.
pub fn declarations<'a>(ports: impl Iterator<Item = (bool, String, &'a str)>) -> Vec<String> {
    let ports = Vec::from_iter(ports);
    let widest = ports.iter().map(|(_, range, _)| range.len()).max().unwrap_or(0);
    listed(ports.into_iter().map(|(is_input, range, name)| {
        let direction = if is_input { "input" } else { "output" };
        format!("{direction:6} wire {range:widest$}{name}")
    }))
}

/// With a comma after all but the last, and padded to one length.
pub fn listed(entries: impl Iterator<Item = String>) -> Vec<String> {
    let list = Vec::from_iter(entries).join(",\n");
    let longest = list.lines().map(str::len).max().unwrap_or(0);
    list.lines().map(|entry| format!("{entry:longest$}")).collect()
}

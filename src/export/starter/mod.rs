//! An assignment: a module with ports and no logic, and a testbench. The testbench lists its
//! answers and works none out, so it gives no solution away.

mod script;

use crate::check::Stream;
use crate::design::{Contract, Latency, Moves};
use crate::error::{Error, Result};
use crate::interface::Port;
use crate::nim::Rules;
use crate::support::{files, template};
use crate::verilog::port_declarations;
use script::Script;
use serde_json::json;
use std::path::{Path, PathBuf};

/// The testbench spells out every row.
const MOST_HEAPS: usize = 1024;
const COLUMNS: usize = 100;

/// Writes both into `folder`, and returns their paths.
pub fn write(contract: &Contract, folder: &Path) -> Result<Vec<PathBuf>> {
    let (spec, name) = (&contract.spec, contract.spec.name());
    if Stream::rows_per_board(spec) > MOST_HEAPS {
        return Err(Error::Input(format!("--starter takes up to {MOST_HEAPS} heaps: lower --N")));
    }
    let [skeleton, testbench] = texts(contract);
    let texts = vec![(format!("{name}.v"), skeleton), (format!("{name}_tb.v"), testbench)];
    files::write_all(folder, texts)
}

/// The flags with which `prove` holds a module to `contract`.
pub fn flags(contract: &Contract) -> String {
    let (mut flags, latency) = (contract.spec.flags(), contract.latency);
    if latency != Latency::Fixed(contract.spec.latency()) {
        flags += &format!(" --latency {latency}");
    }
    flags + if contract.moves == Moves::Any { " --move any" } else { "" }
}

fn wrapped(text: &str, indent: &str) -> String {
    let options = textwrap::Options::new(COLUMNS).initial_indent(indent).subsequent_indent(indent);
    textwrap::fill(text, options)
}

fn texts(contract: &Contract) -> [String; 2] {
    let Contract { spec, interface, .. } = contract;
    let declarations = port_declarations(*interface, Some(["B", "N"]));
    let port = |(port, declaration): (Port, String)| {
        json!({
            "name": port.name(),
            "declaration": declaration,
            "input": port.is_input(),
            "width": interface.width(port),
            "meaning": port.meaning(),
        })
    };
    let script = Script::of(contract);
    let mut values = json!({
        "name": spec.name(),
        "flags": flags(contract),
        "timescale": spec.timescale_directive(),
        "bits": spec.bits(),
        "heaps": Stream::rows_per_board(spec),
        "latency": contract.latency.fixed().unwrap_or(0),
        "waits": contract.latency == Latency::Any,
        "passes": spec.passes(),
        "moves": spec.makes_moves(),
        "diffs": interface.has_diff,
        "misere": spec.rules() == Rules::Misere,
        "any": contract.moves == Moves::Any,
        "needs_reset": spec.needs_reset(),
        "ports": Vec::from_iter(interface.ports().zip(declarations).map(port)),
        "positions": script.positions,
        "tokens": script.tokens,
        "script": script.calls,
    });
    let task = template::render(include_str!("task.txt.tera"), &values);
    values["task"] = wrapped(&task.trim().replace('\n', "\n\n"), "// ").replace(" \n", "\n").into();
    [include_str!("skeleton.v.tera"), include_str!("testbench.v.tera")]
        .map(|text| template::render(text, &values))
}

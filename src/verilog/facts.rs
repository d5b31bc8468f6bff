//! What a reader is told about a core, in its file's header and in its datasheet.

use crate::core::Core;
use crate::interface::Port;
use crate::nim::Rules;
use crate::spec::Spec;
use crate::support::template;
use serde_json::{Value, json};
use std::iter::zip;

const PAPER: &str = "S. Riis, \"Overcoming a Learning Bottleneck in Impartial Games: A Circuit \
                     Complexity Approach\"";

/// The values that templates know as `core`.
pub fn facts(core: &Core) -> Value {
    let (spec, interface) = (core.spec(), core.spec().interface());
    let heaps = spec.makes_moves().then(|| format!(" and N = {}", spec.heaps()));
    let port = |port: Port| {
        let (name, input, meaning) = (port.name(), port.is_input(), port.meaning());
        json!({"name": name, "input": input, "width": interface.width(port), "meaning": meaning})
    };
    let facts = json!({
        "name": spec.name(),
        "command": spec.gen_command(),
        "variant": spec.variant(),
        "style": spec.style(),
        "size": format!("B = {}{}", spec.bits(), heaps.unwrap_or_default()),
        "state_bits": core.state_bits(),
        "moves": spec.makes_moves(),
        "misere": spec.rules() == Rules::Misere,
        "certified": spec.is_certified(),
        "network": spec.style().is_network(),
        "passes": spec.variant().kind().protocol,
        "published": spec.variant().kind().paper.is_some(),
        "sizes": spec.paper().map(|paper| paper.proved_equal_at),
        "paper": PAPER,
        "ports": Value::from_iter(interface.ports().map(port)),
    });
    let parts = ["purpose", "origin", "protocol", "resets", "assurance"];
    completed(facts, spec, include_str!("prose.txt.tera"), &parts)
}

/// Adds what every file tells, and then each paragraph of `prose` under its name in `parts`.
pub fn completed(mut facts: Value, spec: &Spec, prose: &'static str, parts: &[&str]) -> Value {
    facts["version"] = env!("CARGO_PKG_VERSION").into();
    facts["timescale"] = spec.timescale_directive().into();
    facts["needs_reset"] = spec.needs_reset().into();
    facts["latency"] = spec.latency().into();
    for (&part, text) in zip(parts, template::render(prose, &facts).split("\n\n")) {
        facts[part] = text.trim().replace('\n', " ").into();
    }
    facts
}

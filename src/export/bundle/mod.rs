//! A core as an IP block: all that a design needs around the Verilog, with no need of nimhdl.

mod timing;

use crate::check::Checked;
use crate::core::Core;
use crate::error::Result;
use crate::interface::Bus;
use crate::netlist::Register;
use crate::spec::Spec;
use crate::support::{files, template};
use crate::verify::{cosim, formal};
use crate::verilog::{facts, wrapper};
use clap::ValueEnum;
use itertools::Itertools;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

/// The testbench sends about this many heap bits, which takes Icarus a few seconds.
const TESTBENCH_BITS: usize = 1 << 17;
const TESTBENCH_BOARDS: (usize, usize) = (8, 1000);
/// Summary has no N; the testbench gives it passes of up to this many rows.
const SUMMARY_ROWS: usize = 4;

/// Writes the core and its companions into `folder`, and returns their paths.
pub fn write(checked: &Checked, folder: &Path) -> Result<Vec<PathBuf>> {
    let (companions, mut paths) = (companions(checked), checked.write(folder)?);
    paths.push(write_file_list(checked.core().spec(), folder)?);
    paths.extend(files::write_all(folder, companions)?);
    Ok(paths)
}

/// The list has no seal, since scripts read it as bare names. It has few forms, so each is known.
fn write_file_list(spec: &Spec, folder: &Path) -> Result<PathBuf> {
    let (name, path) = (spec.name(), folder.join(spec.name() + ".f"));
    let list = |bus: Option<Bus>| match bus {
        Some(bus) => format!("{name}.v\n{name}_{}.v\n", bus.identifier()),
        None => format!("{name}.v\n"),
    };
    let mut buses = Bus::value_variants().iter().copied().map(Some).chain([None]);
    files::keep_unless(&path, |old| buses.any(|bus| old == list(bus).as_bytes()))?;
    files::replace(&path, list(spec.bus())).map(|()| path)
}

fn companions(checked: &Checked) -> Vec<(String, String)> {
    let (core, spec) = (checked.core(), checked.core().spec());
    let heaps = if spec.makes_moves() { spec.heaps() } else { SUMMARY_ROWS };
    let (fewest, most) = TESTBENCH_BOARDS;
    let values = json!({
        "core": facts(core),
        "wrapper": spec.bus().map(|bus| wrapper::facts(spec, bus)),
        "top": spec.top_name(),
        "flags": spec.flags(),
        "bits": spec.bits(),
        "heaps": heaps,
        "index_bits": spec.index_bits(),
        "passes": spec.passes(),
        "moves": spec.makes_moves(),
        "diffs": spec.interface().has_diff,
        "rules": spec.rules(),
        "certified": spec.is_certified(),
        "network": core.network().is_some(),
        "updates": spec.updates_per_decision(),
        "boards": (TESTBENCH_BITS / (spec.bits() * heaps)).clamp(fewest, most),
        "registers": registers(core),
        "timing": timing::diagram(core),
    });
    let name = spec.name();
    let render = |template| template::render(template, &values);
    let mut companions = vec![
        (format!("{name}.md"), render(include_str!("datasheet.md.tera"))),
        (format!("{name}.core"), render(include_str!("fusesoc.core.tera"))),
        (format!("{name}_tb.v"), render(include_str!("../../../sim/bundle/testbench.v.tera"))),
    ];
    companions.extend(spec.bus().into_iter().flat_map(|bus| cosim::bus::bundle_files(spec, bus)));
    companions.extend(formal::bundle::files(spec));
    companions
}

/// The datasheet's rows: one for each register of the circuit, with all its elements.
fn registers(core: &Core) -> Vec<Value> {
    let all = &core.netlist().registers;
    let group = |name| Vec::from_iter(all.iter().filter(|it| &it.declared_as == name));
    let row = |elements: Vec<&Register>| {
        let names = match (core.network(), &elements[..]) {
            (None, _) => format!("`{}`", elements[0].declared_as),
            (Some(_), [first, .., last]) => format!("`{}` to `{}`", first.name, last.name),
            (Some(_), _) => format!("`{}`", elements[0].name),
        };
        let bits: usize = elements.iter().map(|element| element.bits.len()).sum();
        json!({"names": names, "bits": bits, "meaning": elements[0].meaning})
    };
    all.iter().map(|it| &it.declared_as).unique().map(group).map(row).collect()
}

//! `gen`.

use super::flags::{BusFlag, CoreFlags};
use super::report::{self, count, row};
use crate::check::Checked;
use crate::core::Core;
use crate::core::figures::{Cost, Fingerprint};
use crate::design::{Contract, Latency, Moves};
use crate::error::Result;
use crate::export::{bundle, starter};
use crate::netlist::threshold::Network;
use crate::spec::{Paper, Spec};
use crate::support::progress;
use serde_json::json;
use std::path::PathBuf;

/// Build a core, check it against the model, and write its Verilog
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  nimhdl gen --variant boardstore --B 8 --N 16
  nimhdl gen --variant witness --N 1024 --out rtl --json
  nimhdl gen --variant witness --bus axi-lite --power-up reset --timescale 1ns/1ps
  nimhdl gen --variant replay --style tuned --rules misere --name nim_core --bundle
  nimhdl gen --starter --B 4 --N 4 --name nim --move any --out handout")]
pub struct Gen {
    /// The folder to write into
    #[arg(long, value_name = "DIR", default_value = "rtl-out")]
    out: PathBuf,
    /// Also write a file list, a testbench, formal properties, a FuseSoC core and a datasheet
    #[arg(long)]
    bundle: bool,
    /// Write an assignment in place of a core: the ports with no logic, and a testbench
    #[arg(long, conflicts_with_all = ["bundle", "bus"])]
    starter: bool,
    /// With --starter: which moves are right [default: first]
    #[arg(long = "move", value_name = "WHICH", requires = "starter", ignore_case = true)]
    moves: Option<Moves>,
    /// With --starter: the clocks from a separator to its outputs, or any [default: the variant's]
    #[arg(long, value_name = "L", requires = "starter")]
    latency: Option<Latency>,
    /// Start each Verilog file with this timescale, like 1ns/1ps [default: none]
    #[arg(long, value_name = "UNIT/PRECISION")]
    timescale: Option<String>,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    core: CoreFlags,
    #[command(flatten)]
    bus: BusFlag,
}

impl Gen {
    pub fn run(self) -> Result<()> {
        let spec = self.bus.around(&self.core)?;
        let spec = self.timescale.as_deref().into_iter().try_fold(spec, Spec::with_timescale)?;
        if self.starter {
            return self.write_starter(spec);
        }
        progress::step("building and checking the circuit");
        let core = Core::new(&spec);
        let checked = core.check()?;
        progress::step("writing the Verilog");
        let files = if self.bundle {
            bundle::write(&checked, &self.out)
        } else {
            checked.write(&self.out)
        }?;
        let files: Vec<_> = files.iter().map(|file| file.display().to_string()).collect();
        if self.json { print_json(&checked, &files) } else { print_table(&checked, &files) }
    }

    fn write_starter(&self, spec: Spec) -> Result<()> {
        let contract = Contract::new(spec, self.latency, self.moves.unwrap_or_default());
        let (name, latency) = (contract.spec.name(), contract.latency);
        let paths = starter::write(&contract, &self.out)?;
        let files = Vec::from_iter(paths.iter().map(|path| path.to_string_lossy()));
        if self.json {
            return report::json(&json!({"name": name, "files": files, "latency": latency}));
        }
        let (flags, module) = (starter::flags(&contract), report::quoted(&paths[0]));
        let mut rows = Vec::from_iter(files.iter().map(|file| row("wrote", file)));
        rows.push(row("to mark it", format_args!("nimhdl prove {flags} --rtl {module}")));
        report::table(&rows)
    }
}

fn print_json(checked: &Checked, files: &[String]) -> Result<()> {
    let (core, spec) = (checked.core(), checked.core().spec());
    let mut document = json!({
        "name": spec.name(),
        "files": files,
        "variant": spec.variant(),
        "style": spec.style(),
        "rules": spec.rules(),
        "power_up": spec.power_up(),
        "bus": spec.bus(),
        "B": spec.bits(),
        "N": spec.makes_moves().then_some(spec.heaps()),
        "state_bits": core.state_bits(),
        "added_state_bits": core.added_state_bits(),
        "updates_per_decision": spec.updates_per_decision(),
        "latency": spec.latency(),
        "certified": spec.is_certified(),
    });
    if let Some(fingerprint) = core.fingerprint() {
        document["update_depth"] = fingerprint.update.depth.into();
        document["output_depth"] = fingerprint.output.depth.into();
        document["update_size"] = fingerprint.update.size.into();
        document["output_size"] = fingerprint.output.size.into();
    }
    if let Some(paper) = spec.paper() {
        document["paper"] = json!({
            "theorems": paper.theorems,
            "most_update_depth": paper.most_update_depth,
            "most_output_depth": paper.most_output_depth,
            "most_size": paper.most_size.map(|most| most(spec.bits())),
            "most_layers": paper.most_layers(),
        });
    }
    if let Some(network) = core.network() {
        document["layers"] = network.nets.len().into();
        document["gates"] = gates(network).into();
    }
    document["checked"] = report::cases_json(spec, checked.coverage());
    report::json(&document)
}

fn print_table(checked: &Checked, files: &[String]) -> Result<()> {
    let (core, spec) = (checked.core(), checked.core().spec());
    let reached = checked.coverage();
    let updates = match spec.makes_moves() {
        true => count(spec.updates_per_decision()).to_string(),
        false => "rows + 1".into(),
    };
    let mut rows = vec![
        row("core", spec.name()),
        row("state", format_args!("{} flip-flops", count(core.state_bits()))),
        row("decision", format_args!("{updates} updates, latency {}", spec.latency())),
    ];
    match spec.paper().zip(core.fingerprint()) {
        Some((paper, fingerprint)) => rows.extend(beside_the_paper(core, paper, fingerprint)),
        None => rows.push(row("certified", "no: this circuit is nimhdl's own; `prove` proves it")),
    }
    if let bits @ 1.. = core.added_state_bits() {
        let added = format!("{bits} of the flip-flops; not the paper's, and proved by `prove`");
        rows.push(row("misere addition", added));
    }
    let (tokens, sums, moves) = (count(reached.tokens), count(reached.sums), count(reached.moves));
    let compared = report::compared(spec, reached);
    let summary = format!("{tokens} clocks, {sums} sums, {moves} moves: {compared}");
    rows.push(row("checked", summary));
    rows.extend(files.iter().map(|file| row("wrote", file)));
    report::table(&rows)
}

fn gates(network: &Network) -> usize {
    network.nets.iter().map(Vec::len).sum()
}

/// The circuit's depth and size, each beside the bound that the paper proves for every B and N.
fn beside_the_paper(
    core: &Core,
    paper: &Paper,
    Fingerprint { update, output }: Fingerprint,
) -> Vec<[String; 2]> {
    let cost = |Cost { depth, size }, most: usize| {
        format!("depth {depth} (the paper's bound is {most}), size {}", count(size))
    };
    let mut rows = vec![
        row("certified update", cost(update, paper.most_update_depth)),
        row("certified output", cost(output, paper.most_output_depth)),
    ];
    rows.extend(paper.most_size.map(|most| {
        let (size, most) = (count(update.size + output.size), count(most(core.spec().bits())));
        row("total size", format_args!("{size} (the paper's bound is {most})"))
    }));
    rows.extend(core.network().map(|network| {
        let (gates, layers) = (count(gates(network)), network.nets.len());
        let (shape, most) =
            (format!("{gates} threshold gates in {layers} layers"), paper.most_layers());
        row("network", format_args!("{shape} (the paper's bound is {most})"))
    }));
    rows.push(row("paper's theorems", paper.theorems.join(", ")));
    rows
}

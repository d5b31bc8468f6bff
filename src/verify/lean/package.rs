//! The folder that Lean checks: the library, the Verilog, and the theorem about it.

use super::library;
use crate::core::Core;
use crate::design::{Design, Latency, Moves, Parameter, Request};
use crate::error::{Error, Result};
use crate::spec::Spec;
use crate::support::{files, template};
use crate::verilog::{is_text_of, local_name};
use itertools::Itertools;
use serde_json::json;
use std::path::{Path, PathBuf};
use std::ptr;

pub const THEOREM: &str = "Core.lean";

/// The proof for one size unrolls a whole decision into one SAT problem. Beyond these limits, that
/// takes many minutes and gigabytes.
const MOST_BOARD_BITS: usize = 512;
const MOST_HEAPS: usize = 64;
/// For heaps of more bits than this, the limit is half of `MOST_BOARD_BITS`.
const NARROW_BITS: usize = 32;

pub struct Package {
    pub spec: Spec,
    /// Whether it has the theorem for every size, besides that for the design's own.
    pub is_for_every_size: bool,
    own: [(String, String); 2],
}

/// The library proves one circuit of each variant for every B and N, under both rules: the one that
/// `gen` writes by default for a small board.
pub(super) fn is_proved_at_every_size(spec: &Spec) -> bool {
    let usual = Spec::new(spec.variant(), 1, 1).expect("every variant has this size");
    !spec.style().is_network() && ptr::eq(spec.circuit(), usual.circuit_under(spec.rules()))
}

/// Refuses the flags that only Yosys and the simulators can follow, and a size that Lean would not
/// finish, whatever the design's text turns out to be.
pub fn admit(spec: &Spec, request: &Request) -> Result<()> {
    let flags = [
        ("--port", !request.ports.is_empty()),
        ("-I", !request.folders.is_empty()),
        ("-D", !request.definitions.is_empty()),
        ("--latency any", request.latency == Some(Latency::Any)),
        ("--move any", request.moves == Moves::Any),
    ];
    if let Some((flag, _)) = flags.iter().find(|(_, is_given)| *is_given) {
        return Err(Error::Input(format!("--lean does not take {flag}: leave out one of them")));
    }
    if is_proved_at_every_size(spec) { Ok(()) } else { admit_one_size(spec) }
}

fn admit_one_size(spec: &Spec) -> Result<()> {
    let (bits, heaps) = (spec.bits(), spec.heaps());
    let most = if bits > NARROW_BITS { MOST_BOARD_BITS / 2 } else { MOST_BOARD_BITS };
    let is_small = heaps <= MOST_HEAPS && bits * heaps <= most;
    if is_small || !spec.makes_moves() {
        return Ok(());
    }
    Err(Error::Input(format!(
        "for this core, --lean takes N up to {MOST_HEAPS} and B × N up to {most}, not \
         B = {bits} and N = {heaps}: lower them, or leave out --lean"
    )))
}

fn setting(Parameter { name, value }: &Parameter) -> Result<String> {
    let refusal =
        Error::Input(format!("--lean takes no negative parameter, and {name} is {value}"));
    if *value < 0 { Err(refusal) } else { Ok(format!("(\"{name}\", {value})")) }
}

impl Package {
    pub fn of(design: &Design) -> Result<Self> {
        let (spec, name) = (&design.spec, design.spec.name());
        let [(_, verilog)] = &design.sources[..] else {
            return Err(Error::Input("--lean reads one module in one file: give one --rtl".into()));
        };
        // Lean takes the first setting of a parameter, where a Verilog tool may take another.
        if let Some(name) = design.parameters.iter().map(|it| &it.name).duplicates().next() {
            return Err(Error::Input(format!("--param sets {name} twice: keep one")));
        }
        let settings: Vec<_> = design.parameters.iter().map(setting).collect::<Result<_>>()?;
        let is_from_gen =
            || design.handling.gen_flags.is_some() || is_text_of(&Core::new(spec), verilog);
        let is_for_every_size =
            is_proved_at_every_size(spec) && settings.is_empty() && is_from_gen();
        if !is_for_every_size {
            admit_one_size(spec)?;
        }
        let values = json!({
            "name": name,
            "version": library::lean_version(),
            "variant": spec.variant().to_string(),
            "rules": spec.rules(),
            "bits": spec.bits(),
            "heaps": spec.heaps(),
            "latency": design.latency.longest(),
            "ready": !spec.needs_reset(),
            "settings": settings.join(", "),
            "moves": spec.makes_moves(),
            "every_size": is_for_every_size,
            "b": local_name("B", &name),
            "n": local_name("N", &name),
        });
        let theorem = template::render(include_str!("Core.lean.tera"), &values);
        let own = [(format!("{name}.v"), verilog.clone()), (THEOREM.into(), theorem)];
        Ok(Self { spec: spec.clone(), is_for_every_size, own })
    }

    /// Each file's path and text.
    pub fn files(&self) -> impl Iterator<Item = (&str, &str)> {
        let own = self.own.iter().map(|(name, text)| (name.as_str(), text.as_str()));
        library::FILES.iter().copied().chain(own)
    }

    /// Overwrites a folder that an earlier run wrote, but refuses one with any other Lean package.
    pub fn write(&self, folder: &Path, inputs: &[PathBuf]) -> Result<()> {
        files::check_apart(self.files().map(|(name, _)| folder.join(name)), inputs)?;
        let theirs = ["lakefile.toml", "lakefile.lean", "lean-toolchain", THEOREM]
            .into_iter()
            .find(|name| folder.join(name).exists() && !folder.join("Nimhdl.lean").exists());
        if let Some(name) = theirs {
            let folder = folder.display();
            return Err(Error::Input(format!(
                "{folder} has a {name} of its own: choose another --out"
            )));
        }
        self.files().try_for_each(|(name, text)| files::write(&folder.join(name), text))
    }
}

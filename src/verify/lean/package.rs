//! The folder that Lean checks: the library, the Verilog, and the theorem about it.

use super::library;
use crate::design::{Design, Parameter};
use crate::error::{Error, Result};
use crate::spec::{Spec, Variant};
use crate::support::{files, template};
use serde_json::json;
use std::path::{Path, PathBuf};

pub const THEOREM: &str = "Core.lean";

/// The SAT proof takes a whole decision at once. Past these, it needs many minutes and gigabytes.
const MOST_BOARD_BITS: usize = 512;
const MOST_HEAPS: usize = 64;
/// Wider heaps than this halve `MOST_BOARD_BITS`.
const NARROW_BITS: usize = 32;

pub struct Package {
    own: [(String, String); 2],
}

/// Whether the generated text is the one that the library proves for every B and N. A module's
/// name can change the names inside it, so that must be the usual one.
fn is_proved_at_every_size(spec: &Spec) -> bool {
    let usual = Spec::new(Variant::Boardstore, spec.bits(), spec.heaps());
    usual.is_ok_and(|usual| usual == *spec)
}

/// Refuses a size that Lean would not finish.
pub fn admit(spec: &Spec, is_generated: bool) -> Result<()> {
    let (bits, heaps) = (spec.bits(), spec.heaps());
    let most = if bits > NARROW_BITS { MOST_BOARD_BITS / 2 } else { MOST_BOARD_BITS };
    let is_small = heaps <= MOST_HEAPS && bits * heaps <= most;
    if is_small || !spec.makes_moves() || is_generated && is_proved_at_every_size(spec) {
        return Ok(());
    }
    Err(Error::Input(format!(
        "for this core, --lean takes N up to {MOST_HEAPS} and B × N up to {most}, not \
         B = {bits} and N = {heaps}: lower them, or leave out --lean"
    )))
}

fn setting(Parameter { name, value }: &Parameter) -> Result<String> {
    match value {
        0.. => Ok(format!("(\"{name}\", {value})")),
        _ => {
            Err(Error::Input(format!("--lean takes no negative parameter, and {name} is {value}")))
        }
    }
}

impl Package {
    /// `is_generated` says that the text is just what `gen` writes.
    pub fn of(design: &Design, is_generated: bool) -> Result<Self> {
        let (spec, name) = (&design.spec, design.spec.name());
        let [(_, verilog)] = &design.sources[..] else {
            return Err(Error::Input("--lean reads one module in one file: give one --rtl".into()));
        };
        // Lean takes the first setting of a parameter, where a Verilog tool may take another.
        for (at, Parameter { name, .. }) in design.parameters.iter().enumerate() {
            if design.parameters[..at].iter().any(|earlier| earlier.name == *name) {
                return Err(Error::Input(format!("--param sets {name} twice: keep one")));
            }
        }
        let settings: Vec<_> = design.parameters.iter().map(setting).collect::<Result<_>>()?;
        let values = json!({
            "name": name,
            "version": library::lean_version(),
            "variant": spec.variant().to_string(),
            "rules": spec.rules(),
            "bits": spec.bits(),
            "heaps": spec.heaps(),
            "latency": design.interface.latency,
            "ready": !spec.needs_reset(),
            "settings": settings.join(", "),
            "moves": spec.makes_moves(),
            "every_size": is_generated && is_proved_at_every_size(spec),
        });
        let theorem = template::render(include_str!("Core.lean.tera"), &values);
        Ok(Self { own: [(format!("{name}.v"), verilog.clone()), (THEOREM.into(), theorem)] })
    }

    /// Each file's path and text.
    pub fn files(&self) -> impl Iterator<Item = (&str, &str)> {
        let own = self.own.iter().map(|(name, text)| (name.as_str(), text.as_str()));
        library::FILES.iter().copied().chain(own)
    }

    /// Replaces an earlier folder of this kind, but not another Lean package.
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

//! A checked core as text. The printers know the language and the gates, and no variant.

mod expression;
mod facts;
mod frame;
mod layout;
mod page;
mod sheet;
#[cfg(test)]
mod tests;
mod unrolled;
pub mod wrapper;

pub use facts::facts;
pub use frame::port_declarations;
pub use layout::local_name;

use crate::check::Checked;
use crate::core::Core;
use crate::error::Result;
use crate::support::{files, seal};
use frame::file;
use std::path::{Path, PathBuf};

/// A core with a planted fault, which only its gates have.
#[cfg(all(feature = "cli", any(test, feature = "mutation")))]
pub fn of_gates(core: &Core) -> String {
    file(core, false, &unrolled::gates(core.netlist(), core.spec()))
}

/// Whether `verilog` is the core's own text, but for a timescale, blank lines and the header.
pub fn is_text_of(core: &Core, verilog: &str) -> bool {
    let is_code = |line: &&str| {
        !(line.is_empty() || line.starts_with("//") || line.starts_with("`timescale"))
    };
    verilog.lines().filter(is_code).eq(text(core).lines().filter(is_code))
}

/// Not public: what users get has passed its check.
fn text(core: &Core) -> String {
    let spec = core.spec();
    match core.network() {
        Some(network) => file(core, false, &unrolled::network(network, core.netlist(), spec)),
        None => file(core, true, &page::body(spec.circuit(), &spec.name(), !spec.needs_reset())),
    }
}

impl Checked<'_> {
    /// The core as one self-contained Verilog-2005 module.
    pub fn verilog(&self) -> String {
        seal::sealed(&text(self.core()), "v")
    }

    /// Writes `<name>.v` into `folder`, with `<name>.json` for a threshold network, and the wrapper
    /// and any C header for a [`Bus`](crate::Bus). Returns their paths.
    ///
    /// A file in the way is replaced if nimhdl wrote it and nobody has edited it. Any other is first
    /// kept as `<file>.kept-1` or the like, with a note on standard error.
    pub fn write(&self, folder: impl AsRef<Path>) -> Result<Vec<PathBuf>> {
        let (core, spec) = (self.core(), self.core().spec());
        let mut texts = vec![(format!("{}.v", spec.name()), self.verilog())];
        let json = core.network().map(|network| network.to_json(spec, core.netlist()));
        texts.extend(json.map(|json| (format!("{}.json", spec.name()), json)));
        texts.extend(spec.bus().map(|bus| wrapper::module(spec, bus)));
        texts.extend(spec.bus().and_then(|bus| wrapper::header(spec, bus)));
        files::write_all(folder.as_ref(), texts)
    }
}

//! VHDL is not read here, but GHDL turns it into Verilog that is.

use crate::error::{Error, Result};
use crate::support::files;
use std::path::Path;

/// The names in lines like `entity nim is`.
fn entities(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter_map(|line| match Vec::from_iter(line.split_whitespace().take(3))[..] {
        [entity, name, is] if entity.eq_ignore_ascii_case("entity") => {
            let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
            (is_plain && is.eq_ignore_ascii_case("is")).then_some(name)
        }
        _ => None,
    })
}

/// Refuses those of `files` that are VHDL. The last entity is taken for the top one.
pub fn refuse<'a>(files: impl Iterator<Item = (&'a Path, &'a str)>) -> Result<()> {
    let is_vhdl = |&(path, text): &(&Path, &str)| {
        let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
        ending == "vhd"
            || ending == "vhdl"
            || entities(text).next().is_some() && !text.contains("endmodule")
    };
    let vhdl = Vec::from_iter(files.filter(is_vhdl));
    let Some((first, _)) = vhdl.first() else { return Ok(()) };
    let top = vhdl.iter().flat_map(|(_, text)| entities(text)).last().unwrap_or("ENTITY");
    Err(Error::Input(format!(
        "{} is VHDL, and nimhdl reads Verilog: translate it with GHDL, and give --rtl the result\n  \
         ghdl --synth --std=08 --out=verilog {} -e {top} > {top}_ghdl.v",
        first.display(),
        Vec::from_iter(vhdl.iter().map(|(path, _)| files::quoted(path))).join(" ")
    )))
}

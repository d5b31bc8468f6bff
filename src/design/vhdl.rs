//! VHDL is not read here, but GHDL turns it into Verilog that is.

use super::tokens;
use crate::error::{Error, Result};
use crate::support::files;
use crate::tools::Tool;
use std::path::Path;

const OLD_GHDL: &str =
    "GHDL before 3.0 drops the flip-flops of some arrays; translate with 3.0 or later";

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

/// Where an old GHDL failed to infer a flip-flop, it leaves the clock's edge in the logic, as
/// `assign n11_o = 1'b0; // posedge`. Returns the number of such a line whose wire is read.
fn lost_edge(text: &str) -> Option<usize> {
    let edges = (1..).zip(text.lines()).filter(|(_, line)| {
        line.ends_with("= 1'b0; // posedge") || line.ends_with("= 1'b0; // negedge")
    });
    let mut wires =
        edges.filter_map(|(number, line)| Some((number, line.split_whitespace().nth(1)?)));
    // Its declaration and that line are two.
    wires
        .find(|(_, wire)| tokens::of(text, 0).iter().filter(|it| it.text == *wire).count() > 2)
        .map(|it| it.0)
}

/// Refuses those of `files` that are VHDL, or a wrong translation of it. The last entity is taken
/// for the top one.
pub fn refuse<'a>(files: impl Iterator<Item = (&'a Path, &'a str)> + Clone) -> Result<()> {
    if let Some((path, line)) =
        files.clone().find_map(|(path, text)| Some((path, lost_edge(text)?)))
    {
        return Err(Error::Input(format!(
            "{}:{line}: this GHDL could not translate the design: {OLD_GHDL}",
            path.display()
        )));
    }
    let is_vhdl = |&(path, text): &(&Path, &str)| {
        let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
        ending == "vhd"
            || ending == "vhdl"
            || entities(text).next().is_some() && !text.contains("endmodule")
    };
    let vhdl = Vec::from_iter(files.filter(is_vhdl));
    let Some((first, _)) = vhdl.first() else { return Ok(()) };
    let is_old = Tool::GHDL.locate().is_ok_and(|ghdl| ghdl.check_version().is_err());
    let caution = if is_old {
        format!("\n  the GHDL on this PATH may not do: {OLD_GHDL}")
    } else {
        String::new()
    };
    let top = vhdl.iter().flat_map(|(_, text)| entities(text)).last().unwrap_or("ENTITY");
    Err(Error::Input(format!(
        "{} is VHDL, and nimhdl reads Verilog: translate it with GHDL, and give --rtl the result{caution}\n  \
         ghdl --synth --std=08 --out=verilog {} -e {top} > {top}_ghdl.v",
        first.display(),
        Vec::from_iter(vhdl.iter().map(|(path, _)| files::quoted(path))).join(" ")
    )))
}

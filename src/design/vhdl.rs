//! VHDL is not read here, but GHDL turns it into Verilog that is.

use super::tokens;
use crate::error::{Error, Result};
use crate::support::files;
use crate::tools::Tool;
use itertools::Itertools;
use regex::regex;
use std::path::Path;

const OLD_GHDL: &str =
    "GHDL before 3.0 drops the flip-flops of some arrays; translate with 3.0 or later";

/// The names in lines like `entity nim is`.
fn entities(text: &str) -> impl Iterator<Item = &str> {
    let entity = regex!(r"(?mi-u)^[ \t]*entity[ \t]+(\w+)[ \t]+is(?:\s|$)");
    entity.captures_iter(text).map(|found| found.extract::<1>().1[0])
}

/// Where an old GHDL failed to infer a flip-flop, it leaves the clock's edge in the logic, as
/// `assign n11_o = 1'b0; // posedge`. Returns the number of such a line whose wire is read.
fn lost_edge(text: &str) -> Option<usize> {
    let edge = regex!(r"assign (\S+) = 1'b0; // (?:pos|neg)edge$");
    // Its declaration and that line are two.
    let is_read = |wire: &str| tokens::of(text, 0).iter().filter(|it| it.text == wire).count() > 2;
    Some(1 + text.lines().position(|line| edge.captures(line).is_some_and(|it| is_read(&it[1])))?)
}

/// Refuses those of `files` that are VHDL, or a wrong translation of it. The last entity is taken
/// for the top one.
pub fn refuse<'a>(files: impl Iterator<Item = (&'a Path, &'a str)> + Clone) -> Result<()> {
    let mistranslated =
        files.clone().find_map(|(path, text)| Some((path.display(), lost_edge(text)?)));
    if let Some((path, line)) = mistranslated {
        let cause = format!("{path}:{line}: this GHDL could not translate the design: {OLD_GHDL}");
        return Err(Error::Input(cause));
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
    let caution = is_old.then(|| format!("\n  the GHDL on this PATH may not do: {OLD_GHDL}"));
    let caution = caution.unwrap_or_default();
    let top = vhdl.iter().flat_map(|(_, text)| entities(text)).last().unwrap_or("ENTITY");
    Err(Error::Input(format!(
        "{} is VHDL, and nimhdl reads Verilog: translate it with GHDL, and give --rtl the \
         result{caution}\n  ghdl --synth --std=08 --out=verilog {} -e {top} > {top}_ghdl.v",
        first.display(),
        vhdl.iter().map(|(path, _)| files::quoted(path)).join(" ")
    )))
}

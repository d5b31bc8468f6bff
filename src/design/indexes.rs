//! An array that Yosys turns into separate registers or wires keeps only the low bits of an index.
//! That happens as the text is read, so no later pass can make such an access unknown.

use super::Design;
use super::text::{DIFFERS, tokens};
use crate::tools::Workspace;
use std::collections::BTreeSet;
use std::fs;

/// The command that lists what feeds each such index, before processes become gates.
pub const LIST: &str = "dump -o indexes.il w:*mem2reg*_ADDR* p:*";

/// An access whose index is a slice.
struct Access<'a> {
    array: &'a str,
    file: &'a str,
    line: usize,
    /// The wire that the slice is of.
    index: &'a str,
}

impl<'a> Access<'a> {
    /// From a line like `connect $mem2reg_rd$\heaps$core.v:8$6_ADDR \at [1:0]`.
    fn parse(line: &'a str) -> Option<Self> {
        let ["assign" | "connect", target, index, _slice] =
            Vec::from_iter(line.split_whitespace())[..]
        else {
            return None;
        };
        let (array, place) =
            target.split_once("$mem2reg_")?.1.split_once("$\\")?.1.split_once('$')?;
        let (file, line) = place.split_once('$')?.0.rsplit_once(':')?;
        let index = index.trim_start_matches('\\');
        target.contains("_ADDR").then_some(Self { array, file, line: line.parse().ok()?, index })
    }
}

impl Design {
    /// A warning for each index that was cut short, once Yosys has elaborated it in `workspace`.
    pub fn cut_indexes(&self, workspace: &Workspace) -> Vec<String> {
        let listing = fs::read_to_string(workspace.path("indexes.il")).unwrap_or_default();
        let warning = |Access { array, file, line, index }| {
            let own = self.own.as_ref()?;
            let file = &own.files[own.named(file)?];
            let written = tokens::of(file.text.lines().nth(line.checked_sub(1)?)?, 0);
            let is_own_slice = written.windows(2).any(|pair| pair[0].is(index) && pair[1].is("["));
            (!is_own_slice).then(|| {
                format!(
                    "{}:{line}: {DIFFERS}: only synthesis drops the high bits of this index into \
                     {array}; give the index just the bits that the array needs",
                    file.path.display()
                )
            })
        };
        Vec::from_iter(BTreeSet::from_iter(
            listing.lines().filter_map(Access::parse).filter_map(warning),
        ))
    }
}

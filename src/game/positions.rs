//! One position, as people type it and as spreadsheets save it.

use crate::error::{Error, Result};
use crate::nim::largest;
use crate::spec::{MOST_HEAPS, Spec};

/// The most bits in a heap, and the most heaps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    pub bits: usize,
    pub heaps: usize,
}

impl Limits {
    pub fn of(spec: &Spec) -> Self {
        let heaps = if spec.makes_moves() { spec.heaps() } else { MOST_HEAPS };
        Self { bits: spec.bits(), heaps }
    }
}

/// What is wrong in a line, and the text that it is about.
pub(super) struct Fault<'a> {
    pub at: &'a str,
    pub cause: String,
}

impl Fault<'_> {
    pub fn column_in(&self, line: &str) -> usize {
        let offset = self.at.as_ptr().addr() - line.as_ptr().addr();
        line[..offset].chars().count() + 1
    }
}

type Reading<'a, T> = std::result::Result<T, Fault<'a>>;

fn fault<T>(at: &str, cause: String) -> Reading<'_, T> {
    Err(Fault { at, cause })
}

/// One position, such as `3,4,6`.
pub fn parse_position(text: &str, limits: Limits) -> Result<Vec<u64>> {
    match heaps(text, limits) {
        Ok(heaps) if !heaps.is_empty() => Ok(heaps),
        Ok(_) => Err(Error::Input("the position has no heaps: write it like 3,4,6".into())),
        Err(fault) => Err(Error::Input(format!(
            "the position, column {}: {}",
            fault.column_in(text),
            fault.cause
        ))),
    }
}

/// A line's cells without their quotes, and without the blank ones at its end. It is cut at
/// semicolons if it has any outside quotes, or else at tabs, or else at commas.
pub(super) fn cells(line: &str) -> Vec<&str> {
    let is_wrapping = |c: char| c.is_whitespace() || "\"'“”‘’[]()\u{feff}".contains(c);
    let cut_at = |separator: char| {
        let mut quoted = false;
        let cells = line.split(move |c| {
            quoted ^= c == '"';
            c == separator && !quoted
        });
        cells.map(|cell| cell.trim_matches(is_wrapping)).collect()
    };
    let mut cuts = [';', '\t', ','].into_iter().map(cut_at);
    let cut = cuts.find(|cells: &Vec<_>| cells.len() > 1);
    let mut cells = cut.unwrap_or_else(|| vec![line.trim_matches(is_wrapping)]);
    while cells.pop_if(|cell| cell.is_empty()).is_some() {}
    cells
}

/// The parts of a cell that holds a whole row.
pub(super) fn words(cell: &str) -> Vec<&str> {
    let words = cell.split(|c: char| c.is_whitespace() || ",;\"“”".contains(c));
    words.filter(|word| !word.is_empty()).collect()
}

pub(super) fn heaps(line: &str, limits: Limits) -> Reading<'_, Vec<u64>> {
    let cells = cells(line);
    // With nothing between them but spaces, or all in one pair of quotes, the heaps share a cell.
    let shared = cells.len() == 1;
    let mut heaps = Vec::new();
    for cell in cells {
        if cell.is_empty() {
            return fault(cell, "this cell is blank: write 0 for an empty heap".into());
        }
        let words = words(cell);
        let grouped = words.len() > 1 && words[1..].iter().all(|word| word.len() == 3);
        let comma = cell.contains(',');
        if (grouped && (comma || !shared)) || (comma && !shared) {
            let cause = format!(
                "`{}` could be one number or several: write each heap in plain digits, \
                 with one kind of separator",
                cell.escape_debug()
            );
            return fault(cell, cause);
        }
        for word in words {
            if heaps.len() == limits.heaps {
                let most = limits.heaps;
                return fault(word, format!("more than {most} heaps: raise --N"));
            }
            heaps.push(heap(word, limits.bits)?);
        }
    }
    Ok(heaps)
}

fn heap(word: &str, bits: usize) -> Reading<'_, u64> {
    let shown = word.escape_debug();
    let refuse = |cause: &str| fault(word, format!("`{shown}` {cause}"));
    // Spreadsheets write 3 as 3.0 or 3.00, but 3.000 may be three thousand.
    let whole = word.strip_suffix(".0").or(word.strip_suffix(".00"));
    let digits = whole.unwrap_or(word).trim_start_matches('+');
    if digits.starts_with(['-', '−']) {
        return refuse("is negative: a heap holds 0 or more stones");
    }
    if digits.is_empty() || !digits.bytes().all(|c| c.is_ascii_digit()) {
        return refuse("is no whole number: write a heap in plain digits, or # before a remark");
    }
    if digits.len() == 3 && digits.starts_with('0') {
        return refuse("could end a number like 1,024: drop the separator or the leading zero");
    }
    match digits.parse() {
        Ok(heap) if heap <= largest(bits) => Ok(heap),
        Ok(heap) => refuse(&format!(
            "is more than the {} stones that {bits} bits hold: it needs --B {}",
            largest(bits),
            heap.ilog2() + 1
        )),
        Err(_) => refuse("is too large: a heap has at most 64 bits"),
    }
}

//! A file of positions. A number that is no heap would change the answer if it were played as one,
//! so a file that may hold such numbers is refused.

use super::positions::{Fault, Limits, cells, heaps, words};
use crate::error::{Error, Result};
use std::iter::zip;

/// What a spreadsheet puts in a cell whose formula failed. It is no comment.
const CELL_ERRORS: [&str; 8] =
    ["#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#ERROR!"];

/// The positions are read anew on each use, so a long file takes no more memory than its text.
pub struct PositionFile<'a> {
    text: &'a str,
    /// The first line that holds a position.
    first: Line<'a>,
}

/// A line's number, from 1, and its text.
type Line<'a> = (usize, &'a str);

impl<'a> PositionFile<'a> {
    /// Checks every line. `source` names the file in errors. With `all_heaps`, the user has said
    /// that every number is a heap.
    pub fn parse(source: &str, text: &'a str, limits: Limits, all_heaps: bool) -> Result<Self> {
        let located = |(number, line): Line, fault: Fault| {
            let column = fault.column_in(line);
            Error::Input(format!("{source}, line {number}, column {column}: {}", fault.cause))
        };
        let Some(first) = lines(text).find(|(_, line)| !is_blank(line) && !is_text(line)) else {
            return Err(Error::Input(format!(
                "{source} holds no position: write one per line, like 3,4,6"
            )));
        };
        let file = Self { text, first };
        // This comes first, since a row's number may also be too large for a heap.
        if !all_heaps && let Some((line, Fault { at, cause })) = file.doubt() {
            let cause = format!("{cause}; or, if every number is a heap, pass --all-heaps");
            return Err(located(line, Fault { at, cause }));
        }
        for line in file.rows() {
            heaps(without_comment(line.1), limits).map_err(|fault| located(line, fault))?;
        }
        Ok(file)
    }

    /// Each as long as it was written.
    pub fn positions(&self) -> impl Iterator<Item = Vec<u64>> {
        let any = Limits { bits: 64, heaps: usize::MAX };
        self.rows().filter_map(move |(_, line)| heaps(without_comment(line), any).ok())
    }

    /// The numbers of the lines that were skipped as titles or headings.
    pub fn text_lines(&self) -> impl Iterator<Item = usize> {
        self.above().filter(|(_, line)| !is_blank(line)).map(|(number, _)| number)
    }

    fn above(&self) -> impl Iterator<Item = Line<'a>> + use<'a> {
        lines(self.text).take(self.first.0 - 1)
    }

    fn rows(&self) -> impl Iterator<Item = Line<'a>> + use<'a> {
        lines(self.text).skip(self.first.0 - 1).filter(|(_, line)| !is_blank(line))
    }

    /// Why some number may be no heap.
    fn doubt(&self) -> Option<(Line<'a>, Fault<'a>)> {
        let (rows, columns) =
            self.positions().fold((0, 0), |(rows, most), row| (rows + 1, row.len().max(most)));
        let first_row = without_comment(self.first.1);
        let is_spaced = cells(first_row).len() == 1;
        let headed = |line: Line<'a>| Some((line, headings(line.1, columns, is_spaced)?));
        let (column, cause) = match self.above().filter_map(headed).last() {
            Some((line, headings)) if !is_series(&headings) => {
                return Some((line, odd_heading(&headings)));
            }
            Some((_, headings)) if headings.len() < columns => {
                let count = headings.len();
                (0, format!("{columns} columns have {count} headings, so this one may be no heap"))
            }
            Some(_) => return None,
            None => self.predicted_column(rows, columns)?,
        };
        let at = fields(first_row).get(column).copied().unwrap_or(first_row);
        Some((self.first, Fault { at, cause: cause + ": remove it" }))
    }

    /// A column whose numbers follow from the file's shape, and how they do.
    fn predicted_column(&self, rows: usize, columns: usize) -> Option<(usize, String)> {
        let mut positions = self.positions();
        let (first, second) = (positions.next()?, positions.next()?);
        let (below, width) = (rows as u64 - 1, second.len() as u64);
        // Programming contests give the number of cases first, and of heaps before each case.
        let is_count = match first[..] {
            [count] => {
                count == below || width > 1 && count == width || count.checked_mul(2) == Some(below)
            }
            [one, other] => width > 2 && [[below, width], [width, below]].contains(&[one, other]),
            _ => false,
        };
        let counts_its_row =
            |row: Vec<u64>| row.len().checked_sub(1).is_some_and(|rest| row[0] == rest as u64);
        if is_count || columns > 2 && self.positions().all(counts_its_row) {
            return Some((0, "this number seems to count what follows it".into()));
        }
        // Heaps can go up by one by chance, most easily in a short file.
        let is_likely = |column: usize| match (column, first[column]) {
            (0, 0 | 1) => first.len() > 1,
            (0, _) | (_, 0 | 1) => first.len() > 1 && rows > 2,
            _ => false,
        };
        let mut counting = Vec::from_iter((0..first.len()).filter(|&column| is_likely(column)));
        for (number, row) in zip(0.., self.positions()) {
            counting.retain(|&it| row.get(it).copied() == first[it].checked_add(number));
        }
        Some((*counting.first()?, "this column seems to number the rows".into()))
    }
}

fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    (1..).zip(text.lines().flat_map(|line| line.split('\r')))
}

fn without_comment(line: &str) -> &str {
    let is_comment = |&at: &usize| !CELL_ERRORS.iter().any(|error| line[at..].starts_with(error));
    &line[..line.match_indices('#').map(|(at, _)| at).find(is_comment).unwrap_or(line.len())]
}

fn is_blank(line: &str) -> bool {
    cells(without_comment(line)).is_empty()
}

/// A line's cells, or its words if it has only one cell.
fn fields(line: &str) -> Vec<&str> {
    let cells = cells(line);
    if let [only] = cells[..] { words(only) } else { cells }
}

/// Words, as opposed to a position with a slip in it: no number first, and not mostly numbers.
fn is_text(line: &str) -> bool {
    let line = without_comment(line);
    let parts = Vec::from_iter(fields(line).into_iter().filter(|part| !part.is_empty()));
    let is_number =
        |part: &&str| part.trim_start_matches(['-', '−', '+', '.']).starts_with(char::is_numeric);
    let numbers = parts.iter().copied().filter(is_number).count();
    parts.first().is_some_and(|first| {
        // Half will do for "Week 12" and "Nim games, 2026", but "x,4" is a slip.
        let is_title = cells(line).len() == 1 || first.contains(' ');
        let few = 2 * numbers < parts.len() || (2 * numbers == parts.len() && is_title);
        few && !is_number(first) && !first.starts_with('#')
    })
}

/// The column headings in a line above the positions, unless it is a title or a remark.
/// `is_spaced` says that the positions have only spaces between their heaps.
fn headings(line: &str, columns: usize, is_spaced: bool) -> Option<Vec<&str>> {
    // A comment may hold the headings, but in `#,a,b` the `#` is one of them.
    let comment =
        line.trim_start().strip_prefix('#').filter(|it| !it.starts_with([',', ';', '\t']));
    let text = without_comment(comment.unwrap_or(line));
    let text = if text.trim().is_empty() { line } else { text };
    let (parts, has_cells) = (fields(text), cells(text).len() > 1);
    if parts.len() < 2 || parts[1..].iter().any(|part| part.parse::<u64>().is_ok()) {
        return None;
    }
    // A sentence has a space after each comma, and no quotes around each word.
    let is_sentence = text.contains(", ") || text.contains("; ") || !has_cells;
    let is_from_a_program = !is_sentence || text.contains("\" \"");
    let matches_the_rows = parts.len() == columns && (has_cells || is_spaced && comment.is_none());
    let has_series = parts.windows(2).any(is_series);
    (is_from_a_program || matches_the_rows || has_series).then_some(parts)
}

fn is_series(headings: &[&str]) -> bool {
    headings.windows(2).all(|pair| follows(&pair[0].to_lowercase(), &pair[1].to_lowercase()))
}

/// Whether two headings are alike but for a number or a letter that moves on by one.
fn follows(before: &str, after: &str) -> bool {
    let (before, after) = (Vec::from_iter(before.chars()), Vec::from_iter(after.chars()));
    let start = zip(&before, &after).take_while(|(one, other)| one == other).count();
    let ends = zip(before[start..].iter().rev(), after[start..].iter().rev());
    let end = ends.take_while(|(one, other)| one == other).count();
    let number = |digits: &[char]| String::from_iter(digits).parse::<u32>().map(u64::from);
    match (&before[start..before.len() - end], &after[start..after.len() - end]) {
        // pandas tells equal headings apart as `heap` and `heap.1`.
        ([], [] | ['.', '1']) => true,
        (&[one], &[other]) => u32::from(one).abs_diff(other.into()) == 1,
        (one, other) => number(one).is_ok_and(|one| number(other) == Ok(one + 1)),
    }
}

/// Points at the heading that ends a series, or else at the first.
fn odd_heading<'a>(headings: &[&'a str]) -> Fault<'a> {
    let in_series = headings.windows(2).take_while(|pair| is_series(pair)).count();
    let at = headings[if in_series == 0 { 0 } else { in_series + 1 }];
    let cause = format!(
        "the headings `{}` form no series like a,b,c or Heap 1,Heap 2, so the column `{}` or \
         another may be no heap: keep only the heaps, and head them so",
        headings.join(",").escape_debug(),
        at.escape_debug()
    );
    Fault { at, cause }
}

#[cfg(test)]
mod tests;

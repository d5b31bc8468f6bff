//! Results on standard output, and the exit status.

pub use crate::support::files::quoted;
pub use crate::support::progress::{note, warn};

use crate::check::Coverage;
use crate::error::{Error, Result};
use crate::spec::Spec;
use crate::support::progress;
use crate::tools;
use indicatif::HumanCount;
use serde::Serialize;
use std::ffi::OsString;
use std::fmt::Display;
use std::io::{self, BufWriter, ErrorKind, StdoutLock, Write};
use std::path::Path;

/// Prints a result. A reader that has had enough, such as `head`, is no error.
pub fn print(text: impl Display) -> Result<()> {
    try_print(text).map(drop)
}

/// Prints a result, and returns false if the reader has closed the pipe.
pub fn try_print(text: impl Display) -> Result<bool> {
    write(|out| writeln!(out, "{text}"))
}

/// The same, for a result that is printed as it is made.
fn write(result: impl FnOnce(&mut BufWriter<StdoutLock>) -> io::Result<()>) -> Result<bool> {
    progress::finish();
    let mut out = BufWriter::new(io::stdout().lock());
    match result(&mut out).and_then(|()| out.flush()) {
        Ok(()) => Ok(true),
        Err(cause) if cause.kind() == ErrorKind::BrokenPipe => Ok(false),
        Err(cause) => Err(Error::Tool(format!("cannot write the result: {cause}"))),
    }
}

pub fn json(document: &impl Serialize) -> Result<()> {
    write(|out| {
        serde_json::to_writer_pretty(&mut *out, document)?;
        writeln!(out)
    })
    .map(drop)
}

/// Ends the program, with the exit status that `outcome` calls for.
pub fn exit(outcome: Result<()>) -> ! {
    progress::finish();
    tools::remove_leftovers();
    outcome.as_ref().err().inspect(|error| note(format_args!("error: {error}")));
    std::process::exit(match outcome {
        Ok(()) => 0,
        Err(Error::Failed(_)) => 1,
        Err(Error::Input(_)) => 2,
        Err(Error::Tool(_)) => 3,
    })
}

/// Rows of cells, in columns that line up.
pub fn table<R: AsRef<[String]>>(rows: &[R]) -> Result<()> {
    let mut widths = Vec::new();
    for (column, cell) in rows.iter().flat_map(|row| row.as_ref().iter().enumerate()) {
        widths.resize(widths.len().max(column + 1), 0);
        widths[column] = cell.chars().count().max(widths[column]);
    }
    columns(&widths, rows.iter())
}

/// The same, for rows that are not all in memory.
pub fn columns<R: AsRef<[String]>>(
    widths: &[usize],
    mut rows: impl Iterator<Item = R>,
) -> Result<()> {
    let line = |row: R| {
        let pad = |(cell, width): (&String, &usize)| {
            cell.clone() + &" ".repeat((width + 2).saturating_sub(cell.chars().count()))
        };
        row.as_ref().iter().zip(widths).map(pad).collect::<String>()
    };
    write(|out| rows.try_for_each(|row| writeln!(out, "{}", line(row).trim_end()))).map(drop)
}

/// A row of a two-column table.
pub fn row(label: &str, value: impl Display) -> [String; 2] {
    [label.to_owned(), value.to_string()]
}

/// A number with its thousands set apart.
pub fn count(number: impl TryInto<u64>) -> HumanCount {
    HumanCount(number.try_into().unwrap_or(u64::MAX))
}

/// A program and its arguments, as a shell must be given them.
pub fn command(program: &Path, arguments: &[OsString]) -> String {
    let words = [program].into_iter().chain(arguments.iter().map(Path::new));
    Vec::from_iter(words.map(quoted)).join(" ")
}

/// What a passed check has shown of its clocks.
pub fn compared(spec: &Spec, reached: &Coverage) -> String {
    if !spec.is_certified() {
        "strobed outputs equal the model's on the protocol".into()
    } else if reached.register_clocks == reached.tokens {
        "registers and strobed outputs equal the model's".into()
    } else {
        let sampled = count(reached.register_clocks);
        format!("strobed outputs equal the model's, and the registers on a sample of {sampled}")
    }
}

/// The cases that a check reached, as rows.
pub fn cases(spec: &Spec, reached: &Coverage) -> Vec<[String; 2]> {
    let (sums, zero_sums) = (count(reached.sums), count(reached.zero_sums));
    let mut rows = vec![
        row("sums", format_args!("{sums}, of them {zero_sums} zero")),
        row("top bits of sums", format_args!("{} of {}", reached.top_bits(), spec.bits())),
    ];
    if spec.makes_moves() {
        let heaps =
            format!("{} of {}", count(reached.heaps_moved_in(spec.heaps())), count(spec.heaps()));
        rows.extend([
            row("moves", count(reached.moves)),
            row("heaps moved in", heaps),
            row("empty boards", count(reached.empty_boards)),
            row("whole games", count(reached.sent.whole_games)),
            row("short boards", count(reached.sent.short_boards)),
            row("long boards", count(reached.sent.long_boards)),
        ]);
    }
    if spec.passes() > 1 {
        rows.push(row("changed replays", count(reached.sent.changed_boards)));
    }
    rows.push(row("idle clocks", count(reached.idle_clocks)));
    rows.push(row("resets", count(reached.resets)));
    rows
}

/// The same, as JSON.
pub fn cases_json(spec: &Spec, reached: &Coverage) -> serde_json::Value {
    let mut cases = serde_json::json!(reached);
    cases["top_bits"] = reached.top_bits().into();
    cases["heaps_moved_in"] = reached.heaps_moved_in(spec.heaps()).into();
    cases
}

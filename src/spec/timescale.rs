//! The argument of Verilog's `timescale` directive.

use crate::error::{Error, Result};

/// The power of ten, in femtoseconds, of a time that Verilog can name.
fn exponent(time: &str) -> Option<usize> {
    let units = ["fs", "ps", "ns", "us", "ms", "s"].iter();
    let mut times = units.flat_map(|unit| [1, 10, 100].map(|count| format!("{count}{unit}")));
    times.position(|known| known == time)
}

/// `text` without its spaces, if it is a timescale.
pub fn tidied(text: &str) -> Result<String> {
    let tidy = String::from_iter(text.split_whitespace());
    let cause = match tidy.split_once('/').map(|(unit, precision)| [unit, precision].map(exponent))
    {
        Some([Some(unit), Some(precision)]) if precision <= unit => return Ok(tidy),
        Some([Some(_), Some(_)]) => "has a precision that is coarser than its unit",
        _ => "is not two times, each 1, 10 or 100 of s, ms, us, ns, ps or fs",
    };
    let text = text.escape_debug();
    Err(Error::Input(format!("the timescale `{text}` {cause}: write it like 1ns/1ps")))
}

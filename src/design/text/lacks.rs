//! SystemVerilog that Yosys may not know, and what to write in its place.
//! It is looked for only once Yosys has failed, so a newer Yosys is never second-guessed.

use super::tokens::{self, Kind, Token};
use crate::design::sources::Sources;

/// A construct that is known by one of some words, and what works.
const WORDS: [(&str, &str); 10] = [
    ("import", "drop the import, and write the package before each of its names, like stones::ONE"),
    ("inside", "compare with == and ||"),
    ("return", "assign to the function's name"),
    ("break continue disable", "keep a flag such as `found`, and test it in the loop"),
    ("foreach", "write for (int i = 0; i < N; i++)"),
    ("while", "write a for loop with constant bounds"),
    ("property", "put it between `ifndef SYNTHESIS and `endif"),
    ("$error $fatal $warning $info", "put it between `ifndef SYNTHESIS and `endif"),
    ("interface modport", "give the module plain ports"),
    ("timeunit timeprecision", "write `timescale 1ns/1ps before the module"),
];

/// The construct that `tokens` begin with, and what works.
fn construct(tokens: &[Token]) -> Option<(String, &'static str)> {
    let (name, fix) = match tokens {
        [tick, open, ..] if tick.is("'") && open.is("{") => {
            ("assignment patterns, '{…}", "assign each element or member, in a loop if need be")
        }
        [name, tick, open, ..] if name.kind == Kind::Word && tick.is("'") && open.is("(") => {
            ("casts to a type", "assign without the cast, or cast to a width, like 4'(x)")
        }
        [first, second, ..] if first.is("unique priority") && second.is("if") => {
            ("unique if and priority if", "write a plain if")
        }
        [first, second, ..] if first.is("struct") && second.is("{") => {
            ("unpacked structs", "write struct packed")
        }
        [kind, rest @ ..] if kind.is("logic reg wire bit input output") && has_two_ranges(rest) => {
            ("packed arrays of words", "declare it like logic [B-1:0] heaps [N]")
        }
        [close, dot, ..] if close.is("]") && dot.is(".") => {
            ("members of an array's elements", "copy the element into a struct of its own first")
        }
        [word, ..] => {
            let (_, fix) = WORDS.iter().find(|(words, _)| word.is(words))?;
            return Some((format!("`{}`", word.text), fix));
        }
        [] => return None,
    };
    Some((name.into(), fix))
}

fn has_two_ranges(tokens: &[Token]) -> bool {
    let opens = |at: usize| tokens.get(at).is_some_and(|token| token.is("["));
    opens(0) && opens(tokens::bracket_length(tokens))
}

/// What lies behind an error like `core.sv:12: ERROR: …`. Where Yosys gives line 0, it names
/// the word.
pub fn behind(error: &str, sources: &Sources) -> Option<String> {
    let (file, rest) = error.split_once(':')?;
    let (line, cause) = rest.split_once(':')?;
    let (file, line, cause) = (sources.named(file)?, line.parse().ok()?, cause.to_lowercase());
    let tokens = tokens::of(&sources.files[file].text, file);
    let is_meant = |token: &Token| match line {
        0 => cause.split([' ', '`', '\\', '\'']).any(|word| word == token.text),
        _ => token.line == line,
    };
    (0..tokens.len()).filter(|&at| is_meant(&tokens[at])).find_map(|at| {
        let (name, fix) = construct(&tokens[at..])?;
        Some(format!("{}: this Yosys lacks {name}: {fix}", sources.place(&tokens[at])))
    })
}

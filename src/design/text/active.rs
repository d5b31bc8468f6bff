//! The tokens that synthesis sees, and the places where a simulator sees others.

use super::tokens::{self, Kind, Token};
use super::{DIFFERS, Remark};
use crate::design::sources::{ABSENT, Sources};
use crate::error::Result;
use std::collections::HashSet;

const YOSYS_MACROS: &str = "SYNTHESIS YOSYS";
const SIMULATOR_MACROS: &str =
    "VERILATOR verilator verilator3 VERILATOR_TIMING SYSTEMVERILOG __ICARUS__ __VAMS_ENABLE__";
/// Directives that take the rest of their line.
const WHOLE_LINE: &str = "`define `timescale `default_nettype `line `pragma `resetall";
const DEEPEST_INCLUDE: usize = 64;

/// An open `ifdef`.
struct Condition {
    holds: bool,
    was_taken: bool,
}

struct Reader<'a> {
    sources: &'a Sources,
    defined: HashSet<&'a str>,
    conditions: Vec<Condition>,
    is_translating: bool,
    tokens: Vec<Token<'a>>,
    remarks: Vec<Remark<'a>>,
}

/// With includes in their place, and macros left as they are.
pub fn tokens(sources: &Sources) -> Result<(Vec<Token<'_>>, Vec<Remark<'_>>)> {
    let mut reader = Reader {
        sources,
        defined: YOSYS_MACROS.split(' ').collect(),
        conditions: Vec::new(),
        is_translating: true,
        tokens: Vec::new(),
        remarks: Vec::new(),
    };
    (0..sources.given).try_for_each(|file| reader.read(file, 0))?;
    Ok((reader.tokens, reader.remarks))
}

impl<'a> Reader<'a> {
    fn is_active(&self) -> bool {
        self.conditions.iter().all(|condition| condition.holds)
    }

    fn read(&mut self, file: usize, depth: usize) -> Result<()> {
        let mut rest = tokens::with_comments(&self.sources.files[file].text, file).peekable();
        while let Some(token) = rest.next() {
            let next = rest.peek().copied().unwrap_or(token);
            if token.is(WHOLE_LINE) {
                if token.is("`define") && self.is_active() {
                    self.defined.insert(next.text);
                }
                let mut last_line = token.line;
                while let Some(part) = rest.next_if(|part| part.line <= last_line) {
                    last_line = part.line + usize::from(part.is("\\"));
                }
            } else if token.is("`ifdef `ifndef `elsif `undef `include") {
                rest.next();
                self.obey(token, next, depth)?;
            } else if token.is("`else `endif") {
                self.obey(token, token, depth)?;
            } else if self.is_active() && token.kind == Kind::Comment {
                self.heed(token);
            } else if self.is_active() && self.is_translating {
                self.tokens.push(token);
            }
        }
        Ok(())
    }

    fn obey(&mut self, directive: Token<'a>, argument: Token<'a>, depth: usize) -> Result<()> {
        let was_taken = directive.is("`elsif `else `endif")
            && self.conditions.pop().is_some_and(|closed| closed.was_taken);
        if directive.is("`ifdef `ifndef `elsif `else") {
            let differs = argument.is(YOSYS_MACROS) || argument.is(SIMULATOR_MACROS);
            if differs && !was_taken && self.is_active() {
                let (name, directive) = (argument.text, &directive.text[1..]);
                let remark = format!(
                    "{DIFFERS}: this {directive} tests {name}, which only some tools define"
                );
                self.remarks.push((argument, remark));
            }
            let is_met = directive.is("`else")
                || self.defined.contains(argument.text) != directive.is("`ifndef");
            let holds = is_met && !was_taken;
            self.conditions.push(Condition { holds, was_taken: was_taken || holds });
        } else if directive.is("`undef") && self.is_active() {
            self.defined.remove(argument.text);
        } else if directive.is("`include") && self.is_active() {
            let name = argument.text.trim_matches('"');
            if let Some(name) = name.strip_prefix(ABSENT).filter(|_| self.is_translating) {
                let cause = format!("\"{name}\" is not found: give its folder with -I");
                return Err(self.sources.refusal(&directive, &cause));
            }
            match self.sources.named(name) {
                Some(_) if depth == DEEPEST_INCLUDE => {
                    let cause = "this include never ends: guard the file with `ifndef";
                    return Err(self.sources.refusal(&directive, cause));
                }
                Some(file) => self.read(file, depth + 1)?,
                None => self.tokens.push(directive),
            }
        }
        Ok(())
    }

    /// A comment may be an order to synthesis.
    fn heed(&mut self, comment: Token<'a>) {
        let words = Vec::from_iter(comment.text[2..].split([' ', '\t', '\r', '\n', '*']));
        let mut words = words.into_iter().filter(|word| !word.is_empty());
        if !matches!(words.next(), Some("synopsys" | "synthesis" | "pragma")) {
            return;
        }
        for word in words {
            match word {
                "translate_on" => self.is_translating = true,
                "translate_off" => {
                    self.is_translating = false;
                    let remark = format!("{DIFFERS}: only synthesis obeys translate_off");
                    self.remarks.push((comment, remark));
                }
                "full_case" | "parallel_case" => {
                    self.remarks.push((comment, super::hazards::case_pragma(word)));
                }
                _ => {}
            }
        }
    }
}

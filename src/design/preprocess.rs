//! Follows `ifdef`, `include` and `translate_off`, to learn which modules the files define.

use super::sources::{ABSENT, Sources};
use super::tokens::{self, Kind, Token};
use crate::error::Result;
use std::collections::{HashMap, HashSet};

const DEEPEST_INCLUDE: usize = 64;

/// An open `ifdef`.
struct Condition {
    holds: bool,
    was_taken: bool,
}

struct Preprocessor<'a> {
    sources: &'a Sources,
    /// Each macro, with the macros that its text uses.
    macros: HashMap<&'a str, Vec<&'a str>>,
    conditions: Vec<Condition>,
    is_translating: bool,
    tokens: Vec<Token<'a>>,
}

/// The tokens that synthesis sees, with includes in their place and macros left as they are.
pub fn tokens(sources: &Sources) -> Result<Vec<Token<'_>>> {
    let mut preprocessor = Preprocessor {
        sources,
        macros: HashMap::from([("SYNTHESIS", Vec::new())]),
        conditions: Vec::new(),
        is_translating: true,
        tokens: Vec::new(),
    };
    (0..sources.given).try_for_each(|file| preprocessor.read(file, 0))?;
    Ok(preprocessor.tokens)
}

impl<'a> Preprocessor<'a> {
    fn is_active(&self) -> bool {
        self.conditions.iter().all(|condition| condition.holds)
    }

    fn read(&mut self, file: usize, depth: usize) -> Result<()> {
        let mut rest = tokens::with_comments(&self.sources.files[file].text, file).peekable();
        while let Some(token) = rest.next() {
            let next = rest.peek().copied().unwrap_or(token);
            if token.is("`define") {
                let (mut last_line, mut uses) = (token.line, Vec::new());
                while let Some(part) = rest.next_if(|part| part.line <= last_line) {
                    last_line = part.line + usize::from(part.is("\\"));
                    uses.extend(part.text.strip_prefix('`'));
                }
                self.define(next, uses)?;
            } else if token.is("`ifdef `ifndef `elsif `undef `include") {
                rest.next();
                self.obey(token, next, depth)?;
            } else if token.is("`else `endif") {
                self.obey(token, token, depth)?;
            } else if self.is_active() && token.kind == Kind::Comment {
                self.is_translating = token.translates().unwrap_or(self.is_translating);
            } else if self.is_active() && self.is_translating {
                self.tokens.push(token);
            }
        }
        Ok(())
    }

    /// Refuses a recursive macro, on which Icarus would take all the memory that there is.
    fn define(&mut self, name: Token<'a>, uses: Vec<&'a str>) -> Result<()> {
        if !self.is_active() {
            return Ok(());
        }
        let (mut pending, mut reached) = (uses.clone(), HashSet::new());
        self.macros.insert(name.text, uses);
        while let Some(used) = pending.pop() {
            if reached.insert(used) {
                pending.extend(self.macros.get(used).into_iter().flatten());
            }
        }
        let cause = format!("the macro {} uses itself, so it never ends: rename one", name.text);
        if reached.contains(name.text) { Err(self.sources.refusal(&name, &cause)) } else { Ok(()) }
    }

    fn obey(&mut self, directive: Token<'a>, argument: Token<'a>, depth: usize) -> Result<()> {
        let was_taken = directive.is("`elsif `else `endif")
            && self.conditions.pop().is_some_and(|closed| closed.was_taken);
        if directive.is("`ifdef `ifndef `elsif `else") {
            let is_met = directive.is("`else")
                || self.macros.contains_key(argument.text) != directive.is("`ifndef");
            let holds = is_met && !was_taken;
            self.conditions.push(Condition { holds, was_taken: was_taken || holds });
        } else if directive.is("`undef") && self.is_active() {
            self.macros.remove(argument.text);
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
}

//! Finding the line that a message should point to. Nothing here decides a verdict.

use super::sources::{ABSENT, Sources};
use super::tokens::{self, Token, bracket_length};
use crate::error::Error;
use itertools::Itertools;

/// The macros that some tools define and others do not.
const TOOL_MACROS: &str = "SYNTHESIS YOSYS VERILATOR verilator __ICARUS__ __slang__";
/// More would bury the message.
const MOST_PLACES: usize = 4;

impl Sources {
    /// Like `core.v:12`.
    pub fn place(&self, token: &Token) -> String {
        format!("{}:{}", self.files[token.file].path.display(), token.line)
    }

    pub fn refusal(&self, token: &Token, cause: &str) -> Error {
        Error::Input(format!("{}: {cause}", self.place(token)))
    }

    /// A tool's message, with the user's names for the files.
    pub fn in_own_names(&self, message: &str) -> String {
        self.files.iter().fold(message.replace(ABSENT, ""), |message, file| {
            let bare = message.replace(&format!("./{}", file.name), &file.name);
            bare.replace(&file.name, &file.path.to_string_lossy())
        })
    }

    /// The last file and line that a message in the user's names mentions. Yosys lists a cell's
    /// instances before the cell itself.
    pub fn place_in(&self, message: &str) -> Option<String> {
        let mentions = self.files.iter().filter_map(|file| {
            let path = format!("{}:", file.path.display());
            let (before, after) = message.rsplit_once(&path)?;
            let line = after.split(|c: char| !c.is_ascii_digit()).next()?;
            (!line.is_empty()).then(|| ((before.len() + path.len(), path.len()), path + line))
        });
        mentions.max().map(|(_, place)| place)
    }

    /// Where `module` first has `word`, or else where it begins.
    pub fn place_in_module(&self, module: &str, word: &str) -> Option<String> {
        let tokens = Vec::from_iter(self.tokens());
        let start =
            tokens.array_windows().position(|[it, name]| it.is("module") && name.text == module)?;
        let mut inside = tokens[start..].iter().take_while(|token| !token.is("endmodule"));
        Some(self.place(inside.find(|token| token.text == word).unwrap_or(&tokens[start])))
    }

    /// The first lines that seem to assign a signal like `core.heap[2]`.
    pub fn lines_assigning(&self, signal: &str) -> Vec<String> {
        let name = signal.rsplit('.').next().and_then(|name| name.split('[').next());
        let tokens = Vec::from_iter(self.tokens());
        let is_assigned = |&at: &usize| {
            let mut rest = &tokens[at + 1..];
            while rest.first().is_some_and(|token| token.is("[")) {
                rest = &rest[bracket_length(rest)..];
            }
            rest.first().is_some_and(|token| token.is("= <="))
        };
        let named = (0..tokens.len()).filter(|&at| Some(tokens[at].text) == name);
        let places = named.filter(is_assigned).map(|at| self.place(&tokens[at]));
        places.dedup().take(MOST_PLACES).collect()
    }

    /// The first lines that a simulator and synthesis may treat differently, each with its reason.
    pub fn tool_dependent_lines(&self) -> Vec<String> {
        let files = self.files.iter().enumerate();
        let tokens = Vec::from_iter(files.flat_map(|(at, it)| tokens::with_comments(&it.text, at)));
        let remark = |[token, next, third]: &[Token; 3]| {
            let why = if token.is("`ifdef `ifndef `elsif") && next.is(TOOL_MACROS) {
                format!("only some tools define {}", next.text)
            } else if token.translates() == Some(false) {
                "only synthesis obeys translate_off".into()
            } else if token.is("@") && next.is("(") && !third.is("* posedge negedge") {
                "a simulator runs this block only when its list changes: write @* or always_comb"
                    .into()
            } else if token.is("#") && next.kind == tokens::Kind::Number {
                "synthesis ignores this delay".into()
            } else {
                return None;
            };
            Some(format!("{}: {why}", self.place(token)))
        };
        tokens.array_windows().filter_map(remark).take(MOST_PLACES).collect()
    }
}

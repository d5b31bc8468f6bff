//! Verilog as a list of tokens. What they mean is left to slang and the simulators.

use regex::regex;
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A name or a keyword, or the name of a system task.
    Word,
    /// A directive or a macro, with its backtick.
    Directive,
    /// A number, or the part of one from its `'` on.
    Number,
    /// With its quotes.
    String,
    Comment,
    Symbol,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    /// The number of its file, its line, and its first byte in the file.
    pub file: usize,
    pub line: usize,
    pub start: usize,
}

const LONG_SYMBOLS: [&str; 15] =
    ["===", "!==", "<<=", ">>=", "==", "!=", "<=", ">=", "+=", "-=", "|=", "&=", "^=", "++", "--"];

impl Token<'_> {
    pub fn span(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    /// Whether it is one of `words`, which spaces separate.
    pub fn is(&self, words: &str) -> bool {
        words.split(' ').any(|word| word == self.text)
    }

    /// For a comment that tells synthesis to stop or to go on reading: whether it goes on.
    pub fn translates(&self) -> Option<bool> {
        let pragma =
            regex!(r"^[/*\s]+(?:synopsys|synthesis|pragma)[/*\s]+translate_(on|off)([/*\s]|$)");
        (self.kind == Kind::Comment).then(|| Some(&pragma.captures(self.text)?[1] == "on"))?
    }

    /// +1 for an opening bracket of any kind, and -1 for a closing one.
    pub fn nesting(&self) -> isize {
        isize::from(self.is("( [ {")) - isize::from(self.is(") ] }"))
    }
}

/// The kind and length of the token that `text` begins with.
fn first(text: &str) -> (Kind, usize) {
    let from = |start: usize, belongs: fn(char) -> bool| {
        text[start..].find(|c| !belongs(c)).map_or(text.len(), |end| start + end)
    };
    let in_word = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '$';
    match text.as_bytes() {
        [b'/', b'/', ..] => (Kind::Comment, from(2, |c| c != '\n')),
        [b'/', b'*', ..] => (Kind::Comment, text[2..].find("*/").map_or(text.len(), |at| at + 4)),
        [b'"', ..] => {
            let mut escaped = false;
            let end = text[1..].find(|c| {
                let ends = !escaped && (c == '"' || c == '\n');
                escaped = !escaped && c == '\\';
                ends
            });
            (Kind::String, end.map_or(text.len(), |at| at + 2))
        }
        [b'\\', b'!'..=b'~', ..] => (Kind::Word, from(1, |c| !c.is_whitespace())),
        [b'`', b'"', ..] => (Kind::Symbol, 2),
        [b'`', ..] => (Kind::Directive, from(1, in_word)),
        [b'0'..=b'9', ..] => (Kind::Number, from(1, in_word)),
        [b'\'', ..] => (Kind::Number, from(1, |c| c.is_ascii_alphanumeric() || "_?".contains(c))),
        _ if text.starts_with(in_word) => (Kind::Word, from(1, in_word)),
        _ => {
            let long = LONG_SYMBOLS.iter().find(|symbol| text.starts_with(**symbol));
            (Kind::Symbol, long.map_or(text.ceil_char_boundary(1), |symbol| symbol.len()))
        }
    }
}

pub fn with_comments(text: &str, file: usize) -> impl Iterator<Item = Token<'_>> {
    let (mut counted, mut end, mut line) = (0, 0, 1);
    std::iter::from_fn(move || {
        let start = end + text[end..].find(|c: char| !c.is_whitespace())?;
        let (kind, length) = first(&text[start..]);
        line += text[counted..start].matches('\n').count();
        (counted, end) = (start, start + length);
        Some(Token { kind, text: &text[start..end], file, line, start })
    })
}

pub fn of(text: &str, file: usize) -> Vec<Token<'_>> {
    with_comments(text, file).filter(|token| token.kind != Kind::Comment).collect()
}

/// How many tokens reach from the first to the one that closes it; 1 if it opens nothing.
pub fn group_length(tokens: &[Token], nesting: impl Fn(&Token) -> isize) -> usize {
    let mut depth = 0;
    let closing = tokens.iter().position(|token| {
        depth += nesting(token);
        depth <= 0
    });
    closing.map_or(tokens.len(), |at| at + 1)
}

/// The same, for brackets.
pub fn bracket_length(tokens: &[Token]) -> usize {
    group_length(tokens, |token| token.nesting())
}

/// How many tokens reach to the first that is `last`.
pub fn length_through(tokens: &[Token], last: &str) -> usize {
    tokens.iter().position(|token| token.is(last)).map_or(tokens.len(), |at| at + 1)
}

/// As many spaces and lines as `text` has bytes and lines.
pub fn blank(text: &str) -> String {
    text.bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }).collect()
}

/// `text` with each span replaced. The spans do not overlap.
pub fn edited(text: &str, mut edits: Vec<(Range<usize>, String)>) -> String {
    edits.sort_by_key(|(span, _)| span.start);
    let (mut result, mut copied) = (String::new(), 0);
    for (span, new) in edits {
        result.extend([&text[copied..span.start], &new]);
        copied = span.end;
    }
    result + &text[copied..]
}

//! One clock's input to a core, and its written form.

use crate::error::Error;
use std::fmt;
use std::str::FromStr;

/// Which of `tok_row`, `tok_sep` and `tok_reset` are high. The first two never are together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Kind {
    Idle = 0b000,
    Row = 0b001,
    Sep = 0b010,
    Reset = 0b100,
    #[strum(serialize = "reset+row")]
    ResetWithRow = 0b101,
    #[strum(serialize = "reset+sep")]
    ResetWithSep = 0b110,
}

/// What a core's token port carries in one clock.
///
/// In text a number is a row; the other tokens are `sep`, `reset`, `idle`, `reset+row` and
/// `reset+sep`, each with an optional `:data` for what `tok_data` holds meanwhile.
///
/// ```
/// use nimhdl::Token;
/// assert_eq!("6".parse::<Token>()?, Token::row(6));
/// assert_eq!("sep".parse::<Token>()?, Token::SEP);
/// # Ok::<(), nimhdl::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    pub(crate) kind: Kind,
    pub(crate) data: u64,
}

impl Token {
    /// A clock with no token.
    pub const IDLE: Self = Self::new(Kind::Idle, 0);
    /// The end of a pass over the heaps.
    pub const SEP: Self = Self::new(Kind::Sep, 0);
    /// Starts afresh.
    pub const RESET: Self = Self::new(Kind::Reset, 0);

    /// The next heap.
    pub const fn row(heap: u64) -> Self {
        Self::new(Kind::Row, heap)
    }

    pub(crate) const fn new(kind: Kind, data: u64) -> Self {
        Self { kind, data }
    }

    /// `{tok_reset, tok_sep, tok_row}`.
    pub(crate) fn flags(self) -> u64 {
        self.kind as u64
    }

    pub(crate) fn resets(self) -> bool {
        self.flags() & Kind::Reset as u64 != 0
    }

    /// A stream as `--tokens` takes it.
    pub(crate) fn join(tokens: &[Self]) -> String {
        Vec::from_iter(tokens.iter().map(Self::to_string)).join(" ")
    }
}

impl fmt::Display for Token {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self.kind, self.data) {
            (Kind::Row, heap) => write!(f, "{heap}"),
            (kind, 0) => write!(f, "{kind}"),
            (kind, data) => write!(f, "{kind}:{data}"),
        }
    }
}

impl FromStr for Token {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let (word, data) = match text.split_once(':') {
            Some(parts) => parts,
            None if text.starts_with(|c: char| c.is_ascii_digit()) => ("row", text),
            None if text.eq_ignore_ascii_case("row") => ("row", ""),
            None => (text, "0"),
        };
        match (word.parse(), data.parse()) {
            (Ok(kind), Ok(data)) => Ok(Self::new(kind, data)),
            _ => Err(Error::Input(format!(
                "`{}` is no token: write a heap as a whole number from 0 to 2^B - 1, \
                 or sep, reset, idle or idle:<data>",
                text.escape_debug()
            ))),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_token_reads_back_as_it_was_written() {
        use Kind::*;
        for kind in [Idle, Row, Sep, Reset, ResetWithRow, ResetWithSep] {
            for data in [0, 5, u64::MAX] {
                let token = Token::new(kind, data);
                assert_eq!(token.to_string().parse::<Token>().unwrap(), token);
            }
        }
    }

    #[test]
    fn near_misses_are_refused() {
        for text in ["", "-1", "3x", "row", "idle:", "seb", "18446744073709551616"] {
            assert!(text.parse::<Token>().is_err(), "{text}");
        }
    }
}

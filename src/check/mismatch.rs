//! A stream on which a core differs from its model, cut down to what matters.

use crate::error::Error;
use crate::interface::Difference;
use crate::nim::{Kind, Token};

/// More would fill the screen, and hardly fit on a command line.
const MOST_TOKENS_SHOWN: usize = 4200;

#[derive(Debug, thiserror::Error)]
#[error("on clock {}, {difference}", self.clock())]
pub struct Mismatch {
    /// From power-up to the clock of the difference.
    pub tokens: Vec<Token>,
    pub difference: Difference,
}

impl Mismatch {
    pub fn new(tokens: &[Token], difference: Difference) -> Self {
        Self { tokens: tokens.to_vec(), difference }
    }

    /// Counted from 0.
    pub fn clock(&self) -> usize {
        self.tokens.len() - 1
    }

    /// The stream as a flag, or its end if it is very long.
    pub fn tokens_flag(&self) -> String {
        match self.tokens.len().saturating_sub(MOST_TOKENS_SHOWN) {
            0 => format!("--tokens \"{}\"", Token::join(&self.tokens)),
            cut => format!("({cut} tokens, then) {}", Token::join(&self.tokens[cut..])),
        }
    }
}

impl From<Mismatch> for Error {
    fn from(mismatch: Mismatch) -> Self {
        Self::Failed(format!(
            "the circuit differs from the model, which is a fault in nimhdl; nothing was written\n  \
             {mismatch}\n  replay it with sim {}",
            mismatch.tokens_flag()
        ))
    }
}

/// Drops history, idle clocks and junk data for as long as `replay` still finds a difference.
pub fn shrink(
    mut found: Mismatch,
    mut replay: impl FnMut(&[Token]) -> Option<Mismatch>,
) -> Mismatch {
    let tokens = &found.tokens;
    let starts_after = |ends: fn(Token) -> bool, most| {
        let starts = (1..tokens.len()).rev();
        starts.filter(move |&start| ends(tokens[start - 1])).take(most)
    };
    let mut starts: Vec<_> = starts_after(|token| token.kind == Kind::Sep, 6).collect();
    starts.extend(starts_after(Token::resets, 2));
    starts.sort_unstable();
    // A core with no initial values still needs a reset in front.
    let from = |&start: &usize| {
        let (history, rest) = tokens.split_at(start);
        let was_reset = history.iter().any(|token| token.resets());
        replay(rest).or_else(|| was_reset.then(|| replay(&[&[Token::RESET], rest].concat()))?)
    };
    if let Some(shorter) = starts.iter().rev().find_map(from) {
        found = shorter;
    }
    // Idle clocks at the end drain a pipeline.
    let busy_end = found.tokens.iter().rposition(|token| token.kind != Kind::Idle);
    let (busy, draining) = found.tokens.split_at(busy_end.unwrap_or(0));
    let busy = busy.iter().filter(|token| token.kind != Kind::Idle);
    let packed: Vec<_> = busy.chain(draining).copied().collect();
    found = replay(&packed).unwrap_or(found);
    let clean =
        |&token: &Token| if token.kind == Kind::Row { token } else { Token::new(token.kind, 0) };
    replay(&Vec::from_iter(found.tokens.iter().map(clean))).unwrap_or(found)
}

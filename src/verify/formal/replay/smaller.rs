//! A failing stream with fewer stones, which is easier to follow by hand.

use crate::check::Mismatch;
use crate::nim::{Kind, Token};

#[derive(Clone, Copy, PartialEq)]
enum Rows {
    All,
    /// This heap, in every pass.
    OfHeap(usize),
    OnClock(usize),
}

/// Each token, with the number of rows that came before it in its pass.
pub fn with_heap_numbers(
    tokens: impl Iterator<Item = Token>,
) -> impl Iterator<Item = (Token, usize)> {
    tokens.scan(0, |rows, token| {
        let heap = *rows;
        *rows = match token.kind {
            Kind::Row => heap + 1,
            Kind::Idle => heap,
            _ => 0,
        };
        Some((token, heap))
    })
}

fn changed(tokens: &[Token], rows: Rows, change: impl Fn(u64) -> u64) -> Vec<Token> {
    let edit = |(clock, (token, heap)): (usize, (Token, usize))| {
        let is_meant = [Rows::All, Rows::OfHeap(heap), Rows::OnClock(clock)].contains(&rows);
        if is_meant { Token::new(token.kind, change(token.data)) } else { token }
    };
    with_heap_numbers(tokens.iter().copied()).enumerate().map(edit).collect()
}

/// Takes stones away for as long as `replay` still finds a difference, in at most `tries` replays.
pub fn with_fewer_stones(
    mut found: Mismatch,
    mut tries: usize,
    replay: impl Fn(&[Token]) -> Option<Mismatch>,
) -> Mismatch {
    loop {
        let before = found.tokens.clone();
        let all = before.iter().fold(0, |all, token| all | token.data);
        let Some(top_bit) = all.checked_ilog2() else { return found };
        let some = (0..before.len()).flat_map(|at| [Rows::OfHeap(at), Rows::OnClock(at)]);
        for rows in [Rows::All].into_iter().chain(some) {
            // Empty it, halve it, or clear one bit.
            let masks = (0..=top_bit).rev().map(|bit| (0, !(1 << bit)));
            for (shift, mask) in [(0, 0), (1, u64::MAX)].into_iter().chain(masks) {
                if tries == 0 {
                    return found;
                }
                let fewer = changed(&found.tokens, rows, |size| size >> shift & mask);
                if fewer != found.tokens {
                    tries -= 1;
                    found = replay(&fewer).unwrap_or(found);
                }
            }
        }
        if found.tokens == before {
            return found;
        }
    }
}

//! A failing stream with fewer stones, which is easier to follow by hand.

use crate::check::Mismatch;
use crate::nim::{Kind, Token};

#[derive(Clone, Copy)]
enum Rows {
    All,
    /// This heap, in every pass.
    OfHeap(usize),
    OnClock(usize),
}

fn changed(tokens: &[Token], rows: Rows, change: impl Fn(u64) -> u64) -> Vec<Token> {
    let mut next_heap = 0;
    let edit = |(clock, &token): (usize, &Token)| {
        let is_meant = match rows {
            Rows::All => true,
            Rows::OfHeap(heap) => heap == next_heap,
            Rows::OnClock(meant) => meant == clock,
        };
        next_heap = match token.kind {
            Kind::Row => next_heap + 1,
            Kind::Idle => next_heap,
            _ => 0,
        };
        if is_meant { Token::new(token.kind, change(token.data)) } else { token }
    };
    tokens.iter().enumerate().map(edit).collect()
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

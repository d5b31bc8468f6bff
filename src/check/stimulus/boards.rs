//! Boards that reach the cases which uniform random ones almost never do.

use crate::nim::nim_sum;
use fastrand::Rng;

fn bits(largest: u64) -> u32 {
    largest.ilog2() + 1
}

/// Board `number` in the list of all.
pub fn numbered(board: &mut [u64], mut number: u64, largest: u64) {
    for heap in board {
        *heap = number & largest;
        number = number.rotate_right(bits(largest));
    }
}

fn one_bit(rng: &mut Rng, largest: u64) -> u64 {
    1 << rng.u32(..bits(largest))
}

/// A heap that is not empty, often with a long borrow or few bits.
#[inline]
fn nonempty(rng: &mut Rng, largest: u64) -> u64 {
    let choice = rng.u32(..4 * bits(largest));
    let bit = 1 << (choice / 4);
    let (above, below) = (!(bit - 1), bit - 1);
    bit | rng.u64(..) & largest & [0, above, below, !0][choice as usize % 4]
}

fn scatter(board: &mut [u64], rng: &mut Rng, largest: u64, heaps: usize) {
    for _ in 0..heaps {
        board[rng.usize(..board.len())] = nonempty(rng, largest);
    }
}

/// Cuts each word of `noise` into as many heaps as it holds.
fn fill(board: &mut [u64], largest: u64, mut noise: impl FnMut() -> u64) {
    for heaps in board.chunks_mut((64 / bits(largest)) as usize) {
        numbered(heaps, noise(), largest);
    }
}

fn background(board: &mut [u64], rng: &mut Rng, largest: u64) {
    let (kind, few) = (rng.u8(..8), rng.usize(..4));
    match kind {
        0..=2 => fill(board, largest, || rng.u64(..)),
        3 => fill(board, largest, || rng.u64(..) & rng.u64(..) & rng.u64(..)),
        // Single stones, and hardly a larger heap: where misère play differs.
        4 => fill(board, 1, || rng.u64(..)),
        5 => board.fill(nonempty(rng, largest)),
        _ => board.fill(0),
    }
    scatter(board, rng, largest, few);
}

pub fn aimed(board: &mut [u64], rng: &mut Rng, largest: u64) {
    // Drawn first, so that the processor knows the way by the time it branches.
    let heap = rng.usize(..board.len());
    let later = (heap + 1 < board.len()).then(|| rng.usize(heap + 1..board.len()));
    let (aim, bit) = (rng.u8(..16), one_bit(rng, largest));
    background(board, rng, largest);
    match (aim, later) {
        // A winning move in `heap`, on one chosen bit.
        (0..=6, _) => {
            board[..heap].iter_mut().for_each(|earlier| *earlier &= !bit);
            board[heap] |= bit;
            let spoilt = (nim_sum(board) ^ bit) & !(bit - 1);
            board[later.unwrap_or(heap)] ^= spoilt;
        }
        // A sum of zero, with the fallback move in `heap`.
        (7..=10, Some(later)) => {
            board[..heap].fill(0);
            board[heap] = nonempty(rng, largest);
            board[later] ^= nim_sum(board);
        }
        (7..=11, _) => board[heap] ^= nim_sum(board),
        (12, _) => board.fill(0),
        _ => {}
    }
}

/// The start of a game that ends within a few moves.
pub fn short_game(board: &mut [u64], rng: &mut Rng, largest: u64) {
    board.fill(0);
    let heaps = rng.usize(1..=5);
    scatter(board, rng, largest, heaps);
}

pub fn random_move(board: &mut [u64], rng: &mut Rng) {
    let playable = board.iter().filter(|&&heap| heap > 0).count();
    let mut heaps = board.iter_mut().filter(|heap| **heap > 0);
    if let Some(heap) = heaps.nth(rng.usize(..playable.max(1))) {
        *heap = rng.u64(..*heap) >> rng.u32(..8);
    }
}

/// Makes the board another one.
pub fn change(board: &mut [u64], rng: &mut Rng, largest: u64) {
    board[rng.usize(..board.len())] ^= nonempty(rng, largest);
}

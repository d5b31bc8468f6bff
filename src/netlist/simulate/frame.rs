//! The words of many lanes, and their transposition into one bit of every lane per word.

use crate::nim::Token;
use multiversion::multiversion;
use std::array::from_fn;
use std::hint::black_box;
use std::iter::zip;

/// The words in a cache line, and in the widest vector.
pub(super) const LINE: usize = 8;

/// One bit of each of `64 * W` lanes.
pub type Plane<const W: usize> = [u64; W];

/// Where a bus lies in a lane's words. It never straddles two.
#[derive(Clone, Copy, Debug, Default)]
pub struct Field {
    word: usize,
    shift: u32,
    /// Its bits within the word.
    mask: u64,
}

impl Field {
    /// The next free place for `width` bits, from 1 to 64, after `previous`.
    pub(super) fn after(previous: Option<&Self>, width: usize) -> Self {
        let free = previous.map_or(0, |field| 64 * field.word + field.end());
        let fits = free % 64 + width <= 64;
        let start = if fits { free } else { free.next_multiple_of(64) };
        let shift = start as u32 % 64;
        Self { word: start / 64, shift, mask: u64::MAX >> (64 - width) << shift }
    }

    pub(super) fn width(self) -> usize {
        self.mask.count_ones() as usize
    }

    /// The bit after its last.
    fn end(self) -> usize {
        64 - self.mask.leading_zeros() as usize
    }
}

/// One word of each lane: lane l's is `rows[l / W][l % W]`. Transposed, each row is a plane.
#[derive(Clone)]
#[repr(align(64))]
struct Square<const W: usize> {
    rows: [Plane<W>; 64],
    /// Without it, one lane's words would all compete for the same set of the cache.
    _stagger: u8,
}

/// Some fields for each of `64 * W` lanes.
#[derive(Clone)]
pub struct Frame<const W: usize>(Vec<Square<W>>);

impl<const W: usize> Frame<W> {
    /// All zero.
    pub fn new(fields: &[Field]) -> Self {
        let words = fields.last().map_or(0, |field| field.word + 1);
        Self(vec![Square { rows: [[0; W]; 64], _stagger: 0 }; words])
    }

    pub(super) fn clear(&mut self) {
        self.0.iter_mut().for_each(|square| square.rows = [[0; W]; 64]);
    }

    #[inline]
    pub fn get(&self, field: Field, lane: usize) -> u64 {
        (self.0[field.word].rows.as_flattened()[lane] & field.mask) >> field.shift
    }

    /// In a frame of inputs: three flags and the data, which takes a second word if it must.
    #[inline]
    pub fn set_tokens<const LANES: usize>(&mut self, first_lane: usize, tokens: &[Token; LANES]) {
        let words = [tokens.map(|it| it.flags() | it.data << 3), tokens.map(|it| it.data)];
        for (square, words) in zip(&mut self.0, words) {
            square.rows.as_flattened_mut()[first_lane..][..LANES].copy_from_slice(&words);
        }
    }

    /// Writes the bits of `fields` to consecutive planes, and is left with junk.
    pub(super) fn drain_into(&mut self, fields: &[Field], mut planes: &mut [Plane<W>]) {
        for (square, bits) in zip(&mut self.0, bits_by_word(fields)) {
            to_planes(square, bits);
            let (filled, rest) = planes.split_at_mut(bits);
            filled.copy_from_slice(&square.rows[..bits]);
            planes = rest;
        }
    }

    /// Takes the bits of `fields` from consecutive planes. The rest of each word is junk.
    pub(super) fn fill_from(&mut self, fields: &[Field], mut planes: &[Plane<W>]) {
        for (square, bits) in zip(&mut self.0, bits_by_word(fields)) {
            let (taken, rest) = planes.split_at(bits);
            square.rows[..bits].copy_from_slice(taken);
            to_words(square, bits);
            planes = rest;
        }
    }
}

/// How many bits of each word the fields take. They are its lowest.
fn bits_by_word(fields: &[Field]) -> impl Iterator<Item = usize> {
    fields.chunk_by(|a, b| a.word == b.word).map(|word| word[word.len() - 1].end())
}

/// Transposes as far as the first `bits` planes need it.
#[multiversion(targets("x86_64+avx512f+avx512vl", "x86_64+avx2"))]
fn to_planes<const W: usize>(square: &mut Square<W>, bits: usize) {
    swap_corners::<W, 32>(&mut square.rows, bits);
    swap_corners::<W, 16>(&mut square.rows, bits);
    swap_corners::<W, 8>(&mut square.rows, bits);
    swap_corners::<W, 4>(&mut square.rows, bits);
    swap_corners::<W, 2>(&mut square.rows, bits);
    swap_corners::<W, 1>(&mut square.rows, bits);
}

/// Undoes `to_planes`.
#[multiversion(targets("x86_64+avx512f+avx512vl", "x86_64+avx2"))]
fn to_words<const W: usize>(square: &mut Square<W>, bits: usize) {
    swap_corners::<W, 1>(&mut square.rows, bits);
    swap_corners::<W, 2>(&mut square.rows, bits);
    swap_corners::<W, 4>(&mut square.rows, bits);
    swap_corners::<W, 8>(&mut square.rows, bits);
    swap_corners::<W, 16>(&mut square.rows, bits);
    swap_corners::<W, 32>(&mut square.rows, bits);
}

/// In every tile of `2 * SIDE` rows and columns that reaches into the first `bits` rows, swaps the
/// two corners off the diagonal. Without `black_box` the compiler would vectorise across tiles,
/// with slow gathers.
#[inline(always)]
fn swap_corners<const W: usize, const SIDE: usize>(rows: &mut [Plane<W>; 64], bits: usize) {
    let rows = &mut rows[..bits.next_multiple_of(LINE.max(2 * SIDE))];
    let low_columns = u64::MAX / ((1 << SIDE) + 1);
    if SIDE * W < LINE {
        // Several tiles share a vector, so bits move between its words.
        let is_upper = |word: usize| word & (SIDE * W) == 0;
        for line in rows.as_flattened_mut().as_chunks_mut::<LINE>().0 {
            black_box(());
            *line = from_fn(|word| {
                let (kept, turn) =
                    if is_upper(word) { (low_columns, SIDE) } else { (!low_columns, 64 - SIDE) };
                line[word] & kept | line[word ^ (SIDE * W)].rotate_left(turn as u32) & !kept
            });
        }
        return;
    }
    for tile in rows.chunks_exact_mut(2 * SIDE) {
        black_box(());
        let (upper, lower) = tile.as_flattened_mut().split_at_mut(SIDE * W);
        for (a, b) in upper.iter_mut().zip(lower) {
            let differing = (*a >> SIDE ^ *b) & low_columns;
            *a ^= differing << SIDE;
            *b ^= differing;
        }
    }
}

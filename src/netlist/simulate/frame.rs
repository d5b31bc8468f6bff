//! The words of many lanes, and their transposition into one bit of every lane per word.

use multiversion::multiversion;
use std::array::from_fn;
use std::hint::black_box;
use std::iter::zip;
use std::ops::Range;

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
        let free = previous.map_or(0, |field| 64 * field.word + field.rows().end);
        let fits = free % 64 + width <= 64;
        let start = if fits { free } else { free.next_multiple_of(64) };
        let shift = start as u32 % 64;
        Self { word: start / 64, shift, mask: u64::MAX >> (64 - width) << shift }
    }

    pub(super) fn width(self) -> usize {
        self.mask.count_ones() as usize
    }

    fn rows(self) -> Range<usize> {
        self.shift as usize..64 - self.mask.leading_zeros() as usize
    }

    /// Sets it in one lane's words.
    #[inline]
    pub fn set(self, words: &mut [u64], value: u64) {
        words[self.word] = words[self.word] & !self.mask | value << self.shift & self.mask;
    }
}

/// One word of each lane: lane l's is `rows[l / W][l % W]`. Transposed, each row is a plane.
#[derive(Clone, PartialEq)]
#[repr(align(64))]
struct Square<const W: usize> {
    rows: [Plane<W>; 64],
    /// Without it, one lane's words would all compete for the same set of the cache.
    _stagger: u8,
}

/// Some fields for each of `64 * W` lanes.
#[derive(Clone, PartialEq)]
pub struct Frame<const W: usize>(Vec<Square<W>>);

impl<const W: usize> Frame<W> {
    /// All zero.
    pub fn new(fields: &[Field]) -> Self {
        let words = fields.last().map_or(0, |field| field.word + 1);
        Self(vec![Square { rows: [[0; W]; 64], _stagger: 0 }; words])
    }

    pub fn words_per_lane(&self) -> usize {
        self.0.len()
    }

    #[inline]
    pub fn get(&self, field: Field, lane: usize) -> u64 {
        (self.0[field.word].rows.as_flattened()[lane] & field.mask) >> field.shift
    }

    #[inline]
    pub fn set_lane(&mut self, lane: usize, words: &[u64]) {
        for (square, &word) in zip(&mut self.0, words) {
            square.rows.as_flattened_mut()[lane] = word;
        }
    }

    /// A field's values in the first `lanes`, added up.
    pub fn total(&self, field: Field, lanes: usize) -> u64 {
        let words = &self.0[field.word].rows.as_flattened()[..lanes];
        words.iter().map(|word| (word & field.mask) >> field.shift).sum()
    }

    /// Writes the bits of `fields` to consecutive planes, and is left with junk.
    pub(super) fn drain_into(&mut self, fields: &[Field], mut planes: &mut [Plane<W>]) {
        self.0.iter_mut().for_each(transpose);
        for field in fields {
            let rows = &self.0[field.word].rows[field.rows()];
            let (filled, rest) = planes.split_at_mut(rows.len());
            filled.copy_from_slice(rows);
            planes = rest;
        }
    }

    /// Takes the bits of `fields` from consecutive planes. The gaps between fields become zero, so
    /// that whole frames can be compared.
    pub(super) fn fill_from(&mut self, fields: &[Field], mut planes: &[Plane<W>]) {
        for (square, fields) in zip(&mut self.0, fields.chunk_by(|a, b| a.word == b.word)) {
            let (taken, rest) = planes.split_at(fields[fields.len() - 1].rows().end);
            let (used, gap) = square.rows.split_at_mut(taken.len());
            used.copy_from_slice(taken);
            gap.fill([0; W]);
            transpose(square);
            planes = rest;
        }
    }
}

/// Turns words into planes, and planes back into words.
#[multiversion(targets("x86_64+avx512f+avx512vl", "x86_64+avx2"))]
fn transpose<const W: usize>(square: &mut Square<W>) {
    swap_corners::<W, 32>(&mut square.rows);
    swap_corners::<W, 16>(&mut square.rows);
    swap_corners::<W, 8>(&mut square.rows);
    swap_corners::<W, 4>(&mut square.rows);
    swap_corners::<W, 2>(&mut square.rows);
    swap_corners::<W, 1>(&mut square.rows);
}

/// In every tile of `2 * SIDE` rows and columns, swaps the two corners off the diagonal. Without
/// `black_box` the compiler would vectorise across tiles, with slow gathers.
#[inline(always)]
fn swap_corners<const W: usize, const SIDE: usize>(rows: &mut [Plane<W>; 64]) {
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

//! Endless seeded token streams: boards and games, with idle clocks, resets and breaches.

pub mod boards;

use crate::model::decide;
use crate::nim::{Decision, Kind, Rules, Token};
use crate::spec::Spec;
use fastrand::Rng;
use std::ops::Range;

/// Summary has no N; its passes are about this long.
const SUMMARY_ROWS: usize = 3;

/// A longer board is empty but for a window of this many heaps, which lies anywhere in it.
const MOST_KEPT_HEAPS: usize = 1 << 16;

/// What a stream has sent in full.
#[derive(Clone, Copy, Debug, Default, PartialEq, derive_more::AddAssign, serde::Serialize)]
pub struct Tally {
    pub short_boards: u64,
    pub long_boards: u64,
    /// Second passes that differ from the first.
    pub changed_boards: u64,
    pub whole_games: u64,
    /// Boards played from the list of all.
    pub listed_boards: u64,
}

/// Rows of the board, and junk if there are more than N, and the token after them.
#[derive(Clone, Copy)]
struct Pass {
    rows: usize,
    end: Kind,
}

pub struct Stream {
    rng: Rng,
    largest: u64,
    rules: Rules,
    passes: usize,
    heaps: usize,
    /// The heaps from number `window` on.
    board: Vec<u64>,
    window: usize,
    /// The boards still to be played before any random one, by their number.
    listed: Range<u64>,
    pass: Pass,
    sent: usize,
    passes_left: usize,
    /// Idle clocks come about one and a half times this far apart, if at all.
    idle_spacing: Option<usize>,
    /// The tokens before the next one.
    until_idle: usize,
    in_game: bool,
    breached: bool,
    opens_with_reset: bool,
    /// What will have been sent once this board is.
    promised: Tally,
    pub sent_in_full: Tally,
}

impl Stream {
    /// Stream `number` of the family that `seed` picks.
    pub fn new(spec: &Spec, seed: u64, number: u64) -> Self {
        let mut stream = Self {
            rng: Rng::with_seed(Rng::with_seed(seed).u64(..) ^ Rng::with_seed(!number).u64(..)),
            largest: spec.largest_heap(),
            rules: spec.rules(),
            passes: spec.passes(),
            heaps: Self::rows_per_board(spec),
            board: vec![0; Self::kept_heaps(spec)],
            window: 0,
            listed: 0..0,
            pass: Pass { rows: 0, end: Kind::Sep },
            sent: 0,
            passes_left: 0,
            idle_spacing: None,
            until_idle: usize::MAX,
            in_game: false,
            breached: false,
            opens_with_reset: spec.needs_reset(),
            promised: Tally::default(),
            sent_in_full: Tally::default(),
        };
        stream.open();
        stream
    }

    fn open(&mut self) {
        match self.opens_with_reset {
            true => self.pass = Pass { rows: 0, end: Kind::Reset },
            false => self.next_board(),
        }
    }

    /// Plays the boards with these numbers first, cleanly. Heap 0 is a number's lowest B bits.
    pub fn starting_with(mut self, listed: Range<u64>) -> Self {
        if !listed.is_empty() {
            (self.listed, self.promised) = (listed, Tally::default());
            (self.in_game, self.breached) = (false, false);
            self.open();
        }
        self
    }

    pub fn rows_per_board(spec: &Spec) -> usize {
        if spec.makes_moves() { spec.heaps() } else { SUMMARY_ROWS }
    }

    /// Without idle clocks.
    pub fn tokens_per_decision(spec: &Spec) -> usize {
        spec.passes() * (Self::rows_per_board(spec) + 1)
    }

    pub(super) fn kept_heaps(spec: &Spec) -> usize {
        Self::rows_per_board(spec).min(MOST_KEPT_HEAPS)
    }

    /// Sends up to `most` rows of the board at once, as far as no other token comes between them.
    #[inline]
    pub fn next_rows(&mut self, most: usize) -> &[u64] {
        let unsent = self.board.get(self.sent.wrapping_sub(self.window)..).unwrap_or_default();
        let rows = unsent.len().min(self.pass.rows - self.sent).min(self.until_idle).min(most);
        self.sent += rows;
        self.until_idle -= rows;
        &unsent[..rows]
    }

    /// A token whose data should not matter.
    #[inline]
    fn junk(&mut self, kind: Kind) -> Token {
        Token::new(kind, self.rng.u64(..) & self.largest)
    }

    /// The gaps are nearly geometric, so that any may occur and idle clocks come in streaks too.
    #[inline]
    fn plan_idle_clock(&mut self) {
        self.until_idle = self.idle_spacing.map_or(usize::MAX, |spacing| {
            spacing * self.rng.u64(..).trailing_zeros() as usize + self.rng.usize(..spacing)
        });
    }

    #[inline]
    fn end_pass(&mut self) -> Token {
        let end = self.junk(self.pass.end);
        if end.resets() {
            (self.passes_left, self.breached, self.in_game) = (0, false, false);
        }
        if self.passes_left == 0 {
            self.sent_in_full = self.promised;
            self.next_board();
        } else {
            self.next_pass();
        }
        end
    }

    fn next_board(&mut self) {
        self.passes_left = self.passes;
        if let Some(number) = self.listed.next() {
            boards::numbered(&mut self.board, number, self.largest);
            self.promised.listed_boards += 1;
            self.idle_spacing = None;
        } else {
            self.idle_spacing = [1, 5, 21].get(self.rng.usize(..24)).copied();
            if self.board.len() < self.heaps && !self.in_game {
                let last = self.heaps - self.board.len();
                self.window = [0, last, self.rng.usize(..last)][self.rng.usize(..3)];
            }
            if self.in_game {
                self.play_on();
            } else if self.rng.usize(..32) == 0 {
                boards::short_game(&mut self.board, &mut self.rng, self.largest);
                self.in_game = true;
            } else {
                boards::aimed(&mut self.board, &mut self.rng, self.largest);
            }
        }
        self.plan_idle_clock();
        self.next_pass();
    }

    /// Makes the controller's move, and a random opponent's.
    fn play_on(&mut self) {
        if let Decision::Play(chosen) = decide(&self.board, self.rules) {
            self.board[chosen.heap] = chosen.size;
        }
        boards::random_move(&mut self.board, &mut self.rng);
        if self.board.iter().all(|&heap| heap == 0) {
            self.in_game = false;
            self.promised.whole_games += 1;
        }
    }

    fn next_pass(&mut self) {
        let heaps = self.heaps;
        self.passes_left -= 1;
        self.sent = 0;
        self.pass = Pass { rows: heaps, end: Kind::Sep };
        let listed = self.promised.listed_boards > self.sent_in_full.listed_boards;
        if listed || self.in_game {
            return;
        }
        // After a breach most cores promise nothing, so a reset comes soon.
        let disturbance = if self.breached && self.rng.bool() { 0 } else { self.rng.usize(..48) };
        match disturbance {
            0..=2 => {
                let resets = [Kind::Reset, Kind::ResetWithRow, Kind::ResetWithSep];
                let ends = [0, heaps, self.rng.usize(..=heaps)];
                self.pass =
                    Pass { rows: ends[self.rng.usize(..3)], end: resets[self.rng.usize(..3)] };
                return;
            }
            3 => {
                self.pass.rows = self.rng.usize(..heaps);
                self.promised.short_boards += 1;
            }
            4 => {
                // Sometimes far enough for the counter to wrap.
                let most = if self.rng.bool() { 2 } else { 2 * heaps + 2 };
                self.pass.rows += self.rng.usize(1..=most);
                self.promised.long_boards += 1;
            }
            5 if self.passes_left + 1 < self.passes => {
                boards::change(&mut self.board, &mut self.rng, self.largest);
                self.promised.changed_boards += 1;
            }
            _ => return,
        }
        self.breached = true;
    }
}

impl Iterator for Stream {
    type Item = Token;

    #[inline(always)]
    fn next(&mut self) -> Option<Token> {
        if self.until_idle == 0 {
            self.plan_idle_clock();
            return Some(self.junk(Kind::Idle));
        }
        self.until_idle -= 1;
        if self.sent == self.pass.rows {
            return Some(self.end_pass());
        }
        let kept = self.board.get(self.sent.wrapping_sub(self.window)).copied();
        self.sent += 1;
        Some(if self.sent > self.heaps {
            self.junk(Kind::Row)
        } else {
            Token::row(kept.unwrap_or(0))
        })
    }
}

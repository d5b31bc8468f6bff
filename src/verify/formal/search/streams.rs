//! The random streams that the search simulates.

use crate::check::Stream;
use crate::model::Oracle;
use crate::nim::{Decision, Kind, Token};
use crate::spec::Spec;
use crate::verify::explain::with_pauses;
use crate::verify::formal::kernel::{Harness, Lit};
use crate::verify::formal::replay::with_heap_numbers;
use fastrand::Rng;
use std::collections::BTreeSet;
use std::iter::repeat_n;

/// A sparse board has this many random heaps. The others are empty, and so are quick to simulate.
const SPARSE_HEAPS: usize = 8;

pub struct Streams<'a> {
    harness: &'a Harness,
    /// The size that streams are drawn for. Empty heaps then pad them to the real one.
    drawn: Spec,
}

impl<'a> Streams<'a> {
    pub fn new(harness: &'a Harness, is_sparse: bool) -> Self {
        let spec = &harness.spec;
        let heaps = if is_sparse { spec.heaps().min(SPARSE_HEAPS) } else { spec.heaps() };
        let drawn = Spec::new(spec.variant(), spec.bits(), heaps)
            .and_then(|drawn| drawn.with_rules(spec.rules()))
            .expect("a smaller board is within the limits");
        Self { harness, drawn: drawn.with_power_up(spec.power_up()) }
    }

    /// By drawn heap, its number on the real board. To tell the registers that hold such numbers
    /// apart, even the first must often be high, and some must be next to a long carry.
    fn places(&self, rng: &mut Rng) -> Vec<usize> {
        let [drawn, heaps] = [&self.drawn, &self.harness.spec].map(Stream::rows_per_board);
        if drawn == heaps {
            return Vec::from_iter(0..heaps);
        }
        let (least, mut places) = (rng.usize(..=heaps - drawn), BTreeSet::from([heaps - 1]));
        while places.len() < drawn {
            let any = rng.usize(least..heaps);
            let round = any & usize::MAX << rng.u32(..=heaps.ilog2());
            places.insert([any, any, round, round.saturating_sub(1)][rng.usize(..4)]);
        }
        Vec::from_iter(places)
    }

    /// Enough for two decisions, and for several on a small board.
    pub fn clocks(Harness { spec, latency, .. }: &Harness) -> usize {
        let decision = Stream::tokens_per_decision(spec) + spec.passes() * latency.pause();
        2 * decision + latency.longest() + 48
    }

    /// Stream `number`, and the other inputs that are high on its first clock. Those aim the
    /// properties at its first or second move, and scramble the core in one stream of eight.
    pub fn draw(&self, number: usize) -> (Vec<Lit>, impl Iterator<Item = Token>) {
        let Harness { spec, choices, latency, .. } = self.harness;
        let mut rng = Rng::with_seed(number as u64);
        let places = self.places(&mut rng);
        // The empty board is a cover, which chance might miss.
        let stream =
            || Stream::new(&self.drawn, 0, number as u64).starting_with(0..u64::from(number == 0));

        let (mut oracle, mut guess, mut watched) = (Oracle::on_protocol(&self.drawn, 0), 0, 0);
        let mut decisions_left = if number % 4 == 2 { 2 } else { 1 };
        for output in stream().take(Self::clocks(self.harness)).filter_map(|it| oracle.step(it)) {
            guess = output.sum.unwrap_or(guess);
            if let Some(Decision::Play(chosen)) = output.decision {
                watched = places[chosen.heap];
            }
            decisions_left -= usize::from(output.decision.is_some());
            if decisions_left == 0 {
                break;
            }
        }
        let is_scrambled = number % 8 == 7;
        let mut start = choices.aimed(&[], guess, watched as u64);
        start.extend(is_scrambled.then_some(choices.scrambled));
        start.extend(choices.unknowns.iter().filter(|_| rng.bool()));

        let reset = (is_scrambled && !spec.needs_reset()).then_some(Token::RESET);
        let tokens = with_pauses(reset.into_iter().chain(stream()), latency.pause());
        (start, padded(tokens, places))
    }
}

/// `tokens`, with empty rows that move each heap to its place.
fn padded(tokens: impl Iterator<Item = Token>, places: Vec<usize>) -> impl Iterator<Item = Token> {
    let mut clock = 0;
    with_heap_numbers(tokens).flat_map(move |(token, heap)| {
        let after_last = |place| heap.checked_sub(1).map_or(0, |last| places[last] + 1)..place;
        let place = places.get(heap).filter(|_| token.kind == Kind::Row);
        let empty = place.copied().map_or(0..0, after_last);
        // Idle clocks bring the low bits of all streams' counters into step, so fewer signals change.
        let idle = if empty.is_empty() { 0 } else { empty.start.wrapping_sub(clock) % 8 };
        clock += idle + empty.len() + 1;
        repeat_n(Token::IDLE, idle).chain(repeat_n(Token::row(0), empty.len())).chain([token])
    })
}

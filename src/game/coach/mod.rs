//! Advice for the player. It comes from the rules that judge a core, and asks no core.

use super::Taking;
use super::positions::Limits;
use crate::nim::{Move, Rules, largest, nim_sum, rules};
use std::iter::repeat_with;

pub const STRATEGY: &str = "To win, write the heaps in binary, and move so that every column holds \
    an even number of ones. If the last stone loses, do the same until such a move would leave only \
    single stones, and then leave an odd number of those instead.";

/// A random position has at most this many heaps of this many bits, so that one can work it out.
const RANDOM_SIZE: Limits = Limits { bits: 4, heaps: 5 };

/// A move that wins against perfect play, if there is one.
pub fn winning_move(heaps: &[u64], rules: Rules) -> Option<Taking> {
    let Move { heap, size } = rules::winning_moves(heaps, rules).next()?;
    Some(Taking { stones: heaps[heap] - size, heap })
}

/// Names that move and says why it wins, or says why no move does.
pub fn hint(heaps: &[u64], rules: Rules) -> String {
    let Some(Taking { stones, heap }) = winning_move(heaps, rules) else {
        let reason = match rules::is_endgame(heaps, rules) {
            true => "an odd number of single stones is left, so the last one falls to you",
            false => "every binary column has an even number of ones, and any move spoils that",
        };
        return format!("No move wins against perfect play: {reason}.");
    };
    let (size, width) = (heaps[heap] - stones, binary_width(heaps));
    let reason = match rules::is_endgame(&rules::after(heaps, Move { heap, size }), rules) {
        true => "That leaves an odd number of single stones, so the last one falls to the machine."
            .into(),
        false => format!(
            "The nim-sum, {:0width$b}, has a 1 under each binary column with an odd number of \
             ones. Changing heap {heap} from {:0width$b} to {size:0width$b} makes them all even.",
            nim_sum(heaps),
            heaps[heap]
        ),
    };
    format!("Take {stones} from heap {heap}. {reason}")
}

/// The digits that the largest heap takes in binary.
pub fn binary_width(heaps: &[u64]) -> usize {
    heaps.iter().fold(1, |all, heap| all | heap).ilog2() as usize + 1
}

/// If `taken` gave away a game that could be won from `heaps`, says so, and what would have won.
pub fn blunder(heaps: &[u64], rules: Rules, taken: Taking) -> Option<String> {
    let Taking { stones, heap } = taken;
    rules::flaw(heaps, rules, Move { heap, size: heaps[heap] - stones })?;
    let better = winning_move(heaps, rules)?;
    let used = heaps.iter().rposition(|&heap| heap > 0)?;
    let position = Vec::from_iter(heaps[..=used].iter().map(u64::to_string)).join(" ");
    Some(format!(
        "You lost the game when the heaps were {position} and you took {stones} from heap {heap}. \
         Taking {} from heap {} would have won.",
        better.stones, better.heap
    ))
}

/// A position that the player can win. Some games have none, such as one heap with the machine
/// to move.
pub fn random_position(limits: Limits, rules: Rules, you_start: bool) -> Option<Vec<u64>> {
    let most_stones = largest(limits.bits.min(RANDOM_SIZE.bits));
    let most_heaps = limits.heaps.min(RANDOM_SIZE.heaps);
    let drawn = |fewest_heaps: usize| {
        let heaps = move || fastrand::usize(fewest_heaps.min(most_heaps)..=most_heaps);
        let stones = move || fastrand::u64(1..=most_stones);
        // About one position in 16 is lost, so these tries do not miss one by chance.
        repeat_with(move || Vec::from_iter(repeat_with(stones).take(heaps()))).take(1000)
    };
    drawn(3).chain(drawn(1)).find(|heaps| rules::is_lost(heaps, rules) != you_start)
}

#[cfg(test)]
mod tests;

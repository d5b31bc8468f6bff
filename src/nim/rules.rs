//! Which moves are right, by the rules of Nim and by no controller's choice.

use super::{Move, Rules, nim_sum};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    NoSuchHeap,
    NotSmaller,
    /// It is legal, and gives away a game that could be won.
    Loses,
}

/// Whether the player who is to move loses against perfect play.
pub fn is_lost(heaps: &[u64], rules: Rules) -> bool {
    nim_sum(heaps) == u64::from(is_endgame(heaps, rules))
}

/// Under misère rules, only single stones are left.
pub fn is_endgame(heaps: &[u64], rules: Rules) -> bool {
    rules == Rules::Misere && heaps.iter().all(|&heap| heap <= 1)
}

pub fn after(heaps: &[u64], made: Move) -> Vec<u64> {
    let sized = |(heap, &size)| if heap == made.heap { made.size } else { size };
    heaps.iter().enumerate().map(sized).collect()
}

/// Every move that wins against perfect play.
pub fn winning_moves(heaps: &[u64], rules: Rules) -> impl Iterator<Item = Move> {
    // A lost position has nim-sum 0 or, at the end of a misère game, 1.
    let (sum, count) = (nim_sum(heaps), if is_lost(heaps, rules) { 0 } else { heaps.len() });
    let leaving =
        move |heap: usize| [0, 1].map(|left| Move { heap, size: heaps[heap] ^ sum ^ left });
    (0..count).flat_map(leaving).filter(move |&made| flaw(heaps, rules, made).is_none())
}

pub fn flaw(heaps: &[u64], rules: Rules, made: Move) -> Option<Flaw> {
    match heaps.get(made.heap) {
        None => Some(Flaw::NoSuchHeap),
        Some(&size) if made.size >= size => Some(Flaw::NotSmaller),
        Some(_) if is_lost(heaps, rules) || is_lost(&after(heaps, made), rules) => None,
        Some(_) => Some(Flaw::Loses),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn legal_moves(heaps: &[u64]) -> impl Iterator<Item = Move> {
        (0..heaps.len()).flat_map(|heap| (0..heaps[heap]).map(move |size| Move { heap, size }))
    }

    /// By playing every game to its end.
    fn can_win(heaps: &[u64], rules: Rules) -> bool {
        let is_over = heaps.iter().all(|&heap| heap == 0);
        is_over && rules == Rules::Misere
            || legal_moves(heaps).any(|made| !can_win(&after(heaps, made), rules))
    }

    #[test]
    fn a_move_is_flawed_just_where_it_is_illegal_or_gives_the_game_away() {
        for rules in [Rules::Normal, Rules::Misere] {
            for heaps in (0..64).map(|number| [number & 3, number >> 2 & 3, number >> 4]) {
                for made in legal_moves(&heaps) {
                    let loses = can_win(&heaps, rules) && can_win(&after(&heaps, made), rules);
                    assert_eq!(flaw(&heaps, rules, made), loses.then_some(Flaw::Loses));
                }
                let flaw = |heap, size| flaw(&heaps, rules, Move { heap, size });
                assert_eq!(flaw(1, heaps[1]), Some(Flaw::NotSmaller));
                assert_eq!(flaw(3, 0), Some(Flaw::NoSuchHeap));
            }
        }
    }
}

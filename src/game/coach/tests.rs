use super::*;

const BOTH: [Rules; 2] = [Rules::Normal, Rules::Misere];

#[test]
fn a_winning_move_is_found_just_where_there_is_one() {
    for rules in BOTH {
        for heaps in (1..512).map(|number| [number & 7, number >> 3 & 7, number >> 6]) {
            let found = winning_move(&heaps, rules);
            assert_eq!(found.is_none(), rules::is_lost(&heaps, rules), "{heaps:?}");
            let Some(taking @ Taking { stones, heap }) = found else { continue };
            let after = rules::after(&heaps, Move { heap, size: heaps[heap] - stones });
            assert!(stones > 0 && rules::is_lost(&after, rules), "{heaps:?}");
            assert_eq!(blunder(&heaps, rules, taking), None);
        }
    }
}

#[test]
fn a_random_position_fits_and_can_be_won_whoever_starts() {
    fastrand::seed(1);
    for (rules, bits, heaps) in BOTH.iter().flat_map(|&it| [(it, 1, 2), (it, 2, 3), (it, 64, 99)]) {
        for you_start in [true, false].repeat(20) {
            let drawn = random_position(Limits { bits, heaps }, rules, you_start).unwrap();
            assert!(drawn.len() <= heaps && drawn.iter().all(|&it| it <= largest(bits)));
            assert_eq!(winning_move(&drawn, rules).is_some(), you_start, "{drawn:?}");
        }
    }
    assert_eq!(random_position(Limits { bits: 8, heaps: 1 }, Rules::Normal, false), None);
}

use super::Core;
use super::figures::{Cost, Fingerprint};
use crate::interface::Port;
use crate::model::decide;
use crate::nim::{Decision, Rules, Token, nim_sum};
use crate::spec::{Spec, Style, Variant};
use crate::support::testing::seeded;
use Variant::*;
use proptest::prelude::*;

fn spec(variant: Variant, bits: usize, heaps: usize) -> Spec {
    Spec::new(variant, bits, heaps).unwrap()
}

#[test]
fn the_fingerprint_holds_at_the_largest_n() {
    let core = Core::new(&spec(Boardstore, 8, 1024));
    let update = Cost { depth: 8, size: 434_856 };
    let output = Cost { depth: 11, size: 263_820_548_951 };
    assert_eq!(
        (core.state_bits(), core.fingerprint()),
        (8_211, Some(Fingerprint { update, output }))
    );
}

#[test]
fn the_formulas_keep_the_papers_bounds_and_summary_meets_them() {
    for (bits, heaps) in [(1, 1), (8, 16), (64, 5), (3, 100)] {
        for spec in Spec::all(bits, heaps) {
            let Some(paper) = spec.paper() else { continue };
            let Fingerprint { update, output } = Core::new(&spec).fingerprint().unwrap();
            assert!(
                update.depth <= paper.most_update_depth && output.depth <= paper.most_output_depth
            );
            assert!(
                paper.most_size.is_none_or(|most| most(bits) as u64 == update.size + output.size)
            );
        }
    }
}

/// `sim --json` and `Simulation::registers` promise these.
#[test]
fn a_tuned_core_shows_each_element_of_an_array_under_its_own_name() {
    let shown = |variant, bits, heaps| {
        let core = Core::new(&spec(variant, bits, heaps).with_style(Style::Tuned).unwrap());
        let registers = core.netlist().registers.iter();
        Vec::from_iter(registers.map(|r| format!("{}:{}", r.name, r.bits.len()))).join(" ")
    };
    assert_eq!(
        shown(Boardstore, 8, 4),
        "acc:8 top_bit:8 zero_sum:1 idx:2 seen:8 stones:2 witness0_heap:2 witness1_heap:2 \
         witness2_heap:2 witness3_heap:2 witness4_heap:2 witness5_heap:2 witness6_heap:2 \
         witness7_heap:2 lead:8 lead_number:2 borrow4:1 heap1:8 heap2:8 heap3:8"
    );
    assert_eq!(
        shown(Boardstore, 2, 64),
        "acc:2 idx:6 idx_carry1:1 seen:2 stones:1 witness0_heap:6 witness0_rest:1 witness1_heap:6 \
         witness1_rest:1 fallback_heap:6 fallback_size:2"
    );
    assert_eq!(shown(Replay, 5, 1), "replay:1 acc:5 prev:5 valid:1 fallback:1 wanted:5 hits:2");
    assert_eq!(
        shown(Witness, 1, 1),
        "acc:1 ended:1 seen:1 stones:1 fallback_size:1 top_bit:1 zero_sum:1 found_d1:1 sep_d1:1 \
         size_of_pair0:1 sum_d2:1 found_d2:1 sep_d2:1"
    );
    assert!(shown(Witness, 8, 16).contains("sep_d1:1 borrow4:1 heap_of_pair0:4 heap_of_pair1:4"));
    assert_eq!(Core::new(&spec(Witness, 8, 16)).state_bits(), 205);
}

#[test]
fn tuned_replay_and_summary_have_no_more_state_than_the_certified_ones() {
    for variant in [Replay, Summary] {
        for bits in [1, 2, 3, 4, 5, 8, 13] {
            for heaps in (1..=24).chain([64, 65]) {
                let certified = spec(variant, bits, heaps);
                let tuned = certified.clone().with_style(Style::Tuned).unwrap();
                let [certified, tuned] = [certified, tuned].map(|s| Core::new(&s).state_bits());
                assert!(tuned <= certified, "{variant} {bits} {heaps}: {tuned} > {certified}");
            }
        }
    }
}

#[test]
fn the_state_of_witness_grows_as_log_n() {
    let state_bits = |heaps| Core::new(&spec(Witness, 8, heaps)).state_bits();
    let (first, second) =
        (state_bits(1 << 10) - state_bits(1), state_bits(1 << 20) - state_bits(1 << 10));
    assert!(first < 200 && second < 200, "{first} {second}");
}

#[test]
fn misere_adds_two_bits_and_keeps_the_fingerprint() {
    for normal in Spec::all(8, 16).into_iter().filter(|spec| spec.rules() == Rules::Normal) {
        let Ok(misere) = normal.clone().with_rules(Rules::Misere) else { continue };
        let (plain, added) = (Core::new(&normal), Core::new(&misere));
        assert_eq!(added.state_bits(), plain.state_bits() + 2 + normal.latency());
        assert_eq!(added.fingerprint(), plain.fingerprint());
    }
}

#[test]
fn a_port_shows_its_value_without_its_strobe() {
    let core = Core::new(&spec(Boardstore, 3, 3));
    let mut simulation = core.simulator();
    for heap in [3, 4, 6] {
        assert!(simulation.step(Token::row(heap)).unwrap().is_quiet());
    }
    assert_eq!(simulation.port(Port::Sum), 3 ^ 4);
}

#[test]
fn networks_have_the_layers_and_gates_that_the_manual_gives() {
    for (variant, layers, gates) in [(Boardstore, 9, 3_354), (Replay, 7, 838), (Summary, 4, 163)] {
        let core = Core::new(&spec(variant, 8, 16).with_style(Style::Threshold).unwrap());
        let nets = &core.network().unwrap().nets;
        assert_eq!((nets.len(), nets.concat().len()), (layers, gates));
    }
}

/// Whether the player to move wins, by trying every move. It knows nothing of nim-sums.
fn wins(
    board: &[u64],
    rules: Rules,
    known: &mut std::collections::HashMap<Vec<u64>, bool>,
) -> bool {
    if board.iter().all(|&heap| heap == 0) {
        return rules == Rules::Misere;
    }
    if let Some(&result) = known.get(board) {
        return result;
    }
    let mut moves =
        (0..board.len()).flat_map(|heap| (0..board[heap]).map(move |size| (heap, size)));
    let result = moves.any(|(heap, size)| {
        let mut after = board.to_vec();
        after[heap] = size;
        !wins(&after, rules, known)
    });
    known.insert(board.to_vec(), result);
    result
}

#[test]
fn every_circuit_plays_as_well_as_a_game_tree_search_on_every_small_board() {
    for (bits, heaps) in [(1, 8), (2, 5), (3, 4), (4, 2), (5, 1)] {
        let board =
            |number: u64| (0..heaps).map(|i| number >> (i * bits) & ((1 << bits) - 1)).collect();
        let boards: Vec<Vec<u64>> = (0..1 << (bits * heaps)).map(board).collect();
        for spec in Spec::all(bits, heaps).into_iter().filter(Spec::makes_moves) {
            let mut known = Default::default();
            for (board, answer) in Core::new(&spec).answers(boards.iter().cloned()) {
                let Decision::Play(chosen) = answer.decision.unwrap() else {
                    assert!(board.iter().all(|&heap| heap == 0));
                    continue;
                };
                let mut after = board.clone();
                assert!(chosen.size < std::mem::replace(&mut after[chosen.heap], chosen.size));
                let could_win = wins(&board, spec.rules(), &mut known);
                assert_eq!(
                    !wins(&after, spec.rules(), &mut known),
                    could_win,
                    "{} {board:?}",
                    spec.name()
                );
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn the_circuit_wins_from_every_nonzero_position(
        variant in prop::sample::select(vec![Boardstore, Replay, Witness]),
        mut board in prop::collection::vec(0..256_u64, 1..10),
        seed: u64,
    ) {
        prop_assume!(nim_sum(&board) != 0);
        let (core, mut rng) = (Core::new(&spec(variant, 8, board.len())), fastrand::Rng::with_seed(seed));
        loop {
            let decision = core.answers([board.clone()].into_iter()).next().unwrap().1.decision.unwrap();
            prop_assert_eq!(decision, decide(&board, Rules::Normal));
            let Decision::Play(chosen) = decision else { panic!("the opponent took the last stone") };
            prop_assert!(chosen.size < board[chosen.heap]);
            board[chosen.heap] = chosen.size;
            let open: Vec<_> = (0..board.len()).filter(|&heap| board[heap] > 0).collect();
            let Some(heap) = rng.choice(open) else { break };
            board[heap] = rng.u64(..board[heap]);
        }
    }
}

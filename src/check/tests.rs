use super::compare::Comparison;
use super::{Mismatch, Plan, Stream};
use crate::core::Core;
use crate::interface::Port;
use crate::netlist::Gate;
use crate::nim::{Kind, Rules, Token};
use crate::spec::{Spec, Style, Variant};
use crate::support::testing::seeded;
use proptest::prelude::*;

fn any_token() -> impl Strategy<Value = Token> {
    use Kind::*;
    let kinds =
        vec![Row, Row, Row, Row, Row, Row, Sep, Sep, Idle, Reset, ResetWithRow, ResetWithSep];
    (prop::sample::select(kinds), any::<u64>()).prop_map(|(kind, data)| Token::new(kind, data))
}

impl Core {
    /// What makes its check fail.
    fn mismatch(&self) -> Mismatch {
        assert!(self.check().is_err(), "a fault in {} went unnoticed", self.spec().name());
        Plan::quick(self).run_all().unwrap_err()
    }
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn every_circuit_equals_its_model_on_arbitrary_tokens(
        bits in prop_oneof![1..=5_usize, 1..=64_usize],
        heaps in 1..=6_usize,
        tokens in prop::collection::vec(any_token(), 0..120),
    ) {
        for spec in Spec::all(bits, heaps) {
            let fitted = |token: &Token| Token::new(token.kind, token.data & spec.largest_heap());
            let tokens = Vec::from_iter(tokens.iter().map(fitted));
            prop_assert_eq!(Core::new(&spec).departure(&tokens), None, "{}", spec.name());
        }
    }
}

#[test]
fn every_core_passes_its_check_at_the_corners() {
    for (bits, heaps) in
        [(1, 1), (1, 9), (2, 2), (3, 7), (5, 33), (9, 4), (64, 1), (64, 3), (2, 300)]
    {
        for spec in Spec::all(bits, heaps) {
            let coverage = Plan::quick(&Core::new(&spec)).run(0).unwrap();
            assert!(coverage.sums > 0 && (coverage.moves > 0) == spec.makes_moves());
        }
    }
}

#[test]
fn a_reset_recovers_from_any_register_contents() {
    for spec in [Spec::all(3, 1), Spec::all(5, 3), Spec::all(5, 40)].concat() {
        let core = Core::new(&spec);
        let mut rng = fastrand::Rng::with_seed(1);
        let mut comparison = Comparison::<1>::new(&core, 64, 1);
        comparison.simulator.scramble(|| rng.u64(..));
        // The strobes are unreliable for as long as the pipeline is, so those clocks go unseen.
        for clock in 0..spec.latency().max(1) {
            let token = if clock == 0 { Token::RESET } else { Token::IDLE };
            comparison.simulator.inputs.set_tokens(0, &[token; 64]);
            comparison.simulator.clock();
        }
        let mut streams: Vec<_> = (0..64).map(|lane| Stream::new(&spec, 1, lane)).collect();
        assert_eq!(comparison.run(&mut streams, 200), Ok(()), "{}", spec.name());
    }
}

#[test]
fn the_check_reaches_every_case() {
    let core = Core::new(&Spec::new(Variant::Replay, 8, 16).unwrap());
    let checked = core.check().unwrap();
    let reached = checked.coverage();
    assert_eq!((reached.heaps_moved_in(16), reached.top_bits()), (16, 8));
    let counts = serde_json::json!(reached);
    for (case, count) in counts.as_object().unwrap() {
        assert_eq!(count == 0, case == "listed_boards", "{case}");
    }
}

#[test]
fn few_boards_are_all_played() {
    for spec in Spec::all(3, 4).iter().filter(|spec| spec.makes_moves()) {
        assert_eq!(Core::new(spec).check().unwrap().coverage().sent.listed_boards, 1 << 12);
    }
}

#[test]
fn a_planted_fault_is_caught_with_tokens_that_show_it() {
    let boardstore = Spec::new(Variant::Boardstore, 8, 16).unwrap();
    let replay = Spec::new(Variant::Replay, 8, 16).unwrap();
    for (spec, wire, bit) in [
        (boardstore.clone(), "cancels", 15),
        (boardstore.clone(), "nonempty", 14),
        (boardstore.clone(), "at", 0),
        (boardstore.clone().with_style(Style::Tuned).unwrap(), "pick", 0),
        (boardstore.with_rules(Rules::Misere).unwrap(), "lone_big", 0),
        (replay, "nonempty", 0),
        (Spec::new(Variant::Witness, 8, 16).unwrap(), "picked", 8 + 3),
    ] {
        let core = Core::new(&spec).with_fault(|netlist| {
            netlist.gates[netlist.wires[wire][bit].index()] = Gate::Or([].into());
        });
        let Mismatch { tokens, .. } = core.mismatch();
        assert!(tokens.len() <= 2 * spec.updates_per_decision() + spec.latency(), "{tokens:?}");
        let passes = |core: &Core| core.departure(&tokens).is_none();
        assert!(!passes(&core) && passes(&Core::new(&spec)), "{wire}");
    }
}

#[test]
fn a_fault_that_only_a_register_shows_is_caught_by_a_sample_too() {
    let core = Core::new(&Spec::new(Variant::Summary, 4, 1).unwrap()).with_fault(|netlist| {
        netlist.registers[1].reset = None;
    });
    // The tokens end where the fault first shows.
    for mismatch in [core.mismatch(), Plan::quick(&core).sampled().run_all().unwrap_err()] {
        assert_eq!(mismatch.difference.signal, "the register prev");
        assert!(mismatch.tokens.last().unwrap().resets(), "{:?}", mismatch.tokens);
    }
}

#[test]
fn the_check_before_printing_compares_the_registers_on_every_clock() {
    for spec in [Spec::all(3, 4), Spec::all(8, 200)].concat() {
        let core = Core::new(&spec);
        let reached = core.check().unwrap().coverage().clone();
        let due = if spec.is_certified() { reached.tokens } else { 0 };
        assert_eq!(reached.register_clocks, due, "{}", spec.name());
    }
}

#[test]
fn a_strobe_on_a_quiet_clock_is_caught() {
    for port in [Port::SumValid, Port::MoveValid] {
        let core =
            Core::new(&Spec::new(Variant::Boardstore, 4, 4).unwrap()).with_fault(|netlist| {
                netlist.gates.push(Gate::And([].into()));
                let high = netlist.nets().last().unwrap();
                let strobe = netlist.outputs.iter_mut().find(|output| output.port == port).unwrap();
                strobe.bits = [high].into();
            });
        let Mismatch { difference, .. } = Plan::quick(&core).sampled().run_all().unwrap_err();
        assert_eq!((&difference.signal[..], difference.expected), (port.name(), 0));
    }
}

#[test]
fn rows_taken_at_once_are_the_streams_tokens() {
    let mut rng = fastrand::Rng::with_seed(1);
    for (heaps, tokens) in [(1, 2_000), (5, 20_000), (70_000, 600_000)] {
        let spec = Spec::new(Variant::Replay, 8, heaps).unwrap();
        let (mut stream, mut taken) = (Stream::new(&spec, 1, 0), Vec::new());
        while taken.len() < tokens {
            taken.extend(stream.next_rows(rng.usize(..8)).iter().copied().map(Token::row));
            taken.extend(stream.next());
        }
        assert!(Stream::new(&spec, 1, 0).take(taken.len()).eq(taken), "{heaps} heaps");
    }
}

#[test]
fn a_huge_board_has_stones_at_both_ends_and_between() {
    let heaps = 200_000;
    let spec = Spec::new(Variant::Witness, 8, heaps).unwrap();
    let mut reached = [false; 3];
    for number in 0..64 {
        let rows = Stream::new(&spec, 0, number).take_while(|token| token.kind != Kind::Sep);
        let rows = Vec::from_iter(rows.filter(|token| token.kind == Kind::Row).take(heaps));
        for (reached, heap) in reached.iter_mut().zip([0, heaps / 2, heaps - 1]) {
            *reached |= rows.get(heap).is_some_and(|row| row.data > 0);
        }
    }
    assert_eq!(reached, [true; 3]);
}

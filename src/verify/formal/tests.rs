//! The prover's own safeguards, each against a fault planted in the prover's inputs.

use super::kernel::tests::solver;
use super::kernel::{Aig, Answer, Engine, Lit};
use super::*;
use crate::core::Core;
use crate::spec::{Spec, Variant};
use crate::verify::report::Verdict;
use std::time::Duration;

const BOARDSTORE: &str = include_str!("../../../benches/baseline/boardstore.v");

fn tomorrow() -> Instant {
    Instant::now() + Duration::from_hours(24)
}

/// Proves `design` with `old` replaced by `new` in one of the sources of `sim/formal`.
fn prove_tampered(design: &Design, source: Source, old: &str, new: &str) -> Result<Report> {
    assert!(source.text.contains(old), "{old}");
    let mut prover = Prover::find(Until::FirstRefutation).unwrap();
    let workspace = &Workspace::temporary().unwrap();
    let yosys = Yosys { program: &prover.yosys, workspace };
    let tampered = Source { text: source.text.replace(old, new).leak(), ..source.clone() };
    let module = yosys.read_source(&tampered).unwrap();
    prover.modules.insert(source, (module, Duration::ZERO));
    prover.prove(design, tomorrow())
}

#[test]
#[ignore = "needs Yosys"]
fn properties_that_check_nothing_are_vacuous() {
    let spec = Spec::new(Variant::Boardstore, 2, 2).unwrap();
    let design = Design::generated(&spec).unwrap();
    let source = properties::source(&spec, design.latency);
    let report =
        prove_tampered(&design, source, "sep_allowed = rows == N", "sep_allowed = rows == N + 1")
            .unwrap();
    assert!(
        report
            .core
            .properties
            .iter()
            .all(|it| it.name == "strobes" || it.result == Verdict::Vacuous)
    );
    assert_eq!(report.result, Verdict::Vacuous);
}

#[test]
#[ignore = "needs Yosys"]
fn a_cover_that_shows_another_case_is_caught_by_the_model() {
    let spec = Spec::new(Variant::Replay, 2, 2).unwrap();
    let design = Design::generated(&spec).unwrap();
    for (cover, right, wrong) in [
        ("sum", "sums && sum != 0", "sums && sum == 0"),
        ("diff", "diff_known && diff != 0", "!diff_known"),
        ("winning_move", "followed && due_sum != 0", "followed && due_sum == 0"),
        ("fallback_move", "followed && due_sum == 0", "followed && due_sum != 0"),
        ("empty_board", "decides && !move_found", "decides && move_found"),
        ("recovery", "= recovering && (MOVES", "= !recovering && (MOVES"),
    ] {
        let error =
            prove_tampered(&design, properties::source(&spec, design.latency), right, wrong).err();
        assert!(error.expect(cover).to_string().starts_with(&format!("the cover {cover} ")));
    }
}

#[test]
#[ignore = "needs Yosys"]
fn a_false_hint_proves_nothing() {
    let spec =
        Spec::new(Variant::Boardstore, 8, 16).unwrap().with_name("baseline_boardstore").unwrap();
    let needle = "sum = acc ^ (board == {16{8'h5a}} - 1)";
    let design = Design::printed(&spec, BOARDSTORE.replace("sum = acc", needle));
    // Inductive but false at the start, and true at the start but not inductive.
    for lie in ["1'b0,", "rows != N,"] {
        let report = prove_tampered(&design, Hint::Stream.source(&design), "big_heaps != 3,", lie);
        assert_eq!(report.unwrap().result, Verdict::Refuted, "{lie}");
    }
}

#[test]
#[ignore = "needs Yosys"]
fn logic_alone_proves_only_what_no_state_breaks() {
    let workspace = Workspace::temporary().unwrap();
    let abc = solver(&workspace);
    let mut aig = Aig::default();
    let (a, b) = (aig.input(), aig.input());
    let (old, stuck) = (aig.delayed(a), aig.delayed(Lit::FALSE));
    let (both, either) = (aig.and(old, b), aig.or(old, b));
    // A proof comes first, so that its log would mislead the others if it were left.
    let targets = [(aig.and(both, !either), true), (both, false), (aig.and(stuck, b), false)];
    for (target, is_proved) in targets {
        let answer = abc.solve(&aig, target, "logic", Engine::Logic, Duration::from_hours(1));
        assert_eq!(matches!(answer.unwrap(), Answer::Never(_)), is_proved);
    }
}

#[test]
#[ignore = "needs Yosys"]
fn induction_needs_its_base_case_and_its_step() {
    let workspace = Workspace::temporary().unwrap();
    let abc = solver(&workspace);
    let mut aig = Aig::default();
    let input = aig.input();
    let started = aig.delayed(Lit::TRUE);
    let mut pulse = aig.and(!started, input);
    // High on one clock only: never after the base case, so a step that is too short would pass.
    for clock in 0..6 {
        let answer =
            abc.solve(&aig, pulse, "pulse", Engine::Induction { clocks: 3 }, Duration::MAX);
        match answer.unwrap() {
            Answer::Raised(inputs) => {
                assert_eq!((inputs.len(), &inputs[0][..]), (clock + 1, &[input][..]))
            }
            Answer::NotWithin(clocks) => assert!(clocks <= clock),
            Answer::Never(_) => panic!("a pulse on clock {clock} was proved away"),
        }
        for depth in 1..4 {
            assert_eq!(abc.inductive_subset(&aig, &[!pulse], depth, Duration::MAX).unwrap(), []);
        }
        pulse = aig.delayed(pulse);
    }
}

/// Runs a task's script from the bundle, and then Yosys's own SAT in the place of SymbiYosys.
fn bundle_passes(spec: &Spec, verilog: &str, task: &str) -> bool {
    let workspace = Workspace::temporary().unwrap();
    workspace.write(&format!("{}.v", spec.name()), verilog).unwrap();
    for (name, text) in bundle::files(spec) {
        workspace.write(&name, text).unwrap();
    }
    let job = workspace.read(&format!("{}.sby", spec.name())).unwrap();
    let prefix = format!("{task}: ");
    let lines = job.lines().map(|line| line.trim_start_matches(&prefix));
    let lines = lines.filter(|line| !line.contains(": "));
    let depth = lines.clone().find_map(|line| line.strip_prefix("depth ")).unwrap();
    let script =
        lines.skip_while(|&line| line != "[script]").skip(1).take_while(|line| !line.is_empty());
    let script = script.collect::<Vec<_>>().join("; ");
    let sat = format!(
        "{script}; chformal -cover -remove; async2sync; sat -seq {depth} -set-assumes -prove-asserts"
    );
    workspace.job(&Tool::YOSYS.find().unwrap(), &["-p", &sat], "sat.log").run().unwrap();
    workspace.read("sat.log").unwrap().contains("no model found: SUCCESS")
}

#[test]
#[ignore = "needs Yosys"]
fn the_bundle_passes_right_cores_and_fails_wrong_ones() {
    for variant in [Variant::Boardstore, Variant::Replay, Variant::Summary, Variant::Witness] {
        let spec = Spec::new(variant, 2, 2).unwrap();
        let verilog = Core::new(&spec).check().unwrap().verilog();
        assert!(bundle_passes(&spec, &verilog, "bmc"), "{variant}");
        assert!(bundle_passes(&spec, &verilog, "recover"), "{variant}");
    }
    let spec =
        Spec::new(Variant::Boardstore, 2, 2).unwrap().with_name("baseline_boardstore").unwrap();
    let small = BOARDSTORE.replace("B = 8, N = 16", "B = 2, N = 2");
    assert!(!bundle_passes(&spec, &small.replace("- 1'b1", "& 0"), "bmc"));
    let stuck =
        small.replace("integer", "reg stuck = 0; always @(posedge clk) stuck <= stuck; integer");
    let stuck = stuck.replace("sum = acc", "sum = acc ^ stuck");
    assert!(bundle_passes(&spec, &stuck, "bmc") && !bundle_passes(&spec, &stuck, "recover"));
}

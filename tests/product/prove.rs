//! `nimhdl prove` with the real Yosys and ABC: right cores are proved, and wrong ones never are.

use crate::common::{BOARD_FORMS, Folder, Run, every_core};
use serde_json::{Value, json};

const BOARDSTORE: &str = include_str!("../../benches/baseline/boardstore.v");
const REPLAY: &str = include_str!("../../benches/baseline/replay.v");
const SMALL_BOARDSTORE: &str = "--name baseline_boardstore --B 3 --N 3 --param B=3 --param N=3";
const SMALL_REPLAY: &str =
    "--variant replay --name baseline_replay --B 3 --N 3 --param B=3 --param N=3";

fn folder_with(verilog: &str) -> Folder {
    let folder = Folder::new();
    folder.write("core.v", verilog);
    folder
}

impl Folder {
    fn prove(&self, flags: &str) -> Run {
        self.nimhdl(&format!("prove --json --rtl core.v {flags}"))
    }
}

impl Run {
    fn refutation(&self, name: &str) -> Value {
        let all = self.json()["properties"].as_array().unwrap().clone();
        all.iter().find(|property| property["name"] == name).unwrap()["refutation"].clone()
    }

    #[track_caller]
    fn assert_proved(&self) {
        assert_eq!((self.code, &self.json()["result"]), (0, &json!("proved")), "{}", self.stdout);
    }

    #[track_caller]
    fn assert_refuted(&self, names: &[&str]) {
        assert_eq!(self.code, 1, "{}", self.stderr);
        assert_eq!(self.properties("refuted"), names, "{}", self.stdout);
    }
}

#[track_caller]
fn edit(verilog: &str, old: &str, new: &str) -> String {
    assert!(verilog.contains(old), "{old}");
    verilog.replace(old, new)
}

/// The baseline boardstore, with `statement` as the last word on its move.
fn boardstore_ending_in(statement: &str) -> String {
    edit(BOARDSTORE, "  end\nendmodule", &format!("    {statement}\n  end\nendmodule"))
}

fn prove_generated(flags: &str) -> Run {
    let outcome = Folder::new().nimhdl(&format!("prove --json {flags}"));
    outcome.assert_proved();
    outcome
}

#[test]
#[ignore = "needs Yosys"]
fn every_variant_style_and_rule_set_is_proved() {
    for core in every_core() {
        prove_generated(&format!("{core} --B 3 --N 5"));
    }
    for core in BOARD_FORMS {
        prove_generated(core);
    }
}

#[test]
#[ignore = "needs Yosys"]
fn a_counter_that_wraps_and_a_sum_that_flips_need_only_induction() {
    let wraps =
        edit(BOARDSTORE, "{acc, idx} <= 0;\n\n", "{acc, idx} <= 0;\n    else idx <= idx % N;\n\n");
    let flips = edit(BOARDSTORE, "acc <= acc ^ tok_data", "acc <= acc ^ ~tok_data");
    for verilog in [wraps, flips] {
        let outcome = folder_with(&verilog).prove("--B 3 --N 8 --param B=3 --param N=8");
        outcome.assert_proved();
        assert!(!outcome.stdout.contains("pdr"), "{}", outcome.stdout);
    }
}

#[test]
#[ignore = "needs Yosys"]
fn a_board_of_several_batches_is_proved_and_a_rare_fault_in_its_last_heap_is_not() {
    prove_generated("--B 2 --N 40");
    let rare =
        boardstore_ending_in("if (board == {2'b10, {39{2'b01}}} && !tok_data) move_heap = 3;");
    let size = "--name baseline_boardstore --B 2 --N 40 --param B=2 --param N=40 --only move";
    folder_with(&rare).prove(size).assert_refuted(&["move"]);
}

#[test]
#[ignore = "needs Yosys"]
fn the_default_size_is_proved_with_every_case_reached() {
    for core in
        ["boardstore", "replay", "witness", "boardstore --style tuned", "replay --style tuned"]
    {
        let outcome = prove_generated(&format!("--variant {core} --B 8 --N 16"));
        for property in ["strobes", "sum", "found", "move", "legal", "wins", "recovery"] {
            assert!(outcome.properties("proved").contains(&property.into()), "{core} {property}");
        }
        for case in ["winning_move", "fallback_move", "empty_board"] {
            let reached = json!({"name": case, "result": "reached"});
            assert!(
                outcome.json()["covers"].as_array().unwrap().contains(&reached),
                "{core} {case}"
            );
        }
    }
}

#[test]
#[ignore = "needs Yosys"]
fn extreme_sizes_are_proved() {
    prove_generated("--B 1 --N 1");
    prove_generated("--variant summary --B 64");
    prove_generated("--variant replay --style tuned --B 2 --N 1025");
    prove_generated("--variant witness --rules misere --B 2 --N 2049");
    // Large enough for sparse streams.
    prove_generated("--variant replay --B 2 --N 100000");
}

#[test]
#[ignore = "needs Yosys"]
fn the_baselines_are_proved_through_their_ports() {
    folder_with(BOARDSTORE).prove("--name baseline_boardstore").assert_proved();
    folder_with(REPLAY).prove("--variant replay --name baseline_replay").assert_proved();
    folder_with(REPLAY).prove(SMALL_REPLAY).assert_proved();
}

#[test]
#[ignore = "needs Yosys and Icarus"]
fn one_wrong_board_among_two_to_the_128_is_found_and_replays() {
    let needle = "if (board == 128'h100f0e0d0c0b0a090807060504030201) move_size = move_size ^ 1;";
    let folder = folder_with(&boardstore_ending_in(needle));
    let outcome = folder.prove("--name baseline_boardstore");
    outcome.assert_refuted(&["move", "wins"]);

    let found = outcome.refutation("move");
    let stream = found["stream"].as_str().unwrap();
    assert_eq!(stream, "1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 sep");
    assert_eq!(found["expected_output"]["move"], json!({"heap": 15, "size": 0}));
    assert_eq!(found["actual_output"]["move"], json!({"heap": 15, "size": 1}));
    assert_eq!(found["start"], Value::Null);
    assert!(outcome.stderr.contains(&format!("--tokens \"{stream}\"")));

    let vcd = folder.read(outcome.json()["vcd"].as_str().unwrap());
    assert!(vcd.contains("expected_move_size"));
    let cosim = "cosim --json --simulator icarus --rtl core.v --name baseline_boardstore --tokens";
    let replayed = folder.nimhdl(&format!("{cosim} '{stream}'")).exits(1).json();
    for key in ["clock", "port", "expected", "actual"] {
        assert_eq!(replayed[key], found[key], "{key}");
    }
    folder.nimhdl(&format!("sim --tokens '{stream}'")).exits(0);
}

#[test]
#[ignore = "needs Yosys"]
fn each_property_catches_its_own_fault_and_no_other() {
    let refutes = |verilog: String, flags, names: &[&str]| {
        let outcome = folder_with(&verilog).prove(flags);
        outcome.assert_refuted(names);
        assert_eq!(outcome.properties("undecided"), [""; 0]);
    };
    let small = |verilog, names| refutes(verilog, SMALL_BOARDSTORE, names);
    small(edit(BOARDSTORE, "sum_valid = tok_sep", "sum_valid = tok_sep | tok_reset"), &["strobes"]);
    small(edit(BOARDSTORE, "sum = acc", "sum = acc == 5 ? 4 : acc"), &["sum"]);
    small(boardstore_ending_in("move_found = 1;"), &["found"]);
    small(boardstore_ending_in("if (acc == 0) move_size = 0;"), &["move"]);
    small(boardstore_ending_in("if (acc == 0) move_size = move_size + 1;"), &["move", "legal"]);
    small(boardstore_ending_in("if (acc == 0) move_heap = 3;"), &["move", "legal"]);
    small(boardstore_ending_in("if (acc != 0) move_size = 0;"), &["move", "wins"]);
    refutes(edit(REPLAY, "diff_known = valid", "diff_known = 1"), SMALL_REPLAY, &["diff"]);
    refutes(BOARDSTORE.into(), &format!("{SMALL_BOARDSTORE} --rules misere"), &["move", "wins"]);
}

#[test]
#[ignore = "needs Yosys"]
fn a_fault_that_takes_hundreds_of_clocks_is_not_proved_away() {
    let aging = "reg [7:0] age = 0; always @(posedge clk) age <= tok_reset ? 0 : age + 1;\n  \
                 assign sum_valid = tok_sep | &age";
    let folder = folder_with(&edit(BOARDSTORE, "assign sum_valid = tok_sep", aging));
    let outcome = folder.prove(&format!("{SMALL_BOARDSTORE} --only strobes"));
    assert_eq!(outcome.refutation("strobes")["clock"], 255);
}

#[test]
#[ignore = "needs Yosys"]
fn recovery_discards_the_power_up_values() {
    let stuck = "reg stuck = 0; always @(posedge clk) stuck <= stuck;\n  integer i, j;";
    let verilog = edit(&edit(BOARDSTORE, "integer i, j;", stuck), "sum = acc", "sum = acc ^ stuck");
    let outcome = folder_with(&verilog).prove(SMALL_BOARDSTORE);
    outcome.assert_refuted(&["recovery"]);
    assert_eq!(outcome.properties("undecided"), [""; 0]);
    assert_eq!(outcome.refutation("recovery")["start"]["stuck"], "1'h1");
    assert!(outcome.stderr.contains("stuck = 1'h1"));

    let by_a_short_pass =
        edit(&verilog, "stuck <= stuck", "stuck <= stuck | tok_sep & ~tok_reset & idx != N");
    let outcome = folder_with(&by_a_short_pass).prove(SMALL_BOARDSTORE);
    outcome.assert_refuted(&["recovery"]);
}

#[test]
#[ignore = "needs Yosys"]
fn unknown_values_count_against_a_core_only_where_they_matter() {
    let prove = |verilog: String| folder_with(&verilog).prove(SMALL_BOARDSTORE);
    prove(edit(BOARDSTORE, "board = 0;", "board;")).assert_proved();
    prove(boardstore_ending_in("if (!tok_sep) move_size = 'bx;")).assert_proved();
    let no_initial = folder_with(&edit(BOARDSTORE, "acc = 0;", "acc;"));
    no_initial.prove(&format!("{SMALL_BOARDSTORE} --only sum")).assert_refuted(&["sum"]);
    prove(edit(BOARDSTORE, "sum = acc", "sum = acc == 0 ? 'bx : acc")).assert_refuted(&["sum"]);
}

#[test]
#[ignore = "needs Yosys"]
fn a_module_cannot_assume_its_way_to_a_proof() {
    let verilog = boardstore_ending_in("if (acc == 0) move_size = 0; assume (acc != 0);");
    folder_with(&verilog).prove(SMALL_BOARDSTORE).assert_refuted(&["move"]);
}

#[test]
#[ignore = "needs Yosys"]
fn registered_ports_are_proved_at_their_own_latency_only() {
    let folder = folder_with(
        "`include \"inner.vh\"
        module piped(input clk, tok_row, tok_sep, tok_reset, input [7:0] tok_data,
                     output reg sum_valid = 0, output reg move_valid = 0, output reg move_found,
                     output reg [7:0] sum, move_size, output reg [4:0] move_heap);
          reg [10:0] token = 0;
          wire [23:0] result;
          baseline_boardstore inner(clk, token[10], token[9], token[8], token[7:0], result[23],
              result[22:15], result[14], result[13], result[12:8], result[7:0]);
          always @(posedge clk) begin
            token <= {tok_row, tok_sep, tok_reset, tok_data};
            {sum_valid, sum, move_valid, move_found, move_heap, move_size} <= result;
          end
        endmodule",
    );
    folder.write("inner.vh", BOARDSTORE);
    folder.prove("--name piped --latency 2").assert_proved();
    assert_eq!(folder.prove("--latency 1 --only strobes").properties("refuted"), ["strobes"]);
}

#[test]
#[ignore = "needs Yosys"]
fn what_a_proof_would_misread_is_refused() {
    let refused = |verilog: String, cause| {
        folder_with(&verilog).prove(SMALL_BOARDSTORE).exits(2).complains(cause)
    };
    refused(edit(BOARDSTORE, "posedge clk", "negedge clk"), "rising edge of clk");
    refused(edit(BOARDSTORE, "posedge clk", "posedge tok_row"), "rising edge of clk");
    refused(
        edit(BOARDSTORE, "{move_found, move_heap, move_size} = 0;", "move_found = 0;"),
        "latch",
    );
    refused(edit(BOARDSTORE, "sum = acc", "sum = acc ^ (sum & tok_data)"), "loop");
    refused(edit(BOARDSTORE, "move_valid", "strobe"), "no output move_valid");
    refused(edit(BOARDSTORE, "endmodule", "oops"), "error: core.v:");
    folder_with(BOARDSTORE)
        .prove("--name baseline_boardstore --B 4")
        .exits(2)
        .complains("tok_data has 8 bits");
}

#[test]
#[ignore = "needs Yosys"]
fn running_out_of_time_is_undecided() {
    let outcome = Folder::new().nimhdl("prove --N 64 --timeout 0.01");
    assert_eq!(outcome.code, 3);
    assert!(outcome.stdout.contains("undecided") && !outcome.stdout.contains("proved"));
    assert!(outcome.stderr.contains("--timeout"));

    // No search reaches this fault, and no bounded one may pass for a proof.
    let aging = "reg [63:0] age = 0; always @(posedge clk) age <= tok_reset ? 0 : age + 1;\n  \
                 assign sum_valid = tok_sep | &age";
    let folder = folder_with(&edit(BOARDSTORE, "assign sum_valid = tok_sep", aging));
    let outcome = folder.prove(&format!("{SMALL_BOARDSTORE} --timeout 6"));
    assert_eq!(outcome.code, 3);
    assert!(outcome.properties("undecided").contains(&"strobes".into()));
}

#[test]
fn a_time_limit_must_be_a_time() {
    for limit in ["0", "-1", "soon", "nan", "1e30"] {
        Folder::new()
            .nimhdl(&format!("prove --timeout {limit}"))
            .exits(2)
            .complains("give seconds");
    }
}

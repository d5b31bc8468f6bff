//! Right answers other than ours, partly right designs, and what a wrong one is told.

use crate::common::{Folder, Run};
use serde_json::json;

const LAST_HEAP: &str = include_str!("../data/cases/last_heap.v");
const ICARUS: &str = "cosim --simulator icarus --cycles 1000";

fn on_text(command: &str, verilog: &str) -> Run {
    let folder = Folder::new();
    folder.write("core.v", verilog);
    folder.nimhdl(&format!("{command} --json --B 3 --N 3 --rtl core.v"))
}

fn on_style(file: &str, flags: &str) -> Run {
    let folder = Folder::with(&format!("styles/{file}"));
    folder.nimhdl(&format!("prove --json --B 4 --N 4 --rtl {file} {flags}"))
}

/// `last_heap.v`, with `statement` as the last word on its move.
fn ending_in(statement: &str) -> String {
    LAST_HEAP.replace("  end\nendmodule", &format!("{statement}\n  end\nendmodule"))
}

#[test]
#[ignore = "needs Yosys"]
fn right_designs_in_everyday_styles_are_proved() {
    let names = "--port clk=clock --port 'tok_reset=!rst_n' --port tok_row=push --port tok_sep=go \
                 --port tok_data=heap --port sum_valid=done --port move_valid=done";
    for (file, flags) in [
        ("state_machine.v", &*format!("{names} --power-up reset")),
        ("memory_array.v", "--move any"),
        ("enums_and_structs.sv", "--power-up reset"),
        ("registered_outputs.v", "--power-up reset --latency 1"),
        ("chain_of_cells.v", ""),
    ] {
        assert_eq!(on_style(file, flags).exits(0).json()["warnings"], json!([]));
    }
}

#[test]
#[ignore = "needs Yosys"]
fn typical_slips_get_a_message_that_leads_to_them() {
    for (file, blame, lead) in [
        ("stale_sum.v", "sum", "the fault needs an earlier position"),
        ("no_enable.v", "found", "the fault needs an idle clock"),
        ("precedence.sv", "legal", "but a move must take stones"),
        ("undeclared_wire.v", "legal", "undeclared_wire.v:31: implicit net 'nimsum' created"),
    ] {
        let run = on_style(file, "--move any").exits(1).complains(lead);
        assert_eq!((&run.json()["blame"], &run.json()["try"]), (&json!(blame), &json!(null)));
        assert_eq!(run.properties("undecided"), [""; 0]);
    }
    on_style("missing_default.v", "")
        .exits(2)
        .complains("missing_default.v:12: a latch holds top_bit");
}

#[test]
#[ignore = "needs Yosys and Icarus"]
fn any_move_must_still_be_legal_and_win() {
    let stuck = ending_in("if (stuck && acc != 0) move_size = 0;")
        .replace("integer i;", "integer i; reg stuck = 0; always @(posedge clk) stuck <= stuck;");
    let only_here = |statement| ending_in(&format!("if (rows == 9'o321) {statement};"));
    for (verilog, property, lesson) in [
        (only_here("move_size = 3"), "legal", "from 1,2,3 it sets heap 2 from 3 to 3"),
        (
            only_here("move_heap = 3"),
            "legal",
            "from 1,2,3 it moves in heap 3, but the last is heap 2",
        ),
        (
            ending_in("if (rows == 9'o421) move_size = 1;"),
            "wins",
            "from 1,2,4 it takes 3 from heap 2 and leaves 1,2,1 with nim-sum 2, so its opponent wins\n  \
             taking 1 from heap 2 leaves 1,2,3 with nim-sum 0, and wins",
        ),
        (stuck, "recovery", "the registers start with stuck = 1'h1"),
    ] {
        let run = on_text("prove --move any", &verilog).exits(1).complains(lesson);
        assert_eq!(run.properties("refuted"), [property]);
    }
    on_text(&format!("{ICARUS} --move any"), LAST_HEAP).exits(0);
    let greedy = ending_in("move_size = 0;");
    on_text(&format!("{ICARUS} --move any"), &greedy).exits(1).complains("so its opponent wins");
}

#[test]
#[ignore = "needs Yosys and Icarus"]
fn the_flags_that_would_help_are_named() {
    let no_initial = include_str!("../data/cases/no_initial.v");
    for command in ["prove", ICARUS] {
        let run = on_text(command, no_initial).exits(1);
        run.complains("try --power-up reset: with that it passes");
        let run = on_text(&format!("{command} --latency 1 --rules misere"), LAST_HEAP).exits(1);
        assert_eq!(run.json()["try"], "--latency 0 --move any --rules normal");
    }
    let also_wrong = no_initial.replace("- 3'd1", "");
    on_text(ICARUS, &also_wrong).exits(1).complains("try --power-up reset: that mends this fault");
}

#[test]
#[ignore = "needs Yosys"]
fn an_asynchronous_reset_is_told_the_rule_that_it_breaks() {
    let verilog = include_str!("../data/styles/registered_outputs.v")
        .replace("posedge clk) begin", "posedge clk or posedge tok_reset)\n if (tok_reset) {sum_valid, move_valid, total} <= 0; else begin");
    let folder = Folder::new();
    folder.write("core.v", verilog);
    let run =
        folder.nimhdl("prove --B 4 --N 4 --rtl core.v --latency 1 --power-up reset --only strobes");
    let run = run.exits(1).complains("a reset must not cancel the answer to an earlier separator");
    run.complains("--tokens \"reset 0 0 0 0 sep reset\"");
}

#[test]
#[ignore = "needs Icarus"]
fn a_slow_design_is_told_its_latency_and_to_ignore_a_stray_separator() {
    // Its strobes come two clocks late, unless another separator follows at once.
    let slow = LAST_HEAP.replace("= tok_sep,", "= late[1],").replace(
        "integer i;",
        "integer i; reg [1:0] late = 0; always @(posedge clk) late <= tok_sep ? 1 : late << 1;",
    );
    assert_eq!(on_text(ICARUS, &slow).exits(1).json()["try"], "--latency 2");
    let stray = "cosim --simulator icarus --latency 2 --tokens '0 0 0 sep sep'";
    on_text(stray, &slow).exits(1).complains("must not spoil the answer that is on its way");
}

#[test]
#[ignore = "needs Yosys"]
fn only_the_properties_asked_for_count() {
    let no_moves = ending_in("{move_found, move_heap, move_size} = 0;");
    let run = on_text("prove --only sum,strobes", &no_moves).exits(0);
    assert_eq!(run.properties("proved"), ["strobes", "sum"]);
    assert_eq!(run.json()["properties"].as_array().unwrap().len(), 2);
    // What was not asked for is no excuse.
    let run = on_text("prove --only sum,recovery", &no_moves).exits(1);
    assert_eq!(run.properties("refuted"), ["recovery"]);
}

#[test]
#[ignore = "needs Icarus"]
fn runs_side_by_side_share_no_waves() {
    let folder = Folder::with("cases/last_heap.v");
    let waves = std::thread::scope(|scope| {
        let start = |size: u64| {
            let flags = format!("--B 3 --N 3 --rtl last_heap.v --tokens '{size} {size} 0 sep'");
            let folder = &folder;
            scope.spawn(move || folder.nimhdl(&format!("cosim --json --simulator icarus {flags}")))
        };
        [1, 2, 3].map(start).map(|run| run.join().unwrap().exits(1).json()["vcd"].clone())
    });
    for (path, data) in waves.iter().zip(["b001 ", "b010 ", "b011 "]) {
        assert!(folder.read(path.as_str().unwrap()).contains(data));
    }
    assert!(waves[0] != waves[1] && waves[1] != waves[2] && waves[0] != waves[2]);
    assert!(waves.contains(&json!("build/last_heap.vcd")));

    // A viewer that reloads the file sees the same command's newest run.
    let again =
        "cosim --json --simulator icarus --B 3 --N 3 --rtl last_heap.v --tokens '2 2 0 sep'";
    assert_eq!(folder.nimhdl(again).exits(1).json()["vcd"], waves[1]);
}

//! The designs that students write: they answer when they are ready, and break one rule at a time.

use crate::common::{Folder, Run};
use serde_json::json;

const STOPS_EARLY: &str = include_str!("../data/class/stops_early.v");
const ANY: &str = "--B 4 --N 4 --move any --latency any --rtl core.v";

fn prove(file: &str, flags: &str) -> Run {
    let folder = Folder::with(&format!("class/{file}"));
    folder.nimhdl(&format!("prove --json --timeout 3600 --B 4 --move any --rtl {file} {flags}"))
}

/// `stops_early.v` with some changes, each of an old text to a new one.
fn changed(changes: &[(&str, &str)]) -> Folder {
    let change = |text: String, &(old, new): &(&str, &str)| {
        assert!(text.contains(old), "{old}");
        text.replace(old, new)
    };
    let folder = Folder::new();
    folder.write("core.v", changes.iter().fold(STOPS_EARLY.into(), change));
    folder
}

/// It answers `clocks` clocks after its separator.
fn slow(clocks: usize) -> Folder {
    let done = format!("if (age == {}) state <= DONE;", clocks - 1);
    changed(&[
        (
            "reg found = 0;",
            "reg found = 0; reg [6:0] age = 0; always @(posedge clk) age <= tok_sep ? 1 : age + 1;",
        ),
        ("state <= DONE;", &done),
    ])
}

#[test]
#[ignore = "needs Yosys with slang, Icarus and Verilator"]
fn a_design_that_answers_when_it_is_ready_is_proved_and_is_told_the_flag() {
    let run = prove("stops_early.v", "--N 4 --latency any").exits(0);
    assert_eq!(run.complains("proved: stops_early holds").properties("proved").len(), 6);
    changed(&[]).nimhdl(&format!("cosim {ANY} --cycles 3000")).exits(0);

    let run = prove("stops_early.v", "--N 4").exits(1);
    assert_eq!(run.properties("refuted"), ["strobes"]);
    assert_eq!(run.json()["try"], "--latency any");
    let cosim = "cosim --json --simulator icarus --B 4 --N 4 --move any --rtl core.v";
    assert_eq!(changed(&[]).nimhdl(cosim).exits(1).json()["try"], "--latency any");
    prove("stops_early.v", "--N 4 --only legal,wins").exits(1).complains("no answer came");
}

#[test]
#[ignore = "needs Yosys with slang, and Icarus"]
fn an_answer_must_come_once_and_in_time_and_leave_the_design_ready() {
    let busy = "DONE: begin state <= 3; count <= 0; nimsum <= 0; end 3: state <= LOAD;";
    for (folder, code, said) in [
        (slow(64), 0, ""),
        (slow(65), 1, "on clock 68, sum_valid is 0"),
        (
            changed(&[("if (i == N) begin found <= 0; state <= DONE; end", "if (i == N) ;")]),
            1,
            "within 64",
        ),
        (
            changed(&[(
                "move_valid = state == DONE",
                "move_valid = state == DONE || again; reg again = 0; always @(posedge clk) again <= state == DONE",
            )]),
            1,
            "move_valid is 1",
        ),
        (
            changed(&[("DONE: begin state <= LOAD; count <= 0; nimsum <= 0; end", busy)]),
            1,
            "an earlier position",
        ),
    ] {
        let property = if said.contains("earlier") { "sum" } else { "strobes" };
        let commands =
            [&format!("prove --only {property}"), "cosim --simulator icarus --cycles 2000"];
        // To prove a wait of 64 clocks takes long, and the refutation at 65 shows where the limit is.
        for command in &commands[usize::from(code == 0)..] {
            folder.nimhdl(&format!("{command} {ANY}")).exits(code).complains(said);
        }
    }
}

#[test]
#[ignore = "needs Yosys with slang, and Icarus"]
fn every_variant_may_answer_at_once_under_any_latency() {
    for variant in ["replay", "summary"] {
        let (folder, core) = (Folder::new(), format!("--variant {variant} --B 2 --N 2 --name nim"));
        folder.generate(&core);
        folder.nimhdl(&format!("prove {core} --latency any --rtl nim.v")).exits(0);
    }
}

#[test]
#[ignore = "needs Yosys with slang, and Icarus"]
fn a_sequential_scan_is_proved_and_one_fault_in_it_costs_one_mark() {
    prove("scan.v", "--N 8 --param N=8 --latency 9").exits(0);
    let run = prove("scan_restarts.v", "--N 4 --latency 5").exits(1);
    let run = run.complains("too many must not spoil the answer that is on its way");
    assert_eq!(
        (run.properties("refuted"), run.properties("proved").len()),
        (vec!["recovery".into()], 5)
    );
    assert!(!run.stderr.contains("tok_data without tok_row"));

    let run = prove("row_beats_reset.v", "--N 4").exits(1);
    let run = run.complains("the fault needs a reset that comes with a row\n");
    assert!(!run.stderr.contains(" x"), "{}", run.stderr);
}

#[cfg(unix)]
#[test]
#[ignore = "needs Yosys with slang, the iCE40 tools, Icarus and Verilator"]
fn a_design_whose_sum_comes_after_its_move_is_waited_for_in_a_game() {
    // It ignores rows until its sum is out, 20 clocks after its move.
    let late = "DONE: begin state <= 3; age <= 0; end
                3: begin age <= age + 1; if (age == 20) begin state <= LOAD; count <= 0; nimsum <= 0; end end";
    let folder = changed(&[
        ("reg found = 0;", "reg found = 0; reg [4:0] age = 0;"),
        ("DONE: begin state <= LOAD; count <= 0; nimsum <= 0; end", late),
        ("sum_valid = state == DONE", "sum_valid = state == 3 && age == 20"),
    ]);
    let (typed, game) = (
        "go\ntake 1 from 1\n",
        "heaps 1 2 4 0\ni take 1 from 2\nheaps 1 2 3 0\ni take 3 from 2\nheaps 1 1 0 0\n",
    );
    folder.write("typed", typed);
    let mut play =
        folder.nimhdl_command(&format!("play {ANY} --position 1,2,4 --simulator icarus"));
    let played = Run::of(play.stdin(std::fs::File::open(folder.path("typed")).unwrap()));
    assert_eq!(played.exits(0).stdout, game);

    folder.nimhdl(&format!("build --board icestick {ANY} --position 1,2,4")).exits(0);
    let (_board, port) = crate::board::emulate(&folder, "icestick");
    assert_eq!(folder.typed(&format!("play --port {port}"), typed).exits(0).stdout, game);
    folder.nimhdl(&format!("build --board icestick {ANY} --variant replay")).exits(2);
}

#[test]
#[ignore = "needs GHDL and Yosys with slang"]
fn an_array_in_vhdl_is_proved_or_the_old_ghdl_is_named() {
    let folder = Folder::with("class/array.vhd");
    let refusal = folder.nimhdl("prove --B 4 --N 4 --rtl array.vhd").exits(2).stderr;
    Run::of(folder.command("sh", "-c").arg(refusal.lines().last().unwrap())).exits(0);
    let run = folder.nimhdl("prove --B 4 --N 4 --rtl nim_ghdl.v");
    let tools = folder.json("doctor")["tools"].as_array().unwrap().clone();
    let ghdl = tools.iter().find(|tool| tool["name"] == "ghdl").unwrap();
    match ghdl["problem"] == json!(null) {
        true => drop(run.exits(0)),
        false => drop(run.exits(2).complains("GHDL before 3.0")),
    }
}

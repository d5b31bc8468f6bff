//! The user's own Verilog: every command reads it alike, and nothing unclear in it passes.

use crate::common::{Folder, Run, in_repository};
use serde_json::json;
use std::fs;

const PLAIN: &str = include_str!("../data/cases/plain.v");
const PROVE: &str = "prove --json";
/// Where a wrong move is all that is looked for.
const PROVE_MOVE: &str = "prove --json --only move";
const ICARUS: &str = "cosim --simulator icarus --cycles 1000";
const VERILATOR: &str = "cosim --simulator verilator --cycles 1000";
const SYNTH: &str = "synth";

/// On files of `tests/data/cases`. The module is named after the first.
fn on_cases(command: &str, name: &str, files: &[&str]) -> Run {
    let folder = Folder::new();
    let mut command = folder.nimhdl_command(&format!("{command} --B 3 --N 3 --name {name}"));
    for file in files {
        command.arg("--rtl").arg(in_repository("tests/data/cases").join(file));
    }
    Run::of(&mut command)
}

fn on_case(command: &str, name: &str) -> Run {
    on_cases(command, name, &[&format!("{name}.v")])
}

/// `plain.v`, taking `one` stones where it should take one. `items` declare that, from line 13.
pub fn plain_with(items: &str) -> String {
    let (items, modules) = items.split_once("MODULES").unwrap_or((items, ""));
    PLAIN.replace("3'd1", "one").replace("integer i;", &format!("integer i; {items}")) + modules
}

impl Folder {
    fn on_core(&self, command: &str) -> Run {
        self.nimhdl(&format!("{command} --B 3 --N 3 --name plain --rtl core.v"))
    }
}

pub fn on_text(command: &str, verilog: &str) -> Run {
    let folder = Folder::new();
    folder.write("core.v", verilog);
    folder.on_core(command)
}

#[track_caller]
fn assert_refuted(run: Run, names: &[&str]) {
    let properties = run.exits(1).json()["properties"].as_array().unwrap().clone();
    let refuted = properties.iter().filter(|property| property["result"] == "refuted");
    assert_eq!(Vec::from_iter(refuted.map(|property| &property["name"])), names);
}

#[test]
#[ignore = "needs Yosys and Icarus"]
fn right_modules_pass_without_a_warning() {
    for name in ["plain", "reads_table"] {
        assert_eq!(on_case(PROVE, name).exits(0).json()["warnings"], json!([]));
    }
    for name in ["plain", "reads_table", "logic_in_v"] {
        on_case("cosim --simulator icarus --tokens '0 0 0 sep'", name).exits(0);
    }
    let listed = PLAIN.replace("always @*", "always @(rows or acc)");
    assert_eq!(
        on_text("cosim --simulator icarus --tokens '0 0 0 sep'", &listed).exits(0).stderr,
        ""
    );

    // Each of these stays within what Verilog defines, and the loops share their counter.
    let careful = plain_with(
        "wire [2:0] quotient = acc == 0 ? 3'd1 : acc / acc;
         wire [3:0] ones = 4'hf;
         reg [2:0] table_[2:3], chosen, copy;
         initial begin table_[2] = 1; table_[3] = 1; end
         always @* unique casez (tok_data) 3'b1??: chosen = 1; 3'b0??: chosen = 1; endcase
         always @* for (i = 0; i < 3; i = i + 1) copy[i] = chosen[i];
         wire [2:0] one = quotient & ones[tok_data[1:0]] & table_[{1'b1, tok_row}] & copy;",
    );
    assert_eq!(on_text(PROVE, &careful).exits(0).json()["warnings"], json!([]));
}

#[test]
#[ignore = "needs the iCE40 tools"]
fn a_second_driver_is_refused_by_its_wire() {
    on_case(SYNTH, "two_drivers").exits(2).complains("two_drivers.v:12: the wire more");
    on_case("cosim", "two_drivers").exits(1);
    let refusal = on_case(PROVE, "two_drivers").exits(2).json();
    assert_eq!((&refusal["result"], &refusal["warnings"]), (&json!("refused"), &json!([])));
    assert!(refusal["error"].as_str().unwrap().contains("the wire more"));

    for (items, wire) in [
        ("wire [2:0] one = 1; if (1) assign one[1] = 1;", "one[1]"),
        ("reg one; always_comb one = 1; always_comb one = tok_row;", "one"),
        ("wire one; assign one = tok_row ? 1'b1 : 1'bz, one = tok_row ? 1'bz : 1'b1;", "one"),
        (
            "wire one = 1; s u (one, tok_row); MODULES module s (output o, input i); assign o = i; endmodule",
            "one",
        ),
        ("wire one = 1; assign tok_data[0] = 0;", "tok_data[0]"),
    ] {
        for command in [PROVE, SYNTH] {
            let run = on_text(command, &plain_with(items));
            run.exits(2).complains(&format!("the wire {wire} has more than one driver"));
        }
    }
}

#[test]
#[ignore = "needs Yosys"]
fn what_verilog_leaves_open_may_be_anything() {
    for items in [
        "wire [2:0] one = 3'd1 + 3'd0 / acc;",
        "wire [2:0] ones = 7, one = ones[tok_data[1:0]];",
        "reg one_[0:1]; initial {one_[0], one_[1]} = 3; wire one = one_[tok_data];",
        "reg t[0:3]; wire [2:0] at = tok_reset ? 0 : {1'b1, tok_data[1:0]}; initial t[0] = 1;
         always @(posedge clk) t[at] <= tok_reset; wire one = t[0];",
        "reg one; always @* unique casez (tok_data) 3'b??1: one = 1; 3'b?1?: one = !tok_data[0];
         default: one = 1; endcase",
        "wire floating, one = floating == floating;",
        "wire one = tok_sep ? 1'bz : 1'b1;",
    ] {
        let run = on_text(PROVE_MOVE, &plain_with(items));
        assert_eq!(run.json()["result"], "refuted", "{items}");
    }
    assert_refuted(on_case(PROVE, "by_zero"), &["move", "legal"]);
}

#[test]
#[ignore = "needs Yosys"]
fn what_a_proof_cannot_follow_is_refused() {
    let boxed = "wire one; s u (one); MODULES (* blackbox *) module s (output o); endmodule";
    let glitching = "reg one = 1; wire set = tok_row & acc[0];
                     always @(posedge clk or posedge set) if (set) one <= 1; else one <= !tok_sep | one;";
    for (items, cause) in [
        (boxed, "black box"),
        (glitching, "may glitch"),
        ("wire one = clk | tok_sep;", "reads clk as data"),
        ("`include \"core.v\"\n", "core.v:13: this include never ends"),
    ] {
        on_text(PROVE, &plain_with(items)).exits(2).complains(cause);
    }
}

#[test]
#[ignore = "needs Yosys, Verilator and Icarus"]
fn a_file_is_sought_beside_the_one_that_names_it() {
    let [top, sub] = ["two_folders/top/two_folders.v", "two_folders/sub/step.v"];
    for files in [[top, sub], [sub, top]] {
        assert_eq!(
            on_cases(PROVE_MOVE, "two_folders", &files).exits(1).json()["result"],
            "refuted"
        );
        on_cases(ICARUS, "two_folders", &files).exits(1);
    }
    on_cases(VERILATOR, "two_folders", &[top, sub]).exits(1);

    let folder = Folder::new();
    fs::create_dir_all(folder.path("a b/c")).unwrap();
    folder.write("core.v", plain_with("\n`include \"a b/one.vh\"\n"));
    folder.write("a b/one.vh", "`define STEP \"c/step.vh\"\n`include `STEP\n");
    folder.write(
        "a b/c/step.vh",
        "reg [2:0] t[0:0]; initial $readmemh(\"t.hex\", t); wire [2:0] one = t[0];",
    );
    folder.write("a b/c/t.hex", "1\n");
    folder.write("t.hex", "2\n");
    folder.on_core(ICARUS).exits(0);

    // Through a macro, nothing tells which file asks.
    fs::create_dir(folder.path("c")).unwrap();
    folder.write("c/step.vh", "wire [2:0] one = 2;");
    folder.on_core(ICARUS).exits(2).complains("one.vh:1: \"c/step.vh\" could be");
}

#[test]
#[ignore = "needs Yosys with slang, nextpnr and Icarus"]
fn slangs_warnings_reach_the_user_with_their_line() {
    let verilog = plain_with("wire [2:0] one = 1;\nwire slip = acc ^ tok_data < acc;");
    for command in [PROVE, "synth --json"] {
        let report = on_text(command, &verilog).exits(0).complains("warning: core.v:14: ").json();
        let [warning] = &report["warnings"].as_array().unwrap()[..] else { panic!("{report}") };
        assert!(warning.as_str().unwrap().starts_with("core.v:14: '^' has lower precedence"));
    }
}

#[test]
#[ignore = "needs Verilator and Icarus"]
fn verilator_fails_what_icarus_fails() {
    let one_bit = "reg one; always @(posedge clk) one <= one;";
    let by_zero = "wire [2:0] one = 3'd1 + (tok_data & acc) / acc;";
    let undriven = PLAIN.replace("sum_valid = tok_sep,", "sum_valid = tok_sep | open,");
    let undriven = undriven.replace("integer i;", "integer i; wire open;");
    for simulator in [VERILATOR, ICARUS] {
        on_case(simulator, "no_initial").exits(1);
        for verilog in [&plain_with(one_bit), &plain_with(by_zero), &undriven] {
            on_text(simulator, verilog).exits(1);
        }
    }
}

#[test]
#[ignore = "needs Yosys"]
fn recovery_is_not_blamed_for_another_propertys_fault() {
    let run = on_case(PROVE, "last_heap");
    let recovery = run.json()["properties"].as_array().unwrap().last().unwrap().clone();
    assert_eq!(recovery["result"], "proved");
    assert!(recovery["statement"].as_str().unwrap().ends_with("apart from: move"));
    assert_refuted(run, &["move"]);

    // A fault of its own still counts.
    let stuck = include_str!("../data/cases/last_heap.v")
        .replace("module last_heap", "module plain")
        .replace("integer i;", "integer i; reg stuck = 0; always @(posedge clk) stuck <= stuck;")
        .replace("sum = acc", "sum = acc ^ stuck");
    assert_refuted(on_text(PROVE, &stuck), &["move", "recovery"]);
}

#[test]
#[ignore = "needs the iCE40 tools and Icarus"]
fn every_command_refuses_a_wrong_port_in_the_same_words() {
    let backwards =
        PLAIN.replace("output     [2:0] sum", "input [2:0] sum").replace(", sum = acc", "");
    for (run, cause) in [
        (
            &(|command| on_case(command, "narrow")) as &dyn Fn(&'static str) -> Run,
            "narrow.v:8: the port move_heap has 1 bit,",
        ),
        (&|command| on_text(command, &backwards), "core.v:6: plain has no output sum,"),
        (&|command| on_text(command, &PLAIN.replace("tok_sep", "go")), "has no input tok_sep"),
    ] {
        let error = |command| {
            run(command).exits(2).complains(cause).stderr.lines().last().map(String::from)
        };
        assert_eq!([SYNTH, ICARUS, VERILATOR].map(error), [(); 3].map(|()| error(PROVE)));
    }
}

#[test]
#[ignore = "needs Icarus"]
fn a_simulation_that_never_settles_is_stopped() {
    // Not even a slow machine changes where it stops.
    let run = on_case("cosim --simulator icarus --tokens '1 2 7 sep'", "never_settles");
    run.exits(3).complains("time limit at clock 2 of 4").complains("never settles");
}

#[test]
#[ignore = "needs Yosys"]
fn a_generated_file_is_clean_as_a_users_module() {
    let folder = Folder::new();
    let as_own = |core: &str| {
        folder.generate(&format!("{core} --B 3 --N 3 --name plain"));
        format!("prove --json {core} --B 3 --N 3 --name plain --rtl plain.v")
    };
    for core in [
        "--variant boardstore",
        "--variant replay --style tuned",
        "--variant witness --rules misere",
    ] {
        assert_eq!(folder.nimhdl(&as_own(core)).exits(0).json()["warnings"], json!([]));
    }
}

#[test]
#[ignore = "needs Yosys, nextpnr and Icarus"]
fn a_verilog_file_may_use_systemverilogs_keywords_as_names() {
    let verilog =
        plain_with("wire [2:0] bit, int; assign {bit, int} = 6'o10; wire [2:0] one = bit;");
    for command in [PROVE, ICARUS, SYNTH] {
        on_text(command, &verilog).exits(0);
    }
}

//! Modules as people write them: their own port names, headers, macros and top modules.

use crate::common::{Folder, Run, in_repository};
use serde_json::json;

const PLAIN: &str = include_str!("../data/cases/plain.v");
const OWN_NAMES: &str = include_str!("../data/cases/own_names.v");
const NAMES: &str = "--port tok_row=push --port tok_sep=go --port tok_data=heap";
const PROVE: &str = "prove --B 3 --N 3";
const ICARUS: &str = "cosim --simulator icarus --cycles 500 --B 3 --N 3";
const SYNTH: &str = "synth --B 3 --N 3";

fn folder_with(verilog: &str) -> Folder {
    let folder = Folder::new();
    folder.write("core.v", verilog);
    folder
}

#[test]
#[ignore = "needs the iCE40 tools and Icarus"]
fn every_command_takes_names_headers_and_macros_alike() {
    let folder = folder_with(&format!(
        "`include \"stones.vh\"\n{}",
        OWN_NAMES
            .replace("3'd1", "`ONE_STONE")
            .replace("posedge clk", "`EDGE clock")
            .replace("clk, push", "clock, push")
            .replace("sum_valid = go", "idle = !go")
            .replace("sum_valid,", "idle,")
    ));
    folder.copy_in(&in_repository("tests/data/cases/headers"), "my headers");
    folder.write("bench.v", "module bench; own_names dut (); initial #5 $finish; endmodule");
    let flags = format!(
        "--rtl core.v bench.v -I 'my headers' -DEDGE=negedge {NAMES} --port 'tok_reset=!rst_n' \
         --port 'clk=!clock' --port 'sum_valid=!idle'"
    );
    for command in [PROVE, ICARUS, SYNTH] {
        assert_eq!(folder.json(&format!("{command} {flags}"))["name"], "own_names");
    }

    // Each inversion is followed, and none is assumed.
    for inverted in ["!rst_n", "!idle"] {
        let flags = flags.replace(inverted, &inverted[1..]);
        folder.nimhdl(&format!("{PROVE} {flags} --only strobes,sum")).exits(1);
        folder.nimhdl(&format!("{ICARUS} {flags}")).exits(1);
    }
    let rising = folder.nimhdl(&format!("{PROVE} {}", flags.replace("!clock", "clock")));
    rising.exits(2).complains("core.v:17: the register").complains("not on the rising edge");
}

#[test]
fn what_the_text_shows_is_refused_before_any_tool_runs() {
    let two_tops = format!("{PLAIN}{OWN_NAMES}");
    let vhdl = "library ieee;\nENTITY nim IS\nend entity;\n";
    for (verilog, flags, cause) in [
        (PLAIN, "--port push=tok_row", "the interface has clk, tok_row"),
        (PLAIN, "--port 'tok_row=a;b'", "no Verilog identifier"),
        (PLAIN, "--port tok_row=tok_sep", "tok_sep cannot be both tok_row and tok_sep"),
        (PLAIN, "--port tok_row=a --port tok_row=b", "names tok_row twice"),
        (PLAIN, "--port diff=sum", "the variant boardstore has no diff"),
        (PLAIN, "--name mine", "no module `mine`, but plain (core.v:2)"),
        (PLAIN, "-D 'a b'", "no Verilog identifier"),
        (PLAIN, "--only diff", "give --only some of strobes,sum,found,move,"),
        (PLAIN, "--only move --move any", "--move any has no property `move`"),
        (PLAIN, "--only luck", "invalid value 'luck'"),
        (PLAIN, "--lean --move any", "--lean does not take --move any"),
        (PLAIN, "--lean --port sum=sum", "--lean does not take --port"),
        (PLAIN, "--lean -I .", "--lean does not take -I"),
        (PLAIN, "--lean -D A", "--lean does not take -D"),
        (PLAIN, "--lean --only sum", "cannot be used with"),
        (&two_tops, "", "several top modules, plain (core.v:2), own_names (core.v:31)"),
        ("", "", "no module with ports"),
        (include_str!("../data/cases/included.v"), "", "core.v:2: \"stones.vh\" is not found"),
        (vhdl, "", "ghdl --synth --std=08 --out=verilog core.v -e nim > nim_ghdl.v"),
    ] {
        let run = folder_with(verilog).typed(&format!("{PROVE} --json --rtl core.v {flags}"), "");
        let document = run.exits(2).json();
        assert_eq!(document["result"], "refused");
        assert!(document["error"].as_str().unwrap().contains(cause), "{document}");
    }
}

#[test]
#[ignore = "needs Yosys with slang, Icarus and Verilator"]
fn every_tool_names_a_missing_port_or_parameter() {
    for (verilog, flags, cause) in [
        (OWN_NAMES, "", "core.v:2: own_names has no input tok_row, tok_sep, tok_reset, tok_data,"),
        (&OWN_NAMES.replace('\n', "\r"), NAMES, "its other ports are: input rst_n\n"),
        (PLAIN, "--port tok_row=push", "no input push (for tok_row)"),
        (PLAIN, "--param K=1", "plain has no parameter K"),
    ] {
        for command in [PROVE, SYNTH, ICARUS, "cosim --simulator verilator --B 3 --N 3"] {
            let run = folder_with(verilog).nimhdl(&format!("{command} --rtl core.v {flags}"));
            run.exits(2).complains(cause);
        }
    }
}

#[test]
#[ignore = "needs Yosys with slang"]
fn slang_complains_in_the_users_own_names() {
    let asynchronous = PLAIN.replace("posedge clk", "posedge clk or posedge tok_reset");
    for (verilog, cause) in [
        (&PLAIN.replace("integer i;", "integer i"), "core.v:13: expected ';'"),
        (
            &PLAIN.replace("integer i;", "integer i; part u ();"),
            "core.v:13: unknown module 'part'\n  no file has",
        ),
        (&PLAIN.replace("endmodule", ""), "an endmodule or an end is missing"),
        (&PLAIN.replace("integer", "reg [1:0]"), "core.v:22: unroll limit"),
        (&PLAIN.replace("reg       move_found", "move_found"), "declare it as reg or logic"),
        (
            &PLAIN
                .replace("always @*", "always_comb")
                .replace("move_heap, move_size} = 0", "move_heap} = 0"),
            "a latch holds move_size",
        ),
        (&asynchronous, "a block with an asynchronous reset must be"),
    ] {
        let run = folder_with(verilog).nimhdl(&format!("{PROVE} --rtl core.v")).exits(2);
        assert!(!run.complains(cause).stderr.contains("rtl1_"));
    }
}

#[test]
#[ignore = "needs GHDL and Yosys"]
fn vhdl_is_proved_after_the_command_that_its_refusal_gives() {
    let folder = Folder::with("cases/nim.vhd");
    let refusal = folder.nimhdl(&format!("{PROVE} --rtl nim.vhd")).exits(2).stderr;
    Run::of(folder.command("sh", "-c").arg(refusal.lines().last().unwrap())).exits(0);
    assert_eq!(folder.json(&format!("{PROVE} --rtl nim_ghdl.v"))["warnings"], json!([]));
}

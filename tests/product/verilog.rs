//! The written Verilog, as Verilator, Icarus, Yosys and nextpnr see it.

use crate::common::{BOARD_FORMS, Folder, Run, every_core};

#[track_caller]
fn is_silent(run: Run) {
    let run = run.exits(0);
    // Newer Verilators sum up even a clean run, in lines that start with a dash.
    let said = run.stdout.lines().chain(run.stderr.lines()).filter(|line| !line.starts_with("- "));
    assert_eq!(Vec::from_iter(said), [""; 0]);
}

fn lint(folder: &Folder, name: &str) {
    is_silent(folder.tool("verilator", &format!("--lint-only -Wall {name}.v")));
}

const NO_LATCHES: &str = "check -assert; select -assert-none t:$dlatch";

/// Without `hierarchy`, Yosys would leave the module unread, and every check would pass.
fn yosys(folder: &Folder, name: &str, checks: &str) -> Run {
    folder.tool("yosys", &format!("-q -p 'hierarchy -top {name}; proc; {checks}' {name}.v"))
}

#[test]
#[ignore = "needs Verilator, Icarus and Yosys"]
fn every_core_is_clean_in_every_tool_alone_and_with_the_others() {
    let (folder, mut files) = (Folder::new(), String::new());
    for size in ["--B 1 --N 1", "--B 2 --N 40", "--B 5 --N 3", "--B 8 --N 16"] {
        for core in every_core() {
            let name = folder.generate(&format!("{core} {size}"));
            lint(&folder, &name);
            is_silent(yosys(&folder, &name, NO_LATCHES));
            let fits = |line: &str| line.len() <= 100 || line.starts_with("//     nimhdl ");
            assert!(folder.read(&format!("{name}.v")).lines().all(fits), "{name}");
            files += &format!(" {name}.v");
        }
    }
    // This file needs implicit nets, so it shows whether `default_nettype none` leaks.
    folder.write("user.v", "module user(input a, output b); assign t = a; assign b = t; endmodule");
    is_silent(folder.tool("iverilog", &format!("-g2005 -o all {files} user.v")));
}

#[test]
#[ignore = "needs Verilator"]
fn every_page_lints_at_overridden_sizes() {
    let folder = Folder::new();
    let pages = every_core().into_iter().filter(|core| !core.contains("threshold"));
    for core in pages.chain(BOARD_FORMS.map(String::from)) {
        let name = folder.generate(&core);
        for (bits, heaps) in [(1, 1), (1, 2), (2, 1), (4, 7), (33, 3), (3, 300)] {
            let heaps =
                if core.contains("summary") { String::new() } else { format!("-GN={heaps}") };
            is_silent(
                folder.tool("verilator", &format!("--lint-only -Wall -GB={bits} {heaps} {name}.v")),
            );
        }
    }
}

#[test]
#[ignore = "needs Yosys"]
fn the_headers_command_proves_another_size() {
    let folder = Folder::new();
    for core in [
        "--variant witness --rules misere",
        "--variant summary",
        "--style tuned",
        BOARD_FORMS[0],
        BOARD_FORMS[1],
        "--variant replay",
    ] {
        let text = folder.read(&format!("{}.v", folder.generate(core)));
        let (_, command) = text.split_once("//     nimhdl prove").unwrap();
        let command = command.lines().next().unwrap();
        assert_eq!(folder.json(&format!("prove {command}"))["result"], "proved");
    }
}

#[test]
#[ignore = "needs Verilator"]
fn large_cores_lint() {
    let folder = Folder::new();
    for flags in [
        "--B 2 --N 1024",
        "--B 64 --N 3",
        "--variant witness --B 64 --N 5",
        "--style tuned --B 33 --N 21",
    ] {
        let name = folder.generate(flags);
        is_silent(folder.tool("verilator", &format!("--lint-only -Wall -fno-dfg {name}.v")));
    }
}

#[test]
#[ignore = "needs Verilator"]
fn a_module_may_have_the_name_of_one_of_its_signals() {
    let folder = Folder::new();
    let names = "acc cancels top heap size i k v R EMPTY B N verilator_core synthesis";
    for name in names.split(' ') {
        lint(&folder, &folder.generate(&format!("--B 3 --N 3 --name {name}")));
    }
    for name in ["acc", "layer1_0"] {
        lint(&folder, &folder.generate(&format!("--B 3 --N 3 --style threshold --name {name}")));
    }
}

#[test]
#[ignore = "needs Yosys"]
fn yosys_sees_the_papers_flip_flops() {
    let folder = Folder::new();
    for (flags, flip_flops) in [
        ("--variant boardstore", 16 * 8 + 8 + 5),
        ("--variant boardstore --style threshold --B 3 --N 3", 3 * 3 + 3 + 2),
        ("--variant replay", 4 + 5 * 8 + 3 * 5),
        ("--variant summary", 2 * 8 + 1),
    ] {
        let name = folder.generate(flags);
        // Yosys gives the variables of a function in a clocked block flip-flops that nothing reads.
        let script = format!("opt_clean; simplemap; select -assert-count {flip_flops} t:$_DFF_P_");
        is_silent(yosys(&folder, &name, &script));
    }
}

#[test]
#[ignore = "needs Yosys"]
fn a_planted_latch_is_found() {
    let folder = Folder::new();
    folder.write(
        "held.v",
        "module held(input e, d, output reg q); always @* if (e) q = d; endmodule",
    );
    yosys(&folder, "held", NO_LATCHES).exits(1).complains("Assertion failed");
}

/// Plays a position twice over, and prints every clock's strobes and what they give meaning to.
fn four_state_trace(folder: &Folder, core: &str, verilog: &str, reset: bool) -> Vec<String> {
    let heaps: usize = core.rsplit(' ').next().unwrap().parse().unwrap();
    let pass = (0..heaps).map(|heap| format!("token(1, {});", (3 + heap * heap) % 8));
    let pass = String::from_iter(pass) + " token(2, 0);";
    let shown = match core.contains("summary") {
        true => "core.sum_valid ? {core.sum, core.diff_known} : 4'd0",
        false => {
            "core.move_valid, core.sum_valid ? core.sum : 3'd0, \
                  core.move_valid ? {core.move_found, core.move_heap, core.move_size} : 1'b0"
        }
    };
    let first = if reset { 4 } else { 0 };
    let bench = format!(
        "module bench;
           reg clk = 0; reg [2:0] flags, data;
           unknown core(.clk(clk), .tok_row(flags[0]), .tok_sep(flags[1]), .tok_reset(flags[2]), .tok_data(data));
           task token(input [2:0] f, d); begin
             {{flags, data}} = {{f, d}};
             #1 $display(\"%b\", {{core.sum_valid, {shown}}});
             clk = 1; #1 clk = 0;
           end endtask
           initial begin #1 token({first}, 0); {pass} {pass} token(0, 0); token(0, 0); end
         endmodule"
    );
    folder.write("bench.v", verilog.to_owned() + &bench);
    folder.tool("iverilog", "-g2005 -o bench bench.v").exits(0);
    // A pipeline's strobes are unknown until the reset has passed through it.
    let latency = if core.contains("witness") { 2 } else { 1 };
    folder.tool("vvp", "-n bench").exits(0).stdout.lines().skip(latency).map(String::from).collect()
}

#[test]
#[ignore = "needs Icarus"]
fn one_reset_is_enough_for_a_core_with_no_initial_values() {
    let folder = Folder::new();
    for core in every_core().iter().flat_map(|core| [3, 9].map(|n| format!("{core} --B 3 --N {n}")))
    {
        let [text, unknown] = ["zero", "reset"].map(|power_up| {
            folder.generate(&format!("{core} --name unknown --power-up {power_up}"));
            folder.read("unknown.v")
        });
        let trace = |verilog, reset| four_state_trace(&folder, &core, verilog, reset);
        let right = trace(&text, true);
        assert!(right.iter().any(|clock| clock.starts_with('1')) && !right.concat().contains('x'));
        assert_eq!(trace(&unknown, true), right, "{core}");
        assert!(trace(&unknown, false).concat().contains('x'), "{core}");
    }
}

#[test]
#[ignore = "needs Yosys and nextpnr"]
fn synth_measures_a_core_on_every_device() {
    let folder = Folder::new();
    for (device, shifted) in [("hx1k", false), ("hx8k", false), ("up5k", true)] {
        let report = folder.json(&format!("synth --variant replay --device {device}"));
        let figure = |key: &str| report[key].as_f64().unwrap();
        assert!(figure("flip_flops") > 51.0 && figure("luts") > 0.0 && figure("fmax_mhz") > 0.0);
        assert!(figure("logic_cells") >= figure("luts").max(figure("flip_flops")));
        assert_eq!(report["ports_shifted"], shifted);
    }
}

#[test]
#[ignore = "needs Yosys and nextpnr"]
fn synth_says_by_how_much_a_core_does_not_fit() {
    let run = Folder::new().nimhdl("synth --variant witness --B 24 --N 16 --device hx1k");
    run.exits(1).complains("more than the hx1k has");
}

#[test]
fn the_manuals_table_of_depth_and_size_is_what_gen_reports() {
    let (folder, page) = (Folder::new(), include_str!("../../docs/formulas.md"));
    let keys = ["N", "state_bits", "update_depth", "output_depth", "update_size", "output_size"];
    for variant in ["boardstore", "replay"] {
        for heaps in [4, 16, 64, 256] {
            let report = folder.json(&format!("gen --variant {variant} --B 8 --N {heaps}"));
            let row =
                format!("| {variant} | {} |", keys.map(|key| report[key].to_string()).join(" | "));
            assert!(page.contains(&row), "docs/formulas.md needs the row {row}");
        }
    }
}

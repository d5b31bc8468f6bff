//! The written Verilog, as Verilator, Icarus, Yosys and nextpnr see it.

#![cfg(feature = "cli")]

mod common;

use common::{Folder, Run, every_core};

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
            assert!(
                folder.read(&format!("{name}.v")).lines().all(|line| line.len() <= 100),
                "{name}"
            );
            files += &format!(" {name}.v");
        }
    }
    // This file needs implicit nets, so it shows whether `default_nettype none` leaks.
    folder.write("user.v", "module user(input a, output b); assign t = a; assign b = t; endmodule");
    is_silent(folder.tool("iverilog", &format!("-g2005 -o all {files} user.v")));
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
    for name in ["acc", "cancels", "idx_next", "verilator_core", "synthesis"] {
        lint(&folder, &folder.generate(&format!("--B 3 --N 3 --name {name}")));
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
        let script = format!("simplemap; select -assert-count {flip_flops} t:$_DFF_P_");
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

#[test]
#[ignore = "needs Icarus"]
fn a_reset_recovers_from_unknown_registers() {
    let folder = Folder::new();
    for core in every_core().iter().flat_map(|core| [3, 9].map(|n| format!("{core} --B 3 --N {n}")))
    {
        folder.generate(&format!("{core} --name unknown"));
        let text = folder.read("unknown.v");
        let (before, power_up) = text.split_once("  initial begin").unwrap();
        let (_, after) = power_up.split_once("  end\n").unwrap();
        folder.write("unknown.v", [before, after].concat());
        let heaps = format!(
            "3 4 6 {}sep",
            if core.ends_with('9') { "0 ".repeat(6) } else { String::new() }
        );
        let cosim = |tokens: &str| {
            let flags = "--simulator icarus --rtl unknown.v --name unknown";
            folder.nimhdl(&format!("cosim {core} {flags} --tokens '{tokens} {heaps} {heaps}'"))
        };
        cosim("").exits(1).complains("unknown,");
        // A pipeline's strobes are unknown for its first clocks, which cosim would report.
        if !core.contains("witness") {
            cosim("reset").exits(0);
        }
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
    let run = Folder::new().nimhdl("synth --variant witness --B 32 --N 4 --device hx1k");
    run.exits(1).complains("more than the hx1k has");
}

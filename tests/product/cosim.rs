//! `cosim`, in the real simulators.

use crate::common::{Folder, every_core, in_repository};

#[test]
#[ignore = "needs Verilator"]
fn the_certified_cores_pass_in_verilator() {
    for variant in ["boardstore", "replay", "summary"] {
        for size in ["--B 1 --N 1", "--B 8 --N 16", "--B 64 --N 5"] {
            let report =
                Folder::new().json(&format!("cosim --variant {variant} {size} --cycles 30000"));
            assert!(report["reached"]["sums"].as_u64().unwrap() > 500);
        }
    }
}

#[test]
#[ignore = "needs Verilator"]
fn the_other_styles_pass_in_verilator() {
    for core in ["--variant witness --rules misere", "--style tuned", "--style threshold"] {
        assert_eq!(Folder::new().json(&format!("cosim {core} --cycles 30000"))["passed"], true);
    }
}

#[test]
#[ignore = "needs Icarus"]
fn every_core_passes_in_icarus() {
    for core in every_core() {
        for size in ["--B 1 --N 2", "--B 5 --N 3", "--B 3 --N 11"] {
            let report = Folder::new()
                .json(&format!("cosim --simulator icarus {core} {size} --cycles 2000"));
            assert!(report["reached"]["sums"].as_u64().unwrap() > 20);
        }
    }
}

fn with_baseline(variant: &str) -> Folder {
    let folder = Folder::new();
    let baseline = in_repository(&format!("benches/baseline/{variant}.v"));
    std::fs::copy(baseline, folder.path("my core.v")).unwrap();
    folder
}

const OWN: &str = "cosim --rtl 'my core.v' --name baseline_boardstore";

#[test]
#[ignore = "needs Verilator and Icarus"]
fn a_users_module_is_checked_with_its_parameters() {
    let folder = with_baseline("boardstore");
    folder.nimhdl(&format!("{OWN} --B 4 --N 5 --param B=4 --param N=5")).exits(0);
    let icarus = format!("{OWN} --simulator icarus");
    folder.nimhdl(&format!("{icarus} --B 4")).exits(2).complains("tok_data has 8 bits");
    folder
        .nimhdl(&format!("{icarus} --latency 1"))
        .exits(1)
        .complains("sum_valid is 1, expected 0");
    let replay =
        "cosim --simulator icarus --variant replay --rtl 'my core.v' --name baseline_replay";
    with_baseline("replay").nimhdl(replay).exits(0);
}

#[test]
#[ignore = "needs Verilator and Icarus"]
fn a_planted_fault_gives_the_clock_the_port_both_values_and_waves() {
    for (simulator, right, wrong, port) in [
        ("verilator", "board[i*B+:B] - 1'b1", "board[i*B+:B] ^ 1'b1", "move_size"),
        ("icarus", "{board, acc, idx} <= 0", "{board, idx} <= 0", "sum"),
        (
            "icarus",
            "move_valid = tok_sep",
            "move_valid = tok_sep | &tok_data & ~tok_row",
            "move_valid",
        ),
    ] {
        let folder = with_baseline("boardstore");
        folder.write("my core.v", folder.read("my core.v").replace(right, wrong));
        let report =
            folder.nimhdl(&format!("{OWN} --simulator {simulator} --json")).exits(1).json();
        assert_eq!(report["port"], port);
        assert_ne!(report["expected"], report["actual"]);
        assert!(folder.read(report["vcd"].as_str().unwrap()).contains(&format!("expected_{port}")));
        let again = format!("{OWN} --simulator icarus --tokens {}", report["stream"]);
        folder.nimhdl(&again).exits(1).complains(&format!("on clock {}, {port}", report["clock"]));
    }
}

#[test]
#[ignore = "needs Verilator and Icarus"]
fn a_module_that_ends_the_simulation_does_not_pass() {
    let folder = with_baseline("boardstore");
    let quitting = "always @(posedge clk) if (tok_sep) $finish;\nendmodule";
    folder.write("my core.v", folder.read("my core.v").replace("endmodule", quitting));
    folder.nimhdl(&format!("{OWN} --simulator icarus")).exits(3).complains("ended after");
    // Verilator aborts at a $fatal, so only a log that was flushed shows how far it came.
    folder.write("my core.v", folder.read("my core.v").replace("$finish", "$fatal"));
    let timed = format!("{OWN} --simulator verilator --timeout 3600 --tokens '1 sep 2 3'");
    folder.nimhdl(&timed).exits(3).complains("ended after 2 of 4");
}

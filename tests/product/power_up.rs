//! What an ASIC flow needs of a core: no initial values, and a timescale like its other files'.

use crate::common::{Folder, every_core};

const UNRESET: &str = "--B 3 --N 3 --power-up reset";

#[test]
fn no_core_has_an_initial_value_and_each_says_so() {
    let folder = Folder::new();
    for core in every_core() {
        let text = folder.read(&(folder.generate(&format!("{core} {UNRESET}")) + ".v"));
        let (header, module) = text.split_once("\nmodule ").unwrap();
        assert!(!module.contains("initial"), "{text}");
        let first = if core.contains("witness") { "2 clocks" } else { "the clock" };
        let promise = format!("the strobes are valid from {first} after it.");
        assert!(header.replace("\n//", "").contains(&promise), "{header}");
    }
    assert_eq!(folder.json(&format!("verify {UNRESET} --cycles 1"))["exhaustive"], true);
}

#[test]
fn a_simulation_starts_with_the_reset() {
    let folder = Folder::new();
    let steps = folder.json(&format!("sim {UNRESET} --position 3,4,6"))["steps"].take();
    assert_eq!((&steps[0]["token"], &steps[4]["output"]["sum"]), (&"reset".into(), &1.into()));
    for command in ["sim", "cosim"] {
        let run = folder.nimhdl(&format!("{command} {UNRESET} --tokens '3 4 6 sep'"));
        run.exits(2).complains("put `reset` first");
    }
}

#[test]
#[ignore = "needs Icarus and Yosys"]
fn such_a_core_passes_only_where_a_reset_comes_first() {
    for core in ["boardstore", "replay --style tuned", "summary --style threshold", "witness"] {
        let (folder, core) = (Folder::new(), format!("--variant {core} --name ip"));
        folder.generate(&format!("{core} {UNRESET} --bundle"));
        folder.tool("iverilog", "-g2005 -o tb -f ip.f ip_tb.v").exits(0);
        assert!(folder.tool("vvp", "-n tb").exits(0).stdout.contains("PASS"));
        for command in ["prove", "cosim --simulator icarus --cycles 2000"] {
            folder.nimhdl(&format!("{command} {core} {UNRESET}")).exits(0);
            folder.nimhdl(&format!("{command} {core} --B 3 --N 3 --rtl ip.v")).exits(1);
        }
    }
}

#[test]
#[ignore = "needs Icarus and Yosys"]
fn a_register_that_the_reset_forgets_is_found() {
    let folder = Folder::new();
    folder.generate(&format!("{UNRESET} --name ip"));
    let wrong = folder.read("ip.v").replace("acc <= tok_reset ? EMPTY", "acc <= tok_reset ? acc");
    folder.write("ip.v", wrong);
    for command in ["prove", "cosim --simulator icarus"] {
        let run = folder.nimhdl(&format!("{command} {UNRESET} --name ip --rtl ip.v"));
        run.exits(1).complains("--tokens \"reset");
    }
}

#[test]
fn every_verilog_file_starts_with_the_timescale_or_has_none() {
    let folder = Folder::new();
    for (flag, start) in [("--timescale '10 ns / 1ps'", "`timescale 10ns/1ps\n// "), ("", "// ")] {
        let files = folder.json(&format!("gen --bundle --B 2 --N 2 {flag}"))["files"].take();
        let files = files.as_array().unwrap().iter().map(|file| file.as_str().unwrap());
        let texts = files.filter(|file| file.ends_with('v')).map(|file| folder.read(file));
        assert_eq!(texts.filter(|text| text.starts_with(start)).count(), 4);
    }
    for wrong in ["1ns", "2ns/1ps", "1ns/1ps/1fs", "'1ns/1ps\nmodule'", "''"] {
        folder.nimhdl(&format!("gen --timescale {wrong}")).exits(2).complains("is not two times");
    }
    folder.nimhdl("gen --timescale 1ps/1ns").exits(2).complains("coarser");
}

#[test]
#[ignore = "needs Verilator"]
fn a_core_with_a_timescale_lints_beside_a_file_that_has_one() {
    let folder = Folder::new();
    folder.write("other.v", "`timescale 1ns/1ps\nmodule other; endmodule\n");
    let lint = || folder.tool("verilator", "--lint-only -Wall --top-module ip ip.v other.v");
    folder.generate(&format!("{UNRESET} --name ip"));
    lint().complains("TIMESCALEMOD");
    folder.generate(&format!("{UNRESET} --name ip --timescale 1ns/1ps"));
    lint().exits(0);
}

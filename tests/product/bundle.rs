//! `gen --bundle`, used as its datasheet says. `tests/consumers` tries FuseSoC and SymbiYosys.

use crate::common::{Folder, Run, every_core};

fn bundle(flags: &str) -> Folder {
    let folder = Folder::new();
    folder.json(&format!("gen --bundle {flags} --name ip --out ."));
    folder
}

fn in_icarus(folder: &Folder) -> Run {
    folder.tool("iverilog", "-g2005 -o tb -f ip.f ip_tb.v").exits(0);
    folder.tool("vvp", "-n tb")
}

fn in_verilator(folder: &Folder) -> std::process::Output {
    // Its makefile refuses the folder, which has a space in its name.
    let objects = tempfile::tempdir().unwrap();
    let objects = objects.path().display();
    let quickly = "-j 2 -MAKEFLAGS 'OPT_GLOBAL=-O0 OPT_FAST=-O0'";
    folder
        .tool("verilator", &format!("--binary {quickly} --Mdir {objects} -o tb -f ip.f ip_tb.v"))
        .exits(0);
    folder.command(format!("{objects}/tb"), "").output().unwrap()
}

fn plant(folder: &Folder, right: &str, wrong: &str) {
    let text = folder.read("ip.v");
    assert!(text.contains(right), "{right}");
    folder.write("ip.v", text.replacen(right, wrong, 1));
}

#[test]
fn a_bundle_has_its_files_and_no_path_from_outside() {
    let folder = Folder::new();
    let report = folder.json("gen --bundle --variant replay --name ip --out block");
    let endings = [".v", ".f", ".md", ".core", "_tb.v", "_properties.v", "_formal.sv", ".sby"];
    let files = endings.map(|ending| format!("block/ip{ending}"));
    assert_eq!(report["files"], serde_json::json!(files));
    assert!(files.iter().all(|file| !folder.read(file).contains("block/")));
    assert_eq!(folder.read("block/ip.f"), "ip.v\n");
}

#[test]
fn the_datasheets_diagram_shows_the_latency() {
    let datasheet = bundle("--variant witness").read("ip.md");
    insta::assert_snapshot!(datasheet.split("```text\n").nth(1).unwrap().split("```").next().unwrap(), @r"
    clk        /‾\_/‾\_/‾\_/‾\_ .. /‾\_/‾\_/‾\_/‾\_/‾\_
    tok_reset  ‾‾‾‾\___________ .. ____________________
    tok_row    ____/‾‾‾‾‾‾‾‾‾‾‾ .. ‾‾‾‾\_______________
    tok_sep    ________________ .. ____/‾‾‾\___________
    tok_data   ----< 3>< 4>< 6> .. < 0>----------------
    sum_valid  ________________ .. ____________/‾‾‾\___
    sum        ---------------- .. ------------< 1>----
    move_valid ________________ .. ____________/‾‾‾\___
    move_found ---------------- .. ------------< 1>----
    move_heap  ---------------- .. ------------< 0>----
    move_size  ---------------- .. ------------< 2>----
    ");
}

#[test]
#[ignore = "needs Icarus and Verilator"]
fn every_testbench_passes_in_icarus_and_lints_in_either_order() {
    for core in every_core().iter().filter(|core| !core.contains("threshold")) {
        for size in ["--B 1 --N 1", "--B 3 --N 4"] {
            let folder = bundle(&format!("{core} {size}"));
            assert!(in_icarus(&folder).exits(0).stdout.contains("PASS"));
            for files in ["ip.v ip_tb.v", "ip_tb.v ip.v"] {
                folder.tool("verilator", &format!("--lint-only -Wall --timing {files}")).exits(0);
            }
        }
    }
}

#[test]
#[ignore = "needs Icarus"]
fn the_testbench_fails_on_a_wrong_core() {
    for (flags, right, wrong) in [
        ("", "= |(top_bit & size)", "= i < 15 && |(top_bit & size)"),
        ("", "dec(chosen[k], heaps", "dec(chosen[k] && k != 11, heaps"),
        ("", "acc <= tok_reset ? EMPTY", "acc <= tok_reset ? acc"),
        ("--rules misere", "one_big & ~two_big", "one_big"),
        ("--variant replay", "diff_known = valid", "diff_known = 1'b1"),
        ("--variant witness --B 64 --N 3", "move_valid = sep_d2", "move_valid = sep_d1"),
        ("--variant summary", "sum_valid  = tok_sep", "sum_valid = 1'bx"),
    ] {
        let folder = bundle(flags);
        plant(&folder, right, wrong);
        assert!(in_icarus(&folder).exits(1).stdout.contains("FAIL"));
    }
}

#[test]
#[ignore = "needs Verilator"]
fn the_testbench_passes_and_fails_in_verilator_too() {
    let folder = bundle("--variant witness --rules misere");
    assert!(Run::from(in_verilator(&folder)).exits(0).stdout.contains("PASS"));
    plant(&folder, "one_big & ~two_big", "one_big");
    let run = in_verilator(&folder);
    assert!(!run.status.success() && String::from_utf8_lossy(&run.stdout).contains("FAIL"));
}

#[test]
#[ignore = "needs Icarus"]
fn the_datasheets_instantiation_compiles() {
    for (flags, module) in [
        ("--variant replay", "ip"),
        ("--bus axis", "ip_axis"),
        ("--bus wishbone", "ip_wishbone"),
        ("--bus axi-lite", "ip_axi_lite"),
    ] {
        let folder = bundle(&format!("{flags} --B 1 --N 1"));
        let datasheet = folder.read("ip.md");
        let instance = datasheet.split("```verilog").nth(1).unwrap().split("```").next().unwrap();
        assert!(instance.starts_with(&format!("\n{module} nim (")), "{instance}");
        assert_eq!(datasheet.contains("connect `address[4:2]`"), module == "ip_wishbone");
        folder.write("user.v", format!("module user; {instance} endmodule"));
        folder.tool("iverilog", "-g2005 -s user -o user -f ip.f user.v").exits(0);
    }
}

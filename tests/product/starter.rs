//! `gen --starter`: its testbench passes right modules, and fails the skeleton and wrong ones.

use crate::common::{Folder, Run};

impl Folder {
    fn testbench_on(&self, file: &str) -> Run {
        self.tool("iverilog", &format!("-g2012 handout/nim_tb.v {file}")).exits(0);
        self.tool("vvp", "-n a.out")
    }

    fn starter(&self, flags: &str) {
        self.nimhdl(&format!("gen --starter --name nim --out handout {flags}")).exits(0);
    }
}

#[test]
#[ignore = "needs Icarus"]
fn the_skeleton_fails_and_a_generated_core_passes() {
    for (core, moves) in [
        ("--B 1 --N 1", "first"),
        ("--B 64 --N 3 --power-up reset --timescale 1ns/1ps", "any"),
        ("--variant replay --B 3 --N 5 --rules misere", "first"),
        ("--variant witness --B 2 --N 4 --rules misere --power-up reset", "any"),
        ("--variant summary --B 5", "first"),
        ("--variant replay --B 2 --N 3", "any --latency any"),
        ("--variant witness --B 3 --N 2 --power-up reset", "first --latency any"),
    ] {
        let folder = Folder::new();
        folder.starter(&format!("{core} --move {moves}"));
        assert!(
            folder
                .testbench_on("handout/nim.v")
                .exits(1)
                .stdout
                .starts_with("FAIL: sum_valid is 0")
        );
        folder.generate(&format!("{core} --name nim"));
        assert!(folder.testbench_on("nim.v").exits(0).stdout.starts_with("PASS"), "{core}");
        // Neither file works a nim-sum out.
        assert!(!(folder.read("handout/nim.v") + &folder.read("handout/nim_tb.v")).contains('^'));
    }
}

#[test]
#[ignore = "needs Icarus"]
fn the_testbench_follows_the_assignment_and_catches_slips() {
    for (file, flags, said) in [
        ("styles/memory_array", "--move any", "PASS"),
        ("styles/memory_array", "", "FAIL: it sets heap"),
        ("styles/registered_outputs", "--latency 1 --power-up reset", "PASS"),
        ("styles/registered_outputs", "--power-up reset", "FAIL: sum_valid is 0"),
        ("styles/stale_sum", "--move any", "FAIL: sum is"),
        ("styles/no_enable", "--move any", "while trying an idle clock"),
        ("styles/undeclared_wire", "--move any", "FAIL: it sets heap"),
        ("class/stops_early", "--latency any", "PASS"),
        ("class/scan", "--latency 5", "PASS"),
        ("class/scan_restarts", "--latency 5", "while trying a separator too many"),
        ("class/row_beats_reset", "--move any", "while trying a reset that comes with a row"),
    ] {
        let (folder, file) = (Folder::with(&format!("{file}.v")), file.split_once('/').unwrap().1);
        let renamed =
            folder.read(&format!("{file}.v")).replace(&format!("module {file}"), "module nim");
        folder.write("nim.v", renamed);
        folder.starter(&format!("--B 4 --N 4 {flags}"));
        let stdout = folder.testbench_on("nim.v").stdout;
        assert!(stdout.contains(said), "{file} {flags}: {stdout}");
    }
}

#[test]
fn work_on_the_skeleton_is_kept() {
    let folder = Folder::new();
    folder.starter("");
    folder.starter("");
    let work = folder.read("handout/nim.v").replace("sum = 0", "sum = 1");
    folder.write("handout/nim.v", &work);
    folder.nimhdl("gen --starter --name nim --out handout").exits(0).complains("nim.v.kept-1");
    assert_eq!(folder.read("handout/nim.v.kept-1"), work);
    folder.nimhdl("gen --starter --variant replay --N 1025").exits(2).complains("up to 1024 heaps");
}

//! `gen`, `verify` and `doctor`, and how every command refuses bad input. No outside tool is needed.

use crate::common::{Folder, Run, in_repository};
use serde_json::json;
use std::fs;

#[test]
fn gen_writes_the_default_core_and_reports_it() {
    let report = Folder::new().json("gen");
    let promised = json!({
        "name": "nim_boardstore_b8_n16",
        "files": ["rtl-out/nim_boardstore_b8_n16.v"],
        "state_bits": 141,
        "updates_per_decision": 17,
        "latency": 0,
        "certified": true,
        "update_depth": 8,
        "output_depth": 11,
        "update_size": 4890,
        "output_size": 667_541,
    });
    for (key, value) in promised.as_object().unwrap() {
        assert_eq!(&report[key], value, "{key}");
    }
}

#[test]
fn default_names_and_the_word_certified_follow_the_flags() {
    let folder = Folder::new();
    for (flags, name, certified) in [
        ("--variant summary", "nim_summary_b2", true),
        ("--variant witness --style tuned", "nim_witness_b2_n3", false),
        ("--variant replay --style threshold", "nim_replay_b2_n3_threshold", true),
        ("--style tuned --rules misere", "nim_boardstore_b2_n3_tuned_misere", false),
        ("--rules misere --name mine", "mine", false),
    ] {
        let report = folder.json(&format!("gen --B 2 --N 3 {flags}"));
        assert_eq!((&report["name"], &report["certified"]), (&json!(name), &json!(certified)));
    }
}

#[test]
fn the_examples_in_rtl_out_are_what_their_headers_make() {
    for name in ["nim_boardstore_b8_n16", "nim_witness_b8_n16"] {
        let (folder, file) = (Folder::new(), format!("rtl-out/{name}.v"));
        let example = fs::read_to_string(in_repository(&file)).unwrap();
        let (_, command) = example.lines().nth(1).unwrap().split_once("nimhdl ").unwrap();
        folder.nimhdl(command).exits(0);
        assert!(folder.read(&file) == example, "{file} is stale: run nimhdl {command}");
    }
}

#[test]
fn gen_replaces_a_file_and_never_writes_into_it() {
    let folder = Folder::new();
    folder.write("old.v", "old");
    fs::hard_link(folder.path("old.v"), folder.path("core.v")).unwrap();
    folder.generate("--B 2 --N 2 --name core");
    assert!(folder.read("core.v").contains("endmodule") && folder.read("old.v") == "old");
    assert_eq!(crate::written_files::names(&folder, "."), ["core.v", "core.v.kept-1", "old.v"]);
}

#[test]
#[cfg(unix)]
fn gen_writes_through_a_symbolic_link() {
    let folder = Folder::new();
    fs::create_dir(folder.path("ip")).unwrap();
    std::os::unix::fs::symlink("ip/kept.v", folder.path("core.v")).unwrap();
    // The link leads nowhere at first.
    for variant in ["boardstore", "replay"] {
        folder.generate(&format!("--variant {variant} --B 2 --N 2 --name core"));
        assert!(folder.path("core.v").is_symlink() && folder.read("ip/kept.v").contains(variant));
    }
}

#[test]
fn bad_input_is_refused_with_its_cause_and_nothing_is_written() {
    let folder = Folder::new();
    folder.write("file", "");
    for (command, cause) in [
        ("gen --B 0", "1 to 64"),
        ("gen --B 65", "1 to 64"),
        ("gen --B -1", "invalid value"),
        ("gen --N 0", "1 to 1024"),
        ("gen --N 1025", "witness and replay"),
        ("gen --variant replay --N 1048577", "1 to 1048576"),
        ("gen --variant witness --style certified", "no certified style"),
        ("gen --variant summary --rules misere", "makes no move"),
        ("gen --style threshold --B 64 --N 1024", "at most 16384"),
        ("gen --name table", "keyword"),
        ("gen --name logic", "keyword"),
        ("gen --name sum", "ports"),
        ("gen --name 'a;b'", "no Verilog identifier"),
        ("gen --name ../up", "no Verilog identifier"),
        ("gen --name ''", "no Verilog identifier"),
        ("gen --out file/below", "cannot write"),
        ("sim --tokens '3 256'", "B = 9"),
        ("sim --tokens '3 four'", "`four` is no token"),
        ("sim --tokens ''", "is empty"),
        ("sim --position -3,4", "negative"),
        ("sim --N 2 --position 1,2,3", "more than 2 heaps"),
        ("sim --file absent", "cannot read absent"),
        ("sim --variant replay --N 1048576 --position 1", "at most"),
        ("cosim --rtl file --name mine", "no module `mine`"),
        ("cosim --rtl file --param 'B=8);'", "whole number"),
    ] {
        assert_eq!(folder.nimhdl(command).exits(2).complains(cause).stdout, "");
    }
    assert_eq!(fs::read_dir(folder.path(".")).unwrap().count(), 1);
}

#[test]
fn verify_depends_on_its_seed_and_not_on_its_threads() {
    let verify = |flags: &str| Folder::new().json(&format!("verify --cycles 1000000 {flags}"));
    let alone = verify("--threads 1");
    assert!(alone["tokens"].as_u64().unwrap() >= 1_000_000 && alone["exhaustive"] == false);
    assert_eq!(verify("--threads 3"), alone);
    assert_ne!(verify("--seed 2")["reached"], alone["reached"]);
}

#[test]
fn verify_says_on_how_many_clocks_it_compared_the_registers() {
    let report = |flags: &str| Folder::new().json(&format!("verify --cycles 1000000 {flags}"));
    let first = 1 << 19;
    assert_eq!(report("--style certified")["register_clocks"], first + first / 64);
    assert_eq!(report("--style tuned")["register_clocks"], 0);
    let said =
        |cycles: u32| Folder::new().nimhdl(&format!("verify --cycles {cycles}")).exits(0).stdout;
    assert!(said(1_000_000).contains("the registers on a sample of 532,480"));
    assert!(said(1).contains("registers and strobed outputs equal"));
}

#[test]
fn verify_plays_every_board_where_they_are_few() {
    let report = Folder::new().json("verify --variant replay --B 4 --N 4 --cycles 1");
    assert_eq!(
        (&report["exhaustive"], &report["reached"]["listed_boards"]),
        (&json!(true), &json!(65536))
    );
}

#[test]
fn a_missing_tool_is_named_with_the_way_to_get_it() {
    let folder = Folder::new();
    let without_tools = |command| Run::of(folder.nimhdl_command(command).env_clear());
    without_tools("synth --B 2 --N 2").exits(3).complains("apt install yosys");
    without_tools("cosim --B 2 --N 2").exits(3).complains("VERILATOR");
    without_tools("gen --B 2 --N 2").exits(0);
    let doctor = without_tools("doctor --json").exits(0).json();
    assert!(doctor["tools"].as_array().unwrap().iter().all(|tool| tool["path"].is_null()));
}

#[test]
fn a_failing_tool_leaves_its_log() {
    let folder = Folder::new();
    let mut synth = folder.nimhdl_command("synth --B 2 --N 2");
    let run = Run::of(synth.env("YOSYS", "false").env("NEXTPNR_ICE40", "false")).exits(3);
    let log = std::path::Path::new(run.stderr.split("its log is ").nth(1).unwrap().trim());
    assert!(log.is_file());
    fs::remove_dir_all(log.parent().unwrap()).unwrap();
}

#[test]
fn every_command_has_examples_and_completions() {
    let folder = Folder::new();
    let help = folder.nimhdl("--help").exits(0).stdout;
    let listed = help.split("Commands:\n").nth(1).unwrap().split("\n\n").next().unwrap().lines();
    let commands =
        listed.filter_map(|line| line[2..].split(' ').next().filter(|word| !word.is_empty()));
    let completions = folder.nimhdl("completions bash").exits(0).stdout;
    for command in commands.filter(|&command| command != "help") {
        let help = folder.nimhdl(&format!("{command} --help")).exits(0).stdout;
        assert!(
            help.split("Examples:").nth(1).expect(command).contains(&format!("nimhdl {command}"))
        );
        assert!(completions.contains(&format!("nimhdl,{command})")));
    }
}

#[test]
fn a_released_board_file_opens() {
    let folder = Folder::new();
    folder.write("mine.toml", include_str!("../data/released/board.toml"));
    let board = &folder.json("boards mine.toml")["boards"][0];
    assert_eq!((&board["device"], &board["clock_mhz"]), (&json!("hx1k"), &json!(25.0)));
    assert_eq!(board["buttons"], json!({"B": 4, "N": 16}));
    assert_eq!(board["pins"]["button_done"], "54");
}

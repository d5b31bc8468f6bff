//! `nimhdl prove --lean` with the real Lean: right cores are proved, and wrong ones never are.

use crate::common::{BOARD_FORMS, Folder, Run, every_core};

#[test]
fn without_lean_it_says_how_to_get_one() {
    let folder = Folder::new();
    let without_lean =
        |arguments| Run::of(folder.nimhdl_command(arguments).env("PATH", "").env_remove("LEAN"));
    let run = without_lean("prove --lean --B 2 --N 2 --json").exits(3).complains("elan");
    assert_eq!(run.json()["result"], "undecided");
    let tools = without_lean("doctor --json").json()["tools"].take();
    assert!(tools.as_array().unwrap().iter().any(|tool| tool["name"] == "lean"), "{tools}");
}

#[test]
fn what_it_cannot_take_is_refused_before_lean_is_sought() {
    let folder = Folder::new();
    let name = folder.generate("--B 2 --N 2");
    folder.write("other.v", "module other; endmodule");
    folder.write("lakefile.toml", "name = \"mine\"");
    let own = format!("--B 2 --N 2 --rtl {name}.v");
    for (flags, cause) in [
        ("--variant replay --style tuned --N 1024", "N up to 64"),
        (&format!("--B 2 --N 65 --rtl {name}.v --param N=65"), "N up to 64"),
        ("--style tuned --B 16 --N 64", "B × N up to 512"),
        (&format!("{own} --rtl other.v"), "one file"),
        (&format!("{own} --param B=-2"), "negative"),
        ("--B 2 --N 2 --out .", "lakefile.toml of its own"),
    ] {
        let mut command = folder.nimhdl_command(&format!("prove --lean --json {flags}"));
        let run = Run::of(command.env("LEAN", "absent")).exits(2).complains(cause);
        assert_eq!(run.json()["result"], "refused");
    }
    assert_eq!(folder.read("lakefile.toml"), "name = \"mine\"");
    folder.nimhdl("prove --out proof").exits(2).complains("--lean");
}

mod with_lean {
    use super::*;
    use etcetera::BaseStrategy;
    use serde_json::{Value, json};
    use std::path::PathBuf;

    const SMALL: &str = "--B 3 --N 3";

    /// The boardstore with one change to its text, as `prove --lean --rtl` finds it.
    fn edited(old: &str, new: &str) -> (Folder, Run) {
        let folder = Folder::new();
        let text = folder.read(&(folder.generate(&format!("{SMALL} --name m")) + ".v"));
        assert!(text.contains(old), "no `{old}` in {text}");
        folder.write("m.v", text.replacen(old, new, 1));
        let run = folder.nimhdl(&format!("prove --lean --json {SMALL} --name m --rtl m.v"));
        (folder, run)
    }

    fn theorem(report: &Value) -> String {
        Vec::from_iter(report["theorem"].as_str().unwrap().split_whitespace()).join(" ")
    }

    #[test]
    #[ignore = "needs Lean"]
    fn the_forms_that_keep_the_board_are_proved() {
        for flags in BOARD_FORMS {
            assert_eq!(Folder::new().json(&format!("prove --lean {flags}"))["result"], "proved");
        }
    }

    #[test]
    #[ignore = "needs Lean"]
    fn every_core_is_proved() {
        let folder = Folder::new();
        for flags in every_core() {
            let report = folder.json(&format!("prove --lean {flags} {SMALL}"));
            assert_eq!(report["result"], "proved");
            let theorem = theorem(&report);
            assert!(theorem.contains("bits := 3") && theorem.contains("Implements"), "{theorem}");
            assert_eq!(theorem.contains("WinsEveryGame"), !flags.contains("summary"), "{theorem}");
            assert_eq!(theorem.contains("Rules.misere"), flags.contains("misere"), "{theorem}");
            assert_eq!(report["every_size"], theorem.contains("correct_at_every_size"));
            let mut axioms = report["axioms"].as_array().unwrap().clone();
            axioms.retain(|axiom| !axiom.as_str().unwrap().contains("native_decide"));
            assert_eq!(json!(axioms), json!(["propext", "Classical.choice", "Quot.sound"]));
        }
    }

    #[test]
    #[ignore = "needs Lean"]
    fn a_theorem_for_every_size_takes_any_name_and_power_up() {
        // Each name is also that of a parameter, loop, function, index or signal inside the module.
        for flags in [
            "--B 2 --N 1024 --name heap --power-up reset",
            "--rules misere --name N",
            "--variant replay --B 2 --N 4096 --name top",
            "--variant replay --rules misere --name k --power-up reset",
            "--variant summary --name B --power-up reset",
            "--variant witness --B 2 --N 4096 --name i",
            "--variant witness --rules misere --name rest --power-up reset",
        ] {
            let report = Folder::new().json(&format!("prove --lean {flags}"));
            let theorem = theorem(&report);
            assert!(theorem.contains("correct_at_every_size (B"), "{theorem}");
            assert_eq!(theorem.contains("powersUpReady := false"), flags.contains("reset"));
        }
    }

    #[test]
    #[ignore = "needs Lean"]
    fn the_output_says_which_sizes_are_proved() {
        for (flags, sizes) in [
            ("", "for every B and N"),
            ("--variant summary", "for every B"),
            ("--style tuned", "for B = 3 and N = 3 only"),
        ] {
            let run = Folder::new().nimhdl(&format!("prove --lean {SMALL} {flags}")).exits(0);
            assert!(run.stdout.contains(sizes), "{}", run.stdout);
        }
    }

    #[test]
    #[ignore = "needs Lean"]
    fn a_file_is_proved_with_the_parameters_and_the_rules_that_are_given() {
        let folder = Folder::new();
        let name = folder.generate("--variant witness");
        let flags = format!("prove --lean --variant witness --name {name} --rtl {name}.v");
        let resized = format!("{flags} --B 1 --N 1 --param B=1 --param N=1");
        folder.nimhdl(&resized).exits(0);
        folder.nimhdl(&format!("{resized} --latency 1")).exits(1);
        folder.nimhdl(&format!("{flags} --B 1 --N 1")).exits(2).complains("`tok_data`");
        let misere = format!("{flags} --B 2 --N 2 --param B=2 --param N=2 --rules misere");
        folder.nimhdl(&misere).exits(1).complains("--tokens");
    }

    #[test]
    #[ignore = "needs Lean"]
    fn a_core_with_no_initial_values_is_proved_from_its_first_reset() {
        let (folder, core) = (Folder::new(), format!("{SMALL} --variant witness --name m"));
        folder.generate(&format!("{core} --power-up reset --timescale 1ns/1ps"));
        let report = folder.json(&format!("prove --lean {core} --rtl m.v --power-up reset"));
        assert!(theorem(&report).contains("powersUpReady := false"));
        assert_eq!(report["every_size"], true);
        folder.nimhdl(&format!("prove --lean {core} --rtl m.v")).exits(1);
    }

    #[test]
    #[ignore = "needs Lean and Icarus"]
    fn a_fault_comes_with_tokens_that_cosim_confirms() {
        for (old, new) in [
            ("acc ^ tok_data", "acc | tok_data"),
            // In the second decision only.
            ("tok_sep ? START : idx", "idx"),
            // Only after an idle clock with data beside it.
            ("(tok_row & at)", "(tok_row & at | ~tok_row & ~tok_sep & (|tok_data))"),
        ] {
            let (folder, run) = edited(old, new);
            let report = run.exits(1).json();
            assert_eq!(report["result"], "refuted", "{new}");
            let tokens = report["refutation"]["stream"].as_str().unwrap();
            let cosim = format!("cosim --simulator icarus {SMALL} --name m --rtl m.v");
            folder.nimhdl(&format!("{cosim} --tokens '{tokens}'")).exits(1);
        }
    }

    #[test]
    #[ignore = "needs Lean"]
    fn a_fault_that_needs_other_register_contents_names_them() {
        let (_, run) = edited("initial {board, acc, idx}", "initial {board, idx}");
        run.exits(1).complains("begin as 1").complains("acc[");
    }

    #[test]
    #[ignore = "needs Lean"]
    fn a_fault_in_a_long_pause_is_not_proved_away() {
        let late = "reg [19:0] waited; initial waited = 0;
            always @(posedge clk) if (tok_row | tok_sep | tok_reset) waited <= 0;
                else waited <= {waited[0+:19], 1'b1};
            assign sum_valid  = tok_sep & ~waited[19];";
        let (_, run) = edited("assign sum_valid  = tok_sep;", late);
        assert_eq!(run.exits(1).json()["result"], "unproved");
    }

    #[test]
    #[ignore = "needs Lean"]
    fn a_file_that_is_right_at_its_own_size_alone_is_proved_for_that_size_alone() {
        let (_, run) = edited("k < B;", "k < 3;");
        assert_eq!(run.exits(0).json()["every_size"], false);
    }

    #[test]
    #[ignore = "needs Lean"]
    fn text_outside_the_subset_is_refused() {
        let (_, run) = edited("acc ^ tok_data", "acc + tok_data");
        assert_eq!(run.exits(2).complains("`+`").json()["result"], "refused");
    }

    /// Any library that nimhdl has built will do as a start: Lake builds again whatever differs.
    fn newest_build() -> PathBuf {
        let cache = etcetera::choose_base_strategy().unwrap().cache_dir();
        let libraries = std::fs::read_dir(cache.join("nimhdl")).unwrap();
        let used =
            |library: &PathBuf| library.join("nimhdl.lock").metadata().unwrap().modified().ok();
        libraries.map(|entry| entry.unwrap().path()).max_by_key(used).unwrap().join(".lake")
    }

    #[test]
    #[ignore = "needs Lean"]
    fn the_folder_checks_alone_and_not_with_one_character_changed() {
        let lean = std::env::var_os("LEAN").unwrap_or("lean".into());
        let lake = which::which(lean).unwrap().with_file_name("lake");
        // The second change leaves the core right at its own size, and at no other.
        for (flags, old, new) in [("--style tuned", "acc ^ ", "acc | "), ("", "k < B;", "k < 3;")] {
            let folder = Folder::new();
            let report = folder.json(&format!("prove --lean {flags} {SMALL} --out ."));
            Run::of(folder.command("cp", "-R").arg(newest_build()).arg(".")).exits(0);
            let check = || Run::of(&mut folder.command(&lake, "lean Core.lean"));
            assert!(check().exits(0).stdout.contains(report["theorem"].as_str().unwrap()));

            let file = format!("{}.v", report["name"].as_str().unwrap());
            folder.write(&file, folder.read(&file).replacen(old, new, 1));
            assert!(check().exits(1).stdout.contains("is not proved"));
        }
    }
}

//! The rule for every file that nimhdl writes: no work of the user's is lost, and no litter is left.

use crate::common::Folder;
use std::fs;

pub fn names(folder: &Folder, within: &str) -> Vec<String> {
    let entries = fs::read_dir(folder.path(within)).unwrap().map(Result::unwrap);
    let mut names = Vec::from_iter(entries.map(|it| it.file_name().into_string().unwrap()));
    names.sort();
    names
}

pub fn kept(folder: &Folder, within: &str) -> Vec<String> {
    names(folder, within).into_iter().filter(|name| name.contains(".kept-")).collect()
}

#[test]
fn unedited_files_are_replaced_silently_whatever_flags_wrote_them() {
    let folder = Folder::new();
    for command in [
        "gen --name nim --out . --B 2 --N 2 --bundle --style threshold",
        "gen --name nim --out . --B 3 --N 2 --bundle --style threshold --bus axi-lite",
        "gen --name nim --out . --B 2 --N 3 --bundle --bus axi-lite --timescale 1ns/1ps",
        "gen --name nim --out . --B 2 --N 2 --starter",
        "gen --name nim --out . --B 3 --N 3 --starter",
        "gen --name nim --out . --B 2 --N 2 --bundle --bus wishbone",
        "sim --position 1,2 --vcd waves",
        "sim --position 3,4 --vcd waves",
    ] {
        assert!(!folder.nimhdl(command).exits(0).stderr.contains("kept"), "{command}");
    }
    assert_eq!(kept(&folder, "."), [""; 0]);
}

#[test]
fn every_edit_is_kept_once_and_no_copy_is_overwritten() {
    let folder = Folder::new();
    let generate = "gen --name nim --out . --B 2 --N 2 --bundle --bus wishbone --style threshold";
    folder.nimhdl(generate).exits(0);
    let written = names(&folder, ".");
    let edit = |words: &str| {
        written.iter().for_each(|name| folder.write(name, folder.read(name) + words));
        folder.nimhdl(generate).exits(0).stderr
    };
    for (words, number) in [("first", 1), ("second", 2), ("first", 1)] {
        let said = edit(words);
        for name in &written {
            let copy = format!("{name}.kept-{number}");
            assert!(said.contains(&copy), "{said}");
            assert_eq!(folder.read(&copy), folder.read(name) + words);
        }
    }
    assert_eq!(names(&folder, ".").len(), 3 * written.len());
}

#[test]
#[cfg(unix)]
fn a_copy_is_as_private_as_its_original() {
    use std::os::unix::fs::PermissionsExt;
    let folder = Folder::new();
    folder.write("mine", b"\xff not text");
    fs::set_permissions(folder.path("mine"), fs::Permissions::from_mode(0o600)).unwrap();
    folder.nimhdl("sim --position 1 --vcd mine").exits(0).complains("mine.kept-1");
    assert_eq!(fs::read(folder.path("mine.kept-1")).unwrap(), b"\xff not text");
    assert_eq!(folder.path("mine.kept-1").metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
#[cfg(unix)]
fn an_input_is_no_output_in_any_spelling() {
    let folder = Folder::new();
    folder.write("p.csv", "3,4,6");
    std::os::unix::fs::symlink("p.csv", folder.path("soft")).unwrap();
    std::os::unix::fs::symlink(".", folder.path("here")).unwrap();
    fs::hard_link(folder.path("p.csv"), folder.path("hard")).unwrap();
    for vcd in ["p.csv", "./p.csv", "soft", "hard", "here/p.csv", "absent/too/../../p.csv"] {
        let refused = folder.nimhdl(&format!("sim --file p.csv --vcd {vcd}")).exits(2);
        refused.complains("would replace p.csv");
    }
    assert_eq!(names(&folder, "."), ["hard", "here", "p.csv", "soft"]);
}

#[test]
#[ignore = "needs Yosys"]
fn a_design_is_never_written_over() {
    let folder = Folder::new();
    folder.generate("--B 2 --N 2 --name nim");
    let design = folder.read("nim.v");
    folder.write("top.v", "`include \"nim.v\"\n");
    for command in [
        "prove --rtl nim.v --vcd nim.v",
        "prove --rtl top.v --vcd nim.v",
        "cosim --rtl top.v --vcd nim.v",
        "prove --lean --rtl nim.v --out .",
    ] {
        folder.nimhdl(&format!("{command} --B 2 --N 2")).exits(2).complains("would replace");
    }
    assert_eq!((folder.read("nim.v"), kept(&folder, ".")), (design, vec![]));
}

#[test]
#[ignore = "needs Yosys"]
fn a_repeated_refutation_keeps_the_users_waves_and_leaves_no_more() {
    let folder = Folder::new();
    folder.generate("--B 2 --N 2 --name nim --rules misere");
    fs::create_dir(folder.path("build")).unwrap();
    folder.write("build/nim.vcd", "mine");
    let refute = || folder.nimhdl("prove --B 2 --N 2 --rtl nim.v").exits(1);
    refute().complains("nim.vcd.kept-1");
    assert!(!refute().stderr.contains("kept"));
    assert_eq!(names(&folder, "build"), ["nim.vcd", "nim.vcd.kept-1"]);
    assert_eq!(folder.read("build/nim.vcd.kept-1"), "mine");
}

mod with_lean {
    use super::*;
    use crate::common::Run;
    use etcetera::BaseStrategy;

    #[test]
    #[ignore = "needs Lean"]
    fn a_damaged_cache_mends_itself_and_a_folder_keeps_its_edits() {
        let folder = Folder::new();
        let prove = "prove --lean --variant summary --out proof";
        folder.nimhdl(&format!("{prove} --B 2 --name nim")).exits(0);
        let edit = folder.read("proof/nim.v") + "// mine\n";
        folder.write("proof/nim.v", &edit);

        let cache = etcetera::choose_base_strategy().unwrap().cache_dir().join("nimhdl");
        Run::of(folder.command("cp", "-R").arg(cache).arg(".")).exits(0);
        for library in names(&folder, "nimhdl") {
            let compiled = format!("nimhdl/{library}/.lake/build/lib/lean/Nimhdl.olean");
            let _ = fs::write(folder.path(&compiled), "");
        }
        let mut again = folder.nimhdl_command(&format!("{prove} --B 1 --name nim"));
        Run::of(again.env("XDG_CACHE_HOME", folder.path("."))).exits(0);
        assert_eq!(kept(&folder, "proof"), ["nim.v.kept-1"]);
        assert_eq!(folder.read("proof/nim.v.kept-1"), edit);
    }
}

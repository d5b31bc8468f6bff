//! A build's folder: the user's edits in it, and the originals that it was built from.

use crate::common::{Folder, Run, in_repository};
use crate::written_files::kept;
use std::fs;

const BUILD: &str = "build --board icestick --B 1 --N 1";
const FOLDER: &str = "build/icestick";
const TOP: &str = "build/icestick/nimhdl_top.v";

fn flash(folder: &Folder) -> Run {
    folder.nimhdl("flash --board icestick --dry-run")
}

#[test]
fn a_build_keeps_edited_sources_and_other_files_and_leaves_no_litter() {
    let folder = Folder::new();
    let build = |flags: &str| folder.nimhdl(&format!("{BUILD} --sources-only {flags}")).exits(0);
    fs::create_dir_all(folder.path(FOLDER)).unwrap();
    let mine = ["nimhdl_top.bin", "notes.v", "rebuild.sh", "yosys.log"];
    mine.iter().for_each(|name| folder.write(&format!("{FOLDER}/{name}"), name));
    build("--name notes").complains("notes.v.kept-1");
    for flags in ["", "--rules misere", "--position 1"] {
        assert_eq!(build(flags).stderr, "");
    }
    assert_eq!(kept(&folder, FOLDER), mine.map(|name| format!("{name}.kept-1")));
    assert!(mine.iter().all(|name| folder.read(&format!("{FOLDER}/{name}.kept-1")) == *name));

    let edit = folder.read(TOP) + "// my edit\n";
    folder.write(TOP, &edit);
    flash(&folder).exits(2).complains("--keep-edits");
    build("").complains("nimhdl_top.v.kept-1").complains("--keep-edits");
    assert_eq!(folder.read(&format!("{TOP}.kept-1")), edit);
}

#[test]
fn a_released_list_of_sources_still_tells_edits_from_the_rest() {
    let folder = Folder::new();
    folder.copy_in(&in_repository("tests/data/released/build_with_sources"), FOLDER);
    flash(&folder).exits(0);
    folder.write(TOP, folder.read(TOP) + "// my edit\n");
    flash(&folder).exits(2).complains("nimhdl_top.v was edited");
    folder.nimhdl("build --board icestick --sources-only").exits(0);
    assert_eq!(kept(&folder, FOLDER), ["nimhdl_top.v.kept-1"]);
    assert!(!folder.path(FOLDER).join("nim_boardstore_b1_n1.v").exists());
}

#[test]
#[ignore = "needs the iCE40 tools"]
fn the_manuals_edit_is_built_flashed_and_proved() {
    let folder = Folder::new();
    let keep = |flags: &str| folder.nimhdl(&format!("build --board icestick --keep-edits {flags}"));
    keep("").exits(2).complains("holds no sources");
    folder.nimhdl("build --board icestick --sources-only").exits(0);
    let page = fs::read_to_string(in_repository("docs/board.md")).unwrap();
    let diff = page.split("```diff\n").nth(1).unwrap().split("```").next().unwrap();
    let side = |other: char, part: &str| {
        let lines = part.lines().filter(|line| !line.starts_with(other));
        String::from_iter(lines.map(|line| format!("{}\n", line.get(1..).unwrap_or(""))))
    };
    let edited = diff.split("@@\n").fold(folder.read(TOP), |text, part| {
        assert!(text.contains(&side('+', part)), "{part}");
        text.replacen(&side('+', part), &side('-', part), 1)
    });

    // A slip costs nothing, and an edit may bring a file of its own.
    folder.write(TOP, edited.replace("endmodule", "`include \"mine.vh\"\nendmodule"));
    keep("").exits(2).complains("mine.vh").complains("--keep-edits again");
    folder.write("build/icestick/mine.vh", "wire mine;\n");
    keep("--B 3").exits(2).complains("another game");
    let built = keep("--B 4 --N 4 --json").exits(0).json();
    assert_eq!(built["edited"], serde_json::json!(["build/icestick/mine.vh", TOP]));
    assert!(folder.read(TOP).contains("nim_sum") && kept(&folder, FOLDER).is_empty());
    flash(&folder).exits(0);
    folder.nimhdl("prove --board icestick").exits(0);

    folder.write("build/icestick/mine.vh", "wire yours;\n");
    flash(&folder).exits(2).complains("mine.vh was edited").complains("--keep-edits");
    folder.write("build/icestick/nimhdl_top.asc", "changed by hand");
    folder.nimhdl("build --board icestick --sources-only").exits(0);
    assert_eq!(kept(&folder, FOLDER), ["nimhdl_top.asc.kept-1", "nimhdl_top.v.kept-1"]);
}

#[test]
#[ignore = "needs the iCE40 tools"]
fn a_build_goes_stale_with_its_originals_wherever_the_project_is_moved() {
    let (folder, moved) = (Folder::new(), Folder::new());
    folder.generate("--B 1 --N 1 --name nim");
    folder.write("mine.v", "`include \"nim.v\"\n");
    folder.nimhdl(&format!("{BUILD} --rtl mine.v")).exits(0);
    for name in ["build", "mine.v", "nim.v"] {
        fs::rename(folder.path(name), moved.path(name)).unwrap();
    }
    for name in ["mine.v", "nim.v"] {
        let text = moved.read(name);
        moved.write(name, text.clone() + "// changed\n");
        flash(&moved).exits(2).complains(&format!("{name} changed"));
        moved.nimhdl("build --board icestick --keep-edits").exits(2).complains(name);
        fs::remove_file(moved.path(name)).unwrap();
        flash(&moved).exits(0).complains("no longer there");
        moved.write(name, text);
    }
    assert!(!flash(&moved).exits(0).stderr.contains("no longer there"));

    moved.write("nimhdl_top.v", moved.read("nim.v"));
    moved.write("mine.v", "`include \"nimhdl_top.v\"\n");
    moved.nimhdl(&format!("{BUILD} --rtl mine.v --out .")).exits(2).complains("would replace");
}

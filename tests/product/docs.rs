//! The manual's commands run, its transcripts are true, and its links lead somewhere.

use crate::common::{Folder, Run, in_repository};
use std::fs;
use std::path::{Path, PathBuf};

fn pages() -> Vec<(PathBuf, String)> {
    let docs = fs::read_dir(in_repository("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.filter(|path| path.extension().is_some_and(|kind| kind == "md"));
    let pages = pages.chain([in_repository("README.md")]);
    pages.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

fn blocks<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    let fenced = page.split("```").skip(1).step_by(2);
    fenced.filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n')).collect()
}

#[test]
#[ignore = "needs Verilator and the iCE40 tools"]
fn the_readmes_commands_run() {
    let (folder, readme) = (Folder::new(), include_str!("../../README.md"));
    let mut others = Vec::new();
    for line in blocks(readme, "sh").into_iter().flat_map(str::lines) {
        match line.strip_prefix("nimhdl ") {
            Some(arguments) => {
                Run::of(folder.nimhdl_command(arguments).env("ICEPROG", "true")).exits(0);
            }
            None => others.push(line),
        }
    }
    // tests/consumers tries the first, and the second runs this test.
    assert_eq!(others, ["cargo install --locked --path .", "tests/run"]);
    assert!(folder.path("rtl-out/nim_boardstore_b8_n16.v").exists());
}

#[test]
fn transcripts_are_what_the_commands_print() {
    let pages = pages();
    let transcripts = Vec::from_iter(pages.iter().flat_map(|(_, page)| blocks(page, "console")));
    // Any other fence that holds a prompt would be tested by nothing.
    let prompts = pages.iter().filter(|(path, _)| !path.ends_with("course.md"));
    assert_eq!(
        transcripts.len(),
        prompts.map(|(_, page)| page.matches("\n$ ").count()).sum::<usize>()
    );
    assert!(!transcripts.is_empty());
    for transcript in transcripts {
        let (command, output) = transcript.split_once('\n').unwrap();
        let run = Folder::new().nimhdl(command.strip_prefix("$ nimhdl ").unwrap());
        assert_eq!(run.exits(0).stdout, output);
    }
}

#[test]
#[ignore = "needs Yosys, Icarus and jq"]
fn the_course_runs_as_its_page_shows() {
    let folder = Folder::new();
    folder.copy_in(&in_repository("tests/data/styles"), "class");
    let binaries = Path::new(env!("CARGO_BIN_EXE_nimhdl")).parent().unwrap();
    let path = format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap());
    let page = include_str!("../../docs/course.md");
    let session = format!("\n{}", blocks(page, "shellsession").concat().trim_end());
    let steps = Vec::from_iter(session.split("\n$ ").skip(1));
    assert!(steps.len() > 5 && steps.len() == page.matches("\n$ ").count());
    for step in steps {
        let lines = Vec::from_iter(step.lines());
        let continued = lines[1..].iter().take_while(|line| line.starts_with("    ")).count();
        let (command, shown) = lines.split_at(1 + continued);
        let run = Run::of(folder.command("sh", "-c").arg(command.join("\n")).env("PATH", &path));
        // Before an error, standard error holds only progress.
        let error = run.stderr.find("error: ").map_or("", |start| &run.stderr[start..]);
        assert_eq!(run.code, i32::from(!error.is_empty()), "{step}");
        assert_eq!(Vec::from_iter((run.stdout + error).lines()), shown, "{}", run.stderr);
    }
}

#[test]
fn links_lead_to_files_and_headings() {
    let anchor = |heading: &str| {
        let kept = heading.trim_start_matches(['#', ' ']).replace(['\'', ',', '`'], "");
        kept.to_lowercase().replace(' ', "-")
    };
    for (path, page) in pages() {
        let links = page.split("](").skip(1).map(|rest| rest.split_once(')').unwrap().0);
        for link in links.filter(|link| !link.starts_with("https://")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let text = fs::read_to_string(target).unwrap_or_else(|_| panic!("{path:?}: {link}"));
            let mut headings = text.lines().filter(|line| line.starts_with('#')).map(anchor);
            assert!(heading.is_empty() || headings.any(|one| one == heading), "{path:?}: {link}");
        }
    }
}

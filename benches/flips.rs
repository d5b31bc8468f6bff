//! Flips one seeded bit at a time in a bitstream, and holds the verdict of `prove --board` against
//! a game with the emulated result. Rewrites the counts in `docs/bitstream.md`.
//!
//!     cargo bench --bench flips

mod common;

use rayon::prelude::*;
use serde_json::Value;
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, ExitCode, Stdio};

const FLIPS: u64 = 50;
const BUILD: &str = "build/icestick";
/// Both winners, and each refusal that `play` passes on.
const GAME: &str = "t 2 0\nt 9 1\nt 1 3\nt 0 1\nt 1 1\ngo\nnew 7 6 5\ngo\nt 1 1\nnew 8\nnew 0\n\
                    new 1 1 1 1\nx\nnew 0 2\nt 2 1\nt 1 1\nnew 0 0 7\ngo\nnew\n";

fn nimhdl(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_nimhdl"));
    command.args(arguments.split(' ')).current_dir(folder).stderr(Stdio::null());
    command
}

/// Nearly all of a bitstream is unused zeros. So this takes a digit of its text that is not zero
/// or, as often, the digit before one, and changes its lowest bit.
fn flipped(unpacked: &str, seed: u64) -> String {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut lines = Vec::from_iter(unpacked.lines().map(String::from));
    let rows = lines.iter().enumerate().filter(|(_, line)| !line.starts_with('.'));
    let used = rows.flat_map(|(row, line)| {
        line.match_indices(|digit| digit != '0').map(move |(column, _)| (row, column))
    });
    let (row, column) = rng.choice(Vec::from_iter(used)).unwrap();
    let column = column.saturating_sub(rng.usize(..2));
    let digit = u8::from_str_radix(&lines[row][column..=column], 16).unwrap();
    lines[row].replace_range(column..=column, &format!("{:x}", digit ^ 1));
    lines.join("\n") + "\n"
}

/// What the build in `folder` answers; `None` if it cannot even be emulated.
fn transcript(folder: &Path) -> Option<Vec<u8>> {
    let mut emulate = nimhdl(folder, "emulate --board icestick");
    let mut board = emulate.stdout(Stdio::piped()).spawn().unwrap();
    let port = BufReader::new(board.stdout.take().unwrap()).lines().next();
    fs::write(folder.join("game"), GAME).unwrap();
    let answers = port.map(|port| {
        let mut play = nimhdl(folder, &format!("play --port {}", port.unwrap()));
        play.stdin(File::open(folder.join("game")).unwrap()).output().unwrap().stdout
    });
    let _ = board.kill().and_then(|()| board.wait());
    answers
}

/// The verdict on one flip, and the game with it.
fn trial(original: &Path, seed: u64) -> (String, Option<Vec<u8>>) {
    let copy = tempfile::tempdir().unwrap();
    let build = copy.path().join(BUILD);
    fs::create_dir_all(&build).unwrap();
    for file in fs::read_dir(original.join(BUILD)).unwrap().map(Result::unwrap) {
        fs::copy(file.path(), build.join(file.file_name())).unwrap();
    }
    let unpacked = fs::read_to_string(original.join("unpacked.asc")).unwrap();
    fs::write(build.join("flipped.asc"), flipped(&unpacked, seed)).unwrap();
    // Packed anew, so that its own CRC does not give the flip away; nor does the record's.
    icestorm("icepack", &build, ["flipped.asc", "nimhdl_top.bin"]);
    let path = build.join("nimhdl_build.json");
    let mut record: Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
    record["crc32"] = crc32fast::hash(&fs::read(build.join("nimhdl_top.bin")).unwrap()).into();
    fs::write(path, record.to_string()).unwrap();

    let report = nimhdl(copy.path(), "prove --board icestick --json").output().unwrap().stdout;
    let report: Value = serde_json::from_slice(&report).unwrap();
    let game = transcript(copy.path());
    let answered = game.as_ref().map(Vec::len);
    eprintln!("{seed}: {} {}; bytes answered: {answered:?}", report["result"], report["error"]);
    (report["result"].as_str().unwrap().into(), game)
}

fn icestorm(tool: &str, folder: &Path, files: [&str; 2]) {
    let program = std::env::var(tool.to_uppercase()).unwrap_or(tool.into());
    assert!(Command::new(program).args(files).current_dir(folder).status().unwrap().success());
}

fn main() -> ExitCode {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    assert!(nimhdl(folder, "build --board icestick --B 3 --N 3").status().unwrap().success());
    icestorm("iceunpack", folder, [&format!("{BUILD}/nimhdl_top.bin"), "unpacked.asc"]);
    let right = transcript(folder);
    assert!(String::from_utf8_lossy(right.as_ref().unwrap()).ends_with("i win\nheaps 3 4 5\n"));

    let trials: Vec<_> = (0..FLIPS).into_par_iter().map(|seed| trial(folder, seed)).collect();
    let count = |verdict: &str, plays_right: bool| {
        trials.iter().filter(|(it, game)| it == verdict && (*game == right) == plays_right).count()
    };
    let row = |it| format!("| {it} | {} | {} |\n", count(it, false), count(it, true));
    let table = format!(
        "| Of {FLIPS} flips | The game goes wrong | It does not |\n|---|--:|--:|\n{}",
        ["refuted", "undecided", "proved"].map(row).concat()
    );
    common::publish("docs/bitstream.md", &table);
    let is_judged = trials.iter().all(|(verdict, _)| verdict != "refused");
    ExitCode::from(u8::from(count("proved", false) > 0 || !is_judged))
}

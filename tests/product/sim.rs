//! `sim`: Lean's own traces, position files and waves.

use crate::common::{Folder, Run, every_core};
use serde_json::{Value, json};
use std::fs::File;

fn as_in_the_traces(value: &Value) -> String {
    match value {
        Value::Null => "-".into(),
        Value::Array(heaps) => Vec::from_iter(heaps.iter().map(Value::to_string)).join(","),
        Value::Object(chosen) => format!("{}:{}", chosen["heap"], chosen["size"]),
        number => number.to_string(),
    }
}

#[test]
fn the_circuits_reproduce_the_traces_that_lean_computed() {
    let blocks: Vec<_> = include_str!("../data/lean-traces.txt").split("\n\n").skip(1).collect();
    assert_eq!(blocks.len(), 4);
    for (block, style) in blocks.iter().flat_map(|b| [(b, "certified"), (b, "threshold")]) {
        let lines: Vec<Vec<_>> = block.lines().map(|l| l.split_whitespace().collect()).collect();
        let (variant, registers) = lines[0].split_first().unwrap();
        let tokens = Vec::from_iter(lines[1..].iter().map(|line| line[0])).join(" ");
        let flags = format!("--variant {variant} --style {style} --B 3 --N 3 --tokens '{tokens}'");
        let trace = Folder::new().json(&format!("sim {flags}"));
        let line = |step: &Value| {
            let mut line = vec![step["token"].as_str().unwrap().to_owned()];
            line.extend(
                registers.iter().map(|&name| as_in_the_traces(step["state"].get(name).unwrap())),
            );
            let outputs = step["output"].as_object().into_iter().flatten();
            line.extend(outputs.map(|(name, value)| format!("{name}={}", as_in_the_traces(value))));
            line
        };
        assert_eq!(Vec::from_iter(trace["steps"].as_array().unwrap().iter().map(line)), lines[1..]);
    }
}

#[test]
fn the_table_shows_tokens_registers_and_outputs() {
    let run = Folder::new().nimhdl("sim --B 3 --N 3 --tokens 'reset 3 4 idle:7 6 sep'").exits(0);
    assert_eq!(run.stderr, "");
    insta::assert_snapshot!(run.stdout, @r"
    clock  token   board  acc  idx  output
    0      reset   0,0,0  0    0
    1      3       3,0,0  3    1
    2      4       3,4,0  7    2
    3      idle:7  3,4,0  7    2
    4      6       3,4,6  1    3
    5      sep     3,4,6  0    0    sum 1, heap 0 → 2
    ");
}

#[test]
fn idle_steps_drain_a_pipeline() {
    let folder = Folder::new();
    let latency =
        folder.json("gen --variant witness --B 3 --N 3")["latency"].as_u64().unwrap() as usize;
    let trace = folder.json("sim --variant witness --B 3 --N 3 --position 3,4,6");
    let steps = trace["steps"].as_array().unwrap();
    assert_eq!((steps.len(), &steps[3]["output"]), (4 + latency, &Value::Null));
    assert_eq!(steps[3 + latency]["output"], json!({"sum": 1, "move": {"heap": 0, "size": 2}}));
}

#[test]
fn leaving_the_protocol_draws_a_warning() {
    let run = Folder::new().nimhdl("sim --tokens 'reset 3 4 6 sep'").exits(0);
    assert!(run.complains("3 of its 16 rows").stdout.contains("sum 1, heap 0 → 2"));
}

#[test]
fn every_core_answers_a_file() {
    let folder = Folder::new();
    folder.write("p.csv", "3,4,6\n0\n1,1\n".repeat(30));
    for core in every_core().iter().filter(|core| !core.contains("summary")) {
        let answers = folder.json(&format!("sim {core} --B 3 --N 3 --file p.csv"));
        assert_eq!(
            answers["decisions"].as_array().unwrap()[87..],
            [
                json!({"heaps": [3, 4, 6], "sum": 1, "move": {"heap": 0, "size": 2}}),
                json!({"heaps": [0, 0, 0], "sum": 0, "move": null}),
                json!({"heaps": [1, 1, 0], "sum": 0, "move": {"heap": 0, "size": 0}}),
            ],
            "{core}"
        );
    }
}

#[test]
fn a_spreadsheets_file_reads_as_a_clean_one_does() {
    let folder = Folder::new();
    let saved = "\u{feff}My games\r\nheap 0;heap 1;heap 2\r\n\"3\";\"4\";\"6\"\r\n;;\r\n1;2;\r\n";
    folder.write("clean.txt", "3 4 6\n1 2\n");
    folder.write("utf8.csv", saved);
    folder.write("utf16.csv", Vec::from_iter(saved.encode_utf16().flat_map(u16::to_le_bytes)));
    let clean = folder.json("sim --file clean.txt");
    assert_eq!(folder.json("sim --file utf8.csv"), clean);
    assert_eq!(folder.json("sim --file utf16.csv"), clean);
    let piped = File::open(folder.path("utf8.csv")).unwrap();
    assert_eq!(Run::of(folder.nimhdl_command("sim --file - --json").stdin(piped)).json(), clean);
}

#[test]
fn a_bad_line_gives_its_place_and_no_answers() {
    let folder = Folder::new();
    folder.write("p.csv", "3,4,6\n3,300\n");
    let run = folder.nimhdl("sim --file p.csv").exits(2).complains("p.csv, line 2, column 3");
    assert_eq!(run.stdout, "");
}

#[test]
fn row_numbers_are_not_played_as_a_heap() {
    let folder = Folder::new();
    for (text, column) in [
        (include_str!("../data/cases/numbered.csv"), "the column `#`"),
        (include_str!("../data/cases/numbered.txt"), "the column `id`"),
    ] {
        let sim = |flags| folder.typed(&format!("sim --B 4 --N 4 --file - --json {flags}"), text);
        assert_eq!(sim("").exits(2).complains(column).complains("--all-heaps").stdout, "");
        assert_eq!(
            sim("--all-heaps").exits(0).json()["decisions"][0]["heaps"],
            json!([1, 3, 4, 6])
        );
    }
    folder.typed("sim --file -", "1 3 4\n2 1 2\n3 5 5\n").exits(2).complains("number the rows");
}

#[test]
#[cfg(target_os = "linux")]
fn memory_does_not_grow_with_the_answers() {
    const POSITIONS: usize = 200_000;
    let folder = Folder::new();
    folder.write("many.txt", "3 4 6\n".repeat(POSITIONS));
    for (flags, answer) in [("--json", "sum"), ("", "sum 1")] {
        // 20 MB of data, where the answers take a hundred.
        let mut limited = folder.command("sh", r#"-c 'ulimit -d 20000; exec "$0" $1'"#);
        let arguments = format!("sim --B 3 --N 3 --file many.txt {flags}");
        let run = Run::of(limited.args([env!("CARGO_BIN_EXE_nimhdl"), &arguments]));
        assert_eq!(run.exits(0).stdout.matches(answer).count(), POSITIONS);
    }
}

#[test]
fn the_waves_show_the_move_in_the_separators_clock() {
    let folder = Folder::new();
    folder.nimhdl("sim --B 3 --N 3 --position 3,4,6 --vcd w.vcd").exits(0);
    let text = folder.read("w.vcd");
    let mut parser = vcd::Parser::new(text.as_bytes());
    let header = parser.parse_header().unwrap();
    let code = |name| header.find_var(&["nim_boardstore_b3_n3", name]).unwrap().code;
    let (mut time, mut size, mut strobed) = (0, String::new(), Vec::new());
    let mut valid = false;
    for command in parser {
        match command.unwrap() {
            vcd::Command::Timestamp(next) => {
                strobed.extend((valid && time % 10 == 0).then(|| (time, size.clone())));
                time = next;
            }
            vcd::Command::ChangeScalar(id, bit) if id == code("move_valid") => {
                valid = bit == vcd::Value::V1
            }
            vcd::Command::ChangeVector(id, bits) if id == code("move_size") => {
                size = bits.to_string()
            }
            _ => {}
        }
    }
    assert_eq!(strobed, [(30, "010".to_owned())]);
}

#[test]
fn a_released_position_file_opens() {
    let folder = Folder::new();
    folder.write("positions.csv", include_bytes!("../data/released/positions.csv"));
    let decisions = folder.json("sim --B 3 --N 3 --file positions.csv")["decisions"].clone();
    let heaps = decisions.as_array().unwrap().iter().map(|decision| decision["heaps"].clone());
    assert_eq!(serde_json::Value::from_iter(heaps), json!([[3, 4, 6], [1, 2, 0], [5, 5, 0]]));
}

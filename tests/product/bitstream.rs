//! `prove --board`. The benchmark `flips` tries many more faults.

use crate::common::{Folder, Run, in_repository};
use serde_json::Value;

const BUILD: &str = "build/icestick";
// From IceStorm's database for the HX1K: rows of an I/O tile, and bits of a logic tile.
const INPUT_ENABLES: [usize; 2] = [6, 9];
const COLUMN_BUFFERS: [(usize, usize); 8] =
    [(0, 1), (1, 2), (5, 2), (7, 2), (9, 2), (11, 2), (13, 2), (15, 2)];

fn prove(folder: &Folder, flags: &str) -> Run {
    folder.nimhdl(&format!("prove --board icestick --json {flags}"))
}

/// The verdict on the build's layout after `edit`, which is given its lines.
fn after(folder: &Folder, edit: impl Fn(&mut [String])) -> Run {
    let layout = folder.read(&format!("{BUILD}/nimhdl_top.asc"));
    let mut lines = Vec::from_iter(layout.lines().map(String::from));
    edit(&mut lines);
    folder.write("edited.asc", lines.join("\n") + "\n");
    folder.tool("icepack", "edited.asc edited.bin").exits(0);
    prove(folder, "--bitstream edited.bin")
}

/// Each tile of a kind, as its rows of digits.
fn tiles<'a>(lines: &'a mut [String], kind: &str) -> impl Iterator<Item = &'a mut [String]> {
    let blocks = lines.chunk_by_mut(|_, next| !next.starts_with('.'));
    blocks.filter(move |block| block[0].starts_with(kind)).map(|block| &mut block[1..])
}

fn flip(row: &mut String, column: usize) {
    let flipped = if &row[column..=column] == "0" { "1" } else { "0" };
    row.replace_range(column..=column, flipped);
}

#[track_caller]
fn is_refuted(run: Run, cause: &str) {
    assert_eq!(run.exits(1).complains(cause).json()["result"], "refuted");
}

#[test]
#[ignore = "needs the iCE40 tools"]
fn a_bitstream_is_proved_however_it_was_placed_and_a_planted_fault_is_not() {
    let folder = Folder::new();
    folder.nimhdl("build --board icestick --B 1 --N 1").exits(0);
    let report = prove(&folder, "").exits(0).json();
    assert_eq!([&report["result"], &report["name"]], ["proved", "nim_boardstore_b1_n1"]);

    // One LED is stuck low by a LUT that is all zeros; now it is stuck high.
    let routed: Value =
        serde_json::from_str(&folder.read(&format!("{BUILD}/nimhdl_top.routed.json"))).unwrap();
    let place = &routed["modules"]["top"]["cells"]["$PACKER_GND"]["attributes"]["NEXTPNR_BEL"];
    let numbers = place.as_str().unwrap().split(|c: char| !c.is_numeric()).flat_map(str::parse);
    let [x, y, cell] = Vec::<usize>::from_iter(numbers)[..] else { panic!("{place}") };
    let stuck = after(&folder, |lines| {
        let tile = lines.iter().position(|it| *it == format!(".logic_tile {x} {y}")).unwrap();
        flip(&mut lines[tile + 1 + 2 * cell], 40);
    });
    is_refuted(stuck, "make them differ");

    let other_text =
        after(&folder, |lines| flip(&mut tiles(lines, ".ram_data").next().unwrap()[0], 0));
    is_refuted(other_text, "block RAMs differ");
    let deaf = after(&folder, |lines| {
        for tile in tiles(lines, ".io_tile") {
            INPUT_ENABLES.iter().for_each(|&row| tile[row].replace_range(3..4, "1"));
        }
    });
    is_refuted(deaf, "buffer of an input");
    // The switch of rx's pull-up, and the output of a pin that nothing uses.
    for (tile, row, column, cause) in [
        ("0 11", 6, 2, "rx (pin 9) lacks its usual pull-up"),
        ("3 0", 4, 16, "an unused pin in the tile (3, 0) is not left alone"),
    ] {
        let edited = after(&folder, |lines| {
            let tile = lines.iter().position(|it| *it == format!(".io_tile {tile}")).unwrap();
            flip(&mut lines[tile + 1 + row], column);
        });
        is_refuted(edited, cause);
    }
    let unclocked = after(&folder, |lines| {
        for tile in tiles(lines, ".logic_tile") {
            for (row, column) in COLUMN_BUFFERS {
                tile[row].replace_range(column..=column, "0");
            }
        }
    });
    is_refuted(unclocked, "a global net does not reach");

    let mut bits = std::fs::read(folder.path(&format!("{BUILD}/nimhdl_top.bin"))).unwrap();
    bits[1000] ^= 1;
    folder.write("damaged.bin", bits);
    is_refuted(prove(&folder, "--bitstream damaged.bin"), "CRC");

    let elsewhere = format!(
        "-q --hx1k --package tq144 --seed 7 --pcf {BUILD}/nimhdl_top.pcf \
         --json {BUILD}/nimhdl_top.json --asc {BUILD}/nimhdl_top.asc"
    );
    folder.tool("nextpnr-ice40", &elsewhere).exits(0);
    after(&folder, |_| ()).exits(0);
}

#[test]
#[ignore = "needs the iCE40 tools"]
fn a_flip_flop_with_no_initial_value_does_not_refute_a_build() {
    let folder = Folder::with("cases/ram_delay.v");
    folder.nimhdl("build --board icestick --B 3 --N 3 --latency 3 --rtl ram_delay.v").exits(0);
    assert_eq!(prove(&folder, "").exits(0).json()["result"], "proved");
}

#[test]
fn what_cannot_be_proved_is_refused_in_one_document() {
    let folder = Folder::new();
    folder.copy_in(&in_repository("tests/data/released/build"), BUILD);
    folder.write("notes.txt", "no bitstream");
    for (flags, cause) in [
        ("--board tangnano9k", "only an iCE40"),
        ("--board icebreaker", "no finished build"),
        ("--board icestick --bitstream absent.bin", "absent.bin"),
        ("--board icestick --bitstream notes.txt", "no whole iCE40 bitstream"),
        ("--board icestick", "does not list its sources"),
    ] {
        let run = folder.typed(&format!("prove --json {flags}"), "").exits(2).complains(cause);
        assert_eq!(run.json()["result"], "refused");
    }
    folder.typed("prove --board icestick --B 3", "").exits(2).complains("cannot be used with");
}

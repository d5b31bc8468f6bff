//! The settings of an iCE40's I/O blocks, against those that the board's file asks for. The
//! decompiled Verilog does not show a pull-up, or a pin that is driven with no signal routed to it.
//!
//! The bits' places are from IceStorm's database.

use crate::error::{Error, Result};
use crate::fpga::board::{Active, Board, PinUse, Wire};
use crate::fpga::routed;
use crate::tools::yosys::Module;
use std::collections::HashMap;

/// A tile's x and y, and which of its two I/O blocks.
type Block = (usize, usize, usize);
/// A row and a column in a tile, for each of its two blocks.
type Bit = [(usize, usize); 2];

const PIN_TYPE: [Bit; 6] = [
    [(3, 17), (13, 17)],
    [(3, 16), (13, 16)],
    [(0, 17), (10, 17)],
    [(0, 16), (10, 16)],
    [(4, 16), (14, 16)],
    [(4, 17), (14, 17)],
];
const PLAIN_INPUT: u8 = 0b00_0001;
const PLAIN_OUTPUT: u8 = 0b01_1001;
const LVDS: Bit = [(8, 2); 2];
const PULL_UP_OFF: Bit = [(6, 2), (1, 3)];
/// An UltraPlus also has a switch for each resistor: the usual 100 kΩ, and three stronger ones.
const WEAK_PULL_UP_OFF: Bit = [(12, 15), (6, 15)];
const STRONG_PULL_UPS: [Bit; 3] = [[(13, 10), (7, 10)], [(12, 10), (6, 10)], [(13, 15), (7, 15)]];

/// Fails at the first wrong setting in `unpacked`. An unused pin must be undriven and pulled up,
/// as the chip leaves it before configuration.
pub fn check(board: &Board, placed: &Module, unpacked: &str) -> Result<()> {
    let (die, wires) = (&board.device.name()[2..], board.wires());
    let (mut pins, mut pulls) = (HashMap::new(), HashMap::new());
    for wire in &wires {
        let block = routed::place_of(placed, &format!("{}$sb_io", wire.port)).and_then(numbers);
        let Some(&[x, y, z]) = block.as_deref() else {
            let port = &wire.port;
            return Err(Error::Input(format!("the routed netlist has no {port}: build again")));
        };
        pins.insert((x, y, z), wire);
        pulls.insert(pull_up_switch(die, (x, y, z)), wire);
    }

    let tiles = unpacked.split("\n.").filter_map(|section| section.strip_prefix("io_tile "));
    for (tile, z) in tiles.flat_map(|tile| [(tile, 0), (tile, 1)]) {
        let mut lines = tile.lines();
        let place = lines.next().and_then(numbers).expect("iceunpack gives a tile's x and y");
        let (block, rows) = ((place[0], place[1], z), Vec::from_iter(lines.map(str::as_bytes)));
        let is_set = |bit: Bit| rows[bit[z].0][bit[z].1] == b'1';
        let name = |wire: Option<&&Wire>| match wire {
            Some(wire) => format!("{} (pin {})", wire.port, wire.pin),
            None => format!("an unused pin in the tile ({}, {})", block.0, block.1),
        };

        let wire = pins.get(&block);
        let pin_type = PIN_TYPE.iter().rfold(0, |all, &bit| all << 1 | u8::from(is_set(bit)));
        let (wanted, role) = match wire.map(|wire| wire.usage.is_input()) {
            Some(true) => (PLAIN_INPUT, "a plain input"),
            Some(false) => (PLAIN_OUTPUT, "a plain output"),
            None => (0, "left alone"),
        };
        if pin_type != wanted || is_set(LVDS) {
            return Err(Error::Failed(format!("{} is not {role}", name(wire))));
        }

        let wire = pulls.get(&block);
        let is_off = wire.is_some_and(|wire| wire.usage != PinUse::Input(Active::High));
        let has_other_resistor =
            || is_set(WEAK_PULL_UP_OFF) != is_off || STRONG_PULL_UPS.into_iter().any(is_set);
        if is_set(PULL_UP_OFF) != is_off || die == "5k" && has_other_resistor() {
            let fault = if is_off { "has a pull-up" } else { "lacks its usual pull-up" };
            return Err(Error::Failed(format!("{} {fault}", name(wire))));
        }
    }
    Ok(())
}

/// Those in a place such as `X0/Y11/io1`.
fn numbers(place: &str) -> Option<Vec<usize>> {
    let words = place.split(|c: char| !c.is_ascii_digit()).filter(|word| !word.is_empty());
    words.map(|word| word.parse().ok()).collect()
}

/// The block whose bits switch this block's pull-up. On two of the dies it is often a neighbour.
fn pull_up_switch(die: &str, (x, y, z): Block) -> Block {
    match (die, x, y, z) {
        ("5k", ..) | ("1k", 0, ..) | ("1k", 6, 0, 1) => (x, y, 1 - z),
        ("1k", 6, 0, 0) => (7, 0, 0),
        ("1k", 7, 0, 0) => (6, 0, 1),
        ("1k", 9, 17, _) => (10, 17, z),
        ("1k", 10, 17, _) => (9, 17, z),
        ("1k", 13, 11 | 12, _) => (13, y - 1, z),
        _ => (x, y, z),
    }
}

#[cfg(test)]
mod tests;

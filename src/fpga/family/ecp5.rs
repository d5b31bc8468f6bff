//! Lattice ECP5, through Project Trellis.

use super::{Emulation, Family, OpenTools, Part, Target, Toolchain};
use crate::fpga::fields::Programmer;
use crate::fpga::routed::{self, FlipFlop, RamPort, WhileWriting};
use crate::fpga::wire::Wire;
use crate::tools::Tool;
use crate::tools::nextpnr::Vocabulary;
use crate::tools::yosys::Cell;

pub static FAMILY: Family = Family {
    name: "ECP5",
    parts: &[
        // The 12F is the 25F's die, and nextpnr offers all of it.
        Part::new("lfe5u-12f", "12k", 24_288, SMALL, ("cabga381", 197)),
        Part::new("lfe5u-25f", "25k", 24_288, SMALL, ("cabga381", 197)),
        Part::new("lfe5u-45f", "45k", 43_848, MIDDLE, ("cabga381", 203)),
        Part::new("lfe5u-85f", "85k", 83_640, LARGE, ("cabga381", 205)),
    ],
    fastest_game_mhz: 30.0,
    clock_buffer: None,
    reserved_prefixes: &[],
    constraint_file: "nimhdl_top.lpf",
    constraints,
    pin_problem: |_, _| None,
    programmer: Programmer::OpenFpgaLoader,
    bitstream: "nimhdl_top.bit",
    toolchain: Toolchain::Open(&OpenTools {
        yosys: Tool::YOSYS,
        library: "+/ecp5/cells_sim.v",
        synthesis: |_| "synth_ecp5",
        nextpnr: Tool::NEXTPNR_ECP5,
        // A design that meets timing at the slowest speed grade meets it at every grade.
        target: |device, package| {
            format!("--{} --package {} --speed 6", device.part.code, package.to_uppercase())
        },
        constraint_option: "--lpf ",
        any_pins: None,
        layout: Some(("--textcfg", "nimhdl_top.config")),
        vocabulary: Vocabulary {
            lut: "LUT4",
            flip_flop: "TRELLIS_FF",
            logic_cell: "TRELLIS_COMB",
            ram: "DP16KD",
            absent_pin: "constrained to pin '",
        },
        packer: Tool::ECPPACK,
        packing: |_, layout, bitstream| format!("--compress {layout} {bitstream}"),
        // The preamble, and the command ISC_PROGRAM_DONE before the padding.
        is_whole: |bits| {
            bits.windows(4).any(|it| it == [0xff, 0xff, 0xbd, 0xb3])
                && bits.ends_with(&[0x5e, 0, 0, 0, 0xff, 0xff, 0xff, 0xff])
        },
        emulation: Emulation::RoutedNetlist(model),
    }),
};

const SMALL: &[&str] = &["cabga256", "cabga381", "csfbga285", "tqfp144"];
const MIDDLE: &[&str] = &["cabga256", "cabga381", "cabga554", "csfbga285", "tqfp144"];
const LARGE: &[&str] = &["cabga381", "cabga554", "cabga756", "csfbga285"];

fn constraints(target: &Target) -> String {
    let lines = |Wire { port, pin, usage, standard }: &Wire| {
        let pull = usage.pull_mode();
        format!(
            "LOCATE COMP \"{port}\" SITE \"{pin}\";\n\
             IOBUF PORT \"{port}\" IO_TYPE={standard} PULLMODE={pull};\n"
        )
    };
    let pins = String::from_iter(target.wires.iter().map(lines));
    format!("{pins}FREQUENCY PORT \"clk\" {} MHZ;\n", target.clock.mhz())
}

fn model(cell: &Cell) -> Option<String> {
    match (cell.kind.as_str(), cell.text("DIR")) {
        ("TRELLIS_IO", "INPUT") => Some(cell.drive("O", &cell.net("B")?)),
        ("TRELLIS_IO", "OUTPUT") => Some(cell.drive("B", &cell.net("I")?)),
        ("DCCA", _) => Some(cell.drive("CLKO", &cell.net("CLKI")?)),
        ("TRELLIS_COMB", _) => logic(cell),
        ("TRELLIS_FF", _) => flip_flop(cell),
        ("DP16KD", _) => ram(cell),
        _ => None,
    }
}

/// An input, behind the multiplexer that may invert it or tie it off. An unconnected one is high.
fn input(cell: &Cell, port: &str) -> String {
    match cell.text(&format!("{port}MUX")) {
        "0" => "1'b0".into(),
        "1" => "1'b1".into(),
        "INV" => format!("!{}", cell.net_or(port, true)),
        _ => cell.net_or(port, true),
    }
}

fn logic(cell: &Cell) -> Option<String> {
    let (table, inputs) = (cell.number("INITVAL")?, ["A", "B", "C", "D"].map(|it| input(cell, it)));
    let lut = routed::lookup(table, &inputs);
    match cell.text("MODE") {
        "" | "LOGIC" => {
            // The multiplexers that join two LUTs, or two such pairs.
            let [low, high] = match cell.net("F1") {
                Some(neighbour) => [lut.clone(), neighbour],
                None => ["FXA", "FXB"].map(|it| cell.net_or(it, false)),
            };
            let wide = format!("{} ? {high} : {low}", cell.net_or("M", false));
            Some(cell.drive("F", &lut) + &cell.drive("OFX", &wide))
        }
        "CCU2" => {
            let carry = cell.net_or("FCI", false);
            let (sum, generated) = match cell.text("CCU2_INJECT1") {
                "NO" => (format!("{lut} ^ {carry}"), routed::lookup(table, &inputs[..2])),
                _ => (lut.clone(), "1'b0".into()),
            };
            let onward = format!("{lut} ? {carry} : {generated}");
            Some(cell.drive("F", &sum) + &cell.drive("FCO", &onward))
        }
        _ => None,
    }
}

fn flip_flop(cell: &Cell) -> Option<String> {
    let flip_flop = FlipFlop {
        clock: input(cell, "CLK"),
        enable: input(cell, "CE"),
        reset: cell.net("LSR").map(|_| input(cell, "LSR")),
        is_asynchronous: cell.text("SRMODE") == "ASYNC",
        reset_value: cell.text("REGSET") == "SET",
        next: cell.net_or(if cell.text("SD") == "1" { "DI" } else { "M" }, false),
    };
    (cell.text("LSRMODE") != "PRLD").then(|| flip_flop.verilog(cell))
}

fn ram(cell: &Cell) -> Option<String> {
    let port = |side: &str| {
        let pin = |name: &str| input(cell, &format!("{name}{side}"));
        let bus = |name: &str, width| {
            Vec::from_iter((0..width).map(|bit| input(cell, &format!("{name}{side}{bit}"))))
        };
        let setting = |name: &str| cell.text(&format!("{name}_{side}"));
        let selected = format!("3'b{}", setting("CSDECODE").strip_prefix("0b")?);
        (setting("REGMODE") == "NOREG").then_some(RamPort {
            width: cell.number(&format!("DATA_WIDTH_{side}"))? as usize,
            clock: pin("CLK"),
            enable: format!("{} && {} == {selected}", pin("CE"), routed::word(&bus("CS", 3))),
            write: pin("WE"),
            reset: pin("RST"),
            address: bus("AD", 14),
            data: bus("DI", 18),
            output: format!("DO{side}"),
            while_writing: match setting("WRITEMODE") {
                "WRITETHROUGH" => WhileWriting::New,
                "READBEFOREWRITE" => WhileWriting::Old,
                _ => WhileWriting::Held,
            },
        })
    };
    let clocked = ["A", "B"].into_iter().filter(|side| cell.net(&format!("CLK{side}")).is_some());
    let ports: Vec<_> = clocked.map(port).collect::<Option<_>>()?;

    // INITVAL pads each 18-bit word to 20 bits. A port narrower than 9 also skips the parity bits.
    let is_narrow = ports.first()?.width < 9;
    let is_used = |at: usize| at % 20 < 18 && !(is_narrow && at % 20 % 9 == 8);
    let bits = (0..64).flat_map(|row| cell.bits(&format!("INITVAL_{row:02X}"), 320));
    let contents = bits.enumerate().filter(|&(at, _)| is_used(at)).map(|(_, bit)| bit);
    routed::ram(cell, &ports, &Vec::from_iter(contents))
}

//! Gowin's LittleBee and Arora, through Project Apicula.

use super::{Device, Emulation, Family, OpenTools, Part, Target, Toolchain};
use crate::fpga::fields::Programmer;
use crate::fpga::routed::{self, FlipFlop, RamPort, WhileWriting};
use crate::fpga::wire::Wire;
use crate::tools::Tool;
use crate::tools::nextpnr::Vocabulary;
use crate::tools::yosys::Cell;

pub static FAMILY: Family = Family {
    name: "Gowin",
    parts: &[
        Part::new("gw1nr-9c", "GW1NR-LV9QN88PC6/I5", 8640, &["qn88p"], ("qn88p", BENCH_PINS)),
        Part::new("gw2ar-18c", "GW2AR-LV18QN88C8/I7", 20_736, &["qn88"], ("qn88", BENCH_PINS)),
    ],
    fastest_game_mhz: 30.0,
    clock_buffer: Some("BUFG"),
    reserved_prefixes: &["BUFG"],
    constraint_file: "nimhdl_top.cst",
    constraints,
    pin_problem,
    programmer: Programmer::OpenFpgaLoader,
    bitstream: "nimhdl_top.fs",
    toolchain: Toolchain::Open(&OpenTools {
        yosys: Tool::YOSYS_FOR_GOWIN,
        library: "+/gowin/cells_sim.v",
        // Carry chains (ALU cells) are reported to compute wrongly on real chips, depending on their
        // placement, while the netlist simulates correctly: YosysHQ/apicula issue 514.
        synthesis: |device| match is_arora(device) {
            true => "synth_gowin -noalu -nowidelut -family gw2a",
            false => "synth_gowin -noalu -nowidelut",
        },
        nextpnr: Tool::NEXTPNR_HIMBAECHEL_GOWIN,
        target: |device, _| format!("--device {} --vopt family={}", device.part.code, die(device)),
        constraint_option: "--vopt cst=",
        any_pins: Some(any_pins),
        layout: None,
        vocabulary: Vocabulary {
            lut: "LUT",
            flip_flop: "DFF",
            logic_cell: "LUT4",
            ram: "BSRAM",
            absent_pin: "ERROR: Pin ",
        },
        packer: Tool::GOWIN_PACK,
        packing,
        is_whole,
        emulation: Emulation::RoutedNetlist(model),
    }),
};

// From Apicula's pinouts of the two QN88 packages.
/// The pins that play no part in configuration. The first can drive the clock network.
const PLAIN_PINS: [u8; 48] = [
    10, 11, 13, 15, 16, 17, 18, 19, 20, 25, 26, 27, 28, 29, 30, 31, 32, 33, 34, 35, 36, 37, 38, 39,
    40, 41, 42, 48, 49, 51, 63, 69, 70, 71, 72, 73, 74, 75, 76, 77, 79, 80, 81, 82, 83, 84, 85, 86,
];
const BENCH_PINS: usize = PLAIN_PINS.len();
/// The pins of the configuration flash. The packer can release them for other uses.
const FLASH_PINS: [&str; 5] = ["57", "59", "60", "61", "62"];

fn is_arora(device: Device) -> bool {
    device.name().starts_with("gw2a")
}

fn die(device: Device) -> &'static str {
    if is_arora(device) { "GW2A-18C" } else { "GW1N-9C" }
}

fn constraints(target: &Target) -> String {
    let lines = |Wire { port, pin, usage, standard }: &Wire| {
        let pull = usage.pull_mode();
        format!(
            "IO_LOC \"{port}\" {pin};\nIO_PORT \"{port}\" IO_TYPE={standard} PULL_MODE={pull};\n"
        )
    };
    target.wires.iter().map(lines).collect()
}

fn any_pins(ports: &[String]) -> String {
    ports.iter().zip(PLAIN_PINS).map(|(port, pin)| format!("IO_LOC \"{port}\" {pin};\n")).collect()
}

fn pin_problem(target: &Target, wire: &Wire) -> Option<String> {
    let owner = match wire.pin.as_str().parse() {
        Ok(5..=8) => "JTAG",
        Ok(9) => "RECONFIG_N",
        Ok(52) if is_arora(target.device) => "the SSPI port",
        Ok(53..=56) => "the SSPI port",
        Ok(87 | 88) => "the mode pins",
        _ => return None,
    };
    Some(format!("configures the FPGA ({owner}), and cannot be {}: choose another", wire.port))
}

fn packing(target: &Target, routed: &str, bitstream: &str) -> String {
    let uses_flash_pins = target.wires.iter().any(|it| FLASH_PINS.contains(&it.pin.as_str()));
    let freeing = if uses_flash_pins { " --mspi_as_gpio" } else { "" };
    format!("-d {}{freeing} -o {bitstream} {routed}", die(target.device))
}

/// A .fs file is text, with one command on each line. A whole one has the sync word and, near its
/// end, the command that starts the FPGA.
fn is_whole(bits: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bits);
    text.lines().any(|line| line == "1010010111000011")
        && text.lines().nth_back(2) == Some("00001000000000000000000000000000")
}

/// There is no model of a carry chain, since a real one may differ from it.
fn model(cell: &Cell) -> Option<String> {
    let inputs = ["I0", "I1", "I2", "I3"].map(|port| cell.net_or(port, true));
    match cell.kind.as_str() {
        "GSR" => Some(String::new()),
        "GOWIN_VCC" => Some(cell.drive("V", "1'b1")),
        "GOWIN_GND" => Some(cell.drive("G", "1'b0")),
        "IBUF" | "OBUF" | "BUFG" => Some(cell.drive("O", &cell.net("I")?)),
        kind @ ("LUT1" | "LUT2" | "LUT3" | "LUT4") => {
            let used = &inputs[..kind[3..].parse().ok()?];
            Some(cell.drive("F", &routed::lookup(cell.number("INIT")?, used)))
        }
        "SP" => ram(cell, &[("", "")]),
        "DP" => ram(cell, &[("A", "0"), ("B", "1")]),
        kind => flip_flop(cell, kind.strip_prefix("DFF")?),
    }
}

/// `letters` follow DFF in the cell's name: N for a falling edge, R or S for a synchronous reset or
/// set, C or P for an asynchronous one, and E for an enable.
fn flip_flop(cell: &Cell, letters: &str) -> Option<String> {
    let edge = if letters.starts_with('N') { "!" } else { "" };
    let flip_flop = FlipFlop {
        clock: format!("{edge}{}", cell.net("CLK")?),
        enable: cell.net_or("CE", true),
        reset: ["RESET", "SET", "CLEAR", "PRESET"].into_iter().find_map(|port| cell.net(port)),
        is_asynchronous: letters.contains(['C', 'P']),
        reset_value: letters.contains(['S', 'P']),
        next: cell.net("D")?,
    };
    Some(flip_flop.verilog(cell))
}

/// For each port, `sides` has the letter in its pins' names and the digit in its parameters' names.
fn ram(cell: &Cell, sides: &[(&str, &str)]) -> Option<String> {
    let port = |&(side, digit): &(&str, &str)| {
        let pin = |name: &str| cell.net(&format!("{name}{side}"));
        let bus = |name: &str, width| {
            Vec::from_iter((0..width).map(|bit| cell.net_or(&format!("{name}{side}{bit}"), false)))
        };
        let setting = |name: &str| {
            cell.number(&format!("{name}{digit}")).or(cell.number(&format!("{name}_{digit}")))
        };
        let (select, selected) = (routed::word(&bus("BLKSEL", 3)), setting("BLK_SEL")?);
        (setting("READ_MODE")? == 0).then_some(RamPort {
            width: setting("BIT_WIDTH")? as usize,
            clock: pin("CLK")?,
            enable: format!("{} && {select} == 3'd{selected}", pin("CE")?),
            write: pin("WRE")?,
            reset: pin("RESET")?,
            address: bus("AD", 14),
            data: bus("DI", 18),
            output: format!("DO{side}"),
            while_writing: match (setting("WRITE_MODE")?, sides.len()) {
                (0, _) => WhileWriting::Held,
                (1, _) => WhileWriting::New,
                (2, 1) => WhileWriting::Old,
                // With two ports, the chips have no read-before-write mode (Gowin's UG285).
                _ => return None,
            },
        })
    };
    let ports: Vec<_> = sides.iter().map(port).collect::<Option<_>>()?;
    let row_bits = if ports[0].width < 9 { 256 } else { 288 };
    let contents = (0..64).flat_map(|row| cell.bits(&format!("INIT_RAM_{row:02X}"), row_bits));
    routed::ram(cell, &ports, &Vec::from_iter(contents))
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    fn ram_in_mode(kind: &str, write_mode: &str) -> Option<String> {
        let mut cell = json!({"type": kind, "attributes": {}});
        for (side, digit) in [("", ""), ("A", "0"), ("B", "1")] {
            for pin in ["CLK", "CE", "WRE", "RESET"] {
                cell["connections"][format!("{pin}{side}")] = json!([2]);
            }
            let settings = ["BLK_SEL", "READ_MODE", "BIT_WIDTH", "WRITE_MODE"];
            for (name, value) in settings.into_iter().zip(["0", "0", "1001", write_mode]) {
                cell["parameters"][format!("{name}{digit}")] = value.into();
            }
        }
        model(&serde_json::from_value(cell).unwrap())
    }

    #[test]
    fn only_a_single_port_ram_reads_before_it_writes() {
        assert!(ram_in_mode("DP", "01").is_some() && ram_in_mode("SP", "10").is_some());
        assert_eq!([ram_in_mode("DP", "10"), ram_in_mode("SP", "11")], [None, None]);
    }
}

//! Lattice iCE40, through IceStorm.

use super::{Device, Emulation, Family, OpenTools, Part, Target, Toolchain};
use crate::error::Result;
use crate::fpga::TOP;
use crate::fpga::fields::{Active, Programmer};
use crate::fpga::wire::{PinUse, Wire};
use crate::support::files;
use crate::tools::nextpnr::Vocabulary;
use crate::tools::{Failure, Tool, Workspace};
use regex::{Captures, regex};
use std::borrow::Cow;
use std::path::Path;

pub static FAMILY: Family = Family {
    name: "iCE40",
    parts: &[
        Part::new("hx1k", "hx1k", 1280, PACKAGES_1K, ("tq144", 96)),
        Part::new("hx8k", "hx8k", 7680, PACKAGES_8K, ("ct256", 206)),
        Part::new("up5k", "up5k", 5280, &["sg48", "uwg30"], ("sg48", 39)),
        Part::new("lp1k", "lp1k", 1280, PACKAGES_1K, ("cm121", 95)),
        Part::new("lp8k", "lp8k", 7680, PACKAGES_8K, ("cm225", 178)),
    ],
    // The shell reaches about 35 MHz on an UP5K.
    fastest_game_mhz: 25.0,
    clock_buffer: None,
    reserved_prefixes: &[],
    constraint_file: "nimhdl_top.pcf",
    constraints,
    pin_problem,
    programmer: Programmer::Iceprog,
    bitstream: "nimhdl_top.bin",
    toolchain: Toolchain::Open(&OpenTools {
        yosys: Tool::YOSYS,
        library: LIBRARY,
        synthesis: |_| "synth_ice40",
        nextpnr: Tool::NEXTPNR_ICE40,
        target: |device, package| format!("--{} --package {package}", device.part.code),
        constraint_option: "--pcf ",
        any_pins: None,
        layout: Some(("--asc", "nimhdl_top.asc")),
        vocabulary: Vocabulary {
            lut: "SB_LUT4",
            flip_flop: "SB_DFF",
            logic_cell: "ICESTORM_LC",
            ram: "ICESTORM_RAM",
            absent_pin: "a pin named '",
        },
        packer: Tool::ICEPACK,
        packing: |_, layout, bitstream| format!("{layout} {bitstream}"),
        // The preamble, and the command that wakes the FPGA.
        is_whole: |bits| {
            bits.windows(4).any(|it| it == [0x7e, 0xaa, 0x99, 0x7e]) && bits.ends_with(&[1, 6, 0])
        },
        emulation: Emulation::Bitstream(to_verilog),
    }),
};

pub const LIBRARY: &str = "+/ice40/cells_sim.v";
/// The files that hold a bitstream as IceStorm's text, and as Verilog.
pub const UNPACKED: &str = "chip.asc";
pub const DECOMPILED: &str = "chip.v";

// The packages that IceStorm knows for each die.
const PACKAGES_1K: &[&str] = &[
    "cb81", "cb121", "cb132", "cm36", "cm49", "cm81", "cm121", "qn84", "swg16tr", "tq144", "vq100",
];
const PACKAGES_8K: &[&str] = &[
    "bg121", "cb132", "cm81", "cm121", "cm225", "ct256", "bg121:4k", "cb132:4k", "cm81:4k",
    "cm121:4k", "cm225:4k", "tq144:4k",
];

pub fn has(device: Device) -> bool {
    std::ptr::eq(device.family, &FAMILY)
}

/// An iCE40 has no pull-downs, and a pin's voltage is its bank's.
fn constraints(target: &Target) -> String {
    let line = |Wire { port, pin, usage, .. }: &Wire| {
        let pull = if *usage == PinUse::Input(Active::High) { "-pullup yes " } else { "" };
        format!("set_io {pull}{port} {pin}\n")
    };
    let mut lines = String::from_iter(target.wires.iter().map(line));
    if target.halvings > 0 {
        lines += &format!("set_frequency clk {}\n", target.clock.mhz());
    }
    lines
}

/// The pins RGB0 to RGB2, as IceStorm's chip database places them, only sink current.
fn pin_problem(target: &Target, wire: &Wire) -> Option<String> {
    let open_drain = match (target.device.name(), target.package.as_str()) {
        ("up5k", "sg48") => ["39", "40", "41"],
        ("up5k", "uwg30") => ["A5", "B5", "C5"],
        _ => return None,
    };
    let PinUse::PushPull(job) = wire.usage else { return None };
    open_drain.contains(&wire.pin.as_str()).then(|| {
        format!(
            "is an open-drain LED driver, which cannot drive {job} high: choose a pin other than \
             {}, which suit only inputs and lights with active = \"low\"",
            open_drain.join(", ")
        )
    })
}

fn to_verilog(target: &Target, bitstream: &Path, workspace: &Workspace) -> Result<Vec<String>> {
    let yosys = Tool::YOSYS.find()?;
    unpack(&files::read(bitstream)?, workspace)??;
    decompile(target, &[], workspace)??;

    // Block RAM is left as an instance, for which Yosys has the model.
    let copy = ["-p", &format!("write_file cells.v {LIBRARY}")];
    workspace.job(&yosys, &copy, "yosys.log").making(&["cells.v"]).run()?;
    Ok(["-DNO_ICE40_DEFAULT_ASSIGNMENTS", DECOMPILED, "-v", "cells.v"].map(String::from).into())
}

type Outcome<'a> = Result<std::result::Result<(), Failure<'a>>>;

/// Writes `UNPACKED`.
pub fn unpack<'a>(bits: &[u8], workspace: &'a Workspace) -> Outcome<'a> {
    workspace.write("chip.bin", bits)?;
    let unpack = workspace.job(&Tool::ICEUNPACK.find()?, &["chip.bin", UNPACKED], "iceunpack.log");
    unpack.making(&[UNPACKED]).finish()
}

/// Turns `UNPACKED` into `DECOMPILED`, which holds the module `TOP`.
pub fn decompile<'a>(target: &Target, options: &[&str], workspace: &'a Workspace) -> Outcome<'a> {
    const LOG: &str = "icebox_vlog.log";
    // The pins' names come from the board's file and not from the build, so that a design on the
    // wrong pins fails.
    let constraints = target.wires.iter().map(|it| format!("set_io {} {}\n", it.port, it.pin));
    workspace.write("chip.pcf", String::from_iter(constraints))?;
    let fixed = ["-s", "-n", TOP, "-d", target.package.as_str(), "-p", "chip.pcf", UNPACKED];
    let job = workspace.job(&Tool::ICEBOX_VLOG.find()?, &[options, &fixed].concat(), LOG);
    let outcome = job.making(&[LOG]).finish()?;
    workspace.write(DECOMPILED, &*with_bare_header(&workspace.read(LOG)?))?;
    Ok(outcome)
}

/// icebox_vlog declares each port in the module's header, and again in its body. That is legal only
/// if the header has bare names, and the directions follow it.
fn with_bare_header(verilog: &str) -> Cow<'_, str> {
    regex!(r"(?ms)\A.*?^module \w+ \((.*?)\);").replace(verilog, |header: &Captures| {
        let names = regex!(r"\b(input|output|inout) ").replace_all(&header[1], "");
        format!("module {TOP} ({names});\n{};", header[1].replace(',', ";"))
    })
}

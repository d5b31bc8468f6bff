//! The FPGA families. Each has one file, which holds everything specific to it.

mod artix7;
mod device;
mod ecp5;
mod gowin;
pub mod ice40;

pub use device::Device;

use super::clock::Clock;
use super::fields::{Package, Programmer};
use super::wire::Wire;
use crate::error::Result;
use crate::tools::nextpnr::Vocabulary;
use crate::tools::yosys::Cell;
use crate::tools::{Tool, Workspace};
use std::path::Path;

pub static FAMILIES: [&Family; 4] =
    [&ice40::FAMILY, &ecp5::FAMILY, &gowin::FAMILY, &artix7::FAMILY];

pub struct Family {
    pub name: &'static str,
    parts: &'static [Part],
    /// A faster oscillator is halved until it is at most this fast.
    pub fastest_game_mhz: f64,
    /// The cell, from `I` to `O`, that takes a halved clock to the clock network. Without that
    /// network's low skew, hold times fail. `None` where nextpnr adds one itself.
    pub clock_buffer: Option<&'static str>,
    /// A core's name must not begin with one of these, or it could be taken for a vendor's cell.
    /// Other cells do no harm, since Yosys flattens the design before it reads them.
    pub reserved_prefixes: &'static [&'static str],
    pub constraint_file: &'static str,
    pub constraints: fn(&Target) -> String,
    /// Why a pin cannot be used as the board asks. The text completes a sentence like "pin 40 …".
    pub pin_problem: fn(&Target, &Wire) -> Option<String>,
    /// The default, for a board file that names no programmer.
    pub programmer: Programmer,
    pub bitstream: &'static str,
    pub toolchain: Toolchain,
}

pub struct Part {
    pub name: &'static str,
    /// Its name in the family's tools.
    code: &'static str,
    pub logic_cells: usize,
    pub packages: &'static [&'static str],
    /// The package in which `synth` places a core, and how many pins it may use there.
    pub bench: (&'static str, usize),
}

/// What a family needs to know of a board.
pub struct Target {
    pub device: Device,
    pub package: Package,
    pub clock: Clock,
    pub halvings: u32,
    pub wires: Vec<Wire>,
}

pub enum Toolchain {
    Open(&'static OpenTools),
    /// nimhdl only writes a script for the maker's program.
    Vendor(VendorTool),
}

pub struct OpenTools {
    pub yosys: Tool,
    /// The Verilog models of the family's cells, in Yosys's data folder.
    pub library: &'static str,
    /// Yosys's command, without its top module.
    pub synthesis: fn(Device) -> &'static str,
    pub nextpnr: Tool,
    /// nextpnr's options for a device in a package.
    pub target: fn(Device, &str) -> String,
    /// nextpnr's option for the constraint file, up to the file's name.
    pub constraint_option: &'static str,
    /// Constraints that give each port some pin, where nextpnr does not choose pins itself.
    pub any_pins: Option<fn(&[String]) -> String>,
    /// nextpnr's option and file name for the packer's input. `None` if the packer reads the routed
    /// netlist.
    pub layout: Option<(&'static str, &'static str)>,
    pub vocabulary: Vocabulary,
    pub packer: Tool,
    /// The packer's arguments, given the names of its input and its output.
    pub packing: fn(&Target, &str, &str) -> String,
    /// Whether a file begins and ends as a bitstream does.
    pub is_whole: fn(&[u8]) -> bool,
    pub emulation: Emulation,
}

/// How `emulate` gets Verilog from a finished build.
pub enum Emulation {
    /// Decompiles the bitstream, and returns Verilator's arguments for the result.
    Bitstream(fn(&Target, &Path, &Workspace) -> Result<Vec<String>>),
    /// Gives the Verilog for one cell of the routed netlist, or `None` if there is no model of it.
    RoutedNetlist(fn(&Cell) -> Option<String>),
}

pub struct VendorTool {
    pub name: &'static str,
    pub script_file: &'static str,
    /// The script's text, for a board and the names of its Verilog files.
    pub script: fn(&Target, &[String]) -> String,
    /// The shell command that runs it.
    pub command: &'static str,
}

impl Part {
    const fn new(
        name: &'static str,
        code: &'static str,
        logic_cells: usize,
        packages: &'static [&'static str],
        bench: (&'static str, usize),
    ) -> Self {
        Self { name, code, logic_cells, packages, bench }
    }
}

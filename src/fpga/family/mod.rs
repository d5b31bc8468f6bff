//! The kinds of FPGA. Each has one file, with all that is particular to it.

mod artix7;
mod device;
mod ecp5;
mod gowin;
pub mod ice40;

pub use device::Device;

use super::board::{Board, Programmer, Wire};
use super::routed::Cell;
use crate::error::Result;
use crate::tools::nextpnr::Vocabulary;
use crate::tools::{Tool, Workspace};
use std::path::Path;

static FAMILIES: [&Family; 4] = [&ice40::FAMILY, &ecp5::FAMILY, &gowin::FAMILY, &artix7::FAMILY];

pub struct Family {
    pub name: &'static str,
    parts: &'static [Part],
    /// A faster oscillator is halved until it is not.
    pub fastest_game_mhz: f64,
    /// The cell, from `I` to `O`, that takes a halved clock to the clock network. Without that
    /// network's low skew, hold times fail. `None` where nextpnr adds one itself.
    pub clock_buffer: Option<&'static str>,
    /// A core's name must not begin with one of these, or it could be taken for a vendor's cell.
    /// Other cells do no harm, since Yosys flattens the design before it reads them.
    pub reserved_prefixes: &'static [&'static str],
    pub constraint_file: &'static str,
    pub constraints: fn(&Board) -> String,
    /// Why a pin cannot do its job, to follow "pin 40 ".
    pub pin_problem: fn(&Board, &Wire) -> Option<String>,
    /// For a board file that names none.
    pub programmer: Programmer,
    pub bitstream: &'static str,
    pub toolchain: Toolchain,
}

pub struct Part {
    pub name: &'static str,
    /// What the family's tools call it.
    code: &'static str,
    pub logic_cells: usize,
    pub packages: &'static [&'static str],
    /// The package in which `synth` places a core, and the pins that it may use there.
    pub bench: (&'static str, usize),
}

pub enum Toolchain {
    Open(&'static OpenTools),
    /// nimhdl only writes a script for the maker's program.
    Vendor(VendorTool),
}

pub struct OpenTools {
    pub yosys: Tool,
    /// The device's cells, in Yosys's own folder.
    pub library: &'static str,
    /// Yosys's command, without its top module.
    pub synthesis: fn(Device) -> &'static str,
    pub nextpnr: Tool,
    /// nextpnr's options for a device in a package.
    pub target: fn(Device, &str) -> String,
    /// What comes before the constraint file's name.
    pub constraint_option: &'static str,
    /// Constraints that put these ports anywhere, if nextpnr will not choose pins itself.
    pub any_pins: Option<fn(&[String]) -> String>,
    /// The option and the file by which nextpnr writes for the packer, unless the packer reads
    /// the routed netlist.
    pub layout: Option<(&'static str, &'static str)>,
    pub vocabulary: Vocabulary,
    pub packer: Tool,
    /// Its arguments, from an input to an output.
    pub packing: fn(&Board, &str, &str) -> String,
    /// Whether a file begins and ends as a bitstream does.
    pub is_whole: fn(&[u8]) -> bool,
    pub emulation: Emulation,
}

/// From a finished build to Verilog that can be simulated.
pub enum Emulation {
    /// Writes the bitstream's top module, and returns Verilator's arguments for it.
    Bitstream(fn(&Board, &Path, &Workspace) -> Result<Vec<String>>),
    /// What each cell of the routed netlist does, if that is known.
    RoutedNetlist(fn(&Cell) -> Option<String>),
}

pub struct VendorTool {
    pub name: &'static str,
    pub script_file: &'static str,
    /// For a board and its Verilog files.
    pub script: fn(&Board, &[String]) -> String,
    /// The shell command that runs it.
    pub command: &'static str,
}

impl Family {
    pub fn all() -> impl Iterator<Item = &'static Self> {
        FAMILIES.into_iter()
    }

    pub fn open_tools(&self) -> Option<&'static OpenTools> {
        match &self.toolchain {
            Toolchain::Open(tools) => Some(tools),
            Toolchain::Vendor(_) => None,
        }
    }
}

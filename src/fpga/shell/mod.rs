//! The game around a core, on one board: all the sources of a bitstream.

mod parts;
#[cfg(test)]
mod tests;
mod top;

use super::TOP;
use super::board::Board;
use super::family::Toolchain;
use crate::design::{Design, Latency, Request};
use crate::error::{Error, Result};
use crate::game::Game;
use crate::nim::largest;
use crate::spec::Spec;

const PARTS: &str = "nimhdl_parts.v";
pub const MOST_BITS: usize = 16;
pub const MOST_HEAPS: usize = 256;

macro_rules! embedded {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("rtl/", $name)))),*] };
}

const RTL: [(&str, &str); 9] = embedded!(
    "nimhdl_codes.vh",
    "nimhdl_shell.v",
    "nimhdl_editor.v",
    "nimhdl_parser.v",
    "nimhdl_referee.v",
    "nimhdl_printer.v",
    "nimhdl_decimal.v",
    "nimhdl_panel.v",
    "nimhdl_digit.v"
);

/// A game that the shell can hold.
#[derive(Clone, Debug)]
pub struct Shell {
    pub board: Board,
    pub spec: Spec,
    pub position: Vec<u64>,
    pub has_buttons: bool,
}

fn check_name(board: &Board, spec: &Spec) -> Result<()> {
    let (family, name) = (board.device.family, spec.name());
    let cause = match family.reserved_prefixes.iter().find(|cell| name.starts_with(*cell)) {
        Some(cell) => format!("{cell} are those of {}'s cells", family.name),
        None if name.starts_with("nimhdl_") => "nimhdl_ are the shell's".into(),
        None => return Ok(()),
    };
    Err(Error::Input(format!("names that begin with {cause}: give the core another --name")))
}

impl Shell {
    /// The buttons work if they are `wanted` and the board can show a game of this size.
    pub fn new(board: &Board, spec: &Spec, position: Option<&[u64]>, wanted: bool) -> Result<Self> {
        let (bits, heaps) = (spec.bits(), spec.heaps());
        if bits > MOST_BITS || heaps > MOST_HEAPS {
            return Err(Error::Input(format!(
                "this game needs B = {bits} and N = {heaps}, but a board holds up to {MOST_HEAPS} \
                 heaps of {} stones (B = {MOST_BITS}); `nimhdl play` and `nimhdl gen` take more",
                largest(MOST_BITS)
            )));
        }
        check_name(board, spec)?;
        board.check_pins()?;
        let position = Game::new(spec, position)?.heaps;
        let shown = board.panel().is_some_and(|panel| bits <= panel.bits && heaps <= panel.heaps);
        Ok(Self {
            board: board.clone(),
            spec: spec.clone(),
            position,
            has_buttons: wanted && shown,
        })
    }

    /// The core for this game, as the board's tools take it.
    pub fn core(&self, request: &Request) -> Result<Design> {
        let core = Design::read(&self.spec, request)?;
        check_name(&self.board, &core.spec)?;
        if core.latency == Latency::Any && core.spec.passes() > 1 {
            return Err(Error::Input(
                "a board sends the second pass without waiting for the sum, so replay cannot take \
                 --latency any there: give --latency a number"
                    .into(),
            ));
        }
        match self.board.device.family.toolchain {
            Toolchain::Open(tools) => core.for_synthesis(tools.library),
            Toolchain::Vendor(_) => Ok(core),
        }
    }

    /// The address width of the line buffer. It holds a `new` with N full heaps, each after ", ".
    fn line_bits(&self) -> u32 {
        let heap = ", ".len() + self.spec.largest_heap().to_string().len();
        (self.spec.heaps() * heap + "new".len()).max(64).ilog2() + 1
    }

    /// Each file's name and text: the Verilog, all that it includes, and the constraints.
    pub fn sources(&self, core: &Design) -> Vec<(String, String)> {
        let family = self.board.device.family;
        let mut sources = vec![
            (format!("{TOP}.v"), top::verilog(self, core)),
            (family.constraint_file.into(), (family.constraints)(&self.board.target())),
            (PARTS.into(), parts::verilog(self.board.game_clock())),
        ];
        sources.extend(core.files());
        sources.extend(RTL.map(|(name, text)| (name.into(), text.into())));
        sources
    }

    /// The Verilog files to name on a tool's command line. Included files are left out.
    pub fn verilog_files(core: &Design) -> Vec<String> {
        let mut names = vec![format!("{TOP}.v")];
        names.extend(core.sources.iter().map(|(name, _)| name.clone()));
        let shell = [PARTS].into_iter().chain(RTL.map(|(name, _)| name));
        names.extend(shell.filter(|name| name.ends_with(".v")).map(String::from));
        names
    }
}

//! A virtual board: a build turned back into Verilog, under Verilator, with a host's UART on its
//! serial pins.

mod chip;
#[cfg(unix)]
pub mod terminal;
#[cfg(test)]
mod tests;

use super::board::Board;
use super::family::Emulation;
use super::routed;
use crate::error::Result;
use crate::support::progress;
use crate::tools::{Tool, Workspace};
use chip::Chip;
use std::path::Path;

pub struct VirtualBoard {
    chip: Chip,
    /// The host's bit time. It is the exact one, while the board rounds its own to whole clocks.
    clocks_per_bit: f64,
    /// The clock of the start bit being received, and the bits sampled since.
    frame: Option<(u64, Vec<bool>)>,
    tx: bool,
    /// What the board has sent and nobody has taken. A byte with no stop bit reads as 0xFF.
    received: Vec<u8>,
}

impl VirtualBoard {
    /// The board just after configuration with the build in `folder`.
    pub fn load(board: &Board, folder: &Path) -> Result<Self> {
        // Its absence is told before the slow steps.
        Tool::VERILATOR.locate()?;
        let workspace = Workspace::temporary()?;
        let sources = match board.device.open_tools()?.emulation {
            Emulation::Bitstream(to_verilog) => {
                progress::step("unpacking the bitstream");
                let bitstream = folder.join(board.device.family.bitstream);
                to_verilog(&board.target(), &bitstream, &workspace)?
            }
            Emulation::RoutedNetlist(model) => {
                progress::step("reading the routed netlist");
                workspace.write("chip.v", routed::verilog(&routed::read(folder)?, model)?)?;
                vec!["chip.v".into()]
            }
        };
        progress::step("compiling it with Verilator");
        Ok(Self::on(board, Chip::start(board, &workspace, sources)?))
    }

    fn on(board: &Board, chip: Chip) -> Self {
        let clocks_per_bit = board.clock.mhz.exactly_per_bit();
        Self { chip, clocks_per_bit, frame: None, tx: true, received: Vec::new() }
    }

    /// Sends bytes with no gap between them.
    pub fn send(&mut self, bytes: &[u8]) -> Result<()> {
        let frame = |&byte: &u8| (0..10).map(move |bit| (0x200 | u16::from(byte) << 1) >> bit & 1);
        self.drive(bytes.iter().flat_map(frame).map(|level| (level == 1, 1.0)))
    }

    /// Leaves the line idle for as long as `bytes` bytes would take.
    pub fn wait(&mut self, bytes: usize) -> Result<()> {
        self.drive(std::iter::once((true, 10.0 * bytes as f64)))
    }

    /// Holds RX at each level for that many bit times.
    fn drive(&mut self, levels: impl Iterator<Item = (bool, f64)>) -> Result<()> {
        let mut end = 0.0_f64;
        let steps = levels.map(|(level, bits)| {
            let start = end.round();
            end += bits * self.clocks_per_bit;
            (level, (end.round() - start) as u64)
        });
        for (clock, level) in self.chip.run(&Vec::from_iter(steps))? {
            self.sample_until(clock);
            if !level && self.frame.is_none() {
                self.frame = Some((clock, Vec::new()));
            }
            self.tx = level;
        }
        self.sample_until(self.chip.clocks);
        Ok(())
    }

    fn sample_until(&mut self, clock: u64) {
        while let Some((start, bits)) = &mut self.frame
            && (*start as f64 + (bits.len() as f64 + 0.5) * self.clocks_per_bit) < clock as f64
        {
            bits.push(self.tx);
            if let [start, data @ .., stop] = &bits[..]
                && data.len() == 8
            {
                let byte = data.iter().rfold(0, |byte, &bit| byte << 1 | u8::from(bit));
                self.received.push(if !start && *stop { byte } else { 0xff });
                self.frame = None;
            }
        }
    }
}

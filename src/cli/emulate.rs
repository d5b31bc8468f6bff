//! `emulate`.

use super::flags::BoardFlags;
use super::time_limit::TimeLimit;
use crate::error::Result;

/// Run the last finished build under Verilator, with its serial port as a pseudo-terminal
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  nimhdl build --board icestick && nimhdl emulate --board icestick
  nimhdl emulate --board my.toml --out bitstreams/mine")]
pub struct Emulate {
    #[command(flatten)]
    limit: TimeLimit,
    #[command(flatten)]
    board: BoardFlags,
}

impl Emulate {
    #[cfg(unix)]
    pub fn run(self) -> Result<()> {
        use super::report;
        use crate::fpga::emulator::{VirtualBoard, terminal};
        use crate::fpga::family::Emulation;
        use crate::fpga::record::Record;
        use crate::game::BAUD;

        let (board, folder) = self.board.find()?;
        let record = Record::find(&board, &folder)?;
        record.doubt().inspect(|doubt| report::warn(doubt));
        if let Emulation::RoutedNetlist(_) = board.device.open_tools()?.emulation {
            report::note(format_args!(
                "This runs the routed netlist, not the bitstream: no tool turns {}'s back into \
                 Verilog that simulates.",
                board.device.family.name
            ));
        }
        let emulated = self.limit.run(|| VirtualBoard::load(&board, &folder))?;
        let (name, core) = (&board.name, record.core.escape_debug().to_string());
        // This frees the folder.
        drop(record);

        terminal::serve(emulated, |port| {
            report::print(port)?;
            report::note(format_args!(
                "A virtual {name} runs {core} on that port, until Ctrl-C. In another terminal:\n  \
                 picocom -b {BAUD} {port}\n  nimhdl play --port {port}"
            ));
            Ok(())
        })
    }

    #[cfg(not(unix))]
    pub fn run(self) -> Result<()> {
        self.board.find()?;
        Err(crate::Error::Tool("emulate needs pseudo-terminals: run it under WSL".into()))
    }
}

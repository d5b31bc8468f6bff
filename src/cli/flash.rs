//! `flash`.

use super::flags::BoardFlags;
use super::report;
use super::time_limit::seconds;
use crate::error::{Error, Result};
use crate::fpga::board::Programmer;
use crate::fpga::programmer;
use crate::fpga::record::Record;
use crate::game::{self, Answer, BAUD, Client, TROUBLESHOOTING};
use crate::tools::Program;
use crate::trace::state;
use std::time::Duration;

/// A programmer may return before the game runs. A Tang Nano 20K takes about 3 s to read its flash,
/// and a ULX3S's port is absent until its driver is attached again.
const START_UP: Duration = Duration::from_secs(10);

/// Write the last finished build to the board
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  nimhdl flash --board icebreaker --port /dev/ttyUSB1
  nimhdl flash --board icestick --programmer openFPGALoader --dry-run
  ICEPROG=~/bin/iceprog nimhdl flash --board goboard -- -I A")]
pub struct Flash {
    /// Use this program in place of the board's usual one
    #[arg(long, ignore_case = true)]
    programmer: Option<Programmer>,
    /// Afterwards, ask the board on this serial port for its position
    #[arg(long)]
    port: Option<String>,
    /// Stop the programmer after this long
    #[arg(long, value_name = "SECONDS", default_value = "3600", value_parser = seconds, allow_negative_numbers = true)]
    timeout: Duration,
    /// Show the command, and run nothing
    #[arg(long)]
    dry_run: bool,
    /// More arguments for the programmer
    #[arg(last = true, value_name = "ARGUMENT")]
    extra: Vec<String>,
    #[command(flatten)]
    board: BoardFlags,
}

impl Flash {
    pub fn run(self) -> Result<()> {
        let (board, folder) = self.board.find()?;
        let record = Record::find(&board, &folder)?;
        record.doubt().inspect(|doubt| report::warn(doubt));
        let programmer = self.programmer.unwrap_or(board.programmers()[0]);
        let arguments = programmer::arguments(programmer, &board, &self.extra, &record.bitstream)?;
        let tool = programmer.tool();
        if !board.programmers().contains(&programmer) {
            report::warn(format_args!("{} is not known to suit this board", tool.name));
        }
        let program = match tool.find() {
            Err(missing) if self.dry_run => {
                report::warn(missing);
                Program { tool, path: tool.name.into() }
            }
            found => found?,
        };
        report::print(report::command(&program.path, &arguments))?;

        let core = record.core.escape_debug().to_string();
        let mut known = format!("That would load {core}.");
        if !self.dry_run {
            let said = programmer::run(&program, &arguments, self.timeout)?;
            // A folder's name is no complaint, whatever words it has.
            let said = said.replace(&*arguments[arguments.len() - 1].to_string_lossy(), "");
            known = programmer::reported(programmer, &said, &core)?;
            known += &match &self.port {
                Some(port) => {
                    format!("\nThe board answers with the position {}.", ask(port, &record)?)
                }
                None => "\nThe board has not been heard from: --port would ask it.".into(),
            };
        }
        if programmer::is_volatile(programmer, &board, &self.extra) {
            known += "\nThe game lasts until power-off: add `-- -f` to keep it in the flash.";
        }
        let usual = board.serial.port.map(|port| port.to_string());
        let hint = usual.as_ref().filter(|_| self.port.is_none());
        let hint = hint.map(|port| format!(", on Linux usually {port},")).unwrap_or_default();
        let port = self.port.or(usual).unwrap_or("PORT".into());
        report::print(format_args!(
            "{known}\nOpen its port{hint} at {BAUD} baud, and press Enter:\n  \
             picocom -b {BAUD} {port}\n  nimhdl play --port {port}"
        ))
    }
}

/// The board's position, which must be the one that the build starts from.
fn ask(port: &str, record: &Record) -> Result<String> {
    let answer = Client::open_within(port, START_UP)?.answer(&game::Command::Show.to_string())?;
    match (answer, &record.position) {
        (Answer::Turn(turn), Some(built)) if turn.heaps != *built => Err(Error::Tool(format!(
            "the board on {port} has the position {}, but this build starts from {}: it still \
             runs an older game, or that port is another board's\n  {TROUBLESHOOTING}",
            state::list(&turn.heaps),
            state::list(built)
        ))),
        (Answer::Turn(turn), _) => Ok(state::list(&turn.heaps)),
        (other, _) => Err(Error::Tool(format!(
            "the board on {port} gives no position, but says: {other}; flash it again\n  \
             {TROUBLESHOOTING}"
        ))),
    }
}

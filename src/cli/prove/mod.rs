//! `prove`.

mod print;
mod subject;

use super::flags::{BusFlag, CoreFlags, RtlFlags};
use super::time_limit::{self, seconds};
use crate::error::{Error, Result};
use crate::verify::formal::Property;
use crate::verify::report::Report;
use std::path::PathBuf;
use std::sync::mpsc;
use std::time::{Duration, Instant};
use subject::Subject;

/// Prove the Verilog correct for every protocol stream, of any length, at this size
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  nimhdl prove --variant boardstore --B 8 --N 16
  nimhdl prove --variant witness --rules misere --N 1024 --timeout 60
  nimhdl prove --variant witness --bus axis
  nimhdl prove --lean --variant witness --out proof
  nimhdl prove --board icebreaker
  nimhdl prove --rtl mine.v --param B=8 --param N=16
  nimhdl prove --rtl mine.v --B 4 --N 4 --port 'tok_reset=!rst_n' --power-up reset --move any")]
pub struct Prove {
    /// Give up after this long; what is still open is undecided
    #[arg(long, value_name = "SECONDS", default_value = "600", value_parser = seconds, allow_negative_numbers = true)]
    timeout: Duration,
    /// Where the waves of a refutation go [default: build/<name>.vcd, or the like]
    #[arg(long, value_name = "FILE")]
    vcd: Option<PathBuf>,
    /// Prove just these properties, like sum,strobes
    #[arg(
        long,
        value_name = "PROPERTIES",
        value_delimiter = ',',
        ignore_case = true,
        conflicts_with = "bus"
    )]
    only: Vec<Property>,
    /// Prove it as a theorem in Lean, which trusts neither nimhdl nor Yosys
    #[arg(long, group = "with_folder", conflicts_with_all = ["vcd", "only", "bus"])]
    lean: bool,
    /// Prove instead that this iCE40 board's last bitstream equals the Verilog of its build
    #[arg(long, value_name = "NAME|FILE", group = "with_folder", conflicts_with_all = ["vcd", "only", "bus", "CoreFlags", "RtlFlags"])]
    board: Option<PathBuf>,
    /// With --board: prove this file in place of the build's own
    #[arg(long, value_name = "FILE", requires = "board")]
    bitstream: Option<PathBuf>,
    /// With --lean: keep the theorem in this folder, which checks without nimhdl. With --board: the build's folder
    #[arg(long, value_name = "DIR", requires = "with_folder")]
    out: Option<PathBuf>,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    core: CoreFlags,
    #[command(flatten)]
    bus: BusFlag,
    #[command(flatten)]
    rtl: RtlFlags,
}

/// The JSON for flags that cannot be read.
pub fn print_refusal(cause: &str) {
    let mut report = Report::default();
    report.stop(&Error::Input(cause.into()));
    let _ = print::print(report, Duration::ZERO, None, true);
}

impl Prove {
    fn subject(&self) -> Subject {
        let (core, rtl, out) = (self.core.clone(), self.rtl.clone(), self.out.clone());
        match self.board.clone() {
            Some(board) => Subject::Bitstream { board, out, bitstream: self.bitstream.clone() },
            None if self.lean => Subject::Theorem { core, rtl, out },
            None => Subject::Properties {
                core,
                rtl,
                bus: self.bus,
                only: self.only.clone(),
                vcd: self.vcd.clone(),
            },
        }
    }

    pub fn run(self) -> Result<()> {
        let (started, subject, (send, drafts)) = (Instant::now(), self.subject(), mpsc::channel());
        let deadline = started + self.timeout;
        let outcome = time_limit::until(deadline, self.timeout, move |progress| {
            subject.prove(deadline, progress, &|draft| drop(send.send(draft)))
        });
        let stopped = |error: Error| {
            let mut draft: Report = drafts.try_iter().last().unwrap_or_default();
            // A draft's own words are for a time limit that has run out.
            if draft.lines.is_empty() || Instant::now() < deadline {
                (draft.core.properties, draft.wrapper) = (Vec::new(), None);
                draft.stop(&error);
            }
            draft
        };
        let mut report = outcome.unwrap_or_else(stopped);
        // With what was asked, so that one document among many says whose it is.
        report.note("rtl", Vec::from_iter(self.rtl.files().iter().map(|it| it.to_string_lossy())));
        report.note("move", self.rtl.moves);
        print::print(report, started.elapsed(), self.vcd.as_deref(), self.json)
    }
}

//! `prove`.

mod print;

use super::flags::{BusFlag, CoreFlags};
use super::time_limit::{self, seconds};
use crate::design::{Design, Request};
use crate::error::{Error, Result};
use crate::fpga::board::Board;
use crate::support::files;
use crate::verify::bitstream;
use crate::verify::formal::{self, Property, Prover, Until};
use crate::verify::lean::{self, Lean, Package};
use crate::verify::report::Report;
use std::path::PathBuf;
use std::sync::Mutex;
use std::time::{Duration, Instant};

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
    #[arg(long, value_name = "NAME|FILE", group = "with_folder", conflicts_with_all = ["vcd", "only", "bus", "CoreFlags", "Request"])]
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
    rtl: Request,
}

/// The JSON for flags that cannot be read.
pub fn print_refusal(cause: &str) {
    let mut report = Report::default();
    report.stop(&Error::Input(cause.into()));
    let _ = print::print(report, Duration::ZERO, None, true);
}

/// The report so far, which is printed if the proof is stopped.
type Draft<'a> = &'a dyn Fn(Report);

impl Prove {
    pub fn run(self) -> Result<()> {
        let (started, draft) = (Instant::now(), Mutex::new(Report::default()));
        let deadline = started + self.timeout;
        let conclude = |outcome: Result<Report>| {
            let mut report = outcome.unwrap_or_else(|error| {
                let mut draft = draft.lock().expect("no panic").clone();
                // A draft's own words are for a time limit that has run out.
                if draft.lines.is_empty() || Instant::now() < deadline {
                    (draft.core.properties, draft.wrapper) = (Vec::new(), None);
                    draft.stop(&error);
                }
                draft
            });
            // With what was asked, so that one document among many says whose it is.
            report.note("rtl", Vec::from_iter(self.rtl.rtl.iter().map(|it| it.to_string_lossy())));
            report.note("move", self.rtl.moves);
            print::print(report, started.elapsed(), self.vcd.as_deref(), self.json)
        };
        let draft = |report| *draft.lock().expect("no panic") = report;
        let prove = || match &self.board {
            Some(board) => {
                let board = Board::find(board)?;
                let folder = self.out.clone().unwrap_or(board.usual_folder());
                bitstream::prove(&board, &folder, self.bitstream.clone(), deadline, &draft)
            }
            None if self.lean => self.theorem(&draft),
            None => self.properties(deadline, &draft),
        };
        conclude(time_limit::within(self.timeout, prove, |error| conclude(Err(error))))
    }

    /// `report` with the module's name, where that is known before any file is read.
    fn named(&self, mut report: Report) -> Report {
        let spec = self.core.spec().ok().filter(|spec| spec.is_named() || !self.rtl.is_given());
        report.core.name = spec.map(|spec| spec.name());
        report
    }

    fn properties(&self, deadline: Instant, draft: Draft) -> Result<Report> {
        draft(self.named(Report::default()));
        let spec = self.bus.around(&self.core)?;
        draft(self.named(formal::undecided(&spec, self.rtl.moves, &self.only)?));
        let design = Design::read(&spec, &self.rtl)?;
        files::check_apart(&self.vcd, &design.inputs())?;
        draft(formal::undecided(&design.spec, self.rtl.moves, &self.only)?);
        let mut prover = Prover::find(Until::AllDecided)?;
        prover.only.clone_from(&self.only);
        prover.prove(&design, deadline)
    }

    fn theorem(&self, draft: Draft) -> Result<Report> {
        draft(self.named(Report::default()));
        let spec = self.core.spec()?;
        lean::admit(&spec, &self.rtl)?;
        let design = Design::read(&spec, &self.rtl)?;
        let package = Package::of(&design)?;
        self.out.iter().try_for_each(|folder| package.write(folder, &design.inputs()))?;
        Ok(Lean::find()?.check(&package)?.report(&package, self.out.as_deref()))
    }
}

//! What `prove` was asked to prove, and the way from there to a report.

use crate::cli::flags::{BusFlag, CoreFlags, RtlFlags};
use crate::cli::report::Progress;
use crate::error::{Error, Result};
use crate::fpga::board::Board;
use crate::support::files;
use crate::verify::bitstream;
use crate::verify::formal::{self, Property, Prover, Until};
use crate::verify::lean::{self, Lean, Package};
use crate::verify::report::Report;
use std::path::PathBuf;
use std::time::Instant;

pub enum Subject {
    /// Of a core or a user's module, and of a wrapper around it.
    Properties {
        core: CoreFlags,
        rtl: RtlFlags,
        bus: BusFlag,
        only: Vec<Property>,
        vcd: Option<PathBuf>,
    },
    /// In Lean.
    Theorem {
        core: CoreFlags,
        rtl: RtlFlags,
        out: Option<PathBuf>,
    },
    Bitstream {
        board: PathBuf,
        out: Option<PathBuf>,
        bitstream: Option<PathBuf>,
    },
}

fn named(name: Option<String>) -> Report {
    let mut report = Report::default();
    report.core.name = name;
    report
}

impl Subject {
    /// `draft` is given each new state of the report, for use if the proof is stopped.
    pub fn prove(
        self,
        deadline: Instant,
        progress: &Progress,
        draft: &dyn Fn(Report),
    ) -> Result<Report> {
        let step = &|doing: &str| progress.step(doing);
        match self {
            Self::Properties { core, rtl, bus, only, vcd } => {
                draft(named(rtl.known_name(&core)));
                let spec = bus.around(&core)?;
                let mut unread = formal::undecided(&spec, rtl.moves, &only)?;
                unread.core.name = rtl.known_name(&core);
                draft(unread);
                let design = rtl.design(&spec, progress)?;
                files::check_apart(&vcd, &design.inputs())?;
                draft(formal::undecided(&design.spec, rtl.moves, &only)?);
                Prover::find(Until::AllDecided)?.only(only).prove(&design, deadline, step)
            }
            Self::Theorem { core, rtl, out } => {
                draft(named(rtl.known_name(&core)));
                let (spec, is_generated) = (core.spec()?, !rtl.is_given());
                if let Some(flag) = rtl.beyond_lean() {
                    return Err(Error::Input(format!(
                        "--lean does not take {flag}: leave out one of them"
                    )));
                }
                lean::admit(&spec)?;
                let design = rtl.design(&spec, progress)?;
                let package = Package::of(&design, is_generated)?;
                out.iter().try_for_each(|folder| package.write(folder, &design.inputs()))?;
                let lean = Lean::find(step)?;
                step("proving it in Lean");
                Ok(lean.check(&package)?.report(&package, out.as_deref()))
            }
            Self::Bitstream { board, out, bitstream } => {
                let board = Board::find(&board)?;
                let folder = out.unwrap_or(board.usual_folder());
                bitstream::prove(&board, (&folder, bitstream), deadline, step, draft)
            }
        }
    }
}

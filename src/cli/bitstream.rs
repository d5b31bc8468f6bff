//! `prove --board`.

use super::report;
use super::time_limit::TimeLimit;
use crate::error::{Error, Result};
use crate::fpga::board::Board;
use crate::fpga::record::Record;
use crate::verify::bitstream::{self, Verdict};
use serde_json::{Value, json};
use std::path::PathBuf;
use std::time::{Duration, Instant};

const NOT_COVERED: &str = "the proof does not cover timing, or whether the Verilog is right";

pub struct ProveBitstream {
    pub board: PathBuf,
    pub out: Option<PathBuf>,
    pub bitstream: Option<PathBuf>,
    pub timeout: Duration,
    pub json: bool,
}

impl ProveBitstream {
    pub fn run(self) -> Result<()> {
        let (started, mut document) = (Instant::now(), json!({"name": null}));
        let outcome = self.prove(&mut document);
        let seconds = started.elapsed().as_millis() as f64 / 1000.0;
        if self.json {
            document["result"] = match &outcome {
                Ok(_) => "proved",
                Err(Error::Failed(_)) => "refuted",
                Err(Error::Input(_)) => "refused",
                Err(Error::Tool(_)) => "undecided",
            }
            .into();
            if let Err(error) = &outcome {
                document["error"] = error.to_string().into();
            }
            document["seconds"] = seconds.into();
            document["warnings"] = json!([NOT_COVERED]);
            return report::json(&document).and(outcome.map(drop));
        }
        report::print(format_args!("{}: proved in {seconds:.1} s\n{NOT_COVERED}", outcome?))
    }

    /// What it proved, in words. `document` gets each fact as it becomes known.
    fn prove(&self, document: &mut Value) -> Result<String> {
        let board = Board::find(&self.board)?;
        document["board"] = json!(board.name);
        bitstream::admit(&board)?;
        let folder = self.out.clone().unwrap_or(board.usual_folder());
        let record = Record::find(&board, &folder)?;
        let bitstream = self.bitstream.clone().unwrap_or(record.bitstream.clone());
        document["name"] = json!(record.core);
        document["bitstream"] = bitstream.to_string_lossy().into();

        let file = bitstream.display().to_string();
        let verilog = format!("the Verilog in {}", folder.display());
        let verdict = TimeLimit::of(self.timeout).run(move |progress| {
            bitstream::prove(&board, (&folder, &record), &bitstream, &|step| progress.step(step))
        })?;
        match verdict {
            Verdict::Proved => Ok(format!("{file} equals {verilog}, on every pin and every clock")),
            Verdict::Refuted(how) => Err(Error::Failed(format!("{file} is not {verilog}: {how}"))),
            Verdict::Undecided => Err(Error::Tool(format!(
                "{file} is neither proved equal to {verilog} nor refuted. Most often that is a \
                 difference too deep to find: do not trust it, and build again"
            ))),
        }
    }
}

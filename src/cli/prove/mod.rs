//! `prove`.

mod json;
mod text;
mod wrapper;

use super::bitstream::ProveBitstream;
use super::flags::{BusFlag, CoreFlags, RtlFlags};
use super::lean::ProveInLean;
use super::time_limit::{self, seconds};
use super::{report, waves};
use crate::error::{Error, Result};
use crate::spec::Spec;
use crate::support::files;
use crate::verify::formal::{self, Conclusion, Property, Prover, Report, Until};
use serde_json::{Value, json};
use std::path::PathBuf;
use std::sync::mpsc::{self, Sender};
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

/// The document of a proof that `error` stopped.
pub fn without_verdict(name: Option<String>, error: &Error) -> Value {
    let result = if matches!(error, Error::Input(_)) { "refused" } else { "undecided" };
    json!({"name": name, "result": result, "error": error.to_string(), "warnings": []})
}

impl Prove {
    pub fn run(self) -> Result<()> {
        if let Self { board: Some(board), out, bitstream, timeout, json, .. } = self {
            return ProveBitstream { board, out, bitstream, timeout, json }.run();
        }
        if let Self { lean: true, core, rtl, out, timeout, json, .. } = self {
            return ProveInLean { core, rtl, out, timeout, json }.run();
        }
        let (started, (tell, read)) = (Instant::now(), mpsc::channel());
        let outcome = self.bus.around(&self.core).and_then(|spec| {
            let found = self.search(&spec, started + self.timeout, tell)?;
            Ok((spec, found))
        });
        let (own, warnings) = read.try_recv().ok().unzip();
        let mut warnings = warnings.unwrap_or_default();
        match outcome {
            Ok((spec, found)) => {
                let spec = own.unwrap_or(spec);
                found.warnings.iter().for_each(|it| report::note(format_args!("warning: {it}")));
                warnings.extend_from_slice(&found.warnings);
                self.report(&spec, &found, &warnings, started)
            }
            Err(error) if self.json => {
                let name = own.map(|spec| spec.name()).or(self.rtl.known_name(&self.core));
                self.print_json(without_verdict(name, &error), &warnings)?;
                Err(error)
            }
            Err(error) => Err(error),
        }
    }

    /// Sends the design's spec and warnings once it is read, since they matter however the search ends.
    fn search(
        &self,
        spec: &Spec,
        deadline: Instant,
        tell: Sender<(Spec, Vec<String>)>,
    ) -> Result<Report> {
        let (rtl, chosen, only) = (self.rtl.clone(), spec.clone(), self.only.clone());
        let undecided = Report::undecided(spec, &formal::asked(spec, rtl.moves, &only)?);
        let vcd = self.vcd.clone();
        let found = time_limit::until(deadline, move |progress| {
            let design = rtl.design(&chosen, progress)?;
            files::check_apart(&vcd, &design.inputs())?;
            let _ = tell.send((design.spec.clone(), design.warnings()));
            let mut prover = match Prover::find(Until::AllTried) {
                Err(_) if Instant::now() >= deadline => return Ok(None),
                found => found?.only(only),
            };
            prover.prove(&design, deadline, &|doing| progress.step(doing)).map(Some)
        });
        Ok(found.unwrap_or(Ok(None))?.unwrap_or(undecided))
    }

    /// With what was asked, so that one document among many says whose it is.
    fn print_json(&self, mut document: Value, warnings: &[String]) -> Result<()> {
        document["rtl"] = self.rtl.files().iter().map(|file| file.to_string_lossy()).collect();
        document["move"] = json!(self.rtl.moves);
        document["warnings"] = warnings.into();
        report::json(&document)
    }

    fn report(
        &self,
        spec: &Spec,
        found: &Report,
        warnings: &[String],
        started: Instant,
    ) -> Result<()> {
        let (name, blamed) = (spec.name(), found.blamed());
        let saved = blamed.map(|(_, it)| waves::save(self.vcd.as_deref(), &name, &it.vcd));
        if self.json {
            let mut document = json::document(spec, found, started.elapsed());
            if let Some(Ok(path)) = &saved {
                document["vcd"] = path.to_string_lossy().into();
            }
            self.print_json(document, warnings)?;
        } else {
            report::table(&text::rows(spec, found))?;
            let is_whole = self.only.is_empty();
            let closing = text::closing(spec, found, is_whole, warnings, started.elapsed());
            report::print(format_args!("\n{closing}"))?;
        }

        let around = found.wrapper.as_ref().filter(|_| blamed.is_none());
        around
            .and_then(|it| wrapper::failure(&spec.top_name(), it, self.vcd.as_deref()))
            .map_or(Ok(()), Err)?;
        match (blamed, found.conclusion()) {
            (Some((property, refutation)), _) => {
                let mut lines = vec![format!("{name} breaks the property `{}`", property.name())];
                lines.extend(text::account(refutation));
                lines.extend(saved.iter().map(waves::whereabouts));
                lines.extend(found.advice.iter().map(ToString::to_string));
                Err(Error::Failed(lines.join("\n  ")))
            }
            (_, Conclusion::Proved) => Ok(()),
            (_, Conclusion::Vacuous) => Err(Error::Failed(format!(
                "{name} never reaches a case that its properties speak of, so they say too little"
            ))),
            _ => Err(Error::Tool(format!(
                "{name} is neither proved nor refuted: raise --timeout (it was {} s), or lower B or N",
                self.timeout.as_secs_f64()
            ))),
        }
    }
}

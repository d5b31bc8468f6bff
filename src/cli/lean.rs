//! `prove --lean`.

use super::flags::{CoreFlags, RtlFlags};
use super::report::{self, Progress};
use super::time_limit::TimeLimit;
use crate::error::{Error, Result};
use crate::spec::Spec;
use crate::verify::lean::{self, Lean, Package, Refutation, THEOREM, Verdict};
use serde_json::json;
use std::path::PathBuf;
use std::time::{Duration, Instant};

/// More would bury the message; the JSON has them all.
const MOST_BITS_SHOWN: usize = 40;

#[derive(Clone)]
pub struct ProveInLean {
    pub core: CoreFlags,
    pub rtl: RtlFlags,
    pub out: Option<PathBuf>,
    pub timeout: Duration,
    pub json: bool,
}

impl ProveInLean {
    pub fn run(self) -> Result<()> {
        let (started, job) = (Instant::now(), self.clone());
        let verdict = TimeLimit::of(self.timeout).run(move |progress| job.verdict(progress));
        let name = match &verdict {
            Ok((spec, _)) => Some(spec.name()),
            Err(_) => self.rtl.known_name(&self.core),
        };
        let seconds = started.elapsed().as_millis() as f64 / 1000.0;
        let (mut document, outcome) = match verdict {
            Ok((spec, verdict)) => (json!(verdict), self.conclude(&spec, verdict, seconds)),
            Err(error @ Error::Input(_)) => (json!({"result": "refused"}), Err(error)),
            Err(error) => (json!({"result": "undecided"}), Err(error)),
        };
        if self.json {
            document["name"] = name.into();
            document["seconds"] = seconds.into();
            document["warnings"] = json!([]);
            if let Err(error) = &outcome {
                document["error"] = error.to_string().into();
            }
            report::json(&document)?;
        }
        outcome
    }

    fn verdict(&self, progress: &Progress) -> Result<(Spec, Verdict)> {
        let spec = self.core.spec()?;
        if let Some(flag) = self.rtl.beyond_lean() {
            return Err(Error::Input(format!(
                "--lean does not take {flag}: leave out one of them"
            )));
        }
        let is_generated = !self.rtl.is_given();
        lean::admit(&spec, is_generated)?;
        let design = self.rtl.design(&spec, progress)?;
        let package = Package::of(&design, is_generated)?;
        if let Some(folder) = &self.out {
            package.write(folder, &design.inputs())?;
        }
        let lean = Lean::find(&|doing| progress.step(doing))?;
        progress.step("proving it in Lean");
        Ok((design.spec, lean.check(&package)?))
    }

    fn conclude(&self, spec: &Spec, verdict: Verdict, seconds: f64) -> Result<()> {
        let name = spec.name();
        match verdict {
            Verdict::Proved { .. } if self.json => Ok(()),
            Verdict::Proved { theorem, axioms } => {
                report::print(format_args!("{theorem}\n\naxioms: {}", axioms.join(", ")))?;
                report::print(format_args!("\nLean proved this of {name} in {seconds:.1} s"))?;
                self.out.iter().try_for_each(|folder| {
                    let folder = report::quoted(folder);
                    report::print(format_args!(
                        "check it again: cd {folder} && lake lean {THEOREM}"
                    ))
                })
            }
            Verdict::Refuted { refutation } => {
                Err(Error::Failed(format!("{name} is wrong\n{}", account(refutation))))
            }
            Verdict::Unproved { cause } => Err(Error::Failed(format!(
                "Lean cannot prove {name}, since {cause}\n  it found no stream that shows a fault; \
                 `prove` without --lean takes more designs, and searches further"
            ))),
            Verdict::Refused { cause } => Err(Error::Input(format!(
                "Lean cannot read {name} as this core: {cause}\n  it takes only the kind of Verilog \
                 that `gen` writes; `prove` without --lean takes any"
            ))),
        }
    }
}

fn account(Refutation { stream, clock, expected, actual, mut high }: Refutation) -> String {
    let wrong = format!("  on clock {clock}\n  expected: {expected}\n  actual:   {actual}");
    if high.is_empty() {
        return format!("{wrong}\n  replay it with sim or cosim --tokens \"{stream}\"");
    }
    if high.len() > MOST_BITS_SHOWN {
        high.splice(MOST_BITS_SHOWN.., ["and more, which --json lists".into()]);
    }
    format!(
        "{wrong}\n  after --tokens \"{stream}\"\n  a simulation may not show it: just these \
         register bits begin as 1\n    {}",
        high.join(", ")
    )
}

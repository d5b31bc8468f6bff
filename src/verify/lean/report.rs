//! Lean's answer, as the report of a proof.

use super::{Answer, Package, Refutation, THEOREM};
use crate::support::files;
use crate::verify::report::{Report, Verdict, abridged};
use serde_json::json;
use std::path::Path;

const NO_COUNTEREXAMPLE: &str =
    "it found no counterexample; `prove` without --lean takes more designs, and searches further";
const ONLY_A_SUBSET: &str =
    "it takes only the kind of Verilog that `gen` writes; `prove` without --lean takes any";

impl Answer {
    /// About `package`, which is kept in `folder` if one is given.
    pub fn report(self, package: &Package, folder: Option<&Path>) -> Report {
        let (mut report, name) = (Report::default(), &package.spec.name());
        report.core.name = Some(name.into());
        report.facts = json!(self).as_object().cloned().unwrap_or_default();
        report.facts.remove("result");
        let (result, lines) = match self {
            Self::Proved { theorem, axioms } => {
                report.note("every_size", package.is_for_every_size);
                let (axioms, sizes) = (axioms.join(", "), sizes(package));
                let proved = format!("Lean proved this of {name} {sizes}");
                let mut lines = vec![format!("{theorem}\n\naxioms: {axioms}\n\n{proved}")];
                let again = |folder| format!("check it again: cd {folder} && lake lean {THEOREM}");
                lines.extend(folder.map(files::quoted).map(again));
                (Verdict::Proved, lines)
            }
            Self::Refuted { refutation } => (Verdict::Refuted, account(name, refutation)),
            Self::Unproved { cause } => {
                let cause = format!("Lean cannot prove {name}, since {cause}");
                (Verdict::Unproved, vec![cause, NO_COUNTEREXAMPLE.into()])
            }
            Self::Refused { cause } => {
                let cause = format!("Lean cannot read {name} as this core: {cause}");
                (Verdict::Refused, vec![cause, ONLY_A_SUBSET.into()])
            }
        };
        report.conclude(result, lines);
        report
    }
}

fn sizes(Package { spec, is_for_every_size, .. }: &Package) -> String {
    match (is_for_every_size, spec.makes_moves()) {
        (true, true) => "for every B and N".into(),
        (true, false) => "for every B".into(),
        (false, true) => format!("for B = {} and N = {} only", spec.bits(), spec.heaps()),
        (false, false) => format!("for B = {} only", spec.bits()),
    }
}

fn account(
    name: &str,
    Refutation { stream, clock, expected, actual, high }: Refutation,
) -> Vec<String> {
    let mut lines = vec![
        format!("{name} is wrong"),
        format!("on clock {clock}"),
        format!("expected: {expected}"),
        format!("actual:   {actual}"),
    ];
    lines.push(match &high[..] {
        [] => format!("replay it with sim or cosim --tokens \"{stream}\""),
        _ => format!(
            "after --tokens \"{stream}\"\n  a simulation may not show it: just these register \
             bits begin as 1\n    {}",
            abridged(high.into_iter())
        ),
    });
    lines
}

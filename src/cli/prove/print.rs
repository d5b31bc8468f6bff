//! The report of any proof, as text or as JSON.

use crate::cli::{report, waves};
use crate::error::Result;
use crate::verify::report::{Finding, Part, Reach, Report, Verdict, seconds};
use serde::Serialize;
use serde_json::json;
use std::path::Path;
use std::time::Duration;

/// The text uses the words of the JSON.
fn word(result: impl Serialize) -> String {
    json!(result).as_str().unwrap_or_default().into()
}

fn row(Finding { name, result, time, statement, .. }: &Finding) -> [String; 4] {
    [name.to_string(), word(result), format!("{:6.2} s", time.as_secs_f64()), statement.clone()]
}

fn covers(found: &Report, reach: Reach) -> Option<String> {
    let names = |part: &Part, suffix: &str| {
        let covers = part.covers.iter().filter(|cover| cover.result == reach);
        Vec::from_iter(covers.map(|cover| cover.name.replace('_', " ") + suffix))
    };
    let mut all = names(&found.core, "");
    all.extend(found.wrapper.iter().flat_map(|wrapper| names(wrapper, " on the bus")));
    (!all.is_empty()).then(|| format!("covers {}: {}", word(reach), all.join(", ")))
}

/// Saves the waves too, to `vcd` if that is given. Anything but a proof is an error.
pub fn print(mut found: Report, time: Duration, vcd: Option<&Path>, as_json: bool) -> Result<()> {
    found.warnings.iter().for_each(report::warn);
    let saved = found.waves.as_ref().map(|(name, waves)| waves::save(vcd, name, waves));
    found.lines.extend(saved.iter().map(waves::whereabouts));
    let error = found.result.error(found.lines.join("\n  "));
    if as_json {
        found.note("seconds", seconds(time));
        found.note("vcd", saved.and_then(Result::ok).map(|path| path.display().to_string()));
        error.iter().for_each(|error| found.note("error", error.to_string()));
        report::json(&found)?;
        // As an error is, so that whoever marks a class has words for every student.
        error.is_none().then(|| report::note(format_args!("proved: {}", found.lines.join("\n  "))));
    } else if found.result != Verdict::Refused {
        let rows = Vec::from_iter(found.parts().flat_map(|part| &part.properties).map(row));
        report::table(&rows)?;
        let mut lines = Vec::from_iter((!rows.is_empty()).then(String::new));
        let reaches = [Reach::Reached, Reach::Undecided, Reach::Unreachable];
        lines.extend(reaches.into_iter().filter_map(|reach| covers(&found, reach)));
        if error.is_none() {
            lines.extend(found.lines);
            lines.push(format!("proved in {:.1} s", time.as_secs_f64()));
        }
        lines.iter().try_for_each(report::print)?;
    }
    error.map_or(Ok(()), Err)
}

//! `doctor`.

use super::report;
use super::time_limit::seconds;
use crate::error::Result;
use crate::tools::version::{self, Reply};
use crate::tools::{Program, Tool};
use itertools::Itertools;
use serde::Serialize;
use serde_json::json;
use std::iter::once;
use std::thread;
use std::time::Duration;

/// List the outside tools: their versions, what needs them, and how to get them
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  nimhdl doctor
  YOSYS=~/oss-cad-suite/bin/yosys nimhdl doctor --json")]
pub struct Doctor {
    /// Give each tool this long to tell its version
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = seconds, allow_negative_numbers = true)]
    timeout: Duration,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Finding {
    #[serde(flatten)]
    tool: Tool,
    path: Option<String>,
    version: Option<String>,
    problem: Option<String>,
    /// Its version or its trouble, in a word or two.
    #[serde(skip)]
    state: String,
}

/// Describes the program that a command would run: the first that is recent enough, or else the first.
fn examine(tool: Tool, limit: Duration) -> Finding {
    let programs = match tool.candidates() {
        Ok(programs) => programs.into_iter(),
        Err(missing) => return describe(tool, Err(missing), limit),
    };
    let findings = programs.map(|program| describe(tool, Ok(program), limit));
    findings.find_or_first(|it| it.version.is_none() || it.problem.is_none()).expect("a candidate")
}

fn describe(tool: Tool, found: Result<Program>, limit: Duration) -> Finding {
    let path = found.as_ref().ok().map(|program| program.path.display().to_string());
    let unfit = |state: &str, problem: String| (state.to_owned(), None, Some(problem));
    let (state, version, problem) = match found.map(|it| (it.ask_version(limit), it)) {
        Err(missing) => unfit("missing", missing.to_string()),
        Ok((Err(silence), _)) => unfit("hangs", silence.to_string()),
        Ok((Ok(Reply::Broken), program)) => {
            unfit("broken", format!("{} does not run", program.path.display()))
        }
        Ok((Ok(Reply::Untold), _)) => ("found".into(), None, None),
        Ok((Ok(Reply::Version(version)), program)) => {
            let problem = program.admit(&version).err().map(|old| old.to_string());
            let number = version::number(&version).unwrap_or("found");
            let state = format!("{number}{}", if problem.is_some() { ", too old" } else { "" });
            (state, Some(version), problem)
        }
    };
    Finding { tool, path, version, problem, state }
}

impl Doctor {
    pub fn run(self) -> Result<()> {
        // All at once, so that tools that hang share one wait.
        let findings: Vec<_> = thread::scope(|scope| {
            let ask = |&tool| scope.spawn(move || examine(tool, self.timeout));
            let asked = Vec::from_iter(Tool::ALL.iter().map(ask));
            asked.into_iter().map(|thread| thread.join().expect("no panic")).collect()
        });
        if self.json {
            return report::json(&json!({"tools": findings}));
        }
        let heading = ["tool", "version", "least", "needed by", "override", "to install"];
        let rows = findings.iter().map(|Finding { tool, state, .. }| {
            let least = tool.least_version.unwrap_or("");
            [tool.name, state, least, tool.needed_by, tool.variable, tool.install]
        });
        report::table(&Vec::from_iter(once(heading).chain(rows).map(|row| row.map(String::from))))?;
        report::print("\ngen, sim, verify and play need none of these.")?;
        // A Yosys that is too old for Gowin is no problem for users without Gowin's nextpnr.
        let has_gowin = Tool::NEXTPNR_HIMBAECHEL_GOWIN.locate().is_ok();
        let is_meant = |Finding { tool, path, .. }: &&Finding| {
            (path.is_some() || std::env::var_os(tool.variable).is_some())
                && (has_gowin || *tool != Tool::YOSYS_FOR_GOWIN)
        };
        findings.iter().filter(is_meant).flat_map(|it| &it.problem).for_each(report::warn);
        Ok(())
    }
}

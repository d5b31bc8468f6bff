//! A theorem in Lean about a design's Verilog. This code only writes the theorem and runs Lean, so
//! the theorem does not depend on it.

mod library;
mod package;
mod report;
#[cfg(test)]
mod tests;

pub use package::{Package, THEOREM, admit};

use crate::error::{Error, Result};
use crate::support::progress;
use crate::tools::{Job, Program, Tool, Workspace};
use serde::{Deserialize, Serialize};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

const VERDICT: &str = "verdict.json";

/// The verdict, in the JSON that `lean/Nimhdl/Search/Commands.lean` writes.
#[derive(Debug, Deserialize, Serialize)]
#[serde(tag = "result", rename_all = "lowercase")]
pub enum Answer {
    Proved {
        theorem: String,
        axioms: Vec<String>,
    },
    Refuted {
        refutation: Refutation,
    },
    /// The proof failed, but no counterexample was found.
    Unproved {
        cause: String,
    },
    /// The text is outside the subset, or its ports are not the core's.
    Refused {
        cause: String,
    },
}

/// A counterexample: a stream whose last clock has a wrong answer.
#[derive(Debug, Deserialize, Serialize)]
pub struct Refutation {
    pub stream: String,
    pub clock: usize,
    pub expected: String,
    pub actual: String,
    /// The register bits that begin as 1.
    pub high: Vec<String>,
}

/// An installation of Lean, with the library built.
pub struct Lean {
    lake: Program,
    library: PathBuf,
}

impl Lean {
    pub fn find() -> Result<Self> {
        let lean = Tool::LEAN.locate()?;
        let beside = |lean: &Path| which::which(lean.with_file_name("lake")).ok();
        let path = beside(&lean.path).or_else(|| beside(&lean.path.canonicalize().ok()?));
        let missing = || {
            let (path, install) = (lean.path.display(), Tool::LEAN.install);
            Error::Tool(format!("there is no `lake` beside {path}: {install}"))
        };
        let lake = Program { tool: Tool::LEAN, path: path.ok_or_else(missing)? };
        progress::step("building the Lean library, which takes minutes the first time");
        let library = library::built(&lake, &Self::workspace()?)?;
        Ok(Self { lake, library })
    }

    /// elan picks the version of Lean from `lean-toolchain` in the working folder.
    fn workspace() -> Result<Workspace> {
        let workspace = Workspace::temporary()?;
        workspace.write("lean-toolchain", library::TOOLCHAIN).map(|()| workspace)
    }

    /// Checks `file`, which may import the library.
    fn job<'a>(&self, workspace: &'a Workspace, file: &str) -> Job<'a> {
        let option = format!("-Dweak.nimhdl.verdict={VERDICT}");
        let command = ["lean", file, "--", &option].map(OsStr::new);
        let arguments = [&["--dir".as_ref(), self.library.as_os_str()], &command[..]].concat();
        workspace.job(&self.lake, &arguments, "lean.log")
    }

    pub fn check(&self, package: &Package) -> Result<Answer> {
        progress::step("proving it in Lean");
        let workspace = Self::workspace()?;
        package.files().try_for_each(|(name, text)| workspace.write(name, text))?;
        let ending = self.job(&workspace, THEOREM).making(&[VERDICT]).finish()?;
        let written = std::fs::read(workspace.path(VERDICT)).unwrap_or_default();
        match (ending, serde_json::from_slice(&written)) {
            (Err(failure), Ok(Answer::Proved { .. }) | Err(_)) => Err(failure.into()),
            (_, answer) => answer.map_err(|cause| workspace.unintelligible(VERDICT, cause)),
        }
    }
}

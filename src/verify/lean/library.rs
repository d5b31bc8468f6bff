//! The Lean library of `lean`, which is built once and kept in the user's cache.

use crate::error::{Error, Result};
use crate::support::files;
use crate::tools::{Program, Workspace};
use etcetera::BaseStrategy;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

macro_rules! embedded {
    ($($name:literal,)*) => {
        &[$(($name, include_str!(concat!("../../../lean/", $name)))),*]
    };
}

/// Each file's path in a Lake package, and its text.
pub const FILES: &[(&str, &str)] = embedded![
    "lakefile.toml",
    "lean-toolchain",
    "Nimhdl.lean",
    "Nimhdl/Check.lean",
    "Nimhdl/Circuit.lean",
    "Nimhdl/EverySize/Boardstore.lean",
    "Nimhdl/EverySize/Clock.lean",
    "Nimhdl/EverySize/Functions.lean",
    "Nimhdl/EverySize/Orderly.lean",
    "Nimhdl/EverySize/Theorem.lean",
    "Nimhdl/Nim.lean",
    "Nimhdl/Proof/Bits.lean",
    "Nimhdl/Proof/Claims.lean",
    "Nimhdl/Proof/Drivers.lean",
    "Nimhdl/Proof/Game.lean",
    "Nimhdl/Proof/Induction.lean",
    "Nimhdl/Proof/Invariant.lean",
    "Nimhdl/Proof/Machine.lean",
    "Nimhdl/Proof/Numbers.lean",
    "Nimhdl/Proof/Obligations.lean",
    "Nimhdl/Proof/Paths.lean",
    "Nimhdl/Proof/Sat.lean",
    "Nimhdl/Proof/Strategy.lean",
    "Nimhdl/Search/Commands.lean",
    "Nimhdl/Search/Refute.lean",
    "Nimhdl/Search/Simulate.lean",
    "Nimhdl/Search/Solver.lean",
    "Nimhdl/Specification.lean",
    "Nimhdl/Verilog/Lexer.lean",
    "Nimhdl/Verilog/Parser.lean",
    "Nimhdl/Verilog/Semantics.lean",
];

pub const TOOLCHAIN: &str = include_str!("../../../lean/lean-toolchain");

/// The one that the library is written for.
pub fn lean_version() -> &'static str {
    TOOLCHAIN.trim().trim_start_matches("leanprover/lean4:v")
}

/// Builds what is not built yet, and returns the package's folder.
pub fn built(lake: &Program, workspace: &Workspace) -> Result<PathBuf> {
    let mut checksum = crc32fast::Hasher::new();
    FILES.iter().for_each(|(_, text)| checksum.update(text.as_bytes()));
    let cache =
        etcetera::choose_base_strategy().map(|folders| folders.cache_dir()).map_err(|_| {
            Error::Tool("there is no home folder to build the Lean library under: set HOME".into())
        })?;
    let folder = cache.join(format!("nimhdl/lean-{:08x}", checksum.finalize()));

    let _lock = lock(&folder).map_err(|cause| {
        Error::Tool(format!(
            "cannot build the Lean library in {}: {cause}; set XDG_CACHE_HOME to another folder",
            folder.display()
        ))
    })?;
    for (name, text) in FILES {
        let path = folder.join(name);
        if !fs::read(&path).is_ok_and(|cached| cached == text.as_bytes()) {
            files::replace(&path, text)?;
        }
    }
    // A check loads the shared library, and would otherwise link it outside the lock.
    let arguments = [Path::new("--dir"), &folder, Path::new("build"), Path::new("Nimhdl:shared")];
    match workspace.job(lake, &arguments, "library.log").finish()? {
        Ok(()) => Ok(folder),
        Err(failure) => Err(Error::Tool(format!(
            "the Lean library, which needs Lean {} and a C compiler, does not build\n  {}",
            lean_version(),
            Error::from(failure)
        ))),
    }
}

/// Waits for any other nimhdl that is building here.
fn lock(folder: &Path) -> std::io::Result<File> {
    fs::create_dir_all(folder)?;
    let file = File::create(folder.join("nimhdl.lock"))?;
    file.lock().map(|()| file)
}

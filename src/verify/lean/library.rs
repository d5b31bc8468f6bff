//! The Lean library of `lean`, which is built once and kept in the user's cache.

use crate::error::{Error, Result};
use crate::support::{files, seal};
use crate::tools::{Program, Workspace};
use etcetera::BaseStrategy;
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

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
    "Nimhdl/EverySize/Equations.lean",
    "Nimhdl/EverySize/Functions.lean",
    "Nimhdl/EverySize/Misere.lean",
    "Nimhdl/EverySize/Orderly.lean",
    "Nimhdl/EverySize/Passes.lean",
    "Nimhdl/EverySize/Renaming.lean",
    "Nimhdl/EverySize/Replay.lean",
    "Nimhdl/EverySize/Summary.lean",
    "Nimhdl/EverySize/Text.lean",
    "Nimhdl/EverySize/Theorem.lean",
    "Nimhdl/EverySize/Witness.lean",
    "Nimhdl/EverySize/Words.lean",
    "Nimhdl/EverySize/verilog/boardstore.v",
    "Nimhdl/EverySize/verilog/boardstore_misere.v",
    "Nimhdl/EverySize/verilog/replay.v",
    "Nimhdl/EverySize/verilog/replay_misere.v",
    "Nimhdl/EverySize/verilog/summary.v",
    "Nimhdl/EverySize/verilog/witness.v",
    "Nimhdl/EverySize/verilog/witness_misere.v",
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

/// In the cache: the checksum of each file that Lake made, as of the last good build.
const CHECKSUMS: &str = "nimhdl_checksums.json";

type Checksums = BTreeMap<String, u32>;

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
        // Sealed as in a folder from `--out`, so that such a folder can reuse this build.
        let path = folder.join(name);
        let text = seal::sealed(text, &path.extension().unwrap_or_default().to_string_lossy());
        if !fs::read(&path).is_ok_and(|cached| cached == text.as_bytes()) {
            files::replace(&path, text)?;
        }
    }
    remove_damaged(&folder)?;
    // A check loads the shared library, and would otherwise link it outside the lock.
    let arguments = [Path::new("--dir"), &folder, Path::new("build"), Path::new("Nimhdl:shared")];
    match workspace.job(lake, &arguments, "library.log").finish()? {
        Ok(()) => list_checksums(&folder).map(|()| folder),
        Err(failure) => Err(Error::Tool(format!(
            "the Lean library, which needs Lean {} and a C compiler, does not build\n  {}",
            lean_version(),
            Error::from(failure)
        ))),
    }
}

/// Lake builds again what is missing, but trusts any file that is there.
fn remove_damaged(folder: &Path) -> Result<()> {
    let list = fs::read(folder.join(CHECKSUMS)).unwrap_or_default();
    let listed: Checksums = serde_json::from_slice(&list).unwrap_or_default();
    let is_damaged = |(name, sum): &(String, u32)| listed.get(name).is_some_and(|it| it != sum);
    let mut damaged = checksums(folder).into_iter().filter(is_damaged);
    damaged.try_for_each(|(name, _)| files::remove(&folder.join(name)))
}

fn list_checksums(folder: &Path) -> Result<()> {
    let list = serde_json::to_vec(&checksums(folder)).expect("plain data");
    files::replace(&folder.join(CHECKSUMS), list)
}

/// Of the files that Lake has made.
fn checksums(folder: &Path) -> Checksums {
    let entries = [".lake", "lake-manifest.json"].map(|made| WalkDir::new(folder.join(made)));
    let checksum = |entry: walkdir::DirEntry| {
        let name = entry.path().strip_prefix(folder).ok()?.to_str()?.into();
        Some((name, crc32fast::hash(&fs::read(entry.path()).ok()?)))
    };
    entries.into_iter().flatten().flatten().filter_map(checksum).collect()
}

/// Waits for any other nimhdl that is building here.
fn lock(folder: &Path) -> std::io::Result<File> {
    fs::create_dir_all(folder)?;
    let file = File::create(folder.join("nimhdl.lock"))?;
    file.lock().map(|()| file)
}

//! The Lean library of `lean`, which is built once and kept in the user's cache.

use crate::error::{Error, Result};
use crate::support::checksums::{self, Checksums};
use crate::support::{files, seal};
use crate::tools::{Program, Workspace};
use etcetera::BaseStrategy;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

/// Each file's path in a Lake package, and its text.
pub const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/lean.rs"));

pub const TOOLCHAIN: &str = include_str!("../../../lean/lean-toolchain");

/// In the cache: the checksum of each file that Lake made, as of the last good build.
const CHECKSUMS: &str = "nimhdl_checksums.json";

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
    // Lake builds again what is missing, but trusts any file that is there.
    let listed: Checksums = checksums::load(&folder, CHECKSUMS).unwrap_or_default();
    let made = || checksums::of_files(&folder, products(&folder));
    for (name, _) in
        made().iter().filter(|&(name, sum)| listed.get(name).is_some_and(|it| it != sum))
    {
        files::remove(&folder.join(name))?;
    }
    // A check loads the shared library, and would otherwise link it outside the lock.
    let arguments = [Path::new("--dir"), &folder, Path::new("build"), Path::new("Nimhdl:shared")];
    match workspace.job(lake, &arguments, "library.log").finish()? {
        Ok(()) => checksums::save(&folder, CHECKSUMS, &made()).map(|()| folder),
        Err(failure) => Err(Error::Tool(format!(
            "the Lean library, which needs Lean {} and a C compiler, does not build\n  {}",
            lean_version(),
            Error::from(failure)
        ))),
    }
}

/// The paths of the files that Lake has made.
fn products(folder: &Path) -> impl Iterator<Item = String> {
    let entries = [".lake", "lake-manifest.json"].map(|made| WalkDir::new(folder.join(made)));
    let name =
        move |entry: DirEntry| Some(entry.path().strip_prefix(folder).ok()?.to_str()?.into());
    entries.into_iter().flatten().flatten().filter_map(name)
}

/// Waits for any other nimhdl that is building here.
fn lock(folder: &Path) -> std::io::Result<File> {
    fs::create_dir_all(folder)?;
    let file = File::create(folder.join("nimhdl.lock"))?;
    file.lock().map(|()| file)
}

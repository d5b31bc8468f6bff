//! A build's folder: one user at a time, one build, and no file of anyone else's touched.

use super::family::Family;
use super::record::RECORD;
use crate::error::{Error, Result};
use crate::support::files;
use crate::tools::Workspace;
use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::path::Path;

pub const SCRIPT: &str = "rebuild.sh";
/// The second line of every such script.
const SCRIPT_MARK: &str = "# Repeats this build without nimhdl.";
/// Locked while the folder is in use. It stays, since removing it would let two hold a lock.
const LOCK: &str = "nimhdl_build.lock";
/// The checksum of each source that nimhdl wrote.
const SOURCES: &str = "nimhdl_sources.json";

type Checksums = BTreeMap<String, u32>;

/// Held for as long as a folder is in use.
pub struct Lock {
    _file: Option<File>,
}

impl Lock {
    /// Against a build. A folder that cannot be written needs none.
    pub fn for_reading(folder: &Path) -> Result<Self> {
        let Ok(file) = File::open(folder.join(LOCK)) else { return Ok(Self { _file: None }) };
        Self::taken(folder, file.try_lock_shared(), file)
    }

    fn for_writing(folder: &Path) -> Result<Self> {
        let open = || File::options().append(true).create(true).open(folder.join(LOCK));
        let file = fs::create_dir_all(folder).and_then(|()| open());
        let file = file.map_err(|cause| files::cannot_write(folder, &cause))?;
        Self::taken(folder, file.try_lock(), file)
    }

    fn taken(
        folder: &Path,
        outcome: std::result::Result<(), TryLockError>,
        file: File,
    ) -> Result<Self> {
        match outcome {
            Ok(()) => Ok(Self { _file: Some(file) }),
            Err(TryLockError::WouldBlock) => Err(Error::Input(format!(
                "{} is in use by another nimhdl: wait for it, or choose another --out",
                folder.display()
            ))),
            Err(TryLockError::Error(cause)) => Err(files::cannot_write(&folder.join(LOCK), &cause)),
        }
    }
}

/// A folder that holds nothing of an earlier build.
pub struct BuildFolder {
    // Its scratch folder goes before the lock does.
    pub workspace: Workspace,
    _lock: Lock,
}

impl BuildFolder {
    /// `products` are the names of all that the tools write, and `core` those of the core's files.
    pub fn claim(folder: &Path, products: &[String], core: &[String]) -> Result<Self> {
        let is_ours =
            folder.join(LOCK).exists() || folder.join(RECORD).exists() || script(folder).is_some();
        let listed = checksums(folder).unwrap_or_default();
        let is_in_the_way = |&name: &&str| match fs::read_to_string(folder.join(name)) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => false,
            Ok(text) if core.iter().any(|it| it == name) => {
                !is_generated(&text) && !listed.contains_key(name)
            }
            _ => !is_ours && !name.starts_with("nimhdl_"),
        };
        let products = Vec::from_iter(products.iter().map(String::as_str).chain([SCRIPT]));
        let mut written = products.iter().copied().chain(core.iter().map(String::as_str));
        if let Some(name) = written.find(is_in_the_way) {
            return Err(Error::Input(format!(
                "the build would replace {}, which nimhdl did not write: move it, or choose \
                 another --out",
                folder.join(name).display()
            )));
        }

        let lock = Lock::for_writing(folder)?;
        let workspace = Workspace::at(folder)?;
        // These first: they would look current if the build were stopped.
        workspace.remove(&[RECORD])?;
        workspace.remove(&Vec::from_iter(Family::all().map(|family| family.bitstream)))?;
        workspace.remove(&Vec::from_iter(earlier_sources(folder).iter().map(String::as_str)))?;
        workspace.remove(&[&products[..], &[SOURCES]].concat())?;
        Ok(Self { workspace, _lock: lock })
    }
}

/// Writes a build's sources, after a list of them for the next build and for `flash`.
pub fn write_sources(workspace: &Workspace, sources: &[(String, String)]) -> Result<()> {
    let sum = |(name, text): &(String, String)| (name.clone(), crc32fast::hash(text.as_bytes()));
    let list = serde_json::to_string_pretty(&Checksums::from_iter(sources.iter().map(sum)));
    workspace.write(SOURCES, list.expect("plain data") + "\n")?;
    sources.iter().try_for_each(|(name, text)| workspace.write(name, text))
}

/// Copies a build's sources, of which `verilog` must be some.
pub fn copy_sources(folder: &Path, verilog: &[String], workspace: &Workspace) -> Result<()> {
    let listed = checksums(folder).unwrap_or_default();
    // The names go to a tool, and files may be made under them.
    let is_plain = |name: &String| {
        name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
            && !name.contains(['/', '\\'])
    };
    if !verilog.iter().all(|name| listed.contains_key(name)) || !listed.keys().all(is_plain) {
        let list = folder.join(SOURCES);
        return Err(Error::Input(format!("{} is damaged: build again", list.display())));
    }
    listed.keys().try_for_each(|name| workspace.write(name, files::read(&folder.join(name))?))
}

/// A source that has been edited since nimhdl wrote it.
pub fn edited_source(folder: &Path) -> Option<String> {
    let is_edited =
        |(name, sum): &(String, u32)| checksum(folder, name).is_some_and(|it| it != *sum);
    checksums(folder)?.into_iter().find(is_edited).map(|(name, _)| name)
}

/// Those that are still as nimhdl wrote them.
fn earlier_sources(folder: &Path) -> Vec<String> {
    let mut names: Vec<String> = match checksums(folder) {
        Some(sums) => {
            let intact =
                sums.into_iter().filter(|(name, sum)| checksum(folder, name) == Some(*sum));
            intact.map(|(name, _)| name).collect()
        }
        // Version 0.1 kept no list, but its script names the core.
        None => {
            let is_core = |name: &&str| {
                name.ends_with(".v")
                    && fs::read_to_string(folder.join(name)).is_ok_and(|it| is_generated(&it))
            };
            script(folder)
                .unwrap_or_default()
                .split_whitespace()
                .filter(is_core)
                .map(Into::into)
                .collect()
        }
    };
    names.retain(|name| Path::new(name).file_name().is_some_and(|bare| bare == name.as_str()));
    names
}

fn checksums(folder: &Path) -> Option<Checksums> {
    serde_json::from_slice(&fs::read(folder.join(SOURCES)).ok()?).ok()
}

fn checksum(folder: &Path, name: &str) -> Option<u32> {
    fs::read(folder.join(name)).ok().map(|bytes| crc32fast::hash(&bytes))
}

fn script(folder: &Path) -> Option<String> {
    fs::read_to_string(folder.join(SCRIPT)).ok().filter(|text| text.contains(SCRIPT_MARK))
}

/// A core's header gives the command that makes it.
fn is_generated(verilog: &str) -> bool {
    verilog.lines().take(8).any(|line| line.starts_with("//") && line.contains("nimhdl gen "))
}

//! A build's folder. It holds one build, and has one user at a time.
//!
//! Its files carry no seals, since tools write many of them. Two lists of checksums tell instead
//! which files are still as nimhdl left them.

use super::recipe;
use crate::error::{Error, Result};
use crate::support::checksums::{self, Checksums, load, save};
use crate::support::files;
use crate::tools::Workspace;
use std::fs::{self, File, TryLockError};
use std::path::{Component, Path, PathBuf};

pub const SCRIPT: &str = "rebuild.sh";
/// The record of a finished build.
pub const RECORD: &str = "nimhdl_build.json";
/// The same record, from before any tool ran. `--keep-edits` reads it, even after a failed build.
pub const PLAN: &str = "nimhdl_plan.json";
/// Locked while the folder is in use. It stays, since removing it would let two hold a lock.
const LOCK: &str = "nimhdl_build.lock";
/// The checksum of each source, as nimhdl wrote it.
const SOURCES: &str = "nimhdl_sources.json";
/// The checksum of each file that the tools made. It is absent while they run, after a build was
/// killed, and after `rebuild.sh`; every file with the name of a product is then theirs.
const PRODUCTS: &str = "nimhdl_products.json";

/// Keeps builds out until the file is dropped. A folder with no lock file needs no lock.
pub fn lock_for_reading(folder: &Path) -> Result<Option<File>> {
    let Ok(file) = File::open(folder.join(LOCK)) else { return Ok(None) };
    file.try_lock_shared().map_err(|cause| cannot_lock(folder, cause))?;
    Ok(Some(file))
}

/// Keeps every other user out until the file is dropped.
pub fn lock_for_writing(folder: &Path) -> Result<File> {
    let open = || File::options().append(true).create(true).open(folder.join(LOCK));
    let file = fs::create_dir_all(folder).and_then(|()| open());
    let file = file.map_err(|cause| files::cannot_write(folder, &cause))?;
    file.try_lock().map_err(|cause| cannot_lock(folder, cause))?;
    Ok(file)
}

fn cannot_lock(folder: &Path, cause: TryLockError) -> Error {
    match cause {
        TryLockError::WouldBlock => Error::Input(format!(
            "{} is in use by another nimhdl: wait for it, or choose another --out",
            folder.display()
        )),
        TryLockError::Error(cause) => files::cannot_write(&folder.join(LOCK), &cause),
    }
}

/// A locked folder that holds no product of an earlier build.
pub struct BuildFolder {
    path: PathBuf,
    // Its scratch folder goes before the lock does.
    pub workspace: Workspace,
    _lock: File,
}

impl BuildFolder {
    /// Takes the folder for a build of these `sources`, each a name and a text, and writes them.
    /// `inputs` are the user's files from which they were made.
    pub fn with_sources(
        folder: &Path,
        sources: &[(String, String)],
        inputs: &[PathBuf],
    ) -> Result<Self> {
        let names = sources.iter().map(|(name, _)| name.clone());
        let names = names.chain(products()).chain([SCRIPT.into()]);
        files::check_apart(names.map(|name| folder.join(name)), inputs)?;
        let lock = lock_for_writing(folder)?;
        let (old, new) = (listed_sources(folder), checksums::of_texts(sources));
        // The earliest folders have no list, and only their record names the core.
        let record = load::<serde_json::Value>(folder, RECORD).filter(|_| old.is_empty());
        let old_core = record.and_then(|record| Some(format!("{}.v", record["core"].as_str()?)));
        let claimed = Self::as_it_stands(folder, lock)?;
        for (name, sum) in &new {
            let is_ours =
                |bytes: &[u8]| [Some(sum), old.get(name)].contains(&Some(&crc32fast::hash(bytes)));
            if files::keep_unless(&folder.join(name), is_ours)? && old.contains_key(name) {
                files::note("to build that edit, copy it back and pass --keep-edits");
            }
        }
        // An old source that the new build has no use for stays if it was edited.
        let unedited =
            checksums::of_files(folder, old.keys()).into_iter().filter(|(it, sum)| old[it] == *sum);
        let unlisted = old_core.into_iter().filter(|name| is_plain(name)).chain([SCRIPT.into()]);
        for name in unedited.map(|(name, _)| name).chain(unlisted) {
            let path = folder.join(&name);
            if files::find_same(&path, inputs).is_none() {
                files::keep_unless(&path, |_| old.contains_key(&name))?;
                files::remove(&path)?;
            }
        }
        claimed.workspace.remove(&[PLAN])?;
        save(folder, SOURCES, &new)?;
        sources.iter().try_for_each(|(name, text)| claimed.workspace.write(name, text))?;
        Ok(claimed)
    }

    /// Takes the folder for a build of the sources that it has.
    pub fn as_it_stands(folder: &Path, lock: File) -> Result<Self> {
        let is_a_build = [SOURCES, RECORD].iter().any(|name| folder.join(name).exists());
        let listed: Option<Checksums> = load(folder, PRODUCTS);
        for name in products() {
            files::keep_unless(&folder.join(&name), |bytes| match &listed {
                Some(listed) => listed.get(&name) == Some(&crc32fast::hash(bytes)),
                None => is_a_build,
            })?;
        }
        let workspace = Workspace::at(folder)?;
        products().try_for_each(|name| workspace.remove(&[&name]))?;
        workspace.remove(&[PRODUCTS])?;
        Ok(Self { path: folder.into(), workspace, _lock: lock })
    }
}

impl Drop for BuildFolder {
    /// Lists what the tools made, whether or not they succeeded.
    fn drop(&mut self) {
        let _ = save(&self.path, PRODUCTS, &checksums::of_files(&self.path, products()));
    }
}

/// The names of all that a build for any family makes. The record and the bitstreams come first,
/// since they would look current if their removal were interrupted.
fn products() -> impl Iterator<Item = String> {
    [RECORD.into()].into_iter().chain(recipe::products())
}

/// The sources as nimhdl wrote them.
pub fn listed_sources(folder: &Path) -> Checksums {
    let mut listed: Checksums = load(folder, SOURCES).unwrap_or_default();
    listed.retain(|name, _| is_plain(name));
    listed
}

/// Whether a name can neither lead out of the folder nor be taken for a tool's option.
pub fn is_plain(name: &str) -> bool {
    let is_inside = Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
    is_inside && !name.starts_with(['-', '+'])
}

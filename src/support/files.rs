//! Reading the user's files, and writing files without losing any of the user's work.

use super::seal;
use crate::error::{Error, Result};
use std::io::{ErrorKind, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::{fs, io};
use tempfile::NamedTempFile;

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

/// Writes a file for the user, with a seal. A file that is in its place is first kept under a new
/// name, unless nimhdl wrote it and nobody has edited it.
pub fn write(path: &Path, text: &str) -> Result<()> {
    let text = seal::sealed(text, &path.extension().unwrap_or_default().to_string_lossy());
    keep_unless(path, |old| old == text.as_bytes())?;
    replace(path, text)
}

/// Writes each text into `folder` under its name, and returns the paths.
pub fn write_all(folder: &Path, texts: Vec<(String, String)>) -> Result<Vec<PathBuf>> {
    let write = |(name, text): (String, String)| {
        let path = folder.join(name);
        write(&path, &text).map(|()| path)
    };
    texts.into_iter().map(write).collect()
}

/// Copies a file that is about to be replaced or removed to `<name>.kept-<number>`, and says so.
/// No copy is needed of a file that is empty, has its seal intact, or passes `is_ours`.
/// Returns whether one was needed.
pub fn keep_unless(path: &Path, is_ours: impl FnOnce(&[u8]) -> bool) -> Result<bool> {
    if !path.is_file() {
        return Ok(false);
    }
    let bytes = fs::read(path).map_err(|cause| cannot_write(path, &cause))?;
    if bytes.is_empty() || seal::is_intact(&bytes) || is_ours(&bytes) {
        return Ok(false);
    }
    let copy = keep(path, &bytes).map_err(|cause| cannot_write(path, &cause))?;
    note(&format!("{} may hold your work, so it is kept as {}", path.display(), copy.display()));
    Ok(true)
}

/// Tells the user what became of a file.
pub fn note(text: &str) {
    let erase_spinner = if io::stderr().is_terminal() { "\r\x1b[K" } else { "" };
    let _ = writeln!(io::stderr(), "{erase_spinner}note: {text}");
}

/// An earlier copy is never overwritten. If it has the same contents, it serves again.
fn keep(path: &Path, bytes: &[u8]) -> io::Result<PathBuf> {
    let (mut draft, mut number) = (draft_for(path, bytes)?, 1);
    loop {
        let copy = path.with_added_extension(format!("kept-{number}"));
        match draft.persist_noclobber(&copy) {
            Ok(_) => return Ok(copy),
            Err(failed) if failed.error.kind() != ErrorKind::AlreadyExists => {
                return Err(failed.error);
            }
            Err(taken) => draft = taken.file,
        }
        let is_plain_file = copy.symlink_metadata().is_ok_and(|it| it.is_file());
        if is_plain_file && fs::read(&copy).is_ok_and(|earlier| earlier == bytes) {
            return Ok(copy);
        }
        number += 1;
    }
}

/// Replaces `path`, or the file that it links to, in one step, so that no reader sees half of it.
/// It keeps nothing, and so is only for nimhdl's own records.
pub fn replace(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    let replace = || {
        // A rename would put a plain file in the place of a pipe or of /dev/null.
        if path.metadata().is_ok_and(|existing| !existing.is_file()) {
            return fs::write(path, contents);
        }
        let path = behind_links(path)?;
        draft_for(&path, contents.as_ref())?.persist(path)?;
        Ok(())
    };
    replace().map_err(|cause| cannot_write(path, &cause))
}

/// A temporary file beside `path`, with the permissions of any file that is there.
fn draft_for(path: &Path, contents: &[u8]) -> io::Result<NamedTempFile> {
    let folder = path.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    // Unlike a temporary file's, `create_new`'s permissions follow the umask.
    let mut draft = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    if let Ok(existing) = path.metadata() {
        // Some file systems have no permissions to set.
        let _ = draft.as_file().set_permissions(existing.permissions());
    }
    draft.write_all(contents).map(|()| draft)
}

/// Refuses to go on if a file that would be written is also one that is read.
#[cfg(feature = "cli")]
pub fn check_apart(
    outputs: impl IntoIterator<Item = impl AsRef<Path>>,
    inputs: &[PathBuf],
) -> Result<()> {
    for output in outputs {
        if let Some(input) = find_same(output.as_ref(), inputs) {
            return Err(Error::Input(format!(
                "writing {} would replace {}, which this command reads: choose another place",
                output.as_ref().display(),
                input.display()
            )));
        }
    }
    Ok(())
}

/// The one of `others` that is the same file as `path`, through any link and in any spelling.
#[cfg(feature = "cli")]
pub fn find_same<'a>(path: &Path, others: &'a [PathBuf]) -> Option<&'a PathBuf> {
    // Writing makes missing folders, after which `missing/../x` is `x`.
    let path = path.components().fold(PathBuf::new(), |mut path, part| {
        match part == std::path::Component::ParentDir && !path.exists() && path.pop() {
            true => path,
            false => path.join(part),
        }
    });
    // Comparing opens both, and opening a pipe would wait for its other end.
    let mut files = others.iter().filter(|other| path.is_file() && other.is_file());
    files.find(|other| same_file::is_same_file(&path, other).unwrap_or(false))
}

/// Removes a file, if there is one.
pub fn remove(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(cause) if cause.kind() != ErrorKind::NotFound => Err(cannot_write(path, &cause)),
        _ => Ok(()),
    }
}

pub fn cannot_write(path: &Path, cause: &io::Error) -> Error {
    let cause = match cause.kind() {
        ErrorKind::StorageFull => "the disk is full".into(),
        _ => cause.to_string(),
    };
    Error::Input(format!("cannot write {}: {cause}; choose another place", path.display()))
}

/// Unlike `canonicalize`, this follows a link to a file that is not there yet.
fn behind_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        let Ok(target) = fs::read_link(&path) else { return Ok(path) };
        path.pop();
        path.push(target);
    }
    Err(io::Error::other("its symbolic links form a loop"))
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).map_err(|cause| Error::Input(format!("cannot read {}: {cause}", path.display())))
}

/// A text file as an editor or spreadsheet saved it; `-` is standard input.
#[cfg(feature = "cli")]
pub fn read_text(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    if path != Path::new("-") {
        bytes = read(path)?;
    } else if let Err(cause) = io::Read::read_to_end(&mut io::stdin(), &mut bytes) {
        return Err(Error::Input(format!("cannot read standard input: {cause}")));
    }
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

/// A path as a shell must be given it.
#[cfg(feature = "cli")]
pub fn quoted(path: &Path) -> String {
    let text = path.to_string_lossy();
    shlex::try_quote(&text).map_or(text.to_string(), Into::into)
}

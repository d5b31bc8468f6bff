//! The folder that tools run in. They see bare file names only, which every build of them accepts.

use super::cleanup::{self, Guard, Leftover};
use crate::error::{Error, Result};
use crate::support::files;
use serde::de::DeserializeOwned;
use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::{env, fs};

/// Inside a folder of the user's, for the tools' own temporary files.
const SCRATCH: &str = "nimhdl_scratch";

pub struct Workspace {
    pub(super) folder: PathBuf,
    /// The tools' `TMPDIR`. It is relative, since ABC cannot work under a path with a space in it.
    pub(super) scratch: &'static str,
    removal: Guard,
}

impl Workspace {
    /// A folder that is removed afterwards, unless a message points into it.
    pub fn temporary() -> Result<Self> {
        let mut parent = env::temp_dir();
        // Verilator's makefile refuses such a folder.
        if cfg!(unix) && parent.to_string_lossy().contains(char::is_whitespace) {
            parent = "/tmp".into();
        }
        let made = cleanup::guard(|| {
            let folder = tempfile::Builder::new().prefix("nimhdl-").tempdir_in(&parent)?.keep();
            Ok((folder.clone(), Leftover::Folder(Some(folder))))
        });
        let (folder, removal) = made.map_err(|cause| match is_out_of_space(&cause) {
            true => disk_full(&parent),
            false => Error::Tool(format!(
                "cannot work in {}: {cause}; set TMPDIR to another folder",
                parent.display()
            )),
        })?;
        Ok(Self { folder, scratch: ".", removal })
    }

    /// A folder of the user's, which stays.
    pub fn at(folder: &Path) -> Result<Self> {
        let made = cleanup::guard(|| {
            let scratch = folder.join(SCRATCH);
            fs::create_dir_all(&scratch).map(|()| ((), Leftover::Folder(Some(scratch))))
        });
        let ((), removal) = made.map_err(|cause| files::cannot_write(folder, &cause))?;
        Ok(Self { folder: folder.to_owned(), scratch: SCRATCH, removal })
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    /// The path of a file that the user is told about, and that therefore stays.
    pub fn keep(&self, name: &str) -> PathBuf {
        if self.scratch != SCRATCH {
            self.removal.dismiss();
        }
        self.path(name)
    }

    /// `name` may lie in a folder of the workspace's.
    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> Result<()> {
        self.remove(&[name])?;
        // One at a time, so that a workspace that a signal has removed is not made again.
        let parents = Vec::from_iter(Path::new(name).ancestors().skip(1));
        for parent in parents.iter().rev().skip(1) {
            let _ = fs::create_dir(self.folder.join(parent));
        }
        fs::write(self.path(name), contents).map_err(|cause| self.cannot_write(name, &cause))
    }

    pub fn cannot_write(&self, name: &str, cause: &io::Error) -> Error {
        match is_out_of_space(cause) {
            true => self.disk_full(),
            false => files::cannot_write(&self.path(name), cause),
        }
    }

    pub fn remove(&self, names: &[&str]) -> Result<()> {
        names.iter().try_for_each(|name| files::remove(&self.path(name)))
    }

    /// A file that a tool should have written.
    pub fn read(&self, name: &str) -> Result<String> {
        let bytes = fs::read(self.path(name)).map_err(|cause| {
            Error::Tool(format!("a tool left no {}: {cause}", self.keep(name).display()))
        })?;
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }

    /// A JSON file that a tool should have written.
    pub fn parse<T: DeserializeOwned>(&self, name: &str) -> Result<T> {
        serde_json::from_str(&self.read(name)?).map_err(|cause| self.unintelligible(name, cause))
    }

    pub fn unintelligible(&self, name: &str, cause: impl Display) -> Error {
        Error::Tool(format!("cannot understand {}: {cause}", self.keep(name).display()))
    }

    pub(super) fn is_full(&self) -> bool {
        let probe = tempfile::tempfile_in(&self.folder);
        let written = probe.and_then(|mut file| file.write_all(&[1; 1 << 16]));
        written.is_err_and(|cause| is_out_of_space(&cause))
    }

    pub(super) fn disk_full(&self) -> Error {
        disk_full(self.folder.parent().filter(|_| self.scratch != SCRATCH).unwrap_or(&self.folder))
    }
}

fn is_out_of_space(cause: &io::Error) -> bool {
    matches!(cause.kind(), ErrorKind::StorageFull | ErrorKind::QuotaExceeded)
}

fn disk_full(folder: &Path) -> Error {
    Error::Tool(format!(
        "the disk is full at {}: make room, or choose another with TMPDIR or a build's --out",
        folder.display()
    ))
}

//! What a build was made from. Nothing is flashed, emulated or proved unless its record still holds.

use super::Device;
use super::board::{Board, Package, Pin, Standard};
use super::clock::Clock;
use super::family::OpenTools;
use super::folder::{self, PLAN, RECORD};
use super::shell::Shell;
use crate::design::Design;
use crate::error::{Error, Result};
use crate::support::checksums::{self, Checksums};
use crate::support::files;
use crate::tools::Workspace;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

/// Keys may be added to a format, if a record can do without them.
const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct Record {
    format: u32,
    board: String,
    pub core: String,
    wiring: Wiring,
    /// Each port's active level and role. Early records lack this and the next three.
    #[serde(rename = "conduct")]
    behaviour: Option<BTreeMap<String, String>>,
    pub position: Option<Vec<u64>>,
    pub buttons: Option<bool>,
    /// The files that Yosys is given, in their order.
    pub verilog: Option<Vec<String>>,
    /// The user's files behind `--rtl`. Their paths start at the folder, so a project can be moved.
    #[serde(default)]
    originals: Checksums,
    /// The sources that `--keep-edits` found changed or added.
    #[serde(default)]
    pub edits: Checksums,
    /// The bitstream's checksum, once there is one.
    crc32: Option<u32>,
    #[serde(skip)]
    pub folder: PathBuf,
    #[serde(skip)]
    pub bitstream: PathBuf,
    /// So that no build replaces the bitstream while it is read.
    #[serde(skip)]
    _lock: Option<File>,
}

/// All that makes a bitstream right for a board, whatever the board is called.
#[derive(PartialEq, Serialize, Deserialize)]
struct Wiring {
    device: Device,
    package: Package,
    mhz: Clock,
    pins: BTreeMap<String, Pin>,
    /// The voltages of the ports that are not at 3.3 V.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    standards: BTreeMap<String, Standard>,
}

impl Wiring {
    fn of(board: &Board) -> Self {
        let unusual = board.wires().into_iter().filter(|it| it.standard != Standard::default());
        Self {
            device: board.device,
            package: board.package.clone(),
            mhz: board.clock.mhz,
            pins: board.pins(),
            standards: unusual.map(|wire| (wire.port, wire.standard)).collect(),
        }
    }
}

impl Record {
    /// For a build of this game in `folder`, which must exist.
    pub fn plan(shell: &Shell, core: &Design, folder: &Path) -> Self {
        let from_folder = |input: &PathBuf| {
            pathdiff::diff_paths(std::path::absolute(input).ok()?, folder.canonicalize().ok()?)
        };
        let originals = Vec::from_iter(core.inputs().iter().filter_map(from_folder));
        let board = &shell.board;
        Self {
            format: FORMAT,
            board: board.name.clone(),
            core: core.spec.name(),
            wiring: Wiring::of(board),
            behaviour: Some(board.pin_behaviour()),
            position: Some(shell.position.clone()),
            buttons: Some(shell.has_buttons),
            verilog: Some(Shell::verilog_files(core)),
            originals: checksums::of_files(folder, originals.iter().map(|path| path.display())),
            edits: Checksums::new(),
            crc32: None,
            folder: folder.into(),
            bitstream: folder.join(board.device.family.bitstream),
            _lock: None,
        }
    }

    /// For a build of the sources in `folder` as they stand, with the lock for that build.
    pub fn plan_with_edits(board: &Board, folder: &Path) -> Result<(Self, File)> {
        // Folders from 0.1 have no plan, and their record serves as one.
        let Some(name) = [PLAN, RECORD].into_iter().find(|name| folder.join(name).exists()) else {
            return Err(stale(folder, "holds no sources for --keep-edits"));
        };
        let lock = folder::lock_for_writing(folder)?;
        let edits = checksums::changed(folder, &folder::listed_sources(folder));
        let plan = Self { edits, crc32: None, ..Self::read(board, folder, name)? };
        plan.listed_verilog()?;
        Ok((plan, lock))
    }

    /// Makes `draft` the folder's bitstream, and saves the record beside it.
    pub fn publish(&mut self, tools: &OpenTools, draft: &Path) -> Result<()> {
        let packer = tools.packer.name;
        let bits = fs::read(draft).map_err(|cause| {
            Error::Tool(format!("{packer} left no {}: {cause}", draft.display()))
        })?;
        if !(tools.is_whole)(&bits) {
            files::remove(draft)?;
            return Err(Error::Tool(format!(
                "{packer} wrote no whole bitstream: check that it works"
            )));
        }
        self.crc32 = Some(crc32fast::hash(&bits));
        checksums::save(&self.folder, RECORD, self)?;
        fs::rename(draft, &self.bitstream).map_err(|cause| files::cannot_write(draft, &cause))
    }

    /// The build in `folder`, if it is finished, unchanged, and for this board.
    pub fn find(board: &Board, folder: &Path) -> Result<Self> {
        board.device.open_tools()?;
        let lock = folder::lock_for_reading(folder)?;
        let bits = fs::read(folder.join(board.device.family.bitstream));
        let (true, Ok(bits)) = (folder.join(RECORD).exists(), bits) else {
            let is_edited = !checksums::changed(folder, &folder::listed_sources(folder)).is_empty();
            let refusal = if is_edited { edited } else { stale };
            return Err(refusal(folder, "holds no finished build"));
        };
        let record = Self::read(board, folder, RECORD)?;
        if let Some(name) = checksums::changed(folder, &record.sources()).keys().next() {
            let cause = format!("holds a build from before its {name} was edited");
            return Err(edited(folder, &cause));
        }
        if record.crc32 != Some(crc32fast::hash(&bits)) {
            return Err(Error::Input(format!(
                "{} is not the one built there, and may be another board's: run `nimhdl build` \
                 again or, if you changed it on purpose, give it to the programmer yourself",
                record.bitstream.display()
            )));
        }
        Ok(Self { _lock: lock, ..record })
    }

    /// The record in the file `name`, if the board and the user's originals are still as it says.
    fn read(board: &Board, folder: &Path, name: &str) -> Result<Self> {
        let refuse = |cause: String| Err(stale(folder, &cause));
        let record: Self = match serde_json::from_slice(&files::read(&folder.join(name))?) {
            Ok(record) => record,
            Err(cause) => return refuse(format!("holds a damaged {name} ({cause})")),
        };
        if record.format != FORMAT {
            return refuse("holds the build of a later nimhdl".into());
        }
        if record.wiring != Wiring::of(board) {
            return refuse(format!(
                "holds a build for the {}, whose device, clock or pins are not this {}'s",
                record.board.escape_debug(),
                board.name
            ));
        }
        let (then, now) = (record.behaviour.as_ref(), board.pin_behaviour());
        if let Some(port) = then.and_then(|then| now.keys().find(|&it| then.get(it) != now.get(it)))
        {
            let pin = &record.wiring.pins[port];
            return refuse(format!(
                "holds a build from before `active`, `shows` or `level` changed for pin {pin}"
            ));
        }
        if let Some(path) = checksums::changed(folder, &record.originals).keys().next() {
            let path = folder.join(path).canonicalize().unwrap_or(path.into());
            return refuse(format!("holds a build from before {} changed", path.display()));
        }
        let bitstream = folder.join(board.device.family.bitstream);
        Ok(Self { folder: folder.into(), bitstream, ..record })
    }

    /// What `find` could not check.
    pub fn doubt(&self) -> Option<String> {
        if self.behaviour.is_none() {
            let doubt = "this build's record does not say what the lights and buttons do: \
                         if the board file has changed since, build again";
            return Some(doubt.into());
        }
        let lost = self.originals.keys().map(|it| self.folder.join(it)).find(|it| !it.exists())?;
        Some(format!("this was built from {}, which is no longer there", lost.display()))
    }

    /// Whether nimhdl wrote every line of the sources. Early records have no `originals`, but only
    /// the copy of a user's module is named `.sv`.
    pub fn is_all_generated(&self) -> bool {
        let has_copy = self.verilog.iter().flatten().any(|name| name.ends_with(".sv"));
        self.originals.is_empty() && self.edits.is_empty() && !has_copy
    }

    /// Every file that the build read, as it was then.
    fn sources(&self) -> Checksums {
        let edits = self.edits.clone().into_iter().filter(|(name, _)| folder::is_plain(name));
        folder::listed_sources(&self.folder).into_iter().chain(edits).collect()
    }

    /// `verilog`, once it is known to name only the folder's sources.
    pub fn listed_verilog(&self) -> Result<&[String]> {
        let sources = self.sources();
        let is_listed = |names: &&[String]| names.iter().all(|name| sources.contains_key(name));
        let verilog = self.verilog.as_deref().filter(is_listed);
        verilog.ok_or_else(|| stale(&self.folder, "does not list its sources"))
    }

    pub fn copy_sources(&self, workspace: &Workspace) -> Result<()> {
        let copy = |name: String| workspace.write(&name, files::read(&self.folder.join(&name))?);
        self.sources().into_keys().try_for_each(copy)
    }
}

fn stale(folder: &Path, cause: &str) -> Error {
    Error::Input(format!("{} {cause}: run `nimhdl build` with this --board", folder.display()))
}

fn edited(folder: &Path, cause: &str) -> Error {
    Error::Input(format!("{} and --keep-edits, to build your edits", stale(folder, cause)))
}

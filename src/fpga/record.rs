//! What a finished build says of its bitstream. Nothing is flashed or emulated without it.

use super::Device;
use super::board::{Board, Package, Pin, Standard};
use super::clock::Clock;
use super::folder::{self, Lock};
use super::shell::Shell;
use crate::design::Design;
use crate::error::{Error, Result};
use crate::support::files;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

pub const RECORD: &str = "nimhdl_build.json";
/// Keys may be added to a format, if a record can do without them.
const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct Record {
    format: u32,
    board: String,
    pub core: String,
    wiring: Wiring,
    /// Version 0.1 wrote none of these three.
    conduct: Option<BTreeMap<String, String>>,
    pub position: Option<Vec<u64>>,
    /// The files that Yosys read, in their order.
    pub verilog: Option<Vec<String>>,
    crc32: u32,
    #[serde(skip)]
    pub bitstream: PathBuf,
    /// So that no build replaces the bitstream while it is read.
    #[serde(skip)]
    _lock: Option<Lock>,
}

/// All that makes a bitstream right for a board, whatever the board is called.
#[derive(PartialEq, Serialize, Deserialize)]
struct Wiring {
    device: Device,
    package: Package,
    mhz: Clock,
    pins: BTreeMap<String, Pin>,
    /// Of the ports that are not at 3.3 V.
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
    /// Makes `draft` the folder's bitstream.
    pub fn publish(shell: &Shell, core: &Design, draft: &Path, folder: &Path) -> Result<()> {
        let board = shell.board();
        let tools = board.device.open_tools()?;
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
        let record = Self {
            format: FORMAT,
            board: board.name.clone(),
            core: shell.spec().name(),
            wiring: Wiring::of(board),
            conduct: Some(board.conduct()),
            position: Some(shell.position().into()),
            verilog: Some(Shell::verilog_files(core)),
            crc32: crc32fast::hash(&bits),
            bitstream: folder.join(board.device.family.bitstream),
            _lock: None,
        };
        let text = serde_json::to_string_pretty(&record).expect("plain data") + "\n";
        files::replace(&folder.join(RECORD), text)?;
        fs::rename(draft, &record.bitstream).map_err(|cause| files::cannot_write(draft, &cause))
    }

    /// The build in `folder`, if it is finished, unchanged, and for this board.
    pub fn find(board: &Board, folder: &Path) -> Result<Self> {
        let refuse = |cause: String| {
            let folder = folder.display();
            Error::Input(format!("{folder} {cause}: run `nimhdl build` with this --board"))
        };
        board.device.open_tools()?;
        let lock = Lock::for_reading(folder)?;
        let bitstream = folder.join(board.device.family.bitstream);
        let (Ok(text), Ok(bits)) = (fs::read(folder.join(RECORD)), fs::read(&bitstream)) else {
            return Err(refuse("holds no finished build".into()));
        };
        let record: Self = serde_json::from_slice(&text)
            .map_err(|cause| refuse(format!("holds a damaged {RECORD} ({cause})")))?;
        if record.format != FORMAT {
            return Err(refuse("holds the build of a later nimhdl".into()));
        }
        if record.wiring != Wiring::of(board) {
            return Err(refuse(format!(
                "holds a bitstream for the {}, whose device, clock or pins are not this {}'s",
                record.board.escape_debug(),
                board.name
            )));
        }
        if record.crc32 != crc32fast::hash(&bits) {
            return Err(Error::Input(format!(
                "{} is not the one built there, and may be another board's: run `nimhdl build` \
                 again or, if you changed it on purpose, give it to the programmer yourself",
                bitstream.display()
            )));
        }
        let (then, now) = (record.conduct.as_ref(), board.conduct());
        if let Some(port) = then.and_then(|then| now.keys().find(|&it| then.get(it) != now.get(it)))
        {
            let pin = &record.wiring.pins[port];
            return Err(refuse(format!(
                "holds a build from before `active`, `shows` or `level` changed for pin {pin}"
            )));
        }
        if let Some(name) = folder::edited_source(folder) {
            return Err(refuse(format!("holds a build from before its {name} was edited")));
        }
        Ok(Self { bitstream, _lock: Some(lock), ..record })
    }

    /// What `find` could not check.
    pub fn doubt(&self) -> Option<&'static str> {
        self.conduct.is_none().then_some(
            "this build's record does not say what the lights and buttons do: \
             if the board file has changed since, build again",
        )
    }
}

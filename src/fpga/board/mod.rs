//! Boards, as the data files in `constraints/` and the user's own describe them.

#[cfg(test)]
mod tests;
mod wires;

pub use super::fields::{
    Active, Label, Level, Package, Pin, Programmer, Role, Standard, UsbId, Word,
};
pub use super::wire::{PinUse, Wire};

use super::Device;
use super::clock::Clock;
use crate::error::{Error, Result};
use crate::game::positions::Limits;
use crate::support::files;
use itertools::Itertools;
use serde::Deserialize;
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

/// Each file in `constraints/`: its name and text.
const BUILT_IN: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/boards.rs"));

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Board {
    /// The name of its file, without the extension.
    #[serde(skip)]
    pub name: String,
    pub title: Option<Label>,
    pub device: Device,
    pub package: Package,
    pub clock: Oscillator,
    pub serial: Serial,
    programmers: Option<Vec<Programmer>>,
    #[serde(rename = "openFPGALoader", alias = "openfpgaloader")]
    pub loader: Option<Loader>,
    #[serde(rename = "dfu-util")]
    pub dfu: Option<Dfu>,
    #[serde(default)]
    pub leds: Vec<Led>,
    pub buttons: Option<Buttons>,
    pub digits: Option<Digits>,
    #[serde(default)]
    pub held: Vec<Held>,
    /// The pins that are not at 3.3 V.
    #[serde(default)]
    standards: BTreeMap<Standard, Vec<Pin>>,
}

/// openFPGALoader's names for the board, its cable or both.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Loader {
    pub board: Option<Word>,
    pub cable: Option<Word>,
}

/// The bootloader that dfu-util writes to.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Dfu {
    pub device: UsbId,
    pub alt: Option<u8>,
}

/// A pin that stays at one level, such as a USB pull-up or a flash's chip select.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Held {
    name: Option<Label>,
    pub pin: Pin,
    pub level: Level,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Oscillator {
    pub pin: Pin,
    pub mhz: Clock,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Serial {
    /// The FPGA's input.
    pub rx: Pin,
    pub tx: Pin,
    /// Where it usually appears on Linux.
    pub port: Option<Label>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Led {
    pub name: Option<Label>,
    pub pin: Pin,
    #[serde(default)]
    pub active: Active,
    /// If this is empty the LED is driven dark, since an unused pin's pull-up would make it glow.
    #[serde(default)]
    pub shows: Vec<Role>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Button {
    pub name: Option<Label>,
    pub pin: Pin,
    #[serde(default)]
    pub active: Active,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Buttons {
    next: Button,
    take: Button,
    done: Button,
    new: Button,
}

/// Two seven-segment digits, each from a to g.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Digits {
    #[serde(default)]
    pub active: Active,
    heap: Vec<Pin>,
    size: Vec<Pin>,
}

/// What a message calls a light or a button.
pub fn name_or_pin(name: &Option<Label>, pin: &Pin) -> String {
    name.as_ref().map_or(format!("pin {pin}"), Label::to_string)
}

impl Buttons {
    pub fn all(&self) -> [(&'static str, &Button); 4] {
        [("next", &self.next), ("take", &self.take), ("done", &self.done), ("new", &self.new)]
    }
}

impl Digits {
    /// Each segment's digit, letter and pin.
    pub fn segments(&self) -> impl Iterator<Item = (&'static str, char, &Pin)> {
        let digits = [("heap", &self.heap), ("size", &self.size)].into_iter();
        digits.flat_map(|(digit, pins)| ('a'..).zip(pins).map(move |(at, pin)| (digit, at, pin)))
    }
}

impl Board {
    pub fn built_in() -> impl Iterator<Item = Self> {
        BUILT_IN.iter().map(|(name, text)| Self::parse(name, text).expect("a valid board"))
    }

    /// A built-in board by its name, or else the user's by its file.
    pub fn find(choice: &Path) -> Result<Self> {
        Ok(Self::with_text(choice)?.0)
    }

    /// The same, with the text of its file.
    pub fn with_text(choice: &Path) -> Result<(Self, String)> {
        let stem = choice.file_stem().unwrap_or_default().to_string_lossy();
        let is_named = |(name, _): &&(&str, _)| choice.as_os_str().eq_ignore_ascii_case(name);
        let (name, text) = match BUILT_IN.iter().find(is_named) {
            Some(&(name, text)) => (name, text.into()),
            None if choice.extension().is_none() && !choice.is_file() => {
                return Err(Error::Input(format!(
                    "there is no board `{}`: choose one of {}, or give a .toml file of your own",
                    choice.display(),
                    BUILT_IN.iter().map(|(name, _)| name).join(", ")
                )));
            }
            None => (stem.trim_start_matches('.'), files::read_text(choice)?),
        };
        Self::parse(name, &text).map(|board| (board, text)).map_err(|cause| {
            let fix = "`nimhdl boards icebreaker` prints a board file to start from";
            Error::Input(format!("{}: {}\n{fix}", choice.display(), cause.trim_end()))
        })
    }

    fn parse(name: &str, text: &str) -> std::result::Result<Self, String> {
        // Text copied from a web page has no-break spaces, which look right and are no TOML.
        let text = text.replace('\u{a0}', " ");
        let board: Self = toml::from_str(&text).map_err(|cause| cause.to_string())?;
        let (part, package) = (board.device.part, &board.package);
        if !part.packages.contains(&package.as_str()) {
            let (name, packages) = (part.name, part.packages.join(", "));
            return Err(format!("the {name} has no package {package}: choose one of {packages}"));
        }
        if board.digits.as_ref().is_some_and(|two| [two.heap.len(), two.size.len()] != [7, 7]) {
            return Err("each of the digits needs seven pins, for the segments a to g".into());
        }
        if board.programmers().is_empty() {
            return Err("`programmers` is empty: name one, or leave it out".into());
        }
        let mut users = HashMap::new();
        for (port, pin) in board.pins() {
            if let Some(other) = users.insert(pin.clone(), port.clone()) {
                return Err(format!("pin {pin} is both {other} and {port}: give each its own"));
            }
        }
        let mut listed = board.standards.values().flatten();
        if let Some(pin) = listed.find(|&pin| users.remove(pin).is_none()) {
            return Err(format!("`standards` has pin {pin} twice, or the board has no use for it"));
        }
        if board.buttons.is_some() && board.panel().is_none() {
            return Err("buttons need something to show the game on: \
                        add [digits], or LEDs that show size_0, size_1, … and heap_0, …"
                .into());
        }
        Ok(Self { name: name.into(), ..board })
    }

    /// The first is the default.
    pub fn programmers(&self) -> &[Programmer] {
        self.programmers.as_deref().unwrap_or(std::slice::from_ref(&self.device.family.programmer))
    }

    /// How often the oscillator is halved before it clocks the game.
    pub fn halvings(&self) -> u32 {
        (self.clock.mhz.mhz() / self.device.family.fastest_game_mhz).log2().ceil().max(0.0) as u32
    }

    pub fn game_clock(&self) -> Clock {
        self.clock.mhz.halved(self.halvings())
    }

    pub fn led_for(&self, role: Role) -> Option<&Led> {
        self.leds.iter().find(|led| led.shows.contains(&role))
    }

    /// The largest game that its lights and buttons can play, if it has enough of them.
    pub fn panel(&self) -> Option<Limits> {
        let shown = |role: fn(u8) -> Role| match self.digits {
            Some(_) => 4,
            None => (0..16).take_while(|&bit| self.led_for(role(bit)).is_some()).count(),
        };
        let panel = Limits { bits: shown(Role::SizeBit), heaps: 1 << shown(Role::HeapBit) };
        (self.buttons.is_some() && panel.bits > 0).then_some(panel)
    }

    /// Where `build` writes, and `flash` and `emulate` look.
    pub fn usual_folder(&self) -> PathBuf {
        Path::new("build").join(&self.name)
    }
}

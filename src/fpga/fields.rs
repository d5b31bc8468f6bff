//! A board file's values. Each is checked as it is read, so that an error points at its line, and
//! so that what reaches a constraint file or a script is only letters and digits.

use crate::tools::Tool;
use derive_more::{Deref, Display};
use regex::regex;
use serde::{Deserialize, Serialize};

/// A package's pin: `35` or `J3`.
#[derive(Clone, Debug, Deref, Display, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "toml::Value")]
pub struct Pin(String);

impl TryFrom<toml::Value> for Pin {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<Self, String> {
        let name = value.as_str().map_or(value.to_string(), |name| name.trim().to_uppercase());
        let number = name.trim_start_matches(|c: char| c.is_ascii_uppercase());
        let letters = &name[..name.len() - number.len()];
        match number.parse::<u8>() {
            Ok(number) if letters.len() <= 2 => Ok(Self(format!("{letters}{number}"))),
            _ => Err(format!("{value} is no pin: write it like 35 or \"J3\"")),
        }
    }
}

/// Declares text that is tidied by `$tidy`, and must then match `$pattern`.
macro_rules! checked_text {
    ($(#[$doc:meta])* $name:ident, $tidy:path, $pattern:literal, $refusal:literal) => {
        $(#[$doc])*
        #[derive(Clone, Debug, Deref, Display, PartialEq, Eq, Serialize, Deserialize)]
        #[serde(try_from = "String")]
        pub struct $name(String);

        impl TryFrom<String> for $name {
            type Error = String;

            fn try_from(text: String) -> Result<Self, String> {
                let tidy = $tidy(text.trim());
                let is_right = regex!($pattern).is_match(&tidy);
                if is_right { Ok(Self(tidy)) } else { Err(format!("{text:?} {}", $refusal)) }
            }
        }
    };
}

checked_text! {
    /// As nextpnr names it: `sg48`, or `tq144:4k` for an HX4K.
    Package, str::to_lowercase, "^[a-z0-9:]+$", r#"is no package: write it like "sg48" or "tq144""#
}
checked_text! {
    /// Text for people, on one line. It is only ever printed.
    Label, str::to_owned, r"^\P{Cc}*$", "has a control character: keep it to one plain line"
}
checked_text! {
    /// A name to pass to a programmer. It cannot be mistaken for an option or a path.
    Word, str::to_owned, "^[[:alnum:]][[:word:].-]*$",
    r#"is no name: write it like "ulx3s" or "ft2232""#
}
checked_text! {
    /// A USB vendor and product, as `lsusb` shows them.
    UsbId, str::to_lowercase, "^[0-9a-f]{4}:[0-9a-f]{4}$",
    r#"is no USB device: write it like "1d50:6146""#
}

/// A pin's voltage.
#[derive(
    Clone, Copy, Debug, Default, Display, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize,
)]
#[serde(rename_all = "UPPERCASE")]
#[display(rename_all = "UPPERCASE")]
pub enum Standard {
    Lvcmos12,
    Lvcmos15,
    Lvcmos18,
    Lvcmos25,
    #[default]
    Lvcmos33,
}

/// How a pin that the game does not use is held.
#[derive(Clone, Copy, Debug, Display, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[display(rename_all = "lowercase")]
pub enum Level {
    High,
    Low,
    /// Not driven, so it is safe on a pin that another chip may drive.
    PullUp,
}

/// The level at which a light is lit or a button is pressed.
#[derive(Clone, Copy, Debug, Default, Display, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[display(rename_all = "lowercase")]
pub enum Active {
    #[default]
    High,
    Low,
}

/// What an LED shows.
#[derive(Clone, Copy, Debug, Display, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
#[display(rename_all = "snake_case")]
pub enum Role {
    Alive,
    YouWin,
    MachineWins,
    /// One bit of the chosen heap's number.
    #[display("heap_{_0}")]
    HeapBit(u8),
    /// One bit of the number of stones left in it.
    #[display("size_{_0}")]
    SizeBit(u8),
}

impl TryFrom<String> for Role {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let bit = |prefix| text.strip_prefix(prefix)?.parse().ok().filter(|&bit| bit < 16);
        match (text.as_str(), bit("heap_"), bit("size_")) {
            ("alive", ..) => Ok(Self::Alive),
            ("you_win", ..) => Ok(Self::YouWin),
            ("machine_wins", ..) => Ok(Self::MachineWins),
            (_, Some(bit), _) => Ok(Self::HeapBit(bit)),
            (.., Some(bit)) => Ok(Self::SizeBit(bit)),
            _ => Err(format!(
                "an LED cannot show {text:?}: choose alive, you_win, machine_wins, \
                 or one bit of a number, like heap_0 or size_3"
            )),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Programmer {
    Iceprog,
    Icesprog,
    #[serde(rename = "openFPGALoader", alias = "openfpgaloader")]
    #[value(name = "openFPGALoader")]
    OpenFpgaLoader,
    #[serde(rename = "dfu-util")]
    DfuUtil,
    Tinyprog,
}

impl Programmer {
    pub fn tool(self) -> Tool {
        match self {
            Self::Iceprog => Tool::ICEPROG,
            Self::Icesprog => Tool::ICESPROG,
            Self::OpenFpgaLoader => Tool::OPENFPGALOADER,
            Self::DfuUtil => Tool::DFU_UTIL,
            Self::Tinyprog => Tool::TINYPROG,
        }
    }
}

//! What the user says of their module, checked so that it is safe in Verilog and in a script.

use crate::error::{Error, Result};
use crate::interface::Port;
use crate::spec::check_identifier;
use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

#[derive(Default)]
pub struct Request {
    pub files: Vec<PathBuf>,
    /// Where includes and tables are sought.
    pub folders: Vec<PathBuf>,
    pub macros: Vec<Macro>,
    pub parameters: Vec<Parameter>,
    pub renames: Vec<Rename>,
    /// `None` for the variant's.
    pub latency: Option<Latency>,
}

/// The most clocks from a separator to its outputs.
pub const LONGEST_LATENCY: usize = 64;

/// When a module answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Latency {
    /// When it is ready. The sender waits for that.
    Any,
    /// This many clocks after the separator.
    #[serde(untagged)]
    Fixed(usize),
}

impl Latency {
    pub fn fixed(self) -> Option<usize> {
        if let Self::Fixed(clocks) = self { Some(clocks) } else { None }
    }

    pub fn longest(self) -> usize {
        self.fixed().unwrap_or(LONGEST_LATENCY)
    }

    /// The idle clocks after a separator that are always enough.
    pub fn pause(self) -> usize {
        self.longest() - self.fixed().unwrap_or(0)
    }
}

impl FromStr for Latency {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.parse() {
            Ok(clocks @ ..=LONGEST_LATENCY) => Ok(Self::Fixed(clocks)),
            _ if text.eq_ignore_ascii_case("any") => Ok(Self::Any),
            _ => Err(Error::Input(format!("give the clocks, from 0 to {LONGEST_LATENCY}, or any"))),
        }
    }
}

impl fmt::Display for Latency {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.fixed().map_or("any".into(), |clocks| clocks.to_string()).fmt(f)
    }
}

/// Which moves count as right.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Moves {
    /// The specified one, in the first heap that will do.
    #[default]
    First,
    /// Every legal move that wins where one does.
    Any,
}

/// A module's parameter, as `B=8`.
#[derive(Clone, Debug)]
pub struct Parameter {
    pub name: String,
    pub value: i64,
}

impl FromStr for Parameter {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let halves = text.split_once('=');
        let parsed =
            halves.and_then(|(name, value)| Some((name.trim(), value.trim().parse().ok()?)));
        let (name, value) = parsed
            .ok_or_else(|| Error::Input("write a name, = and a whole number, like B=8".into()))?;
        check_identifier(name)?;
        let name = name.into();
        Ok(Self { name, value })
    }
}

/// A macro, as `FAST` or `WIDTH=8`.
#[derive(Clone, Debug)]
pub struct Macro {
    name: String,
    text: String,
}

impl Macro {
    pub(super) fn definition(&self) -> String {
        format!("`define {} {}\n", self.name, self.text)
    }
}

impl FromStr for Macro {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (name, text) = text.split_once('=').unwrap_or((text, "1"));
        let (name, text) = (name.trim(), text.trim());
        check_identifier(name)?;
        if text.contains(['\n', '\r']) || text.contains("/*") || text.ends_with('\\') {
            return Err(Error::Input("give a macro one line of text, with no comment".into()));
        }
        Ok(Self { name: name.into(), text: text.into() })
    }
}

/// The module's name for a port, as `tok_row=push` or `tok_reset=!rst_n`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rename {
    pub(super) port: Port,
    pub(super) name: String,
    pub(super) is_inverted: bool,
}

impl FromStr for Rename {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let known = text
            .split_once('=')
            .and_then(|(ours, theirs)| Some((Port::named(ours.trim())?, theirs.trim())));
        let Some((port, theirs)) = known else {
            return Err(Error::Input(format!(
                "--port {}: write the interface's name, = and the module's, like tok_row=push or \
                 'tok_reset=!rst_n'; the interface has {}",
                text.escape_debug(),
                Port::ALL.map(Port::name).join(", ")
            )));
        };
        let inverted = theirs.strip_prefix(['!', '~']);
        let name = inverted.unwrap_or(theirs).trim();
        check_identifier(name)?;
        Ok(Self { port, name: name.into(), is_inverted: inverted.is_some() })
    }
}

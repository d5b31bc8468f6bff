//! What the user says of their module. Each name is checked as it is parsed, so that it is safe in
//! Verilog and in a script.

use super::{Latency, Moves};
use crate::error::{Error, Result};
use crate::interface::Port;
use crate::spec::check_identifier;
use std::path::PathBuf;
use std::str::FromStr;

#[derive(clap::Args, Default)]
#[command(next_help_heading = "Your own module")]
pub struct Request {
    /// Use the top module of these files or folders, or the one called --name, in place of a generated core
    #[arg(long, value_name = "FILE|DIR", num_args = 1..)]
    pub rtl: Vec<PathBuf>,
    /// Its name for a port, like tok_row=push or 'tok_reset=!rst_n'; may be repeated
    #[arg(long = "port", value_name = "PORT=NAME", requires = "rtl")]
    pub ports: Vec<String>,
    /// Seek includes and tables in this folder too; may be repeated
    #[arg(short = 'I', value_name = "DIR", requires = "rtl")]
    pub folders: Vec<PathBuf>,
    /// Define a macro, as 1 unless a value is given; may be repeated
    #[arg(short = 'D', value_name = "NAME[=VALUE]", requires = "rtl", value_parser = definition)]
    pub definitions: Vec<String>,
    /// The clocks from a separator to its outputs, up to 64; or any, if it answers when it is ready [default: the variant's]
    #[arg(long, value_name = "L", requires = "rtl")]
    pub latency: Option<Latency>,
    /// Set one of its parameters, like B=8; may be repeated
    #[arg(long = "param", value_name = "NAME=VALUE", requires = "rtl")]
    pub parameters: Vec<Parameter>,
    /// Which moves prove and cosim take for right; a game allows any legal move
    #[arg(long = "move", value_enum, default_value_t, ignore_case = true, value_name = "WHICH")]
    pub moves: Moves,
}

impl Request {
    pub fn is_given(&self) -> bool {
        !self.rtl.is_empty()
    }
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
        check_identifier(name).map(|()| Self { name: name.into(), value })
    }
}

/// The line of Verilog that defines a macro given as `FAST` or `WIDTH=8`.
fn definition(given: &str) -> Result<String> {
    let (name, text) = given.split_once('=').unwrap_or((given, "1"));
    let (name, text) = (name.trim(), text.trim());
    check_identifier(name)?;
    if text.contains(['\n', '\r']) || text.contains("/*") || text.ends_with('\\') {
        return Err(Error::Input("give a macro one line of text, with no comment".into()));
    }
    Ok(format!("`define {name} {text}\n"))
}

/// The module's own port for one of the interface, written `tok_row=push` or `tok_reset=!rst_n`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OwnPort {
    pub port: Port,
    pub name: String,
    pub is_inverted: bool,
}

impl FromStr for OwnPort {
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

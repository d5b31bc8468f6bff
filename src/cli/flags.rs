//! Flags that several commands share.

use super::report;
use crate::error::{Error, Result};
use crate::fpga::board::Board;
use crate::game::coach::binary_width;
use crate::game::positions::{Limits, parse_position};
use crate::interface::Bus;
use crate::nim::{Rules, Token};
use crate::spec::{PowerUp, Spec, Style, Variant};
use crate::verify::explain::breaches;
use clap::Args;
use std::path::PathBuf;

#[derive(Args)]
#[command(next_help_heading = "Core", allow_negative_numbers = true)]
pub struct CoreFlags {
    /// The controller [default: boardstore]
    #[arg(long, ignore_case = true)]
    pub variant: Option<Variant>,
    /// Bits per heap, 1 to 64 [default: 8, or what suits a game]
    #[arg(long = "B", visible_alias = "bits", alias = "b", value_name = "B")]
    pub bits: Option<usize>,
    /// Heaps: up to 1024 for boardstore, 1048576 for the others [default: 16, or what suits a game]
    #[arg(long = "N", visible_alias = "heaps", alias = "n", value_name = "N")]
    pub heaps: Option<usize>,
    /// How it is built [default: certified; for witness, tuned]
    #[arg(long, ignore_case = true)]
    pub style: Option<Style>,
    /// Who wins [default: normal]
    #[arg(long, ignore_case = true)]
    pub rules: Option<Rules>,
    /// What the registers hold at first [default: zero]
    #[arg(long, ignore_case = true, value_name = "HOW")]
    pub power_up: Option<PowerUp>,
    /// The Verilog module's name [default: like nim_boardstore_b8_n16]
    #[arg(long)]
    pub name: Option<String>,
}

impl CoreFlags {
    pub fn spec(&self) -> Result<Spec> {
        self.spec_or(8, 16)
    }

    /// The first of these flags that is given.
    pub fn first_given(&self) -> Option<&'static str> {
        let flags = [
            ("--variant", self.variant.is_some()),
            ("--B", self.bits.is_some()),
            ("--N", self.heaps.is_some()),
            ("--style", self.style.is_some()),
            ("--rules", self.rules.is_some()),
            ("--power-up", self.power_up.is_some()),
            ("--name", self.name.is_some()),
        ];
        flags.into_iter().find_map(|(flag, is_given)| is_given.then_some(flag))
    }

    /// The core for a game, and the position if one is given. Where the flags set no size it is
    /// the `usual` one, or as much more as the position needs.
    pub fn game(
        &self,
        usual: (usize, usize),
        position: Option<&str>,
    ) -> Result<(Spec, Option<Vec<u64>>)> {
        let spec = self.spec_or(usual.0, usual.1)?;
        let Some(text) = position else { return Ok((spec, None)) };
        let (bits, heaps) = (self.bits.unwrap_or(64), self.heaps.unwrap_or(usize::MAX));
        let position = parse_position(text, Limits { bits, heaps })?;
        let needed = binary_width(&position);
        Ok((self.spec_or(usual.0.max(needed), usual.1.max(position.len()))?, Some(position)))
    }

    /// The chosen core, with these sizes where none are given.
    fn spec_or(&self, bits: usize, heaps: usize) -> Result<Spec> {
        let (bits, heaps) = (self.bits.unwrap_or(bits), self.heaps.unwrap_or(heaps));
        let mut spec = Spec::new(self.variant.unwrap_or_default(), bits, heaps)?;
        if let Some(style) = self.style {
            spec = spec.with_style(style)?;
        }
        if let Some(name) = &self.name {
            spec = spec.with_name(name)?;
        }
        spec.with_power_up(self.power_up.unwrap_or_default())
            .with_rules(self.rules.unwrap_or_default())
    }
}

#[derive(Args, Clone, Copy)]
#[command(next_help_heading = "Core")]
pub struct BusFlag {
    /// With a wrapper for this bus around it
    #[arg(long, ignore_case = true)]
    bus: Option<Bus>,
}

impl BusFlag {
    pub fn around(self, core: &CoreFlags) -> Result<Spec> {
        self.bus.into_iter().try_fold(core.spec()?, Spec::with_bus)
    }
}

#[derive(Args)]
#[command(next_help_heading = "Board")]
pub struct BoardFlags {
    /// A name from `nimhdl boards`, or a .toml file of your own
    #[arg(long, value_name = "NAME|FILE")]
    board: PathBuf,
    /// The build's folder [default: build/<board>]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl BoardFlags {
    /// The board, and its build's folder.
    pub fn find(&self) -> Result<(Board, PathBuf)> {
        let board = Board::find(&self.board)?;
        let folder = self.out.clone().unwrap_or(board.usual_folder());
        Ok((board, folder))
    }

    /// As they would be typed again.
    pub fn typed(&self) -> String {
        let out = self.out.as_ref().map(|folder| format!(" --out {}", report::quoted(folder)));
        format!("--board {}{}", report::quoted(&self.board), out.unwrap_or_default())
    }
}

/// Reads `--tokens`, and warns wherever the stream leaves the protocol.
pub fn tokens(text: &str, spec: &Spec) -> Result<Vec<Token>> {
    let words = text.split(|c: char| c.is_whitespace() || c == ',' || c == ';');
    let token = |word: &str| spec.check_token(word.parse()?);
    let tokens: Vec<_> = words.filter(|word| !word.is_empty()).map(token).collect::<Result<_>>()?;
    if tokens.is_empty() {
        return Err(Error::Input("--tokens is empty: write it like \"reset 3 4 6 sep\"".into()));
    }
    if spec.needs_reset() && !tokens[0].resets() {
        return Err(Error::Input(format!(
            "--tokens starts with `{}`, but with --power-up reset nothing is known until a reset: \
             put `reset` first",
            tokens[0]
        )));
    }
    for (clock, breach) in breaches(spec, &tokens) {
        report::warn(format_args!(
            "`{}` on clock {clock} leaves the protocol, since {breach}; no theorem covers the \
             outputs from there to the next reset",
            tokens[clock]
        ));
    }
    Ok(tokens)
}

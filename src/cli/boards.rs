//! `boards`.

use super::report::{self, count};
use crate::error::Result;
use crate::fpga::board::{Board, Label};
use serde_json::json;
use std::path::PathBuf;

/// List the boards, or check and print one board's file; only `build` can check its pin numbers
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  nimhdl boards
  nimhdl boards icestick > my.toml
  nimhdl boards my.toml --json")]
pub struct Boards {
    /// A board's name, or a .toml file of your own
    board: Option<PathBuf>,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

impl Boards {
    pub fn run(self) -> Result<()> {
        let Some(choice) = &self.board else { return self.list(Board::built_in()) };
        let (board, text) = Board::with_text(choice)?;
        if self.json { self.list([board]) } else { report::print(text.trim_end()) }
    }

    fn list(&self, boards: impl IntoIterator<Item = Board>) -> Result<()> {
        let programmer = |board: &Board| board.programmers()[0].tool().name;
        if self.json {
            let describe = |board: Board| {
                json!({
                    "name": board.name,
                    "title": board.title,
                    "family": board.device.family.name,
                    "sources_only": board.device.open_tools().is_err(),
                    "device": board.device,
                    "package": board.package,
                    "logic_cells": board.device.part.logic_cells,
                    "clock_mhz": board.clock.mhz,
                    "programmer": programmer(&board),
                    "port": board.serial.port,
                    "buttons": board.panel().map(|panel| json!({"B": panel.bits, "N": panel.heaps})),
                    "pins": board.pins(),
                })
            };
            return report::json(
                &json!({"boards": Vec::from_iter(boards.into_iter().map(describe))}),
            );
        }
        let heading = ["name", "board", "FPGA", "cells", "clock", "programmer", "port", "buttons"];
        let mut rows = vec![heading.map(String::from)];
        let text = |label: &Option<Label>| label.as_ref().map_or("-".into(), Label::to_string);
        rows.extend(boards.into_iter().map(|board| {
            [
                board.name.clone(),
                text(&board.title),
                format!("{} {}", board.device.name(), board.package),
                count(board.device.part.logic_cells).to_string(),
                board.clock.mhz.to_string(),
                programmer(&board).into(),
                text(&board.serial.port),
                board.panel().map_or("-".into(), |p| format!("B ≤ {}, N ≤ {}", p.bits, p.heaps)),
            ]
        }));
        report::table(&rows)
    }
}

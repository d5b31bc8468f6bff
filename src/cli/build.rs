//! `build`.

use super::flags::{BoardFlags, CoreFlags};
use super::report::{self, count, row};
use super::time_limit::TimeLimit;
use crate::design::Request;
use crate::error::Result;
use crate::fpga::board::{Board, Button, Role, name_or_pin};
use crate::fpga::build::{self, Built};
use crate::fpga::fit::usual_size;
use crate::fpga::folder::SCRIPT;
use crate::fpga::programmer;
use crate::fpga::record::Record;
use crate::fpga::shell::Shell;
use crate::trace::state;
use itertools::Itertools;
use serde_json::{Value, json};
use std::path::Path;

/// Build a bitstream that plays Nim on a board; B and N default to a game that suits it
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  nimhdl build --board icestick
  nimhdl build --variant boardstore --B 8 --N 16 --board icebreaker
  nimhdl build --board my.toml --rules misere --position 1,3,5,7
  nimhdl build --board icestick --rtl mine.v --B 4 --N 4
  nimhdl build --board icestick --keep-edits
  nimhdl build --board basys3 --sources-only")]
pub struct Build {
    /// The game at power-up [default: 3,4,5]
    #[arg(long, value_name = "HEAPS", allow_hyphen_values = true)]
    position: Option<String>,
    /// Ignore the buttons, as an iCEBreaker must once they are snapped off
    #[arg(long)]
    no_buttons: bool,
    /// Write the sources, the constraints and a script, and run no tool
    #[arg(long)]
    sources_only: bool,
    /// Build the sources in the build's folder as they stand, with your edits
    #[arg(long, conflicts_with = "sources_only")]
    keep_edits: bool,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limit: TimeLimit,
    #[command(flatten)]
    board: BoardFlags,
    #[command(flatten)]
    core: CoreFlags,
    #[command(flatten)]
    rtl: Request,
}

impl Build {
    pub fn run(self) -> Result<()> {
        let (board, folder) = self.board.find()?;
        let (spec, position) = self.core.game(usual_size(&board), self.position.as_deref())?;
        let shell = Shell::new(&board, &spec, position.as_deref(), !self.no_buttons)?;
        let names_a_game = self.core.first_given().is_some()
            || self.rtl.is_given()
            || position.is_some()
            || self.no_buttons;
        let (core, (record, built)) = self.limit.run(|| {
            let core = shell.core(&self.rtl)?;
            let outcome = if self.keep_edits {
                build::build_edited(&board, names_a_game.then_some((&shell, &core)), &folder)
            } else if self.sources_only {
                build::write_sources(&shell, &core, &folder)
            } else {
                build::build(&shell, &core, &folder)
            };
            Ok((core, outcome?))
        })?;
        match self.json {
            true => report::json(&document(&board, &record, &built, &core.warnings)),
            false => report::table(&self.rows(&shell, &record, &built)),
        }
    }

    fn rows(&self, shell: &Shell, record: &Record, built: &Built) -> Vec<[String; 2]> {
        let (board, folder) = (&shell.board, &record.folder);
        let mut rows = vec![
            row("core", &record.core),
            row("board", format_args!("{} ({})", board.name, board.device.name())),
        ];
        // An edit may change the position, and what the lights and buttons do.
        if !self.keep_edits {
            let used = shell.position.iter().rposition(|&heap| heap > 0).unwrap_or(0);
            rows.push(row("position", state::list(&shell.position[..=used])));
            rows.extend([row("lights", lights(shell)), row("buttons", self.buttons(shell))]);
        }
        rows.extend(record.edits.keys().map(|name| row("edited", folder.join(name).display())));
        if let Built::Bitstream(usage) = built {
            let (cells, available) = (usage.logic_cells, usage.logic_cells_available);
            let share = 100 * cells / available.max(1);
            let (cells, available) = (count(cells), count(available));
            let (reached, needed) = (usage.fmax_mhz.unwrap_or_default(), board.game_clock());
            rows.extend([
                row("logic cells", format_args!("{cells} of {available} ({share}%)")),
                row("LUTs", count(usage.luts)),
                row("flip-flops", count(usage.flip_flops)),
                row("RAM blocks", usage.ram_blocks),
                row("clock", format_args!("{reached:.1} MHz reached, {needed} needed")),
            ]);
        }

        let bitstream = &record.bitstream;
        let script = format!("sh {}", report::quoted(&folder.join(SCRIPT)));
        match built {
            Built::Bitstream(_) => rows.extend([
                row("bitstream", bitstream.display()),
                row("to repeat it", script),
                row("next", format_args!("nimhdl flash {}", self.board.typed())),
            ]),
            Built::Sources(names) => {
                let (files, folder) = (names.len(), folder.display());
                let sources = format!("{files} files in {folder}; no tool has run");
                rows.extend([row("sources", sources), row("to build it", script)]);
                let usual = board.programmers()[0];
                if let Ok(arguments) = programmer::arguments(usual, board, &[], bitstream) {
                    let program = Path::new(usual.tool().name);
                    rows.push(row("to load it", report::command(program, &arguments)));
                }
            }
        }
        rows
    }

    fn buttons(&self, shell: &Shell) -> String {
        match (&shell.board.buttons, shell.board.panel()) {
            (Some(buttons), _) if shell.has_buttons => {
                let name = |button: &Button| name_or_pin(&button.name, &button.pin);
                buttons.all().map(|(job, button)| format!("{job}: {}", name(button))).join(", ")
            }
            (_, Some(_)) if self.no_buttons => "off".into(),
            (_, Some(panel)) => {
                format!("off: this board shows games up to B = {}, N = {}", panel.bits, panel.heaps)
            }
            _ => "none".into(),
        }
    }
}

fn document(board: &Board, record: &Record, built: &Built, warnings: &[String]) -> Value {
    let path = |name: &str| json!(record.folder.join(name).to_string_lossy());
    let mut document = match built {
        Built::Bitstream(usage) => json!(usage),
        Built::Sources(names) => json!({"files": Vec::from_iter(names.iter().map(|it| path(it)))}),
    };
    document["name"] = json!(record.core);
    document["board"] = json!(board.name);
    document["device"] = json!(board.device);
    document["clock_mhz"] = json!(board.game_clock());
    document["position"] = json!(record.position);
    document["buttons"] = json!(record.buttons);
    document["edited"] = record.edits.keys().map(|name| path(name)).collect();
    if let Built::Bitstream(_) = built {
        document["bitstream"] = path(board.device.family.bitstream);
    }
    document["script"] = path(SCRIPT);
    document["warnings"] = json!(warnings);
    document
}

fn lights(shell: &Shell) -> String {
    let roles = [(Role::YouWin, "you win"), (Role::MachineWins, "it wins")];
    let mut lit = roles.iter().filter_map(|&(role, meaning)| {
        let led = shell.board.led_for(role)?;
        let flickers = role == Role::MachineWins && led.shows.contains(&Role::YouWin);
        let name = name_or_pin(&led.name, &led.pin);
        Some(format!("{meaning}: {name}{}", if flickers { " flickers" } else { "" }))
    });
    Some(lit.join(", ")).filter(|lights| !lights.is_empty()).unwrap_or("none".into())
}

//! The shell at its pins: as its sources, and as the bitstreams that `build` makes.

mod bitstreams;
mod manual;
mod own_core;
mod serial;

use super::*;
use crate::design::Design;
use crate::fpga::board::{Active, Oscillator, Role};
use crate::fpga::build::{Built, build};
use crate::fpga::shell::Shell;
use crate::game::{Answer, Command, Game, Player, Refusal, Taking, Turn};
use crate::model::decide;
use crate::nim::{Decision, Rules};
use crate::spec::{Spec, Variant};
use fastrand::Rng;

/// Someone at a terminal, who knows from the Rust game what the board must answer.
struct User {
    board: Board,
    emulated: VirtualBoard,
    rules: Rules,
    game: Game,
}

fn shell(board: &str, spec: &Spec) -> Shell {
    Shell::new(&Board::find(Path::new(board)).unwrap(), spec, None, true).unwrap()
}

/// The same, with another oscillator.
fn shell_at(mhz: f64, board: &str, spec: &Spec) -> Shell {
    let mut board = Board::find(Path::new(board)).unwrap();
    board.clock = Oscillator { mhz: mhz.try_into().unwrap(), ..board.clock };
    Shell::new(&board, spec, None, true).unwrap()
}

fn core_of(shell: &Shell) -> Design {
    Design::generated(&shell.spec).unwrap()
}

/// The shell's sources, before their first clock.
fn unpowered(shell: &Shell, core: &Design, edit: impl Fn(String) -> String) -> VirtualBoard {
    let workspace = Workspace::temporary().unwrap();
    for (name, text) in shell.sources(core) {
        assert!(text.is_ascii(), "{name}");
        workspace.write(&name, edit(text)).unwrap();
    }
    let names = Shell::verilog_files(core);
    let lint =
        ["--lint-only", "-Wall", "-Wno-fatal", "--top-module", "nimhdl_top"].map(String::from);
    workspace
        .job(&Tool::VERILATOR.find().unwrap(), &[&lint, &names[..]].concat(), "lint.log")
        .run()
        .unwrap();
    // Newer Verilators dislike `reg x = 0`, which is how an FPGA's power-up is written.
    let log = workspace.read("lint.log").unwrap();
    assert_eq!(
        log.matches("%Warning").count(),
        log.matches("%Warning-PROCASSINIT").count(),
        "{log}"
    );
    let chip = Chip::start(&shell.board, &workspace, names).unwrap();
    VirtualBoard::on(&shell.board, chip)
}

impl User {
    /// At the shell's sources, after `edit` has had its way with each.
    fn of_sources(shell: &Shell, edit: impl Fn(String) -> String) -> Self {
        Self::of_sources_around(shell, &core_of(shell), edit)
    }

    fn of_sources_around(shell: &Shell, core: &Design, edit: impl Fn(String) -> String) -> Self {
        Self::greeted(shell, unpowered(shell, core, edit))
    }

    fn of_build(shell: &Shell) -> Self {
        let (folder, board) = (tempfile::tempdir().unwrap(), &shell.board);
        let (_, built) = build(shell, &core_of(shell), folder.path()).unwrap();
        let Built::Bitstream(usage) = built else { panic!("no bitstream") };
        assert!(usage.fmax_mhz.unwrap() >= board.game_clock().mhz());
        assert!(usage.logic_cells >= usage.luts && usage.luts > usage.flip_flops);
        assert!(usage.flip_flops > 100 && usage.ram_blocks >= 4);
        assert_eq!(usage.logic_cells_available, board.device.part.logic_cells);
        Self::greeted(shell, VirtualBoard::load(board, folder.path()).unwrap())
    }

    fn greeted(shell: &Shell, emulated: VirtualBoard) -> Self {
        let (board, rules) = (shell.board.clone(), shell.spec.rules());
        let game = Game::new(&shell.spec, Some(&shell.position)).unwrap();
        let mut user = Self { board, emulated, rules, game };
        assert_eq!(user.read(), format!("\n{}\n> ", user.expect("")));
        user
    }

    /// All that arrives until the line is quiet. Every line must end in CRLF.
    fn read(&mut self) -> String {
        let mut bytes = std::mem::take(&mut self.emulated.received);
        loop {
            self.emulated.wait(if bytes.ends_with(b"\r\n> ") { 3 } else { 70 }).unwrap();
            match std::mem::take(&mut self.emulated.received) {
                none if none.is_empty() => break,
                more => bytes.extend(more),
            }
            assert!(bytes.len() < 100_000, "the board never stops");
        }
        let text = String::from_utf8(bytes).unwrap();
        assert!(text.split("\r\n").all(|line| !line.contains(['\r', '\n'])), "{text:?}");
        text.replace("\r\n", "\n")
    }

    fn types(&mut self, keys: impl AsRef<[u8]>) -> String {
        self.emulated.send(keys.as_ref()).unwrap();
        self.read()
    }

    fn expect(&mut self, line: &str) -> Answer {
        self.game.answer(line, |heaps| decide(heaps, self.rules))
    }

    /// Whether the board's echo and answer are right; a cause may be worded differently.
    fn is_answered_right(&mut self, line: &str) -> std::result::Result<Answer, String> {
        let (shown, expected) = (self.types(format!("{line}\r")), self.expect(line));
        let right = match &expected {
            Answer::Refused(refusal) => {
                let cause = match refusal {
                    Refusal::NoSuchHeap { .. } => "illegal move: no such heap",
                    Refusal::TooFewStones { .. } => "illegal move: too few stones",
                    Refusal::NothingTaken => "illegal move: take at least one stone",
                    _ => "",
                };
                shown.starts_with(&format!("{line}\nerror: {cause}")) && shown.lines().count() == 3
            }
            _ => shown == format!("{line}\n{expected}\n> "),
        };
        if right { Ok(expected) } else { Err(format!("{shown:?} should say {expected}")) }
    }

    #[track_caller]
    fn says(&mut self, line: &str) -> Answer {
        self.is_answered_right(line).unwrap()
    }

    fn best_move(&self) -> Taking {
        let heaps = &self.game.heaps;
        let Decision::Play(best) = decide(heaps, self.rules) else { panic!("no stones") };
        Taking { stones: heaps[best.heap] - best.size, heap: best.heap }
    }

    fn plays_to_the_end(&mut self) -> Player {
        loop {
            let line = Command::Take(self.best_move()).to_string();
            if let Answer::Turn(Turn { winner: Some(winner), .. }) = self.says(&line) {
                return winner;
            }
        }
    }

    /// From 3 4 5, whoever starts wins.
    fn wins_and_loses(&mut self) {
        for (opening, winner) in [("", Player::You), ("go", Player::Machine)] {
            self.says("new");
            self.says(opening);
            assert_eq!(self.winner_by_the_lights(), None);
            assert_eq!(self.plays_to_the_end(), winner);
            assert_eq!(self.winner_by_the_lights(), Some(winner));
        }
    }

    fn is_high(&self, port: &str) -> bool {
        let [_, outputs] = chip::ports(&self.board);
        self.emulated.chip.outputs >> outputs.iter().position(|name| name == port).unwrap() & 1 == 1
    }

    fn is_lit(&self, role: Role) -> bool {
        let mut leds = self.board.leds.iter().enumerate();
        let (at, led) = leds.find(|(_, led)| led.shows.contains(&role)).unwrap();
        self.is_high(&format!("led_{at}")) == (led.active == Active::High)
    }

    fn winner_by_the_lights(&self) -> Option<Player> {
        let shares = |role| self.board.led_for(role).unwrap().shows.len() > 1;
        if shares(Role::YouWin) && self.game.heaps.iter().any(|&heap| heap > 0) {
            return None;
        }
        match (self.is_lit(Role::YouWin), self.is_lit(Role::MachineWins)) {
            (false, false) => None,
            (true, false) => Some(Player::You),
            (false, true) => Some(Player::Machine),
            (true, true) => panic!("both have won"),
        }
    }
}

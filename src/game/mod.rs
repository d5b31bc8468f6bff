//! The serial game in Rust: its commands and answers, a referee, and a client for a real board.

mod answer;
mod client;
pub mod coach;
mod command;
pub mod position_file;
pub mod positions;
#[cfg(test)]
mod tests;

pub use answer::{Answer, Player, Refusal, Taking, Turn};
pub use client::{Client, TROUBLESHOOTING};
pub use command::Command;

use crate::error::{Error, Result};
use crate::nim::{Decision, Rules, largest};
use crate::spec::Spec;
use positions::Limits;

pub const BAUD: u32 = 115_200;
const USUAL_POSITION: [u64; 3] = [3, 4, 5];

type Refusable<T> = std::result::Result<T, Refusal>;

/// Holds a position and applies the rules, as a board's shell does. It has no strategy.
#[derive(Clone, Debug)]
pub struct Game {
    pub limits: Limits,
    rules: Rules,
    built_in: Vec<u64>,
    pub heaps: Vec<u64>,
    last_mover: Option<Player>,
}

impl Game {
    /// A game that starts from `position`, or by default from 3 4 5. The position must fit the core.
    pub fn new(spec: &Spec, position: Option<&[u64]>) -> Result<Self> {
        if !spec.makes_moves() {
            return Err(Error::Input(
                "summary makes no move, so it cannot play: \
                 choose the variant boardstore, replay or witness"
                    .into(),
            ));
        }
        let usual = USUAL_POSITION.map(|heap| heap.min(largest(spec.bits())));
        let mut heaps = position.unwrap_or(&usual).to_vec();
        heaps.resize(spec.heaps(), 0);
        if heaps.iter().all(|&heap| heap == 0) {
            return Err(Error::Input("the position has no stones: write it like 3,4,5".into()));
        }
        let (limits, rules) = (Limits::of(spec), spec.rules());
        Ok(Self { limits, rules, built_in: heaps.clone(), heaps, last_mover: None })
    }

    /// Carries out one typed line. `machine` is asked when it is its turn.
    pub fn answer(&mut self, line: &str, machine: impl FnOnce(&[u64]) -> Decision) -> Answer {
        let outcome = Command::parse(line, self.limits).and_then(|command| match command {
            Command::Help => Ok(Answer::Text(command::help(self.rules))),
            Command::Show => Ok(self.turn(None)),
            Command::New(heaps) => self.begin(heaps).map(|()| self.turn(None)),
            Command::Go if self.last_mover.is_some() => Err(Refusal::LateGo),
            Command::Go => self.machine_moves(machine),
            Command::Take(taking) => {
                self.take(Player::You, taking).and_then(|()| self.machine_moves(machine))
            }
        });
        outcome.unwrap_or_else(Answer::Refused)
    }

    fn begin(&mut self, mut heaps: Vec<u64>) -> Refusable<()> {
        if heaps.is_empty() {
            heaps.clone_from(&self.built_in);
        } else if heaps.iter().all(|&heap| heap == 0) {
            return Err(Refusal::NoStones);
        }
        heaps.resize(self.limits.heaps, 0);
        (self.heaps, self.last_mover) = (heaps, None);
        Ok(())
    }

    fn take(&mut self, player: Player, taking: Taking) -> Refusable<()> {
        let Taking { stones, heap } = taking;
        if self.winner().is_some() {
            return Err(Refusal::GameOver);
        }
        let last = self.heaps.len() - 1;
        let size = self.heaps.get_mut(heap).ok_or(Refusal::NoSuchHeap { last })?;
        match size.checked_sub(stones) {
            _ if stones == 0 => Err(Refusal::NothingTaken),
            None => Err(Refusal::TooFewStones { heap, size: *size }),
            Some(rest) => {
                (*size, self.last_mover) = (rest, Some(player));
                Ok(())
            }
        }
    }

    fn machine_moves(&mut self, machine: impl FnOnce(&[u64]) -> Decision) -> Refusable<Answer> {
        let Decision::Play(chosen) = machine(&self.heaps) else { return Ok(self.turn(None)) };
        let before = self.heaps.get(chosen.heap).copied().unwrap_or(0);
        let taking = Taking { stones: before.saturating_sub(chosen.size), heap: chosen.heap };
        self.take(Player::Machine, taking).map(|()| self.turn(Some(taking)))
    }

    fn winner(&self) -> Option<Player> {
        let last = self.last_mover.filter(|_| self.heaps.iter().all(|&heap| heap == 0))?;
        let you_win = (last == Player::You) == (self.rules == Rules::Normal);
        Some(if you_win { Player::You } else { Player::Machine })
    }

    fn turn(&self, machine_took: Option<Taking>) -> Answer {
        Answer::Turn(Turn { machine_took, heaps: self.heaps.clone(), winner: self.winner() })
    }
}

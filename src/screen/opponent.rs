//! The other player: the simulated netlist, a user's module, or a board. All speak the serial game.

use crate::core::Core;
use crate::error::{Error, Result};
use crate::fpga::shell::MOST_BITS;
use crate::game::positions::Limits;
use crate::game::{Answer, Client, Command, Game, Refusal, Turn};
use crate::nim::{Decision, Rules, largest};
use crate::verify::cosim::Player;

const TOO_LARGE: &str = "number too large";

pub enum Opponent<'a> {
    Circuit(&'a Core, Game),
    Module(Box<Player<'a>>, Game),
    Board(Client),
}

impl<'a> Opponent<'a> {
    pub fn answer(&mut self, line: &str) -> Result<Answer> {
        match self {
            Self::Circuit(core, game) => Ok(game.answer(line, |heaps| {
                let answer = core.answers([heaps.to_vec()].into_iter()).next();
                answer.and_then(|(_, output)| output.decision).unwrap_or(Decision::NoMove)
            })),
            Self::Module(player, game) => {
                let mut decided = Ok(Decision::NoMove);
                let answer = game.answer(line, |heaps| {
                    decided = player.decide(heaps);
                    *decided.as_ref().unwrap_or(&Decision::NoMove)
                });
                decided.map(|_| answer)
            }
            // A board has no room to name its limits, so they are added here.
            Self::Board(client) => Ok(match client.answer(line)? {
                answer if is_refusal(&answer, TOO_LARGE) => {
                    Answer::Refused(Refusal::TooLarge(largest(self.limits()?.bits)))
                }
                answer if is_refusal(&answer, "too many heaps") => {
                    Answer::Refused(Refusal::TooManyHeaps(self.limits()?.heaps))
                }
                answer => answer,
            }),
        }
    }

    pub fn limits(&mut self) -> Result<Limits> {
        let client = match self {
            Self::Circuit(_, game) | Self::Module(_, game) => return Ok(game.limits),
            Self::Board(client) => client,
        };
        // A `take` with no heap changes nothing, and its refusal shows whether the number fits.
        let mut bits = 1;
        while bits < MOST_BITS
            && !is_refusal(&client.answer(&format!("take {}", 1 << bits))?, TOO_LARGE)
        {
            bits += 1;
        }
        Ok(Limits { bits, heaps: self.open(&Command::Show)?.heaps.len() })
    }

    /// The turn that `opening` leads to. A refusal is an error.
    pub fn open(&mut self, opening: &Command) -> Result<Turn> {
        match self.answer(&opening.to_string())? {
            Answer::Turn(turn) => Ok(turn),
            Answer::Refused(cause) => Err(Error::Input(format!(
                "{} refuses the position ({cause}): choose one within its B and N",
                self.name()
            ))),
            Answer::Text(_) => {
                Err(Error::Tool(format!("{} shows no position: flash it again", self.name())))
            }
        }
    }

    /// What was done meanwhile with a board's buttons.
    pub fn news(&mut self) -> Result<Option<Answer>> {
        if let Self::Board(client) = self { client.news() } else { Ok(None) }
    }

    /// A board gives its rules only in the last word of its help.
    pub fn rules(&mut self) -> Result<Rules> {
        let help = self.answer(&Command::Help.to_string())?.to_string();
        Ok(if help.ends_with("loses") { Rules::Misere } else { Rules::Normal })
    }

    pub fn core(&self) -> Option<&'a Core> {
        if let Self::Circuit(core, _) = self { Some(core) } else { None }
    }

    pub fn name(&self) -> String {
        match self {
            Self::Circuit(core, _) => core.spec().name(),
            Self::Module(player, _) => player.bench.design.spec.name(),
            Self::Board(client) => format!("the board on {}", client.path),
        }
    }
}

fn is_refusal(answer: &Answer, words: &str) -> bool {
    matches!(answer, Answer::Refused(Refusal::FromBoard(cause)) if cause == words)
}

//! Games against one opponent, with a memory of the moves so that they can be undone and reviewed.
//! It needs only the commands of the serial game, so it works with any board.

use super::opponent::Opponent;
use crate::error::Result;
use crate::game::positions::Limits;
use crate::game::{Answer, Command, Player, Refusal, Taking, Turn, coach};
use crate::nim::Rules;
use std::iter::zip;

pub struct Session<'a> {
    pub opponent: Opponent<'a>,
    /// Who starts each game.
    pub first: Player,
    heaps: Vec<u64>,
    /// This game's moves, in order.
    pub moves: Vec<(Player, Taking)>,
}

impl<'a> Session<'a> {
    pub fn new(opponent: Opponent<'a>, turn: &Turn, first: Player) -> Self {
        Self { opponent, first, heaps: turn.heaps.clone(), moves: Vec::new() }
    }

    /// Carries out a line of the serial game.
    pub fn answer(&mut self, line: &str) -> Result<Answer> {
        let command = Command::parse(line, Limits { bits: 64, heaps: usize::MAX });
        // After an undo, the opponent takes the game for a new one, and would agree to start.
        if command == Ok(Command::Go) && !self.moves.is_empty() {
            return Ok(Answer::Refused(Refusal::LateGo));
        }
        let answer = self.opponent.answer(line)?;
        if let Answer::Turn(turn) = &answer {
            self.follow(turn, matches!(command, Ok(Command::New(_))));
        }
        Ok(answer)
    }

    /// What was done meanwhile with a board's buttons.
    pub fn news(&mut self) -> Result<Option<Turn>> {
        let Some(Answer::Turn(turn)) = self.opponent.news()? else { return Ok(None) };
        self.follow(&turn, turn.is_quiet());
        Ok(Some(turn))
    }

    /// Takes back your last move, and the machine's reply to it.
    pub fn undo(&mut self) -> Result<Answer> {
        let Some(last) = self.moves.iter().rposition(|(who, _)| *who == Player::You) else {
            return Ok(Answer::Refused(Refusal::NothingToUndo));
        };
        let mut heaps = self.heaps.clone();
        self.moves[last..].iter().for_each(|(_, taken)| heaps[taken.heap] += taken.stones);
        let answer = self.opponent.answer(&Command::New(heaps).to_string())?;
        if let Answer::Turn(turn) = &answer {
            self.moves.truncate(last);
            self.heaps.clone_from(&turn.heaps);
        }
        Ok(answer)
    }

    /// Starts a game that you can win.
    pub fn deal(&mut self) -> Result<Answer> {
        let (limits, rules) = (self.opponent.limits()?, self.opponent.rules()?);
        match coach::random_position(limits, rules, self.first == Player::You) {
            Some(heaps) => self.answer(&Command::New(heaps).to_string()),
            None => Ok(Answer::Refused(Refusal::NoneToWin)),
        }
    }

    /// Why you lost the game that has just ended.
    pub fn review(&self, rules: Rules) -> String {
        let mut heaps = self.heaps.clone();
        let blunder = self.moves.iter().rev().find_map(|&(who, taken)| {
            heaps[taken.heap] += taken.stones;
            (who == Player::You).then(|| coach::blunder(&heaps, rules, taken))?
        });
        blunder
            .unwrap_or("You had no winning move in that game: it was lost from the start.".into())
    }

    /// Your move is read from the heaps, since a board does not report one made with its buttons.
    fn follow(&mut self, turn: &Turn, is_new_game: bool) {
        let mut left = turn.heaps.clone();
        turn.machine_took.inspect(|it| left[it.heap] = left[it.heap].saturating_add(it.stones));
        let changed = zip(&self.heaps, &left).enumerate().filter(|(_, (was, is))| was != is);
        let yours = changed.map(|(heap, (was, &is))| {
            was.checked_sub(is).map(|stones| (Player::You, Taking { stones, heap }))
        });
        match yours.collect::<Option<Vec<_>>>() {
            Some(yours) if yours.len() <= 1 && left.len() == self.heaps.len() && !is_new_game => {
                self.moves.extend(yours);
                self.moves.extend(turn.machine_took.map(|taken| (Player::Machine, taken)));
            }
            _ => self.moves.clear(),
        }
        self.heaps.clone_from(&turn.heaps);
    }
}

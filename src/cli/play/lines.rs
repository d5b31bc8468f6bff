//! The game in plain lines: the commands of a board, and a few that only `play` has.

use crate::cli::report;
use crate::error::{Error, Result};
use crate::game::{Answer, Command, Player, Refusal, Turn, coach};
use crate::nim::nim_sum;
use crate::screen::Session;
use std::io::{self, BufRead, IsTerminal, Read, Write};

/// More than a `new` with the most and largest heaps.
const LONGEST_LINE: usize = 64 * 1024;
const COLUMNS: usize = 78;

const OWN_COMMANDS: &str = "\
hint           a winning move, and why it wins
undo           take back your last move; u
new random     a new game that you can win
quit           leave; q";

pub fn play(mut session: Session, turn: Turn) -> Result<()> {
    report::note(format_args!("Nim against {}. Type help, or quit.", session.opponent.name()));
    report::print(Answer::Turn(turn))?;
    let_the_machine_start(&mut session)?;

    while let Some(text) = ask()? {
        for line in text.trim_end_matches(['\r', '\n']).split('\r') {
            let lowercase = line.to_lowercase();
            let words = Vec::from_iter(lowercase.split_whitespace());
            let answer = match words[..] {
                ["q" | "quit" | "exit"] => return Ok(()),
                ["hi" | "hin" | "hint"] => hint(&mut session)?,
                [word] if "undo".starts_with(word) => session.undo()?,
                [new, word] if "new".starts_with(new) && "random".starts_with(word) => {
                    session.deal()?
                }
                [word] if "help".starts_with(word) || word == "?" => {
                    let strategy = textwrap::fill(coach::STRATEGY, COLUMNS);
                    let commands = session.answer(line)?;
                    Answer::Text(format!("{commands}\n\n{OWN_COMMANDS}\n\n{strategy}"))
                }
                _ => session.answer(line)?,
            };
            if !report::try_print(&answer)? {
                return Ok(());
            }
            match (answer, lowercase.trim_start().chars().next()) {
                (Answer::Turn(_), Some('n')) => let_the_machine_start(&mut session)?,
                // Standard output holds only what a board would send, and what was asked for.
                (Answer::Turn(Turn { winner: Some(Player::Machine), .. }), Some('t' | 'g')) => {
                    let rules = session.opponent.rules()?;
                    report::note(textwrap::fill(&session.review(rules), COLUMNS));
                }
                _ => {}
            }
        }
    }
    Ok(())
}

fn let_the_machine_start(session: &mut Session) -> Result<()> {
    match session.first {
        Player::You => Ok(()),
        Player::Machine => report::print(session.answer(&Command::Go.to_string())?),
    }
}

/// The heaps in binary, and the advice that they lead to.
fn hint(session: &mut Session) -> Result<Answer> {
    let heaps = match session.answer(&Command::Show.to_string())? {
        Answer::Turn(Turn { winner: None, heaps, .. }) => heaps,
        Answer::Turn(_) => return Ok(Answer::Refused(Refusal::GameOver)),
        other => return Ok(other),
    };
    let width = coach::binary_width(&heaps);
    let row = |label: String, size: u64| format!("{label:10}{size:0width$b}\n");
    let filled = heaps.iter().enumerate().filter(|(_, size)| **size > 0);
    let rows = String::from_iter(filled.map(|(heap, &size)| row(format!("heap {heap}"), size)));
    let advice = textwrap::fill(&coach::hint(&heaps, session.opponent.rules()?), COLUMNS);
    Ok(Answer::Text(rows + &row("nim-sum".into(), nim_sum(&heaps)) + &advice))
}

/// The next line of standard input, if there is one.
fn ask() -> Result<Option<String>> {
    if io::stdin().is_terminal() {
        let _ = io::stderr().write_all(b"> ");
    }
    let mut bytes = Vec::new();
    match io::stdin().lock().take(LONGEST_LINE as u64).read_until(b'\n', &mut bytes) {
        Ok(0) => Ok(None),
        Ok(LONGEST_LINE) => Err(Error::Input(format!(
            "a line is longer than {LONGEST_LINE} bytes: give one command per line"
        ))),
        Ok(_) => Ok(Some(encoding_rs::UTF_8.decode(&bytes).0.into())),
        Err(cause) => Err(Error::Input(format!("cannot read standard input: {cause}"))),
    }
}

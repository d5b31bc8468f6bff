//! What the user types.

use super::{Refusal, Taking};
use crate::game::positions::Limits;
use crate::nim::{Rules, largest};
use itertools::Itertools;

#[derive(Clone, Debug, PartialEq, Eq, derive_more::Display)]
#[display(rename_all = "lowercase")]
pub enum Command {
    #[display("")]
    Show,
    Help,
    /// With no heaps, the built-in position.
    #[display("new{}", _0.iter().map(|heap| format!(" {heap}")).join(""))]
    New(Vec<u64>),
    Take(Taking),
    Go,
}

impl Command {
    /// Accepts exactly the lines that the board's parser, `nimhdl_parser.v`, accepts.
    pub fn parse(line: &str, limits: Limits) -> Result<Self, Refusal> {
        let same_run = |a: &u8, b: &u8| {
            [u8::is_ascii_alphabetic, u8::is_ascii_digit].iter().any(|is| is(a) && is(b))
        };
        let line = line.to_ascii_lowercase();
        let runs = line.as_bytes().chunk_by(same_run);
        let mut words: Vec<_> = runs.filter(|run| !matches!(run, [b' ' | b',' | b'\t'])).collect();

        let abbreviates = |word: &[u8], whole: &str| whole.as_bytes().starts_with(word);
        let is_filler = |word: &&[u8]| abbreviates(word, "from") || abbreviates(word, "heap");
        // The screen asks "Take 1 from heap 0?", and a player may type just that.
        while matches!(words[..], [first, .., b"?"] if abbreviates(first, "take")) {
            words.pop();
        }
        let number = |word: &[u8], most: u64| match str::from_utf8(word) {
            Ok(digits) if word[0].is_ascii_digit() => (digits.parse().ok())
                .filter(|&number| number <= most)
                .ok_or(Refusal::TooLarge(most)),
            _ => Err(Refusal::UnknownCommand),
        };
        let size = |word: &&[u8]| number(word, largest(limits.bits));
        match &words[..] {
            [] => Ok(Self::Show),
            [word] if abbreviates(word, "help") || word == b"?" => Ok(Self::Help),
            [word] if abbreviates(word, "go") => Ok(Self::Go),
            [word, heaps @ ..] if abbreviates(word, "new") => {
                let heaps = heaps.iter().map(size).collect::<Result<Vec<_>, _>>()?;
                match heaps.len() <= limits.heaps {
                    true => Ok(Self::New(heaps)),
                    false => Err(Refusal::TooManyHeaps(limits.heaps)),
                }
            }
            [word, stones, between @ .., heap]
                if abbreviates(word, "take") && between.iter().all(is_filler) =>
            {
                let (stones, heap) = (size(stones)?, number(heap, usize::MAX as u64));
                let no_such_heap = Refusal::NoSuchHeap { last: limits.heaps - 1 };
                let heap = heap
                    .map_err(|it| if it == Refusal::UnknownCommand { it } else { no_such_heap });
                Ok(Self::Take(Taking { stones, heap: heap? as usize }))
            }
            _ => Err(Refusal::UnknownCommand),
        }
    }
}

pub fn help(rules: Rules) -> String {
    format!(
        "new 3 4 6      a new game; n 3 4 6, or just n\n\
         take 2 from 1  2 stones from heap 1; t 2 1\n\
         go             the machine starts; g\n\
         enter          the position, from heap 0\n\
         the last stone {}",
        if rules == Rules::Normal { "wins" } else { "loses" }
    )
}

//! What the board sends back, between the echo of a line and the next prompt.

use regex::regex;
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Player {
    #[value(alias = "me", alias = "human")]
    You,
    Machine,
}

/// A move as a player says it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, derive_more::Display)]
#[display("take {stones} from {heap}")]
pub struct Taking {
    pub stones: u64,
    pub heap: usize,
}

/// The game after an accepted command.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Turn {
    pub machine_took: Option<Taking>,
    pub heaps: Vec<u64>,
    pub winner: Option<Player>,
}

impl Turn {
    /// Whether it only shows a position. Every move gets a reply or ends the game.
    pub fn is_quiet(&self) -> bool {
        self.machine_took.is_none() && self.winner.is_none()
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("unknown command, try ?")]
    UnknownCommand,
    #[error("number too large: the most is {0}")]
    TooLarge(u64),
    #[error("too many heaps: the most is {0}")]
    TooManyHeaps(usize),
    #[error("line too long")]
    LineTooLong,
    #[error("no stones")]
    NoStones,
    #[error("go must come first")]
    LateGo,
    #[error("game over, try new")]
    GameOver,
    #[error("illegal move: the heaps are numbered 0 to {last}")]
    NoSuchHeap { last: usize },
    #[error("illegal move: take at least one stone")]
    NothingTaken,
    #[error("illegal move: heap {heap} has {size}")]
    TooFewStones { heap: usize, size: u64 },
    #[error("no move of yours to undo")]
    NothingToUndo,
    #[error("you can win no game of this size: raise --N, or change who starts")]
    NoneToWin,
    /// A board's own words, which are shorter than these.
    #[error("{0}")]
    FromBoard(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    Turn(Turn),
    /// Nothing has changed.
    Refused(Refusal),
    /// Help, or anything else that is not the game's.
    Text(String),
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Turn { machine_took, heaps, winner } = match self {
            Self::Turn(turn) => turn,
            Self::Refused(cause) => return write!(f, "error: {cause}"),
            Self::Text(text) => return f.write_str(text),
        };
        machine_took.iter().try_for_each(|taking| writeln!(f, "i {taking}"))?;
        f.write_str("heaps")?;
        heaps.iter().try_for_each(|heap| write!(f, " {heap}"))?;
        f.write_str(match winner {
            Some(Player::You) => "\nyou win",
            Some(Player::Machine) => "\ni win",
            None => "",
        })
    }
}

impl Answer {
    /// The inverse of `Display`.
    pub fn read(text: &str) -> Self {
        match text.strip_prefix("error: ").filter(|cause| !cause.contains('\n')) {
            Some(cause) if cause == Refusal::UnknownCommand.to_string() => {
                Self::Refused(Refusal::UnknownCommand)
            }
            Some(cause) => Self::Refused(Refusal::FromBoard(cause.into())),
            None => read_turn(text).map_or_else(|| Self::Text(text.into()), Self::Turn),
        }
    }
}

fn read_turn(text: &str) -> Option<Turn> {
    let turn = regex!(r"^(?:i take (\d+) from (\d+)\n)?heaps ([\d ]+)(?:\n(you|i) win)?$");
    let parts = turn.captures(text)?;
    let heaps: Vec<_> = parts[3].split(' ').map(str::parse).collect::<Result<_, _>>().ok()?;
    let winner =
        parts.get(4).map(|who| if who.as_str() == "i" { Player::Machine } else { Player::You });
    let machine_took = match parts.get(1) {
        Some(_) => Some(Taking { stones: parts[1].parse().ok()?, heap: parts[2].parse().ok()? }),
        None => None,
    };
    let names_a_heap = machine_took.is_none_or(|taking| taking.heap < heaps.len());
    names_a_heap.then_some(Turn { machine_took, heaps, winner })
}

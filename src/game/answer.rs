//! What the board sends back, between the echo of a line and the next prompt.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Player {
    #[value(alias = "me", alias = "human")]
    You,
    Machine,
}

impl Player {
    pub fn opponent(self) -> Self {
        match self {
            Self::You => Self::Machine,
            Self::Machine => Self::You,
        }
    }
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
    /// The inverse of `Display`, from the lines.
    pub fn read(lines: &[&str]) -> Self {
        if let [line] = lines
            && let Some(cause) = line.strip_prefix("error: ")
        {
            return Self::Refused(match cause == Refusal::UnknownCommand.to_string() {
                true => Refusal::UnknownCommand,
                false => Refusal::FromBoard(cause.into()),
            });
        }
        read_turn(lines).map_or_else(|| Self::Text(lines.join("\n")), Self::Turn)
    }
}

fn read_turn(lines: &[&str]) -> Option<Turn> {
    let (winner, lines) = match lines {
        [before @ .., "you win"] => (Some(Player::You), before),
        [before @ .., "i win"] => (Some(Player::Machine), before),
        _ => (None, lines),
    };
    let (machine_took, heaps) = match lines {
        [heaps] => (None, heaps),
        [taking, heaps] => {
            let (stones, heap) = taking.strip_prefix("i take ")?.split_once(" from ")?;
            (Some(Taking { stones: stones.parse().ok()?, heap: heap.parse().ok()? }), heaps)
        }
        _ => return None,
    };
    let heaps = heaps.strip_prefix("heaps ")?.split(' ').map(|heap| heap.parse().ok());
    let heaps: Vec<_> = heaps.collect::<Option<_>>()?;
    let names_a_heap = machine_took.is_none_or(|taking| taking.heap < heaps.len());
    names_a_heap.then_some(Turn { machine_took, heaps, winner })
}

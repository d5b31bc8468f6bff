//! A wrong output in the terms of Nim: the position, the move, and why it will not do.

use super::{Sample, move_in};
use crate::design::{Contract, LONGEST_LATENCY, Latency};
use crate::interface::Port;
use crate::nim::rules::{self, Flaw};
use crate::nim::{Decision, Move, Output, Rules, Token, nim_sum};
use crate::trace::state;

/// More would bury the message.
const MOST_HEAPS_SHOWN: usize = 32;

pub fn listed(heaps: &[u64]) -> String {
    match heaps.len() {
        0 => "a pass without rows".into(),
        1..=MOST_HEAPS_SHOWN => state::list(heaps),
        count => format!("a position of {count} heaps"),
    }
}

/// Why `port` is wrong in the clock of the last token, in a line or two.
pub fn lesson(
    contract: &Contract,
    tokens: &[Token],
    sample: &Sample,
    expected: &Output,
    port: Port,
) -> Vec<String> {
    let heaps = contract.answered(tokens);
    let (position, sum) = (listed(&heaps), nim_sum(&heaps));
    let Some(said) = sample[port as usize] else {
        return vec![format!(
            "{} comes from an x: a register that was never set, an undriven wire, or an index \
             out of range",
            port.name()
        )];
    };
    match (port, expected.decision, move_in(sample)) {
        (Port::SumValid | Port::MoveValid, ..) => vec![strobe(contract, port)],
        (Port::Sum, ..) => vec![format!("the nim-sum of {position} is {sum}, and it says {said}")],
        (Port::DiffKnown, ..) => {
            vec!["diff_known must say whether there was an earlier sum since the last reset".into()]
        }
        (Port::Diff, ..) => {
            let earlier = sum ^ expected.diff.unwrap_or(0);
            vec![format!("diff must be the XOR of this sum, {sum}, and the one before, {earlier}")]
        }
        (Port::MoveFound, Some(Decision::NoMove), _) => {
            vec!["every heap is empty, and yet it finds a move".into()]
        }
        (Port::MoveFound, ..) if rules::is_lost(&heaps, contract.spec.rules()) => {
            vec![format!("from {position} it finds no move, but even a lost game is played on")]
        }
        (Port::MoveFound, ..) => vec![format!("from {position} it finds no move")],
        // Off the protocol, a certified core's move may be in a heap that an earlier pass left.
        (_, Some(Decision::Play(right)), Some(made))
            if matches!(rules::flaw(&heaps, Rules::Normal, right), None | Some(Flaw::Loses)) =>
        {
            wrong_move(&heaps, contract.spec.rules(), made, right)
        }
        _ => Vec::new(),
    }
}

fn strobe(contract: &Contract, port: Port) -> String {
    let separator = match (contract.spec.passes(), port) {
        (1, _) => "a separator",
        (_, Port::SumValid) => "the first pass's separator",
        _ => "the second pass's separator",
    };
    let when = match contract.latency {
        Latency::Fixed(0) => format!("in the very clock of {separator}"),
        Latency::Fixed(1) => format!("one clock after {separator}"),
        Latency::Fixed(clocks) => format!("{clocks} clocks after {separator}"),
        Latency::Any => format!("for one clock within {LONGEST_LATENCY} of {separator}"),
    };
    format!("{} must be high {when}, and in no other", port.name())
}

/// What is illegal about a move, if anything is.
pub fn illegality(heaps: &[u64], made: Move) -> Option<String> {
    let (position, Move { heap, size }) = (listed(heaps), made);
    Some(match rules::flaw(heaps, Rules::Normal, made)? {
        Flaw::NoSuchHeap => format!(
            "from {position} it moves in heap {heap}, but the last is heap {}",
            heaps.len() - 1
        ),
        Flaw::NotSmaller => format!(
            "from {position} it sets heap {heap} from {} to {size}, but a move must take stones",
            heaps[heap]
        ),
        Flaw::Loses => return None,
    })
}

fn wrong_move(heaps: &[u64], rules: Rules, made: Move, right: Move) -> Vec<String> {
    let taking = |Move { heap, size }| format!("{} from heap {heap}", heaps[heap] - size);
    let outcome = |played: Move| {
        let left = rules::after(heaps, played);
        match (rules::is_endgame(&left, rules), nim_sum(&left)) {
            (true, 0) => format!("{}, an even number of single stones", listed(&left)),
            (true, _) => format!("{}, an odd number of single stones", listed(&left)),
            (false, sum) => format!("{} with nim-sum {sum}", listed(&left)),
        }
    };
    let is_lost = rules::is_lost(heaps, rules);
    let better = match is_lost {
        true => format!("no move wins here, and the specified one takes {}", taking(right)),
        false => format!("taking {} leaves {}, and wins", taking(right), outcome(right)),
    };
    if let Some(illegal) = illegality(heaps, made) {
        return vec![illegal, better];
    }
    let took = format!("from {} it takes {}", listed(heaps), taking(made));
    match rules::flaw(heaps, rules, made) {
        Some(_) => {
            vec![format!("{took} and leaves {}, so its opponent wins", outcome(made)), better]
        }
        None if is_lost => vec![format!("{took}, which is legal"), better],
        None => vec![
            format!("{took}, which wins"),
            format!("the specified move is in the first heap that will do: {}", taking(right)),
        ],
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::design::Moves;
    use crate::spec::{Spec, Variant};

    #[test]
    fn a_move_in_a_heap_that_the_pass_never_sent_is_not_explained() {
        let contract =
            Contract::new(Spec::new(Variant::Boardstore, 3, 2).unwrap(), None, Moves::First);
        let expected =
            Output { decision: Some(Some(Move { heap: 1, size: 1 }).into()), ..Output::default() };
        let lines = |rows: &[u64]| {
            let tokens = Vec::from_iter(rows.iter().copied().map(Token::row).chain([Token::SEP]));
            lesson(&contract, &tokens, &[Some(0); Port::ALL.len()], &expected, Port::MoveSize).len()
        };
        assert_eq!([lines(&[]), lines(&[1]), lines(&[1, 0]), lines(&[1, 4])], [0, 0, 0, 2]);
    }
}

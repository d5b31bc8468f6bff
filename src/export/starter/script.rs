//! What the starter's testbench plays: a list of positions, in scenes that try every rule of the task.

use crate::check::Stream;
use crate::design::{Contract, Latency, Moves};
use crate::nim::{Decision, Kind, Move, Output, Token, rules};
use crate::spec::Spec;
use std::iter::repeat_n;

const ROWS: usize = 1024;
/// The fewest leave room for every scene.
const POSITIONS: (usize, usize) = (12, 64);

pub struct Script {
    /// The testbench's task calls, with a line for each position.
    pub calls: String,
    pub positions: usize,
    pub tokens: usize,
}

/// The empty board, and then those of a seeded stream, which aims at rare cases.
fn positions(spec: &Spec) -> Vec<Vec<u64>> {
    let heaps = Stream::rows_per_board(spec);
    let wanted = (ROWS / heaps).clamp(POSITIONS.0, POSITIONS.1);
    let tokens = Stream::new(spec, 1, 0).filter(|token| token.kind != Kind::Idle);
    let tokens = Vec::from_iter(tokens.take(8 * wanted * Stream::tokens_per_decision(spec)));
    let passes = tokens.split(|token| token.kind != Kind::Row).filter(|rows| rows.len() == heaps);
    let mut positions = vec![vec![0; heaps]];
    positions.extend(passes.map(|rows| rows.iter().map(|row| row.data).collect()));
    positions.dedup();
    positions.truncate(wanted);
    positions
}

/// The ways of playing `position`, each with the rule that it tries.
fn scenes(contract: &Contract, number: usize, position: &[u64]) -> Vec<(&'static str, Vec<Token>)> {
    let (spec, junk) = (&contract.spec, contract.spec.largest_heap());
    let (plain, row, reset) =
        (Vec::from_iter(spec.tokens_for(position)), Token::row(junk), Token::RESET);
    let after = |before: &[Token]| [before, &plain].concat();
    let around = |between: &[Token]| [&plain, between, &plain].concat();
    let mut with_idle = plain.clone();
    with_idle.insert(number % (position.len() + 1), Token::new(Kind::Idle, junk));
    let cut_short = [&plain[..position.len()], &[Token::new(Kind::ResetWithSep, 0)]].concat();
    let too_long = Vec::from_iter(repeat_n(row, position.len() + 1).chain([reset]));
    let mut scenes = vec![
        ("a plain position", plain.clone()),
        ("one position right after another", around(&[])),
        ("an idle clock", with_idle),
        ("a reset after a row", after(&[row, reset])),
        ("a reset that comes with a row", after(&[row, Token::new(Kind::ResetWithRow, junk)])),
        ("a reset that comes with a separator", after(&cut_short)),
        ("a reset right after a separator", around(&[reset])),
    ];
    if spec.makes_moves() {
        scenes.push(("a row too many, and then a reset", around(&too_long)));
        scenes.push(("a separator too many, and then a reset", around(&[Token::SEP, reset])));
    }
    scenes
}

impl Script {
    pub fn of(contract: &Contract) -> Self {
        let (positions, latency) = (positions(&contract.spec), contract.latency);
        let (mut oracle, mut played, mut lines) = (contract.oracle(), Vec::new(), Vec::new());
        for (number, position) in positions.iter().enumerate() {
            let mut scenes = scenes(contract, number, position);
            let (rule, scene) = scenes.swap_remove(number % scenes.len());
            let opening = contract.spec.opening().filter(|_| number == 0);
            let drain = repeat_n(Token::IDLE, latency.fixed().unwrap_or(0));
            let mut tokens = opening.into_iter().chain(scene).chain(drain).peekable();
            let mut calls = Vec::new();
            while let Some(token) = tokens.next() {
                played.push(token);
                let due = oracle.step(token);
                calls.extend(expectations(contract, &played, due));
                calls.push(call(token));
                let is_cut_off = tokens.peek().is_some_and(|next| next.resets());
                let is_asked = due.is_some_and(|due| !due.is_quiet());
                if latency == Latency::Any && is_asked && !is_cut_off {
                    calls.push("wait_for_answer;".into());
                }
            }
            let calls = super::wrapped(&calls.join(" "), "    ");
            lines.push(format!("    rule = \"{rule}\";\n{calls}"));
        }
        Self { calls: lines.join("\n"), positions: positions.len(), tokens: played.len() }
    }
}

fn call(token: Token) -> String {
    let data = literal(token.data);
    match token.kind {
        Kind::Row => format!("row({data});"),
        Kind::Idle => format!("idle({data});"),
        Kind::Sep => "sep;".into(),
        Kind::Reset => "reset;".into(),
        Kind::ResetWithRow => format!("reset_with_row({data});"),
        Kind::ResetWithSep => "reset_with_sep;".into(),
    }
}

/// A number without a size has 32 bits, and a sign.
fn literal(number: u64) -> String {
    if i32::try_from(number).is_ok() { number.to_string() } else { format!("64'd{number}") }
}

/// The calls that say what is `due` in the last clock of `played`.
fn expectations(contract: &Contract, played: &[Token], due: Option<Output>) -> Vec<String> {
    let Some(due) = due else { return vec!["anything;".into()] };
    let mut calls = Vec::from_iter(due.sum.map(|sum| format!("sum_is({});", literal(sum))));
    calls.extend(due.diff.map(|diff| format!("diff_is({});", literal(diff))));
    let moves = |decision| right_moves(contract, &contract.answered(played), decision);
    calls.extend(due.decision.into_iter().flat_map(moves));
    calls
}

fn right_moves(contract: &Contract, heaps: &[u64], decision: Decision) -> Vec<String> {
    let call = |Move { heap, size }| format!("may_set({heap},{});", literal(size));
    let rules = contract.spec.rules();
    match (decision, contract.moves) {
        (Decision::NoMove, _) => vec!["no_move;".into()],
        (Decision::Play(specified), Moves::First) => vec![call(specified)],
        (Decision::Play(_), Moves::Any) if rules::is_lost(heaps, rules) => vec!["any_move;".into()],
        (Decision::Play(_), Moves::Any) => rules::winning_moves(heaps, rules).map(call).collect(),
    }
}

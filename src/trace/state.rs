//! A core's registers, grouped as in the paper: the board is one list, and a stored move one value.

use crate::core::Simulation;
use crate::nim::{Move, Output};
use itertools::Itertools;
use serde::Serialize;

#[derive(derive_more::Display, Serialize)]
#[serde(untagged)]
pub enum Value {
    Word(u64),
    #[display("{}", list(_0))]
    List(Vec<u64>),
    #[display("{}", _0.map_or("-".into(), |Move { heap, size }| format!("{heap}:{size}")))]
    Move(Option<Move>),
}

pub fn list(words: &[u64]) -> String {
    words.iter().join(",")
}

/// Joins `x_0`, `x_1`, … into a list `x`, and `x_found`, `x_heap`, `x_size` into a move `x`.
pub fn grouped<'a>(simulation: &Simulation<'a>) -> Vec<(&'a str, Value)> {
    let mut state = Vec::new();
    let mut registers = simulation.registers();
    while let Some((name, word)) = registers.next() {
        match (name.rsplit_once('_'), state.last_mut()) {
            (Some((list, "0")), _) => state.push((list, Value::List(vec![word]))),
            (Some((list, _)), Some((last, Value::List(words)))) if list == *last => {
                words.push(word)
            }
            (Some((kept, "found")), _) => {
                let mut field = || registers.next().map_or(0, |(_, word)| word);
                let (heap, size) = (field() as usize, field());
                state.push((kept, Value::Move((word == 1).then_some(Move { heap, size }))));
            }
            _ => state.push((name, Value::Word(word))),
        }
    }
    state
}

/// The outputs that are valid in this clock.
pub fn outputs(output: &Output) -> String {
    let decision = output.decision.map(|decision| decision.to_string());
    let sum = output.sum.map(|sum| format!("sum {sum}"));
    let diff = output.diff.map(|diff| format!("diff {diff}"));
    [sum, diff, decision].into_iter().flatten().join(", ")
}

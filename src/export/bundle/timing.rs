//! A timing diagram in text, drawn from a simulation of the circuit.

use crate::core::Core;
use crate::game::positions::Limits;
use crate::interface::Port;
use crate::nim::{Kind, Token};
use std::iter::{once, repeat_n};

const POSITION: [u64; 3] = [3, 4, 6];
/// Only this many rows of a pass are drawn, and then its last row.
const ROWS_DRAWN: usize = POSITION.len();

/// What a signal shows in one column.
#[derive(Clone, Copy, PartialEq)]
enum Cell {
    Level(bool),
    /// `None` where the value means nothing.
    Value(Option<u64>),
    Clock,
    Gap,
}

impl Cell {
    const WIDTH: usize = 4;

    fn draw(self, before: Self) -> String {
        match (self, before) {
            (Self::Gap, _) => " .. ".into(),
            (Self::Clock, _) => "/‾\\_".into(),
            (Self::Level(true), Self::Level(false)) => "/‾‾‾".into(),
            (Self::Level(false), Self::Level(true)) => "\\___".into(),
            (Self::Level(high), _) => if high { "‾" } else { "_" }.repeat(Self::WIDTH),
            (Self::Value(Some(value)), _) => format!("<{value:>2}>"),
            (Self::Value(None), _) => "-".repeat(Self::WIDTH),
        }
    }
}

/// One decision after a reset, a line per port.
pub fn diagram(core: &Core) -> String {
    let (spec, interface) = (core.spec(), core.spec().interface());
    let heaps = POSITION.iter().take(Limits::of(spec).heaps);
    let position: Vec<_> = heaps.map(|&heap| heap.min(spec.largest_heap())).collect();
    let tokens = once(Token::RESET).chain(spec.tokens_for(&position));
    let inputs = [Port::Clk, Port::Reset, Port::Row, Port::Sep, Port::Data];
    let names: Vec<_> = inputs.into_iter().chain(interface.outputs()).map(Port::name).collect();

    let (mut simulation, mut columns, mut row) = (core.simulator(), Vec::new(), 0);
    for token in tokens.chain(repeat_n(Token::IDLE, spec.latency() + 1)) {
        let output = simulation.step(token).expect("the heaps fit");
        let is_row = token.kind == Kind::Row;
        row = if is_row { row + 1 } else { 0 };
        if row > ROWS_DRAWN && row < spec.rows_for(&position) {
            columns.extend((row == ROWS_DRAWN + 1).then(|| vec![Cell::Gap; names.len()]));
            continue;
        }
        let port = |port| match (port, interface.required(port, &output)) {
            (Port::SumValid | Port::MoveValid, strobe) => Cell::Level(strobe == Some(1)),
            (_, value) => Cell::Value(value),
        };
        let flags = [token.resets(), is_row, token.kind == Kind::Sep].map(Cell::Level);
        let inputs =
            once(Cell::Clock).chain(flags).chain([Cell::Value(is_row.then_some(token.data))]);
        columns.push(inputs.chain(interface.outputs().map(port)).collect());
    }

    let line = |(signal, name): (usize, &&str)| {
        let cells = || columns.iter().map(move |column| column[signal]);
        let befores = once(Cell::Gap).chain(cells());
        let wave: String = cells().zip(befores).map(|(cell, before)| cell.draw(before)).collect();
        format!("{name:11}{wave}")
    };
    Vec::from_iter(names.iter().enumerate().map(line)).join("\n")
}

//! An assignment: a module with ports and no logic, and a testbench. The testbench lists its
//! answers and works none out, so it gives no solution away.

use crate::check::Stream;
use crate::design::Moves;
use crate::error::{Error, Result};
use crate::interface::{Port, Width};
use crate::model::Model;
use crate::nim::rules;
use crate::nim::{Decision, Kind, Move, Rules, Token, nim_sum};
use crate::spec::Spec;
use crate::support::{files, template};
use crate::verify::explain::Terms;
use serde_json::json;
use std::path::{Path, PathBuf};

/// The testbench spells out every row.
const MOST_HEAPS: usize = 1024;
const ROWS: usize = 1024;
const POSITIONS: (usize, usize) = (8, 64);
const COLUMNS: usize = 100;

/// Writes both into `folder`, and returns their paths.
pub fn write(terms: &Terms, folder: &Path) -> Result<Vec<PathBuf>> {
    let (spec, name) = (&terms.spec, terms.spec.name());
    if Stream::rows_per_board(spec) > MOST_HEAPS {
        return Err(Error::Input(format!("--starter takes up to {MOST_HEAPS} heaps: lower --N")));
    }
    let [skeleton, testbench] = texts(terms);
    let texts = vec![(format!("{name}.v"), skeleton), (format!("{name}_tb.v"), testbench)];
    files::write_all(folder, texts)
}

/// The flags with which `prove` holds a module to `terms`.
pub fn flags(terms: &Terms) -> String {
    let (mut flags, latency) = (terms.spec.flags(), terms.interface.latency);
    if latency != terms.spec.latency() {
        flags += &format!(" --latency {latency}");
    }
    flags + if terms.moves == Moves::Any { " --move any" } else { "" }
}

fn wrapped(text: &str, indent: &str) -> String {
    let options = textwrap::Options::new(COLUMNS).initial_indent(indent).subsequent_indent(indent);
    textwrap::fill(text, options)
}

fn texts(terms: &Terms) -> [String; 2] {
    let Terms { spec, interface, .. } = terms;
    let last = interface.ports().last();
    let port = |port: Port| {
        let direction = if port.is_input() { "input" } else { "output" };
        let range = match port.width() {
            Width::Bit => "",
            Width::Heap => "[B-1:0]",
            Width::Index => "[$clog2(N+1)-1:0]",
        };
        let entry = format!("{}{}", port.name(), if Some(port) == last { "" } else { "," });
        json!({
            "name": port.name(),
            "declaration": format!("{direction:6} wire {range:17} {entry:11}"),
            "input": port.is_input(),
            "width": interface.width(port),
            "meaning": port.meaning(),
        })
    };
    let positions = positions(spec);
    let mut values = json!({
        "name": spec.name(),
        "flags": flags(terms),
        "timescale": spec.timescale_directive(),
        "bits": spec.bits(),
        "heaps": Stream::rows_per_board(spec),
        "latency": interface.latency,
        "passes": spec.passes(),
        "moves": spec.makes_moves(),
        "diffs": interface.has_diff,
        "misere": spec.rules() == Rules::Misere,
        "any": terms.moves == Moves::Any,
        "needs_reset": spec.needs_reset(),
        "ports": Vec::from_iter(interface.ports().map(port)),
        "positions": positions.len(),
        "script": wrapped(&script(terms, &positions), "    "),
    });
    let task = template::render(include_str!("task.txt.tera"), &values);
    values["task"] = wrapped(&task.trim().replace('\n', "\n\n"), "// ").replace(" \n", "\n").into();
    [include_str!("skeleton.v.tera"), include_str!("testbench.v.tera")]
        .map(|text| template::render(text, &values))
}

/// The empty board, and then those of a seeded stream, which aims at rare cases.
fn positions(spec: &Spec) -> Vec<Vec<u64>> {
    let heaps = Stream::rows_per_board(spec);
    let wanted = (ROWS / heaps).clamp(POSITIONS.0, POSITIONS.1);
    let tokens = Stream::new(spec, 1, 0).filter(|token| token.kind != Kind::Idle);
    let tokens = Vec::from_iter(tokens.take(4 * wanted * spec.passes() * (heaps + 1)));
    let passes = tokens.split(|token| token.kind != Kind::Row).filter(|rows| rows.len() == heaps);
    let mut positions = vec![vec![0; heaps]];
    positions.extend(passes.map(|rows| rows.iter().map(|row| row.data).collect()));
    positions.dedup();
    positions.truncate(wanted);
    positions
}

/// The tokens of one position. Now and then a reset cuts a pass short first, or a clock is idle.
fn tokens(spec: &Spec, number: usize, position: &[u64]) -> Vec<Token> {
    let (mut tokens, junk) = (Vec::from_iter(spec.tokens_for(position)), spec.largest_heap());
    if number % 5 == 4 {
        tokens.insert(number % (position.len() + 1), Token::new(Kind::Idle, junk));
    }
    match number % 7 {
        _ if number == 0 => spec.opening().into_iter().chain(tokens).collect(),
        6 => [Token::row(junk), Token::RESET].into_iter().chain(tokens).collect(),
        _ => tokens,
    }
}

/// The testbench's calls, with a line for each position.
fn script(terms: &Terms, positions: &[Vec<u64>]) -> String {
    let (mut model, mut lines) = (Model::new(&terms.spec), Vec::new());
    for (number, position) in positions.iter().enumerate() {
        let mut calls = Vec::new();
        for token in tokens(&terms.spec, number, position) {
            let output = model.step(token);
            calls.extend(output.sum.map(|sum| format!("sum_is({});", literal(sum))));
            calls.extend(output.diff.map(|diff| format!("diff_is({});", literal(diff))));
            calls.extend(output.decision.iter().flat_map(|&it| right_moves(terms, position, it)));
            calls.push(match token.kind {
                Kind::Row => format!("row({});", literal(token.data)),
                Kind::Idle => format!("idle({});", literal(token.data)),
                _ => format!("{token};"),
            });
        }
        lines.push(calls.join(" "));
    }
    lines.join("\n")
}

/// A number without a size has 32 bits, and a sign.
fn literal(number: u64) -> String {
    if i32::try_from(number).is_ok() { number.to_string() } else { format!("64'd{number}") }
}

fn right_moves(terms: &Terms, heaps: &[u64], decision: Decision) -> Vec<String> {
    let call = |Move { heap, size }| format!("may_set({heap},{});", literal(size));
    let (rules, sum) = (terms.spec.rules(), nim_sum(heaps));
    match (decision, terms.moves) {
        (Decision::NoMove, _) => vec!["no_move;".into()],
        (Decision::Play(specified), Moves::First) => vec![call(specified)],
        (Decision::Play(_), Moves::Any) if rules::is_lost(heaps, rules) => vec!["any_move;".into()],
        (Decision::Play(_), Moves::Any) => {
            // A lost position has nim-sum 0 or, at the end of a misère game, 1.
            let candidates = (0..heaps.len())
                .flat_map(|heap| [0, 1].map(|left| Move { heap, size: heaps[heap] ^ sum ^ left }));
            candidates.filter(|&made| rules::flaw(heaps, rules, made).is_none()).map(call).collect()
        }
    }
}

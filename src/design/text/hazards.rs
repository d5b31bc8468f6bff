//! Verilog that a simulator runs in one way, and synthesis builds in another.

use super::outline::{Direction, Module};
use super::process::{DECLARATORS, Names, Process, Trigger, declared};
use super::tokens::{Kind, Token};
use super::{DIFFERS, Remark};
use std::collections::{HashMap, HashSet};

pub fn of<'a>(module: &Module<'a>) -> Vec<Remark<'a>> {
    let mut remarks = Vec::from_iter(module.tokens.windows(3).filter_map(wording));
    remarks.extend(delay(module));
    remarks.extend(assignments_into_instances(module));
    for process in &module.processes {
        remarks.extend(missed_wakings(module, process));
        remarks.extend(races(module, process));
    }
    remarks.into_iter().map(|(token, cause)| (token, format!("{DIFFERS}: {cause}"))).collect()
}

pub fn case_pragma(pragma: &str) -> String {
    format!("{DIFFERS}: only synthesis obeys {pragma}")
}

fn has_digit(token: &Token, digits: &str) -> bool {
    token.kind == Kind::Number && token.text.contains(|digit| digits.contains(digit))
}

/// What is wrong with the middle token of three.
fn wording<'a>(three: &[Token<'a>]) -> Option<Remark<'a>> {
    let [before, token, after] = *three else { return None };
    let cause = if token.is("full_case parallel_case") && before.is("* ,") {
        format!("only synthesis obeys {}", token.text)
    } else if token.is("bind") {
        "synthesis ignores a bind".into()
    } else if token.is("=== !==") || token.is("$isunknown") {
        format!("{} tells x from 0 and 1, which hardware cannot", token.text)
    } else if has_digit(&token, "zZ") && after.is("; )") {
        "z is anything to a proof, unknown to Icarus, and 0 to Verilator".into()
    } else {
        return None;
    };
    Some((token, cause))
}

/// The first alone, since a designer who writes one writes many.
fn delay<'a>(module: &Module<'a>) -> Option<Remark<'a>> {
    // After a module's name, `#` brings its parameters.
    let is_delay = |pair: &&[Token]| {
        pair[1].is("#")
            && (pair[0].kind != Kind::Word || pair[0].is("assign wire begin else always"))
    };
    let pair = module.tokens.windows(2).find(is_delay)?;
    Some((pair[1], "synthesis and Verilator ignore this module's delays".into()))
}

fn assignments_into_instances<'a>(module: &Module<'a>) -> Vec<Remark<'a>> {
    let is_instance = |three: &&[Token]| three[2].is("(") && !three[0].is(".");
    let instances =
        Names::from_iter(module.tokens.windows(3).filter(is_instance).map(|it| it[1].text));
    let targets = module.processes.iter().flat_map(|it| it.blocking.iter().chain(&it.deferred));
    let inside =
        targets.filter(|it| instances.contains(it.text) && !module.functions.contains_key(it.text));
    inside
        .map(|&it| (it, format!("Yosys drops an assignment into the instance {}", it.text)))
        .collect()
}

/// The signals that `process` reads, itself or through the functions that it calls.
fn inputs<'a>(module: &Module<'a>, process: &Process<'a>) -> Names<'a> {
    let (mut names, mut pending) = (Names::new(), vec![process]);
    while let Some(reader) = pending.pop() {
        let new = reader.reads.iter().filter(|name| names.insert(name));
        pending.extend(new.filter_map(|name| module.functions.get(name)));
    }
    names.retain(|name| module.signals.contains(name) && !process.sets_at_once(name));
    names
}

fn missed_wakings<'a>(module: &Module<'a>, process: &Process<'a>) -> Option<Remark<'a>> {
    let (heard, fix) = match &process.trigger {
        Trigger::List(listed) => (listed, "the sensitivity list lacks it; write always_comb"),
        Trigger::Mentioned => (&process.reads, "only a function reads it; make it an argument"),
        Trigger::Edge | Trigger::Other => return None,
    };
    let inputs = inputs(module, process);
    let cause = match inputs.difference(heard).next() {
        Some(missed) => format!("this does not run again when {missed} changes, since {fix}"),
        None if inputs.is_empty() && process.first.is("always") && !module.has_macro_items => {
            "this block reads no signal, so it may never run; write always_comb".into()
        }
        None => return None,
    };
    Some((process.first, cause))
}

fn races<'a>(module: &Module<'a>, writer: &Process<'a>) -> Vec<Remark<'a>> {
    let is_read_elsewhere = |name: &str| {
        let reads =
            |other: &Process<'a>| !other.sets_at_once(name) && inputs(module, other).contains(name);
        let is_output = |(port, side): &(Token, _)| port.text == name && *side != Direction::Input;
        module.connected.contains(name)
            || module.ports.iter().any(is_output)
            || module.processes.iter().any(reads)
    };
    let mut seen = HashSet::new();
    let targets = writer.blocking.iter().filter(|_| matches!(writer.trigger, Trigger::Edge));
    let racing =
        targets.filter(|target| seen.insert(target.text) && is_read_elsewhere(target.text));
    let remark = |&target: &Token<'a>| {
        let cause = "races with what reads it on the same clock edge; write <=";
        (target, format!("the blocking assignment to {} {cause}", target.text))
    };
    racing.map(remark).collect()
}

/// The plainest case of two drivers, which Verilator would let pass. Yosys finds every case.
pub fn second_driver<'a>(module: &Module<'a>) -> Option<Remark<'a>> {
    if module.tokens.iter().any(|token| token.is("wand wor") || has_digit(token, "zZ")) {
        return None;
    }
    // By wire, each part of it that is driven, and the line; no part stands for the whole.
    let mut drivers: HashMap<&str, HashMap<Vec<&str>, usize>> = HashMap::new();
    module.driven.iter().filter(|side| side[0].kind == Kind::Word).find_map(|side| {
        let (wire, part) = (side[0], Vec::from_iter(side[1..].iter().map(|token| token.text)));
        let earlier = drivers.entry(wire.text).or_default();
        let clash = match part.is_empty() {
            true => earlier.values().min().copied(),
            false => earlier.get(&part).or(earlier.get(&Vec::new())).copied(),
        };
        earlier.insert(part, wire.line);
        let (name, line) = (wire.text, clash?);
        let fix = "assign it in one place";
        Some((
            wire,
            format!("the wire {name} has more than one driver, here and on line {line}: {fix}"),
        ))
    })
}

/// A loop that counts down to 0 with a counter that cannot go below it. Every tool would hang.
pub fn endless_loop<'a>(module: &Module<'a>) -> Option<Remark<'a>> {
    let tokens = module.tokens;
    let is_unsigned = |name: &str| {
        let declarations = (0..tokens.len()).filter(|&at| tokens[at].is(DECLARATORS));
        let own =
            declarations.filter(|&at| declared(&tokens[at..]).iter().any(|it| it.text == name));
        let own = Vec::from_iter(own);
        !own.is_empty()
            && own.iter().all(|&at| tokens[at].is("reg logic bit") && tokens[at + 1].is("["))
    };
    let can_leave = tokens.iter().any(|token| token.is("break disable return"));
    tokens.array_windows().filter(|_| !can_leave).find_map(|[before, name, test, zero, after]| {
        let is_condition = before.is(";") && test.is(">=") && zero.is("0") && after.is(";");
        let cause =
            "is unsigned, so it is never below 0 and this loop never ends: make it an integer";
        (is_condition && is_unsigned(name.text)).then(|| (*name, format!("{} {cause}", name.text)))
    })
}

//! An `always` block, a function or an assignment, by the names that it reads and writes.

use super::tokens::{Kind, Token, bracket_length, group_length, length_through};
use std::collections::BTreeSet;

pub type Names<'a> = BTreeSet<&'a str>;

/// What makes a simulator run a process.
pub enum Trigger<'a> {
    Edge,
    List(Names<'a>),
    /// `always @*`, and continuous assignments: the names in its own text.
    Mentioned,
    /// `always_comb` and the like, and what runs once or when called.
    Other,
}

pub struct Process<'a> {
    pub first: Token<'a>,
    pub trigger: Trigger<'a>,
    pub reads: Names<'a>,
    /// The targets of `=`, and those of `<=`.
    pub blocking: Vec<Token<'a>>,
    pub deferred: Vec<Token<'a>>,
}

pub const DECLARATORS: &str =
    "input output inout wire tri wand wor reg logic bit byte int integer genvar";

/// How many tokens the statement at the start takes.
pub fn statement_length(tokens: &[Token]) -> usize {
    let (mut at, mut open_ifs) = (0, 0);
    while let Some(token) = tokens.get(at) {
        let rest = &tokens[at..];
        if token.is("if for while repeat foreach @ #") {
            open_ifs += usize::from(token.is("if"));
            at += 1 + bracket_length(&rest[1..]);
        } else if token.is("( forever unique unique0 priority") {
            at += bracket_length(rest);
        } else {
            at += match token.is("begin case casex casez") {
                true => group_length(rest, block_nesting),
                false => length_through(rest, ";"),
            };
            let is_next = |at: usize, words| tokens.get(at).is_some_and(|next| next.is(words));
            at += 2 * usize::from(is_next(at, ":"));
            if open_ifs == 0 || !is_next(at, "else") {
                break;
            }
            (at, open_ifs) = (at + 1, open_ifs - 1);
        }
    }
    at.min(tokens.len())
}

pub fn block_nesting(token: &Token) -> isize {
    isize::from(token.is("begin case casex casez")) - isize::from(token.is("end endcase"))
}

/// The names in the declaration that `tokens` begin with. In a list of ports, that ends at the
/// next direction.
pub fn declared<'a>(tokens: &[Token<'a>]) -> Vec<Token<'a>> {
    let (mut names, mut at, mut in_value) = (Vec::new(), 1, false);
    let mut last_word = None;
    while let Some(&token) = tokens.get(at) {
        if token.is(", ; ) =") {
            names.extend(last_word.take());
            in_value = token.is("=");
        } else if token.kind == Kind::Word && !in_value {
            last_word = Some(token);
        }
        if token.is("; ) input output inout") {
            break;
        }
        at += bracket_length(&tokens[at..]);
    }
    names
}

/// Where the names that an assignment writes stand in `before`, which ends at its operator.
fn targets(before: &[Token]) -> Vec<usize> {
    let (mut found, mut braces, mut brackets) = (Vec::new(), 0, 0);
    for (at, token) in before.iter().enumerate().rev() {
        brackets += isize::from(token.is("]")) - isize::from(token.is("["));
        braces += isize::from(token.is("}")) - isize::from(token.is("{"));
        let is_member = token.is(".") || at > 0 && before[at - 1].is(".");
        if brackets == 0 && !is_member && !token.is("[") {
            found.extend((token.kind == Kind::Word).then_some(at));
            if braces <= 0 {
                break;
            }
        }
    }
    found
}

impl<'a> Process<'a> {
    /// From `always` to the end of its statement.
    pub fn always(tokens: &[Token<'a>]) -> Self {
        let events = match tokens {
            [_, at, rest @ ..] if at.is("@") => &rest[..bracket_length(rest)],
            _ => return Self::new(tokens[0], Trigger::Other, &tokens[1..]),
        };
        let trigger = match events.iter().find(|token| token.is("posedge negedge *")) {
            Some(star) if star.is("*") && events.len() <= 3 => Trigger::Mentioned,
            Some(edge) if !edge.is("*") => Trigger::Edge,
            _ => Trigger::List(events.iter().map(|token| token.text).collect()),
        };
        Self::new(tokens[0], trigger, &tokens[2 + events.len()..])
    }

    /// What `body` declares for itself is left out.
    pub fn new(first: Token<'a>, trigger: Trigger<'a>, body: &[Token<'a>]) -> Self {
        let (mut blocking, mut deferred, mut locals) = (Vec::new(), Vec::new(), Names::new());
        let (mut depth, mut in_value) = (0, false);
        for (at, token) in body.iter().enumerate() {
            depth += token.nesting();
            if token.is(DECLARATORS) {
                locals.extend(declared(&body[at..]).iter().map(|name| name.text));
            } else if token.is("= += -= |= &= ^= <<= >>= ++ --") {
                blocking.extend(targets(&body[..at]));
            } else if token.is("<=") && depth == 0 && !in_value {
                deferred.extend(targets(&body[..at]));
            }
            in_value = depth == 0 && token.is("= <=") || in_value && !token.is(";");
        }
        let written = BTreeSet::from_iter(blocking.iter().chain(&deferred).copied());
        let is_outer = |&at: &usize| !locals.contains(body[at].text);
        let is_read = |&at: &usize| {
            body[at].kind == Kind::Word
                && !written.contains(&at)
                && (at == 0 || !body[at - 1].is("."))
        };
        let reads = (0..body.len()).filter(is_read).filter(is_outer).map(|at| body[at].text);
        let [blocking, deferred] = [blocking, deferred]
            .map(|places| places.into_iter().filter(is_outer).map(|at| body[at]).collect());
        Self { first, trigger, reads: reads.collect(), blocking, deferred }
    }

    pub fn sets_at_once(&self, name: &str) -> bool {
        self.blocking.iter().any(|target| target.text == name)
    }
}

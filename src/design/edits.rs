//! Small edits to the copies that the tools read, each for something that one tool lacks.
//! All keep the line numbers. `docs/trust.md` lists them, since a proof trusts them.

use super::tokens::{self, Kind, Token, blank, bracket_length, group_length, length_through};
use crate::spec::is_keyword;

/// The SystemVerilog keywords that `text` declares as names, as a `.v` file may do with `bit`.
pub fn keywords_declared(text: &str) -> Vec<String> {
    let tokens = tokens::of(text, 0);
    let declarations = tokens.array_windows().filter(|[before, name, after]| {
        before.is("wire reg integer genvar input output inout parameter localparam ] ,")
            && is_keyword(name.text)
            && after.is("; , ) =")
    });
    declarations.map(|[_, name, _]| name.text.to_owned()).collect()
}

/// For every tool, since each is told that a design is SystemVerilog.
pub fn with_escaped(names: &[String], text: &str) -> String {
    let uses = tokens::of(text, 0).into_iter().filter(|token| token.kind == Kind::Word);
    let uses = uses.filter(|token| names.iter().any(|name| name == token.text));
    tokens::edited(text, uses.map(|token| (token.span(), format!("\\{} ", token.text))).collect())
}

/// For slang, which takes `initial r = 0;` and refuses `initial r <= 0;`.
pub fn with_blocking_initials(text: &str) -> String {
    let (tokens, mut edits) = (tokens::of(text, 0), Vec::new());
    let nesting = |token: &Token| isize::from(token.is("begin")) - isize::from(token.is("end"));
    for start in (0..tokens.len()).filter(|&at| tokens[at].is("initial")) {
        let (rest, mut depth, mut is_value) = (&tokens[start + 1..], 0, false);
        for (at, token) in rest.iter().enumerate() {
            depth += token.nesting() + nesting(token);
            let is_bracketed = depth > rest[..=at].iter().map(nesting).sum();
            if token.is("<=") && !is_bracketed && !is_value {
                edits.push((token.span(), " =".into()));
            }
            is_value = !token.is(";") && (is_value || token.is("= <=") && !is_bracketed);
            if depth <= 0 && token.is("; end") {
                break;
            }
        }
    }
    tokens::edited(text, edits)
}

/// For the simulators, which parse few concurrent assertions. These drive no signal.
pub fn without_properties(text: &str) -> String {
    let (tokens, mut edits, mut at) = (tokens::of(text, 0), Vec::new(), 0);
    while let Some(rest @ [first, second, ..]) = tokens.get(at..) {
        let labelled = if second.is(":") && first.kind == Kind::Word { 2 } else { 0 };
        let length = match &rest[labelled..] {
            [verb, property, claim @ ..]
                if verb.is("assert assume cover") && property.is("property") =>
            {
                let action = &claim[bracket_length(claim)..];
                rest.len() - action.len() + action_length(action)
            }
            _ if first.is("property sequence") => {
                let end = length_through(rest, "endproperty endsequence");
                end + if rest.get(end).is_some_and(|it| it.is(":")) { 2 } else { 0 }
            }
            _ => 0,
        };
        if let Some(last) = rest[..length.min(rest.len())].last() {
            let span = first.start..last.span().end;
            edits.push((span.clone(), blank(&text[span])));
        }
        at += length.max(1);
    }
    tokens::edited(text, edits)
}

/// The tokens of what an assertion does when it holds and when it fails.
fn action_length(tokens: &[Token]) -> usize {
    let is_else = |at: usize| tokens.get(at).is_some_and(|token| token.is("else"));
    let statement = |tokens: &[Token]| match tokens.first() {
        Some(first) if first.is("begin") => {
            group_length(tokens, |it| isize::from(it.is("begin")) - isize::from(it.is("end")))
        }
        _ => length_through(tokens, ";"),
    };
    let holds = if is_else(0) { 0 } else { statement(tokens) };
    if is_else(holds) { holds + 1 + statement(&tokens[holds + 1..]) } else { holds }
}

/// For Icarus: each combinational block also runs when `signal` goes from `x` to 1, but for those
/// on a line that `is_spared`. A variable has its initial value before any block waits for a change,
/// so a block would otherwise keep `x` until one of its inputs changes, which no hardware does.
pub fn also_waking_on(signal: &str, is_spared: impl Fn(usize) -> bool, text: &str) -> String {
    let tokens = tokens::of(text, 0);
    let edit = |at: usize| {
        let [always, sign, rest @ ..] = &tokens[at..] else { return None };
        if !always.is("always") || !sign.is("@") || is_spared(always.line) {
            return None;
        }
        let (after, text) = match &rest[..bracket_length(rest)] {
            [last @ star] | [_, star, last] if star.is("*") => {
                (last, format!(" if (!{signal}); else "))
            }
            [open, list @ ..]
                if open.is("(") && !list.iter().any(|it| it.is("posedge negedge edge")) =>
            {
                (open, format!("{signal} or "))
            }
            _ => return None,
        };
        Some((after.span().end..after.span().end, text))
    };
    tokens::edited(text, (0..tokens.len()).filter_map(edit).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_assignments_of_an_initial_block_become_blocking() {
        for (before, after) in [
            ("initial a <= b <= c; always d <= 1;", "initial a  = b <= c; always d <= 1;"),
            (
                "initial for (i = 0; i <= 3; i++) begin t[i <= 1] <= 0; u = v <= 1; end x <= 1;",
                "initial for (i = 0; i <= 3; i++) begin t[i <= 1]  = 0; u = v <= 1; end x <= 1;",
            ),
        ] {
            assert_eq!(with_blocking_initials(before), after);
        }
    }

    #[test]
    fn an_assertion_goes_with_its_label_and_actions_and_nothing_else_does() {
        let text = "wire a; ok: assert property (a |-> ##1 (b))\n else begin $error; end wire b;
                    property p; a; endproperty : p cover property (p); assert (a); wire c;";
        let edited = without_properties(text);
        let words = Vec::from_iter(edited.split_whitespace()).join(" ");
        assert_eq!((&*words, edited.lines().count()), ("wire a; wire b; assert (a); wire c;", 3));
    }
}

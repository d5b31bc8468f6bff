//! What a counterexample needs, beyond its last position. Each cause is taken out in turn, and is
//! named only if the fault goes with it.

use super::breaches;
use crate::design::{Contract, Latency};
use crate::nim::{Kind, Token};
use itertools::Itertools;

const STRAY_TOKEN: &str =
    "a row or separator too many must not spoil the answer that is on its way: ignore it";
const LATE_RESET: &str = "a reset must not cancel the answer to an earlier separator, as an \
                          asynchronous reset of the output registers does";

/// `tokens`, with `change` applied to each token and the number of its clock.
fn changed(tokens: &[Token], change: impl Fn(usize, Token) -> Token) -> Vec<Token> {
    tokens.iter().enumerate().map(|(clock, &token)| change(clock, token)).collect()
}

/// `fails` says whether the module fails in the same way on other tokens.
pub fn causes(
    contract: &Contract,
    tokens: &[Token],
    fails: impl Fn(&[Token]) -> bool,
) -> Vec<String> {
    let is_needed = |without: &[Token]| without != tokens && !fails(without);
    let spec = &contract.spec;
    // The separator that the last clock answers, and what came while the answer was on its way.
    let asked = contract.separator_of(tokens).filter(|&clock| tokens[clock].kind == Kind::Sep);
    let idle_from =
        |start: usize| changed(tokens, |clock, it| if clock < start { it } else { Token::IDLE });
    let meanwhile = asked.map_or(tokens.len(), |clock| clock + 1);
    let stray = breaches(spec, tokens).map(|(clock, _)| clock).find(|&clock| clock >= meanwhile);
    let reset = (meanwhile..tokens.len()).find(|&clock| tokens[clock].resets());
    let spoilers = [(stray, STRAY_TOKEN), (reset, LATE_RESET)];
    let spoiler = spoilers.iter().find(|(at, _)| at.is_some_and(|at| is_needed(&idle_from(at))));
    let mut lines = Vec::from_iter(spoiler.map(|&(_, rule)| rule.into()));

    let plain_reset =
        |kind| changed(tokens, move |_, it| if it.kind == kind { Token::RESET } else { it });
    let without_junk = |_, token: Token| match token.kind {
        Kind::Row | Kind::ResetWithRow => token,
        kind => Token::new(kind, 0),
    };
    let mut suspects = vec![
        ("a reset that comes with a row", plain_reset(Kind::ResetWithRow)),
        ("a reset that comes with a separator", plain_reset(Kind::ResetWithSep)),
        ("tok_data without tok_row", changed(tokens, without_junk)),
    ];
    if let Some(asked) = asked {
        let (history, rest) = tokens.split_at(asked);
        let busy = history.iter().filter(|token| token.kind != Kind::Idle);
        // With a sender that waits, leaving out an idle clock could leave the protocol.
        if contract.latency != Latency::Any {
            suspects.insert(0, ("an idle clock", busy.chain(rest).copied().collect()));
        }
        // The last position begins after a reset, or after the separator that ended the one before.
        let separators = history.iter().positions(|token| token.kind == Kind::Sep);
        let reset = history.iter().rposition(|token| token.resets());
        if let Some(end) = separators.rev().nth(spec.passes() - 1).max(reset) {
            let alone =
                spec.opening().into_iter().chain(tokens[end + 1..].iter().copied()).collect();
            match history[end].kind {
                Kind::Sep => suspects.push(("an earlier position", alone)),
                Kind::Reset => suspects.push(("the tokens up to the reset", alone)),
                // A reset with a row or a separator has been named more exactly.
                _ => {}
            }
        }
    }
    let needed = suspects.iter().filter(|it| is_needed(&it.1)).map(|it| it.0).join(" and ");
    lines.extend((!needed.is_empty()).then(|| format!("the fault needs {needed}")));
    lines
}

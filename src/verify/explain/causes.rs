//! What a counterexample needs, beyond its last position. Each cause is taken out in turn, and is
//! named only if the fault goes with it.

use super::Contract;
use crate::design::Latency;
use crate::nim::{Kind, Token};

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
    let (spec, mut lines) = (&contract.spec, Vec::new());
    // The separator that the last clock answers, and what came while the answer was on its way.
    let asked = contract.separator_of(tokens).filter(|&clock| tokens[clock].kind == Kind::Sep);
    let idle_from =
        |start: usize| changed(tokens, |clock, it| if clock < start { it } else { Token::IDLE });
    let meanwhile = asked.map_or(tokens.len(), |clock| clock + 1);
    let stray = contract.breaches(tokens).find(|&clock| clock >= meanwhile);
    let reset = (meanwhile..tokens.len()).find(|&clock| tokens[clock].resets());
    if stray.is_some_and(|clock| is_needed(&idle_from(clock))) {
        lines.push(
            "a row or separator too many must not spoil the answer that is on its way: ignore it"
                .into(),
        );
    } else if reset.is_some_and(|clock| is_needed(&idle_from(clock))) {
        lines.push(
            "a reset must not cancel the answer to an earlier separator, as an asynchronous reset \
             of the output registers does"
                .into(),
        );
    }

    let plain_reset =
        |kind| changed(tokens, move |_, it| if it.kind == kind { Token::RESET } else { it });
    let mut suspects = vec![
        ("a reset that comes with a row", plain_reset(Kind::ResetWithRow)),
        ("a reset that comes with a separator", plain_reset(Kind::ResetWithSep)),
        (
            "tok_data without tok_row",
            changed(tokens, |_, it| {
                if matches!(it.kind, Kind::Row | Kind::ResetWithRow) {
                    it
                } else {
                    Token::new(it.kind, 0)
                }
            }),
        ),
    ];
    if let Some(asked) = asked {
        let (history, rest) = tokens.split_at(asked);
        let busy = history.iter().filter(|token| token.kind != Kind::Idle);
        // With a sender that waits, leaving out an idle clock could leave the protocol.
        if contract.latency != Latency::Any {
            suspects.insert(0, ("an idle clock", busy.chain(rest).copied().collect()));
        }
        let ends =
            (0..asked).rev().filter(|&at| history[at].kind == Kind::Sep || history[at].resets());
        let mut ends = ends
            .enumerate()
            .filter(|&(later, at)| later + 1 >= spec.passes() || history[at].resets());
        if let Some((_, end)) = ends.next() {
            let alone = spec.opening().into_iter().chain(tokens[end + 1..].iter().copied());
            let cause = if history[end].resets() {
                "the tokens up to the reset"
            } else {
                "an earlier position"
            };
            // A reset with a row or a separator has been named more exactly.
            let is_plain = matches!(history[end].kind, Kind::Sep | Kind::Reset);
            suspects.extend(is_plain.then(|| (cause, alone.collect())));
        }
    }
    let needed =
        Vec::from_iter(suspects.iter().filter(|(_, without)| is_needed(without)).map(|it| it.0));
    lines.extend((!needed.is_empty()).then(|| format!("the fault needs {}", needed.join(" and "))));
    lines
}

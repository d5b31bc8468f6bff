use super::protocol::Breach;
use super::{Oracle, Protocol};
use crate::nim::Token;
use crate::spec::{Spec, Variant};

fn tokens(text: &str) -> impl Iterator<Item = Token> {
    text.split(' ').map(|token| token.parse().unwrap())
}

#[test]
fn a_breach_is_named_and_lasts_until_a_reset() {
    let spec = Spec::new(Variant::Replay, 3, 2).unwrap();
    for (stream, breach) in [
        ("1 idle:7 2 sep 1 2 sep 3 4 sep 3", None),
        ("1 sep 1 2 sep", Some(Breach::Short { rows: 1, heaps: 2 })),
        ("1 2 3", Some(Breach::Long { heaps: 2 })),
        ("1 2 sep 1 3", Some(Breach::Changed { heap: 1, first: 2 })),
        ("0 2 sep 2 0", Some(Breach::Changed { heap: 0, first: 0 })),
        ("1 0 sep 1 0 sep 0 2 sep 0 0", Some(Breach::Changed { heap: 1, first: 2 })),
        ("1 2 3 reset+row:1 4 5 sep 4 5", None),
    ] {
        let mut protocol = Protocol::new(&spec);
        tokens(stream).for_each(|token| protocol.step(token));
        assert_eq!(protocol.breach(), breach, "{stream}");
    }
}

#[test]
fn a_reset_does_not_cancel_a_result_in_the_pipeline() {
    let mut oracle = Oracle::on_protocol(&Spec::new(Variant::Witness, 3, 1).unwrap(), 2);
    let sums =
        tokens("5 sep reset 6 reset+sep idle idle idle").map(|t| oracle.step(t).map(|o| o.sum));
    let quiet = Some(None);
    assert_eq!(
        Vec::from_iter(sums),
        [quiet, quiet, quiet, Some(Some(5)), quiet, quiet, None, quiet]
    );
}

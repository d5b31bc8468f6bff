//! The gates of Yosys's unsigned operators. A word is its bits, the least significant first.

use super::aig::{Aig, Lit};
use std::iter::{repeat, zip};

/// Zero-extended, without end.
fn widened(word: &[Lit]) -> impl Iterator<Item = Lit> {
    word.iter().copied().chain(repeat(Lit::FALSE))
}

/// The `width` bits that a cell of this kind makes of its ports A, B and S; `None` for another kind.
pub fn apply(aig: &mut Aig, kind: &str, [a, b, s]: [&[Lit]; 3], width: usize) -> Option<Vec<Lit>> {
    let pairs = || zip(widened(a), widened(b)).take(width);
    let word = match kind {
        "$pos" => widened(a).take(width).collect(),
        "$not" => widened(a).take(width).map(|a| !a).collect(),
        "$and" => pairs().map(|(a, b)| aig.and(a, b)).collect(),
        "$or" => pairs().map(|(a, b)| aig.or(a, b)).collect(),
        "$xor" => pairs().map(|(a, b)| aig.xor(a, b)).collect(),
        "$mux" => pairs().map(|(a, b)| aig.mux(s[0], b, a)).collect(),
        "$add" => sum(aig, pairs(), Lit::FALSE),
        "$sub" => sum(aig, pairs().map(|(a, b)| (a, !b)), Lit::TRUE),
        "$shl" => shifted(aig, a, b, width, usize::checked_sub),
        "$shr" => shifted(aig, a, b, width, usize::checked_add),
        _ => vec![test(aig, kind, a, b)?],
    };
    Some(widened(&word).take(width).collect())
}

fn test(aig: &mut Aig, kind: &str, a: &[Lit], b: &[Lit]) -> Option<Lit> {
    Some(match kind {
        "$reduce_and" => aig.all(a),
        "$reduce_or" | "$reduce_bool" => differ(aig, a, &[]),
        "$logic_not" => !differ(aig, a, &[]),
        "$logic_and" | "$logic_or" => {
            let (a, b) = (differ(aig, a, &[]), differ(aig, b, &[]));
            if kind == "$logic_and" { aig.and(a, b) } else { aig.or(a, b) }
        }
        "$eq" => !differ(aig, a, b),
        "$ne" => differ(aig, a, b),
        "$lt" => less(aig, a, b),
        "$le" => !less(aig, b, a),
        "$gt" => less(aig, b, a),
        "$ge" => !less(aig, a, b),
        _ => return None,
    })
}

fn side_by_side(a: &[Lit], b: &[Lit]) -> impl Iterator<Item = (Lit, Lit)> {
    zip(widened(a), widened(b)).take(a.len().max(b.len()))
}

/// A chain from bit 0, so the N comparisons of a priority encoder share their gates.
fn differ(aig: &mut Aig, a: &[Lit], b: &[Lit]) -> Lit {
    side_by_side(a, b).fold(Lit::FALSE, |so_far, (a, b)| {
        let differs = aig.xor(a, b);
        aig.or(so_far, differs)
    })
}

fn less(aig: &mut Aig, a: &[Lit], b: &[Lit]) -> Lit {
    side_by_side(a, b).fold(Lit::FALSE, |so_far, (a, b)| majority(aig, !a, b, so_far))
}

fn majority(aig: &mut Aig, a: Lit, b: Lit, c: Lit) -> Lit {
    let (both, either) = (aig.and(a, b), aig.or(a, b));
    let passed = aig.and(either, c);
    aig.or(both, passed)
}

fn sum(aig: &mut Aig, pairs: impl Iterator<Item = (Lit, Lit)>, mut carry: Lit) -> Vec<Lit> {
    let add = |(a, b)| {
        let half = aig.xor(a, b);
        let bit = aig.xor(half, carry);
        carry = majority(aig, a, b, carry);
        bit
    };
    pairs.map(add).collect()
}

/// `source` says which bit lands on a place, given the distance.
fn shifted(
    aig: &mut Aig,
    word: &[Lit],
    distance: &[Lit],
    width: usize,
    source: fn(usize, usize) -> Option<usize>,
) -> Vec<Lit> {
    let mut word = Vec::from_iter(widened(word).take(width.max(word.len())));
    for (power, &is_set) in zip(0.., distance).filter(|&(_, &bit)| bit != Lit::FALSE) {
        let moved = |at| word.get(source(at, 1_usize.checked_shl(power)?)?).copied();
        let bit = |at| aig.mux(is_set, moved(at).unwrap_or(Lit::FALSE), word[at]);
        word = (0..word.len()).map(bit).collect();
    }
    word
}

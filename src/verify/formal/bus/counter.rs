//! Help with the count of heaps, which PDR alone would learn one number at a time. A mistake here
//! costs only time.

use crate::interface::Port;
use crate::verify::formal::kernel::bus::BusHarness;
use crate::verify::formal::kernel::{Aig, Lit};
use std::iter::zip;

/// The count may skip ahead from this many heaps, which is clear of any pipeline.
const MARGIN: usize = 3;

fn is_below(aig: &mut Aig, bits: &[Lit], number: usize) -> Lit {
    bits.iter().enumerate().fold(Lit::FALSE, |lower, (place, &bit)| match number >> place & 1 {
        1 => aig.or(!bit, lower),
        _ => aig.and(!bit, lower),
    })
}

fn equals(aig: &mut Aig, bits: &[(Lit, usize)], number: usize) -> Lit {
    let agrees =
        |(place, (bit, _)): (usize, &(Lit, usize))| bit.negated_if(number >> place & 1 == 0);
    aig.all(&Vec::from_iter(bits.iter().enumerate().map(agrees)))
}

/// Lets a run skip the middle of a position, and conjectures that from the first reset on, the
/// wrapper counts as the properties do. `None` for a wrapper whose registers have other names.
pub fn abstract_count(harness: &mut BusHarness, heaps: usize) -> Option<Vec<Lit>> {
    let BusHarness { aig, buses, registers: [wrapper, properties], .. } = harness;
    let (_, ours) = properties.iter().find(|(name, _)| name.ends_with("position.rows"))?;
    let (ours, theirs, &(full, _)) =
        (ours.clone(), wrapper.get("rows")?.clone(), wrapper.get("full")?.first()?);
    let [row, reset] = [Port::Row, Port::Reset].map(|port| buses[port.name()][0]);

    let was_reset = aig.register(Lit::FALSE);
    let is_known = aig.or(was_reset.value, buses["starts_ready"][0]);
    let will_be_known = aig.or(is_known, reset);
    aig.drive(was_reset, will_be_known);
    let (is_full, is_at_margin) = (equals(aig, &ours, heaps), equals(aig, &ours, MARGIN));
    let landing = Vec::from_iter(ours.iter().map(|_| aig.input()));
    let [is_behind, is_inside] = [MARGIN, heaps].map(|count| is_below(aig, &landing, count));
    let may_skip = aig.all(&[is_at_margin, row, !reset, !is_behind, is_inside]);
    let pairs = zip(&theirs, &ours).map(|(a, b)| (a.0, b.0)).chain([(full, is_full)]);
    let agree = |(a, b)| {
        let differ = aig.xor(a, b);
        !aig.and(is_known, differ)
    };
    let conjectures = pairs.map(agree).collect();

    for counter in [ours, theirs].iter().filter(|_| heaps > 2 * MARGIN) {
        harness.allow_shortcut(may_skip, counter, &landing);
    }
    Some(conjectures)
}

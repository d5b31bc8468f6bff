//! Conjectures about a core's registers, drawn from simulation. None counts until it is proved.

use super::aig::{Aig, Lit};
use super::explore::Samples;
use super::harness::Harness;
use super::hints::{Group, Hint, Suggestions};
use super::module::Instance;
use std::collections::BTreeSet;
use std::iter::zip;

/// The sampled clocks on which a group's condition is high, each with its lanes.
struct Evidence(Vec<(usize, u64)>);

impl Evidence {
    /// Whether two signals are always opposite here, or always equal; `None` if neither.
    fn opposite(&self, difference: impl Fn(usize) -> u64) -> Option<bool> {
        let &(clock, lanes) = self.0.first()?;
        let opposite = difference(clock) & lanes != 0;
        let expected = |lanes| if opposite { lanes } else { 0 };
        let steady = |&(clock, lanes): &(usize, u64)| difference(clock) & lanes == expected(lanes);
        self.0.iter().all(steady).then_some(opposite)
    }
}

/// The signals that a [`Miner`] needs samples of.
pub fn probes(harness: &Harness, hints: &[(Hint, Suggestions)]) -> Vec<Lit> {
    let groups = hints.iter().flat_map(|(_, suggestions)| &suggestions.groups);
    let hinted = groups.flat_map(|group| group.holds.iter().chain([&group.when]));
    let probes = hinted.chain(&harness.core.registers).chain(&harness.core.shallow_gates);
    let premises = [Lit::TRUE, !harness.bit("recovering")];
    Vec::from_iter(probes.copied().chain(premises).collect::<BTreeSet<_>>())
}

pub struct Miner<'a> {
    hints: &'a [(Hint, Suggestions)],
    samples: &'a Samples,
    /// Nothing is claimed of clocks on which this is low.
    pub premise: Lit,
    /// Earlier conjectures that were not proved.
    pub doubted: BTreeSet<Lit>,
}

/// Signals that say "whenever this condition is high, this signal equals that value".
#[derive(Default)]
struct Equalities {
    with_constants: Vec<Lit>,
    with_values: Vec<Lit>,
    /// The groups that some signal equals a value of.
    fruitful_groups: usize,
}

impl<'a> Miner<'a> {
    pub fn new(hints: &'a [(Hint, Suggestions)], samples: &'a Samples) -> Self {
        Self { hints, samples, premise: Lit::TRUE, doubted: BTreeSet::new() }
    }

    /// Signals that may add up to an inductive invariant.
    pub fn conjectures(&self, aig: &mut Aig, core: &Instance) -> BTreeSet<Lit> {
        let mut conjectures = BTreeSet::new();
        for (hint, Suggestions { copies, groups, lemmas }) in self.hints {
            let found = self.equalities(aig, &core.registers, groups);
            if *hint == Hint::Stream {
                conjectures.extend(self.equalities(aig, &core.shallow_gates, groups).with_values);
            } else if 2 * found.fruitful_groups < *copies {
                // The core does not keep its state this way.
                continue;
            }
            conjectures
                .extend(lemmas.iter().chain(&found.with_constants).chain(&found.with_values));
        }
        conjectures.remove(&Lit::TRUE);
        conjectures
    }

    fn equalities(&self, aig: &mut Aig, signals: &[Lit], groups: &[Group]) -> Equalities {
        let sampled = |signals: &[Lit]| -> Vec<_> {
            signals.iter().map(|signal| (*signal, &self.samples[signal])).collect()
        };
        let (signals, mut found) = (sampled(signals), Equalities::default());
        for group in groups {
            let when = aig.and(self.premise, group.when);
            let lanes = zip(&self.samples[&self.premise], &self.samples[&group.when]);
            let clocks = lanes.map(|(premise, when)| premise & when).enumerate();
            let evidence = Evidence(clocks.filter(|&(_, lanes)| lanes != 0).collect());
            let (values, before) = (sampled(&group.holds), found.with_values.len());
            for &(signal, contents) in &signals {
                let mut equals = |value| {
                    let differs = aig.xor(signal, value);
                    !aig.and(when, differs)
                };
                // A signal that was never seen to change equals every value that was not either.
                // That is only worth saying once it has turned out to be no constant.
                if let Some(high) = evidence.opposite(|clock| contents[clock]) {
                    let constant = equals(Lit::constant(high));
                    if !self.doubted.contains(&constant) {
                        found.with_constants.push(constant);
                        continue;
                    }
                }
                for &(value, held) in &values {
                    if let Some(opposite) = evidence.opposite(|clock| contents[clock] ^ held[clock])
                    {
                        found.with_values.push(equals(value.negated_if(opposite)));
                    }
                }
            }
            found.fruitful_groups += usize::from(found.with_values.len() > before);
        }
        found
    }
}

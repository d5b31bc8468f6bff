//! Conjectures about a core's registers, drawn from simulation. None counts until it is proved.

use super::explore::Samples;
use super::hints::{Group, Hint, Suggestions};
use super::shallow;
use crate::verify::formal::kernel::{Aig, Harness, Lit, Module};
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

/// The signals that conjectures may speak of.
pub struct Vocabulary {
    registers: Vec<Lit>,
    shallow_gates: Vec<Lit>,
    hints: Vec<(Hint, Vec<Suggestions>)>,
}

impl Vocabulary {
    pub fn new(core: &Module, harness: &Harness, hints: Vec<(Hint, Vec<Suggestions>)>) -> Self {
        let shallow_gates = shallow::gates(core, &harness.core);
        Self { registers: harness.core.registers.clone(), shallow_gates, hints }
    }

    /// The signals that a [`Miner`] needs samples of.
    pub fn probes(&self, harness: &Harness) -> Vec<Lit> {
        let groups = self.hints.iter().flat_map(|(_, copies)| copies).flat_map(|it| &it.groups);
        let hinted = groups.flat_map(|group| group.holds.iter().chain([&group.when]));
        let probes = hinted.chain(&self.registers).chain(&self.shallow_gates);
        let premises = [Lit::TRUE, !harness.bit("recovering")];
        Vec::from_iter(probes.copied().chain(premises).collect::<BTreeSet<_>>())
    }
}

#[derive(Default)]
pub struct Conjectures {
    general: Vec<Lit>,
    by_heap: Vec<Vec<Lit>>,
}

impl Conjectures {
    /// Sets to be proved one by one. A stored heap rests on the general conjectures but seldom on
    /// another heap, and the solver's time grows with the cube of the heaps that it sees at once.
    pub fn batches(&self, heaps_at_once: usize) -> Vec<BTreeSet<Lit>> {
        let batch = |heaps: &[Vec<Lit>]| {
            let all = self.general.iter().chain(heaps.iter().flatten());
            all.copied().filter(|&conjecture| conjecture != Lit::TRUE).collect()
        };
        match self.by_heap.is_empty() {
            true => vec![batch(&[])],
            false => self.by_heap.chunks(heaps_at_once).map(batch).collect(),
        }
    }
}

/// A signal, with its samples.
type Sampled<'a> = (Lit, &'a [u64]);

pub struct Miner<'a> {
    vocabulary: &'a Vocabulary,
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
    pub fn new(vocabulary: &'a Vocabulary, samples: &'a Samples) -> Self {
        Self { vocabulary, samples, premise: Lit::TRUE, doubted: BTreeSet::new() }
    }

    /// Signals that may add up to an inductive invariant.
    pub fn conjectures(&self, aig: &mut Aig) -> Conjectures {
        let Vocabulary { registers, shallow_gates, hints } = self.vocabulary;
        let (registers, shallow_gates) = (self.sampled(registers), self.sampled(shallow_gates));
        let mut conjectures = Conjectures::default();
        for (hint, copies) in hints {
            let (mut by_copy, mut fruitful_groups) = (Vec::new(), 0);
            for Suggestions { groups, lemmas } in copies {
                let mut found = self.equalities(aig, &registers, groups);
                if *hint == Hint::Stream {
                    let of_gates = self.equalities(aig, &shallow_gates, groups);
                    found.with_values.extend(of_gates.with_values);
                }
                fruitful_groups += found.fruitful_groups;
                by_copy.push([lemmas.clone(), found.with_constants, found.with_values].concat());
            }
            match hint {
                // The core does not keep its state this way.
                _ if !matches!(hint, Hint::Stream | Hint::Timer)
                    && 2 * fruitful_groups < copies.len() => {}
                Hint::Board => conjectures.by_heap = by_copy,
                _ => conjectures.general.extend(by_copy.concat()),
            }
        }
        conjectures
    }

    fn sampled(&self, signals: &[Lit]) -> Vec<Sampled<'a>> {
        signals.iter().map(|signal| (*signal, &self.samples[signal][..])).collect()
    }

    fn equalities(&self, aig: &mut Aig, signals: &[Sampled], groups: &[Group]) -> Equalities {
        let mut found = Equalities::default();
        for group in groups {
            let when = aig.and(self.premise, group.when);
            let lanes = zip(&self.samples[&self.premise], &self.samples[&group.when]);
            let clocks = lanes.map(|(premise, when)| premise & when).enumerate();
            let evidence = Evidence(clocks.filter(|&(_, lanes)| lanes != 0).collect());
            let (values, before) = (self.sampled(&group.holds), found.with_values.len());
            for &(signal, contents) in signals {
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

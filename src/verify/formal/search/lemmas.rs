//! Conjectures about a core's registers, drawn from simulation. None counts until it is proved.

use super::explore::Samples;
use super::hints::{Group, Hint, Suggestions};
use super::shallow;
use crate::verify::formal::kernel::{Aig, Harness, Lit, Module};
use std::collections::{BTreeSet, HashMap};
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
    /// Each about a few stored heaps, or a few witnesses.
    parts: Vec<Vec<Lit>>,
}

/// How much goes into one part.
const HEAPS_AT_ONCE: usize = 32;
const WITNESS_CONJECTURES_AT_ONCE: usize = 2000;

impl Conjectures {
    /// Sets to be proved one by one. A part rests on the general conjectures but seldom on another
    /// part, and the solver's time grows with the cube of what it sees at once.
    pub fn batches(&self, all_at_once: bool) -> Vec<BTreeSet<Lit>> {
        let batch = |parts: &[Vec<Lit>]| {
            let all = self.general.iter().chain(parts.iter().flatten());
            all.copied().filter(|&conjecture| conjecture != Lit::TRUE).collect()
        };
        match all_at_once || self.parts.is_empty() {
            true => vec![batch(&self.parts)],
            false => self.parts.chunks(1).map(batch).collect(),
        }
    }
}

/// More general conjectures than this would take the solver minutes.
const MOST_GENERAL: usize = 10_000;

/// A signal seldom changes if it has one of its values in fewer than one of this many samples.
const RARE: usize = 32;

/// A signal, with its samples.
type Sampled<'a> = (Lit, &'a [u64]);

pub struct Miner<'a> {
    vocabulary: &'a Vocabulary,
    samples: &'a Samples,
    /// Nothing is claimed of clocks on which this is low.
    pub premise: Lit,
    /// What the first attempt proved, once there has been one. All else is then in doubt, whether
    /// it failed or was left out.
    pub proved: Option<BTreeSet<Lit>>,
    /// There were too many conjectures, so it leaves out those that are implied or unlikely.
    is_sparing: bool,
}

/// Signals that say "whenever this condition is high, this signal equals that value".
#[derive(Default)]
struct Equalities {
    with_constants: Vec<Lit>,
    with_values: Vec<Lit>,
    /// The groups that some signal equals a value of.
    fruitful_groups: usize,
}

/// For a signal and a value, the conditions under which they are conjectured to be equal.
type Claimed = HashMap<[Lit; 2], Vec<Lit>>;

impl<'a> Miner<'a> {
    pub fn new(vocabulary: &'a Vocabulary, samples: &'a Samples) -> Self {
        Self { vocabulary, samples, premise: Lit::TRUE, proved: None, is_sparing: false }
    }

    /// Signals that may add up to an inductive invariant.
    pub fn conjectures(&mut self, aig: &mut Aig) -> Conjectures {
        let conjectures = self.mine(aig);
        if self.is_sparing || conjectures.general.len() <= MOST_GENERAL {
            return conjectures;
        }
        self.is_sparing = true;
        self.mine(aig)
    }

    fn mine(&self, aig: &mut Aig) -> Conjectures {
        let Vocabulary { registers, shallow_gates, hints } = self.vocabulary;
        let (registers, shallow_gates) = (self.sampled(registers), self.sampled(shallow_gates));
        let (mut conjectures, mut claimed) = (Conjectures::default(), Claimed::new());
        for (hint, copies) in hints {
            let (mut by_copy, mut fruitful_groups, before) = (Vec::new(), 0, claimed.clone());
            for Suggestions { groups, lemmas } in copies {
                let mut found = self.equalities(aig, &registers, groups, &mut claimed);
                if *hint == Hint::Stream {
                    let of_gates = self.equalities(aig, &shallow_gates, groups, &mut claimed);
                    found.with_values.extend(of_gates.with_values);
                }
                fruitful_groups += found.fruitful_groups;
                by_copy.push([lemmas.clone(), found.with_constants, found.with_values].concat());
            }
            let size: usize = by_copy.iter().map(Vec::len).sum();
            match hint {
                // The core does not keep its state this way.
                _ if !matches!(hint, Hint::Stream | Hint::Timer)
                    && 2 * fruitful_groups < copies.len() =>
                {
                    claimed = before
                }
                Hint::Board => {
                    conjectures.parts.extend(by_copy.chunks(HEAPS_AT_ONCE).map(<[_]>::concat))
                }
                Hint::Witness if size > WITNESS_CONJECTURES_AT_ONCE => {
                    let copies = (copies.len() * WITNESS_CONJECTURES_AT_ONCE).div_ceil(size);
                    conjectures.parts.extend(by_copy.chunks(copies).map(<[_]>::concat));
                }
                _ => conjectures.general.extend(by_copy.concat()),
            }
        }
        conjectures
    }

    fn sampled(&self, signals: &[Lit]) -> Vec<Sampled<'a>> {
        signals.iter().map(|signal| (*signal, &self.samples[signal][..])).collect()
    }

    /// A signal that seldom changes is constant under many conditions by mere chance, and each false
    /// conjecture costs the solver far more than a true one. So those wait for a second attempt.
    fn is_chance(&self, contents: &[u64]) -> bool {
        let all = contents.len() * u64::BITS as usize;
        let ones: usize = contents.iter().map(|lanes| lanes.count_ones() as usize).sum();
        self.is_sparing && self.proved.is_none() && (1..all / RARE).contains(&ones.min(all - ones))
    }

    /// Whether `wider` was high on every sampled clock on which `narrower` was.
    fn is_implied(&self, wider: Lit, narrower: Lit) -> bool {
        zip(&self.samples[&wider], &self.samples[&narrower])
            .all(|(wide, narrow)| narrow & !wide == 0)
    }

    /// The solver's time grows with the square of the conjectures. So a sparing miner leaves out any that
    /// is `claimed` under a wider condition already, unless that one is in doubt.
    fn equalities(
        &self,
        aig: &mut Aig,
        signals: &[Sampled],
        groups: &[Group],
        claimed: &mut Claimed,
    ) -> Equalities {
        let mut found = Equalities::default();
        for group in groups {
            let when = aig.and(self.premise, group.when);
            let lanes = zip(&self.samples[&self.premise], &self.samples[&group.when]);
            let clocks = lanes.map(|(premise, when)| premise & when).enumerate();
            let evidence = Evidence(clocks.filter(|&(_, lanes)| lanes != 0).collect());
            let (values, mut is_fruitful, mut is_wider) =
                (self.sampled(&group.holds), false, HashMap::new());
            // Adds the conjecture to `list` if it is new, and says whether it is in doubt.
            let mut offer = |signal, value, list: &mut Vec<Lit>| {
                let conditions = claimed.entry([signal, value]).or_default();
                let mut covers = |wide| {
                    *is_wider.entry(wide).or_insert_with(|| self.is_implied(wide, group.when))
                };
                if conditions.iter().any(|&wide| covers(wide)) {
                    return false;
                }
                let differs = aig.xor(signal, value);
                let conjecture = !aig.and(when, differs);
                let is_doubted =
                    self.proved.as_ref().is_some_and(|proved| !proved.contains(&conjecture));
                conditions.extend((self.is_sparing && !is_doubted).then_some(group.when));
                list.push(conjecture);
                is_doubted
            };
            for &(signal, contents) in signals {
                // A signal that was never seen to change equals every value that was not either.
                // That is only worth saying once it has turned out to be no constant.
                let constant = evidence.opposite(|clock| contents[clock]).map(Lit::constant);
                if constant.is_some() && self.is_chance(contents) {
                    continue;
                }
                if constant.is_some_and(|level| !offer(signal, level, &mut found.with_constants)) {
                    continue;
                }
                for &(value, held) in &values {
                    if let Some(opposite) = evidence.opposite(|clock| contents[clock] ^ held[clock])
                    {
                        offer(signal, value.negated_if(opposite), &mut found.with_values);
                        is_fruitful = true;
                    }
                }
            }
            found.fruitful_groups += usize::from(is_fruitful);
        }
        found
    }
}

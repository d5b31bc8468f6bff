//! Conjectures about a core's registers, drawn from simulation. One that is proved is a lemma.

use super::explore::Samples;
use super::hints::{Group, Hint, Suggestions};
use crate::verify::formal::kernel::{Aig, Harness, Lit, Module};
use itertools::Itertools;
use std::collections::{BTreeSet, HashMap};
use std::iter::zip;

/// A gate that reads no input, and at most this many registers, is state in another form.
const MOST_REGISTERS_READ: usize = 16;
/// How much goes into one part of the conjectures.
const HEAPS_AT_ONCE: usize = 32;
const WITNESS_CONJECTURES_AT_ONCE: usize = 2000;
/// More general conjectures than this would take the solver minutes, so they are thinned out.
const MOST_GENERAL: usize = 10_000;
/// A signal seldom changes if it has one of its values in fewer than one of this many samples.
const RARE: usize = 32;

/// The signals that conjectures may speak of.
pub struct Vocabulary {
    registers: Vec<Lit>,
    shallow_gates: Vec<Lit>,
    hints: Vec<(Hint, Vec<Suggestions>)>,
}

impl Vocabulary {
    pub fn new(core: &Module, harness: &Harness, hints: Vec<(Hint, Vec<Suggestions>)>) -> Self {
        let reads = core.registers_read();
        let gates = core.logic.gates().iter().map(|(gate, _)| gate.node());
        let shallow = gates.filter(|&gate| reads[gate].is_some_and(|it| it <= MOST_REGISTERS_READ));
        let shallow_gates = shallow.map(|gate| harness.core.nodes[gate]).collect();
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
    pub general: Vec<Lit>,
    /// Each about a few stored heaps, or a few witnesses. A part rests on the general conjectures,
    /// but seldom on another part.
    pub parts: Vec<Vec<Lit>>,
}

/// "Whenever `when` is high, `signal` equals `value`."
#[derive(Clone, Copy)]
struct Equality {
    when: Lit,
    is_special: bool,
    signal: Lit,
    value: Lit,
}

/// By signal and value, the conditions under which they are equal.
type Conditions = HashMap<[Lit; 2], Vec<Lit>>;

pub struct Miner<'a> {
    vocabulary: &'a Vocabulary,
    samples: &'a Samples,
    /// Nothing is claimed of clocks on which this is low.
    premise: Lit,
    /// The equalities of the last attempt, each with the gate that states it.
    offered: Vec<(Equality, Lit)>,
    /// In a second attempt, those that the first proved. All others are then in doubt.
    proved: Option<Conditions>,
}

impl<'a> Miner<'a> {
    pub fn new(vocabulary: &'a Vocabulary, samples: &'a Samples) -> Self {
        Self { vocabulary, samples, premise: Lit::TRUE, offered: Vec::new(), proved: None }
    }

    /// Signals that may add up to an inductive invariant, on the clocks on which `premise` is high.
    /// A second attempt is given the `lemmas` that the first one proved.
    pub fn conjectures(
        &mut self,
        aig: &mut Aig,
        premise: Lit,
        lemmas: Option<&BTreeSet<Lit>>,
    ) -> Conjectures {
        self.premise = premise;
        self.proved = lemmas.map(|lemmas| {
            let proved = self.offered.iter().filter(|(_, gate)| lemmas.contains(gate));
            proved.map(|(it, _)| ([it.signal, it.value], it.when)).into_group_map()
        });
        let mine =
            |(hint, copies): &'a (Hint, Vec<_>)| Some((*hint, copies, self.mine(*hint, copies)?));
        let mut found = Vec::from_iter(self.vocabulary.hints.iter().filter_map(mine));
        let general =
            found.iter().filter(|(hint, ..)| !matches!(hint, Hint::Board | Hint::Witness));
        if general.flat_map(|(.., by_copy)| by_copy).map(Vec::len).sum::<usize>() > MOST_GENERAL {
            self.thin_out(found.iter_mut().flat_map(|(.., by_copy)| by_copy));
        }

        self.offered.clear();
        let mut state = |equality: Equality| {
            let differs = aig.xor(equality.signal, equality.value);
            let gate = !aig.all(&[premise, equality.when, differs]);
            self.offered.push((equality, gate));
            gate
        };
        let mut conjectures = Conjectures::default();
        for (hint, copies, by_copy) in found {
            let by_copy = Vec::from_iter(zip(copies, by_copy).map(|(copy, equalities)| {
                [copy.lemmas.clone(), equalities.into_iter().map(&mut state).collect()].concat()
            }));
            let size: usize = by_copy.iter().map(Vec::len).sum();
            let copies_at_once = match hint {
                Hint::Board => HEAPS_AT_ONCE,
                Hint::Witness => (copies.len() * WITNESS_CONJECTURES_AT_ONCE).div_ceil(size),
                _ => {
                    conjectures.general.extend(by_copy.concat());
                    continue;
                }
            };
            conjectures.parts.extend(by_copy.chunks(copies_at_once).map(<[_]>::concat));
        }
        conjectures
    }

    /// The equalities for each copy of `hint`. `None` if the core does not keep its state that way.
    fn mine(&self, hint: Hint, copies: &[Suggestions]) -> Option<Vec<Vec<Equality>>> {
        let Vocabulary { registers, shallow_gates, .. } = self.vocabulary;
        let [registers, gates] = [registers, shallow_gates].map(|signals| self.sampled(signals));
        let is_varying = |equality: &Equality| !equality.value.is_constant();
        let (mut by_copy, mut fruitful_groups) = (vec![Vec::new(); copies.len()], 0);
        for (copy, all) in zip(copies, &mut by_copy) {
            for group in &copy.groups {
                let found = self.observe(&registers, group);
                fruitful_groups += usize::from(found.iter().any(is_varying));
                all.extend(found);
                if hint == Hint::Stream {
                    all.extend(self.observe(&gates, group).into_iter().filter(is_varying));
                }
            }
        }
        let fits =
            matches!(hint, Hint::Stream | Hint::Timer) || 2 * fruitful_groups >= copies.len();
        fits.then_some(by_copy)
    }

    fn sampled(&self, signals: &[Lit]) -> Vec<(Lit, &[u64])> {
        signals.iter().map(|signal| (*signal, &self.samples[signal][..])).collect()
    }

    /// What each of `signals` equalled in every sample in which the group's condition was high.
    fn observe(&self, signals: &[(Lit, &[u64])], group: &Group) -> Vec<Equality> {
        let &Group { when, is_special, ref holds } = group;
        let lanes = zip(&self.samples[&self.premise], &self.samples[&when]).map(|(a, b)| a & b);
        let mut clocks = Vec::from_iter(lanes.enumerate().filter(|&(_, lanes)| lanes != 0));
        // Most signals are alike on the first clocks, so a difference shows sooner in any other order.
        fastrand::Rng::with_seed(0).shuffle(&mut clocks);
        let (values, mut found) = (self.sampled(holds), Vec::new());
        for &(signal, own) in signals {
            let equality = |value| Equality { when, is_special, signal, value };
            if let Some(level) = steady_level(&clocks, |clock| own[clock]) {
                let constant = equality(Lit::constant(level));
                found.push(constant);
                // It equals every value that never changed either. That is only worth saying once
                // it has turned out to be no constant.
                if !self.is_in_doubt(constant) {
                    continue;
                }
            }
            found.extend(values.iter().filter_map(|&(value, held)| {
                let is_opposite = steady_level(&clocks, |clock| own[clock] ^ held[clock])?;
                Some(equality(value.negated_if(is_opposite)))
            }));
        }
        found
    }

    /// Whether `known` has it already, under a condition that was high whenever its own was.
    fn is_implied(&self, it: Equality, known: &Conditions) -> bool {
        known.get(&[it.signal, it.value]).into_iter().flatten().any(|wider| {
            zip(&self.samples[wider], &self.samples[&it.when]).all(|(wide, own)| own & !wide == 0)
        })
    }

    fn is_in_doubt(&self, equality: Equality) -> bool {
        self.proved.as_ref().is_some_and(|proved| !self.is_implied(equality, proved))
    }

    /// Leaves out each equality that an earlier one implies, unless the earlier one is in doubt.
    /// A first attempt also leaves out that a seldom changing signal is constant in some special
    /// case. That is often chance, and a false conjecture costs far more than a true one.
    fn thin_out<'e>(&self, lists: impl Iterator<Item = &'e mut Vec<Equality>>) {
        let seldom_changes = |(_, samples): &(&Lit, &Vec<u64>)| {
            let all = samples.len() * u64::BITS as usize;
            let ones: usize = samples.iter().map(|lanes| lanes.count_ones() as usize).sum();
            (1..all / RARE).contains(&ones.min(all - ones))
        };
        let rare: HashMap<_, _> = self.samples.iter().filter(seldom_changes).collect();
        let is_chance = |it: &Equality| {
            it.is_special && it.value.is_constant() && rare.contains_key(&it.signal)
        };
        let mut kept = Conditions::new();
        let mut keep = |&it: &Equality| {
            if self.proved.is_none() && is_chance(&it) || self.is_implied(it, &kept) {
                return false;
            }
            if !self.is_in_doubt(it) {
                kept.entry([it.signal, it.value]).or_default().push(it.when);
            }
            true
        };
        lists.for_each(|list| list.retain(&mut keep));
    }
}

/// The level that `signal` has in the given lanes of all these clocks, if it has only one.
fn steady_level(clocks: &[(usize, u64)], signal: impl Fn(usize) -> u64) -> Option<bool> {
    let &(clock, lanes) = clocks.first()?;
    let is_high = signal(clock) & lanes != 0;
    let level = u64::from(is_high).wrapping_neg();
    clocks.iter().all(|&(clock, lanes)| (signal(clock) ^ level) & lanes == 0).then_some(is_high)
}

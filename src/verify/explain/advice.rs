//! The flags under which a failing module would do better, as far as some of its runs show.

use super::{Sample, Terms};
use crate::design::Moves;
use crate::interface::Port;
use crate::nim::{Rules, Token};
use crate::spec::PowerUp;
use std::fmt;
use std::iter::zip;

/// A run must be well longer than this, or a late strobe would never be missed.
const LONGEST_LATENCY: usize = 8;

/// One run of a module.
#[derive(Clone)]
pub struct Trace {
    pub tokens: Vec<Token>,
    pub samples: Vec<Sample>,
    /// Its registers began with other contents than power-up gives.
    pub is_scrambled: bool,
}

pub struct Advice {
    pub flags: String,
    /// Whether they mend every port, and not only the one that failed.
    pub is_enough: bool,
}

impl Trace {
    fn before_breach(&self, terms: &Terms) -> Self {
        let clocks = terms.breaches(&self.tokens).next().unwrap_or(self.tokens.len());
        Self {
            tokens: self.tokens[..clocks].into(),
            samples: self.samples[..clocks].into(),
            ..*self
        }
    }

    fn meets(&self, terms: &Terms, ports: &[Port]) -> bool {
        let unready = self.is_scrambled.then(|| {
            let spec = terms.spec.clone().with_power_up(PowerUp::Reset);
            Terms::on_protocol(spec, terms.interface.latency, terms.moves)
        });
        let expected = unready.as_ref().unwrap_or(terms).expected(&self.tokens, &self.samples);
        zip(expected, &self.samples).all(|(expected, sample)| {
            let read = |port: Port| sample[port as usize];
            expected.is_none_or(|it| terms.interface.first_difference(ports, &it, read).is_none())
        })
    }
}

/// Other terms with the flags that choose them, the fewest flags first.
fn alternatives(given: &Terms) -> Vec<(Vec<String>, Terms)> {
    let (spec, latency) = (&given.spec, given.interface.latency);
    let other_rules = if spec.rules() == Rules::Normal { Rules::Misere } else { Rules::Normal };
    let mut found = Vec::new();
    for other_latency in (0..=LONGEST_LATENCY).filter(|&it| it != latency).chain([latency]) {
        for [reset, any, rules] in (0..8).map(|set| [1, 2, 4].map(|flag| set & flag != 0)) {
            let flags = [
                (other_latency != latency).then(|| format!("--latency {other_latency}")),
                reset.then(|| "--power-up reset".into()),
                any.then(|| "--move any".into()),
                rules.then(|| format!("--rules {other_rules}")),
            ];
            let spec =
                spec.clone().with_power_up(if reset { PowerUp::Reset } else { spec.power_up() });
            let chosen = if rules { other_rules } else { spec.rules() };
            let Ok(spec) = spec.with_rules(chosen) else { continue };
            let moves = if any { Moves::Any } else { given.moves };
            let flags = Vec::from_iter(flags.into_iter().flatten());
            found.push((flags, Terms::on_protocol(spec, other_latency, moves)));
        }
    }
    found.sort_by_key(|(flags, _)| flags.len());
    found
}

impl Advice {
    /// For a module that gets `port` wrong in one of `traces`, some of which begin with a reset.
    pub fn seek(terms: &Terms, traces: &[Trace], port: Port) -> Option<Self> {
        let alternatives = alternatives(terms);
        let mending = |traces: &[Trace], ports: &[Port], is_enough| {
            let mends = |terms| traces.iter().all(|trace| trace.meets(terms, ports));
            let (flags, _) = alternatives.iter().find(|(_, terms)| mends(terms))?;
            (!flags.is_empty()).then(|| Self { flags: flags.join(" "), is_enough })
        };
        // Half a move is right for no reason worth telling.
        let so_far = || (port < Port::MoveHeap).then(|| &Port::ALL[..=port as usize]);
        let on_protocol = || Vec::from_iter(traces.iter().map(|trace| trace.before_breach(terms)));
        mending(traces, &Port::ALL, true).or_else(|| mending(&on_protocol(), so_far()?, false))
    }
}

impl fmt::Display for Advice {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&match self.is_enough {
            true => format!("try {}: with that it passes in simulation", self.flags),
            false => format!(
                "try {}: that mends this fault in simulation, and leaves another",
                self.flags
            ),
        })
    }
}

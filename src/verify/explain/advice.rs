//! The flags under which a failing module would do better, as far as some of its runs show.

use super::{Trace, breaches, with_pauses};
use crate::check::Stream;
use crate::design::{Contract, LONGEST_LATENCY, Latency, Moves};
use crate::interface::Port;
use crate::nim::{Rules, Token};
use crate::spec::PowerUp;
use itertools::iproduct;

/// In each of the runs that advice is drawn from.
const DECISIONS: usize = 50;

#[derive(derive_more::Display)]
#[display("try {flags}: {effect}")]
pub struct Advice {
    pub flags: String,
    effect: &'static str,
}

impl Trace {
    fn before_breach(&self, contract: &Contract) -> Self {
        let mut trace = self.clone();
        breaches(&contract.spec, &self.tokens).for_each(|(clock, _)| trace.samples.truncate(clock));
        trace
    }

    fn meets(&self, contract: &Contract, ports: &[Port]) -> bool {
        let mut contract = contract.clone();
        if self.is_scrambled {
            contract.spec = contract.spec.with_power_up(PowerUp::Reset);
        }
        contract.mismatch(self, ports).is_none()
    }
}

/// Other contracts, with the flags that choose them, the fewest flags first.
fn alternatives(given: &Contract) -> Vec<(Vec<String>, Contract)> {
    let (spec, latency) = (&given.spec, given.latency);
    let other_rules = if spec.rules() == Rules::Normal { Rules::Misere } else { Rules::Normal };
    let mut found = Vec::new();
    // A fixed latency comes first, since it is the stronger promise.
    for other_latency in (0..=LONGEST_LATENCY).map(Latency::Fixed).chain([Latency::Any]) {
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
            found.push((flags, Contract::new(spec, Some(other_latency), moves)));
        }
    }
    found.sort_by_key(|(flags, other)| (flags.len(), other.latency != latency));
    found
}

impl Advice {
    /// For a module that gets `port` wrong in one of `traces`. `simulate` gives its run on other
    /// streams, each of about `most_tokens` at most.
    pub fn seek(
        contract: &Contract,
        mut traces: Vec<Trace>,
        port: Port,
        most_tokens: usize,
        simulate: impl Fn(Vec<Token>) -> Option<Trace>,
    ) -> Option<Self> {
        // `--power-up reset` excuses a run that has no reset, so the failures are tried after one.
        let after_reset = |trace: &Trace| simulate([&[Token::RESET], &trace.tokens[..]].concat());
        traces.extend(traces.iter().map(after_reset).collect::<Option<Vec<_>>>()?);
        let decision = Stream::tokens_per_decision(&contract.spec);
        let length = (DECISIONS * decision).min(most_tokens).max(4 * decision);
        // A first reset may help the module, and so may a pause after each separator.
        for (number, (reset, pause)) in
            (0..).zip(iproduct!([None, Some(Token::RESET)], [0, LONGEST_LATENCY]))
        {
            let stream = Stream::new(&contract.spec, 1, number).take(length);
            traces.push(simulate(with_pauses(reset.into_iter().chain(stream), pause).collect())?);
        }
        let alternatives = alternatives(contract);
        let mending = |traces: &[Trace], ports: &[Port], effect| {
            let mends = |contract| traces.iter().all(|trace| trace.meets(contract, ports));
            let (flags, _) = alternatives.iter().find(|(_, contract)| mends(contract))?;
            (!flags.is_empty()).then(|| Self { flags: flags.join(" "), effect })
        };
        // Flags that mend only one of a move's two ports do so by chance, and are not suggested.
        let so_far = || (port < Port::MoveHeap).then(|| &Port::ALL[..=port as usize]);
        let on_protocol =
            || Vec::from_iter(traces.iter().map(|trace| trace.before_breach(contract)));
        let in_part = "that mends this fault in simulation, and leaves another";
        mending(&traces, &Port::ALL, "with that it passes in simulation")
            .or_else(|| mending(&on_protocol(), so_far()?, in_part))
    }
}

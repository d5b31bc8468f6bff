//! Simulating the gates of a harness.
//!
//! A busy clock evaluates every gate. A quiet one is event-driven: it evaluates only the gates whose
//! operands have changed. While the same row comes again and again, that is little but the counters.

use crate::verify::formal::kernel::{Aig, Lit};
use std::mem::replace;

/// Ends a list of fanouts.
const END: u32 = u32::MAX;
/// Following one change to one gate takes about as long as evaluating this many gates in a row.
const EVENT_COST: usize = 8;
/// A busy clock is likely to be followed by others, so this many are evaluated in full.
const BUSY_CLOCKS: usize = 4;

/// Sixty-four runs of a circuit at once. Each is a lane: one bit of every word.
pub struct Simulation<'a> {
    aig: &'a Aig,
    /// By node.
    values: Vec<u64>,
    /// Each node's fanout, as a linked list of pins. The cells are the gates and then the latches,
    /// and cell k reads its operands on pins 2k and 2k + 1.
    first_pin: Vec<u32>,
    next_pin: Vec<u32>,
    /// The inputs and latches that have changed since the last clock.
    changed: Vec<Lit>,
    /// A bit for each cell that is still to be evaluated on this clock.
    stale: Vec<u64>,
    busy_clocks: usize,
    /// Latches with the values that they take on the next clock edge.
    loads: Vec<(Lit, u64)>,
}

impl<'a> Simulation<'a> {
    pub fn new(aig: &'a Aig) -> Self {
        let of_gates = aig.gates().iter().flat_map(|&(_, operands)| operands);
        let pins = of_gates.chain(aig.latches().iter().flat_map(|&(_, next)| [next, Lit::TRUE]));
        let mut first_pin = vec![END; aig.size()];
        let link = |(operand, pin): (Lit, u32)| replace(&mut first_pin[operand.node()], pin);
        let next_pin = Vec::from_iter(pins.zip(0..).map(link));
        let (values, stale) = (vec![0; aig.size()], vec![0; aig.size().div_ceil(64)]);
        let (changed, loads) = Default::default();
        Self { aig, values, first_pin, next_pin, changed, stale, busy_clocks: 1, loads }
    }

    pub fn get(&self, lit: Lit) -> u64 {
        self.values[lit.node()] ^ u64::from(lit.is_negated()).wrapping_neg()
    }

    /// The number on a bus of up to 64 bits, in the first lane.
    pub fn number(&self, bus: &[Lit]) -> u64 {
        self.number_in(0, bus)
    }

    pub fn number_in(&self, lane: u32, bus: &[Lit]) -> u64 {
        bus.iter().rfold(0, |number, &bit| number << 1 | self.get(bit) >> lane & 1)
    }

    pub fn set(&mut self, input: Lit, lanes: u64) {
        if replace(&mut self.values[input.node()], lanes) != lanes {
            self.changed.push(input);
        }
    }

    /// Enters the next clock with the inputs as they are set, and computes all its signals.
    pub fn step(&mut self) {
        while let Some((latch, lanes)) = self.loads.pop() {
            self.set(latch, lanes);
        }
        if self.busy_clocks == 0 && self.follow_changes().is_none() {
            self.stale.fill(0);
            self.busy_clocks = BUSY_CLOCKS;
        }
        if self.busy_clocks > 0 {
            self.busy_clocks -= 1;
            self.changed.clear();
            for &(gate, [a, b]) in self.aig.gates() {
                self.values[gate.node()] = self.get(a) & self.get(b);
            }
            let loads = self.aig.latches().iter().map(|&(latch, next)| (latch, self.get(next)));
            self.loads = loads.collect();
        }
    }

    /// Gives up, with `None`, once it has taken as long as evaluating every gate would.
    fn follow_changes(&mut self) -> Option<()> {
        let (gates, mut events_left) = (self.aig.gates(), self.aig.size() / EVENT_COST);
        let mut wake_fanout = |this: &mut Self, node: Lit| {
            let mut pin = this.first_pin[node.node()];
            while pin != END {
                events_left = events_left.checked_sub(1)?;
                this.stale[pin as usize / 128] |= 1 << (pin / 2 % 64);
                pin = this.next_pin[pin as usize];
            }
            Some(())
        };
        while let Some(node) = self.changed.pop() {
            wake_fanout(self, node)?;
        }
        // A gate is read only by later cells, so one pass settles them all.
        for word in 0..self.stale.len() {
            while self.stale[word] != 0 {
                let cell = 64 * word + self.stale[word].trailing_zeros() as usize;
                self.stale[word] &= self.stale[word] - 1;
                let Some(&(gate, [a, b])) = gates.get(cell) else {
                    let (latch, next) = self.aig.latches()[cell - gates.len()];
                    self.loads.push((latch, self.get(next)));
                    continue;
                };
                let lanes = self.get(a) & self.get(b);
                if replace(&mut self.values[gate.node()], lanes) != lanes {
                    wake_fanout(self, gate)?;
                }
            }
        }
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A wide circuit of random gates, whose inputs change on a few clocks in a row and then rest.
    #[test]
    fn quiet_clocks_give_the_same_values_as_busy_ones() {
        let (mut rng, mut aig) = (fastrand::Rng::with_seed(1), Aig::default());
        for _ in 0..100 {
            let (register, mut signals) = (aig.register(Lit::constant(rng.bool())), aig.bus(2));
            signals.push(register.value);
            for _ in 0..12 {
                let [a, b] = [(); 2].map(|()| rng.choice(&signals).unwrap().negated_if(rng.bool()));
                signals.push(aig.and(a, b));
            }
            aig.drive(register, signals[14]);
        }
        let (mut adaptive, mut full, mut quiet) = (Simulation::new(&aig), Simulation::new(&aig), 0);
        for clock in 0..500 {
            for _ in 0..if clock % 25 == 0 { 200 } else { clock % 2 } {
                let (&input, lanes) = (rng.choice(aig.inputs()).unwrap(), rng.u64(..));
                adaptive.set(input, lanes);
                full.set(input, lanes);
            }
            let was_quiet = adaptive.busy_clocks == 0;
            full.busy_clocks = 1;
            adaptive.step();
            full.step();
            quiet += usize::from(was_quiet && adaptive.busy_clocks == 0);
            assert_eq!(adaptive.values, full.values, "on clock {clock}");
        }
        assert!((25..490).contains(&quiet), "{quiet} clocks were quiet");
    }
}

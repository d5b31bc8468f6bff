//! One wrong gate.

use crate::netlist::{Gate, Net, Netlist};
use fastrand::Rng;
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Slip {
    StuckLow,
    StuckHigh,
    /// AND for OR, OR for AND, or a wire for NOT.
    WrongGate,
    /// This operand is left out.
    Dropped(usize),
    /// This operand comes from another net.
    Crossed(usize, Net),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Fault {
    gate: Net,
    slip: Slip,
}

/// A crossed wire comes from at most this many nets away, as a slip in an index would.
const REACH: usize = 8;

impl Fault {
    /// Faults that each change a gate which an output or a register depends on. Some repeat.
    pub fn random(netlist: &Netlist, seed: u64) -> impl Iterator<Item = Self> {
        let (live, mut rng) = (netlist.live(), Rng::with_seed(seed));
        let nets: Vec<Net> = netlist.nets().filter(|net| live[net.index()]).collect();
        let draw = move || {
            let at = rng.usize(..nets.len());
            let operands = netlist.gate(nets[at]).operands();
            let which = rng.choice(0..operands.len())?;
            let slip = match rng.u8(..5) {
                0 => Slip::StuckLow,
                1 => Slip::StuckHigh,
                2 => Slip::WrongGate,
                3 => Slip::Dropped(which),
                _ => {
                    let near = nets.binary_search(&operands[which]).ok()?;
                    let other = rng.usize(near.saturating_sub(REACH)..at.min(near + REACH));
                    Slip::Crossed(which, nets[other])
                }
            };
            let fault = Self { gate: nets[at], slip };
            let differs = |gate: &Gate| match (gate, netlist.gate(fault.gate)) {
                // With one operand, AND and OR are both a wire.
                (Gate::And(new), Gate::Or(old)) | (Gate::Or(new), Gate::And(old)) => {
                    new != old || new.len() > 1
                }
                (new, old) => new != old,
            };
            differs(&fault.wrong_gate(netlist)).then_some(fault)
        };
        std::iter::repeat_with(draw).flatten()
    }

    fn wrong_gate(self, netlist: &Netlist) -> Gate {
        let right = netlist.gate(self.gate);
        let mut operands = right.operands().to_vec();
        match self.slip {
            Slip::StuckLow => return Gate::Or([].into()),
            Slip::StuckHigh => return Gate::And([].into()),
            Slip::WrongGate if matches!(right, Gate::And(_)) => return Gate::Or(operands.into()),
            Slip::WrongGate => return Gate::And(operands.into()),
            Slip::Dropped(which) => _ = operands.remove(which),
            Slip::Crossed(which, other) => operands[which] = other,
        }
        match (right, &operands[..]) {
            (Gate::Not(_), &[operand]) => Gate::Not(operand),
            (Gate::Or(_), _) => Gate::Or(operands.into()),
            _ => Gate::And(operands.into()),
        }
    }

    pub fn plant(self, netlist: &mut Netlist) {
        netlist.gates[self.gate.index()] = self.wrong_gate(netlist);
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "gate {} ", self.gate.index())?;
        match self.slip {
            Slip::StuckLow => write!(f, "stuck at 0"),
            Slip::StuckHigh => write!(f, "stuck at 1"),
            Slip::WrongGate => write!(f, "of the wrong kind"),
            Slip::Dropped(which) => write!(f, "without operand {which}"),
            Slip::Crossed(which, other) => {
                write!(f, "with net {} as operand {which}", other.index())
            }
        }
    }
}

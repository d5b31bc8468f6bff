//! One wrong gate.

use crate::netlist::{Gate, Net, Netlist};
use derive_more::Display;
use fastrand::Rng;

#[derive(Clone, Copy, Debug, Display, PartialEq, Eq, Hash)]
enum Defect {
    #[display("stuck at 0")]
    StuckLow,
    #[display("stuck at 1")]
    StuckHigh,
    /// AND for OR, OR for AND, or a wire for NOT.
    #[display("of the wrong kind")]
    WrongGate,
    #[display("without operand {_0}")]
    Dropped(usize),
    #[display("with net {} as operand {_0}", _1.index())]
    Crossed(usize, Net),
}

#[derive(Clone, Copy, Debug, Display, PartialEq, Eq, Hash)]
#[display("gate {} {defect}", gate.index())]
pub struct Fault {
    gate: Net,
    defect: Defect,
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
            let defect = match rng.u8(..5) {
                0 => Defect::StuckLow,
                1 => Defect::StuckHigh,
                2 => Defect::WrongGate,
                3 => Defect::Dropped(which),
                _ => {
                    let near = nets.binary_search(&operands[which]).ok()?;
                    let other = rng.usize(near.saturating_sub(REACH)..at.min(near + REACH));
                    Defect::Crossed(which, nets[other])
                }
            };
            let fault = Self { gate: nets[at], defect };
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
        match self.defect {
            Defect::StuckLow => return Gate::Or([].into()),
            Defect::StuckHigh => return Gate::And([].into()),
            Defect::WrongGate if matches!(right, Gate::And(_)) => return Gate::Or(operands.into()),
            Defect::WrongGate => return Gate::And(operands.into()),
            Defect::Dropped(which) => _ = operands.remove(which),
            Defect::Crossed(which, other) => operands[which] = other,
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

//! A core: its circuit lowered to gates at one size, and ready to simulate.

pub mod figures;
mod simulation;
#[cfg(test)]
mod tests;

pub use simulation::Simulation;

use crate::netlist::threshold::{self, Network};
use crate::netlist::{Netlist, Program, Simulator, lower};
use crate::spec::Spec;

/// The circuit that a [`Spec`] chooses.
pub struct Core {
    spec: Spec,
    netlist: Netlist,
    network: Option<Network>,
    program: Program,
}

impl Core {
    /// Builds the circuit.
    pub fn new(spec: &Spec) -> Self {
        let mut netlist = lower(spec.circuit(), spec.size());
        let network = spec.style().is_network().then(|| threshold::convert(&mut netlist));
        Self { spec: spec.clone(), program: Program::new(&netlist), netlist, network }
    }

    /// The same core with a planted fault.
    #[cfg(any(test, feature = "mutation"))]
    pub(crate) fn with_fault(mut self, plant: impl FnOnce(&mut Netlist)) -> Self {
        plant(&mut self.netlist);
        Self { program: Program::new(&self.netlist), ..self }
    }

    /// What was built.
    pub fn spec(&self) -> &Spec {
        &self.spec
    }

    /// The number of flip-flops.
    pub fn state_bits(&self) -> usize {
        self.netlist.state_bits()
    }

    /// The circuit at power-up, ready to be clocked. Its registers start at zero, also where
    /// the Verilog leaves them unknown.
    pub fn simulator(&self) -> Simulation<'_> {
        Simulation { core: self, simulator: Simulator::new(&self.program) }
    }

    pub(crate) fn netlist(&self) -> &Netlist {
        &self.netlist
    }

    pub(crate) fn network(&self) -> Option<&Network> {
        self.network.as_ref()
    }

    pub(crate) fn program(&self) -> &Program {
        &self.program
    }
}

//! A design from outside: the ports of its wrapper if it has one, and else those of its core.

use super::Design;
use crate::error::{Error, Result};
use crate::interface::{BusPort, Port};

pub struct OuterPort {
    pub name: &'static str,
    pub is_input: bool,
    pub width: usize,
}

impl Design {
    /// The clock is the first.
    pub fn outer_ports(&self) -> Vec<OuterPort> {
        let of_core = |port: Port| OuterPort {
            name: port.name(),
            is_input: port.is_input(),
            width: self.interface.width(port),
        };
        let of_bus = |&BusPort { name, is_input, span, .. }| OuterPort {
            name,
            is_input,
            width: span.width(self.interface.size),
        };
        match self.spec.bus() {
            Some(bus) => bus.ports().iter().map(of_bus).collect(),
            None => self.interface.ports().map(of_core).collect(),
        }
    }

    /// The top module, with each of those ports on the signal that `signal` gives for its name.
    pub fn outer_instance(&self, signal: impl Fn(&str) -> String) -> String {
        let Some(bus) = self.spec.bus() else { return self.instance(|port| signal(port.name())) };
        let connection = |port: &BusPort| format!("    .{}({})", port.name, signal(port.name));
        let connections = Vec::from_iter(bus.ports().iter().map(connection));
        format!("{} wrapper (\n{}\n);", self.module(), connections.join(",\n"))
    }

    /// `width_of` gives what a tool found of a wrapper's port, or `None` if it is not there.
    pub fn check_wrapper_ports(
        &self,
        width_of: impl Fn(&OuterPort) -> Option<usize>,
    ) -> Result<()> {
        match self.outer_ports().into_iter().find(|port| width_of(port) != Some(port.width)) {
            None => Ok(()),
            Some(OuterPort { name, is_input, width }) => Err(Error::Input(format!(
                "{} has no {} {name} of width {width}: keep the ports that gen writes, and set --B \
                 and --N to the module's size",
                self.spec.top_name(),
                if is_input { "input" } else { "output" }
            ))),
        }
    }
}

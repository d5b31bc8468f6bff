//! A design from outside: the ports of its wrapper if it has one, and else those of its core.

use super::Design;
use crate::interface::{BusPort, Port};
use std::fmt;

pub struct OuterPort {
    pub name: &'static str,
    /// The module's name for it.
    pub own_name: String,
    pub is_input: bool,
    pub width: usize,
}

impl Design {
    /// The clock is the first.
    pub fn outer_ports(&self) -> Vec<OuterPort> {
        let of_core = |port: Port| OuterPort {
            name: port.name(),
            own_name: self.own_port(port).name.into(),
            is_input: port.is_input(),
            width: self.interface.width(port),
        };
        let of_bus = |&BusPort { name, is_input, span, .. }| OuterPort {
            name,
            own_name: name.into(),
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
}

/// As the module calls it.
impl fmt::Display for OuterPort {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.own_name == self.name {
            true => f.write_str(self.name),
            false => write!(f, "{} (for {})", self.own_name, self.name),
        }
    }
}

//! Which of a module's ports stands for each port of the interface.

use super::{Design, Latency, OwnPort};
use crate::error::{Error, Result};
use crate::interface::{BusPort, Port};
use itertools::Itertools;

/// A port of the wrapper if there is one, and else of the core.
pub struct OuterPort {
    pub name: &'static str,
    /// The module's name for it.
    pub own_name: String,
    pub is_input: bool,
    pub width: usize,
}

impl Design {
    pub fn own_port(&self, port: Port) -> OwnPort {
        let renamed = self.renames.iter().find(|rename| rename.port == port).cloned();
        renamed.unwrap_or(OwnPort { port, name: port.name().into(), is_inverted: false })
    }

    /// The clock is the first.
    pub fn outer_ports(&self) -> Vec<OuterPort> {
        let of_core = |port: Port| OuterPort {
            name: port.name(),
            own_name: self.own_port(port).name,
            is_input: port.is_input(),
            width: self.interface.width(port),
        };
        let of_bus = |&BusPort { name, is_input, span, .. }| OuterPort {
            name,
            own_name: name.into(),
            is_input,
            width: span.width(self.spec.size()),
        };
        match self.spec.bus() {
            Some(bus) => bus.ports().iter().map(of_bus).collect(),
            None => self.interface.ports().map(of_core).collect(),
        }
    }

    /// The ports of the interface that the module's port `name` stands for.
    fn standing_for(&self, name: &str) -> impl Iterator<Item = Port> {
        self.interface.ports().filter(move |&port| self.own_port(port).name == name)
    }

    /// One output may stand for several, as a lone `valid` does for both strobes.
    pub(super) fn check_renames(&self) -> Result<()> {
        if self.spec.bus().is_some() && self.latency == Latency::Any {
            let cause = "a wrapper does not wait for its core: give --latency a number";
            return Err(Error::Input(cause.into()));
        }
        for rename @ OwnPort { port, name, .. } in &self.renames {
            let (ours, variant) = (port.name(), self.spec.variant());
            let rival = self.standing_for(name).find(|other| other != port && other.is_input());
            let cause = if self.spec.bus().is_some() {
                "a wrapper takes a core's ports as they are: drop --port".into()
            } else if !self.interface.has(*port) {
                format!("the variant {variant} has no {ours}: drop that --port")
            } else if self.renames.iter().any(|other| other.port == *port && other != rename) {
                format!("--port names {ours} twice: keep one")
            } else if let Some(rival) = rival {
                format!("{name} cannot be both {ours} and {}: give each its own", rival.name())
            } else {
                continue;
            };
            return Err(Error::Input(cause));
        }
        Ok(())
    }

    /// The top module and its parameters, as an instance begins: `name #(.B(8))`.
    pub fn module(&self) -> String {
        let list = self.parameters.iter().map(|p| format!(".{}({})", p.name, p.value)).join(", ");
        if list.is_empty() { self.top.clone() } else { format!("{} #({list})", self.top) }
    }

    /// Its parameters, each like `B=8`.
    pub(super) fn settings(&self) -> Vec<String> {
        self.parameters.iter().map(|it| format!("{}={}", it.name, it.value)).collect()
    }

    /// An instance of the top module. `signal` is given the name of each outer port, and says what
    /// it is connected to. An empty signal leaves an output open.
    pub fn instance(&self, signal: impl Fn(&str) -> String) -> String {
        if let Some(bus) = self.spec.bus() {
            let connection = |port: &BusPort| format!("    .{}({})", port.name, signal(port.name));
            let connections = bus.ports().iter().map(connection).join(",\n");
            return format!("{} wrapper (\n{connections}\n);", self.module());
        }
        let (mut wires, mut connections, mut assignments) =
            (String::new(), Vec::new(), String::new());
        for port in self.interface.ports() {
            let (OwnPort { name, is_inverted, .. }, signal) =
                (self.own_port(port), signal(port.name()));
            let (not, sharers) =
                (if is_inverted { "~" } else { "" }, Vec::from_iter(self.standing_for(&name)));
            if port.is_input() || !is_inverted && sharers == [port] {
                connections.push(format!("    .{name}({not}{signal})"));
                continue;
            }
            if sharers[0] == port {
                wires += &format!("wire [{}:0] core_{name};\n", self.interface.width(port) - 1);
                connections.push(format!("    .{name}(core_{name})"));
            }
            if !signal.is_empty() {
                assignments += &format!("\nassign {signal} = {not}core_{name};");
            }
        }
        format!("{wires}{} core (\n{}\n);{assignments}", self.module(), connections.join(",\n"))
    }
}

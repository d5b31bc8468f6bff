//! Which of a module's ports stands for each port of the interface.

use super::{Design, Latency, Rename};
use crate::error::{Error, Result};
use crate::interface::Port;

#[derive(Clone, Copy)]
pub struct OwnPort<'a> {
    pub name: &'a str,
    pub is_inverted: bool,
}

impl Design {
    pub fn own_port(&self, port: Port) -> OwnPort<'_> {
        match self.renames.iter().find(|rename| rename.port == port) {
            Some(Rename { name, is_inverted, .. }) => OwnPort { name, is_inverted: *is_inverted },
            None => OwnPort { name: port.name(), is_inverted: false },
        }
    }

    /// The ports of the interface that the module's port `name` stands for.
    fn standing_for(&self, name: &str) -> impl Iterator<Item = Port> {
        self.interface.ports().filter(move |&port| self.own_port(port).name == name)
    }

    /// One output may stand for several, as a lone `valid` does for both strobes.
    pub(super) fn check_renames(&self) -> Result<()> {
        if self.spec.bus().is_some() && !self.renames.is_empty() {
            return Err(Error::Input(
                "a wrapper takes a core's ports as they are: drop --port".into(),
            ));
        }
        if self.spec.bus().is_some() && self.latency == Latency::Any {
            return Err(Error::Input(
                "a wrapper does not wait for its core: give --latency a number".into(),
            ));
        }
        for rename @ Rename { port, name, .. } in &self.renames {
            let (ours, variant) = (port.name(), self.spec.variant());
            let rival = self.standing_for(name).find(|other| other != port && other.is_input());
            let cause = if !self.interface.has(*port) {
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
        let settings = self.parameters.iter().map(|p| format!(".{}({})", p.name, p.value));
        match settings.collect::<Vec<_>>().join(", ") {
            none if none.is_empty() => self.top.clone(),
            settings => format!("{} #({settings})", self.top),
        }
    }

    /// Its parameters, each like `B=8`.
    pub(super) fn settings(&self) -> Vec<String> {
        self.parameters.iter().map(|it| format!("{}={}", it.name, it.value)).collect()
    }

    /// The module as the instance `core`, with each port on the signal that `signal` gives.
    /// An empty signal leaves an output open.
    pub fn instance(&self, signal: impl Fn(Port) -> String) -> String {
        let (mut wires, mut connections, mut assignments) =
            (String::new(), Vec::new(), String::new());
        for port in self.interface.ports() {
            let (OwnPort { name, is_inverted }, signal) = (self.own_port(port), signal(port));
            let (not, sharers) =
                (if is_inverted { "~" } else { "" }, Vec::from_iter(self.standing_for(name)));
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

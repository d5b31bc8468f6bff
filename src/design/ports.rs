//! Holding a user's module to its interface, given the ports that a tool found.

use super::{Design, OuterPort};
use crate::error::{Error, Result};
use crate::tools::simulator::Ports;
use crate::tools::yosys::Direction;
use itertools::Itertools;
use regex::regex;

/// A port as the module calls it.
fn called(OuterPort { name, own_name, .. }: &OuterPort) -> String {
    if own_name == name { own_name.clone() } else { format!("{own_name} (for {name})") }
}

impl Design {
    pub(super) fn check_ports(&self, found: &Ports) -> Result<()> {
        let needed = self.outer_ports();
        let is_amiss = |port: &&OuterPort| {
            found.get(&port.own_name).is_none_or(|&(side, _)| side != Direction::of(port.is_input))
        };
        let is_spare = |(name, _): &(&String, _)| needed.iter().all(|port| port.own_name != **name);
        let spare = Vec::from_iter(found.iter().filter(is_spare).map(|(name, it)| (it.0, &**name)));
        let amiss = Vec::from_iter(needed.iter().filter(is_amiss));
        if !amiss.is_empty() {
            return Err(self.missing(&amiss, &spare));
        }
        if let Some(port) = needed.iter().find(|port| found[&port.own_name].1 != port.width) {
            return Err(self.wrong_width(port, found[&port.own_name].1));
        }
        match spare.iter().find(|(side, _)| *side != Direction::Output) {
            Some((_, name)) => Err(self.refusal(
                name,
                format!(
                    "nothing drives the input {name}: remove it, or say which port it is, like \
                     --port 'tok_reset=!{name}'"
                ),
            )),
            None => Ok(()),
        }
    }

    /// Refuses a `--param` that a tool's `log` says does not exist.
    pub(super) fn check_parameters(&self, log: &str) -> Result<()> {
        // The words of Icarus, slang and Verilator.
        let complaint = regex!(
            r"parameter (\w+) not found|parameter '(\w+)' does not exist|not found in the design: (\w+)"
        );
        let mut unknown = complaint.captures_iter(log).map(|found| found.extract().1);
        match unknown.find(|[name]| self.parameters.iter().any(|it| it.name == *name)) {
            Some([name]) => Err(Error::Input(format!(
                "{} has no parameter {name}: drop that --param",
                self.top
            ))),
            None => Ok(()),
        }
    }

    /// With the line on which the top module first has the word `name`.
    fn refusal(&self, name: &str, cause: String) -> Error {
        let place = self.own.as_ref().and_then(|own| own.place_in_module(&self.top, name));
        Error::Input(place.map(|place| format!("{place}: ")).unwrap_or_default() + &cause)
    }

    fn missing(&self, ports: &[&OuterPort], spare: &[(Direction, &str)]) -> Error {
        let side = |is_input: bool| {
            let lacking = ports.iter().filter(|port| port.is_input == is_input);
            let names = lacking.map(|port| called(port)).join(", ");
            (!names.is_empty()).then(|| format!("no {} {names}", Direction::of(is_input)))
        };
        let lacking = [true, false].into_iter().filter_map(side).join(" and ");
        let needed = format!(", which the variant {} needs", self.spec.variant());
        let fix = match spare {
            _ if self.spec.bus().is_some() => ": keep the ports that gen writes".into(),
            [] => format!("{needed}: mend its ports, or choose another --variant"),
            _ => format!(
                "{needed}\n  its other ports are: {}\n  say which is which, like --port {}=NAME, or \
                 --port 'tok_reset=!NAME' for one that is active low",
                spare.iter().map(|(side, name)| format!("{side} {name}")).join(", "),
                ports[0].name
            ),
        };
        self.refusal(&ports[0].own_name, format!("{} has {lacking}{fix}", self.top))
    }

    fn wrong_width(&self, port: &OuterPort, found: usize) -> Error {
        let cause = format!(
            "the port {} has {found} bit{}, but B = {} and N = {} need {}: declare it as \
             [{}:0], or set --B and --N to the module's size, or its parameters with --param",
            called(port),
            if found == 1 { "" } else { "s" },
            self.spec.bits(),
            self.spec.heaps(),
            port.width,
            port.width - 1
        );
        self.refusal(&port.own_name, cause)
    }
}

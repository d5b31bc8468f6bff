//! Holding a module's ports to its interface.

use super::Design;
use super::text::{Declaration, Direction};
use crate::error::{Error, Result};
use crate::interface::Port;

fn direction(port: Port) -> Direction {
    if port.is_input() { Direction::Input } else { Direction::Output }
}

impl Design {
    fn declarations(&self) -> impl Iterator<Item = (&String, &Declaration)> {
        self.survey.ports.iter().flatten()
    }

    fn declaration(&self, port: Port) -> Option<&Declaration> {
        self.survey.ports.as_ref()?.get(self.own_port(port).name)
    }

    /// What the text alone shows, so that every command refuses it in the same words.
    pub(super) fn check_declarations(&self) -> Result<()> {
        let is_amiss = |&port: &Port| {
            self.declaration(port).is_none_or(|found| found.direction != direction(port))
        };
        match Vec::from_iter(self.interface.ports().filter(is_amiss)) {
            amiss if amiss.is_empty() || self.survey.ports.is_none() => Ok(()),
            amiss => Err(self.missing(&amiss)),
        }
    }

    /// Icarus would let a parameter that does not exist pass.
    pub(super) fn check_parameters(&self) -> Result<()> {
        let mut names = self.parameters.iter().map(|parameter| &parameter.name);
        match names.find(|name| self.survey.first_mention(name).is_none()) {
            Some(name) if self.survey.ports.is_some() => Err(Error::Input(format!(
                "{} has no parameter {name}: drop that --param",
                self.spec.name()
            ))),
            _ => Ok(()),
        }
    }

    /// The module's ports that stand for none of the interface.
    fn spare(&self) -> impl Iterator<Item = (&String, &Declaration)> {
        self.declarations().filter(|(name, _)| self.standing_for(name).next().is_none())
    }

    /// A warning for each input that is no part of the interface.
    pub(super) fn open_inputs(&self) -> impl Iterator<Item = String> {
        let open = self.spare().filter(|(_, declared)| declared.direction != Direction::Output);
        open.map(|(name, Declaration { place, .. })| {
            format!(
                "{place}: nothing drives the input {name}: prove and cosim take it for anything, \
                 and synth leaves out the logic that it feeds"
            )
        })
    }

    /// `width_of` gives what a tool found, or `None` for a port that is not there.
    pub fn check_ports(&self, width_of: impl Fn(Port) -> Option<usize>) -> Result<()> {
        self.interface.ports().try_for_each(|port| match width_of(port) {
            None => Err(self.missing(&[port])),
            Some(found) if found == self.interface.width(port) => Ok(()),
            Some(found) => Err(self.wrong_width(port, found)),
        })
    }

    /// As the module calls it.
    fn called(&self, port: Port) -> String {
        match self.own_port(port).name {
            same if same == port.name() => same.into(),
            own => format!("{own} (for {})", port.name()),
        }
    }

    fn missing(&self, ports: &[Port]) -> Error {
        let (name, variant) = (self.spec.name(), self.spec.variant());
        let side = |side: Direction| {
            let lacking = ports.iter().filter(|&&port| direction(port) == side);
            let names = Vec::from_iter(lacking.map(|&port| self.called(port)));
            (!names.is_empty()).then(|| format!("no {side} {}", names.join(", ")))
        };
        let sides = [Direction::Input, Direction::Output].into_iter().filter_map(side);
        let lacking = Vec::from_iter(sides).join(" and ");
        let mut fault = format!("{name} has {lacking}, which the variant {variant} needs");
        let spare =
            Vec::from_iter(self.spare().map(|(name, it)| format!("{} {name}", it.direction)));
        fault += &match spare.is_empty() {
            true => ": mend its ports, or choose another --variant".into(),
            false => format!(
                "\n  its other ports are: {}\n  say which is which, like --port {}=NAME, or \
                 --port 'tok_reset=!NAME' for one that is active low",
                spare.join(", "),
                ports[0].name()
            ),
        };
        let declared = ports.iter().find_map(|&port| self.declaration(port));
        let place = declared.map(|it| &it.place).or(self.survey.top.as_ref());
        Error::Input(place.map(|place| format!("{place}: ")).unwrap_or_default() + &fault)
    }

    fn wrong_width(&self, port: Port, found: usize) -> Error {
        let (size, needed) = (self.interface.size, self.interface.width(port));
        let fault = format!(
            "the port {} has {found} bit{}, but B = {} and N = {} need {needed}: declare it as \
             [{}:0], or set --B and --N to the module's size, or its parameters with --param",
            self.called(port),
            if found == 1 { "" } else { "s" },
            size.bits,
            size.heaps,
            needed - 1
        );
        let place = self.declaration(port).map(|found| format!("{}: ", found.place));
        Error::Input(place.unwrap_or_default() + &fault)
    }
}

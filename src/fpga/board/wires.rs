//! A board's pins, as the ports of the top module.

use super::{Active, Board, Buttons, Pin, Standard};
use crate::error::{Error, Result};
use std::collections::{BTreeMap, BTreeSet};

pub struct Wire {
    pub port: String,
    pub pin: Pin,
    pub duty: Duty,
    pub standard: Standard,
}

/// What is asked of a pin.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Duty {
    Clock,
    /// An input, which is pulled to this level while nothing drives it.
    Sense(Active),
    /// An output that must drive this thing high.
    Drive(&'static str),
    /// An output that need only pull low.
    Sink,
}

impl Duty {
    pub fn is_input(self) -> bool {
        matches!(self, Self::Clock | Self::Sense(_))
    }

    fn driving(thing: &'static str, needs_high: bool) -> Self {
        if needs_high { Self::Drive(thing) } else { Self::Sink }
    }
}

impl Board {
    /// In the order of their ports' names.
    pub fn wires(&self) -> Vec<Wire> {
        let mut wires = Vec::new();
        let mut add = |port: String, pin: &Pin, duty| {
            let listed = self.standards.iter().find(|(_, pins)| pins.contains(pin));
            let standard = listed.map(|(&standard, _)| standard).unwrap_or_default();
            wires.push(Wire { port, pin: pin.clone(), duty, standard });
        };
        add("clk".into(), &self.clock.pin, Duty::Clock);
        add("rx".into(), &self.serial.rx, Duty::Sense(Active::High));
        add("tx".into(), &self.serial.tx, Duty::Drive("the serial port's tx"));
        for (at, led) in self.leds.iter().enumerate() {
            let needs_high = led.active == Active::High && !led.shows.is_empty();
            add(format!("led_{at}"), &led.pin, Duty::driving("an active-high LED", needs_high));
        }
        for (job, button) in self.buttons.iter().flat_map(Buttons::all) {
            add(format!("button_{job}"), &button.pin, Duty::Sense(button.active.opposite()));
        }
        if let Some(digits) = &self.digits {
            let duty = Duty::driving("an active-high segment", digits.active == Active::High);
            for (digit, segment, pin) in digits.segments() {
                add(format!("{digit}_digit_{segment}"), pin, duty);
            }
        }
        for (at, held) in self.held.iter().enumerate() {
            let duty = Duty::driving("a held pin", held.level == Active::High);
            add(format!("held_{at}"), &held.pin, duty);
        }
        wires.sort_by(|a, b| a.port.cmp(&b.port));
        wires
    }

    /// By port.
    pub fn pins(&self) -> BTreeMap<String, Pin> {
        self.wires().into_iter().map(|wire| (wire.port, wire.pin)).collect()
    }

    /// By port, what its pin does not settle: the level at which it is active, and what it shows.
    pub fn conduct(&self) -> BTreeMap<String, String> {
        let mut conduct = BTreeMap::new();
        for (at, led) in self.leds.iter().enumerate() {
            let roles = BTreeSet::from_iter(led.shows.iter().map(|role| format!(" {role}")));
            let roles = String::from_iter(roles);
            conduct.insert(format!("led_{at}"), format!("{}{roles}", led.active));
        }
        let buttons = self.buttons.iter().flat_map(Buttons::all);
        conduct.extend(buttons.map(|(job, it)| (format!("button_{job}"), it.active.to_string())));
        conduct.extend(self.digits.iter().map(|it| ("heap_digit_a".into(), it.active.to_string())));
        let held = self.held.iter().enumerate();
        conduct.extend(held.map(|(at, it)| (format!("held_{at}"), it.level.to_string())));
        conduct
    }

    /// Refuses a pin that cannot do its job.
    pub fn check_pins(&self) -> Result<()> {
        let refusal = |wire: &Wire| {
            let why = (self.device.family.objection)(self, wire)?;
            Some(Error::Input(format!("pin {} {why}", wire.pin)))
        };
        self.wires().iter().find_map(refusal).map_or(Ok(()), Err)
    }
}

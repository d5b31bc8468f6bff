//! A board's pins, as the ports of the top module.

use super::{Active, Board, Buttons, Level, Pin, PinUse, Wire};
use crate::error::{Error, Result};
use crate::fpga::family::Target;
use std::collections::{BTreeMap, BTreeSet};

impl Board {
    /// Every pin that the game uses, sorted by port name.
    pub fn wires(&self) -> Vec<Wire> {
        let mut wires = Vec::new();
        let mut add = |port: String, pin: &Pin, usage| {
            let listed = self.standards.iter().find(|(_, pins)| pins.contains(pin));
            let standard = listed.map(|(&standard, _)| standard).unwrap_or_default();
            wires.push(Wire { port, pin: pin.clone(), usage, standard });
        };
        add("clk".into(), &self.clock.pin, PinUse::Clock);
        add("rx".into(), &self.serial.rx, PinUse::Input(Active::High));
        add("tx".into(), &self.serial.tx, PinUse::PushPull("the serial port's tx"));
        for (at, led) in self.leds.iter().enumerate() {
            let needs_high = led.active == Active::High && !led.shows.is_empty();
            add(format!("led_{at}"), &led.pin, PinUse::output("an active-high LED", needs_high));
        }
        for (job, button) in self.buttons.iter().flat_map(Buttons::all) {
            let at_rest = if button.active == Active::High { Active::Low } else { Active::High };
            add(format!("button_{job}"), &button.pin, PinUse::Input(at_rest));
        }
        if let Some(digits) = &self.digits {
            let usage = PinUse::output("an active-high segment", digits.active == Active::High);
            for (digit, segment, pin) in digits.segments() {
                add(format!("{digit}_digit_{segment}"), pin, usage);
            }
        }
        for (at, held) in self.held.iter().enumerate() {
            let usage = match held.level {
                Level::PullUp => PinUse::Input(Active::High),
                level => PinUse::output("a held pin", level == Level::High),
            };
            add(format!("held_{at}"), &held.pin, usage);
        }
        wires.sort_by(|a, b| a.port.cmp(&b.port));
        wires
    }

    pub fn target(&self) -> Target {
        let (device, package, clock) = (self.device, self.package.clone(), self.clock.mhz);
        Target { device, package, clock, halvings: self.halvings(), wires: self.wires() }
    }

    /// The pin of each port.
    pub fn pins(&self) -> BTreeMap<String, Pin> {
        self.wires().into_iter().map(|wire| (wire.port, wire.pin)).collect()
    }

    /// Each port's active level and, for an LED, what it shows. A build records these, so that a
    /// later edit of the board file is noticed.
    pub fn pin_behaviour(&self) -> BTreeMap<String, String> {
        let mut behaviour = BTreeMap::new();
        for (at, led) in self.leds.iter().enumerate() {
            let roles = BTreeSet::from_iter(led.shows.iter().map(|role| format!(" {role}")));
            let roles = String::from_iter(roles);
            behaviour.insert(format!("led_{at}"), format!("{}{roles}", led.active));
        }
        let buttons = self.buttons.iter().flat_map(Buttons::all);
        behaviour.extend(buttons.map(|(job, it)| (format!("button_{job}"), it.active.to_string())));
        behaviour
            .extend(self.digits.iter().map(|it| ("heap_digit_a".into(), it.active.to_string())));
        let held = self.held.iter().enumerate();
        behaviour.extend(held.map(|(at, it)| (format!("held_{at}"), it.level.to_string())));
        behaviour
    }

    /// Refuses a pin that cannot do its job.
    pub fn check_pins(&self) -> Result<()> {
        let target = self.target();
        let refusal = |wire: &Wire| {
            let why = (self.device.family.pin_problem)(&target, wire)?;
            Some(Error::Input(format!("pin {} {why}", wire.pin)))
        };
        target.wires.iter().find_map(refusal).map_or(Ok(()), Err)
    }
}

//! One run that meets every cover. A solver would search long for a run of N clocks or more.

use crate::interface::Bus;
use crate::interface::registers::{CONTROL, GO, HEAP, Register, START, STATUS};
use crate::verify::formal::kernel::bus::BusHarness;
use crate::verify::formal::replay::Simulation;
use std::collections::BTreeSet;

/// Enough for an answer to come out, beyond the N clocks of its position.
const SLACK: usize = 80;

struct Tour<'a> {
    harness: &'a BusHarness,
    simulation: Simulation<'a>,
    reached: BTreeSet<&'a str>,
}

/// The names of the covers that it reaches.
pub fn covers_reached(harness: &BusHarness, bus: Bus, heaps: usize) -> BTreeSet<String> {
    let mut tour = Tour { harness, simulation: Simulation::new(&harness.aig), reached: [].into() };
    let (reset, active) = (bus.ports()[1].name, usize::from(bus == Bus::Wishbone));
    tour.hold(&[(reset, active), ("watch", 1)], 1);
    tour.hold(&[(reset, 1 - active)], 1);
    // An empty board, a move, and too many heaps.
    for (found, length) in [(0, 1), (1, 1), (1, heaps + 1)] {
        tour.hold(&[("move_found", found)], 0);
        match bus {
            Bus::Axis => tour.packet(length, heaps),
            Bus::Wishbone | Bus::AxiLite => {
                tour.access(bus, CONTROL, Some(1 << START.bit));
                (0..length).for_each(|_| tour.access(bus, HEAP, Some(found)));
                tour.access(bus, CONTROL, Some(1 << GO.bit));
                tour.hold(&[], heaps + SLACK);
                tour.access(bus, STATUS, None);
            }
        }
    }
    tour.reached.into_iter().map(String::from).collect()
}

impl Tour<'_> {
    fn hold(&mut self, inputs: &[(&str, usize)], clocks: usize) {
        for &(name, value) in inputs {
            for (place, &bit) in self.harness.buses[name].iter().enumerate() {
                self.simulation.set(bit, (value as u64) >> place & 1);
            }
        }
        for _ in 0..clocks {
            self.simulation.step();
            let raised =
                self.harness.covers.iter().filter(|&(_, &saw)| self.simulation.get(saw) & 1 == 1);
            self.reached.extend(raised.map(|(name, _)| name.as_str()));
        }
    }

    /// Keeps each of `valids` high until `ready` is, or for long enough to know that it will not be.
    fn offer(&mut self, valids: &[&str], ready: &str) {
        let all = |level| Vec::from_iter(valids.iter().map(|&valid| (valid, level)));
        for _ in 0..SLACK {
            self.hold(&all(1), 1);
            if self.simulation.number(&self.harness.buses[ready]) == 1 {
                break;
            }
        }
        self.hold(&all(0), 0);
    }

    fn packet(&mut self, length: usize, heaps: usize) {
        for beat in 1..=length {
            self.hold(&[("s_axis_tlast", (beat == length).into())], 0);
            self.offer(&["s_axis_tvalid"], "s_axis_tready");
        }
        self.hold(&[], heaps + SLACK);
        self.offer(&["m_axis_tready"], "m_axis_tvalid");
    }

    /// A write if there is a word, and else a read.
    fn access(&mut self, bus: Bus, register: Register, word: Option<usize>) {
        let (writes, data) = (word.is_some().into(), word.unwrap_or(0));
        if bus == Bus::Wishbone {
            self.hold(&[("wb_adr_i", register.word()), ("wb_we_i", writes)], 0);
            self.hold(&[("wb_sel_i", 0xf), ("wb_dat_i", data)], 0);
            self.offer(&["wb_cyc_i", "wb_stb_i"], "wb_ack_o");
        } else if word.is_some() {
            self.hold(
                &[("s_axi_awaddr", register.offset), ("s_axi_wstrb", 0xf), ("s_axi_wdata", data)],
                0,
            );
            self.offer(&["s_axi_awvalid", "s_axi_wvalid"], "s_axi_wready");
            self.offer(&["s_axi_bready"], "s_axi_bvalid");
        } else {
            self.hold(&[("s_axi_araddr", register.offset)], 0);
            self.offer(&["s_axi_arvalid"], "s_axi_arready");
            self.hold(&[], 1);
            self.offer(&["s_axi_rready"], "s_axi_rvalid");
        }
    }
}

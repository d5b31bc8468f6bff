//! One pulse per press of a bouncing button.

use rust_hdl::prelude::*;

/// Believes a change once it has lasted for seven ticks without a bounce.
#[derive(LogicBlock, Default)]
pub struct Debouncer {
    pub clock: Signal<In, Clock>,
    pub tick: Signal<In, Bit>,
    pub contact: Signal<In, Bit>,
    pub pressed: Signal<Out, Bit>,
    unsettled: DFF<Bit>,
    level: DFF<Bit>,
    believed: DFF<Bit>,
    ticks: DFF<Bits<3>>,
}

impl Logic for Debouncer {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, unsettled, level, believed, ticks);
        self.unsettled.d.next = self.contact.val();
        self.level.d.next = self.unsettled.q.val();
        self.pressed.next = false;
        if self.level.q.val() == self.believed.q.val() {
            self.ticks.d.next = 0.into();
        } else if self.ticks.q.val().all() {
            self.believed.d.next = self.level.q.val();
            self.pressed.next = self.level.q.val();
            self.ticks.d.next = 0.into();
        } else if self.tick.val() {
            self.ticks.d.next = self.ticks.q.val() + 1;
        }
    }
}

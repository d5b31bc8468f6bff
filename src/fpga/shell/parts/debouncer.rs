//! One pulse per press of a bouncing button.

use rust_hdl::prelude::*;

/// Accepts a change once it has lasted for seven ticks without a bounce.
#[derive(LogicBlock, Default)]
pub struct Debouncer {
    pub clock: Signal<In, Clock>,
    pub tick: Signal<In, Bit>,
    pub contact: Signal<In, Bit>,
    pub pressed: Signal<Out, Bit>,
    metastable: DFF<Bit>,
    level: DFF<Bit>,
    debounced: DFF<Bit>,
    ticks: DFF<Bits<3>>,
}

impl Logic for Debouncer {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, metastable, level, debounced, ticks);
        self.metastable.d.next = self.contact.val();
        self.level.d.next = self.metastable.q.val();
        self.pressed.next = false;
        if self.level.q.val() == self.debounced.q.val() {
            self.ticks.d.next = 0.into();
        } else if self.ticks.q.val().all() {
            self.debounced.d.next = self.level.q.val();
            self.pressed.next = self.level.q.val();
            self.ticks.d.next = 0.into();
        } else if self.tick.val() {
            self.ticks.d.next = self.ticks.q.val() + 1;
        }
    }
}

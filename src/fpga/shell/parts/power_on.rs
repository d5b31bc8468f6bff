//! A reset that needs no pin: an FPGA's flip-flops have values at power-up.

use rust_hdl::prelude::*;

#[derive(LogicBlock)]
pub struct PowerOnReset {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<Out, Bit>,
    elapsed: DFF<Bits<12>>,
    over: DFF<Bit>,
    last: Constant<Bits<12>>,
}

impl PowerOnReset {
    pub fn new(clocks: u64) -> Self {
        Self {
            clock: Signal::default(),
            reset: Signal::default(),
            elapsed: DFF::default(),
            over: DFF::default(),
            last: Constant::new((clocks - 1).into()),
        }
    }
}

impl Logic for PowerOnReset {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, elapsed, over);
        self.elapsed.d.next = self.elapsed.q.val() + 1;
        // Counting up, `last` is the first number with all of these bits, and the rest cost nothing.
        if (self.elapsed.q.val() & self.last.val()) == self.last.val() {
            self.over.d.next = true;
        }
        self.reset.next = !self.over.q.val();
    }
}

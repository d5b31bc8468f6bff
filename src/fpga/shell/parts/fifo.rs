//! A queue of bytes in one block RAM.

use rust_hdl::prelude::*;

/// Holds 511 bytes. After an overflow it drops every byte until `resume`. So the stream has one gap,
/// and the queue holds exactly the bytes that came before it.
#[derive(LogicBlock, Default)]
pub struct Fifo {
    pub clock: Signal<In, Clock>,
    pub push: Signal<In, Bit>,
    pub pushed: Signal<In, Bits<8>>,
    /// `oldest` can be read, and popped.
    pub valid: Signal<Out, Bit>,
    pub oldest: Signal<Out, Bits<8>>,
    pub pop: Signal<In, Bit>,
    /// Every byte before the gap has been popped.
    pub at_gap: Signal<Out, Bit>,
    pub resume: Signal<In, Bit>,
    bytes: RAM<Bits<8>, 9>,
    head: DFF<Bits<9>>,
    tail: DFF<Bits<9>>,
    fetched: DFF<Bit>,
    dropping: DFF<Bit>,
    next_tail: Signal<Local, Bits<9>>,
}

impl Logic for Fifo {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, head, tail, fetched, dropping);
        self.bytes.write_clock.next = self.clock.val();
        self.bytes.write_address.next = self.tail.q.val();
        self.bytes.write_data.next = self.pushed.val();
        // The place at the tail is always free, so a dropped byte can go there too.
        self.bytes.write_enable.next = self.push.val();
        self.next_tail.next = self.tail.q.val() + 1;
        if self.resume.val() {
            self.dropping.d.next = false;
        }
        if self.push.val() {
            if self.dropping.q.val() | (self.next_tail.val() == self.head.q.val()) {
                self.dropping.d.next = true;
            } else {
                self.tail.d.next = self.next_tail.val();
            }
        }

        self.bytes.read_clock.next = self.clock.val();
        self.bytes.read_address.next = self.head.q.val();
        self.oldest.next = self.bytes.read_data.val();
        self.valid.next = self.fetched.q.val();
        self.fetched.d.next = (self.head.q.val() != self.tail.q.val()) & (!self.pop.val());
        self.at_gap.next = (self.head.q.val() == self.tail.q.val()) & self.dropping.q.val();
        if self.pop.val() {
            self.head.d.next = self.head.q.val() + 1;
        }
    }
}

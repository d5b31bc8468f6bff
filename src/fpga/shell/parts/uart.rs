//! An 8N1 serial port.

use rust_hdl::prelude::*;

/// Bit 0 is the start bit.
const STOP_BIT: u64 = 9;

// A timer that counts up reaches `last_clock` when it first has all of that number's bits. Comparing
// only those lets synthesis remove the timer's high bits, which a slow clock does not need.

/// Samples each bit in its middle, and is ready for the next start bit half a bit early.
#[derive(LogicBlock)]
pub struct Receiver {
    pub clock: Signal<In, Clock>,
    pub line: Signal<In, Bit>,
    /// High for one clock per byte.
    pub valid: Signal<Out, Bit>,
    pub data: Signal<Out, Bits<8>>,
    /// With `valid`: the stop bit was missing.
    pub garbled: Signal<Out, Bit>,
    metastable: DFF<Bit>,
    level: DFF<Bit>,
    was_high: DFF<Bit>,
    busy: DFF<Bit>,
    timer: DFF<Bits<10>>,
    position: DFF<Bits<4>>,
    shifted: DFF<Bits<8>>,
    bit_ends: Signal<Local, Bit>,
    used_bits: Constant<Bits<10>>,
    middle: Constant<Bits<10>>,
    last_clock: Constant<Bits<10>>,
    stop_bit: Constant<Bits<4>>,
}

impl Receiver {
    pub fn new(clocks_per_bit: u64) -> Self {
        Self {
            clock: Signal::default(),
            line: Signal::default(),
            valid: Signal::default(),
            data: Signal::default(),
            garbled: Signal::default(),
            metastable: DFF::default(),
            level: DFF::default(),
            was_high: DFF::default(),
            busy: DFF::default(),
            timer: DFF::default(),
            position: DFF::default(),
            shifted: DFF::default(),
            bit_ends: Signal::default(),
            used_bits: Constant::new((clocks_per_bit.next_power_of_two() - 1).into()),
            middle: Constant::new((clocks_per_bit / 2 - 1).into()),
            last_clock: Constant::new((clocks_per_bit - 1).into()),
            stop_bit: Constant::new(STOP_BIT.into()),
        }
    }
}

impl Logic for Receiver {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, metastable, level, was_high, busy, timer, position, shifted);
        self.metastable.d.next = self.line.val();
        self.level.d.next = self.metastable.q.val();
        self.was_high.d.next = self.level.q.val();
        self.valid.next = false;
        self.data.next = self.shifted.q.val();
        self.garbled.next = !self.level.q.val();

        self.bit_ends.next = (self.timer.q.val() & self.last_clock.val()) == self.last_clock.val();
        self.timer.d.next = self.timer.q.val() + 1;
        if (!self.busy.q.val()) | self.bit_ends.val() {
            self.timer.d.next = 0.into();
        }
        if !self.busy.q.val() {
            // Wait for a falling edge, so that a line held low gives only one byte.
            self.busy.d.next = self.was_high.q.val() & (!self.level.q.val());
            self.position.d.next = 0.into();
        } else if (self.timer.q.val() & self.used_bits.val()) == self.middle.val() {
            self.position.d.next = self.position.q.val() + 1;
            self.shifted.d.next = self.shifted.q.val() >> 1;
            if self.level.q.val() {
                self.shifted.d.next = (self.shifted.q.val() >> 1) | 0x80;
            }
            self.valid.next = self.position.q.val() == self.stop_bit.val();
            // A start bit that is high again at its middle was a glitch.
            if self.valid.val() | ((self.position.q.val() == 0) & self.level.q.val()) {
                self.busy.d.next = false;
            }
        }
    }
}

/// Takes `data` in a clock with `valid` and `ready`.
#[derive(LogicBlock)]
pub struct Transmitter {
    pub clock: Signal<In, Clock>,
    pub valid: Signal<In, Bit>,
    pub data: Signal<In, Bits<8>>,
    pub ready: Signal<Out, Bit>,
    pub line: Signal<Out, Bit>,
    /// Inverted, since flip-flops power up low and the line must not.
    line_low: DFF<Bit>,
    busy: DFF<Bit>,
    timer: DFF<Bits<10>>,
    /// The data bits still to send, and then the stop bit. It is zero once all are sent.
    unsent: DFF<Bits<9>>,
    bit_ends: Signal<Local, Bit>,
    last_clock: Constant<Bits<10>>,
}

impl Transmitter {
    pub fn new(clocks_per_bit: u64) -> Self {
        Self {
            clock: Signal::default(),
            valid: Signal::default(),
            data: Signal::default(),
            ready: Signal::default(),
            line: Signal::default(),
            line_low: DFF::default(),
            busy: DFF::default(),
            timer: DFF::default(),
            unsent: DFF::default(),
            bit_ends: Signal::default(),
            last_clock: Constant::new((clocks_per_bit - 1).into()),
        }
    }
}

impl Logic for Transmitter {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, line_low, busy, timer, unsent);
        self.ready.next = !self.busy.q.val();
        self.line.next = !self.line_low.q.val();

        self.bit_ends.next = (self.timer.q.val() & self.last_clock.val()) == self.last_clock.val();
        self.timer.d.next = self.timer.q.val() + 1;
        if (!self.busy.q.val()) | self.bit_ends.val() {
            self.timer.d.next = 0.into();
        }
        if !self.busy.q.val() {
            self.busy.d.next = self.valid.val();
            self.line_low.d.next = self.valid.val();
            self.unsent.d.next = bit_cast::<9, 8>(self.data.val()) | 0x100;
        } else if self.bit_ends.val() {
            self.busy.d.next = self.unsent.q.val().any();
            self.line_low.d.next = self.unsent.q.val().any() & (!self.unsent.q.val().get_bit(0));
            self.unsent.d.next = self.unsent.q.val() >> 1;
        }
    }
}

//! The shell's fixed-width parts, in rust-hdl.
//!
//! Its Verilog can disagree with its simulator: `a & b == c` loses Rust's precedence, and a sum
//! inside a comparison is widened to 32 bits. So every operand here has parentheses or a signal
//! of its own, and a test replays one stimulus through both.

mod debouncer;
mod fifo;
#[cfg(test)]
mod tests;
mod uart;

use crate::fpga::clock::Clock;
use debouncer::Debouncer;
use fifo::Fifo;
use rust_hdl::core::check_error::check_all;
use rust_hdl::prelude::{Block, ModuleDefines};
use uart::{Receiver, Transmitter};

/// Every part, for a board with this clock.
pub fn verilog(clock: Clock) -> String {
    let modules = [
        module("nimhdl_receiver", Receiver::new(clock.per_bit())),
        module("nimhdl_transmitter", Transmitter::new(clock.per_bit())),
        module("nimhdl_fifo", Fifo::default()),
        module("nimhdl_debouncer", Debouncer::default()),
    ];
    let waivers = |state| {
        ["WIDTH", "UNOPTFLAT", "DECLFILENAME"]
            .map(|warning| format!("/* verilator lint_{state} {warning} */\n"))
            .concat()
    };
    format!(
        "// The UART, FIFO and debouncer, as rust-hdl wrote them for {clock}.\n\n\
         {}{}\n{}",
        waivers("off"),
        modules.concat(),
        waivers("on")
    )
}

fn module(name: &str, mut part: impl Block) -> String {
    part.connect_all();
    check_all(&part).expect("every signal of a part is driven, and none is latched");
    let mut defines = ModuleDefines::default();
    part.accept(name, &mut defines);
    defines.defines()
}

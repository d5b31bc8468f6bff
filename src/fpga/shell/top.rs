//! The top module, which ties a shell and its core to a board's pins.

use super::Shell;
use crate::design::{Design, Latency};
use crate::fpga::board::{Active, Led, Level, Role, Wire};
use crate::nim::Rules;
use crate::support::template;
use serde_json::json;

pub fn verilog(shell: &Shell, core: &Design) -> String {
    let (board, spec) = (&shell.board, &core.spec);
    let ports = board.wires().into_iter().map(|Wire { port, usage, .. }| {
        format!("    {} wire {port}", if usage.is_input() { "input " } else { "output" })
    });
    let mut buttons = ["next", "take", "done", "new"].map(|job| (job, "1'b0".to_owned()));
    if let (true, Some(fitted)) = (shell.has_buttons, &board.buttons) {
        buttons = fitted.all().map(|(job, b)| (job, at_level(b.active, format!("button_{job}"))));
    }
    let leds = (0..).zip(&board.leds).map(|(at, led)| (format!("led_{at}"), light(shell, led)));
    let mut outputs = Vec::from_iter(leds);
    if let Some(digits) = &board.digits {
        outputs.extend(digits.segments().map(|(digit, segment, _)| {
            let lit = match shell.has_buttons {
                true => format!("{digit}_segments[{}]", b'g' - segment as u8),
                false => "1'b0".into(),
            };
            (format!("{digit}_digit_{segment}"), at_level(digits.active, lit))
        }));
    }
    let held = board.held.iter().enumerate().filter(|(_, held)| held.level != Level::PullUp);
    let level = |level| format!("1'b{}", u8::from(level == Level::High));
    outputs.extend(held.map(|(at, held)| (format!("held_{at}"), level(held.level))));
    let heaps = shell.position.iter().rev().map(|heap| format!("{}'d{heap}", spec.bits()));
    let indent = " ".repeat(12);
    let wrapping = textwrap::Options::new(100).initial_indent(&indent).subsequent_indent(&indent);
    let clocks_per_ms = (board.game_clock().mhz() * 1000.0).ceil() as u64;
    let waits = core.latency == Latency::Any;
    let values = json!({
        "core": core.instance(|port| signal_at(port, waits)),
        "waits": waits,
        "flags": core.handling.gen_flags,
        "clock": board.clock.mhz.to_string(),
        "ports": Vec::from_iter(ports).join(",\n"),
        "bits": spec.bits(),
        "heaps": spec.heaps(),
        "heap_bits": heap_bits(shell),
        "index_bits": spec.index_bits(),
        "line_bits": shell.line_bits(),
        "halvings": board.halvings(),
        "clock_buffer": board.device.family.clock_buffer,
        "game_clock": board.game_clock().to_string(),
        "tick_bits": clocks_per_ms.next_power_of_two().ilog2(),
        "passes": spec.passes(),
        "misere": u8::from(spec.rules() == Rules::Misere),
        "wary": u8::from(core.handling.needs_wary_referee),
        "has_buttons": u8::from(shell.has_buttons),
        "has_digits": shell.has_buttons && board.digits.is_some(),
        "position": textwrap::fill(&Vec::from_iter(heaps).join(", "), wrapping),
        "buttons": buttons,
        "outputs": outputs,
    });
    template::render(include_str!("rtl/nimhdl_top.v.tera"), &values)
}

/// The shell has no use for the sums, but it `waits` for one from a core that answers when ready.
fn signal_at(port: &str, waits: bool) -> String {
    match port {
        "clk" => "game_clk".into(),
        "sum_valid" if !waits => String::new(),
        "sum" | "diff_known" | "diff" => String::new(),
        _ if waits => port.replace("move", "offered"),
        _ => port.into(),
    }
}

fn heap_bits(shell: &Shell) -> usize {
    shell.spec.heaps().next_power_of_two().ilog2().max(1) as usize
}

fn at_level(active: Active, signal: String) -> String {
    match active {
        Active::High => signal,
        Active::Low if signal.contains(' ') => format!("!({signal})"),
        Active::Low => format!("!{signal}"),
    }
}

fn light(shell: &Shell, led: &Led) -> String {
    let is_number = |role: &Role| matches!(role, Role::HeapBit(_) | Role::SizeBit(_));
    let shows_number = shell.has_buttons && led.shows.iter().any(is_number);
    let term = |role: &Role| match *role {
        Role::Alive if led.shows.len() == 1 => Some("heartbeat".into()),
        Role::Alive if !shows_number => Some("heartbeat && playing".into()),
        Role::YouWin => Some("you_win".into()),
        // One LED for both results has to tell them apart.
        Role::MachineWins if led.shows.contains(&Role::YouWin) => {
            Some("machine_wins && flicker".into())
        }
        Role::MachineWins => Some("machine_wins".into()),
        Role::HeapBit(bit) if shell.has_buttons && usize::from(bit) < heap_bits(shell) => {
            Some(format!("chosen_heap[{bit}] && playing"))
        }
        Role::SizeBit(bit) if shell.has_buttons && usize::from(bit) < shell.spec.bits() => {
            Some(format!("stones_left[{bit}]"))
        }
        _ => None,
    };
    let terms: Vec<String> = led.shows.iter().filter_map(term).collect();
    at_level(led.active, if terms.is_empty() { "1'b0".into() } else { terms.join(" || ") })
}

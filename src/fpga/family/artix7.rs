//! AMD Artix-7, for which nimhdl only writes Vivado's input files.

use super::{Family, Part, Toolchain, VendorTool};
use crate::fpga::TOP;
use crate::fpga::board::{Active, Board, PinUse, Programmer, Wire};
use crate::support::template;
use serde_json::json;

pub static FAMILY: Family = Family {
    name: "Artix-7",
    parts: &[
        part("xc7a35t", "xc7a35t{package}-1", 20_800, &["cpg236", "csg324", "ftg256"]),
        part("xc7a35ti", "xc7a35ti{package}-1L", 20_800, &["cpg236", "csg324", "ftg256"]),
        part("xc7a100t", "xc7a100t{package}-1", 63_400, &["csg324", "ftg256"]),
    ],
    fastest_game_mhz: 30.0,
    clock_buffer: Some("BUFG"),
    reserved_prefixes: &[
        "BUF", "CARRY4", "DSP48", "FD", "GND", "IBUF", "INV", "LDCE", "LDPE", "LUT", "MUXF",
        "OBUF", "RAM", "SRL", "VCC",
    ],
    constraint_file: "nimhdl_top.xdc",
    constraints,
    // Vivado is not run, so only the form of a pin's name can be checked.
    pin_problem: |_, wire| {
        let is_bare_number = wire.pin.as_str().starts_with(char::is_numeric);
        is_bare_number.then(|| format!("is no ball of a grid: name {}'s like \"W5\"", wire.port))
    },
    programmer: Programmer::OpenFpgaLoader,
    bitstream: "nimhdl_top.bit",
    toolchain: Toolchain::Vendor(VendorTool {
        name: "Vivado",
        script_file: "nimhdl_top.tcl",
        script,
        command: "\"${VIVADO:-vivado}\" -mode batch -source nimhdl_top.tcl",
    }),
};

const fn part(
    name: &'static str,
    code: &'static str,
    logic_cells: usize,
    packages: &'static [&'static str],
) -> Part {
    Part { name, code, logic_cells, packages, bench: (packages[0], 0) }
}

fn constraints(board: &Board) -> String {
    let line = |Wire { port, pin, usage, standard }| {
        let pull = match usage {
            PinUse::Input(Active::High) => " PULLTYPE PULLUP",
            PinUse::Input(Active::Low) => " PULLTYPE PULLDOWN",
            PinUse::Clock | PinUse::PushPull(_) | PinUse::LowOnly => "",
        };
        format!(
            "set_property -dict {{PACKAGE_PIN {pin} IOSTANDARD {standard}{pull}}} \
             [get_ports {port}]\n"
        )
    };
    let mut lines = String::from_iter(board.wires().into_iter().map(line));
    let period = 1000.0 / board.clock.mhz.mhz();
    lines += &format!("\ncreate_clock -name clk -period {period:.3} [get_ports clk]\n");
    if board.halvings() > 0 {
        lines += &format!(
            "create_generated_clock -name game_clk -source [get_ports clk] -divide_by {} \
             [get_pins clock_buffer/O]\n",
            1 << board.halvings()
        );
    }
    lines
        + "\nset_property CFGBVS VCCO [current_design]\n\
           set_property CONFIG_VOLTAGE 3.3 [current_design]\n"
}

fn script(board: &Board, verilog: &[String]) -> String {
    let option = |name: &str| if name.ends_with(".sv") { "-sv " } else { "" };
    let values = json!({
        "sources": Vec::from_iter(verilog.iter().map(|name| format!("{}{name}", option(name)))),
        "constraints": FAMILY.constraint_file,
        "top": TOP,
        "part": board.device.part.code.replace("{package}", board.package.as_str()),
        "bitstream": FAMILY.bitstream,
    });
    template::render(include_str!("vivado.tcl.tera"), &values)
}

//! AMD Artix-7, for which nimhdl only writes Vivado's input files.

use super::{Family, Part, Target, Toolchain, VendorTool};
use crate::fpga::TOP;
use crate::fpga::fields::{Active, Programmer};
use crate::fpga::wire::{PinUse, Wire};
use crate::support::template;
use serde_json::json;

pub static FAMILY: Family = Family {
    name: "Artix-7",
    parts: &[
        Part::new("xc7a35t", "xc7a35t{package}-1", 20_800, PACKAGES_35T, NO_BENCH),
        Part::new("xc7a35ti", "xc7a35ti{package}-1L", 20_800, PACKAGES_35T, NO_BENCH),
        Part::new("xc7a100t", "xc7a100t{package}-1", 63_400, &["csg324", "ftg256"], NO_BENCH),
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

const PACKAGES_35T: &[&str] = &["cpg236", "csg324", "ftg256"];
/// `synth` does not run Vivado.
const NO_BENCH: (&str, usize) = ("", 0);

fn constraints(target: &Target) -> String {
    let line = |Wire { port, pin, usage, standard }: &Wire| {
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
    let mut lines = String::from_iter(target.wires.iter().map(line));
    let period = 1000.0 / target.clock.mhz();
    lines += &format!("\ncreate_clock -name clk -period {period:.3} [get_ports clk]\n");
    if target.halvings > 0 {
        lines += &format!(
            "create_generated_clock -name game_clk -source [get_ports clk] -divide_by {} \
             [get_pins clock_buffer/O]\n",
            1 << target.halvings
        );
    }
    lines
        + "\nset_property CFGBVS VCCO [current_design]\n\
           set_property CONFIG_VOLTAGE 3.3 [current_design]\n"
}

fn script(target: &Target, verilog: &[String]) -> String {
    let option = |name: &str| if name.ends_with(".sv") { "-sv " } else { "" };
    let values = json!({
        "sources": Vec::from_iter(verilog.iter().map(|name| format!("{}{name}", option(name)))),
        "constraints": FAMILY.constraint_file,
        "top": TOP,
        "part": target.device.part.code.replace("{package}", target.package.as_str()),
        "bitstream": FAMILY.bitstream,
    });
    template::render(include_str!("vivado.tcl.tera"), &values)
}

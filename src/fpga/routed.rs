//! The netlist that nextpnr routed, and its cells as Verilog. A family says what each cell does.

use super::TOP;
use crate::error::{Error, Result};
use crate::support::{files, template};
use crate::tools::yosys::{Bit, Cell, Direction, Module, Netlist};
use serde::Serialize;
use serde_json::json;
use std::collections::BTreeSet;
use std::path::Path;

pub const ROUTED: &str = "nimhdl_top.routed.json";

/// The routed top module of the build in `folder`.
pub fn read(folder: &Path) -> Result<Module> {
    let path = folder.join(ROUTED);
    let netlist = serde_json::from_slice::<Netlist>(&files::read(&path)?);
    netlist.ok().and_then(|netlist| netlist.modules.into_values().next()).ok_or_else(|| {
        Error::Input(format!("{} is damaged: run `nimhdl build` again", path.display()))
    })
}

/// Where nextpnr put a cell, such as `X3/Y11/ram`.
pub fn place_of<'a>(routed: &'a Module, cell: &str) -> Option<&'a str> {
    Some(routed.cells.get(cell)?.attributes.get("NEXTPNR_BEL")?)
}

/// The module `TOP`. `model` gives the statements for each cell.
pub fn verilog(routed: &Module, model: fn(&Cell) -> Option<String>) -> Result<String> {
    let (mut ports, mut body) = (Vec::new(), String::new());
    for (name, port) in &routed.ports {
        let (direction, net) = (port.direction.unwrap_or(Direction::Inout), signal(&port.bits));
        ports.push(format!("{direction} {name}"));
        body += &match (direction, net) {
            (_, None) => continue,
            (Direction::Input, Some(net)) => format!("assign {net} = {name};\n"),
            (_, Some(net)) => format!("assign {name} = {net};\n"),
        };
    }
    for (at, (name, cell)) in routed.cells.iter().enumerate() {
        let statements = model(cell).ok_or_else(|| {
            Error::Input(format!(
                "the emulator has no model of a {} in the mode that {name} uses: the real chip may \
                 lack that mode, or the game has no need of it",
                cell.kind
            ))
        })?;
        body += &format!("if (1) begin : cell{at}\n{statements}end\n");
    }
    let connections = routed.cells.values().flat_map(|cell| cell.connections.values());
    let all = connections.chain(routed.ports.values().map(|port| &port.bits));
    let nets = BTreeSet::from_iter(all.filter_map(|bits| signal(bits)));
    let wires = String::from_iter(nets.iter().map(|net| format!("wire {net};\n")));
    Ok(format!("module {TOP} ({});\n{wires}{body}endmodule\n", ports.join(", ")))
}

/// The wire on a pin. After routing, each pin has one net or none.
fn signal(bits: &[Bit]) -> Option<String> {
    if let [Bit::Net(net)] = bits { Some(format!("n{net}")) } else { None }
}

/// What a family's model asks of a routed cell.
impl Cell {
    /// A parameter; empty if it is not set.
    pub fn text(&self, name: &str) -> &str {
        self.parameters.get(name).map_or("", |value| value.trim_end())
    }

    pub fn number(&self, name: &str) -> Option<u64> {
        u64::from_str_radix(self.text(name), 2).ok()
    }

    /// The first `count` bits of a parameter, the lowest first.
    pub fn bits(&self, name: &str, count: usize) -> Vec<bool> {
        let given = self.text(name).bytes().rev().map(|digit| digit == b'1');
        given.chain(std::iter::repeat(false)).take(count).collect()
    }

    pub fn net(&self, port: &str) -> Option<String> {
        signal(self.port(port))
    }

    /// The same, or `level` if the pin is not connected.
    pub fn net_or(&self, port: &str, level: bool) -> String {
        self.net(port).unwrap_or(format!("1'b{}", u8::from(level)))
    }

    /// An assignment to an output pin; nothing if the pin is not connected.
    pub fn drive(&self, port: &str, value: &str) -> String {
        self.net(port).map(|net| format!("assign {net} = {value};\n")).unwrap_or_default()
    }
}

/// The concatenation of these bits, which are given lowest first.
pub fn word(bits: &[String]) -> String {
    format!("{{{}}}", Vec::from_iter(bits.iter().rev().map(String::as_str)).join(", "))
}

/// The entry of a LUT's table that `inputs` choose.
pub fn lookup(table: u64, inputs: &[String]) -> String {
    format!("1'(16'h{table:04x} >> {})", word(inputs))
}

/// A flip-flop that powers up with its reset value. Its reset overrides its enable.
pub struct FlipFlop {
    pub clock: String,
    pub enable: String,
    pub reset: Option<String>,
    pub is_asynchronous: bool,
    pub reset_value: bool,
    pub next: String,
}

impl FlipFlop {
    pub fn verilog(&self, cell: &Cell) -> String {
        let Self { clock, enable, next, .. } = self;
        let (reset, value) = (self.reset.as_deref().unwrap_or("1'b0"), u8::from(self.reset_value));
        let also = if self.is_asynchronous { ", posedge reset" } else { "" };
        format!(
            "reg q = {value};\nwire clock = {clock}, reset = {reset};\n\
             always @(posedge clock{also}) if (reset) q <= {value}; else if ({enable}) q <= {next};\n{}",
            cell.drive("Q", "q")
        )
    }
}

/// One side of a block RAM. Its buses start at their lowest bit.
pub struct RamPort {
    pub width: usize,
    pub clock: String,
    pub enable: String,
    pub write: String,
    pub reset: String,
    /// The address of a bit. A wider port ignores its low bits, except that at width 18 the lowest
    /// two are byte enables.
    pub address: Vec<String>,
    pub data: Vec<String>,
    /// The name of its output pins, before their numbers.
    pub output: String,
    pub while_writing: WhileWriting,
}

/// The word that a port shows after it has written.
#[derive(Clone, Copy, Serialize)]
pub enum WhileWriting {
    Held,
    Old,
    New,
}

/// A block RAM whose ports have one width.
pub fn ram(cell: &Cell, ports: &[RamPort], contents: &[bool]) -> Option<String> {
    let width = ports.first()?.width;
    if ![1, 2, 4, 9, 18].contains(&width) || ports.iter().any(|port| port.width != width) {
        return None;
    }
    let number = |bits: &[bool]| bits.iter().rfold(0, |word, &bit| word << 1 | u32::from(bit));
    let port = |port: &RamPort| {
        let lane = |bit: usize| if width == 18 { &port.address[bit / 9] } else { "1'b1" }.into();
        let output = |bit| cell.drive(&format!("{}{bit}", port.output), &format!("shown[{bit}]"));
        json!({
            "clock": port.clock,
            "enable": port.enable,
            "write": port.write,
            "reset": port.reset,
            "address": word(&port.address[width.ilog2() as usize..]),
            "data": word(&port.data[..width]),
            "lanes": word(&Vec::from_iter((0..width).map(lane))),
            "while_writing": port.while_writing,
            "outputs": String::from_iter((0..width).map(output)),
        })
    };
    let words = contents.chunks(width).map(number).enumerate();
    let values = json!({
        "width": width,
        "depth": contents.len() / width,
        "contents": Vec::from_iter(words.filter(|&(_, word)| word != 0)),
        "ports": Vec::from_iter(ports.iter().map(port)),
    });
    Some(template::render(include_str!("block_ram.v.tera"), &values))
}

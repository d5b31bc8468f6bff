//! The netlist that nextpnr routed, and its cells as Verilog. A family says what each cell does.

use super::shell::TOP;
use crate::error::{Error, Result};
use crate::support::{files, template};
use serde::{Deserialize, Serialize};
use serde_json::json;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

pub const ROUTED: &str = "nimhdl_top.routed.json";

#[derive(Deserialize)]
pub struct Netlist {
    ports: BTreeMap<String, Port>,
    cells: BTreeMap<String, Cell>,
}

#[derive(Deserialize)]
struct Port {
    direction: Direction,
    bits: [u64; 1],
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Direction {
    Input,
    Output,
}

#[derive(Deserialize)]
pub struct Cell {
    r#type: String,
    parameters: BTreeMap<String, String>,
    attributes: BTreeMap<String, String>,
    connections: BTreeMap<String, Vec<u64>>,
}

impl Netlist {
    /// That of the build in `folder`.
    pub fn read(folder: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct File {
            modules: BTreeMap<String, Netlist>,
        }
        let path = folder.join(ROUTED);
        let file = serde_json::from_slice::<File>(&files::read(&path)?);
        file.ok().and_then(|file| file.modules.into_values().next()).ok_or_else(|| {
            Error::Input(format!("{} is damaged: run `nimhdl build` again", path.display()))
        })
    }

    /// Like `X3/Y11/ram`.
    pub fn place_of(&self, cell: &str) -> Option<&str> {
        Some(self.cells.get(cell)?.attributes.get("NEXTPNR_BEL")?)
    }

    /// The module `TOP`.
    pub fn verilog(&self, model: fn(&Cell) -> Option<String>) -> Result<String> {
        let (mut ports, mut body) = (Vec::new(), String::new());
        for (name, Port { direction, bits: [net] }) in &self.ports {
            let (side, assignment) = match direction {
                Direction::Input => ("input", format!("assign n{net} = {name};\n")),
                Direction::Output => ("output", format!("assign {name} = n{net};\n")),
            };
            ports.push(format!("{side} {name}"));
            body += &assignment;
        }
        for (at, (name, cell)) in self.cells.iter().enumerate() {
            let statements = model(cell).ok_or_else(|| {
                Error::Input(format!(
                    "the emulator has no model of a {} in the mode that {name} uses: the real chip \
                     may lack that mode, or the game has no need of it",
                    cell.kind()
                ))
            })?;
            body += &format!("if (1) begin : cell{at}\n{statements}end\n");
        }
        let connected = self.cells.values().flat_map(|cell| cell.connections.values().flatten());
        let nets =
            BTreeSet::from_iter(connected.chain(self.ports.values().flat_map(|it| &it.bits)));
        let wires = String::from_iter(nets.iter().map(|net| format!("wire n{net};\n")));
        Ok(format!("module {TOP} ({});\n{wires}{body}endmodule\n", ports.join(", ")))
    }
}

impl Cell {
    pub fn kind(&self) -> &str {
        &self.r#type
    }

    /// A parameter; empty if it is not set.
    pub fn text(&self, name: &str) -> &str {
        self.parameters.get(name).map_or("", |value| value.trim_end())
    }

    pub fn number(&self, name: &str) -> Option<u64> {
        u64::from_str_radix(self.text(name), 2).ok()
    }

    /// A long parameter, from its lowest bit.
    pub fn bits(&self, name: &str, count: usize) -> Vec<bool> {
        let given = self.text(name).bytes().rev().map(|digit| digit == b'1');
        given.chain(std::iter::repeat(false)).take(count).collect()
    }

    pub fn net(&self, port: &str) -> Option<String> {
        Some(format!("n{}", self.connections.get(port)?.first()?))
    }

    /// The same, or the level of a pin that is left open.
    pub fn net_or(&self, port: &str, level: bool) -> String {
        self.net(port).unwrap_or(format!("1'b{}", u8::from(level)))
    }

    /// Nothing, for an output that is left open.
    pub fn drive(&self, port: &str, value: &str) -> String {
        self.net(port).map(|net| format!("assign {net} = {value};\n")).unwrap_or_default()
    }
}

/// Of these bits, the lowest first.
pub fn word(bits: &[String]) -> String {
    format!("{{{}}}", Vec::from_iter(bits.iter().rev().map(String::as_str)).join(", "))
}

/// The entry of a LUT's table that `inputs` choose.
pub fn lookup(table: u64, inputs: &[String]) -> String {
    format!("1'(16'h{table:04x} >> {})", word(inputs))
}

/// It powers up with its reset value, and its reset needs no enable.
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
    /// Of a bit. A wider port ignores the low end, except that at 18 it enables the two bytes.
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

//! A netlist as the declarations and statements of a module.

use super::expression::Expression::{Apply, Constant};
use super::expression::{Expression, Operator, Place, Reader};
use super::layout::{comment, range, statement};
use super::vector::{runs, vector};
use crate::netlist::{Net, Netlist, OutputPort, Register};
use serde::Serialize;
use std::ops::Range;

/// The sections of the file's skeleton.
#[derive(Default, Serialize)]
pub struct Listing {
    registers: Vec<String>,
    /// Apart from the declarations, where newer Verilators warn of them.
    power_up: Vec<String>,
    blocks: Vec<String>,
    outputs: Vec<String>,
    updates: Vec<String>,
    clocked: Vec<String>,
}

/// A declared stretch of a signal. Bits that nothing reads are left out, as lint demands.
struct Piece {
    name: String,
    bits: Range<usize>,
    scalar: bool,
}

impl Piece {
    fn whole(name: String, width: usize) -> Self {
        let (bits, scalar) = (0..width, width == 1);
        Self { name, bits, scalar }
    }

    fn where_read(name: String, read: &[bool]) -> Vec<Self> {
        let (mut pieces, mut start) = (Vec::<Self>::new(), 0);
        for run in read.chunk_by(|a, b| a == b) {
            let bits = start..start + run.len();
            start = bits.end;
            if run[0] {
                let name = match pieces.is_empty() {
                    true => name.clone(),
                    false => format!("{name}_from{}", bits.start),
                };
                let scalar = read.len() == 1;
                pieces.push(Self { name, bits, scalar });
            }
        }
        pieces
    }

    fn slice(&self, lowest: usize, width: usize) -> String {
        match width {
            _ if self.bits.len() == width && (self.scalar || width > 1) => self.name.clone(),
            1 => format!("{}[{lowest}]", self.name),
            _ => format!("{}[{}:{lowest}]", self.name, lowest + width - 1),
        }
    }

    fn declaration(&self) -> String {
        match self.scalar {
            true => format!("wire {}", self.name),
            false => format!("wire [{}:{}] {}", self.bits.end - 1, self.bits.start, self.name),
        }
    }
}

/// The declared pieces of every signal.
struct Names(Vec<Vec<Piece>>);

impl Names {
    fn text(&self, bits: &[&Expression]) -> String {
        let slice = |Place { signal, bit }, width| {
            let piece = self.0[signal].iter().find(|piece| piece.bits.contains(&bit));
            piece.expect("what is read is declared").slice(bit, width)
        };
        vector(bits, &slice).text
    }

    /// Drives `piece`: in one statement if that reads well, else in one for each run of bits.
    fn drive(&self, piece: &Piece, bits: &[Expression], declare: bool) -> Vec<String> {
        let bits: Vec<_> = bits.iter().collect();
        let runs = runs(&bits);
        if runs.len() == 1 || is_wiring(&bits) && runs.len() <= 4 {
            let left = if declare { piece.declaration() } else { format!("assign {}", piece.name) };
            return vec![statement("  ", &format!("{left} ="), &self.text(&bits))];
        }
        let mut lines = Vec::from_iter(declare.then(|| format!("  {};", piece.declaration())));
        let mut lowest = piece.bits.start;
        for run in runs {
            let left = format!("assign {} =", piece.slice(lowest, run.len()));
            lines.push(statement("  ", &left, &self.text(run)));
            lowest += run.len();
        }
        lines
    }
}

fn is_wiring(bits: &[&Expression]) -> bool {
    !bits.iter().any(|bit| matches!(bit, Apply(..)))
}

/// A register's next value, reset and enable.
struct Update {
    next: Vec<Expression>,
    controls: [Option<Expression>; 2],
}

/// Registers with the same reset and enable, which share one `if`.
struct Group<'a> {
    controls: &'a [Option<Expression>; 2],
    clears: Vec<String>,
    loads: Vec<String>,
}

const ALL_DECLARED: usize = usize::MAX;

impl Reader<'_> {
    fn bus(&mut self, bits: &[Net]) -> Vec<Expression> {
        bits.iter().map(|&bit| self.expression(bit, ALL_DECLARED)).collect()
    }

    fn update(&mut self, register: &Register) -> Update {
        let controls = [register.reset, register.enable];
        Update {
            next: self.bus(&register.next),
            controls: controls.map(|net| Some(self.expression(net?, ALL_DECLARED))),
        }
    }

    fn port(&mut self, port: &OutputPort) -> Vec<Expression> {
        let gate = port.only_with.map(|net| self.expression(net, ALL_DECLARED));
        let gated = |bit| match (gate.clone(), bit) {
            (None, bit) | (Some(bit), Constant(true)) => bit,
            (Some(gate), bit) => Apply(Operator::And, vec![gate, bit]),
        };
        self.bus(&port.bits).into_iter().map(gated).collect()
    }
}

impl Listing {
    pub fn of(netlist: &Netlist, module: &str) -> Self {
        // Verilator warns of a signal that has its module's name.
        let local = |name: &str| format!("{name}{}", if name == module { "_" } else { "" });
        let inputs = netlist.inputs.iter().map(|s| (&s.name, &s.bits[..]));
        let registers = netlist.registers.iter().map(|r| (&r.name, &r.bits[..]));
        let wires = netlist.blocks.iter().flat_map(|block| &block.wires);
        let wires = wires.map(|wire| (&wire.name, &wire.bits[..]));
        let (names, signals): (Vec<_>, Vec<_>) = inputs.chain(registers).chain(wires).unzip();
        let first_wire = netlist.inputs.len() + netlist.registers.len();

        // Readers come first, so that only the bits they read are ever expanded.
        let mut reader = Reader::new(netlist, &signals);
        let outputs: Vec<_> = netlist.outputs.iter().map(|port| reader.port(port)).collect();
        let updates: Vec<_> = netlist.registers.iter().map(|r| reader.update(r)).collect();
        let (mut pieces, mut logic) = (Vec::new(), Vec::new());
        for (signal, bits) in signals.iter().enumerate().rev() {
            let name = local(names[signal]);
            if signal < first_wire {
                pieces.push(vec![Piece::whole(name, bits.len())]);
                continue;
            }
            let read = Piece::where_read(name, &reader.read[signal]);
            let expand = |piece: &Piece| -> Vec<_> {
                let nets = bits[piece.bits.clone()].iter();
                nets.map(|&net| reader.expression(net, signal)).collect()
            };
            logic.push(read.iter().map(expand).collect::<Vec<_>>());
            pieces.push(read);
        }
        pieces.reverse();
        let names = Names(pieces);

        let mut listing = Self::default();
        let mut wires = names.0[first_wire..].iter().zip(logic.iter().rev());
        for block in &netlist.blocks {
            let mut lines = vec![comment("  ", &block.comment)];
            for (pieces, logic) in wires.by_ref().take(block.wires.len()) {
                for (piece, bits) in pieces.iter().zip(logic) {
                    lines.extend(names.drive(piece, bits, true));
                }
            }
            if lines.len() > 1 {
                listing.blocks.push(lines.join("\n"));
            }
        }
        for (port, bits) in netlist.outputs.iter().zip(&outputs) {
            let piece = Piece::whole(port.name.into(), bits.len());
            listing.outputs.extend(names.drive(&piece, bits, false));
        }
        listing.declare_registers(&netlist.registers, &local);
        listing.clock_registers(&netlist.registers, &updates, &names, &local);
        listing
    }

    fn declare_registers(&mut self, registers: &[Register], local: &dyn Fn(&str) -> String) {
        let declare = |register: &Register| {
            format!("  reg {}{};", range(register.bits.len()), local(&register.name))
        };
        let widest = registers.iter().map(|r| declare(r).len()).max().unwrap_or(0);
        let mut explained = "";
        for register in registers {
            self.power_up.push(format!(
                "    {} = {}'b0;",
                local(&register.name),
                register.bits.len()
            ));
            let (line, meaning) = (declare(register), &register.meaning);
            self.registers.push(match meaning == explained {
                true => line,
                false => format!("{line:widest$}  // {meaning}"),
            });
            explained = meaning;
        }
    }

    fn clock_registers(
        &mut self,
        registers: &[Register],
        updates: &[Update],
        names: &Names,
        local: &dyn Fn(&str) -> String,
    ) {
        let mut groups: Vec<Group> = Vec::new();
        for (register, update) in registers.iter().zip(updates) {
            let (name, width) = (local(&register.name), register.bits.len());
            let next: Vec<_> = update.next.iter().collect();
            let value = if is_wiring(&next) {
                names.text(&next)
            } else {
                let wire = Piece::whole(local(&format!("{}_next", register.name)), width);
                self.updates.extend(names.drive(&wire, &update.next, true));
                wire.name
            };
            let known = groups.iter().position(|group| *group.controls == update.controls);
            let group = known.unwrap_or_else(|| {
                groups.push(Group {
                    controls: &update.controls,
                    clears: Vec::new(),
                    loads: Vec::new(),
                });
                groups.len() - 1
            });
            let indent = if update.controls == [None, None] { "    " } else { "      " };
            let left = format!("{name} <=");
            groups[group].clears.push(format!("      {left} {width}'b0;"));
            groups[group].loads.push(statement(indent, &left, &value));
        }
        for Group { controls, clears, loads } in groups {
            let [reset, enable] = controls.each_ref().map(|c| Some(names.text(&[c.as_ref()?])));
            let controlled = reset.is_some() || enable.is_some();
            let condition = enable.map_or(String::new(), |enable| format!("if ({enable}) "));
            if let Some(reset) = reset {
                self.clocked.push(format!("    if ({reset}) begin"));
                self.clocked.extend(clears);
                self.clocked.push(format!("    end else {condition}begin"));
            } else if controlled {
                self.clocked.push(format!("    {condition}begin"));
            }
            self.clocked.extend(loads);
            self.clocked.extend(controlled.then(|| "    end".into()));
        }
    }
}

//! One stimulus through rust-hdl's simulator, and through Icarus on its Verilog.

use super::*;
use crate::tools::{Tool, Workspace};
use fastrand::Rng;
use rust_hdl::prelude::{ToBits, simulate};

const CLOCKS: usize = 20_000;

/// A port's name and width.
type Ports = &'static [(&'static str, usize)];

/// A part's Verilog, and its ports on each clock of the Rust simulation.
struct Trace {
    verilog: String,
    inputs: Ports,
    outputs: Ports,
    clocks: Vec<(Vec<u64>, Vec<u64>)>,
}

/// `drive` sets the inputs for a clock, and `read` gives the outputs before its edge.
macro_rules! trace {
    ($new:expr, $inputs:expr, $drive:expr, $outputs:expr, $read:expr) => {{
        let (mut part, mut rng, mut clocks) = ($new, Rng::with_seed(1), Vec::new());
        part.connect_all();
        for clock in 0..CLOCKS {
            part.clock.next = false.into();
            let inputs = $drive(&mut part, &mut rng, clock);
            assert!(simulate(&mut part, 100));
            clocks.push((inputs, $read(&part)));
            part.clock.next = true.into();
            assert!(simulate(&mut part, 100));
        }
        Trace { verilog: module("part", $new), inputs: $inputs, outputs: $outputs, clocks }
    }};
}

impl Trace {
    fn output(&self, at: usize) -> impl Iterator<Item = u64> {
        self.clocks.iter().map(move |(_, outputs)| outputs[at])
    }

    fn agrees_with_icarus(&self) -> bool {
        let declare = |kind, ports: Ports| {
            let lines = ports.iter().map(|(name, width)| format!("{kind} [{width}-1:0] {name};\n"));
            String::from_iter(lines)
        };
        let names = |ports: Ports| Vec::from_iter(ports.iter().map(|(name, _)| *name));
        let all = [names(self.inputs), names(self.outputs), vec!["clock"]].concat();
        let connections = Vec::from_iter(all.iter().map(|port| format!(".{port}({port})")));
        let mut bench = format!(
            "module bench;\nreg clock = 0;\n{}{}part part({});\n\
             task show; $display(\"{}\", {}); endtask\ninitial begin\n",
            declare("reg", self.inputs),
            declare("wire", self.outputs),
            connections.join(", "),
            "%0d ".repeat(self.outputs.len()),
            names(self.outputs).join(", ")
        );
        for (inputs, _) in &self.clocks {
            let settings = names(self.inputs).into_iter().zip(inputs);
            bench.extend(settings.map(|(port, value)| format!("{port} = {value}; ")));
            bench += "#1 show; clock = 1; #1 clock = 0;\n";
        }
        let workspace = Workspace::temporary().unwrap();
        workspace.write("all.v", format!("{}\n{bench}end\nendmodule\n", self.verilog)).unwrap();
        workspace.job(&Tool::IVERILOG.find().unwrap(), &["-obench", "all.v"], "log").run().unwrap();
        workspace.job(&Tool::VVP.find().unwrap(), &["bench"], "shown").run().unwrap();
        let shown = workspace.read("shown").unwrap();
        assert_eq!(shown.lines().count(), CLOCKS);
        shown.lines().zip(&self.clocks).all(|(line, (_, outputs))| {
            // RAM starts as x, which may show while the first output says to ignore it.
            let ignored = |word| word == "x" && line.starts_with("0 ");
            let mut shown = line.split_whitespace().zip(outputs);
            shown.all(|(word, value)| word == value.to_string() || ignored(word))
        })
    }
}

/// A level that flips now and then.
fn wandering(level: bool, rng: &mut Rng, mean_clocks: u32) -> bool {
    level ^ (rng.u32(..mean_clocks) == 0)
}

fn receiver() -> Trace {
    trace!(
        Receiver::new(26),
        &[("line", 1)],
        |part: &mut Receiver, rng: &mut Rng, _| {
            part.line.next = wandering(part.line.val(), rng, 30);
            vec![part.line.next.into()]
        },
        &[("valid", 1), ("data", 8), ("garbled", 1)],
        |part: &Receiver| {
            vec![part.valid.val().into(), part.data.val().to_u64(), part.garbled.val().into()]
        }
    )
}

#[test]
#[ignore = "needs Icarus"]
fn the_receiver_agrees_with_its_verilog_and_a_planted_fault_does_not() {
    let mut trace = receiver();
    assert!(trace.output(0).sum::<u64>() > 20);
    assert!(trace.agrees_with_icarus());
    trace.verilog = trace.verilog.replace("32'h80", "32'h40");
    assert!(!trace.agrees_with_icarus());
}

#[test]
#[ignore = "needs Icarus"]
fn the_transmitter_agrees_with_its_verilog() {
    let trace = trace!(
        Transmitter::new(26),
        &[("valid", 1), ("data", 8)],
        |part: &mut Transmitter, rng: &mut Rng, _| {
            (part.valid.next, part.data.next) = (rng.u8(..4) == 0, rng.u8(..).to_bits());
            vec![part.valid.next.into(), part.data.next.to_u64()]
        },
        &[("line", 1), ("ready", 1)],
        |part: &Transmitter| vec![part.line.val().into(), part.ready.val().into()]
    );
    assert_eq!(trace.output(0).next(), Some(1), "the line is idle at power-up");
    assert!(trace.agrees_with_icarus());
}

#[test]
#[ignore = "needs Icarus"]
fn the_fifo_agrees_with_its_verilog_through_overflows() {
    let trace = trace!(
        Fifo::default(),
        &[("push", 1), ("pushed", 8), ("pop", 1), ("resume", 1)],
        |part: &mut Fifo, rng: &mut Rng, _| {
            (part.push.next, part.pushed.next) = (rng.u8(..4) > 0, rng.u8(..).to_bits());
            part.pop.next = part.valid.val() && rng.bool();
            part.resume.next = part.at_gap.val() && rng.u8(..8) == 0;
            let [push, pop, resume] = [part.push.next, part.pop.next, part.resume.next];
            vec![push.into(), part.pushed.next.to_u64(), pop.into(), resume.into()]
        },
        &[("valid", 1), ("oldest", 8), ("at_gap", 1)],
        |part: &Fifo| {
            vec![part.valid.val().into(), part.oldest.val().to_u64(), part.at_gap.val().into()]
        }
    );
    assert!(trace.output(2).any(|at_gap| at_gap == 1));
    assert!(trace.agrees_with_icarus());
}

#[test]
#[ignore = "needs Icarus"]
fn the_debouncer_agrees_with_its_verilog() {
    let trace = trace!(
        Debouncer::default(),
        &[("tick", 1), ("contact", 1)],
        |part: &mut Debouncer, rng: &mut Rng, clock: usize| {
            part.tick.next = clock.is_multiple_of(4);
            part.contact.next = wandering(part.contact.val(), rng, 30);
            vec![part.tick.next.into(), part.contact.next.into()]
        },
        &[("pressed", 1)],
        |part: &Debouncer| vec![part.pressed.val().into()]
    );
    assert!(trace.output(0).sum::<u64>() > 20);
    assert!(trace.agrees_with_icarus());
}

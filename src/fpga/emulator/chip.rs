//! A design on a board's pins, running under Verilator in a process of its own.

use crate::error::{Error, Result};
use crate::fpga::TOP;
use crate::fpga::board::{Active, Board, PinUse};
use crate::support::template;
use crate::tools::{Process, Workspace, verilator};
use serde_json::json;
use std::io::{self, BufRead, BufReader, Lines, Write};
use std::process::{ChildStdin, ChildStdout, Command, Stdio};

/// Small enough that neither pipe fills up, which would deadlock the two processes.
const STEPS_AT_ONCE: usize = 1000;

pub struct Chip {
    _process: Process,
    steps: ChildStdin,
    changes: Lines<BufReader<ChildStdout>>,
    /// How many have run since configuration.
    pub clocks: u64,
    /// A bit for each of the board's inputs and outputs, with RX and TX in bit 0.
    pub(super) inputs: u64,
    pub(super) outputs: u64,
}

/// The names of the inputs and of the outputs, in bit order. The clock is left out.
pub(super) fn ports(board: &Board) -> [Vec<String>; 2] {
    let mut wires = board.wires();
    wires.retain(|wire| wire.usage != PinUse::Clock);
    wires.sort_by_key(|wire| wire.port != "rx" && wire.port != "tx");
    let side = |is_input: bool| {
        let wires = wires.iter().filter(|wire| wire.usage.is_input() == is_input);
        Vec::from_iter(wires.map(|wire| wire.port.clone()))
    };
    let (inputs, mut outputs) = (side(true), side(false));
    outputs.truncate(64);
    [inputs, outputs]
}

impl Chip {
    /// Compiles `sources` (files and options), which hold the module `TOP`.
    pub fn start(board: &Board, workspace: &Workspace, sources: Vec<String>) -> Result<Self> {
        let [inputs, outputs] = ports(board);
        let values = json!({"top": TOP, "inputs": inputs, "outputs": outputs});
        let wrapper = template::render(include_str!("../../../sim/pins.v.tera"), &values);
        workspace.write("pins.v", wrapper)?;
        workspace.write("driver.cpp", include_str!("../../../sim/pins_driver.cpp"))?;
        let sources = sources.into_iter().chain(["pins.v", "driver.cpp"].map(String::from));
        verilator::translate(workspace, "pins", &Vec::from_iter(sources))?.run()?;
        let program = verilator::compile(workspace, "-O1")?;

        let mut command = Command::new(program.path);
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut process = Process::start(&mut command).map_err(stopped)?;
        let pipes = process.child.stdin.take().zip(process.child.stdout.take());
        let (steps, changes) = pipes.expect("both were piped");
        let buttons = board.buttons.iter().flat_map(|buttons| buttons.all());
        let high = buttons.filter(|(_, button)| button.active == Active::Low);
        let bit = |(job, _)| inputs.iter().position(|port| *port == format!("button_{job}"));
        let inputs = high.filter_map(bit).map(|bit| 1 << bit).sum();
        let changes = BufReader::new(changes).lines();
        Ok(Self { _process: process, steps, changes, clocks: 0, inputs, outputs: 1 })
    }

    /// Holds RX at each level for that many clocks. Returns each edge of TX: its clock and level.
    pub fn run(&mut self, steps: &[(bool, u64)]) -> Result<Vec<(u64, bool)>> {
        let mut edges = Vec::new();
        for steps in steps.chunks(STEPS_AT_ONCE) {
            self.exchange(steps, &mut edges).map_err(stopped)?;
        }
        Ok(edges)
    }

    fn exchange(&mut self, steps: &[(bool, u64)], edges: &mut Vec<(u64, bool)>) -> io::Result<()> {
        let line = |&(rx, clocks): &(bool, u64)| format!("{} {clocks}\n", self.inputs | rx as u64);
        self.steps.write_all((String::from_iter(steps.iter().map(line)) + ".\n").as_bytes())?;
        self.clocks += steps.iter().map(|(_, clocks)| clocks).sum::<u64>();
        loop {
            let line = self.changes.next().ok_or(io::ErrorKind::UnexpectedEof)??;
            let Some((clock, outputs)) = line.split_once(' ') else { return Ok(()) };
            let [clock, outputs] = [clock, outputs].map(|n| n.parse().map_err(io::Error::other));
            let before = std::mem::replace(&mut self.outputs, outputs?);
            if (before ^ self.outputs) & 1 == 1 {
                edges.push((clock?, self.outputs & 1 == 1));
            }
        }
    }
}

fn stopped(cause: io::Error) -> Error {
    Error::Tool(format!("the emulated chip stopped: {cause}"))
}

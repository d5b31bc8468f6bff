//! A wrapper against the model, through the testbench that its bundle has.

mod traffic;

pub use traffic::Reached;

use super::Simulator;
use crate::design::Design;
use crate::error::{Error, Result};
use crate::interface::{Bus, Span, registers};
use crate::spec::Spec;
use crate::support::template;
use crate::tools::{Program, Tool, Verilator, Workspace};
use crate::verilog::wrapper;
use serde_json::json;
use traffic::Traffic;

const STEPS_IN_A_BUNDLE: u64 = 2000;
/// For one run of the simulator, which bounds the memory that a long check takes.
const STEPS_PER_RUN: u64 = 1 << 18;
const LOG: &str = "simulation.log";

pub enum Verdict {
    Passed { steps: u64, reached: Reached },
    Failed { cause: String, vcd: String },
}

/// The testbench and its steps, each as its name and its text.
pub fn bundle_files(spec: &Spec, bus: Bus) -> [(String, String); 2] {
    let name = spec.top_name();
    [
        (format!("{name}_tb.v"), testbench(spec, bus, &name)),
        (format!("{name}_tb.txt"), Traffic::new(spec, bus, 1).run(STEPS_IN_A_BUNDLE)),
    ]
}

fn testbench(spec: &Spec, bus: Bus, module: &str) -> String {
    let answer = Span::Answer.width(spec.size());
    let values = json!({
        "wrapper": wrapper::facts(spec, bus),
        "module": module,
        "steps": traffic::steps(bus),
        "width": if bus.has_registers() { registers::WORD_BITS } else { answer },
        "heap_width": traffic::heap_width(spec, bus),
    });
    template::render(include_str!("../../../../sim/bundle/bus_testbench.v.tera"), &values)
}

/// Plays at least `steps` steps of seeded traffic, in runs that each start from power-up.
pub fn explore(
    design: &Design,
    bus: Bus,
    simulator: Simulator,
    steps: u64,
    seed: u64,
) -> Result<Verdict> {
    let bench = Bench { design, simulator, workspace: Workspace::temporary()? };
    bench.workspace.write("sim-bench.v", testbench(&design.spec, bus, &design.module()))?;
    let simulation = bench.build(false)?;
    let mut traffic = Traffic::new(&design.spec, bus, seed);
    while traffic.length < steps {
        let run = traffic.run(STEPS_PER_RUN.min(steps - traffic.length));
        bench.workspace.write(&format!("{}_tb.txt", design.spec.top_name()), run)?;
        if let Some(cause) = bench.run(&simulation)? {
            // Only a failure is worth the time that waves take.
            bench.run(&bench.build(true)?)?;
            return Ok(Verdict::Failed { cause, vcd: bench.workspace.read("waves.vcd")? });
        }
    }
    Ok(Verdict::Passed { steps: traffic.length, reached: traffic.reached })
}

struct Bench<'a> {
    design: &'a Design,
    simulator: Simulator,
    workspace: Workspace,
}

impl Bench<'_> {
    fn build(&self, has_waves: bool) -> Result<Program> {
        let (design, workspace) = (self.design, &self.workspace);
        let (top, mut arguments) = (design.spec.top_name() + "_tb", design.stage(workspace)?);
        let mut add = |words: &str| arguments.extend(words.split(' ').map(String::from));
        add(if has_waves { "-DWAVES sim-bench.v" } else { "sim-bench.v" });
        if self.simulator == Simulator::Icarus {
            add(&format!("-g2012 -o simulation -s {top}"));
            let (iverilog, vvp) = (Tool::IVERILOG.find()?, Tool::VVP.find()?);
            let job = workspace.job(&iverilog, &arguments, "iverilog.log").making(&["simulation"]);
            return job.finish()?.map(|()| vvp).map_err(|failure| design.blame(workspace, failure));
        }
        add("--main --timing --x-initial unique --x-assign unique");
        add(if has_waves { "--trace" } else { "--no-trace" });
        let tools = Verilator::find()?;
        let job = tools.translate(workspace, &top, &arguments);
        job.finish()?.map_err(|failure| design.blame(workspace, failure))?;
        tools.compile(workspace, "-O0")
    }

    /// What went wrong, if the wrapper did.
    fn run(&self, simulation: &Program) -> Result<Option<String>> {
        let arguments = match self.simulator {
            Simulator::Verilator => ["+verilator+rand+reset+2", "+verilator+seed+1"],
            Simulator::Icarus => ["-n", "simulation"],
        };
        let ending = self.workspace.job(simulation, &arguments, LOG).finish()?;
        let log = self.workspace.read(LOG)?;
        let line = |start| log.lines().find_map(|line| line.strip_prefix(start));
        match (line("FAIL: "), line("PASS: "), ending) {
            (Some(cause), ..) => {
                let values = line("got ").map(|values| format!(": got {values}"));
                Ok(Some(format!("{cause}{}", values.unwrap_or_default())))
            }
            (None, _, Err(failure)) => Err(failure.into()),
            (None, Some(_), Ok(())) => Ok(None),
            (None, None, Ok(())) => Err(Error::Tool(format!(
                "the simulation ended before its last step\n  its log is {}",
                self.workspace.keep(LOG).display()
            ))),
        }
    }
}

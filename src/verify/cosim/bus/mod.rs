//! A wrapper against the model, through the testbench that its bundle has.

mod traffic;

use super::{Comparison, Failure, RANDOM, Simulator};
use crate::design::Design;
use crate::error::{Error, Result};
use crate::interface::{Bus, Span, registers};
use crate::spec::Spec;
use crate::support::template;
use crate::tools::Workspace;
use crate::tools::simulator::Simulation;
use crate::verilog::wrapper;
use serde_json::json;
use traffic::{Reached, Traffic};

const STEPS_IN_A_BUNDLE: u64 = 2000;
/// The most steps in one run of the simulator. This bounds the memory that a long check takes.
const STEPS_PER_RUN: u64 = 1 << 18;
const LOG: &str = "simulation.log";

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
/// Returns the number of steps too.
pub fn explore(
    design: &Design,
    bus: Bus,
    simulator: Simulator,
    steps: u64,
    seed: u64,
) -> Result<Comparison<(u64, Reached)>> {
    let (workspace, top) = (&Workspace::temporary()?, &format!("{}_tb", design.spec.top_name()));
    let awake = "  reg awake;\n  initial #1 awake = 1'b1;\nendmodule";
    let text = testbench(&design.spec, bus, &design.module()).replace("endmodule", awake);
    workspace.write("sim-bench.v", text)?;
    let (plain, with_waves) = match simulator {
        Simulator::Icarus => ("sim-bench.v", "-DWAVES sim-bench.v"),
        Simulator::Verilator => {
            ("--main --timing sim-bench.v", "--main --timing --trace -DWAVES sim-bench.v")
        }
    };
    let simulation = design.compile(simulator, workspace, top, plain)?;
    let mut traffic = Traffic::new(&design.spec, bus, seed);
    while traffic.length < steps {
        let run = traffic.run(STEPS_PER_RUN.min(steps - traffic.length));
        workspace.write(&format!("{top}.txt"), run)?;
        if let Some(cause) = fault(&simulation, workspace)? {
            // Only a failure is worth the time that waves take.
            fault(&design.compile(simulator, workspace, top, with_waves)?, workspace)?;
            let vcd = workspace.read("waves.vcd")?.into();
            return Ok(Err(Failure { facts: json!({"error": cause}), lines: vec![cause], vcd }));
        }
    }
    Ok(Ok((traffic.length, traffic.reached)))
}

/// Runs the testbench, and returns what the wrapper did wrong, if anything.
fn fault(simulation: &Simulation, workspace: &Workspace) -> Result<Option<String>> {
    let ending = simulation.job(workspace, &[], RANDOM, LOG).finish()?;
    let log = workspace.read(LOG)?;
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
            workspace.keep(LOG).display()
        ))),
    }
}

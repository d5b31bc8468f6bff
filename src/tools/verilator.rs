//! From Verilog and a C++ driver to a program.

use super::{Job, Program, Tool, Workspace};
use crate::error::Result;
use std::num::NonZero;
use std::thread::available_parallelism;

const SIMULATION: &str = "obj/simulation";

/// Translates `sources` (files and options) to the C++ class `Vtop`.
pub fn translate<'a>(workspace: &'a Workspace, top: &str, sources: &[String]) -> Result<Job<'a>> {
    // Newer versions' dataflow pass takes minutes over a priority encoder of 1,024 heaps.
    // Each C++ file costs a second for its headers, so only a large model is split.
    let fixed = "--cc --exe --prefix Vtop --Mdir obj -o simulation --no-MMD -Wno-fatal \
                 -fno-dfg --output-split 100000 --no-timing --timescale 1ns/1ps --top-module";
    let arguments = fixed.split_whitespace().chain([top]).chain(sources.iter().map(|s| &**s));
    let job = workspace.job(&Tool::VERILATOR.find()?, &Vec::from_iter(arguments), "verilator.log");
    Ok(job.making(&["obj/Vtop.mk"]))
}

/// Compiles what Verilator wrote, the model at `optimisation` (such as `-O1`).
pub fn compile(workspace: &Workspace, optimisation: &str) -> Result<Program> {
    let (make, compiler) = (Tool::MAKE.find()?, Tool::CXX.find()?.path);
    let jobs = available_parallelism().map_or(1, NonZero::get);
    // conda's Verilator names an archiver that is on PATH only in an active environment.
    let fixed = format!("-C obj -f Vtop.mk -j{jobs} OPT_GLOBAL=-O0 OPT_FAST={optimisation} AR=ar");
    let compilers = ["CXX", "LINK"].map(|role| format!("{role}=\"{}\"", compiler.display()));
    let arguments = Vec::from_iter(fixed.split(' ').map(String::from).chain(compilers));
    workspace.job(&make, &arguments, "make.log").making(&[SIMULATION]).run()?;
    Ok(Program { tool: Tool::VERILATOR, path: workspace.path(SIMULATION) })
}

//! From Verilog and a C++ driver to a program.

use super::{Job, Program, Tool, Workspace};
use crate::error::Result;
use std::num::NonZero;
use std::thread::available_parallelism;

const SIMULATION: &str = "obj/simulation";

pub struct Verilator {
    pub verilator: Program,
    make: Program,
    compiler: Program,
}

impl Verilator {
    pub fn find() -> Result<Self> {
        Ok(Self {
            verilator: Tool::VERILATOR.find()?,
            make: Tool::MAKE.find()?,
            compiler: Tool::CXX.find()?,
        })
    }

    /// Translates `sources` (files and options) to the C++ class `Vtop`.
    pub fn translate<'a>(
        &'a self,
        workspace: &'a Workspace,
        top: &str,
        sources: &[String],
    ) -> Job<'a> {
        // Newer versions' dataflow pass takes minutes over a priority encoder of 1,024 heaps.
        // Each C++ file costs a second for its headers, so only a large model is split.
        let fixed = "--cc --exe --prefix Vtop --Mdir obj -o simulation --no-MMD -Wno-fatal \
                     -fno-dfg --output-split 100000 --no-timing --timescale 1ns/1ps --top-module";
        let arguments = fixed.split_whitespace().chain([top]).chain(sources.iter().map(|s| &**s));
        let job = workspace.job(&self.verilator, &Vec::from_iter(arguments), "verilator.log");
        job.making(&["obj/Vtop.mk"])
    }

    /// Compiles what Verilator wrote, the model at `optimisation` (such as `-O1`).
    pub fn compile(&self, workspace: &Workspace, optimisation: &str) -> Result<Program> {
        let compiler = self.compiler.path.display();
        let jobs = available_parallelism().map_or(1, NonZero::get);
        let mut arguments =
            Vec::from(["-C", "obj", "-f", "Vtop.mk", "OPT_GLOBAL=-O0"].map(String::from));
        arguments.push(format!("-j{jobs}"));
        arguments.push(format!("OPT_FAST={optimisation}"));
        arguments.extend(["CXX", "LINK"].map(|role| format!("{role}=\"{compiler}\"")));
        // conda's Verilator names a toolchain that is on PATH only in an active environment.
        arguments.push("AR=ar".into());
        workspace.job(&self.make, &arguments, "make.log").making(&[SIMULATION]).run()?;
        Ok(Program { tool: self.verilator.tool, path: workspace.path(SIMULATION) })
    }
}

//! The Verilog that a tool is given: a generated core, or the user's own module.

mod diagnosis;
mod modules;
mod outside;
mod places;
mod ports;
mod preprocess;
mod request;
mod simulation;
pub mod slang;
mod sources;
mod text;
mod vhdl;
mod wiring;

pub use outside::OuterPort;
pub use request::{LONGEST_LATENCY, Latency, Macro, Moves, Parameter, Rename, Request};
pub use simulation::Testbench;

use crate::check::Checked;
use crate::error::Result;
use crate::interface::Interface;
use crate::spec::Spec;
use crate::tools::Workspace;
use crate::verilog::wrapper;
use modules::Module;
use sources::Sources;
use std::path::PathBuf;
use std::sync::Arc;

#[derive(Clone)]
pub struct Design {
    /// What it should do. Its name is that of the core's module.
    pub spec: Spec,
    pub interface: Interface,
    pub latency: Latency,
    pub moves: Moves,
    /// The bare name and text of each file that a tool is told to read.
    pub sources: Vec<(String, String)>,
    /// The same, of the files that those include or read.
    included: Vec<(String, String)>,
    /// The top module, as the tools know it.
    top: String,
    pub parameters: Vec<Parameter>,
    renames: Vec<Rename>,
    /// Where the files came from; none for a generated core.
    own: Option<Arc<Sources>>,
    /// Those of slang, once it has read the design for synthesis.
    pub warnings: Vec<String>,
}

impl Design {
    pub fn generated(checked: &Checked) -> Self {
        let spec = checked.core().spec();
        let mut design = Self::printed(spec, checked.verilog());
        design.sources.extend(spec.bus().map(|bus| wrapper::module(spec, bus)));
        design
    }

    /// The text of the core that `spec` chooses.
    pub fn printed(spec: &Spec, verilog: String) -> Self {
        Self {
            spec: spec.clone(),
            interface: spec.interface(),
            latency: Latency::Fixed(spec.latency()),
            moves: Moves::First,
            sources: vec![(format!("{}.v", spec.name()), verilog)],
            included: Vec::new(),
            top: spec.top_name(),
            parameters: Vec::new(),
            renames: Vec::new(),
            own: None,
            warnings: Vec::new(),
        }
    }

    /// The module that `spec` names in the user's files, or else their top module.
    pub fn own(spec: &Spec, request: Request) -> Result<Self> {
        let mut own = Sources::gather(&request)?;
        let tokens = preprocess::tokens(&own)?;
        let modules = Module::all_in(&tokens);
        let spec = modules::choose_top(&modules, &own, spec)?;
        let testbenches = modules::testbenches(&modules, &spec.top_name(), &own);
        own.leave_out(&testbenches);

        let mut sources =
            Vec::from_iter(own.files.iter().map(|it| (it.name.clone(), it.text.clone())));
        let design = Self {
            latency: request.latency.unwrap_or(Latency::Fixed(spec.latency())),
            included: sources.split_off(own.given),
            sources,
            parameters: request.parameters,
            renames: request.renames,
            own: Some(own.into()),
            ..Self::printed(&spec, String::new())
        };
        design.check_renames().map(|()| design)
    }

    pub fn accepting(self, moves: Moves) -> Self {
        Self { moves, ..self }
    }

    pub fn is_generated(&self) -> bool {
        self.own.is_none()
    }

    /// The path of every file of the user's that was given, included or read.
    pub fn inputs(&self) -> Vec<PathBuf> {
        self.own.iter().flat_map(|own| own.paths()).collect()
    }

    /// The name and text of each source, and of each file that one includes or reads.
    pub fn files(&self) -> Vec<(String, String)> {
        [&self.sources[..], &self.included].concat()
    }

    /// Copies its files into `workspace`, and returns the names of the sources there.
    pub fn stage(&self, workspace: &Workspace) -> Result<Vec<String>> {
        let mut files = self.sources.iter().chain(&self.included);
        files.try_for_each(|(name, text)| workspace.write(name, text))?;
        Ok(self.sources.iter().map(|(name, _)| name.clone()).collect())
    }

    /// `edit` is given the name and text of each of the user's files.
    fn edited(&self, edit: impl Fn(&str, &str) -> String) -> Self {
        let mut design = self.clone();
        let files = design.sources.iter_mut().chain(&mut design.included);
        files.filter(|_| !self.is_generated()).for_each(|(name, text)| *text = edit(name, text));
        design
    }
}

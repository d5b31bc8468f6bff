//! The Verilog that a tool is given: a generated core, or the user's own module.

mod contract;
mod diagnosis;
mod edits;
mod handling;
mod modules;
mod places;
mod ports;
mod preprocess;
mod request;
mod simulation;
pub mod slang;
mod sources;
mod tokens;
mod vhdl;
mod wiring;

pub use contract::{Contract, LONGEST_LATENCY, Latency, Moves};
pub use request::{Parameter, Request};
pub use wiring::OuterPort;

use crate::core::Core;
use crate::error::Result;
use crate::spec::Spec;
use crate::support::progress;
use crate::tools::Workspace;
use crate::verilog::wrapper;
use handling::Handling;
use modules::Module;
use request::OwnPort;
use sources::Sources;
use std::path::PathBuf;
use std::sync::Arc;

#[derive(Clone, derive_more::Deref)]
pub struct Design {
    #[deref]
    pub contract: Contract,
    pub handling: Handling,
    /// The bare name and text of each file that a tool is told to read.
    pub sources: Vec<(String, String)>,
    /// The same, of the files that those include or read.
    included: Vec<(String, String)>,
    /// The top module, as the tools know it.
    top: String,
    pub parameters: Vec<Parameter>,
    renames: Vec<OwnPort>,
    /// The user's files. A generated core has none.
    own: Option<Arc<Sources>>,
    /// Those of slang, once it has read the design for synthesis.
    pub warnings: Vec<String>,
}

impl Design {
    /// The user's module, or else the generated core once it has passed its check.
    pub fn read(spec: &Spec, request: &Request) -> Result<Self> {
        if request.is_given() {
            progress::step("reading the Verilog");
            return Self::own(spec, request);
        }
        progress::step("building and checking the circuit");
        let mut design = Self::generated(spec)?;
        design.contract.moves = request.moves;
        Ok(design)
    }

    pub fn generated(spec: &Spec) -> Result<Self> {
        let core = Core::new(spec);
        let mut design = Self::printed(spec, core.check()?.verilog());
        design.sources.extend(spec.bus().map(|bus| wrapper::module(spec, bus)));
        Ok(Self { handling: Handling::generated(&core), ..design })
    }

    /// The text of the core that `spec` chooses.
    pub fn printed(spec: &Spec, verilog: String) -> Self {
        let contract = Contract::new(spec.clone(), None, Moves::First);
        Self {
            contract: Contract { holds_off_protocol: true, ..contract },
            handling: Handling::default(),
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
    fn own(spec: &Spec, request: &Request) -> Result<Self> {
        let renames = request.ports.iter().map(|text| text.parse()).collect::<Result<_>>()?;
        let mut own = Sources::gather(request)?;
        let tokens = preprocess::tokens(&own)?;
        let modules = Module::all_in(&tokens);
        let spec = modules::choose_top(&modules, &own, spec)?;
        let testbenches = modules::testbenches(&modules, &spec.top_name(), &own);
        own.leave_out(&testbenches);

        let mut sources =
            Vec::from_iter(own.files.iter().map(|it| (it.name.clone(), it.text.clone())));
        let design = Self {
            contract: Contract::new(spec.clone(), request.latency, request.moves),
            handling: Handling::own(&spec),
            included: sources.split_off(own.given),
            sources,
            parameters: request.parameters.clone(),
            renames,
            own: Some(own.into()),
            ..Self::printed(&spec, String::new())
        };
        design.check_renames().map(|()| design)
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

    /// `edit` is given the name and text of each file.
    fn edited(&self, edit: impl Fn(&str, &str) -> String) -> Self {
        let mut design = self.clone();
        let files = design.sources.iter_mut().chain(&mut design.included);
        files.for_each(|(name, text)| *text = edit(name, text));
        design
    }
}

//! The Verilog that a tool is given: a generated core, or someone's own module.

mod diagnosis;
mod indexes;
mod outside;
mod ports;
mod request;
mod sources;
mod text;
mod vhdl;
mod wiring;
mod yosys;

pub use outside::OuterPort;
pub use request::{Macro, Moves, Parameter, Rename, Request};
pub use text::tokens;
pub use yosys::elaborate;

use crate::check::Checked;
use crate::error::Result;
use crate::interface::Interface;
use crate::model::Oracle;
use crate::spec::Spec;
use crate::tools::Workspace;
use crate::verilog::wrapper;
use sources::Sources;
use text::Survey;

pub struct Design {
    /// What it should do. Its name is that of the core's module.
    pub spec: Spec,
    pub interface: Interface,
    pub moves: Moves,
    /// Each file's bare name and text.
    pub sources: Vec<(String, String)>,
    /// The user's files, with all that they include or read; none for a generated core.
    own: Option<Sources>,
    survey: Survey,
    pub(super) parameters: Vec<Parameter>,
    renames: Vec<Rename>,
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
            moves: Moves::First,
            sources: vec![(format!("{}.v", spec.name()), verilog)],
            own: None,
            survey: Survey::default(),
            parameters: Vec::new(),
            renames: Vec::new(),
        }
    }

    /// The module that `spec` names in the user's files, or else their top module.
    pub fn own(spec: &Spec, request: Request) -> Result<Self> {
        let mut own = Sources::gather(&request)?;
        let (spec, survey) = Survey::of(&own, spec)?;
        own.leave_out(&survey.testbenches);
        let given = own.files[..own.given].iter();
        let latency = request.latency.unwrap_or(spec.latency());
        let design = Self {
            interface: Interface { latency, ..spec.interface() },
            moves: Moves::First,
            spec,
            sources: given.map(|file| (file.name.clone(), file.text.clone())).collect(),
            survey,
            own: Some(own),
            parameters: request.parameters,
            renames: request.renames,
        };
        design.check_renames()?;
        design.check_parameters()?;
        design.check_declarations().map(|()| design)
    }

    pub fn accepting(self, moves: Moves) -> Self {
        Self { moves, ..self }
    }

    pub fn is_generated(&self) -> bool {
        self.own.is_none()
    }

    /// What no verdict on it covers, each with its file and line.
    pub fn warnings(&self) -> Vec<String> {
        self.open_inputs().chain(self.survey.warnings.iter().cloned()).collect()
    }

    /// The name and text of each source, and of each file that one includes or reads.
    pub fn files(&self) -> Vec<(String, String)> {
        match &self.own {
            Some(own) => own.files.iter().map(|it| (it.name.clone(), it.text.clone())).collect(),
            None => self.sources.clone(),
        }
    }

    /// The user's files: all that were given, included or read.
    pub fn inputs(&self) -> Vec<std::path::PathBuf> {
        let paths = self.own.iter().flat_map(|own| &own.files).map(|file| file.path.clone());
        paths.filter(|path| path.is_file()).collect()
    }

    /// Copies its files into `workspace`, and returns the names of the sources there.
    pub fn stage(&self, workspace: &Workspace) -> Result<Vec<String>> {
        self.stage_edited(workspace, str::to_owned)
    }

    /// The same, with `edit` applied to each of the user's files.
    pub fn stage_edited(
        &self,
        workspace: &Workspace,
        edit: impl Fn(&str) -> String,
    ) -> Result<Vec<String>> {
        match &self.own {
            Some(own) => {
                own.files.iter().try_for_each(|it| workspace.write(&it.name, edit(&it.text)))
            }
            None => self.sources.iter().try_for_each(|(name, text)| workspace.write(name, text)),
        }?;
        Ok(self.sources.iter().map(|(name, _)| name.clone()).collect())
    }

    pub fn oracle(&self) -> Oracle {
        match self.is_generated() {
            true => Oracle::new(&self.spec),
            false => Oracle::on_protocol(&self.spec, self.interface.latency),
        }
    }
}

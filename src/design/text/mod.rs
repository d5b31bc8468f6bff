//! What the text of the user's Verilog shows without a tool: its ports, and where tools disagree.
//!
//! This is no full parser. It can refuse a design or warn of one, and never makes one pass.

mod active;
mod hazards;
pub mod keywords;
pub mod lacks;
mod outline;
mod process;
pub mod tokens;
mod top;

pub use outline::Direction;

use super::sources::Sources;
use crate::error::Result;
use crate::spec::Spec;
use outline::{Definition, Module};
use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;
use tokens::{Kind, Token};

pub const DIFFERS: &str = "a simulator may see another design than synthesis does";

/// A port as it is declared.
pub struct Declaration {
    pub direction: Direction,
    /// As `core.v:12`.
    pub place: String,
}

#[derive(Default)]
pub struct Survey {
    /// Where the top module begins.
    pub top: Option<String>,
    /// Of the top module; `None` for a wrapper, and where macros may hide some.
    pub ports: Option<BTreeMap<String, Declaration>>,
    /// Each begins with its file and line.
    pub warnings: Vec<String>,
    /// The modules without ports that the design does not use, each as its file and its bytes.
    pub testbenches: Vec<(usize, Range<usize>)>,
    /// The blocks that have an asynchronous set or reset.
    pub asynchronous: Vec<String>,
    /// Where each word first stands, in the top module or else below it.
    mentions: HashMap<String, String>,
    /// By signal and then by module, the blocks and continuous assignments that write it.
    assignments: HashMap<String, Vec<Vec<String>>>,
}

/// Something to say of the line that a token is on.
type Remark<'a> = (Token<'a>, String);

impl Survey {
    /// With `spec` under the name of the top module.
    pub fn of(sources: &Sources, spec: &Spec) -> Result<(Spec, Self)> {
        let (tokens, mut remarks) = active::tokens(sources)?;
        let definitions = Definition::all_in(&tokens);
        let spec = top::choose(&definitions, sources, spec)?;
        let modules = outline::modules_under(&spec.top_name(), &definitions);
        for module in &modules {
            let refusal = hazards::second_driver(module).or_else(|| hazards::endless_loop(module));
            if let Some((token, refusal)) = refusal {
                return Err(sources.refusal(&token, &refusal));
            }
            remarks.extend(hazards::of(module));
        }
        remarks.sort_by_key(|(token, _)| (token.file, token.line));
        let worded = |(token, remark): &Remark| format!("{}: {remark}", sources.place(token));
        let mut warnings = Vec::from_iter(remarks.iter().map(worded));
        warnings.dedup();

        let declared = |module: &Module| {
            let ports = module.ports.iter().map(|&(token, direction)| {
                (token.text.into(), Declaration { direction, place: sources.place(&token) })
            });
            ports.collect()
        };
        let ports = modules.first().filter(|top| !top.has_macro_items && spec.bus().is_none());
        let ports = ports.map(declared);
        let top = definitions.iter().map(Definition::name).find(|name| name.text == spec.name());
        let top = top.map(|name| sources.place(&name));
        let mut survey = Self { top, ports, warnings, ..Self::default() };
        modules.iter().for_each(|module| survey.note_places(module, sources));

        let is_unused = |it: &&Definition| {
            let name = it.name().text;
            it.is_testbench() && name != spec.name() && survey.first_mention(name).is_none()
        };
        let unused = definitions.iter().filter(is_unused);
        survey.testbenches = unused.filter_map(|it| removable(it, sources)).collect();
        Ok((spec, survey))
    }

    fn note_places(&mut self, module: &Module, sources: &Sources) {
        for word in module.tokens.iter().filter(|token| token.kind == Kind::Word) {
            if !self.mentions.contains_key(word.text) {
                self.mentions.insert(word.text.into(), sources.place(word));
            }
        }
        let mut writers: HashMap<&str, Vec<String>> = HashMap::new();
        for process in &module.processes {
            let targets = process.blocking.iter().chain(&process.deferred);
            for name in HashSet::<_>::from_iter(targets.map(|target| target.text)) {
                writers.entry(name).or_default().push(sources.place(&process.first));
            }
        }
        for (name, mut places) in writers {
            places.dedup();
            self.assignments.entry(name.into()).or_default().push(places);
        }
        let is_second_edge =
            |[before, edge]: &&[Token; 2]| before.is("or ,") && edge.is("posedge negedge");
        let edges = module.tokens.array_windows().filter(is_second_edge);
        self.asynchronous.extend(edges.map(|[_, edge]| sources.place(edge)));
        self.asynchronous.dedup();
    }

    pub fn first_mention(&self, word: &str) -> Option<&String> {
        self.mentions.get(word)
    }

    /// The blocks that write a signal like `core.heap[2]`; none if several modules have that name.
    pub fn assignments_of(&self, signal: &str) -> &[String] {
        let name = signal.rsplit('.').next().and_then(|name| name.split('[').next());
        match name.and_then(|name| self.assignments.get(name)).map(Vec::as_slice) {
            Some([places]) => places,
            _ => &[],
        }
    }
}

/// A module's file and bytes, unless the text after it could read otherwise without it.
fn removable(definition: &Definition, sources: &Sources) -> Option<(usize, Range<usize>)> {
    let [first, .., last] = definition.0 else { return None };
    if first.file != last.file || !last.is("endmodule") {
        return None;
    }
    let rest = tokens::of(&sources.files[first.file].text[first.start..], first.file);
    let (inside, after) = rest.split_at(tokens::length_through(&rest, "endmodule"));
    let end = match after {
        [colon, label, ..] if colon.is(":") => label,
        _ => inside.last()?,
    };
    let shapes_text =
        |it: &Token| it.is("`define `undef `include `ifdef `ifndef `elsif `else `endif");
    let span = first.start..first.start + end.span().end;
    (!inside.iter().any(shapes_text)).then_some((first.file, span))
}

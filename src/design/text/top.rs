//! Which module is the design, and which are testbenches.

use super::outline::{Definition, Module};
use super::tokens::{Kind, Token};
use crate::design::sources::Sources;
use crate::error::{Error, Result};
use crate::spec::Spec;

impl Definition<'_> {
    /// A module without ports can be no controller.
    pub fn is_testbench(&self) -> bool {
        let module = Module::of(self.body());
        module.ports.is_empty() && !module.has_macro_items
    }

    fn holds(&self, other: &Self) -> bool {
        let is_instance = |[name, next]: &[Token; 2]| {
            name.text == other.name().text && (next.is("#") || next.kind == Kind::Word)
        };
        self.body().array_windows().any(is_instance)
    }
}

fn listed(definitions: &[&Definition], sources: &Sources) -> String {
    let entry = |it: &&Definition| format!("{} ({})", it.name().text, sources.place(&it.name()));
    Vec::from_iter(definitions.iter().map(entry)).join(", ")
}

/// The module that `spec` names or, where the user gave no name, the one that no other holds.
pub fn choose(definitions: &[Definition], sources: &Sources, spec: &Spec) -> Result<Spec> {
    let name = spec.top_name();
    let is_named_by_macro = |it: &Definition| it.name().kind == Kind::Directive && spec.is_named();
    if definitions.iter().any(|it| it.name().text == name || is_named_by_macro(it)) {
        return Ok(spec.clone());
    }
    let designs = Vec::from_iter(definitions.iter().filter(|it| !it.is_testbench()));
    let is_held = |inner: &Definition| {
        designs.iter().any(|outer| outer.name().text != inner.name().text && outer.holds(inner))
    };
    let tops = Vec::from_iter(designs.iter().copied().filter(|it| !is_held(it)));
    // A macro may write a whole module.
    let is_mentioned = || sources.files.iter().any(|file| file.mentions(&name));
    let cause = match &tops[..] {
        _ if spec.bus().is_some() => {
            format!(
                "no module `{name}`: give the core's file and its wrapper's, and the core's --name"
            )
        }
        [] if spec.is_named() && is_mentioned() => return Ok(spec.clone()),
        [] if spec.is_named() => format!("no module `{name}`: give --rtl the file that holds it"),
        [] => "no module with ports: give --rtl the file that holds the design".into(),
        _ if spec.is_named() => format!(
            "no module `{name}`, but {}: mend --name, or leave it out",
            listed(&tops, sources)
        ),
        [top] => {
            let refusal = |error: Error| sources.refusal(&top.name(), &error.to_string());
            return spec.clone().with_name(top.name().text).map_err(refusal);
        }
        _ => format!("several top modules, {}: choose one with --name", listed(&tops, sources)),
    };
    Err(Error::Input(format!("the --rtl files have {cause}")))
}

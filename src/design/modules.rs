//! Which module is the design, and which are testbenches. No tool can say that before it is told
//! the top module: it would take a testbench for the top.

use super::sources::Sources;
use super::tokens::{self, Kind, Token, bracket_length, length_through};
use crate::error::{Error, Result};
use crate::spec::Spec;
use itertools::Itertools;
use std::ops::Range;

/// A module's tokens, from `module` to `endmodule`.
#[derive(Clone, Copy)]
pub struct Module<'a>(pub &'a [Token<'a>]);

impl<'a> Module<'a> {
    pub fn all_in(tokens: &'a [Token<'a>]) -> Vec<Self> {
        let module = |tokens: &'a [Token<'a>]| {
            let start = tokens.iter().position(|token| token.is("module macromodule"))?;
            (start + 2 < tokens.len()).then(|| Self(&tokens[start..]))
        };
        tokens.split_inclusive(|token| token.is("endmodule")).filter_map(module).collect()
    }

    pub fn name(self) -> Token<'a> {
        self.0[1]
    }

    /// A module without ports can be no controller.
    fn is_testbench(self) -> bool {
        let mut rest = &self.0[2..];
        while rest.first().is_some_and(|token| token.is("import")) {
            rest = &rest[length_through(rest, ";")..];
        }
        if rest.first().is_some_and(|token| token.is("#")) {
            rest = &rest[1 + bracket_length(&rest[1..])..];
        }
        rest[..length_through(rest, ";")].iter().all(|token| token.is("( ) ;"))
    }

    fn instantiates(self, other: Self) -> bool {
        let is_instance = |[name, next]: &[Token; 2]| {
            name.text == other.name().text && (next.is("#") || next.kind == Kind::Word)
        };
        self.name().text != other.name().text && self.0[2..].array_windows().any(is_instance)
    }

    /// Its file and bytes, unless the text after it could read otherwise without it.
    fn removable(self, sources: &Sources) -> Option<(usize, Range<usize>)> {
        let [first, .., last] = self.0 else { return None };
        if first.file != last.file || !last.is("endmodule") {
            return None;
        }
        let rest = tokens::of(&sources.files[first.file].text[first.start..], first.file);
        let (inside, after) = rest.split_at(length_through(&rest, "endmodule"));
        let end = match after {
            [colon, label, ..] if colon.is(":") => label,
            _ => inside.last()?,
        };
        let shapes_text =
            |it: &Token| it.is("`define `undef `include `ifdef `ifndef `elsif `else `endif");
        let span = first.start..first.start + end.span().end;
        (!inside.iter().any(shapes_text)).then_some((first.file, span))
    }
}

/// The files and bytes of the testbenches that neither are `top` nor lie in a design.
pub fn testbenches(modules: &[Module], top: &str, sources: &Sources) -> Vec<(usize, Range<usize>)> {
    let is_used = |inner: Module| {
        inner.name().text == top
            || modules.iter().any(|it| !it.is_testbench() && it.instantiates(inner))
    };
    let unused = modules.iter().filter(|it| it.is_testbench() && !is_used(**it));
    unused.filter_map(|it| it.removable(sources)).collect()
}

/// `spec` under the name of the top module. That is the one that `spec` names or, where the user
/// gave no name, the one that no other instantiates.
pub fn choose_top(modules: &[Module], sources: &Sources, spec: &Spec) -> Result<Spec> {
    let name = spec.top_name();
    let is_named_by_macro = |it: &Module| it.name().kind == Kind::Directive && spec.is_named();
    if modules.iter().any(|it| it.name().text == name || is_named_by_macro(it)) {
        return Ok(spec.clone());
    }
    let designs = Vec::from_iter(modules.iter().filter(|it| !it.is_testbench()));
    let is_top = |inner: &&&Module| !designs.iter().any(|outer| outer.instantiates(***inner));
    let tops = Vec::from_iter(designs.iter().filter(is_top).map(|it| it.name()));
    let listed = tops.iter().map(|it| format!("{} ({})", it.text, sources.place(it))).join(", ");
    let cause = match &tops[..] {
        _ if spec.bus().is_some() => format!(
            "no module `{name}`: give the core's file and its wrapper's, and the core's --name"
        ),
        // A macro may write a whole module.
        [] if spec.is_named() && sources.tokens().any(|it| it.text == name) => {
            return Ok(spec.clone());
        }
        [] if spec.is_named() => format!("no module `{name}`: give --rtl the file that holds it"),
        [] if designs.is_empty() => {
            "no module with ports: give --rtl the file that holds the design".into()
        }
        [] => {
            let cause = "the modules instantiate each other in a circle: mend that, or give --name";
            return Err(sources.refusal(&designs[0].name(), cause));
        }
        _ if spec.is_named() => {
            format!("no module `{name}`, but {listed}: mend --name, or leave it out")
        }
        [top] => {
            let refusal = |error: Error| sources.refusal(top, &error.to_string());
            return spec.clone().with_name(top.text).map_err(refusal);
        }
        _ => format!("several top modules, {listed}: choose one with --name"),
    };
    Err(Error::Input(format!("the --rtl files have {cause}")))
}

//! Every tool is told that a design is SystemVerilog, whose keywords are many more than Verilog's.
//! A `.v` file may still have a signal called `bit`, so such a name is escaped.

use super::tokens::{self, Kind};
use crate::spec::is_keyword;

/// The keywords that `text` declares as names.
pub fn declared(text: &str) -> Vec<String> {
    let tokens = tokens::of(text, 0);
    let declarations = tokens.array_windows().filter(|[before, name, after]| {
        before.is("wire reg integer genvar input output inout parameter localparam ] ,")
            && is_keyword(name.text)
            && after.is("; , ) =")
    });
    declarations.map(|[_, name, _]| name.text.to_owned()).collect()
}

pub fn escaped(text: &str, names: &[String]) -> String {
    let uses = tokens::of(text, 0).into_iter().filter(|token| token.kind == Kind::Word);
    let uses = uses.filter(|token| names.iter().any(|name| name == token.text));
    tokens::edited(text, uses.map(|token| (token.span(), format!("\\{} ", token.text))).collect())
}

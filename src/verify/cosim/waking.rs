//! In SystemVerilog, a variable has its initial value before any block waits for a change. So under
//! Icarus a combinational block keeps `x` until one of its inputs changes, which no hardware does.

use crate::design::tokens::{self, bracket_length};

/// `verilog`, in which each combinational block also runs when `signal` goes from `x` to 1.
pub fn also_waking_on(signal: &str, verilog: &str) -> String {
    let tokens = tokens::of(verilog, 0);
    let edit = |at: usize| {
        let [always, sign, rest @ ..] = &tokens[at..] else { return None };
        if !always.is("always") || !sign.is("@") {
            return None;
        }
        let (after, text) = match &rest[..bracket_length(rest)] {
            [last @ star] | [_, star, last] if star.is("*") => {
                (last, format!(" if (!{signal}); else "))
            }
            [open, list @ ..]
                if open.is("(") && !list.iter().any(|it| it.is("posedge negedge")) =>
            {
                (open, format!("{signal} or "))
            }
            _ => return None,
        };
        Some((after.span().end..after.span().end, text))
    };
    tokens::edited(verilog, (0..tokens.len()).filter_map(edit).collect())
}

//! From a tool's complaint to the user's own file, line and signal, and what to write there.

use super::Design;
use super::sources::Sources;
use super::text::lacks;
use crate::error::Error;
use crate::tools::{Failure, Tool, Workspace};
use std::collections::BTreeSet;

/// Before each `select -assert-none`, a script dumps that selection into this file.
const CULPRITS: &str = "culprits.il";

/// The files that nimhdl puts around a design.
const SURROUNDINGS: [&str; 6] = [
    "holder.v",
    "sim-bench.v",
    "sim-harness.v",
    "sim-driver.v",
    "sim-registered.v",
    "nimhdl_top.v",
];

const LATCH: &str = "a latch holds SIGNAL, since some path through this block does not assign it: \
                     give it a value on the block's first line";

/// A selection that must be empty, and the rule that its cells break.
const RULES: [(&str, &str); 5] = [
    ("@boxes", "this is a black box, which could do anything: give its Verilog"),
    ("@latches", LATCH),
    (
        "@glitches",
        "logic drives an asynchronous set or reset through SIGNAL, and may glitch: an \
         asynchronous reset must come straight from an input or a register; test any other \
         condition on the clock's edge",
    ),
    (
        "@misclocked",
        "the register SIGNAL is not on the rising edge of clk: use that, with an enable",
    ),
    ("@sampled", "this reads clk as data: use it only to clock registers"),
];

const PACKAGE_FIRST: &str = "give --rtl the package's file before those that use it";

/// Words of a tool's complaint, and the slip that is usually behind them.
const TIPS: [(&str, &str); 8] = [
    ("TOK_PACKAGESEP", PACKAGE_FIRST),
    ("PKGNODECL", PACKAGE_FIRST),
    ("unexpected end of file", "an endmodule or an end is missing"),
    ("unexpected TOK_ENDMODULE", "an end, an endcase or a ; is missing before that line"),
    ("syntax error", "if that line is right, the slip is just before it, such as a missing ;"),
    ("undefined macro", "define it with -D, or give its file to --rtl first"),
    ("for-loop is not constant", "give the loop constant bounds, and test the rest inside it"),
    ("Aborted", "Icarus lacks much of SystemVerilog: try --simulator verilator"),
];

/// `\core.heap [2]` as `core.heap`; `None` for a name that Yosys made up.
fn public(signal: &str) -> Option<&str> {
    let (_, name) = signal.split_once('\\').filter(|(before, _)| !before.contains('$'))?;
    name.split([' ', '\'']).next().filter(|name| !name.contains('$'))
}

fn between<'a>(text: &'a str, before: &str, after: char) -> Option<&'a str> {
    text.split_once(before)?.1.split(after).next()
}

impl Design {
    /// For a tool that could not read the sources. That is bad input if they are the user's, and
    /// otherwise the tool is at fault.
    pub fn blame(&self, workspace: &Workspace, failure: Failure) -> Error {
        let Some(own) = self.own.as_ref().filter(|_| failure.is_reasoned()) else {
            return failure.into();
        };
        let known =
            || broken_rule(own, workspace, &failure.said).or_else(|| self.slip(&failure.said));
        Error::Input(known().unwrap_or_else(|| self.unreadable(own, &failure)))
    }

    /// The slips that Yosys lets pass with a remark in its `log`.
    pub fn remarks_in(&self, log: &str) -> Vec<String> {
        let undeclared = |line: &str| {
            let (place, rest) = line.split_once(": Warning: Identifier `\\")?;
            let name = rest.strip_suffix("' is implicitly declared.")?;
            Some(format!("{place}: {name} is not declared, so it is a wire of one bit"))
        };
        let no_variable = |line: &str| {
            let (name, place) = line
                .strip_prefix("Warning: wire '\\")?
                .split_once("' is assigned in a block at ")?;
            let (file, line) = place.split_once(':')?;
            let line = line.split('.').next()?;
            Some(format!(
                "{file}:{line}: a block assigns the wire {name}, which simulators refuse: declare it as reg or logic"
            ))
        };
        let remarks = log.lines().filter_map(|line| undeclared(line).or_else(|| no_variable(line)));
        let remarks = remarks.filter_map(|remark| Some(self.own.as_ref()?.in_own_names(&remark)));
        Vec::from_iter(BTreeSet::from_iter(remarks))
    }

    /// What Yosys reports by a name, and without a line.
    fn slip(&self, said: &str) -> Option<String> {
        let at = |signal: &str, cause: String| match self.survey.assignments_of(signal) {
            [] => cause,
            places => format!("{}: {cause}", places.join(" and ")),
        };
        if let Some(wire) = between(said, "conflicting drivers for ", ':') {
            let wire = wire.split_once('.')?.1.replace(['\\', ' '], "");
            let cause = format!("the wire {wire} has more than one driver: assign it in one place");
            return Some(at(&wire, cause));
        }
        if let Some(signal) = between(said, "Latch inferred for signal `", '\'') {
            let signal = signal.rsplit_once('\\')?.1.split(' ').next()?;
            return Some(at(signal, LATCH.replace("SIGNAL", signal)));
        }
        if let Some((_, listing)) = said.split_once("found logic loop") {
            let members = listing.lines().skip(1).take_while(|line| line.starts_with(' '));
            let wires =
                Vec::from_iter(members.filter_map(|it| public(it.trim().strip_prefix("wire ")?)));
            let fix = "read a signal only after it is assigned, or put a register in between";
            return Some(match wires.first() {
                Some(wire) => at(wire, format!("a combinational loop runs through {wire}: {fix}")),
                None => format!("the module has a combinational loop: {fix}"),
            });
        }
        if said.contains("A:top/c:core") || said.contains("o:core.clk") {
            return Some(
                "a wrapper holds its core as the instance `core`, on the bus's own clock".into(),
            );
        }
        if said.contains("Multiple edge sensitive events") {
            let cause = "a block with an asynchronous reset must be `if (reset) … else …`, with \
                         that reset alone in the condition and nothing outside the if";
            return Some(match &self.survey.asynchronous[..] {
                [] => cause.into(),
                places => format!("{}: {cause}", places.join(" or ")),
            });
        }
        let absent = between(said, "Module `\\", '\'').filter(|_| said.contains("is not part of"));
        let (module, place) = absent.map(|module| (module, self.survey.first_mention(module)))?;
        Some(format!("{}: no file has the module {module}: add its file to --rtl", place?))
    }

    fn unreadable(&self, own: &Sources, failure: &Failure) -> String {
        let (tool, name, cause) = (failure.tool.name, self.spec.name(), failure.cause());
        let is_yosys = tool == Tool::YOSYS.name;
        if let Some(lack) = is_yosys.then(|| lacks::behind(&cause, own)).flatten() {
            return lack;
        }
        let is_ours = |word: &&str| SURROUNDINGS.iter().any(|file| word.starts_with(file));
        let cause = Vec::from_iter(cause.split(' ').filter(|word| !is_ours(word))).join(" ");
        let cause = cause.replace(&format!("{name}_driver.harness.core"), &name);
        let cause = own.in_own_names(&cause).replace(":0: ", ": ").replace("ERROR: ", "");
        // Yosys has lost count of the lines by then.
        let cause =
            cause.replace(":1: syntax error, unexpected end", ": syntax error, unexpected end");
        let tip = TIPS.iter().find(|(words, _)| cause.contains(words));
        let tip = tip.map(|(_, tip)| format!("\n  {tip}")).unwrap_or_default();
        format!("{tool} cannot read the design: {cause}{tip}")
    }
}

/// From the first cell of the selection that was not empty.
fn broken_rule(own: &Sources, workspace: &Workspace, said: &str) -> Option<String> {
    let (_, rule) = RULES.iter().find(|(selection, _)| said.contains(selection))?;
    let listing = std::fs::read_to_string(workspace.path(CULPRITS)).unwrap_or_default();
    let cell = listing.split("\n  end").next().unwrap_or_default();
    let output = ["connect \\Q ", "connect \\Y "].iter().find_map(|it| between(cell, it, '\n'));
    let cause = rule.replace("SIGNAL", output.and_then(public).unwrap_or("a signal"));

    // Like `core.sv:4.3-4.20|inner.sv:9.1-9.30`: the instances, and then the cell itself.
    let sources = between(cell, "attribute \\src \"", '"').unwrap_or_default();
    let place = sources.rsplit('|').find_map(|source| {
        let (file, line) = source.split_once(':')?;
        let line = line.split('.').next().filter(|&line| line != "0")?;
        Some(format!("{}:{line}: ", own.files[own.named(file)?].path.display()))
    });
    Some(place.unwrap_or_default() + &cause)
}

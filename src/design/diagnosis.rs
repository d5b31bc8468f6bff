//! From a tool's complaint to the user's own file, line and signal, and what to write there.

use super::Design;
use super::sources::Sources;
use crate::error::Error;
use crate::tools::yosys::Netlist;
use crate::tools::{Failure, Workspace};
use itertools::Itertools;
use regex::{Regex, regex};
use serde::Deserialize;

/// The cells that broke one of the `RULES`, with the wires that they drive.
pub const CULPRITS: &str = "culprits.json";
/// A module of nimhdl's that instantiates the user's, with the parameters of the command line.
pub const HOLDER: &str = "sim-holder.v";

const LATCH: &str = "a latch holds SIGNAL, since some path through this block does not assign it: \
                     give it a value on the block's first line";
const LOOP: &str = "a combinational loop runs through SIGNAL: read a signal only after it is \
                    assigned, or put a register in between";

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

const ASYNCHRONOUS: &str = "a block with an asynchronous reset must be `if (reset) … else …`, with \
                            that reset alone in the condition and nothing outside the if";
const ENDLESS: &str = "unroll limit";
const SIMULATION_ONLY: &str =
    "if it is only for simulation, put it between `ifndef SYNTHESIS and `endif";

/// Words of a tool's complaint, and the slip that is usually behind them.
const TIPS: [(&str, &str); 14] = [
    (
        ENDLESS,
        "this loop never ends, or its end depends on a signal: count towards a constant bound in an \
         integer that nothing else sets, and leave early with a flag or with break",
    ),
    ("exceeded maximum depth", "a module instantiates itself without end"),
    ("unknown module", "no file has that module: add its file to --rtl"),
    (
        "does not exist in",
        "check its spelling; a vendor's cell takes no parameters here, so write its logic out",
    ),
    ("unknown macro", "define it with -D, or give its file to --rtl first"),
    ("expected 'endmodule'", "an endmodule or an end is missing"),
    ("cannot be matched to any signal", ASYNCHRONOUS),
    ("if-else pattern expected", ASYNCHRONOUS),
    ("is not supported after previous", "assign a register with <= throughout"),
    ("cannot assign to a net", "declare it as reg or logic"),
    ("unsupported system task", SIMULATION_ONLY),
    ("unsupported language feature", "in place of disable, use break or a flag such as `found`"),
    ("syntax error", "if that line is right, the slip is just before it, such as a missing ;"),
    ("Aborted", "Icarus lacks much of SystemVerilog: try --simulator verilator"),
];

/// One message of slang's.
#[derive(Deserialize)]
pub struct Diagnostic {
    severity: String,
    message: String,
    /// Like `core.sv:12:5`.
    #[serde(default)]
    location: String,
}

fn with_tip(cause: String) -> String {
    let tip = TIPS.iter().find(|(words, _)| cause.contains(words));
    tip.map_or(cause.clone(), |(_, tip)| format!("{cause}\n  {tip}"))
}

fn at(places: &[String], cause: &str) -> String {
    if places.is_empty() { cause.into() } else { format!("{}: {cause}", places.join(" and ")) }
}

impl Design {
    fn worded(&self, diagnostic: &Diagnostic) -> Option<String> {
        let own = self.own.as_ref()?;
        let place = own.place_in(&own.in_own_names(&diagnostic.location));
        let message = own.in_own_names(diagnostic.message.trim_end_matches(" [--unroll-limit=]"));
        Some(at(place.as_slice(), &message))
    }

    pub(super) fn first_error(&self, diagnostics: &[Diagnostic]) -> Option<Error> {
        let error = diagnostics.iter().find(|it| it.severity.ends_with("error"))?;
        Some(Error::Input(with_tip(self.worded(error)?)))
    }

    pub(super) fn warnings_among(&self, diagnostics: &[Diagnostic]) -> Vec<String> {
        // slang says this of every sensitivity list, a complete one too. The simulator judges those.
        let is_useful =
            |it: &&Diagnostic| it.severity == "warning" && !it.message.contains("non-edge");
        diagnostics.iter().filter(is_useful).filter_map(|it| self.worded(it)).dedup().collect()
    }

    /// For a simulation that stopped advancing: the loop that slang cannot end, if it finds one.
    pub fn endless_loop(&self) -> Option<Error> {
        let workspace = Workspace::temporary().ok().filter(|_| self.own.is_some())?;
        let error = self.read_with_slang(&workspace, None, "", &[]).err()?;
        error.to_string().contains(ENDLESS).then_some(error)
    }

    /// For a tool that could not read the sources. That is bad input if they are the user's, and
    /// otherwise the tool is at fault.
    pub fn blame(&self, workspace: &Workspace, failure: Failure) -> Error {
        let Some(own) = &self.own else { return failure.into() };
        if failure.has_overflowed() {
            return Error::Input(format!(
                "{} ran out of stack on the design: look for a function that calls itself without end",
                failure.tool.name
            ));
        } else if !failure.is_reasoned() {
            return failure.into();
        }
        // Yosys's warnings may be about the copy in which it looks for second drivers.
        let said =
            &own.in_own_names(failure.said.split_once("ERROR").map_or(&failure.said, |it| it.1));
        let known = broken_rule(own, workspace, said).or_else(|| wiring_fault(own, said));
        let known = known.or_else(|| self.check_parameters(said).err().map(|it| it.to_string()));
        Error::Input(known.unwrap_or_else(|| {
            let cause = own.in_own_names(&failure.cause()).replace("ERROR: ", "");
            // The files that nimhdl puts around a design mean nothing to the user.
            let is_theirs =
                |word: &&str| !word.starts_with("sim-") && !word.starts_with("nimhdl_top.v");
            let cause = cause.split(' ').filter(is_theirs).join(" ");
            with_tip(format!("{} cannot read the design: {cause}", failure.tool.name))
        }))
    }
}

/// What Yosys's `check` found.
fn wiring_fault(own: &Sources, said: &str) -> Option<String> {
    let wire = |pattern: &Regex| Some(pattern.captures(said)?[1].replace(['\\', ' '], ""));
    if let Some(wire) = wire(regex!(r"conflicting drivers for [^.:]*\.([^:]*)")) {
        let cause = format!("the wire {wire} has more than one driver: assign it in one place");
        return Some(at(&own.lines_assigning(&wire), &cause));
    }
    if let Some(wire) = wire(regex!(r"Wire [^. ]*\.(\S*).* has no driver")) {
        let name = wire.rsplit('.').next();
        let place = own.tokens().find(|token| Some(token.text) == name).map(|it| own.place(&it));
        let cause = format!("nothing drives {wire}: assign it, or connect it");
        return Some(at(place.as_slice(), &cause));
    }
    if let Some((_, listing)) = said.split_once("found logic loop") {
        let members =
            || listing.lines().skip(1).take_while(|line| line.starts_with(' ')).map(str::trim);
        let wire = members().find_map(|it| it.strip_prefix("wire \\")?.split(' ').next());
        let (wire, place) = (wire.unwrap_or("a signal"), members().find_map(|it| own.place_in(it)));
        // In `always_comb`, slang builds a latch as a loop of multiplexers.
        let is_latch = members().filter(|it| it.starts_with("cell")).all(|it| it.contains("mux)"));
        let cause = if is_latch { LATCH } else { LOOP }.replace("SIGNAL", wire);
        return Some(at(&place.map_or_else(|| own.lines_assigning(wire), |it| vec![it]), &cause));
    }
    (said.contains("A:top/c:core") || said.contains("o:core.clk"))
        .then(|| "a wrapper holds its core as the instance `core`, on the bus's own clock".into())
}

/// From the first cell of the selection that was not empty.
fn broken_rule(own: &Sources, workspace: &Workspace, said: &str) -> Option<String> {
    let (_, rule) = RULES.iter().find(|(selection, _)| said.contains(selection))?;
    let culprits = workspace.parse::<Netlist>(CULPRITS).ok()?.modules.into_values().next()?;
    let cell = culprits.cells.values().next();
    let output = cell.and_then(|cell| cell.port("Q").iter().chain(cell.port("Y")).next());
    let mut wires = culprits.netnames.iter().filter(|(name, _)| !name.contains('$'));
    let wire = wires.find(|(_, wire)| output.is_some_and(|bit| wire.bits.contains(bit)));
    let place = cell.and_then(|cell| own.place_in(&own.in_own_names(cell.attributes.get("src")?)));
    Some(at(place.as_slice(), &rule.replace("SIGNAL", wire.map_or("a signal", |(name, _)| name))))
}

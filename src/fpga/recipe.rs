//! The commands of a build, and the script that repeats them without nimhdl.

use super::TOP;
use super::board::Board;
use super::family::{FAMILIES, OpenTools, Toolchain, VendorTool, ice40};
use super::routed::ROUTED;
use crate::design::slang;
use crate::support::template;
use crate::tools::Tool;
use crate::tools::nextpnr::{EXPORT, NETLIST, REPORT};
use serde_json::json;

/// It becomes the bitstream only when it is whole.
pub const DRAFT: &str = "nimhdl_top.packing";
pub const YOSYS_LOG: &str = "yosys.log";
pub const NEXTPNR_LOG: &str = "nextpnr.log";

/// Chooses an iCE40's block RAMs, and fills with zeros what the Verilog leaves open in them.
/// Yosys 0.71 shuffles their contents with XORs, in which one `x` would spoil the bits beside it.
/// `setundef` also zeroes every other `x`, so `opt` first makes use of those to save logic.
const ZERO_FILLED_RAMS: &str = "memory_libmap -lib +/ice40/brams.txt; \
    opt -fast -mux_undef -undriven -fine; setundef -zero -params t:$__ICE40_RAM4K_";

pub fn packer_log(tools: &OpenTools) -> String {
    format!("{}.log", tools.packer.name)
}

/// The names of all that any family's tools write, with the bitstreams first.
pub fn products() -> Vec<String> {
    let mut names = Vec::from(FAMILIES.map(|family| family.bitstream.into()));
    names.extend([NETLIST, REPORT, ROUTED, DRAFT, YOSYS_LOG, NEXTPNR_LOG].map(Into::into));
    for family in FAMILIES {
        let Toolchain::Open(tools) = family.toolchain else { continue };
        names.push(packer_log(tools));
        names.extend(tools.layout.map(|(_, file)| file.into()));
    }
    names
}

/// The Yosys that can read these files of a build.
pub fn yosys(tools: &OpenTools, files: &[String]) -> Tool {
    if files.iter().any(|it| it == slang::SCRIPT) { Tool::YOSYS_WITH_SLANG } else { tools.yosys }
}

/// Yosys's command for a whole game. nimhdl's own Verilog never uses a word that is read while its
/// address is written, so it needs no logic for such a collision. A user's Verilog may.
pub fn synthesis(board: &Board, tools: &OpenTools, is_all_ours: bool) -> String {
    let option = if is_all_ours { " -no-rw-check" } else { "" };
    format!("{}{option} -top {TOP}", (tools.synthesis)(board.device))
}

/// The first half of an iCE40's synthesis, which `prove --board` repeats. `zinit` then starts each
/// flip-flop that has no initial value at 0, so that the second half cannot choose another value.
pub fn word_level(synthesis: &str) -> String {
    let rams = format!("{synthesis} -run :map_ram; {ZERO_FILLED_RAMS}");
    format!("{}; {rams}; {synthesis} -run map_ram:map_gates; zinit -all", flatten(TOP))
}

/// Runs before synthesis reads the vendor's cells, so that none can replace a module of its name.
pub fn flatten(top: &str) -> String {
    format!("hierarchy -top {top}; proc; flatten; hierarchy -top {top}")
}

/// Each tool's arguments. No word but Yosys's script needs quoting.
#[derive(Clone)]
pub struct Recipe {
    pub synthesise: Vec<String>,
    /// nextpnr's, for the cells alone and for the whole of its work.
    pub count: Vec<String>,
    pub place: Vec<String>,
    /// What `place` writes for the packer.
    pub layout: &'static str,
    pub pack: Vec<String>,
}

impl Recipe {
    pub fn new(board: &Board, tools: &OpenTools, verilog: &[String], is_all_ours: bool) -> Self {
        let synthesis = synthesis(board, tools, is_all_ours);
        let script = match ice40::has(board.device) {
            true => format!("{}; {synthesis} -run map_gates:; {EXPORT}", word_level(&synthesis)),
            false => format!("{}; {synthesis}; {EXPORT}", flatten(TOP)),
        };
        let design = format!(
            "{} --freq {} {}{} --json {NETLIST} --report {REPORT}",
            (tools.target)(board.device, board.package.as_str()),
            board.game_clock().mhz(),
            tools.constraint_option,
            board.device.family.constraint_file
        );
        let (option, layout) = match tools.layout {
            Some((option, file)) => (format!("{option} {file}"), file),
            None => (String::new(), ROUTED),
        };
        let words = |line: String| line.split_whitespace().map(String::from).collect();
        Self {
            synthesise: [&["-p".into(), script], verilog].concat(),
            count: words(format!("{design} --pack-only")),
            place: words(format!("{design} --write {ROUTED} {option}")),
            layout,
            pack: words((tools.packing)(&board.target(), layout, DRAFT)),
        }
    }

    /// `programs` are the names under which Yosys, nextpnr and the packer are on PATH.
    pub fn script(&self, board: &Board, tools: &OpenTools, programs: [String; 3]) -> String {
        let run = |tool: Tool, program: &str| format!("\"${{{}:-{program}}}\"", tool.variable);
        let values = json!({
            "yosys": run(tools.yosys, &programs[0]),
            "nextpnr": run(tools.nextpnr, &programs[1]),
            "packer": run(tools.packer, &programs[2]),
            "script": self.synthesise[1],
            "sources": self.synthesise[2..].join(" \\\n    "),
            "place": self.place.join(" "),
            "pack": self.pack.join(" "),
            "passed_on": ([NETLIST, self.layout, DRAFT].join(" ")),
            "draft": DRAFT,
            "bitstream": board.device.family.bitstream,
            "vendor": false,
        });
        template::render(include_str!("rebuild.sh.tera"), &values)
    }
}

pub fn vendor_script(vendor: &VendorTool) -> String {
    template::render(include_str!("rebuild.sh.tera"), &json!({"vendor": vendor.command}))
}

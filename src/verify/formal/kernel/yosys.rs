//! From Verilog to gates. Whatever the text leaves open becomes an input before any pass can settle
//! it, and no pass reads a register's initial value. So the gates mean what the text does, from
//! any register contents. Of our own text, which leaves nothing open, `plain` makes the gates.

use super::module::Module;
use super::plain;
use crate::design::{Design, slang};
use crate::error::Result;
use crate::interface::{Bus, Port};
use crate::tools::yosys::Netlist;
use crate::tools::{Program, Workspace};
use std::fmt::Display;
use std::fs::File;

const GATES: &str = "gates.aig";
const UNKNOWNS: &str = include_str!("../../../../sim/formal/unknowns.v");

/// Each use of an `x`, a `z` or an undriven wire becomes an input, so that a proof covers every
/// value it may take. AIGER has one implicit clock: the selections keep out what that would misread.
pub(super) const TO_GATES: &str = "\
    flatten
    chformal -remove
    setundef -undriven -undef
    opt_clean
    REFUSE boxes t:* t:$* %d t:$paramod* %u
    memory_collect
    techmap -max_iter 1 -map unknowns.v
    memory_map
    setundef -anyseq
    opt_expr -keepdc
    opt_expr -keepdc -fine t:$reduce_or
    opt_clean
    REFUSE latches t:$*latch* t:$sr %u
    logger -werror logic.loop
    check
    select -set glitches t:$adff t:$aldff %u %ci1:+[ARST,ALOAD] w:* %i %ci*:+[A,Y] t:$* %i
    REFUSE glitches @glitches t:$not t:$logic_not %u %d t:$dffsr %u
    async2sync
    techmap
    dffunmap
    setundef -undriven -anyseq
    opt_expr -keepdc
    opt_clean
    REFUSE misclocked t:$_*FF* i:clk %co1:+$_DFF_P_[C] %d
    REFUSE sampled i:clk %co1:-$_DFF_P_[C] t:* %i i:clk %a o:* %i %u
    check -assert
    aigmap";

/// Of a wrapper, leaves only the module that it holds as its core.
const ONLY_THE_CORE: &str = "\
    select -assert-count 1 A:top/c:core
    select -set held A:top/c:core %M
    setattr -mod -unset top
    setattr -mod -set top 1 @held
    hierarchy";

/// Puts ports, like `core.sum`, in the place of a wrapper's core, which must be on its clock.
const WITHOUT_THE_CORE: &str = "\
    expose -evert A:top/c:core
    hierarchy
    select -assert-count 1 i:clk %a o:core.clk %i
    delete -port o:core.clk";

pub struct Yosys<'a> {
    pub program: &'a Program,
    pub workspace: &'a Workspace,
}

/// One of the modules in `sim/formal`, at one size.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Source {
    pub text: &'static str,
    pub module: &'static str,
    pub parameters: Vec<(&'static str, usize)>,
    /// Inner wires that become outputs, separated by spaces.
    pub exposed: &'static str,
}

/// The commands that read `files` of our own, and leave `instance`, such as `name #(.B(8))`, as the
/// top module. A module is built only at the size that is used, and nothing is optimised.
pub(super) fn elaborate(workspace: &Workspace, files: &[String], instance: &str) -> Result<String> {
    // Parameters are set as a design would set them: `chparam` makes them unsigned.
    workspace
        .write("holder.v", format!("module \\the-holder ; {instance} held (); endmodule\n"))?;
    Ok(format!(
        "\
        read_verilog -sv -defer -noblackbox {} holder.v
        hierarchy -check -top the-holder
        setattr -mod -set top 1 the-holder/held %M
        delete the-holder
        hierarchy
        proc -noopt -norom",
        files.join(" ")
    ))
}

impl Source {
    /// The commands that build it.
    pub(super) fn elaborate(&self, workspace: &Workspace) -> Result<String> {
        workspace.write("formal-source.v", self.text)?;
        let settings = self.parameters.iter().map(|(name, value)| format!(".{name}({value})"));
        let instance = format!("{} #({})", self.module, settings.collect::<Vec<_>>().join(", "));
        let expose = self.exposed.split_whitespace().map(|wire| format!("\nexpose w:{wire}"));
        Ok(elaborate(workspace, &["formal-source.v".into()], &instance)?
            + &String::from_iter(expose))
    }
}

fn on_clock(name: &str) -> String {
    TO_GATES.replace("i:clk", &format!("i:{name}"))
}

impl Yosys<'_> {
    /// The core, and slang's warnings.
    pub fn read_core(&self, design: &Design) -> Result<(Module, Vec<String>)> {
        let unwrap = if design.spec.bus().is_some() { ONLY_THE_CORE } else { "" };
        let clock = design.own_port(Port::Clk);
        let flip_flop = if clock.is_inverted { "$_DFF_N_" } else { "$_DFF_P_" };
        self.read_design(design, unwrap, &on_clock(&clock.name).replace("$_DFF_P_", flip_flop))
    }

    pub fn read_wrapper(&self, design: &Design, bus: Bus) -> Result<Module> {
        let without_the_core = WITHOUT_THE_CORE.replace("i:clk", &format!("i:{}", bus.clock()));
        Ok(self.read_design(design, &without_the_core, &on_clock(bus.clock()))?.0)
    }

    /// The commands of `choice` leave the part of the design that is wanted.
    fn read_design(
        &self,
        design: &Design,
        choice: &str,
        to_gates: &str,
    ) -> Result<(Module, Vec<String>)> {
        if !design.handling.needs_slang {
            let elaboration = format!("{}\n{choice}", self.elaborate(design)?);
            return Ok((self.read_ours(&elaboration, to_gates)?, Vec::new()));
        }
        let commands = self.writing_gates(&format!("{choice}\n{to_gates}"))?;
        let warnings = design.read_with_slang(self.workspace, None, &commands, &[GATES])?;
        Ok((self.gates()?, warnings))
    }

    pub fn read_source(&self, source: &Source) -> Result<Module> {
        self.read_ours(&source.elaborate(self.workspace)?, TO_GATES)
    }

    pub(super) fn elaborate(&self, design: &Design) -> Result<String> {
        elaborate(self.workspace, &design.stage(self.workspace)?, &design.module())
    }

    /// Our own text is plain. But another Yosys may build it of other cells, and then goes on itself.
    fn read_ours(&self, elaboration: &str, to_gates: &str) -> Result<Module> {
        let gates = plain::gates(&self.read_words(elaboration)?);
        gates.map_or_else(|| self.read(&format!("{elaboration}\n{to_gates}")), Ok)
    }

    pub(super) fn read_words(&self, elaboration: &str) -> Result<Netlist> {
        let script = format!("{elaboration}\nflatten\nopt_clean\nwrite_json words.json");
        self.workspace.yosys(self.program, "words", &[], &script)?.making(&["words.json"]).run()?;
        self.workspace.parse("words.json")
    }

    pub(super) fn read(&self, commands: &str) -> Result<Module> {
        let script = slang::with_refusals(&self.writing_gates(commands)?);
        self.workspace.yosys(self.program, "gates", &[], &script)?.making(&[GATES]).run()?;
        self.gates()
    }

    fn writing_gates(&self, commands: &str) -> Result<String> {
        self.workspace.write("unknowns.v", UNKNOWNS)?;
        Ok(format!("{commands}\nwrite_aiger -symbols {GATES}"))
    }

    fn gates(&self) -> Result<Module> {
        let unintelligible = |cause: &dyn Display| self.workspace.unintelligible(GATES, cause);
        let file = File::open(self.workspace.path(GATES)).map_err(|it| unintelligible(&it))?;
        Module::read(file).map_err(|it| unintelligible(&it))
    }
}

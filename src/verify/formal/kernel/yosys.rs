//! From Verilog to gates. Whatever the text leaves open becomes an input before any pass can settle
//! it, and no pass reads a register's initial value. So the gates mean what the text does, from
//! any register contents. Of our own text, which leaves nothing open, `plain` makes the gates.

use super::module::Module;
use super::plain::Netlist;
use crate::design::{self, Design};
use crate::error::{Error, Result};
use crate::interface::{Bus, Port};
use crate::tools::{Ending, Failure, Program, Workspace};
use std::fs::File;
use std::io::BufReader;
use std::time::Instant;

const UNKNOWNS: &str = include_str!("../../../../sim/formal/unknowns.v");

/// Each use of an `x`, a `z` or an undriven wire becomes an input, so that a proof covers every
/// value it may take. AIGER has one implicit clock: the selections keep out what that would misread.
pub(super) const TO_GATES: &str = "\
    flatten
    chformal -remove
    setundef -undriven -undef
    opt_clean
    select -set boxes t:* t:$* %d t:$paramod* %u
    dump -o culprits.il @boxes
    select -assert-none @boxes
    memory_collect
    techmap -max_iter 1 -map unknowns.v
    memory_map
    setundef -anyseq
    opt_expr -keepdc
    opt_expr -keepdc -fine t:$reduce_or
    opt_clean
    select -set latches t:$*latch* t:$sr %u
    dump -o culprits.il @latches
    select -assert-none @latches
    select -set glitches t:$adff t:$aldff %u %ci1:+[ARST,ALOAD] w:* %i %ci*:+[A,Y] t:$* %i
    select -set glitches @glitches t:$not t:$logic_not %u %d t:$dffsr %u
    dump -o culprits.il @glitches
    select -assert-none @glitches
    async2sync
    techmap
    dffunmap
    setundef -undriven -anyseq
    opt_expr -keepdc
    opt_clean
    select -set misclocked t:$_*FF* i:clk %co1:+$_DFF_P_[C] %d
    dump -o culprits.il @misclocked
    select -assert-none @misclocked
    select -set sampled i:clk %co1:-$_DFF_P_[C] t:* %i i:clk %a o:* %i %u
    dump -o culprits.il @sampled
    select -assert-none @sampled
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
    pub deadline: Instant,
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

impl Source {
    /// The commands that build it.
    pub(super) fn elaborate(&self, workspace: &Workspace) -> Result<String> {
        workspace.write("formal-source.v", self.text)?;
        let settings = self.parameters.iter().map(|(name, value)| format!(".{name}({value})"));
        let instance = format!("{} #({})", self.module, settings.collect::<Vec<_>>().join(", "));
        let expose = self.exposed.split_whitespace().map(|wire| format!("\nexpose w:{wire}"));
        Ok(format!(
            "read_verilog -sv -defer formal-source.v\n{}{}",
            design::elaborate(workspace, &instance, "")?,
            String::from_iter(expose)
        ))
    }
}

type Blame<'a> = &'a dyn Fn(Failure) -> Error;

impl Yosys<'_> {
    /// `None` when time runs out.
    pub fn read_design(&self, design: &Design) -> Result<Option<Module>> {
        let unwrap = if design.spec.bus().is_some() { ONLY_THE_CORE } else { "" };
        let elaboration = format!("{}\n{unwrap}", design.elaborate_in_yosys(self.workspace)?);
        let blame = |failure: Failure| design.blame(self.workspace, failure);
        if design.is_generated() {
            return self.read_ours("core", &elaboration, &blame);
        }
        let clock = design.own_port(Port::Clk);
        let to_gates = TO_GATES
            .replace("i:clk", &format!("i:{}", clock.name))
            .replace("$_DFF_P_", if clock.is_inverted { "$_DFF_N_" } else { "$_DFF_P_" });
        self.read("core", &format!("{elaboration}\n{to_gates}"), &blame)
    }

    /// `None` when time runs out.
    pub fn read_wrapper(&self, design: &Design, bus: Bus) -> Result<Option<Module>> {
        let to_gates = format!("{WITHOUT_THE_CORE}\n{TO_GATES}");
        let to_gates = to_gates.replace("i:clk", &format!("i:{}", bus.clock()));
        let commands = format!("{}\n{to_gates}", design.elaborate_in_yosys(self.workspace)?);
        self.read("wrapper", &commands, &|failure| design.blame(self.workspace, failure))
    }

    /// `None` when time runs out.
    pub fn read_source(&self, source: &Source) -> Result<Option<Module>> {
        self.read_ours(source.module, &source.elaborate(self.workspace)?, &|failure| failure.into())
    }

    /// Our own text is plain. But another Yosys may build it of other cells, and then goes on itself.
    fn read_ours(&self, job: &str, elaboration: &str, blame: Blame) -> Result<Option<Module>> {
        let Some(netlist) = self.read_words(job, elaboration, blame)? else { return Ok(None) };
        match netlist.gates() {
            Some(module) => Ok(Some(module)),
            None => self.read(job, &format!("{elaboration}\n{TO_GATES}"), blame),
        }
    }

    pub(super) fn read_words(
        &self,
        job: &str,
        elaboration: &str,
        blame: Blame,
    ) -> Result<Option<Netlist>> {
        let commands = format!("{elaboration}\nflatten\nopt_clean\nwrite_json");
        self.run(job, &commands, "json", blame, |file| {
            Ok(serde_json::from_reader(BufReader::new(file))?)
        })
    }

    pub(super) fn read(&self, job: &str, commands: &str, blame: Blame) -> Result<Option<Module>> {
        self.workspace.write("unknowns.v", UNKNOWNS)?;
        let commands = format!("{commands}\nwrite_aiger -symbols");
        self.run(job, &commands, "aig", blame, |file| Ok(Module::read(file)?))
    }

    /// The last of `commands` is given the name of the file to write.
    fn run<T>(
        &self,
        job: &str,
        commands: &str,
        format: &str,
        blame: Blame,
        parse: impl Fn(File) -> std::result::Result<T, Box<dyn std::error::Error>>,
    ) -> Result<Option<T>> {
        let [script, log, result] =
            ["ys", "log", format].map(|extension| format!("{job}.{extension}"));
        self.workspace.write(&script, format!("{commands} {result}\n"))?;
        let limit = self.deadline.saturating_duration_since(Instant::now());
        let run = self.workspace.job(self.program, &["-q", "-s", &script], &log);
        match run.making(&[&result]).within(limit).attempt()? {
            Ending::OutOfTime => Ok(None),
            Ending::Failure(failure) => Err(blame(failure)),
            Ending::Success => {
                let parsed =
                    File::open(self.workspace.path(&result)).map_err(Into::into).and_then(parse);
                parsed.map(Some).map_err(|cause| {
                    Error::Tool(format!(
                        "cannot understand {}: {cause}",
                        self.workspace.keep(&result).display()
                    ))
                })
            }
        }
    }
}

//! Proving two circuits equal, with Yosys to read Verilog and ABC to compare.

use crate::interface::{Interface, Port, Width};
use crate::netlist::{Gate, Net, Netlist};
use std::fmt::Write;
use std::process::Command;
use std::{env, fs};
use tempfile::TempDir;

fn run(folder: &TempDir, variable: &str, program: &str, arguments: &[&str]) -> String {
    let mut command = Command::new(env::var_os(variable).unwrap_or(program.into()));
    let output = command.args(arguments).current_dir(folder).output().expect(program);
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success(), "{said}");
    said
}

fn abc_finds_equal(folder: &TempDir, command: &str) -> bool {
    let said = run(folder, "YOSYS_ABC", "yosys-abc", &["-s", "-q", command]);
    let says = |verdicts: &[&str]| verdicts.iter().any(|verdict| said.contains(verdict));
    let equal = says(&["Networks are equivalent", "UNSATISFIABLE"]);
    assert!(equal || says(&["NOT EQUIVALENT", "not equivalent", "SATISFIABLE"]), "{said}");
    equal
}

/// Whether two BLIF models without flip-flops agree on every input.
pub fn formulas_are_equal(one: &str, other: &str) -> bool {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("one.blif"), one).unwrap();
    fs::write(folder.path().join("other.blif"), other).unwrap();
    abc_finds_equal(&folder, "cec one.blif other.blif")
}

/// Whether a module, with `parameters` overridden, agrees with a BLIF model on every port in every
/// clock, for all inputs from power-up.
pub fn text_equals(verilog: &str, parameters: &[(&str, usize)], model: &str) -> bool {
    let folder = TempDir::new().unwrap();
    let name = verilog.split("\nmodule ").nth(1).unwrap().split(' ').next().unwrap();
    let settings =
        Vec::from_iter(parameters.iter().map(|(name, value)| format!(".{name}({value})")));
    let settings =
        if settings.is_empty() { String::new() } else { format!("#({})", settings.join(", ")) };
    let holder = format!("module holder; {name} {settings} held (); endmodule");
    fs::write(folder.path().join("text.v"), verilog.to_owned() + &holder).unwrap();
    // An x or an undriven wire would become an input that the model lacks, which ABC refuses.
    // Yosys itself gives x to the variables of a call on the side of an `if` that is not taken.
    let script = "read_verilog -defer text.v; hierarchy -check -top holder; delete holder; \
                  hierarchy -auto-top; proc; opt_expr -mux_undef c:$procmux*; \
                  setundef -undriven -anyseq; techmap; opt_clean; \
                  dffunmap; aigmap; write_aiger -symbols text.aig";
    run(&folder, "YOSYS", "yosys", &["-q", "-p", script]);
    fs::write(folder.path().join("model.blif"), with_scalar_ports(model)).unwrap();
    abc_finds_equal(&folder, "miter text.aig model.blif; dprove")
}

/// Yosys gives the only bit of a port no index.
fn with_scalar_ports(model: &str) -> String {
    let scalar = |word: &'_ str| match word.strip_suffix("[0]") {
        Some(bus) if !model.contains(&format!(" {bus}[1]")) => bus.to_owned(),
        _ => word.to_owned(),
    };
    String::from_iter(
        model.lines().map(|line| Vec::from_iter(line.split(' ').map(scalar)).join(" ") + "\n"),
    )
}

/// What hardware adds around a model's formulas.
#[derive(Default)]
pub struct Surroundings {
    /// Each register bit, with the signals whose OR enables it and the one that clears it.
    pub flip_flops: Vec<(String, Vec<String>, Option<String>)>,
    /// Each port that is ANDed with an input.
    pub gated: Vec<(String, String)>,
}

impl Surroundings {
    /// `formulas` has registers among its inputs, and `next.<register>` among its outputs.
    pub fn around(&self, formulas: &str, inputs: &[String], outputs: &[String]) -> String {
        let mut model =
            format!(".model m\n.inputs {}\n.outputs {}\n", inputs.join(" "), outputs.join(" "));
        let gates = formulas.lines().skip_while(|line| !line.starts_with(".names"));
        for line in gates.take_while(|&line| line != ".end") {
            let gated = self.gated.iter().any(|(port, _)| line.ends_with(&format!(" {port}")));
            writeln!(model, "{line}{}", if gated { ".ungated" } else { "" }).unwrap();
        }
        for (port, input) in &self.gated {
            writeln!(model, ".names {input} {port}.ungated {port}\n11 1").unwrap();
        }
        model += ".names low\n";
        for (bit, enables, reset) in &self.flip_flops {
            model += &gate(&format!("{bit}.on"), enables, !enables.is_empty());
            let reset = reset.as_deref().unwrap_or("low");
            writeln!(model, ".names {reset} {bit}.on next.{bit} {bit} {bit}.d\n011- 1\n00-1 1")
                .unwrap();
            writeln!(model, ".latch {bit}.d {bit} 0").unwrap();
        }
        model + ".end\n"
    }
}

/// An OR or an AND.
fn gate(name: &str, operands: &[String], is_or: bool) -> String {
    let mut operands = operands.to_vec();
    operands.sort();
    operands.dedup();
    let cube = match (is_or, operands.len()) {
        (true, 0) => String::new(),
        (true, count) => format!("{} 0\n", "0".repeat(count)),
        (false, count) => format!("{} 1\n", "1".repeat(count)),
    };
    operands.push(name.into());
    format!(".names {}\n{cube}", operands.join(" "))
}

/// A netlist as the paper's files are written. `is_flag` tells which names take no index.
pub fn formulas(netlist: &Netlist, is_flag: impl Fn(&str) -> bool) -> (String, Surroundings) {
    let bits = |name: &str, bits: &[Net]| -> Vec<(String, Net)> {
        let bit =
            |(k, &net)| (if is_flag(name) { name.into() } else { format!("{name}[{k}]") }, net);
        bits.iter().enumerate().map(bit).collect()
    };
    let inputs = netlist.inputs.iter().flat_map(|input| bits(input.name, &input.bits));
    let state = netlist.registers.iter().flat_map(|r| bits(&r.name, &r.bits));
    let next = netlist.registers.iter().flat_map(|r| bits(&r.name, &r.next));
    let ports = netlist.outputs.iter().flat_map(|output| bits(output.port.name(), &output.bits));
    let sources = Vec::from_iter(inputs.chain(state));
    let results = Vec::from_iter(next.map(|(bit, net)| (format!("next.{bit}"), net)).chain(ports));

    let mut names = Vec::from_iter(netlist.nets().map(|net| format!("n{}", net.index())));
    sources.iter().for_each(|(name, net)| names[net.index()].clone_from(name));
    let named = |nets: &[Net]| Vec::from_iter(nets.iter().map(|net| names[net.index()].clone()));
    let listed =
        |all: &[(String, Net)]| Vec::from_iter(all.iter().map(|(name, _)| &**name)).join(" ");
    let mut model =
        format!(".model m\n.inputs {}\n.outputs {}\n", listed(&sources), listed(&results));
    let live = netlist.live();
    for net in netlist.nets().filter(|net| live[net.index()]) {
        let name = &names[net.index()];
        model += &match netlist.gate(net) {
            Gate::Source => continue,
            Gate::Not(operand) => format!(".names {} {name}\n0 1\n", names[operand.index()]),
            Gate::And(operands) => gate(name, &named(operands), false),
            Gate::Or(operands) => gate(name, &named(operands), true),
        };
    }
    model.extend(results.iter().map(|(name, net)| gate(name, &named(&[*net]), false)));

    let mut surroundings = Surroundings::default();
    for register in &netlist.registers {
        let (enable, reset) =
            (named(register.enable.as_slice()), named(register.reset.as_slice()).pop());
        let each = bits(&register.name, &register.bits).into_iter();
        surroundings.flip_flops.extend(each.map(|(bit, _)| (bit, enable.clone(), reset.clone())));
    }
    for output in &netlist.outputs {
        let input = named(output.only_with.as_slice()).pop();
        surroundings.gated.extend(input.map(|input| (output.port.name().into(), input)));
    }
    (model + ".end\n", surroundings)
}

/// The bits of an interface's inputs, and of its outputs.
pub fn port_bits(interface: Interface) -> [Vec<String>; 2] {
    let bits = |port: Port| match port.width() {
        Width::Bit => vec![port.name().to_owned()],
        _ => (0..interface.width(port)).map(|k| format!("{}[{k}]", port.name())).collect(),
    };
    [true, false].map(|input| {
        interface.ports().filter(|port| port.is_input() == input).flat_map(bits).collect()
    })
}

pub fn is_one_bit_port(name: &str) -> bool {
    Port::ALL.iter().any(|port| port.name() == name && port.width() == Width::Bit)
}

use super::{Lean, library, package};
use crate::core::Core;
use crate::nim::Rules;
use crate::spec::Spec;
use crate::tools::Workspace;
use std::fs;
use std::path::Path;

fn lean_files(folder: &Path, found: &mut Vec<String>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        match path.is_dir() {
            true => lean_files(&path, found),
            false => found.push(fs::read_to_string(path).unwrap()),
        }
    }
}

#[test]
fn every_file_of_the_library_is_embedded() {
    let mut texts = Vec::new();
    lean_files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("lean/Nimhdl"), &mut texts);
    for text in texts {
        assert!(library::FILES.iter().any(|&(_, embedded)| embedded == text), "{text:.200}");
    }
}

/// Lean proves these copies, and then checks that a user's file parses as one of them does.
#[test]
fn the_librarys_verilog_is_what_gen_writes() {
    let module = |text: &str| text.split("`default_nettype").nth(1).unwrap().to_owned();
    let mut copies = 0;
    for spec in Spec::all(8, 16).into_iter().filter(package::is_proved_at_every_size) {
        let rules = if spec.rules() == Rules::Misere { "_misere" } else { "" };
        let path = format!("Nimhdl/EverySize/verilog/{}{rules}.v", spec.variant());
        let (_, copy) = library::FILES.iter().find(|(name, _)| *name == path).unwrap();
        let spec = spec.with_name("core").unwrap();
        let (text, command) = (Core::new(&spec).check().unwrap().verilog(), spec.gen_command());
        assert_eq!(module(copy), module(&text), "copy the module from `{command}` to lean/{path}");
        copies += 1;
    }
    assert_eq!(copies, 7);
}

/// Each of these would let native code differ from the definitions, or leave one without meaning.
#[test]
fn what_a_theorem_rests_on_is_plain_lean() {
    let marks =
        ["implemented_by", "extern", "csimp", "unsafe", "partial", "opaque", "native_decide"];
    for (name, text) in library::FILES.iter().filter(|(name, _)| !name.contains("Search/")) {
        assert_eq!(marks.into_iter().find(|mark| text.contains(mark)), None, "{name}");
    }
}

mod with_lean {
    use super::*;
    use crate::check::Stream;
    use crate::nim::Token;
    use crate::tools::Tool;
    use crate::verilog;
    use fastrand::Rng;

    const CLOCKS: usize = 300;

    fn run(workspace: &Workspace, script: &str) {
        workspace.write("Script.lean", script).unwrap();
        let lean = Lean::find().unwrap();
        if let Err(failure) = lean.job(workspace, "Script.lean").finish().unwrap() {
            panic!("{}", failure.said);
        }
    }

    #[test]
    #[ignore = "needs Lean"]
    fn what_is_not_understood_or_not_proved_is_refused() {
        run(&Lean::workspace().unwrap(), include_str!("../../../tests/data/lean/Refusals.lean"));
    }

    struct Module {
        name: String,
        text: String,
        bits: usize,
        outputs: Vec<String>,
        /// Reset, sep, row and data.
        stream: Vec<[u64; 4]>,
    }

    fn any_inputs(rng: &mut Rng, bits: usize) -> [u64; 4] {
        [(rng.u8(..16) == 0).into(), rng.u64(..2), rng.u64(..2), rng.u64(..1 << bits)]
    }

    /// On a protocol stream, and then on inputs that keep no rule.
    fn core(spec: &Spec, text: String, rng: &mut Rng) -> Module {
        let inputs = |token: Token| {
            let flags = token.flags();
            [flags >> 2, flags >> 1 & 1, flags & 1, token.data]
        };
        let mut stream = Vec::from_iter(Stream::new(spec, 1, 0).take(CLOCKS).map(inputs));
        stream.extend((0..CLOCKS).map(|_| any_inputs(rng, spec.bits())));
        let outputs = spec.interface().outputs().map(|port| port.name().into()).collect();
        Module { name: spec.name(), text, bits: spec.bits(), outputs, stream }
    }

    /// An expression of four bits or of one, with no parentheses but those that the widths need.
    fn expression(rng: &mut Rng, is_wide: bool, depth: usize) -> String {
        let mut text = operand(rng, is_wide, depth);
        for _ in 0..rng.usize(..4) {
            let operator = rng.choice(["&", "|", "^"]).unwrap();
            text += &format!(" {operator} {}", operand(rng, is_wide, depth));
        }
        if depth == 0 || rng.bool() {
            return text;
        }
        let condition = operand(rng, false, depth - 1);
        format!("{condition} ^ tok_sep ? {text} : {}", expression(rng, is_wide, depth - 1))
    }

    fn operand(rng: &mut Rng, is_wide: bool, depth: usize) -> String {
        let forms: &[&str] = match (is_wide, depth) {
            (true, 0) => &["tok_data", "~last", "both[3+:4]", "tok_data << 7 % 4 - 1", "FIVE"],
            (false, 0) => &["tok_row", "~tok_sep", "both[2*3+1]", "(2 < $clog2(5))", "1'b1"],
            (true, _) => {
                &["(W)", "~(W)", "(W) >> 1 + 1", "(W) << 5", "{4{B}}", "{B, last[0+:2], B}"]
            }
            (false, _) => &["|(W)", "~|(W)", "&(W)", "(W) == last >> 1", "any_of(W, spread(W))"],
        };
        let form = rng.choice(forms).unwrap();
        let fill = |letter| match letter {
            'W' => expression(rng, true, depth - 1),
            'B' => expression(rng, false, depth - 1),
            other => other.into(),
        };
        form.chars().map(fill).collect()
    }

    /// The generated cores put parentheses everywhere, so they would not test precedence.
    fn expressions(rng: &mut Rng) -> Module {
        let outputs = Vec::from_iter((0..200).map(|number| format!("out{number}")));
        let ports: String =
            outputs.iter().map(|name| format!(", output wire [3:0] {name}")).collect();
        let assign = |name| format!("assign {name} = {};\n", expression(rng, true, 2));
        let assigns: String = outputs.iter().map(assign).collect();
        let text = format!(
            "`default_nettype none
            module expressions (input wire clk, input wire tok_row, input wire tok_sep,
                input wire tok_reset, input wire [3:0] tok_data{ports});
            localparam [3:0] FIVE = 5;
            function [3:0] spread(input [3:0] v); integer k;
              for (k = 0; k < 4; k = k + 1) spread[k] = v[3-k] ^ k[1:0] == v[0+:2];
            endfunction
            function any_of(input [3:0] a, input [3:0] b); integer k; begin
              any_of = 0;
              for (k = 0; k < 3; k = k + 1) any_of = any_of | a[k] & &spread(b >> k) ^ b[k] & a[3];
            end endfunction
            reg [3:0] last;
            initial last = 0;
            always @(posedge clk) if (tok_reset) last <= 0; else if (tok_row) last <= tok_data;
            wire [7:0] both = {{last, tok_data}};
            {assigns}endmodule
            `default_nettype wire"
        );
        let stream = (0..CLOCKS).map(|_| any_inputs(rng, 4)).collect();
        Module { name: "expressions".into(), text, bits: 4, outputs, stream }
    }

    fn in_icarus(workspace: &Workspace, Module { name, bits, outputs, .. }: &Module) -> String {
        let format = vec!["%0d"; outputs.len()].join(" ");
        let outputs =
            Vec::from_iter(outputs.iter().map(|output| format!("core.{output}"))).join(", ");
        let bench = format!(
            r#"module bench;
              reg clk = 0, reset, sep, row;
              reg [{bits}-1:0] data;
              {name} core (.clk(clk), .tok_reset(reset), .tok_sep(sep), .tok_row(row), .tok_data(data));
              integer stream;
              initial begin
                stream = $fopen("{name}.stream", "r");
                while ($fscanf(stream, "%d %d %d %d", reset, sep, row, data) == 4) begin
                  #1 $display("{format}", {outputs});
                  clk = 1;
                  #1 clk = 0;
                end
              end
            endmodule"#
        );
        workspace.write("bench.v", bench).unwrap();
        let [iverilog, vvp] = [Tool::IVERILOG, Tool::VVP].map(|tool| tool.find().unwrap());
        let sources = ["-g2005", "-o", "bench.vvp", "bench.v", &format!("{name}.v")];
        workspace.job(&iverilog, &sources, "iverilog.log").run().unwrap();
        workspace.job(&vvp, &["bench.vvp"], "vvp.log").run().unwrap();
        workspace.read("vvp.log").unwrap()
    }

    /// Every output is compared on every clock, with or without its strobe.
    #[test]
    #[ignore = "needs Lean and Icarus"]
    fn the_semantics_agree_with_icarus() {
        let (workspace, mut rng) = (Lean::workspace().unwrap(), Rng::with_seed(2026));
        let mut modules = vec![expressions(&mut rng)];
        for spec in [(1, 1), (5, 9)].into_iter().flat_map(|(b, n)| Spec::all(b, n)) {
            modules.push(core(&spec, Core::new(&spec).check().unwrap().verilog(), &mut rng));
        }
        for spec in Spec::all(2, 3) {
            modules.push(core(&spec, verilog::of_gates(&Core::new(&spec)), &mut rng));
        }
        for Module { name, text, stream, .. } in &modules {
            let line = |inputs: &[u64; 4]| inputs.map(|input| input.to_string()).join(" ") + "\n";
            workspace.write(&format!("{name}.v"), text).unwrap();
            workspace
                .write(&format!("{name}.stream"), String::from_iter(stream.iter().map(line)))
                .unwrap();
        }
        let names = modules.iter().map(|module| format!("{}\n", module.name));
        workspace.write("names.txt", String::from_iter(names)).unwrap();
        run(&workspace, include_str!("../../../tests/data/lean/Outputs.lean"));

        for module in &modules {
            let in_lean = workspace.read(&format!("{}.outputs", module.name)).unwrap();
            let in_icarus = in_icarus(&workspace, module);
            assert_eq!(in_icarus.lines().count(), module.stream.len(), "{}", module.name);
            assert_eq!(in_lean.lines().count(), module.stream.len(), "{}", module.name);
            for (clock, (lean, icarus)) in in_lean.lines().zip(in_icarus.lines()).enumerate() {
                assert_eq!(lean, icarus, "{}, clock {clock}", module.name);
            }
        }
    }
}

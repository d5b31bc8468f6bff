//! The gates that `plain` makes of a text, against those that Yosys makes of it.

use super::yosys::TO_GATES;
use super::*;
use crate::design::Design;
use crate::spec::Spec;
use crate::tools::{Program, Tool, Workspace};
use module::Buses;
use std::iter::zip;
use std::sync::LazyLock;
use std::time::Instant;

const NO_LIMIT: Duration = Duration::from_hours(24);

fn with_yosys<T>(job: impl FnOnce(&Yosys) -> T) -> T {
    let (program, workspace) = (&Tool::YOSYS.find().unwrap(), &Workspace::temporary().unwrap());
    job(&Yosys { program, workspace })
}

pub fn solver(workspace: &Workspace) -> Abc<'_> {
    static PROGRAM: LazyLock<Program> = LazyLock::new(|| Tool::YOSYS_ABC.find().unwrap());
    Abc { program: &PROGRAM, workspace, deadline: Instant::now() + NO_LIMIT }
}

fn ours(yosys: &Yosys, elaboration: &str) -> Option<Module> {
    plain::gates(&yosys.read_words(elaboration).unwrap())
}

fn theirs(yosys: &Yosys, elaboration: &str) -> Module {
    yosys.read(&format!("{elaboration}\n{TO_GATES}")).unwrap()
}

fn elaborated(yosys: &Yosys, body: &str) -> String {
    let ports = "input clk, input [3:0] a, input [5:0] b, input c, output [6:0] y";
    yosys.workspace.write("m.v", format!("module m({ports}); {body} endmodule")).unwrap();
    yosys::elaborate(yosys.workspace, &["m.v".into()], "m").unwrap()
}

/// Whether ABC finds the same outputs on every stream of six clocks from power-up.
fn agree(ours: &Module, theirs: &Module) -> bool {
    let mut aig = Aig::default();
    let bus = |(name, bits): (&String, &Vec<_>)| {
        (name.clone(), bits.iter().map(|_| aig.input()).collect())
    };
    let inputs: Buses = theirs.inputs.iter().map(bus).collect();
    let [ours, theirs] =
        [ours, theirs].map(|it| it.instantiate(&mut aig, &inputs, Lit::FALSE).outputs);
    let mut differ = Lit::FALSE;
    for (name, bits) in &theirs {
        assert_eq!(ours[name].len(), bits.len(), "{name}");
        for (&a, &b) in zip(&ours[name], bits) {
            let bit_differs = aig.xor(a, b);
            differ = aig.or(differ, bit_differs);
        }
    }
    let workspace = Workspace::temporary().unwrap();
    let abc = solver(&workspace);
    let answer = abc.solve(&aig, differ, "agree", Engine::Bounded { clocks: 6 }, NO_LIMIT).unwrap();
    matches!(answer, Answer::Never(_) | Answer::NotWithin(6..))
}

#[test]
#[ignore = "needs Yosys"]
fn every_operator_means_what_yosys_says_at_mixed_widths() {
    let binary = "& | ^ + - << >> && || == != < <= > >=".split(' ');
    let binary =
        binary.flat_map(|op| [format!("a {op} b"), format!("b {op} a"), format!("{{c {op} a}}")]);
    let unary = ["~a", "{~a}", "+a", "!b", "&a", "|b", "a ? b : c", "c ? a : b", "a << {b, 64'b0}"];
    let formulas = Vec::from_iter(binary.chain(unary.map(String::from)));
    let cases = (0..)
        .zip(&formulas)
        .map(|(k, it)| format!("wire [6:0] y{k} = {it}; wire [1:0] z{k} = {it};"));
    with_yosys(|yosys| {
        let body = String::from_iter(cases) + "assign y = 0;";
        let elaboration = elaborated(yosys, &body) + "\nexpose w:y?* w:z*";
        let (ours, theirs) = (ours(yosys, &elaboration).unwrap(), theirs(yosys, &elaboration));
        assert_eq!(theirs.outputs.len(), 1 + 2 * formulas.len());
        assert!(agree(&ours, &theirs));
    });
}

#[test]
#[ignore = "needs Yosys"]
fn another_operator_or_initial_value_is_noticed() {
    let text = "reg [6:0] r = 5; always @(posedge clk) r <= r + a; assign y = r;";
    with_yosys(|yosys| {
        let theirs = theirs(yosys, &elaborated(yosys, text));
        for (right, wrong) in [("", ""), ("+", "^"), ("= 5", "= 80"), (" = 5", "")] {
            let ours = ours(yosys, &elaborated(yosys, &text.replacen(right, wrong, 1))).unwrap();
            assert_eq!(agree(&ours, &theirs), right == wrong, "{wrong}");
        }
    });
}

#[test]
#[ignore = "needs Yosys"]
fn every_core_and_its_properties_are_plain_and_read_as_yosys_reads_them() {
    with_yosys(|yosys| {
        let check = |elaboration: String, name: &str| {
            let (ours, theirs) =
                (ours(yosys, &elaboration).expect(name), theirs(yosys, &elaboration));
            assert!(agree(&ours, &theirs), "{name}");
        };
        for spec in Spec::all(3, 2) {
            let design = Design::generated(&spec).unwrap();
            check(yosys.elaborate(&design).unwrap(), &spec.name());
            if !spec.is_certified() && !spec.style().is_network() {
                let source = properties::source(&spec, design.latency);
                check(source.elaborate(yosys.workspace).unwrap(), source.module);
            }
        }
    });
}

#[test]
#[ignore = "needs Yosys"]
fn what_needs_care_is_left_to_yosys() {
    for body in [
        "assign y = c ? a : 1'bx;",
        "assign y = c ? a : (c ? b : 4'bx);",
        "assign y = (c ? a[0] : 1'bx) ? a : b;",
        "assign y = c ? a : 1'bz;",
        "wire loose; assign y = a ^ loose;",
        "assign y[2:0] = a;",
        "assign y = a & b; assign y = a | b;",
        "assign y = a & y;",
        "assign y = a * b;",
        "assign y = b[a];",
        "assign y = $signed(a) < $signed(b);",
        "assign y = a & clk;",
        "assign y = clk;",
        "reg r; always @* if (c) r = a[0]; assign y = r;",
        "reg r; always @(negedge clk) r <= c; assign y = r;",
        "reg r; always @(posedge c) r <= a[0]; assign y = r;",
        "reg r; always @(posedge clk) r <= clk; assign y = r;",
        "reg r; always @(posedge clk, posedge c) if (c) r <= 0; else r <= a[0]; assign y = r;",
    ] {
        with_yosys(|yosys| assert!(ours(yosys, &elaborated(yosys, body)).is_none(), "{body}"));
    }
}

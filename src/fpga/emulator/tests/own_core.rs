//! The shell around a core of the user's, which may break any rule.

use super::*;
use crate::design::Request;

/// It answers 64 clocks late, and takes one stone from heap 0. The size of heap 2 picks its fault.
const UNRULY: &str = "
/* verilator lint_off DECLFILENAME */
module unruly (
    input wire clk, tok_row, tok_sep, tok_reset,
    input wire [2:0] tok_data,
    output wire sum_valid, move_valid, move_found,
    output wire [2:0] sum, move_size,
    output wire [1:0] move_heap
);
    reg [2:0] first, second, fault;
    reg [63:0] delay;
    always @(posedge clk) begin
        if (tok_row) {first, second, fault} <= {second, fault, tok_data};
        delay <= tok_reset ? 0 : {delay[62:0], tok_sep};
    end
    assign {sum_valid, sum} = 0;
    assign move_valid = fault == 6 || fault != 1 && delay[63];
    assign move_found = fault != 2;
    assign move_heap = fault == 3 ? 3 : 0;
    assign move_size = fault == 4 ? first : fault == 5 ? 7 : first - 1;
endmodule
";

#[test]
#[ignore = "needs Verilator"]
fn a_core_that_breaks_the_rules_forfeits_and_the_next_game_is_played() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("unruly.v");
    std::fs::write(&file, UNRULY).unwrap();
    let spec = Spec::new(Variant::Boardstore, 3, 3).unwrap();
    let core = Design::read(&spec, &Request { rtl: vec![file], ..Request::default() }).unwrap();
    let mut user = User::of_sources_around(&shell_at(3.0, "icestick", &core.spec), &core, |it| it);
    let mut answer = |line: &str| user.types(format!("{line}\r"))[line.len()..].to_owned();

    let (silence, foul) = ("core gives no move", "core moves illegally");
    for (fault, cause) in [(1, silence), (2, silence), (3, foul), (4, foul), (5, foul)] {
        answer(&format!("n 2 2 {fault}"));
        assert_eq!(answer("t 1 1"), format!("\nerror: {cause}\n> "), "{fault}");
        assert_eq!(answer("t 1 1"), "\nerror: game over, try new\n> ");
        assert_eq!(answer(""), format!("\nheaps 2 1 {fault}\nyou win\n> "));
    }
    // A strobe that is always high is heard only when an answer is due.
    answer("n 2 0 6");
    assert_eq!(answer("g"), "\ni take 1 from 0\nheaps 1 0 6\n> ");
    // It claims a move even on the empty board, which changes no result.
    answer("n 1 1");
    assert_eq!(answer("t 1 1"), "\ni take 1 from 0\nheaps 0 0 0\ni win\n> ");
    answer("n 1");
    assert_eq!(answer("t 1 0"), "\nheaps 0 0 0\nyou win\n> ");
}

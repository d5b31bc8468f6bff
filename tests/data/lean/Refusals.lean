import Nimhdl

/-! What the reader, the checker and `#audit` must refuse. -/

open Nimhdl

def summary (body : String) : String := "`default_nettype none
module m #(parameter B = 2) (input wire clk, input wire tok_row, input wire tok_sep,
  input wire tok_reset, input wire [B-1:0] tok_data, output wire sum_valid, output wire [B-1:0] sum,
  output wire diff_known, output wire [B-1:0] diff);
  reg [B-1:0] acc; reg [B-1:0] prev; reg valid;
  initial {acc, valid} = 0;
  always @(posedge clk) if (tok_reset | tok_sep) acc <= 0; else if (tok_row) acc <= acc ^ tok_data;
  always @(posedge clk) if (tok_sep) prev <= acc;
  always @(posedge clk) if (tok_reset) valid <= 0; else valid <= valid | tok_sep;
  assign sum_valid = tok_sep; assign sum = acc; assign diff_known = valid; assign diff = acc ^ prev;
  " ++ body ++ "
endmodule
`default_nettype wire"

def core : Core :=
  { variant := .summary, rules := .normal, bits := 2, heaps := 1, latency := 0, powersUpReady :=
    true }

def refusal (text : String) (settings : List (String × Nat) := []) : String :=
  match (Verilog.read text "m" settings).bind (Machine.of core) with
  | .ok _ => ""
  | .error cause => cause

#guard refusal (summary "wire [1:0] w = ~acc; // a comment") = ""
#guard refusal ((summary "").replace "\n" "\r\n") = ""
#guard refusal ("`timescale 1ns/1ps\n" ++ summary "") = ""

def bodies : List (String × String) := [
  ("wire w = 1'bx;", "`1'bx`"),
  ("wire w = 1'bz;", "`1'bz`"),
  ("wire w = 1;", "`1`"),
  ("wire w = valid && tok_row;", "`&&`"),
  ("wire w = valid || tok_row;", "`||`"),
  ("wire w = valid ^~ tok_row;", "`^~`"),
  ("wire w = valid === tok_row;", "`=`"),
  ("wire w = !valid;", "`!`"),
  ("wire [1:0] w = acc + prev;", "`+`"),
  ("wire [1:0] w = acc >>> 1;", "`>`"),
  ("wire [1:0] w = acc << valid;", "`valid`"),
  ("wire w = acc[valid];", "`valid`"),
  ("wire signed [1:0] w = acc;", "`[`"),
  ("wire [0:1] w = acc;", "`1`"),
  ("wire w = clk;", "`clk`"),
  ("wire w = nothing;", "`nothing`"),
  ("wire acc;", "a new name"),
  ("/* wire w; */", "`/`"),
  ("`ifdef X\n`endif", "``ifdef`"),
  ("// synthesis translate_off", "translate_off"),
  ("// a comment\rassign sum = prev;", "control character"),
  ("other u (.clk(clk));", "`other`"),
  ("assign acc = prev;", "a wire"),
  ("assign tok_row = valid;", "a wire"),
  ("initial prev = 1;", "`1`"),
  ("reg r; always @(negedge clk) r <= valid;", "`negedge`"),
  ("reg r; always @(posedge tok_row) r <= valid;", "`tok_row`"),
  ("reg r; always @(posedge clk) r = valid;", "`=`"),
  ("reg r; always @(posedge clk) if (valid) r <= tok_row; else r <= tok_sep;", "`else`"),
  ("reg r; reg s; always @(posedge clk) if (valid) {r, s} <= 0; else r <= s;", "clears just"),
  ("function f(input a); integer k; for (k = 0; k < 1; k = k + 1) f[k] = valid; endfunction",
    "`valid`"),
  ("localparam W = 2; localparam V = 1; function [1:0] f(input [1:0] a); integer k;
    for (k = 0; k < 1; k = k + 1) f[k*V+:W] = a; endfunction", "`W`"),
  ("function f(input a); f = a; f = ~a; endfunction", "`f`"),
  ("function f(input a); integer k; if (a) f = 1; else for (k = 0; k < 1; k = k + 1) f[k] = a;
    endfunction", "`1`"),
  ("function f(input a); integer k; if (a) for (k = 0; k < 1; k = k + 1) f[k] = a; endfunction",
    "`for`"),
  ("function f(input a); integer k; begin f = 0; for (k = 0; k < 1; k = k + 1)
    f = f | a ? a : a; end endfunction", "`?`"),
  ("function [1:0] f(input a); integer k; for (k = 0; k < 1; k = k + 1) f[k] = a; endfunction
    wire [1:0] w = f(valid);", "`w`"),
  ("function f(input a); integer k; for (k = 0; k < 1; k = k + 1) f[k] = a; endfunction
    wire w = f(acc);", "`w`"),
  ("wire [2:0] w = acc;", "unequal widths"),
  ("wire [1:0] w = acc & valid;", "unequal widths"),
  ("wire [1:0] w = acc ? acc : prev;", "unequal widths"),
  ("wire w = acc[2];", "out of range"),
  ("wire [1:0] w = acc[1+:2];", "out of range"),
  ("wire [1:0] w = acc << 1 - 2;", "out of range"),
  ("wire [1:0] w = acc << 1 / 0;", "out of range"),
  ("wire [1:0] w = acc << 65536 * 65536;", "out of range"),
  ("wire [1:0] w = {{0{valid}}, acc};", "out of range"),
  ("assign sum[0] = acc[0];", "two drivers"),
  ("always @(posedge clk) valid <= tok_row;", "two drivers"),
  ("genvar i; wire w; generate for (i = 0; i < 2; i = i + 1) begin : l assign w = valid; end
    endgenerate", "two drivers"),
  ("wire w; assign w = ~w;", "before it is driven"),
  ("wire v; wire w = v; assign v = valid;", "before it is driven"),
  ("wire v; wire w = v;", "no driver"),
  ("endmodule module n (input wire a);", "`module`")]

#eval show IO Unit from bodies.forM fun (body, cause) => do
  let said := refusal (summary body)
  unless said.contains cause do throw (IO.userError s!"for {body} it said: {said}")

#guard (refusal "").contains "the text ends"
#guard (refusal "`default_nettype none module m (); endmodule `default_nettype wire") ≠ ""
#guard (refusal (summary "" ++ " wire w;")).contains "the end of the text"
#guard (refusal ((summary "").replace "module m" "module n")).contains "not `m`"
#guard (refusal ((summary "").replace "assign sum = acc;" "")).contains "`sum` has no driver"
#guard (refusal (summary "") [("N", 2)]).contains "no parameter `N`"
#guard (refusal (summary "") [("B", 3)]).contains "needs a 2-bit input `tok_data`"

theorem right : Certified (Verilog.read (summary "") "m") core := by
  find_certificate
  native_decide

/-! The checker trusts no certificate: it is the solver's proof that decides. -/

#guard !check (Verilog.read (summary "") "m") core { settling := 0, proof := "" }
#guard !check (Verilog.read (summary "") "m") core { settling := 0, proof := "9999 0 1 0" }

/-- warning: declaration uses `sorry` -/
#guard_msgs in
set_option warningAsError false in
theorem admitted : False := sorry

/-- error: admitted is not proved: it rests on sorryAx -/
#guard_msgs in
#audit admitted

axiom assumed : False
theorem derived : False := assumed

/-- error: derived is not proved: it rests on assumed -/
#guard_msgs in
#audit derived

theorem borrowed : Certified (Verilog.read (summary "") "m") core := right

/-- error: borrowed is not proved: it rests on right._native.native_decide.ax_1_1 -/
#guard_msgs in
#audit borrowed

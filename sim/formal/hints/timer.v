// For a design that takes several clocks over its answer: a counter or a state
// machine in it is likely to follow the clocks since the separator.
module nim_hint #(
    parameter B = 8, N = 16, LATENCY = 1, WAITS = 0, CLOCKS = WAITS ? 64 : LATENCY
) (
    input  wire              clk, tok_sep, tok_reset, in_step, muted,
    input  wire [       6:0] waited,
    output wire [CLOCKS+1:0] when,
    output wire [CLOCKS+1:0] holds,
    output wire [  CLOCKS:0] lemmas
);
  reg [6:0] since = 0;  // 0 once the answer is out
  always @(posedge clk)
    if (since != 0 && since != LATENCY) since <= since + 1'b1;
    else since <= tok_sep && !tok_reset && in_step;

  wire [6:0] age = WAITS ? waited : since;
  assign when  = {age == 0 && !muted, {{CLOCKS{1'b0}}, 1'b1} << age};
  assign holds = 0;

  // Those that can be proved say how long the design takes at most.
  genvar k;
  for (k = 0; k <= CLOCKS; k = k + 1) begin : bound
    assign lemmas[k] = age <= k;
  end
endmodule

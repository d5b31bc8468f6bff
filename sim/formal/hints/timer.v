// For a design that takes several clocks over its answer: a counter or a state
// machine in it is likely to follow the clocks since the separator.
module nim_hint #(
    parameter B = 8, N = 16, LATENCY = 1, WAITS = 0, R = $clog2(N + 1),
    parameter CLOCKS = WAITS ? 64 : LATENCY
) (
    input  wire              clk, tok_sep, tok_reset, in_step, muted, goes_on, sum_given, move_given,
    input  wire [     R-1:0] rows,
    input  wire [       6:0] waited,
    output wire [CLOCKS+2:0] when,
    output wire [CLOCKS+2:0] holds,
    output wire [CLOCKS+5:0] lemmas
);
  reg [6:0] since = 0;  // 0 once the answer is out
  always @(posedge clk)
    if (since != 0 && since != LATENCY) since <= since + 1'b1;
    else since <= tok_sep && !tok_reset && in_step;

  wire [6:0] age = WAITS ? waited : since;
  // Where the answer may come on any clock, that clock is a case of its own.
  wire answers = WAITS && age != 0 && !goes_on;
  assign when  = {answers, age == 0 && !muted, {{CLOCKS{1'b0}}, !answers} << age};
  assign holds = 0;

  assign lemmas[CLOCKS+1+:5] = {
    waited == 0 || rows == N, waited == 0 || !muted,
    waited != 0 || !sum_given && !move_given, !sum_given, !move_given
  };

  // Those that can be proved say how long the design takes at most.
  genvar k;
  for (k = 0; k <= CLOCKS; k = k + 1) begin : bound
    assign lemmas[k] = age + goes_on <= k;
  end
endmodule

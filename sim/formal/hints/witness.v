// For a core that keeps the first heap that has a given bit. One copy per bit.
module nim_hint #(
    parameter B = 8, N = 16, R = $clog2(N + 1), WIDTH = R + B
) (
    input  wire               clk, tok_row, ends_pass, tok_reset, has_winner, has_stones,
    input  wire [        5:0] index,
    input  wire [      B-1:0] tok_data, target, winner, first,
    input  wire [      R-1:0] rows, winner_heap,
    output wire [        1:0] when,
    output wire [2*WIDTH-1:0] holds,
    output wire [        4:0] lemmas
);
  wire [B-1:0] mask = 1'b1 << index;

  reg         taken = 0;
  reg [R-1:0] heap  = 0;
  reg [B-1:0] size  = 0;
  always @(posedge clk) begin
    taken <= !tok_reset && !ends_pass && (taken || tok_row && |(tok_data & mask));
    if (!taken) {heap, size} <= {rows, tok_data};
  end

  assign when  = {1'b1, taken};
  assign holds = {{WIDTH{taken}}, heap, size};

  wire is_top_bit = target >> index == 1;
  assign lemmas = {
    !taken || |(size & mask),
    !taken || has_stones,
    taken || (first & mask) == 0,
    !is_top_bit || has_winner == taken,
    !is_top_bit || !taken || {heap, size} == {winner_heap, winner}
  };
endmodule

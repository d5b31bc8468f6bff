// For a core that stores the board, by heap number or in a shift register.
// One copy per place in the store.
module nim_hint #(
    parameter B = 8, N = 16, SHIFTED = 0, R = $clog2(N + 1),
    // A core may also recompute the sum from its store. Parity is hard for a
    // SAT solver, so that is conjectured for small boards only.
    parameter TOTALS = N <= 16 && N * B <= 256
) (
    input  wire           clk, tok_row, has_winner, has_stones,
    input  wire [  B-1:0] tok_data, nim_sum, target, winner, first, watched_size,
    input  wire [  R-1:0] index, rows, winner_heap, first_heap, watched,
    input  wire [    1:0] big_heaps,
    input  wire [2*B+1:0] carry,
    output wire [2*B+1:0] carry_out,
    output wire           when,
    output wire [  B-1:0] holds,
    output wire [    6:0] lemmas
);
  wire [B-1:0] size_before, sum_before;
  wire [  1:0] big_before;
  assign {size_before, sum_before, big_before} = carry;

  reg [B-1:0] size = 0;
  always @(posedge clk)
    if (tok_row && SHIFTED) size <= index == 0 ? tok_data : size_before;
    else if (tok_row && rows == index) size <= tok_data;

  wire         filled = index < rows;
  wire [R-1:0] heap   = SHIFTED ? rows - 1'b1 - index : index;
  wire [B-1:0] sum    = filled ? sum_before ^ size : sum_before;
  wire [  1:0] big    = big_before + (filled && size > 1 && big_before < 2);
  assign carry_out = {size, sum, big};

  assign when   = filled;
  assign holds  = size;
  assign lemmas = {
    !filled || (size ^ target) >= size || has_winner && winner_heap <= heap,
    !filled || !has_winner || winner_heap != heap || winner == size,
    !filled || size == 0 || has_stones && first_heap <= heap,
    !filled || !has_stones || first_heap != heap || first == size,
    !filled || watched != heap || watched_size == size,
    !(TOTALS && index == N - 1) || sum == nim_sum,
    !(TOTALS && index == N - 1) || big == big_heaps
  };
endmodule

// Module nim_boardstore_b8_n16, made by nimhdl 0.2.0:
//     nimhdl gen --variant boardstore --B 8 --N 16
//
// The boardstore controller in the certified style. It plays Nim on N heaps of B bits, where the
// last stone wins. At B = 8 and N = 16 it has 141 flip-flops. Its logic is proved equal to the
// paper's formulas, with the same depth and size, at (B, N) = (1, 1), (3, 3) and (8, 16). The
// paper, whose Lean certifies them for every size, is S. Riis, "Overcoming a Learning Bottleneck in
// Impartial Games: A Circuit Complexity Approach". This file is yours, to use under any terms.
//
// Send exactly N rows, heap 0 first, then a separator, which gives the sum and the move. Any clock
// may bring a token, or be idle. Outputs appear in the same clock as their separator, and mean
// nothing without their strobe. Never raise tok_row and tok_sep together. tok_reset wins over
// either, and recovers from any register contents; the core powers up as after a reset.
//
// It was simulated against a model at B = 8 and N = 16. `nimhdl prove` with the same flags proves
// it; --lean uses Lean. Override the parameters for any other size, and prove that like this:
//     nimhdl prove --variant boardstore --B 4 --param B=4 --N 5 --param N=5 --rtl nim_boardstore_b8_n16.v

`default_nettype none

module nim_boardstore_b8_n16 #(
    parameter B = 8,  // bits in a heap
    parameter N = 16  // heaps
) (
    input  wire                   clk,         // everything happens on its rising edge
    input  wire                   tok_row,     // tok_data is the next heap
    input  wire                   tok_sep,     // the pass ends
    input  wire                   tok_reset,   // start afresh
    input  wire [B-1:0]           tok_data,    // with tok_row: the heap's size
    output wire                   sum_valid,   // high for one clock per sum
    output wire [B-1:0]           sum,         // with sum_valid: the nim-sum
    output wire                   move_valid,  // high for one clock per decision
    output wire                   move_found,  // with move_valid: low if every heap is empty
    output wire [$clog2(N+1)-1:0] move_heap,   // with move_found: the heap to change, from 0
    output wire [B-1:0]           move_size    // with move_found: its new size
);

  localparam R = $clog2(N + 1);    // bits in a heap's number
  localparam G = N < 28 ? N : 28;  // first searches groups of this many bits
  localparam P = G - N%G;          // the zeros that fill its last group
  localparam [B-1:0] EMPTY     = 0;
  localparam [R-1:0] START     = 0;
  localparam [P-1:0] PAD       = 0;
  localparam [G-1:0] ONLY_LAST = ~({G{1'b1}} >> 1);
  genvar i;

  function [R-1:0] inc(input [R-1:0] v);  // v + 1: a bit flips when all below it are one
    integer k;
    for (k = 0; k < R; k = k + 1) inc[k] = v[k] ^ ~|(~v << (R - k));
  endfunction

  function [B-1:0] near_above(input [B-1:0] v);  // bit k: v has one of the four bits above k
    integer k;
    begin
      near_above = 0;
      for (k = 0; k < 4; k = k + 1) near_above = near_above | (v >> (k + 1));
    end
  endfunction

  function [B-1:0] any_above(input [B-1:0] v);  // bit k: v has a bit above k
    integer k;
    begin
      any_above = 0;
      for (k = 0; k < (B + 3)/4; k = k + 1) any_above = any_above | (near_above(v) >> 4*k);
    end
  endfunction

  function [B-1:0] top(input [B-1:0] v);  // the highest set bit of v, alone
    top = v & ~any_above(v);
  endfunction

  function [G-1:0] first_in_group(input enable, input [G-1:0] v);  // the lowest set bit of v, alone
    integer k;
    if (~enable) first_in_group = 0;
    else for (k = 0; k < G; k = k + 1) first_in_group[k] = (v << (G - (k + 1))) == ONLY_LAST;
  endfunction

  function [N+P-1:0] first(input [N+P-1:0] v);  // the same, group by group
    integer k;
    for (k = 0; k < (N + P)/G; k = k + 1)
      first[k*G+:G] = first_in_group(~|(v << (N + P - k*G)), v[k*G+:G]);
  endfunction

  function [B-1:0] cancel(input [N+P-1:0] chosen, input [N*B-1:0] heaps, input [B-1:0] x);
      // the chosen heap ^ x
    integer k;
    begin
      cancel = 0;
      for (k = 0; k < N; k = k + 1) cancel = cancel | ({B{chosen[k]}} & (heaps[k*B+:B] ^ x));
    end
  endfunction

  function [B-1:0] dec(input enable, input [B-1:0] v);
      // v - 1: a bit flips when all below it are zero
    integer k;
    if (~enable) dec = 0;
    else for (k = 0; k < B; k = k + 1) dec[k] = v[k] ^ ~|(v << (B - k));
  endfunction

  function [B-1:0] take_one(input enable, input [N+P-1:0] chosen, input [N*B-1:0] heaps);
      // the chosen heap - 1
    integer k;
    if (~enable) take_one = 0;
    else begin
      take_one = 0;
      for (k = 0; k < N; k = k + 1) take_one = take_one | dec(chosen[k], heaps[k*B+:B]);
    end
  endfunction

  function [R-1:0] number(input [N+P-1:0] chosen);  // the number of the one chosen bit
    integer k;
    begin
      number = 0;
      for (k = 0; k < N; k = k + 1) number = number | ({R{chosen[k]}} & k[R-1:0]);
    end
  endfunction

  // The board, and how far this pass has come.
  reg [N*B-1:0] board;  // the stored heaps, from heap 0 up
  reg [B-1:0]   acc;    // the XOR of this pass's rows
  reg [R-1:0]   idx;    // the number of the next row
  initial {board, acc, idx} = 0;
  wire [R-1:0] idx_plus_one = inc(idx);
  always @(posedge clk) begin
    acc <= tok_reset ? EMPTY : tok_row ? acc ^ tok_data : tok_sep ? EMPTY : acc;
    idx <= tok_reset ? START : tok_row ? idx_plus_one : tok_sep ? START : idx;
  end

  // Each heap stores its row. It can cancel the sum if it has the sum's top bit.
  wire [B-1:0] top_bit  = top(acc);
  wire [N-1:0] cancels;
  wire [N-1:0] nonempty;
  generate for (i = 0; i < N; i = i + 1) begin : heap
    wire [B-1:0] size = board[i*B+:B];
    wire         at   = idx == i[R-1:0];
    always @(posedge clk)
      if (tok_reset) board[i*B+:B] <= 0;
      else if (tok_row & at) board[i*B+:B] <= tok_data;
    assign cancels[i]  = |(top_bit & size);
    assign nonempty[i] = |size;
  end endgenerate

  // The move: cancel the sum in the first heap that can, else take the first stone.
  wire         any_cancels = |cancels;
  wire [N-1:0] pick        = cancels | ({N{~any_cancels}} & nonempty);
  wire [B-1:0] winning     = cancel(first({PAD, cancels}), board, acc);
  wire [B-1:0] fallback    = take_one(~any_cancels, first({PAD, nonempty}), board);

  assign sum_valid  = tok_sep;
  assign sum        = acc;
  assign move_valid = tok_sep;
  assign move_found = (|nonempty) & (|pick);
  assign move_heap  = number(first({PAD, pick}));
  assign move_size  = ({B{any_cancels}} & winning) | fallback;
endmodule

`default_nettype wire
// Checksum c7b23292, by which nimhdl tells whether this file was edited.

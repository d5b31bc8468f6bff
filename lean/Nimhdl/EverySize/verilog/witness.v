`default_nettype none

module core #(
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

  localparam R = $clog2(N + 1);  // bits in a heap's number
  localparam C = R/3 + 1;        // groups in the row counter; bits 1:0 are the first
  localparam G = (B + 3)/4;      // groups of four bits, one LUT each
  localparam S = (B + 15)/16*4;  // top searches spans of this many bits
  localparam P = B/2 + 1;        // pairs among the B + 1 entries; the last may be single
  localparam [R-1:0] TWO_BITS    = ~({R{1'b1}} << 2);
  localparam [B-1:0] FOUR_BITS   = ~({B{1'b1}} << 4);
  localparam [B-1:0] ONE         = 1;
  localparam [R-1:0] NUMBER_BITS = ~({R{1'b1}} << $clog2(N));
  genvar i;

  function [G-1:0] any_by_group(input [B-1:0] v);  // the OR of each group of v
    integer k;
    for (k = 0; k < G; k = k + 1) any_by_group[k] = |((v >> 4*k) & FOUR_BITS);
  endfunction

  function [B-1:0] top(input [B-1:0] v);  // the highest set bit of v, alone
    integer k;
    for (k = 0; k < B; k = k + 1)
      top[k] = v[k] & ~|((v & ~({B{1'b1}} << (k/S + 1)*S)) >> (k + 1)) & ~|(v >> (k/S + 1)*S);
  endfunction

  function [B-1:0] borrows(input [B-1:0] v, input [G-1:0] reached);  // the bits that flip in v - 1
    integer k;
    for (k = 0; k < B; k = k + 1)
      borrows[k] = ((k < 4) | reached[k/4]) & ~|((v << (B - k)) >> (B - k%4));
  endfunction

  function [B+R-1:0] merge(input [P*R-1:0] h, input [P*B-1:0] s);  // the OR of all pairs
    integer k;
    begin
      merge = 0;
      for (k = 0; k < P; k = k + 1) merge = merge | {h[k*R+:R], s[k*B+:B]};
    end
  endfunction

  // The sum is cleared one clock late, so stage 1 needs no copy of it.
  reg [B-1:0] acc;    // the XOR of the rows
  reg         ended;  // acc belongs to a pass that has ended
  initial {acc, ended} = 0;
  always @(posedge clk) begin
    acc   <= ({B{~ended}} & acc) ^ ({B{tok_row}} & tok_data);
    ended <= tok_sep | tok_reset;
  end

  // Count the rows. A bit flips when all below it are ones: bits 1:0, whole groups of three, and
  // the rest. Bits 1:0 take four rows to wrap, so the flag for the groups may be late.
  reg [R-1:0] idx;        // the number of the next row
  reg [C-1:0] idx_carry;  // the groups of three below this one are all ones
  initial {idx, idx_carry} = 0;
  wire [R-1:0] flips;
  generate for (i = 0; i < C; i = i + 1) begin : idx_group
    always @(posedge clk) idx_carry[i] <= ~|((~idx >> 2) << (R + 3 - 3*i));
  end endgenerate
  generate for (i = 0; i < R; i = i + 1) begin : idx_bit
    assign flips[i] = ~|((~idx & TWO_BITS) << (R - i))
                      & ((i < 5) | idx_carry[(i+1)/3])
                      & ~|((~idx << (R - i)) >> (R - (i + 1)%3));
  end endgenerate

  // A separator clears the count, and what the rows have had.
  reg [B-1:0] seen;    // a row has had this bit
  reg [G-1:0] stones;  // a row has had a bit of this group
  initial {seen, stones} = 0;
  wire any_stone = |stones;
  always @(posedge clk)
    if (tok_reset) {idx, seen, stones} <= 0;
    else begin
      idx    <= {R{~tok_sep}} & (idx ^ ({R{tok_row}} & flips));
      seen   <= {B{~tok_sep}} & (seen | ({B{tok_row}} & tok_data));
      stones <= {G{~tok_sep}} & (stones | ({G{tok_row}} & any_by_group(tok_data)));
    end

  // Entry i is a witness: the first heap with bit i. It loads until that bit is seen. Gates hold
  // it, since Yosys would put a ?: on the flip-flops' slower enable.
  wire [(B+1)*R-1:0] heaps;
  wire [(B+1)*B-1:0] sizes;
  generate for (i = 0; i < B; i = i + 1) begin : witness
    reg [R-1:0] heap;  // a witness's number
    reg [B-1:0] rest;  // its size; its own bit is known, and takes no flip-flop
    initial {heap, rest} = 0;
    always @(posedge clk) begin
      heap <= ({R{~seen[i]}} & idx) | ({R{seen[i]}} & heap);
      rest <= ({B{~seen[i]}} & tok_data) | ({B{seen[i]}} & rest);
    end
    assign heaps[i*R+:R] = heap;
    assign sizes[i*B+:B] = rest | (ONE << i);
  end endgenerate

  // Entry B is the fallback, for a sum of zero: the first heap that is not empty.
  reg [R-1:0] fallback_heap;  // the fallback's number
  reg [B-1:0] fallback_size;  // the fallback's size
  initial {fallback_heap, fallback_size} = 0;
  always @(posedge clk) begin
    fallback_heap <= ({R{~any_stone}} & idx) | ({R{any_stone}} & fallback_heap);
    fallback_size <= ({B{~any_stone}} & tok_data) | ({B{any_stone}} & fallback_size);
  end
  assign heaps[B*R+:R] = fallback_heap;

  // Stage 1 picks an entry: a witness, or the fallback with one stone less.
  reg [B-1:0] top_bit;   // the witness to play, one-hot
  reg         zero_sum;  // play the fallback
  reg         found_d1;  // there is a move, in stage 1
  reg         sep_d1;    // stage 1 holds a decision
  initial {top_bit, zero_sum, found_d1, sep_d1} = 0;
  always @(posedge clk) begin
    top_bit  <= top(acc);
    zero_sum <= ~|acc;
    found_d1 <= any_stone;
    sep_d1   <= tok_sep;
  end
  reg [G-1:0] borrow;  // the heap is zero below this group
  initial borrow = 0;
  generate for (i = 0; i < G; i = i + 1) begin : group
    always @(posedge clk) borrow[i] <= ~|(fallback_size << (B - 4*i));
  end endgenerate
  wire [B:0] pick = {zero_sum, top_bit};
  assign sizes[B*B+:B] = fallback_size ^ borrows(fallback_size, borrow);

  // Stage 2 selects within each pair of entries, which takes one LUT per bit.
  reg [P*R-1:0] heap_of_pair;  // the picked number, or zero
  reg [P*B-1:0] size_of_pair;  // the picked size, or zero
  reg [B-1:0]   sum_d2;        // the sum
  reg           found_d2;      // there is a move, in stage 2
  reg           sep_d2;        // stage 2 holds a decision
  initial {heap_of_pair, size_of_pair, sum_d2, found_d2, sep_d2} = 0;
  always @(posedge clk) begin
    sum_d2   <= acc;
    found_d2 <= found_d1;
    sep_d2   <= sep_d1;
  end
  generate for (i = 0; i < P; i = i + 1) begin : pair
    localparam J = 2*i + 1 < B ? 2*i + 1 : B;
    always @(posedge clk) begin
      heap_of_pair[i*R+:R] <= ({R{pick[2*i]}} & heaps[2*i*R+:R]) | ({R{pick[J]}} & heaps[J*R+:R]);
      size_of_pair[i*B+:B] <= ({B{pick[2*i]}} & sizes[2*i*B+:B]) | ({B{pick[J]}} & sizes[J*B+:B]);
    end
  end endgenerate
  wire [B+R-1:0] picked = merge(heap_of_pair, size_of_pair);

  assign sum_valid  = sep_d2;
  assign sum        = sum_d2;
  assign move_valid = sep_d2;
  assign move_found = found_d2;
  assign move_heap  = picked[B+:R] & NUMBER_BITS;
  assign move_size  = picked[0+:B] ^ sum_d2;
endmodule

`default_nettype wire

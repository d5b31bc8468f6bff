// Module nim_witness_b8_n16, made by nimhdl 0.1.0:
//     nimhdl gen --variant witness --B 8 --N 16
//
// The witness controller in the tuned style, with 205 flip-flops. It plays Nim on N = 16 heaps of
// B = 8 bits, where whoever takes the last stone wins.
//
// Send exactly 16 rows, heap 0 first, then a separator, which gives the sum and the move. A token
// is accepted on every rising edge, and idle clocks may come anywhere. Outputs appear 2 clocks
// after their separator, and mean nothing without their strobe.
//
// Never raise tok_row and tok_sep together. tok_reset wins over either, and recovers from any
// register contents; the core powers up as after a reset. After a pass that breaks the protocol,
// the outputs mean nothing until a reset. A reset does not cancel a result whose separator came
// before it.
//
// This controller is nimhdl's own; Lean proves nothing about it. The circuit was simulated against
// a word-level model before it was printed; `nimhdl prove` with the same flags proves this text.
//
// This file is yours, to use under any terms.

`default_nettype none

module nim_witness_b8_n16 (
    input  wire        clk,         // everything happens on its rising edge
    input  wire        tok_row,     // tok_data is the next heap
    input  wire        tok_sep,     // the pass ends
    input  wire        tok_reset,   // start afresh
    input  wire [7:0]  tok_data,    // with tok_row: the heap's size
    output wire        sum_valid,   // high for one clock per sum
    output wire [7:0]  sum,         // with sum_valid: the nim-sum
    output wire        move_valid,  // high for one clock per decision
    output wire        move_found,  // with move_valid: low if every heap is empty
    output wire [4:0]  move_heap,   // with move_found: the heap to change, from 0
    output wire [7:0]  move_size    // with move_found: its new size
);

  // State.
  reg [7:0] acc;            // the XOR of the rows, kept a clock past their pass
  reg ended;                // acc belongs to a pass that has ended
  reg [3:0] idx;            // the number of the next row
  reg [7:0] seen;           // the bits that this pass's rows have had
  reg [1:0] stones;         // the same, for each group of four bits
  reg [3:0] witness0_heap;  // the first heap with bit 0
  reg [6:0] witness0_rest;  // its other bits
  reg [3:0] witness1_heap;  // the first heap with bit 1
  reg [6:0] witness1_rest;  // its other bits
  reg [3:0] witness2_heap;  // the first heap with bit 2
  reg [6:0] witness2_rest;  // its other bits
  reg [3:0] witness3_heap;  // the first heap with bit 3
  reg [6:0] witness3_rest;  // its other bits
  reg [3:0] witness4_heap;  // the first heap with bit 4
  reg [6:0] witness4_rest;  // its other bits
  reg [3:0] witness5_heap;  // the first heap with bit 5
  reg [6:0] witness5_rest;  // its other bits
  reg [3:0] witness6_heap;  // the first heap with bit 6
  reg [6:0] witness6_rest;  // its other bits
  reg [3:0] witness7_heap;  // the first heap with bit 7
  reg [6:0] witness7_rest;  // its other bits
  reg [3:0] fallback_heap;  // the first heap that is not empty
  reg [7:0] fallback_size;  // its size
  reg [7:0] top_bit;        // stage 1: the witness to play, one-hot
  reg zero_sum;             // stage 1: play the fallback
  reg found_d1;             // stage 1: there is a move
  reg sep_d1;               // stage 1 holds a decision
  reg borrow4;              // stage 1: the fallback's borrow reaches bit 4
  reg [3:0] heap_of_pair0;  // stage 2: the heap picked from a pair of entries, or zero
  reg [3:0] heap_of_pair1;
  reg [3:0] heap_of_pair2;
  reg [3:0] heap_of_pair3;
  reg [3:0] heap_of_pair4;
  reg [7:0] size_of_pair0;  // stage 2: the size picked from a pair of entries, or zero
  reg [7:0] size_of_pair1;
  reg [7:0] size_of_pair2;
  reg [7:0] size_of_pair3;
  reg [7:0] size_of_pair4;
  reg [7:0] sum_d2;         // stage 2: the sum
  reg found_d2;             // stage 2: there is a move
  reg sep_d2;               // stage 2 holds a decision

  // At power-up.
  initial begin
    acc = 8'b0;
    ended = 1'b0;
    idx = 4'b0;
    seen = 8'b0;
    stones = 2'b0;
    witness0_heap = 4'b0;
    witness0_rest = 7'b0;
    witness1_heap = 4'b0;
    witness1_rest = 7'b0;
    witness2_heap = 4'b0;
    witness2_rest = 7'b0;
    witness3_heap = 4'b0;
    witness3_rest = 7'b0;
    witness4_heap = 4'b0;
    witness4_rest = 7'b0;
    witness5_heap = 4'b0;
    witness5_rest = 7'b0;
    witness6_heap = 4'b0;
    witness6_rest = 7'b0;
    witness7_heap = 4'b0;
    witness7_rest = 7'b0;
    fallback_heap = 4'b0;
    fallback_size = 8'b0;
    top_bit = 8'b0;
    zero_sum = 1'b0;
    found_d1 = 1'b0;
    sep_d1 = 1'b0;
    borrow4 = 1'b0;
    heap_of_pair0 = 4'b0;
    heap_of_pair1 = 4'b0;
    heap_of_pair2 = 4'b0;
    heap_of_pair3 = 4'b0;
    heap_of_pair4 = 4'b0;
    size_of_pair0 = 8'b0;
    size_of_pair1 = 8'b0;
    size_of_pair2 = 8'b0;
    size_of_pair3 = 8'b0;
    size_of_pair4 = 8'b0;
    sum_d2 = 8'b0;
    found_d2 = 1'b0;
    sep_d2 = 1'b0;
  end

  // A witness's own bit is known to be set, and is not stored.
  wire [7:0] witness0_size = {witness0_rest, 1'b1};
  wire [7:0] witness1_size = {witness1_rest[6:1], 1'b1, witness1_rest[0]};
  wire [7:0] witness2_size = {witness2_rest[6:2], 1'b1, witness2_rest[1:0]};
  wire [7:0] witness3_size = {witness3_rest[6:3], 1'b1, witness3_rest[2:0]};
  wire [7:0] witness4_size = {witness4_rest[6:4], 1'b1, witness4_rest[3:0]};
  wire [7:0] witness5_size = {witness5_rest[6:5], 1'b1, witness5_rest[4:0]};
  wire [7:0] witness6_size = {witness6_rest[6], 1'b1, witness6_rest[5:0]};
  wire [7:0] witness7_size = {1'b1, witness7_rest};

  // There is a move once any row has had a stone.
  wire any_stone = |stones;

  // With the fallback's one stone less, every entry needs only the XOR with the sum.
  wire [7:0] less_one =
      fallback_size
      ^ {borrow4 & ~|fallback_size[6:4], borrow4 & ~|fallback_size[5:4],
          borrow4 & ~fallback_size[4], borrow4, ~|fallback_size[2:0], ~|fallback_size[1:0],
          ~fallback_size[0], 1'b1};

  // The entry to play. All pairs but one are zero.
  wire [3:0] picked_heap;
  assign picked_heap[0] =
      |{heap_of_pair4[0], heap_of_pair3[0], heap_of_pair2[0], heap_of_pair1[0], heap_of_pair0[0]};
  assign picked_heap[1] =
      |{heap_of_pair4[1], heap_of_pair3[1], heap_of_pair2[1], heap_of_pair1[1], heap_of_pair0[1]};
  assign picked_heap[2] =
      |{heap_of_pair4[2], heap_of_pair3[2], heap_of_pair2[2], heap_of_pair1[2], heap_of_pair0[2]};
  assign picked_heap[3] =
      |{heap_of_pair4[3], heap_of_pair3[3], heap_of_pair2[3], heap_of_pair1[3], heap_of_pair0[3]};
  wire [7:0] picked_size;
  assign picked_size[0] =
      |{size_of_pair4[0], size_of_pair3[0], size_of_pair2[0], size_of_pair1[0], size_of_pair0[0]};
  assign picked_size[1] =
      |{size_of_pair4[1], size_of_pair3[1], size_of_pair2[1], size_of_pair1[1], size_of_pair0[1]};
  assign picked_size[2] =
      |{size_of_pair4[2], size_of_pair3[2], size_of_pair2[2], size_of_pair1[2], size_of_pair0[2]};
  assign picked_size[3] =
      |{size_of_pair4[3], size_of_pair3[3], size_of_pair2[3], size_of_pair1[3], size_of_pair0[3]};
  assign picked_size[4] =
      |{size_of_pair4[4], size_of_pair3[4], size_of_pair2[4], size_of_pair1[4], size_of_pair0[4]};
  assign picked_size[5] =
      |{size_of_pair4[5], size_of_pair3[5], size_of_pair2[5], size_of_pair1[5], size_of_pair0[5]};
  assign picked_size[6] =
      |{size_of_pair4[6], size_of_pair3[6], size_of_pair2[6], size_of_pair1[6], size_of_pair0[6]};
  assign picked_size[7] =
      |{size_of_pair4[7], size_of_pair3[7], size_of_pair2[7], size_of_pair1[7], size_of_pair0[7]};

  // Outputs.
  assign sum_valid = sep_d2;
  assign sum = sum_d2;
  assign move_valid = sep_d2;
  assign move_found = found_d2;
  assign move_heap = {1'b0, picked_heap};
  assign move_size = picked_size ^ sum_d2;

  // The next state.
  wire [7:0] acc_next = ({8{~ended}} & acc) ^ ({8{tok_row}} & tok_data);
  wire ended_next = tok_sep | tok_reset;
  wire [3:0] idx_next =
      {4{~tok_sep}}
      & (idx ^ {tok_row & (&idx[2:0]), tok_row & (&idx[1:0]), tok_row & idx[0], tok_row});
  wire [7:0] seen_next = {8{~tok_sep}} & (seen | ({8{tok_row}} & tok_data));
  wire [1:0] stones_next;
  assign stones_next[0] = ~tok_sep & (stones[0] | (tok_row & (|tok_data[3:0])));
  assign stones_next[1] = ~tok_sep & (stones[1] | (tok_row & (|tok_data[7:4])));
  wire [3:0] witness0_heap_next = ({4{~seen[0]}} & idx) | ({4{seen[0]}} & witness0_heap);
  wire [6:0] witness0_rest_next = ({7{~seen[0]}} & tok_data[7:1]) | ({7{seen[0]}} & witness0_rest);
  wire [3:0] witness1_heap_next = ({4{~seen[1]}} & idx) | ({4{seen[1]}} & witness1_heap);
  wire [6:0] witness1_rest_next;
  assign witness1_rest_next[0] = (~seen[1] & tok_data[0]) | (seen[1] & witness1_rest[0]);
  assign witness1_rest_next[6:1] =
      ({6{~seen[1]}} & tok_data[7:2]) | ({6{seen[1]}} & witness1_rest[6:1]);
  wire [3:0] witness2_heap_next = ({4{~seen[2]}} & idx) | ({4{seen[2]}} & witness2_heap);
  wire [6:0] witness2_rest_next;
  assign witness2_rest_next[1:0] =
      ({2{~seen[2]}} & tok_data[1:0]) | ({2{seen[2]}} & witness2_rest[1:0]);
  assign witness2_rest_next[6:2] =
      ({5{~seen[2]}} & tok_data[7:3]) | ({5{seen[2]}} & witness2_rest[6:2]);
  wire [3:0] witness3_heap_next = ({4{~seen[3]}} & idx) | ({4{seen[3]}} & witness3_heap);
  wire [6:0] witness3_rest_next;
  assign witness3_rest_next[2:0] =
      ({3{~seen[3]}} & tok_data[2:0]) | ({3{seen[3]}} & witness3_rest[2:0]);
  assign witness3_rest_next[6:3] =
      ({4{~seen[3]}} & tok_data[7:4]) | ({4{seen[3]}} & witness3_rest[6:3]);
  wire [3:0] witness4_heap_next = ({4{~seen[4]}} & idx) | ({4{seen[4]}} & witness4_heap);
  wire [6:0] witness4_rest_next;
  assign witness4_rest_next[3:0] =
      ({4{~seen[4]}} & tok_data[3:0]) | ({4{seen[4]}} & witness4_rest[3:0]);
  assign witness4_rest_next[6:4] =
      ({3{~seen[4]}} & tok_data[7:5]) | ({3{seen[4]}} & witness4_rest[6:4]);
  wire [3:0] witness5_heap_next = ({4{~seen[5]}} & idx) | ({4{seen[5]}} & witness5_heap);
  wire [6:0] witness5_rest_next;
  assign witness5_rest_next[4:0] =
      ({5{~seen[5]}} & tok_data[4:0]) | ({5{seen[5]}} & witness5_rest[4:0]);
  assign witness5_rest_next[6:5] =
      ({2{~seen[5]}} & tok_data[7:6]) | ({2{seen[5]}} & witness5_rest[6:5]);
  wire [3:0] witness6_heap_next = ({4{~seen[6]}} & idx) | ({4{seen[6]}} & witness6_heap);
  wire [6:0] witness6_rest_next;
  assign witness6_rest_next[5:0] =
      ({6{~seen[6]}} & tok_data[5:0]) | ({6{seen[6]}} & witness6_rest[5:0]);
  assign witness6_rest_next[6] = (~seen[6] & tok_data[7]) | (seen[6] & witness6_rest[6]);
  wire [3:0] witness7_heap_next = ({4{~seen[7]}} & idx) | ({4{seen[7]}} & witness7_heap);
  wire [6:0] witness7_rest_next = ({7{~seen[7]}} & tok_data[6:0]) | ({7{seen[7]}} & witness7_rest);
  wire [3:0] fallback_heap_next = ({4{~any_stone}} & idx) | ({4{any_stone}} & fallback_heap);
  wire [7:0] fallback_size_next = ({8{~any_stone}} & tok_data) | ({8{any_stone}} & fallback_size);
  wire [7:0] top_bit_next;
  assign top_bit_next[0] = acc == 8'd1;
  assign top_bit_next[1] = acc[7:1] == 7'd1;
  assign top_bit_next[2] = acc[7:2] == 6'd1;
  assign top_bit_next[3] = acc[7:3] == 5'd1;
  assign top_bit_next[4] = acc[7:4] == 4'd1;
  assign top_bit_next[5] = acc[7:5] == 3'd1;
  assign top_bit_next[6] = acc[6] & ~acc[7];
  assign top_bit_next[7] = acc[7];
  wire zero_sum_next = ~(|acc);
  wire borrow4_next = ~(|fallback_size[3:0]);
  wire [3:0] heap_of_pair0_next =
      ({4{top_bit[0]}} & witness0_heap) | ({4{top_bit[1]}} & witness1_heap);
  wire [3:0] heap_of_pair1_next =
      ({4{top_bit[2]}} & witness2_heap) | ({4{top_bit[3]}} & witness3_heap);
  wire [3:0] heap_of_pair2_next =
      ({4{top_bit[4]}} & witness4_heap) | ({4{top_bit[5]}} & witness5_heap);
  wire [3:0] heap_of_pair3_next =
      ({4{top_bit[6]}} & witness6_heap) | ({4{top_bit[7]}} & witness7_heap);
  wire [3:0] heap_of_pair4_next = {4{zero_sum}} & fallback_heap;
  wire [7:0] size_of_pair0_next =
      ({8{top_bit[0]}} & witness0_size) | ({8{top_bit[1]}} & witness1_size);
  wire [7:0] size_of_pair1_next =
      ({8{top_bit[2]}} & witness2_size) | ({8{top_bit[3]}} & witness3_size);
  wire [7:0] size_of_pair2_next =
      ({8{top_bit[4]}} & witness4_size) | ({8{top_bit[5]}} & witness5_size);
  wire [7:0] size_of_pair3_next =
      ({8{top_bit[6]}} & witness6_size) | ({8{top_bit[7]}} & witness7_size);
  wire [7:0] size_of_pair4_next = {8{zero_sum}} & less_one;

  always @(posedge clk) begin
    acc <= acc_next;
    ended <= ended_next;
    witness0_heap <= witness0_heap_next;
    witness0_rest <= witness0_rest_next;
    witness1_heap <= witness1_heap_next;
    witness1_rest <= witness1_rest_next;
    witness2_heap <= witness2_heap_next;
    witness2_rest <= witness2_rest_next;
    witness3_heap <= witness3_heap_next;
    witness3_rest <= witness3_rest_next;
    witness4_heap <= witness4_heap_next;
    witness4_rest <= witness4_rest_next;
    witness5_heap <= witness5_heap_next;
    witness5_rest <= witness5_rest_next;
    witness6_heap <= witness6_heap_next;
    witness6_rest <= witness6_rest_next;
    witness7_heap <= witness7_heap_next;
    witness7_rest <= witness7_rest_next;
    fallback_heap <= fallback_heap_next;
    fallback_size <= fallback_size_next;
    top_bit <= top_bit_next;
    zero_sum <= zero_sum_next;
    found_d1 <= any_stone;
    sep_d1 <= tok_sep;
    borrow4 <= borrow4_next;
    heap_of_pair0 <= heap_of_pair0_next;
    heap_of_pair1 <= heap_of_pair1_next;
    heap_of_pair2 <= heap_of_pair2_next;
    heap_of_pair3 <= heap_of_pair3_next;
    heap_of_pair4 <= heap_of_pair4_next;
    size_of_pair0 <= size_of_pair0_next;
    size_of_pair1 <= size_of_pair1_next;
    size_of_pair2 <= size_of_pair2_next;
    size_of_pair3 <= size_of_pair3_next;
    size_of_pair4 <= size_of_pair4_next;
    sum_d2 <= acc;
    found_d2 <= found_d1;
    sep_d2 <= sep_d1;
    if (tok_reset) begin
      idx <= 4'b0;
      seen <= 8'b0;
      stones <= 2'b0;
    end else begin
      idx <= idx_next;
      seen <= seen_next;
      stones <= stones_next;
    end
  end

endmodule

`default_nettype wire

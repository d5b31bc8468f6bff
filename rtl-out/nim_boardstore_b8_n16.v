// Module nim_boardstore_b8_n16, made by nimhdl 0.1.0:
//     nimhdl gen --variant boardstore --B 8 --N 16
//
// The boardstore controller in the certified style, with 141 flip-flops. It plays Nim on N = 16
// heaps of B = 8 bits, where whoever takes the last stone wins.
//
// Send exactly 16 rows, heap 0 first, then a separator, which gives the sum and the move. A token
// is accepted on every rising edge, and idle clocks may come anywhere. Outputs appear in the same
// clock as their separator, and mean nothing without their strobe.
//
// Never raise tok_row and tok_sep together. tok_reset wins over either, and recovers from any
// register contents; the core powers up as after a reset.
//
// The logic is, gate for gate, the formulas that Lean certifies in S. Riis, "Overcoming a Learning
// Bottleneck in Impartial Games: A Circuit Complexity Approach". The circuit was simulated against
// a word-level model before it was printed; `nimhdl prove` with the same flags proves this text.
//
// This file is yours, to use under any terms.

`default_nettype none

module nim_boardstore_b8_n16 (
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
  reg [7:0] board_0;   // a stored heap
  reg [7:0] board_1;
  reg [7:0] board_2;
  reg [7:0] board_3;
  reg [7:0] board_4;
  reg [7:0] board_5;
  reg [7:0] board_6;
  reg [7:0] board_7;
  reg [7:0] board_8;
  reg [7:0] board_9;
  reg [7:0] board_10;
  reg [7:0] board_11;
  reg [7:0] board_12;
  reg [7:0] board_13;
  reg [7:0] board_14;
  reg [7:0] board_15;
  reg [7:0] acc;       // the XOR of this pass's rows
  reg [4:0] idx;       // the number of the next row

  // At power-up.
  initial begin
    board_0 = 8'b0;
    board_1 = 8'b0;
    board_2 = 8'b0;
    board_3 = 8'b0;
    board_4 = 8'b0;
    board_5 = 8'b0;
    board_6 = 8'b0;
    board_7 = 8'b0;
    board_8 = 8'b0;
    board_9 = 8'b0;
    board_10 = 8'b0;
    board_11 = 8'b0;
    board_12 = 8'b0;
    board_13 = 8'b0;
    board_14 = 8'b0;
    board_15 = 8'b0;
    acc = 8'b0;
    idx = 5'b0;
  end

  // A heap cancels the sum if it has the sum's top bit.
  wire [7:0] top_bit;
  assign top_bit[0] = acc == 8'd1;
  assign top_bit[1] = acc[7:1] == 7'd1;
  assign top_bit[2] = acc[7:2] == 6'd1;
  assign top_bit[3] = acc[7:3] == 5'd1;
  assign top_bit[4] = acc[7:4] == 4'd1;
  assign top_bit[5] = acc[7:5] == 3'd1;
  assign top_bit[6] = acc[6] & ~acc[7];
  assign top_bit[7] = acc[7];
  wire [15:0] cancels;
  assign cancels[0] = |(top_bit & board_0);
  assign cancels[1] = |(top_bit & board_1);
  assign cancels[2] = |(top_bit & board_2);
  assign cancels[3] = |(top_bit & board_3);
  assign cancels[4] = |(top_bit & board_4);
  assign cancels[5] = |(top_bit & board_5);
  assign cancels[6] = |(top_bit & board_6);
  assign cancels[7] = |(top_bit & board_7);
  assign cancels[8] = |(top_bit & board_8);
  assign cancels[9] = |(top_bit & board_9);
  assign cancels[10] = |(top_bit & board_10);
  assign cancels[11] = |(top_bit & board_11);
  assign cancels[12] = |(top_bit & board_12);
  assign cancels[13] = |(top_bit & board_13);
  assign cancels[14] = |(top_bit & board_14);
  assign cancels[15] = |(top_bit & board_15);
  wire [15:0] nonempty;
  assign nonempty[0] = |board_0;
  assign nonempty[1] = |board_1;
  assign nonempty[2] = |board_2;
  assign nonempty[3] = |board_3;
  assign nonempty[4] = |board_4;
  assign nonempty[5] = |board_5;
  assign nonempty[6] = |board_6;
  assign nonempty[7] = |board_7;
  assign nonempty[8] = |board_8;
  assign nonempty[9] = |board_9;
  assign nonempty[10] = |board_10;
  assign nonempty[11] = |board_11;
  assign nonempty[12] = |board_12;
  assign nonempty[13] = |board_13;
  assign nonempty[14] = |board_14;
  assign nonempty[15] = |board_15;
  wire any_cancels = |cancels;

  // The heap to change: the first that cancels, else the first that is not empty.
  wire [15:0] pick = cancels | ({16{~any_cancels}} & nonempty);
  wire [15:1] first_pick;
  assign first_pick[1] = pick[1] & ~pick[0];
  assign first_pick[2] = pick[2] & ~|pick[1:0];
  assign first_pick[3] = pick[3] & ~|pick[2:0];
  assign first_pick[4] = pick[4] & ~|pick[3:0];
  assign first_pick[5] = pick[5] & ~|pick[4:0];
  assign first_pick[6] = pick[6] & ~|pick[5:0];
  assign first_pick[7] = pick[7] & ~|pick[6:0];
  assign first_pick[8] = pick[8] & ~|pick[7:0];
  assign first_pick[9] = pick[9] & ~|pick[8:0];
  assign first_pick[10] = pick[10] & ~|pick[9:0];
  assign first_pick[11] = pick[11] & ~|pick[10:0];
  assign first_pick[12] = pick[12] & ~|pick[11:0];
  assign first_pick[13] = pick[13] & ~|pick[12:0];
  assign first_pick[14] = pick[14] & ~|pick[13:0];
  assign first_pick[15] = pick[15] & ~|pick[14:0];

  // Its new size in a winning move: the heap XOR the sum.
  wire [15:0] first_cancels;
  assign first_cancels[0] = cancels[0];
  assign first_cancels[1] = cancels[1] & ~cancels[0];
  assign first_cancels[2] = cancels[2] & ~|cancels[1:0];
  assign first_cancels[3] = cancels[3] & ~|cancels[2:0];
  assign first_cancels[4] = cancels[4] & ~|cancels[3:0];
  assign first_cancels[5] = cancels[5] & ~|cancels[4:0];
  assign first_cancels[6] = cancels[6] & ~|cancels[5:0];
  assign first_cancels[7] = cancels[7] & ~|cancels[6:0];
  assign first_cancels[8] = cancels[8] & ~|cancels[7:0];
  assign first_cancels[9] = cancels[9] & ~|cancels[8:0];
  assign first_cancels[10] = cancels[10] & ~|cancels[9:0];
  assign first_cancels[11] = cancels[11] & ~|cancels[10:0];
  assign first_cancels[12] = cancels[12] & ~|cancels[11:0];
  assign first_cancels[13] = cancels[13] & ~|cancels[12:0];
  assign first_cancels[14] = cancels[14] & ~|cancels[13:0];
  assign first_cancels[15] = cancels[15] & ~|cancels[14:0];
  wire [7:0] winning_size =
      ({8{first_cancels[0]}} & (board_0 ^ acc))
      | ({8{first_cancels[1]}} & (board_1 ^ acc))
      | ({8{first_cancels[2]}} & (board_2 ^ acc))
      | ({8{first_cancels[3]}} & (board_3 ^ acc))
      | ({8{first_cancels[4]}} & (board_4 ^ acc))
      | ({8{first_cancels[5]}} & (board_5 ^ acc))
      | ({8{first_cancels[6]}} & (board_6 ^ acc))
      | ({8{first_cancels[7]}} & (board_7 ^ acc))
      | ({8{first_cancels[8]}} & (board_8 ^ acc))
      | ({8{first_cancels[9]}} & (board_9 ^ acc))
      | ({8{first_cancels[10]}} & (board_10 ^ acc))
      | ({8{first_cancels[11]}} & (board_11 ^ acc))
      | ({8{first_cancels[12]}} & (board_12 ^ acc))
      | ({8{first_cancels[13]}} & (board_13 ^ acc))
      | ({8{first_cancels[14]}} & (board_14 ^ acc))
      | ({8{first_cancels[15]}} & (board_15 ^ acc));

  // Its new size in a fallback move: one stone less.
  wire [15:0] first_nonempty;
  assign first_nonempty[0] = nonempty[0];
  assign first_nonempty[1] = nonempty[1] & ~nonempty[0];
  assign first_nonempty[2] = nonempty[2] & ~|nonempty[1:0];
  assign first_nonempty[3] = nonempty[3] & ~|nonempty[2:0];
  assign first_nonempty[4] = nonempty[4] & ~|nonempty[3:0];
  assign first_nonempty[5] = nonempty[5] & ~|nonempty[4:0];
  assign first_nonempty[6] = nonempty[6] & ~|nonempty[5:0];
  assign first_nonempty[7] = nonempty[7] & ~|nonempty[6:0];
  assign first_nonempty[8] = nonempty[8] & ~|nonempty[7:0];
  assign first_nonempty[9] = nonempty[9] & ~|nonempty[8:0];
  assign first_nonempty[10] = nonempty[10] & ~|nonempty[9:0];
  assign first_nonempty[11] = nonempty[11] & ~|nonempty[10:0];
  assign first_nonempty[12] = nonempty[12] & ~|nonempty[11:0];
  assign first_nonempty[13] = nonempty[13] & ~|nonempty[12:0];
  assign first_nonempty[14] = nonempty[14] & ~|nonempty[13:0];
  assign first_nonempty[15] = nonempty[15] & ~|nonempty[14:0];
  wire [7:0] less_one_0 =
      board_0
      ^ {~|board_0[6:0], ~|board_0[5:0], ~|board_0[4:0], ~|board_0[3:0], ~|board_0[2:0],
          ~|board_0[1:0], ~board_0[0], 1'b1};
  wire [7:0] less_one_1 =
      board_1
      ^ {~|board_1[6:0], ~|board_1[5:0], ~|board_1[4:0], ~|board_1[3:0], ~|board_1[2:0],
          ~|board_1[1:0], ~board_1[0], 1'b1};
  wire [7:0] less_one_2 =
      board_2
      ^ {~|board_2[6:0], ~|board_2[5:0], ~|board_2[4:0], ~|board_2[3:0], ~|board_2[2:0],
          ~|board_2[1:0], ~board_2[0], 1'b1};
  wire [7:0] less_one_3 =
      board_3
      ^ {~|board_3[6:0], ~|board_3[5:0], ~|board_3[4:0], ~|board_3[3:0], ~|board_3[2:0],
          ~|board_3[1:0], ~board_3[0], 1'b1};
  wire [7:0] less_one_4 =
      board_4
      ^ {~|board_4[6:0], ~|board_4[5:0], ~|board_4[4:0], ~|board_4[3:0], ~|board_4[2:0],
          ~|board_4[1:0], ~board_4[0], 1'b1};
  wire [7:0] less_one_5 =
      board_5
      ^ {~|board_5[6:0], ~|board_5[5:0], ~|board_5[4:0], ~|board_5[3:0], ~|board_5[2:0],
          ~|board_5[1:0], ~board_5[0], 1'b1};
  wire [7:0] less_one_6 =
      board_6
      ^ {~|board_6[6:0], ~|board_6[5:0], ~|board_6[4:0], ~|board_6[3:0], ~|board_6[2:0],
          ~|board_6[1:0], ~board_6[0], 1'b1};
  wire [7:0] less_one_7 =
      board_7
      ^ {~|board_7[6:0], ~|board_7[5:0], ~|board_7[4:0], ~|board_7[3:0], ~|board_7[2:0],
          ~|board_7[1:0], ~board_7[0], 1'b1};
  wire [7:0] less_one_8 =
      board_8
      ^ {~|board_8[6:0], ~|board_8[5:0], ~|board_8[4:0], ~|board_8[3:0], ~|board_8[2:0],
          ~|board_8[1:0], ~board_8[0], 1'b1};
  wire [7:0] less_one_9 =
      board_9
      ^ {~|board_9[6:0], ~|board_9[5:0], ~|board_9[4:0], ~|board_9[3:0], ~|board_9[2:0],
          ~|board_9[1:0], ~board_9[0], 1'b1};
  wire [7:0] less_one_10 =
      board_10
      ^ {~|board_10[6:0], ~|board_10[5:0], ~|board_10[4:0], ~|board_10[3:0], ~|board_10[2:0],
          ~|board_10[1:0], ~board_10[0], 1'b1};
  wire [7:0] less_one_11 =
      board_11
      ^ {~|board_11[6:0], ~|board_11[5:0], ~|board_11[4:0], ~|board_11[3:0], ~|board_11[2:0],
          ~|board_11[1:0], ~board_11[0], 1'b1};
  wire [7:0] less_one_12 =
      board_12
      ^ {~|board_12[6:0], ~|board_12[5:0], ~|board_12[4:0], ~|board_12[3:0], ~|board_12[2:0],
          ~|board_12[1:0], ~board_12[0], 1'b1};
  wire [7:0] less_one_13 =
      board_13
      ^ {~|board_13[6:0], ~|board_13[5:0], ~|board_13[4:0], ~|board_13[3:0], ~|board_13[2:0],
          ~|board_13[1:0], ~board_13[0], 1'b1};
  wire [7:0] less_one_14 =
      board_14
      ^ {~|board_14[6:0], ~|board_14[5:0], ~|board_14[4:0], ~|board_14[3:0], ~|board_14[2:0],
          ~|board_14[1:0], ~board_14[0], 1'b1};
  wire [7:0] less_one_15 =
      board_15
      ^ {~|board_15[6:0], ~|board_15[5:0], ~|board_15[4:0], ~|board_15[3:0], ~|board_15[2:0],
          ~|board_15[1:0], ~board_15[0], 1'b1};
  wire [7:0] fallback_size =
      ({8{first_nonempty[0]}} & less_one_0)
      | ({8{first_nonempty[1]}} & less_one_1)
      | ({8{first_nonempty[2]}} & less_one_2)
      | ({8{first_nonempty[3]}} & less_one_3)
      | ({8{first_nonempty[4]}} & less_one_4)
      | ({8{first_nonempty[5]}} & less_one_5)
      | ({8{first_nonempty[6]}} & less_one_6)
      | ({8{first_nonempty[7]}} & less_one_7)
      | ({8{first_nonempty[8]}} & less_one_8)
      | ({8{first_nonempty[9]}} & less_one_9)
      | ({8{first_nonempty[10]}} & less_one_10)
      | ({8{first_nonempty[11]}} & less_one_11)
      | ({8{first_nonempty[12]}} & less_one_12)
      | ({8{first_nonempty[13]}} & less_one_13)
      | ({8{first_nonempty[14]}} & less_one_14)
      | ({8{first_nonempty[15]}} & less_one_15);

  // The heap that the next row is stored in; none once idx has passed the last.
  wire [15:0] at;
  assign at[0] = ~|idx;
  assign at[1] = idx == 5'd1;
  assign at[2] = idx == 5'd2;
  assign at[3] = idx == 5'd3;
  assign at[4] = idx == 5'd4;
  assign at[5] = idx == 5'd5;
  assign at[6] = idx == 5'd6;
  assign at[7] = idx == 5'd7;
  assign at[8] = idx == 5'd8;
  assign at[9] = idx == 5'd9;
  assign at[10] = idx == 5'd10;
  assign at[11] = idx == 5'd11;
  assign at[12] = idx == 5'd12;
  assign at[13] = idx == 5'd13;
  assign at[14] = idx == 5'd14;
  assign at[15] = idx == 5'd15;

  // Outputs.
  assign sum_valid = tok_sep;
  assign sum = acc;
  assign move_valid = tok_sep;
  assign move_found = (|nonempty) & (|pick);
  assign move_heap[0] =
      |{first_pick[15], first_pick[13], first_pick[11], first_pick[9], first_pick[7], first_pick[5],
          first_pick[3], first_pick[1]};
  assign move_heap[1] = |{first_pick[15:14], first_pick[11:10], first_pick[7:6], first_pick[3:2]};
  assign move_heap[2] = (|first_pick[7:4]) | (|first_pick[15:12]);
  assign move_heap[3] = |first_pick[15:8];
  assign move_heap[4] = 1'b0;
  assign move_size = any_cancels ? winning_size : fallback_size;

  // The next state.
  wire [7:0] board_0_next = tok_reset ? 8'b0 : (tok_row & at[0]) ? tok_data : board_0;
  wire [7:0] board_1_next = tok_reset ? 8'b0 : (tok_row & at[1]) ? tok_data : board_1;
  wire [7:0] board_2_next = tok_reset ? 8'b0 : (tok_row & at[2]) ? tok_data : board_2;
  wire [7:0] board_3_next = tok_reset ? 8'b0 : (tok_row & at[3]) ? tok_data : board_3;
  wire [7:0] board_4_next = tok_reset ? 8'b0 : (tok_row & at[4]) ? tok_data : board_4;
  wire [7:0] board_5_next = tok_reset ? 8'b0 : (tok_row & at[5]) ? tok_data : board_5;
  wire [7:0] board_6_next = tok_reset ? 8'b0 : (tok_row & at[6]) ? tok_data : board_6;
  wire [7:0] board_7_next = tok_reset ? 8'b0 : (tok_row & at[7]) ? tok_data : board_7;
  wire [7:0] board_8_next = tok_reset ? 8'b0 : (tok_row & at[8]) ? tok_data : board_8;
  wire [7:0] board_9_next = tok_reset ? 8'b0 : (tok_row & at[9]) ? tok_data : board_9;
  wire [7:0] board_10_next = tok_reset ? 8'b0 : (tok_row & at[10]) ? tok_data : board_10;
  wire [7:0] board_11_next = tok_reset ? 8'b0 : (tok_row & at[11]) ? tok_data : board_11;
  wire [7:0] board_12_next = tok_reset ? 8'b0 : (tok_row & at[12]) ? tok_data : board_12;
  wire [7:0] board_13_next = tok_reset ? 8'b0 : (tok_row & at[13]) ? tok_data : board_13;
  wire [7:0] board_14_next = tok_reset ? 8'b0 : (tok_row & at[14]) ? tok_data : board_14;
  wire [7:0] board_15_next = tok_reset ? 8'b0 : (tok_row & at[15]) ? tok_data : board_15;
  wire [7:0] acc_next = tok_reset ? 8'b0 : tok_row ? (acc ^ tok_data) : tok_sep ? 8'b0 : acc;
  wire [4:0] idx_next =
      tok_reset ? 5'b0
      : tok_row ? (idx ^ {&idx[3:0], &idx[2:0], &idx[1:0], idx[0], 1'b1})
      : tok_sep ? 5'b0
      : idx;

  always @(posedge clk) begin
    board_0 <= board_0_next;
    board_1 <= board_1_next;
    board_2 <= board_2_next;
    board_3 <= board_3_next;
    board_4 <= board_4_next;
    board_5 <= board_5_next;
    board_6 <= board_6_next;
    board_7 <= board_7_next;
    board_8 <= board_8_next;
    board_9 <= board_9_next;
    board_10 <= board_10_next;
    board_11 <= board_11_next;
    board_12 <= board_12_next;
    board_13 <= board_13_next;
    board_14 <= board_14_next;
    board_15 <= board_15_next;
    acc <= acc_next;
    idx <= idx_next;
  end

endmodule

`default_nettype wire

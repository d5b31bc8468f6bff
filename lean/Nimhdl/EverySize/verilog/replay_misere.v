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
    output wire                   diff_known,  // with sum_valid: there is an earlier sum
    output wire [B-1:0]           diff,        // with diff_known: the XOR with that sum
    output wire                   move_valid,  // high for one clock per decision
    output wire                   move_found,  // with move_valid: low if every heap is empty
    output wire [$clog2(N+1)-1:0] move_heap,   // with move_found: the heap to change, from 0
    output wire [B-1:0]           move_size    // with move_found: its new size
);

  localparam R = $clog2(N + 1);  // bits in a heap's number
  localparam [B-1:0] ONE = 1;

  function [R-1:0] inc(input [R-1:0] v);  // v + 1: a bit flips when all below it are one
    integer k;
    for (k = 0; k < R; k = k + 1) inc[k] = v[k] ^ ~|(~v << (R - k));
  endfunction

  function [B-1:0] top(input [B-1:0] v);  // the highest set bit of v, alone
    integer k;
    for (k = 0; k < B; k = k + 1) top[k] = v[k] & ~|(v & ({B{1'b1}} << (k + 1)));
  endfunction

  function [B-1:0] dec(input [B-1:0] v);  // v - 1: a bit flips when all below it are zero
    integer k;
    for (k = 0; k < B; k = k + 1) dec[k] = v[k] ^ ~|(v & ~({B{1'b1}} << k));
  endfunction

  // The first pass finds the sum. The second keeps a winning move and a fallback.
  reg         replay;     // this is the second pass
  reg [B-1:0] acc;        // the XOR of the first pass's rows
  reg [B-1:0] prev;       // the last sum, for diff
  reg         valid;      // there is a last sum
  reg [B-1:0] sig;        // the sum that the second pass cancels
  reg [R-1:0] idx;        // the number of the next replayed row
  reg         sel_found;  // a winning move is kept
  reg [R-1:0] sel_heap;   // that move's heap
  reg [B-1:0] sel_size;   // that move's new size
  reg         fnz_found;  // a fallback move is kept, in the first nonempty heap
  reg [R-1:0] fnz_heap;   // that move's heap
  reg [B-1:0] fnz_size;   // that move's new size
  initial {replay, acc, prev, valid, sig, idx, sel_found, sel_heap, sel_size, fnz_found, fnz_heap,
      fnz_size} = 0;

  // The formulas know no idle clock: all but a row or a reset is a separator to them. So the
  // registers load only with a token, and the strobes come only with tok_sep. Their AND of a bit
  // with a word is written `bit ? word : 0`, which simulates faster and maps to fewer LUTs.
  wire         any_token    = tok_row | tok_sep | tok_reset;
  wire         live         = ~tok_reset;
  wire         is_row       = tok_row & live;
  wire         is_sep       = ~tok_row & live;
  wire         close        = is_sep & ~replay;
  wire [R-1:0] idx_plus_one = inc(idx);
  always @(posedge clk) if (any_token) begin
    replay <= live & ((is_row & replay) | (is_sep & ~replay));
    acc    <= live
              ? ((is_row & replay) ? acc : {B{1'b0}})
                | ((is_sep & replay) ? acc : {B{1'b0}})
                | ((is_row & ~replay) ? acc ^ tok_data : {B{1'b0}})
              : {B{1'b0}};
    prev   <= live ? (close ? acc : prev) : {B{1'b0}};
    valid  <= live & (close | valid);
    sig    <= live ? (close ? acc : sig) : {B{1'b0}};
    idx    <= (live & is_row) ? (replay ? idx_plus_one : idx) : {R{1'b0}};
  end

  // The winning move is in the first row that has the sum's top bit.
  wire cancels = |(top(sig) & tok_data);
  always @(posedge clk) if (any_token) begin
    sel_found <= live & is_row & (sel_found | (replay & cancels));
    sel_heap  <= (live & is_row)
                 ? (sel_found ? sel_heap : {R{1'b0}})
                   | ((~sel_found & replay & cancels) ? idx : {R{1'b0}})
                 : {R{1'b0}};
    sel_size  <= (live & is_row)
                 ? (sel_found ? sel_size : {B{1'b0}})
                   | ((~sel_found & replay & cancels) ? tok_data ^ sig : {B{1'b0}})
                 : {B{1'b0}};
  end

  // The fallback takes one stone from the first row that has any.
  wire nonempty = |tok_data;
  always @(posedge clk) if (any_token) begin
    fnz_found <= live & is_row & (fnz_found | (replay & nonempty));
    fnz_heap  <= (live & is_row)
                 ? (fnz_found ? fnz_heap : {R{1'b0}})
                   | ((~fnz_found & replay & nonempty) ? idx : {R{1'b0}})
                 : {R{1'b0}};
    fnz_size  <= (live & is_row)
                 ? (fnz_found ? fnz_size : {B{1'b0}})
                   | ((~fnz_found & replay & nonempty) ? dec(tok_data) : {B{1'b0}})
                 : {B{1'b0}};
  end

  // Misere: with one big heap, above one stone, leave an odd number of single stones.
  reg one_big;  // this pass has had a big heap
  reg two_big;  // and a second
  initial {one_big, two_big} = 0;
  wire big_row  = tok_row & (|(tok_data >> 1));
  wire lone_big = one_big & ~two_big;
  always @(posedge clk) begin
    one_big <= ~(tok_sep | tok_reset) & (one_big | big_row);
    two_big <= ~(tok_sep | tok_reset) & (two_big | (one_big & big_row));
  end

  assign sum_valid  = tok_sep & close;
  assign sum        = acc;
  assign diff_known = valid;
  assign diff       = prev ^ acc;
  assign move_valid = tok_sep & is_sep & replay;
  assign move_found = sel_found | fnz_found;
  assign move_heap  = sel_found ? sel_heap : fnz_heap;
  assign move_size  = (sel_found ? sel_size : fnz_size) ^ ({B{lone_big}} & ONE);
endmodule

`default_nettype wire

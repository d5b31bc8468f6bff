`default_nettype none

module core #(
    parameter B = 8  // bits in a heap
) (
    input  wire         clk,         // everything happens on its rising edge
    input  wire         tok_row,     // tok_data is the next heap
    input  wire         tok_sep,     // the pass ends
    input  wire         tok_reset,   // start afresh
    input  wire [B-1:0] tok_data,    // with tok_row: the heap's size
    output wire         sum_valid,   // high for one clock per sum
    output wire [B-1:0] sum,         // with sum_valid: the nim-sum
    output wire         diff_known,  // with sum_valid: there is an earlier sum
    output wire [B-1:0] diff         // with diff_known: the XOR with that sum
);

  // The formulas take all but a row for a separator. The clock enable, the reset and sum_valid are
  // added around them.
  reg [B-1:0] acc;    // the XOR of this pass's rows
  reg [B-1:0] prev;   // the last sum
  reg         valid;  // there is a last sum
  initial {acc, prev, valid} = 0;
  always @(posedge clk)
    if (tok_reset) {acc, prev, valid} <= 0;
    else if (tok_row | tok_sep) begin
      acc   <= {B{tok_row}} & (acc ^ tok_data);
      prev  <= tok_row ? prev : acc;
      valid <= valid | ~tok_row;
    end

  assign sum_valid  = tok_sep;
  assign sum        = acc;
  assign diff_known = valid & ~tok_row;
  assign diff       = prev ^ acc;
endmodule

`default_nettype wire

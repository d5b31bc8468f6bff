// Clocks the module `CORE on random boards with no model beside it, and sends each board twice.
// Prints a checksum of the moves.
module bare #(parameter B = 8, N = 16, CLOCKS = 1000);
  reg                    clk = 0, sep = 0;
  reg  [B-1:0]           data = 0;
  wire                   valid;
  wire [$clog2(N+1)-1:0] heap;
  wire [B-1:0]           size;
  `CORE #(.B(B), .N(N)) core (
      .clk(clk), .tok_row(~sep), .tok_sep(sep), .tok_reset(1'b0), .tok_data(data),
      .move_valid(valid), .move_heap(heap), .move_size(size)
  );

  integer clock, seed = 1, board_seed;
  reg [63:0] checksum = 0;
  initial begin
    for (clock = 0; clock < CLOCKS; clock = clock + 1) begin
      if (clock % (2 * (N + 1)) == 0) board_seed = seed;
      else if (clock % (N + 1) == 0) seed = board_seed;
      sep  = clock % (N + 1) == N;
      data = {$random(seed), $random(seed)};
      #1 if (valid) checksum = 3 * checksum + heap + size;
      clk = 1;
      #1 clk = 0;
    end
    $display("%0d", checksum);
  end
endmodule

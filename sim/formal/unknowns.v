// Where Verilog gives x, or synthesis may build what it likes, Yosys's own maps settle on one
// value. These put an x there, which the proof must then take for anything.
// Each is applied once, so it may hold a cell of its own kind.

// A quotient or a remainder by zero.
(* techmap_celltype = "$div $mod" *)
module unknown_quotient (A, B, Y);
  parameter A_SIGNED = 0, B_SIGNED = 0, A_WIDTH = 1, B_WIDTH = 1, Y_WIDTH = 1;
  parameter _TECHMAP_CELLTYPE_ = "";
  input [A_WIDTH-1:0] A;
  input [B_WIDTH-1:0] B;
  output [Y_WIDTH-1:0] Y;

  wire [Y_WIDTH-1:0] known;
  generate
    if (_TECHMAP_CELLTYPE_ == "$div")
      \$div #(.A_SIGNED(A_SIGNED), .B_SIGNED(B_SIGNED), .A_WIDTH(A_WIDTH), .B_WIDTH(B_WIDTH),
              .Y_WIDTH(Y_WIDTH)) divide (.A(A), .B(B), .Y(known));
    else
      \$mod #(.A_SIGNED(A_SIGNED), .B_SIGNED(B_SIGNED), .A_WIDTH(A_WIDTH), .B_WIDTH(B_WIDTH),
              .Y_WIDTH(Y_WIDTH)) divide (.A(A), .B(B), .Y(known));
  endgenerate
  assign Y = |B ? known : {Y_WIDTH{1'bx}};
endmodule

// The bits of a select that lie outside the vector.
(* techmap_celltype = "$shiftx" *)
module unknown_select (A, B, Y);
  parameter A_SIGNED = 0, B_SIGNED = 0, A_WIDTH = 1, B_WIDTH = 1, Y_WIDTH = 1;
  input [A_WIDTH-1:0] A;
  input [B_WIDTH-1:0] B;
  output [Y_WIDTH-1:0] Y;

  wire [Y_WIDTH-1:0] known, in_range;
  \$shift #(.A_SIGNED(0), .B_SIGNED(B_SIGNED), .A_WIDTH(A_WIDTH), .B_WIDTH(B_WIDTH),
            .Y_WIDTH(Y_WIDTH))
      bits (.A(A), .B(B), .Y(known)), mask (.A({A_WIDTH{1'b1}}), .B(B), .Y(in_range));
  assign Y = known | ~in_range & {Y_WIDTH{1'bx}};
endmodule

// A driver that is switched off.
(* techmap_celltype = "$tribuf" *)
module unknown_level (A, EN, Y);
  parameter WIDTH = 1;
  input [WIDTH-1:0] A;
  input EN;
  output [WIDTH-1:0] Y;

  assign Y = EN ? A : {WIDTH{1'bx}};
endmodule

// A case that is declared parallel or unique, where two items match.
(* techmap_celltype = "$pmux" *)
module unknown_choice (A, B, S, Y);
  parameter WIDTH = 1, S_WIDTH = 1;
  input [WIDTH-1:0] A;
  input [WIDTH*S_WIDTH-1:0] B;
  input [S_WIDTH-1:0] S;
  output [WIDTH-1:0] Y;

  wire [WIDTH-1:0] known;
  \$pmux #(.WIDTH(WIDTH), .S_WIDTH(S_WIDTH)) choose (.A(A), .B(B), .S(S), .Y(known));
  assign Y = |(S & (S - 1'b1)) ? {WIDTH{1'bx}} : known;
endmodule

// An address outside a memory. A read gives anything. A write changes any word or none, since
// synthesis drops the high bits of an address.
(* techmap_celltype = "$mem_v2" *)
module unknown_address (
    RD_CLK, RD_EN, RD_ARST, RD_SRST, RD_ADDR, RD_DATA, WR_CLK, WR_EN, WR_ADDR, WR_DATA
);
  parameter MEMID = "", SIZE = 1, OFFSET = 0, ABITS = 1, WIDTH = 1, INIT = 1'bx;
  parameter RD_PORTS = 1, RD_CLK_ENABLE = 0, RD_CLK_POLARITY = 0, RD_TRANSPARENCY_MASK = 0;
  parameter RD_COLLISION_X_MASK = 0, RD_WIDE_CONTINUATION = 0, RD_CE_OVER_SRST = 0;
  parameter RD_ARST_VALUE = 0, RD_SRST_VALUE = 0, RD_INIT_VALUE = 0;
  parameter WR_PORTS = 1, WR_CLK_ENABLE = 0, WR_CLK_POLARITY = 0, WR_PRIORITY_MASK = 0;
  parameter WR_WIDE_CONTINUATION = 0;
  input [RD_PORTS-1:0] RD_CLK, RD_EN, RD_ARST, RD_SRST;
  input [RD_PORTS*ABITS-1:0] RD_ADDR;
  output [RD_PORTS*WIDTH-1:0] RD_DATA;
  input [WR_PORTS-1:0] WR_CLK;
  input [WR_PORTS*WIDTH-1:0] WR_EN, WR_DATA;
  input [WR_PORTS*ABITS-1:0] WR_ADDR;

  wire [RD_PORTS*WIDTH-1:0] known;
  wire [WR_PORTS*ABITS-1:0] written;
  wire [WR_PORTS*WIDTH-1:0] enabled;
  genvar p;
  generate
    for (p = 0; p < RD_PORTS; p = p + 1) begin : read
      wire [ABITS-1:0] word = RD_ADDR[p*ABITS+:ABITS] - OFFSET;
      assign RD_DATA[p*WIDTH+:WIDTH] = word < SIZE ? known[p*WIDTH+:WIDTH] : {WIDTH{1'bx}};
    end
    for (p = 0; p < WR_PORTS; p = p + 1) begin : write
      wire [ABITS-1:0] word = WR_ADDR[p*ABITS+:ABITS] - OFFSET;
      assign written[p*ABITS+:ABITS] = word < SIZE ? WR_ADDR[p*ABITS+:ABITS] : {ABITS{1'bx}};
      wire lands = word < SIZE ? 1'b1 : 1'bx;
      assign enabled[p*WIDTH+:WIDTH] = WR_EN[p*WIDTH+:WIDTH] & {WIDTH{lands}};
    end
  endgenerate

  // A table has no write port, and no wire can be declared without bits.
  localparam WRITES = WR_PORTS > 0;
  \$mem_v2 #(
      .MEMID("\\word"), .SIZE(SIZE), .OFFSET(OFFSET), .ABITS(ABITS), .WIDTH(WIDTH), .INIT(INIT),
      .RD_PORTS(RD_PORTS), .RD_CLK_ENABLE(RD_CLK_ENABLE), .RD_CLK_POLARITY(RD_CLK_POLARITY),
      .RD_TRANSPARENCY_MASK(RD_TRANSPARENCY_MASK), .RD_COLLISION_X_MASK(RD_COLLISION_X_MASK),
      .RD_WIDE_CONTINUATION(RD_WIDE_CONTINUATION), .RD_CE_OVER_SRST(RD_CE_OVER_SRST),
      .RD_ARST_VALUE(RD_ARST_VALUE), .RD_SRST_VALUE(RD_SRST_VALUE), .RD_INIT_VALUE(RD_INIT_VALUE),
      .WR_PORTS(WR_PORTS), .WR_CLK_ENABLE(WR_CLK_ENABLE), .WR_CLK_POLARITY(WR_CLK_POLARITY),
      .WR_PRIORITY_MASK(WR_PRIORITY_MASK), .WR_WIDE_CONTINUATION(WR_WIDE_CONTINUATION)
  ) memory (
      .RD_CLK(RD_CLK), .RD_EN(RD_EN), .RD_ARST(RD_ARST), .RD_SRST(RD_SRST), .RD_ADDR(RD_ADDR),
      .RD_DATA(known), .WR_CLK({WRITES{WR_CLK}}), .WR_EN({WRITES{enabled}}),
      .WR_ADDR({WRITES{written}}), .WR_DATA({WRITES{WR_DATA}})
  );
endmodule

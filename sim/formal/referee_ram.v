// For referee.v: replaces the referee's RAM by the watched heap's word in each of its three
// positions. A read of any other word gives a free value, so this allows all that the RAM does.

(* techmap_celltype = "$mem_v2" *)
module watched_words (
    RD_CLK, RD_EN, RD_ARST, RD_SRST, RD_ADDR, RD_DATA, WR_CLK, WR_EN, WR_ADDR, WR_DATA
);
    parameter MEMID = "", SIZE = 0, OFFSET = 0, ABITS = 3, WIDTH = 1, INIT = 0;
    parameter RD_PORTS = 1, RD_CLK_ENABLE = 0, RD_CLK_POLARITY = 0, RD_TRANSPARENCY_MASK = 0;
    parameter RD_COLLISION_X_MASK = 0, RD_WIDE_CONTINUATION = 0, RD_CE_OVER_SRST = 0;
    parameter RD_ARST_VALUE = 0, RD_SRST_VALUE = 0, RD_INIT_VALUE = 0;
    parameter WR_PORTS = 1, WR_CLK_ENABLE = 0, WR_CLK_POLARITY = 0, WR_PRIORITY_MASK = 0;
    parameter WR_WIDE_CONTINUATION = 0;

    input  wire                      RD_CLK, RD_EN, RD_ARST, RD_SRST;
    input  wire [ABITS-1:0]          RD_ADDR;
    output wire [WIDTH-1:0]          RD_DATA;
    input  wire [WR_PORTS-1:0]       WR_CLK;
    input  wire [WR_PORTS*ABITS-1:0] WR_ADDR;
    input  wire [WR_PORTS*WIDTH-1:0] WR_EN, WR_DATA;

    // The register that follows the read is the referee's own `size`.
    wire _TECHMAP_FAIL_ = RD_PORTS != 1 || RD_CLK_ENABLE != 0;

    localparam HEAPS = SIZE / 3;
    wire [$clog2(HEAPS)-1:0] watched;  // referee.v drives it
    wire [WIDTH-1:0]         other;    // nothing drives it
    reg  [WIDTH-1:0]         live, draft, changes = 0;

    // The built-in word is its initial value, with any bits that a write has changed.
    wire [HEAPS*WIDTH-1:0] initial_words = INIT >> 2 * HEAPS * WIDTH;
    wire [WIDTH-1:0]       built_in = initial_words[watched*WIDTH+:WIDTH];

    function [WIDTH-1:0] written(input [WIDTH-1:0] word, input [ABITS-1:0] address);
        integer port;
        begin
            written = word;
            for (port = 0; port < WR_PORTS; port = port + 1)
                if (WR_ADDR[port*ABITS+:ABITS] == address)
                    written = written & ~WR_EN[port*WIDTH+:WIDTH]
                            | WR_DATA[port*WIDTH+:WIDTH] & WR_EN[port*WIDTH+:WIDTH];
        end
    endfunction

    always @(posedge WR_CLK[0]) begin
        live    <= written(live, watched);
        draft   <= written(draft, HEAPS + watched);
        changes <= written(built_in ^ changes, 2 * HEAPS + watched) ^ built_in;
    end

    assign RD_DATA = RD_ADDR == watched             ? live
                   : RD_ADDR == HEAPS + watched     ? draft
                   : RD_ADDR == 2 * HEAPS + watched ? built_in ^ changes : other;
endmodule

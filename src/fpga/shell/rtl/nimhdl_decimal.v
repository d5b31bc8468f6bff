// A number's decimal digits, first to last, without leading zeros. Each digit counts how often
// its power of ten can be subtracted.

`default_nettype none

module nimhdl_decimal #(
    parameter BITS = 8  // up to 16
) (
    input  wire            clk,
    input  wire            start,
    input  wire [BITS-1:0] value,
    output reg             busy = 1'b0,

    output wire            digit_valid,
    output reg  [3:0]      digit,
    input  wire            digit_ready
);
    localparam DIGITS = BITS > 13 ? 5 : BITS > 9 ? 4 : BITS > 6 ? 3 : BITS > 3 ? 2 : 1;
    localparam [16*5-1:0] POWERS = {16'd10000, 16'd1000, 16'd100, 16'd10, 16'd1};

    reg [BITS-1:0]   rest;
    reg [DIGITS-1:0] place;  // one bit is set
    reg              leading;

    reg [BITS-1:0] power;
    integer i;
    always @* begin
        power = 0;
        for (i = 0; i < DIGITS; i = i + 1) if (place[i]) power = power | POWERS[16 * i +: BITS];
    end

    wire [BITS:0] less    = {1'b0, rest} - {1'b0, power};
    wire          counted = less[BITS];
    wire          silent  = leading && !place[0];
    assign digit_valid = busy && counted && !silent;

    always @(posedge clk) begin
        if (!busy) begin
            busy    <= start;
            rest    <= value;
            place   <= 1 << (DIGITS - 1);
            digit   <= 4'd0;
            leading <= 1'b1;
        end else if (!counted) begin
            rest    <= less[BITS-1:0];
            digit   <= digit + 4'd1;
            leading <= 1'b0;
        end else if (silent || digit_ready) begin
            busy  <= !place[0];
            place <= place >> 1;
            digit <= 4'd0;
        end
    end
endmodule

`default_nettype wire

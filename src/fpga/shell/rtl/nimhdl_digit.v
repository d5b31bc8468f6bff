// A hexadecimal digit on seven segments.

`default_nettype none

module nimhdl_digit #(
    parameter BITS = 4  // or fewer
) (
    input  wire [BITS-1:0] value,
    output reg  [6:0]      segments  // a in the top bit, g in bit 0; high is lit
);
    always @* case ({{(4 - BITS){1'b0}}, value})
        4'h0: segments = 7'b1111110;
        4'h1: segments = 7'b0110000;
        4'h2: segments = 7'b1101101;
        4'h3: segments = 7'b1111001;
        4'h4: segments = 7'b0110011;
        4'h5: segments = 7'b1011011;
        4'h6: segments = 7'b1011111;
        4'h7: segments = 7'b1110000;
        4'h8: segments = 7'b1111111;
        4'h9: segments = 7'b1111011;
        4'ha: segments = 7'b1110111;
        4'hb: segments = 7'b0011111;
        4'hc: segments = 7'b1001110;
        4'hd: segments = 7'b0111101;
        4'he: segments = 7'b1001111;
        4'hf: segments = 7'b1000111;
    endcase
endmodule

`default_nettype wire

// Collects a line from the keys, with echo and backspace, and holds it for the parser.

`default_nettype none

module nimhdl_editor #(
    parameter LINE_BITS = 7  // a line holds 2^LINE_BITS - 1 characters
) (
    input  wire                 clk,
    input  wire                 clear,      // start a new line
    input  wire                 hold,       // leave the keys waiting

    input  wire                 key_valid,
    input  wire [7:0]           key,
    output wire                 key_taken,

    output wire                 echo_valid,
    output wire [6:0]           echo,
    input  wire                 echo_ready,

    output wire                 entered,    // one clock: the line is complete
    output reg                  too_long,

    input  wire [LINE_BITS-1:0] column,
    output wire [6:0]           character   // a clock later; a control character ends the line
);
    localparam [7:0] BACKSPACE = 8'h08, TAB = 8'h09, LF = 8'h0a, CR = 8'h0d, DELETE = 8'h7f;

    (* ram_style = "block" *)
    reg [6:0] line [0:(1 << LINE_BITS) - 1];
    reg [6:0] fetched;
    reg [LINE_BITS-1:0] length;
    reg       after_cr = 1'b0;
    reg [1:0] erasing = 2'd0;  // steps left of backspace, space, backspace

    wire ends   = key == CR || key == LF;
    wire erases = key == BACKSPACE || key == DELETE;
    wire types  = !ends && !erases;
    wire full   = &length;

    // An unprintable byte is kept as "#", so the user sees it and the parser refuses the line.
    wire       noise = key[7] || key[6:5] == 2'b00;
    wire [6:0] typed = key == TAB ? 7'h20 : noise && !ends ? 7'h23 : key[6:0];

    assign key_taken  = key_valid && !hold && echo_ready && erasing == 2'd0;
    assign entered    = key_taken && ends && !(after_cr && key == LF);
    assign echo_valid = erasing != 2'd0 || (key_taken && types && !full);
    assign echo       = erasing == 2'd0 ? typed : erasing[0] ? BACKSPACE[6:0] : 7'h20;
    assign character  = fetched;

    always @(posedge clk) begin
        if (key_taken) line[length] <= typed;
        fetched <= line[column];
    end

    always @(posedge clk) begin
        if (key_taken) begin
            after_cr <= key == CR;
            if (types && full) too_long <= 1'b1;
            if (erases && length != 0) erasing <= 2'd3;
            if (erases ? length != 0 : types && !full)
                length <= length + {{(LINE_BITS - 1){erases}}, 1'b1};
        end else if (erasing != 2'd0 && echo_ready) begin
            erasing <= erasing - 2'd1;
        end
        if (clear) begin
            length   <= 0;
            too_long <= 1'b0;
        end
    end
endmodule

`default_nettype wire

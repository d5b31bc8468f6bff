// A turn by buttons. Stones are only marked until the turn ends; then the move goes to the
// referee like one that was typed.

`default_nettype none

module nimhdl_panel #(
    parameter B         = 4,
    parameter N         = 4,
    parameter HEAP_BITS = 2
) (
    input  wire                 clk,
    input  wire                 tick,

    input  wire                 button_next,   // the next heap that has stones
    input  wire                 button_take,   // one more stone
    input  wire                 button_done,   // end the turn; with no stone taken, `go`
    input  wire                 button_new,

    output reg  [HEAP_BITS-1:0] heap = 0,
    input  wire [B-1:0]         size,          // of that heap, while the shell is not busy
    output reg  [B-1:0]         marked = 0,
    output reg  [B-1:0]         left = 0,

    output wire                 asking,
    output wire [3:0]           request,
    input  wire                 granted,

    input  wire                 busy,
    input  wire                 replied,       // one clock, to the buttons or to the terminal
    input  wire [3:0]           reply,
    input  wire [HEAP_BITS-1:0] moved_heap,
    input  wire                 over
);
    `include "nimhdl_codes.vh"

    localparam integer LAST = N - 1;

    wire [3:0] contacts = {button_new, button_done, button_take, button_next};
    wire [3:0] pressed;
    genvar b;
    generate for (b = 0; b < 4; b = b + 1) begin : button
        nimhdl_debouncer debouncer (
            .clock(clk), .tick(tick), .contact(contacts[b]), .pressed(pressed[b])
        );
    end endgenerate

    // A press waits here while a reply is being typed.
    reg wants_next = 1'b0, wants_stone = 1'b0, wants_turn = 1'b0, wants_game = 1'b0;
    reg fetched = 1'b0;  // `size` is that of `heap`
    reg seeking = 1'b0;  // skipping empty heaps

    assign asking  = wants_game || wants_turn && !wants_stone;
    assign request = wants_game ? RESTART : marked != 0 ? TAKE : GO;

    always @(posedge clk) begin
        fetched <= !busy;
        if (replied) begin
            // Show where the machine moved. After an error or `help`, nothing has changed.
            if (reply == MOVED) heap <= moved_heap;
            if (reply == MOVED || reply == SHOW) marked <= 0;
        end else if (granted) begin
            wants_turn <= 1'b0;
            wants_game <= 1'b0;
            if (wants_game) heap <= 0;
        end else if (fetched && !busy) begin
            left <= size - marked;
            if (wants_next) begin
                heap       <= heap == LAST[HEAP_BITS-1:0] ? 0 : heap + 1'b1;
                marked     <= 0;
                fetched    <= 1'b0;
                wants_next <= 1'b0;
                seeking    <= 1'b1;
            end else if (seeking) begin
                wants_next <= size == 0 && !over;
                seeking    <= 1'b0;
            end else if (wants_stone) begin
                if (marked != size) marked <= marked + 1'b1;
                wants_stone <= 1'b0;
            end
        end

        if (pressed[0]) wants_next  <= 1'b1;
        if (pressed[1]) wants_stone <= 1'b1;
        if (pressed[2]) wants_turn  <= 1'b1;
        if (pressed[3]) wants_game  <= 1'b1;
    end
endmodule

`default_nettype wire

// Nim on a board with a 12 MHz clock: the shell, the pins, and the core that
// `nimhdl gen --variant boardstore --B 1 --N 1` writes.

`default_nettype none

// Not every board has a use for every button and light.
/* verilator lint_off UNUSEDSIGNAL */
/* verilator lint_off PINCONNECTEMPTY */
module nimhdl_top (
    input  wire clk,
    output wire led_0,
    output wire led_1,
    output wire led_2,
    output wire led_3,
    output wire led_4,
    input  wire rx,
    output wire tx
);
    localparam B         = 1;
    localparam HEAP_BITS = 1;

    wire                 tok_row, tok_sep, tok_reset, move_valid, move_found;
    wire [B-1:0]         tok_data, move_size, stones_left;
    wire [0:0]           move_heap;
    wire [HEAP_BITS-1:0] chosen_heap;
    wire                 heartbeat, flicker, you_win, machine_wins;

    wire game_clk = clk;

    nim_boardstore_b1_n1 core (
        .clk(game_clk),
        .tok_row(tok_row),
        .tok_sep(tok_sep),
        .tok_reset(tok_reset),
        .tok_data(tok_data),
        .sum_valid(),
        .sum(),
        .move_valid(move_valid),
        .move_found(move_found),
        .move_heap(move_heap),
        .move_size(move_size)
    );

    nimhdl_shell #(
        .B(B), .N(1), .HEAP_BITS(HEAP_BITS), .LINE_BITS(7), .TICK_BITS(14),
        .PASSES(1), .MISERE(0), .BUTTONS(0), .WARY(0),
        .POSITION({  // heap 0 comes last
            1'd1
        })
    ) shell (
        .clk(game_clk), .rx(rx), .tx(tx),
        .button_next(1'b0),
        .button_take(1'b0),
        .button_done(1'b0),
        .button_new(1'b0),
        .chosen_heap(chosen_heap), .stones_left(stones_left),
        .heartbeat(heartbeat), .flicker(flicker), .you_win(you_win), .machine_wins(machine_wins),
        .tok_row(tok_row), .tok_sep(tok_sep), .tok_reset(tok_reset), .tok_data(tok_data),
        .move_valid(move_valid), .move_found(move_found), .move_astray(move_heap >= 1'd1),
        .move_heap(move_heap[HEAP_BITS-1:0]), .move_size(move_size)
    );

    wire playing = !you_win && !machine_wins;

    assign led_0 = heartbeat;
    assign led_1 = machine_wins;
    assign led_2 = 1'b0;
    assign led_3 = 1'b0;
    assign led_4 = you_win;
endmodule
/* verilator lint_on PINCONNECTEMPTY */
/* verilator lint_on UNUSEDSIGNAL */

`default_nettype wire

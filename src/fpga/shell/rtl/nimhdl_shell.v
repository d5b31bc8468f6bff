// The game around a core:
//
//     rx -> FIFO -> editor -> parser -> referee <-> core
//                     |       panel ----^  |
//                     v                    v
//     tx <---------- echo ------------- printer
//
// One request is served at a time, from the end of its line to the prompt after its reply.

`default_nettype none

module nimhdl_shell #(
    parameter B         = 8,
    parameter N         = 16,
    parameter HEAP_BITS = 4,   // holds N - 1
    parameter LINE_BITS = 7,   // a line holds 2^LINE_BITS - 1 characters
    parameter TICK_BITS = 14,  // 2^TICK_BITS clocks take 1 to 2 ms
    parameter PASSES    = 1,
    parameter MISERE    = 0,
    parameter BUTTONS   = 0,
    parameter WARY      = 0,   // 1 for a core that may break the rules
    parameter [N*B-1:0] POSITION = 1
) (
    input  wire                 clk,
    input  wire                 rx,
    output wire                 tx,

    input  wire                 button_next,
    input  wire                 button_take,
    input  wire                 button_done,
    input  wire                 button_new,
    output wire [HEAP_BITS-1:0] chosen_heap,
    output wire [B-1:0]         stones_left,
    output wire                 heartbeat,
    output wire                 flicker,
    output wire                 you_win,
    output wire                 machine_wins,

    output wire                 tok_row,
    output wire                 tok_sep,
    output wire                 tok_reset,
    output wire [B-1:0]         tok_data,
    input  wire                 move_valid,
    input  wire                 move_found,
    input  wire                 move_astray,
    input  wire [HEAP_BITS-1:0] move_heap,
    input  wire [B-1:0]         move_size
);
    `include "nimhdl_codes.vh"

    localparam NUMBER_BITS = B > HEAP_BITS ? B : HEAP_BITS;
    localparam COUNT_BITS  = HEAP_BITS + 1;

    // Time.

    reg [TICK_BITS-1:0] clocks = 0;
    reg                 tick = 1'b0;
    reg [9:0]           ticks = 0;
    always @(posedge clk) begin
        {tick, clocks} <= {1'b0, clocks} + 1'b1;
        if (tick) ticks <= ticks + 10'd1;
    end
    assign heartbeat = ticks[9:8] == 2'd0;
    assign flicker   = ticks[6];

    // The power-on reset lasts 31 to 63 us, because an iCE40's block RAM reads as zero for the
    // first few. Configuration ends asynchronously to `clk`, so a flip-flop may miss the first
    // edge. That needs no synchroniser: the edge changes only bit 0 of a counter, the first stage
    // of an input's own synchroniser, and registers that are loaded again before they are used.
    reg  awake = 1'b0;
    wire reset = !awake;
    always @(posedge clk) if (clocks[TICK_BITS-5]) awake <= 1'b1;

    // Input. When the FIFO overflows, the rest of the burst is dropped and reported once, so that
    // no move is played after an earlier one was lost.

    wire       received, garbled, key_valid, key_taken, at_gap;
    wire [7:0] data, key;
    reg        busy = 1'b1;
    reg        rx_active = 1'b0;  // a byte has arrived since the last tick
    wire       echo_valid;
    wire       idle = !busy && !echo_valid;
    wire       lost = at_gap && idle && tick && !rx_active && !received;

    always @(posedge clk) rx_active <= received || rx_active && !tick;

    nimhdl_receiver receiver (
        .clock(clk), .line(rx), .valid(received), .data(data), .garbled(garbled)
    );
    nimhdl_fifo fifo (
        .clock(clk), .push(received), .pushed(data | {garbled, 7'd0}),
        .valid(key_valid), .oldest(key), .pop(key_taken), .at_gap(at_gap), .resume(lost)
    );

    wire                 entered, too_long, printed, tx_ready;
    wire [6:0]           echo, character;
    wire [LINE_BITS-1:0] column;

    nimhdl_editor #(.LINE_BITS(LINE_BITS)) editor (
        .clk(clk), .clear(printed), .hold(busy),
        .key_valid(key_valid), .key(key), .key_taken(key_taken),
        .echo_valid(echo_valid), .echo(echo), .echo_ready(tx_ready),
        .entered(entered), .too_long(too_long), .column(column), .character(character)
    );

    wire                   number_valid, parsed;
    wire [NUMBER_BITS-1:0] number;
    wire [COUNT_BITS-1:0]  count;
    wire [3:0]             typed;

    nimhdl_parser #(
        .B(B), .N(N), .NUMBER_BITS(NUMBER_BITS), .COUNT_BITS(COUNT_BITS), .LINE_BITS(LINE_BITS)
    ) parser (
        .clk(clk), .start(entered && !too_long), .column(column), .character(character),
        .number_valid(number_valid), .number(number), .count(count),
        .done(parsed), .request(typed)
    );

    // Requests: from power-up, a line or the buttons.

    wire         asking;
    wire [3:0]   asked;
    wire [B-1:0] marked;
    wire         granted = BUTTONS != 0 && asking && idle && !key_valid && !lost;
    wire         no_heap = typed == TAKE && {1'b0, number} >= N[NUMBER_BITS:0];

    reg       was_reset = 1'b1;
    reg       requested = 1'b0;
    reg [3:0] request;
    always @(posedge clk) begin
        was_reset <= reset;
        busy      <= !printed && (busy || entered || lost || granted);
        requested <= was_reset && !reset || parsed || entered && too_long || lost || granted;
        request   <= parsed ? (no_heap ? NO_HEAP : typed)
                   : granted ? asked : lost ? LOST : was_reset ? RESTART : TOO_LONG;
    end

    // The game.

    wire                 replied;
    wire [3:0]           reply;
    wire [B-1:0]         size, moved_amount;
    wire [HEAP_BITS-1:0] moved_heap, listed_heap;

    nimhdl_referee #(
        .B(B), .N(N), .HEAP_BITS(HEAP_BITS), .PASSES(PASSES), .MISERE(MISERE), .WARY(WARY),
        .POSITION(POSITION)
    ) referee (
        .clk(clk),
        .draft_valid(number_valid), .draft_size(number[B-1:0]), .draft_count(count),
        .set_amount(granted || number_valid && !count[0]),
        .new_amount(granted ? marked : number[B-1:0]),
        .set_heap(granted || parsed),
        .new_heap(granted ? chosen_heap : number[HEAP_BITS-1:0]),
        .start(requested), .request(request), .done(replied), .reply(reply),
        .amount(moved_amount), .heap(moved_heap), .you_win(you_win), .machine_wins(machine_wins),
        .view(busy || BUTTONS == 0 ? listed_heap : chosen_heap), .size(size),
        .tok_row(tok_row), .tok_sep(tok_sep),
        // A core with no initial values may say anything until it has been reset.
        .move_valid(move_valid && !reset), .move_found(move_found),
        .move_astray(move_astray), .move_heap(move_heap), .move_size(move_size)
    );
    assign tok_reset = reset;
    assign tok_data  = size;

    // With no buttons nothing reads the panel, and synthesis removes it.
    nimhdl_panel #(.B(B), .N(N), .HEAP_BITS(HEAP_BITS)) panel (
        .clk(clk), .tick(tick),
        .button_next(button_next), .button_take(button_take),
        .button_done(button_done), .button_new(button_new),
        .heap(chosen_heap), .size(size), .marked(marked), .left(stones_left),
        .asking(asking), .request(asked), .granted(granted),
        .busy(busy), .replied(replied), .reply(reply), .moved_heap(moved_heap),
        .over(you_win || machine_wins)
    );

    // Output.

    wire       reply_valid;
    wire [6:0] reply_character;

    nimhdl_printer #(.B(B), .N(N), .HEAP_BITS(HEAP_BITS), .MISERE(MISERE)) printer (
        .clk(clk), .start(replied), .reply(reply), .done(printed),
        .moved_amount(moved_amount), .moved_heap(moved_heap),
        .you_win(you_win), .machine_wins(machine_wins), .view(listed_heap), .size(size),
        .valid(reply_valid), .character(reply_character), .ready(tx_ready)
    );
    nimhdl_transmitter transmitter (
        .clock(clk), .valid(reply_valid || echo_valid),
        .data({1'b0, busy ? reply_character : echo}), .ready(tx_ready), .line(tx)
    );
endmodule

`default_nettype wire

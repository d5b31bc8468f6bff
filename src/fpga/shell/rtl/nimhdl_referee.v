// Holds the position and applies the rules. It has no strategy: after every move it streams the
// position to the core, which says whether any stone is left and, on the machine's turn, what to
// play. The core's move must be as legal as the user's.
//
// nimhdl's tests prove it against sim/formal/referee.v.

`default_nettype none

module nimhdl_referee #(
    parameter B         = 8,
    parameter N         = 16,
    parameter HEAP_BITS = 4,
    parameter PASSES    = 1,
    parameter MISERE    = 0,
    parameter WARY      = 0,  // 1 for a core that may break the rules, and then forfeits
    parameter [N*B-1:0] POSITION = 1  // built in; heap 0 is in the low bits
) (
    input  wire                  clk,

    // The numbers of a line, as they are read: a position for NEW.
    input  wire                  draft_valid,
    input  wire [B-1:0]          draft_size,
    input  wire [HEAP_BITS:0]    draft_count,

    // The move for TAKE; either half may be set at any time before the request.
    input  wire                  set_amount,
    input  wire [B-1:0]          new_amount,
    input  wire                  set_heap,
    input  wire [HEAP_BITS-1:0]  new_heap,

    input  wire                  start,
    input  wire [3:0]            request,
    output reg                   done = 1'b0,
    output reg  [3:0]            reply,
    output reg  [B-1:0]          amount,       // with MOVED: the machine's move
    output reg  [HEAP_BITS-1:0]  heap,
    output wire                  you_win,
    output wire                  machine_wins,

    // Between requests, anyone may look at a heap. Its size comes a clock later.
    input  wire [HEAP_BITS-1:0]  view,
    output reg  [B-1:0]          size,

    output wire                  tok_row,      // tok_data is `size`
    output wire                  tok_sep,
    input  wire                  move_valid,
    input  wire                  move_found,
    input  wire                  move_astray,  // its heap does not exist
    input  wire [HEAP_BITS-1:0]  move_heap,
    input  wire [B-1:0]          move_size
);
    `include "nimhdl_codes.vh"

    localparam [2:0] IDLE = 0, COPY = 1, APPLY = 2, ROWS = 3, SEPARATE = 4, LISTEN = 5, MEASURE = 6;
    localparam [1:0] LIVE = 0, DRAFT = 1, BUILT_IN = 2;
    localparam integer LAST = N - 1;

    reg [2:0]           state = IDLE;
    reg                 fetched;          // `size` is the heap that this state asked for
    reg [HEAP_BITS-1:0] scan = 0;         // every walk over the heaps leaves it at 0
    reg                 restarting;
    reg                 second_pass = 1'b0;
    reg                 started = 1'b0;
    reg                 over = 1'b0;
    reg                 machine_moved;    // the last move was the machine's

    assign you_win      = over && machine_moved == MISERE[0];
    assign machine_wins = over && machine_moved != MISERE[0];

    // The RAM holds three positions. A typed one is a draft until its whole line is accepted, so
    // a refused `new` changes nothing.
    (* ram_style = "block" *)
    reg [B-1:0] heaps [0:(3 << HEAP_BITS) - 1];
    integer i;
    initial for (i = 0; i < N; i = i + 1) heaps[(2 << HEAP_BITS) + i] = POSITION[i * B +: B];

    wire                 walking   = state == COPY || state == ROWS;
    wire                 last_heap = scan == LAST[HEAP_BITS-1:0];
    wire [HEAP_BITS-1:0] at        = state == IDLE ? view : walking ? scan : heap;
    wire [1:0]           source    = state != COPY ? LIVE : restarting ? BUILT_IN : DRAFT;

    // One subtractor has three jobs. COPY subtracts 0, and APPLY the stones taken. In MEASURE,
    // `amount` is the size that the core wants to leave, so `rest` is how many stones it takes.
    wire [B:0] rest     = {1'b0, size} - {1'b0, amount};
    wire       legal    = amount != 0 && !rest[B];
    wire       left_out = state == COPY && !restarting && {1'b0, scan} >= draft_count;

    always @(posedge clk) begin
        if (draft_valid)
            heaps[{DRAFT, draft_count[HEAP_BITS-1:0]}] <= draft_size;
        else if (fetched && (state == COPY || state == APPLY && legal))
            heaps[{LIVE, at}] <= left_out ? 0 : rest[B-1:0];
        size <= heaps[{source, at}];
    end

    assign tok_row = state == ROWS && fetched;
    assign tok_sep = state == SEPARATE;

    // A wary referee does not trust the core. It sees for itself whether stones are left, and
    // gives up on an answer 65 clocks after the last separator.
    reg       has_stones;
    reg [6:0] waited;
    always @(posedge clk) begin
        if (tok_row) has_stones <= size != 0 || has_stones && scan != 0;
        waited <= state == LISTEN ? waited + 1'b1 : 7'd0;
    end

    wire may_answer = state == LISTEN || state == SEPARATE && (PASSES == 1 || second_pass);
    wire answered   = WARY != 0 ? may_answer && (move_valid || waited[6]) : move_valid;
    wire goes_on    = WARY != 0 ? has_stones : move_found;

    task finish(input [3:0] code);
        begin
            state <= IDLE;
            done  <= 1'b1;
            reply <= code;
        end
    endtask

    task forfeit(input [3:0] code);
        begin
            over          <= 1'b1;
            started       <= 1'b1;
            machine_moved <= MISERE[0];  // so that you win
            finish(code);
        end
    endtask

    always @(posedge clk) begin
        done    <= 1'b0;
        fetched <= !fetched && (walking || state == APPLY || state == MEASURE);
        if (set_amount) amount <= new_amount;
        if (set_heap) heap <= new_heap;
        if (walking && fetched) scan <= last_heap ? 0 : scan + 1'b1;

        case (state)
            IDLE: if (start) begin
                restarting <= request == RESTART;
                reply      <= SHOW;
                case (request)
                    NEW, RESTART: begin
                        amount <= 0;
                        state  <= COPY;
                    end
                    TAKE:    if (over) finish(GAME_OVER); else state <= APPLY;
                    GO:      if (started) finish(LATE_GO); else state <= ROWS;
                    default: finish(request);
                endcase
            end
            COPY: if (fetched && last_heap) begin
                started <= 1'b0;
                over    <= 1'b0;
                finish(SHOW);
            end
            APPLY: if (fetched) begin
                started <= started || legal;
                if (legal) state <= ROWS; else finish(rest[B] ? TOO_FEW : NOTHING);
                if (WARY != 0 && !legal && reply == MOVED) forfeit(FOUL);
            end
            ROWS: if (fetched && last_heap) state <= SEPARATE;
            SEPARATE: begin
                second_pass <= PASSES == 2 && !second_pass;
                state       <= PASSES == 2 && !second_pass ? ROWS : LISTEN;
            end
            MEASURE: if (fetched) begin
                amount <= rest[B-1:0];
                state  <= APPLY;
            end
            default: ;  // LISTEN, for as long as the core's latency
        endcase

        if (answered) begin
            over          <= !goes_on;
            machine_moved <= reply == MOVED;
            if (goes_on && reply != MOVED) begin
                heap   <= move_heap;
                amount <= move_size;
                reply  <= MOVED;
                state  <= MEASURE;
                if (WARY != 0 && move_astray) forfeit(FOUL);
                if (WARY != 0 && !(move_valid && move_found)) forfeit(SILENCE);
            end else begin
                finish(reply);
            end
        end
    end
endmodule

`default_nettype wire

// Types the replies. They are texts in block RAM, 32 bytes each, in which a byte with its top bit
// set is an instruction. A text runs on into the next one unless it jumps or stops.

`default_nettype none

module nimhdl_printer #(
    parameter B         = 8,
    parameter N         = 16,
    parameter HEAP_BITS = 4,
    parameter MISERE    = 0
) (
    input  wire                 clk,
    input  wire                 start,
    input  wire [3:0]           reply,
    output wire                 done,

    input  wire [B-1:0]         moved_amount,
    input  wire [HEAP_BITS-1:0] moved_heap,
    input  wire                 you_win,
    input  wire                 machine_wins,
    output reg  [HEAP_BITS-1:0] view = 0,
    input  wire [B-1:0]         size,

    output wire                 valid,
    output wire [6:0]           character,
    input  wire                 ready
);
    `include "nimhdl_codes.vh"

    // The texts from 16 up are reached by jumps. VERDICT picks PROMPT or one of the next two.
    localparam [4:0] COMMANDS = 16, EACH_HEAP = 26, PROMPT = 28, YOU_WIN = 29, I_WIN = 30;
    localparam [4:0] WHY_NO_HEAP = 25, WHY_TOO_FEW = 27, WHY_NOTHING = 31;

    localparam [2:0] JUMP    = 3'b100;       // with a text's number
    localparam [7:0] AMOUNT  = 8'b101_00001;
    localparam [7:0] HEAP    = 8'b101_00010;
    localparam [7:0] SIZE    = 8'b101_00000;
    localparam [7:0] VERDICT = 8'b110_00000;  // after the last heap; before it, the text repeats
    localparam [7:0] STOP    = 8'b111_00000;

    localparam [15:0] NL    = 16'h0d0a;
    localparam [71:0] ERROR = {NL, "error: "};

    // A short text is padded with zeros, which are skipped.
    /* verilator lint_off WIDTH */
    function [8*32-1:0] text(input [4:0] number);
        case (number)
            MOVED:        text = {NL, "i take ", AMOUNT, " from ", HEAP, JUMP, 1'b0, SHOW};
            SHOW:         text = {NL, "heaps", JUMP, EACH_HEAP};
            EACH_HEAP:    text = {" ", SIZE, VERDICT};
            YOU_WIN:      text = {NL, "you win", JUMP, PROMPT};
            I_WIN:        text = {NL, "i win", JUMP, PROMPT};
            PROMPT:       text = {NL, "> ", STOP};

            UNKNOWN:      text = {ERROR, "unknown command, try ?", JUMP, PROMPT};
            TOO_LARGE:    text = {ERROR, "number too large", JUMP, PROMPT};
            TOO_MANY:     text = {ERROR, "too many heaps", JUMP, PROMPT};
            NO_STONES:    text = {ERROR, "no stones", JUMP, PROMPT};
            TOO_LONG:     text = {ERROR, "line too long", JUMP, PROMPT};
            LOST:         text = {ERROR, "lost input", JUMP, PROMPT};
            LATE_GO:      text = {ERROR, "go must come first", JUMP, PROMPT};
            GAME_OVER:    text = {ERROR, "game over, try new", JUMP, PROMPT};
            FOUL:         text = {ERROR, "core moves illegally", JUMP, PROMPT};
            SILENCE:      text = {ERROR, "core gives no move", JUMP, PROMPT};

            NO_HEAP:      text = {ERROR, "illegal move: ", JUMP, WHY_NO_HEAP};
            TOO_FEW:      text = {ERROR, "illegal move: ", JUMP, WHY_TOO_FEW};
            NOTHING:      text = {ERROR, "illegal move: ", JUMP, WHY_NOTHING};
            WHY_NO_HEAP:  text = {"no such heap", JUMP, PROMPT};
            WHY_TOO_FEW:  text = {"too few stones", JUMP, PROMPT};
            WHY_NOTHING:  text = {"take at least one stone", JUMP, PROMPT};

            HELP:         text = {JUMP, COMMANDS};
            COMMANDS:     text = {NL, "new 3 4 6      "};
            COMMANDS + 1: text = "a new game; n 3 4 6, or just n";
            COMMANDS + 2: text = {NL, "take 2 from 1  "};
            COMMANDS + 3: text = "2 stones from heap 1; t 2 1";
            COMMANDS + 4: text = {NL, "go             "};
            COMMANDS + 5: text = "the machine starts; g";
            COMMANDS + 6: text = {NL, "enter          "};
            COMMANDS + 7: text = "the position, from heap 0";
            COMMANDS + 8: text = {NL, "the last stone ", MISERE ? "loses" : "wins", JUMP, PROMPT};
            default:      text = 0;
        endcase
    endfunction
    /* verilator lint_on WIDTH */

    (* ram_style = "block" *)
    reg [7:0] rom [0:32*32-1];
    genvar t;
    generate for (t = 0; t < 32; t = t + 1) begin : fill
        localparam [8*32-1:0] TEXT = text(t);
        integer i;
        initial for (i = 0; i < 32; i = i + 1) rom[32 * t + i] = TEXT[8 * (31 - i) +: 8];
    end endgenerate

    localparam integer LAST        = N - 1;
    localparam integer NUMBER_BITS = B > HEAP_BITS ? B : HEAP_BITS;

    reg       printing = 1'b0;
    reg [9:0] address;  // {text, byte}
    reg [7:0] code;
    reg       fetched;  // `code` is the byte at `address`

    wire       in_number, digit_valid;
    wire [3:0] digit;
    wire       step = printing && fetched && !in_number && ready;

    reg [NUMBER_BITS-1:0] value;
    always @* begin
        value = 0;
        if (code[1]) value[HEAP_BITS-1:0] = moved_heap;
        else         value[B-1:0]         = code[0] ? moved_amount : size;
    end

    nimhdl_decimal #(.BITS(NUMBER_BITS)) decimal (
        .clk(clk), .start(step && code[7:5] == SIZE[7:5]), .value(value), .busy(in_number),
        .digit_valid(digit_valid), .digit(digit), .digit_ready(ready)
    );

    assign valid     = digit_valid || step && !code[7] && code != 8'd0;
    assign character = in_number ? {3'b011, digit} : code[6:0];
    assign done      = step && code[7:5] == STOP[7:5];

    wire last_heap = view == LAST[HEAP_BITS-1:0];

    always @(posedge clk) begin
        code    <= rom[address];
        fetched <= printing && !step;
        if (start) begin
            printing <= 1'b1;
            address  <= {1'b0, reply, 5'd0};
        end else if (step) begin
            printing <= !done;
            case (code[7:5])
                JUMP: address <= {code[4:0], 5'd0};
                VERDICT[7:5]: begin
                    view    <= last_heap ? 0 : view + 1'b1;
                    address <= {last_heap ? {PROMPT[4:2], machine_wins, you_win} : EACH_HEAP, 5'd0};
                end
                default: address <= address + 10'd1;
            endcase
        end
    end
endmodule

`default_nettype wire

// Reads a finished line, one character every two clocks, and stops at the first fault.
//
//     new NUMBER...  |  take NUMBER [from] [heap] NUMBER [?]  |  go  |  help  |  ?  |  nothing
//
// A word may be cut short, but not misspelt: "no" must not start a new game.

`default_nettype none

module nimhdl_parser #(
    parameter B           = 8,
    parameter N           = 16,
    parameter NUMBER_BITS = 8,   // holds a heap's size or its number
    parameter COUNT_BITS  = 5,   // holds N, and 2
    parameter LINE_BITS   = 7
) (
    input  wire                   clk,
    input  wire                   start,

    output reg  [LINE_BITS-1:0]   column,
    input  wire [6:0]             character,

    output wire                   number_valid,  // one clock per number
    output reg  [NUMBER_BITS-1:0] number,        // held until the next number
    output reg  [COUNT_BITS-1:0]  count,         // how many numbers came before it

    output reg                    done = 1'b0,
    output reg  [3:0]             request
);
    `include "nimhdl_codes.vh"

    // Each word is padded to four letters. After the fourth, `place` wraps to 0.
    localparam [8*24-1:0] WORDS = "new takego  helpfromheap";
    localparam [2:0] WORD_NEW = 0, WORD_TAKE = 1, WORD_GO = 2, WORD_HELP = 3;
    localparam [2:0] WORD_FROM = 4, WORD_HEAP = 5;

    reg       reading = 1'b0;
    reg       fetched;       // `character` is the one at `column`
    reg       in_word;
    reg [2:0] word;
    reg [1:0] place;         // of the word's next letter
    reg       in_number;
    reg       any_stones;

    wire [7:0] ascii    = {1'b0, character};
    wire [4:0] letter   = character[4:0];  // in either case
    wire [4:0] expected = WORDS[8 * (23 - {word, place}) +: 5];

    wire is_end    = character[6:5] == 2'b00;
    wire has_move  = request == TAKE && count[1];
    wire is_gap    = ascii == " " || ascii == "," || ascii == "?" && has_move;
    wire is_digit  = character[6:4] == 3'b011 && character[3:0] <= 4'd9;
    wire is_letter = character[6] && letter != 5'd0;

    function starts(input [2:0] candidate, input [4:0] first);
        starts = first == WORDS[8 * (23 - 4 * candidate) +: 5];
    endfunction

    wire [NUMBER_BITS+3:0] longer = {1'b0, number, 3'b0} + {3'b0, number, 1'b0}
                                  + {{NUMBER_BITS{1'b0}}, character[3:0]};
    wire is_heap_number = request == TAKE && count[0];
    wire overflows      = |(is_heap_number ? longer >> NUMBER_BITS : longer >> B);

    wire step = reading && fetched;
    assign number_valid = step && in_number && !is_digit;

    task finish(input [3:0] code);
        begin
            reading <= 1'b0;
            done    <= 1'b1;
            request <= code;
        end
    endtask

    task begin_word(input [2:0] which, input [3:0] command);
        begin
            in_word <= 1'b1;
            word    <= which;
            place   <= 2'd1;
            request <= command;
        end
    endtask

    always @(posedge clk) begin
        done    <= 1'b0;
        fetched <= !step;

        // A character that ends or begins a number is read twice.
        if (number_valid) begin
            in_number <= 1'b0;
            count     <= count + 1'b1;
        end else if (step && is_digit && !in_number) begin
            in_number <= 1'b1;
            number    <= 0;
            if (request != NEW && !(request == TAKE && !count[1])) finish(UNKNOWN);
            else if (request == NEW && count == N[COUNT_BITS-1:0]) finish(TOO_MANY);
        end else if (step) begin
            column  <= column + 1'b1;
            in_word <= 1'b0;

            if (is_digit) begin
                number <= longer[NUMBER_BITS-1:0];
                if (character[3:0] != 4'd0) any_stones <= 1'b1;
                if (overflows) finish(is_heap_number ? NO_HEAP : TOO_LARGE);
            end else if (is_end) begin
                if (request == TAKE && !count[1])       finish(UNKNOWN);
                else if (request == NEW && count == 0)  finish(RESTART);
                else if (request == NEW && !any_stones) finish(NO_STONES);
                else                                    finish(request);
            end else if (is_letter && in_word) begin
                in_word <= 1'b1;
                place   <= place + 2'd1;
                if (place == 2'd0 || letter != expected) finish(UNKNOWN);
            end else if (is_letter && request == SHOW) begin
                if (starts(WORD_NEW, letter))       begin_word(WORD_NEW, NEW);
                else if (starts(WORD_TAKE, letter)) begin_word(WORD_TAKE, TAKE);
                else if (starts(WORD_GO, letter))   begin_word(WORD_GO, GO);
                else if (starts(WORD_HELP, letter)) begin_word(WORD_HELP, HELP);
                else                                finish(UNKNOWN);
            end else if (is_letter && is_heap_number && starts(WORD_FROM, letter)) begin
                begin_word(WORD_FROM, TAKE);
            end else if (is_letter && is_heap_number && starts(WORD_HEAP, letter)) begin
                begin_word(WORD_HEAP, TAKE);
            end else if (ascii == "?" && request == SHOW) begin
                request <= HELP;
            end else if (!is_gap) begin
                finish(UNKNOWN);
            end
        end

        if (start) begin
            reading    <= 1'b1;
            fetched    <= 1'b0;
            column     <= 0;
            request    <= SHOW;
            count      <= 0;
            in_word    <= 1'b0;
            in_number  <= 1'b0;
            any_stones <= 1'b0;
        end
    end
endmodule

`default_nettype wire

// What the referee must do, for any lines typed, any buttons pressed and any core that keeps its
// own proved properties. `referee.ys` prepares the proof, and src/fpga/shell/tests.rs runs it.
//
// The design is nimhdl_shell with its real referee, panel and parser. Its UART, FIFO, editor,
// debouncers and printer are cut out, so their outputs are free but for `assumed`. A request is
// what the parser or the panel says it is: whether the parser reads the text rightly is not proved.
//
// Only one heap is followed, the watched one. It is chosen freely at power-up, so the proof holds
// for every heap. Each *_ok output must be high on every clock.
`default_nettype none

module referee_properties #(
    parameter B       = 2,
    parameter N       = 2,
    parameter PASSES  = 1,
    parameter MISERE  = 0,
    parameter WARY    = 0,  // 1 assumes nothing about the core
    parameter BUTTONS = 1,
    parameter LATENCY = 65, // the core's longest; a wary referee gives up after 65 clocks
    parameter H       = N > 1 ? $clog2(N) : 1
) (
    input  wire         clk,
    // The core's outputs.
    input  wire         move_valid,
    input  wire         move_found,
    input  wire         move_astray,  // the core's heap number, at its full width, is N or more
    input  wire [H-1:0] move_heap,
    input  wire [B-1:0] move_size,
    // Properties.
    output wire         stream_ok,    // the core is sent whole passes of the true position
    output wire         moves_ok,     // only a legal move is played
    output wire         position_ok,  // nothing else changes the position that is shown
    output wire         reply_ok,     // the reply says what happened
    output wire         winner_ok,    // the right player is named, once the game is over
    output wire         answered_ok,  // each request is answered once, and in time
    output wire         invariant,    // true too, and makes the properties inductive
    // Covers: each must be reachable, or the proof could be vacuous.
    output wire         saw_typed_game,
    output wire         saw_typed_move,
    output wire         saw_button_move,
    output wire         saw_refusal,
    output wire         saw_you_win,
    output wire         saw_machine_win,
    output wire         saw_forfeit,  // only if WARY
    // A run counts only while this is high.
    output wire         assumed
);
  `include "nimhdl_codes.vh"

  // The built-in position: heap i has 5i + 3 stones, cut to B bits.
  function [N*B-1:0] built_in(input unused);
    integer i;
    for (i = 0; i < N; i = i + 1) built_in[i*B+:B] = 5 * i + 3;
  endfunction

  reg [H-1:0] watched;
  always @(posedge clk) watched <= watched;

  wire tok_row, tok_sep, tok_reset, you_win, machine_wins;
  wire at_gap, key_valid, entered, too_long, lost, number_valid, parsed, granted;
  wire was_reset, busy, replied, printed;
  wire [3:0] typed, pressed, reply;
  wire [H:0] count;
  wire [H-1:0] chosen_heap, moved_heap, view;
  wire [B-1:0] tok_data, marked, moved_amount, shown_size;
  wire [(B > H ? B : H)-1:0] number;
  // Only the invariant reads these.
  wire requested, reading, in_number, fetched, restarting;
  wire its_started, its_second_pass, its_has_stones;
  wire [2:0] state;
  wire [3:0] its_request;
  wire [6:0] its_waited;
  wire [H-1:0] scan, at;
  wire [B-1:0] live, draft, changes;

  nimhdl_shell #(
      .B(B), .N(N), .HEAP_BITS(H), .TICK_BITS(5), .PASSES(PASSES), .MISERE(MISERE), .WARY(WARY),
      .BUTTONS(BUTTONS), .POSITION(built_in(0))
  ) shell (
      .clk(clk), .chosen_heap(chosen_heap), .you_win(you_win), .machine_wins(machine_wins),
      .tok_row(tok_row), .tok_sep(tok_sep), .tok_reset(tok_reset), .tok_data(tok_data),
      .move_valid(move_valid), .move_found(move_found), .move_astray(move_astray),
      .move_heap(move_heap), .move_size(move_size),
      // referee.ys makes a port of every wire inside the shell.
      .at_gap(at_gap), .key_valid(key_valid), .entered(entered), .too_long(too_long), .lost(lost),
      .number_valid(number_valid), .number(number), .count(count), .parsed(parsed), .typed(typed),
      .granted(granted), .asked(pressed), .marked(marked), .was_reset(was_reset), .busy(busy),
      .replied(replied), .reply(reply), .moved_heap(moved_heap), .moved_amount(moved_amount),
      .printed(printed), .\referee.view (view), .size(shown_size), .\referee.heaps.watched (watched),

      .requested(requested), .request(its_request), .\parser.reading (reading),
      .\parser.in_number (in_number), .\referee.state (state), .\referee.fetched (fetched),
      .\referee.scan (scan), .\referee.at (at), .\referee.restarting (restarting),
      .\referee.started (its_started), .\referee.second_pass (its_second_pass),
      .\referee.has_stones (its_has_stones), .\referee.waited (its_waited),
      .\referee.heaps.live (live), .\referee.heaps.draft (draft),
      .\referee.heaps.changes (changes)
  );

  // ---- The last request, and the game as it was before it ----

  wire boots    = was_reset && !tok_reset;
  wire overlong = entered && too_long;
  wire asks     = boots || overlong || lost || parsed || granted;
  wire no_heap  = typed == TAKE && number >= N;
  wire [3:0] asked = boots ? RESTART : overlong ? TOO_LONG : lost ? LOST
                   : granted ? pressed : no_heap ? NO_HEAP : typed;

  reg [B-1:0] first_number, watched_number;  // of the line being read
  always @(posedge clk) if (number_valid) begin
    if (count == 0) first_number <= number;
    if (count == watched) watched_number <= number;
  end
  wire [B-1:0] typed_size    = watched < count ? watched_number : 0;
  wire [B-1:0] built_in_size = 5 * watched + 3;

  reg         pending = 0, printing = 0, by_buttons;
  reg [ 15:0] age;               // of a pending request, in clocks
  reg [  3:0] request = SHOW;
  reg [B-1:0] stones, new_size;  // for TAKE; for NEW and RESTART
  reg [H-1:0] heap;
  reg [B-1:0] old_size;
  reg         was_started = 0, was_over = 0, you_had_won = 0;
  wire [B-1:0] size;             // the same four, after the request
  wire         started, over, you_won;

  always @(posedge clk) begin
    pending  <= asks || pending && !replied;
    printing <= replied || printing && !printed;
    age      <= asks ? 0 : age + 1;
    if (asks) begin
      {request, by_buttons} <= {asked, granted};
      stones   <= granted ? marked : first_number;
      heap     <= granted ? chosen_heap : number;
      new_size <= asked == RESTART ? built_in_size : typed_size;
      {old_size, was_started, was_over, you_had_won} <= {size, started, over, you_won};
    end
  end

  // ---- The streams to the core: one after your move, and one after the machine's ----

  reg [H:0] rows = 0;
  reg       second_pass = 0, has_stones, owed = 0;
  reg [6:0] waited;       // since the last separator
  reg [1:0] streams = 0;  // answered, for this request

  wire last_sep = tok_sep && (PASSES == 1 || second_pass);
  wire due      = last_sep || owed;
  wire times_out = owed && waited == LATENCY;
  wire answers  = due && move_valid || times_out;

  reg         core_silent, core_astray;  // its answer to the first stream
  reg [H-1:0] core_heap;
  reg [B-1:0] core_size;

  always @(posedge clk) begin
    if (tok_row) {rows, has_stones} <= {rows + 1'b1, tok_data != 0 || rows != 0 && has_stones};
    if (tok_sep) {rows, second_pass} <= !last_sep;
    owed    <= due && !answers;
    waited  <= tok_sep ? 1 : waited + 1;
    streams <= asks ? 0 : streams + answers;
    if (answers && streams == 0) begin
      core_silent <= !(move_valid && move_found);
      {core_astray, core_heap, core_size} <= {move_astray, move_heap, move_size};
    end
  end

  // ---- The rules ----

  wire is_new = request == NEW || request == RESTART;
  wire too_few = heap == watched && stones > old_size;
  wire allowed = request == GO ? !was_started
               : request == TAKE && !was_over && stones != 0 && heap < N && !too_few;
  wire [B-1:0] after_you = request == TAKE && heap == watched ? old_size - stones : old_size;

  wire core_legal = !core_silent && !core_astray && core_heap < N
                 && (core_heap != watched || core_size < after_you);
  wire [B-1:0] after_core = core_heap == watched ? core_size : after_you;

  wire played   = streams != 0;
  wire moved    = streams == 2;
  wire rejected = streams == 1 && has_stones;  // it was the core's turn, and it has not moved
  wire forfeits = WARY && rejected;

  assign size    = is_new ? new_size : moved ? after_core : played ? after_you : old_size;
  assign started = !is_new && (was_started || played && request == TAKE || moved || forfeits);
  assign over    = played ? !has_stones || forfeits : !is_new && was_over;
  assign you_won = over && (played ? forfeits || moved == MISERE : you_had_won);

  // ---- Assumptions ----

  // A generated core strobes once per stream, and gives a legal move if there are stones. That is
  // `strobes_ok`, `found_ok` and `legal_ok` of properties.v, which need only `stream_ok` from here.
  wire [B-1:0] sent_size = streams == 0 ? after_you : after_core;
  wire legal_move = !move_astray && (move_heap != watched || move_size < sent_size);
  wire core_keeps_rules = tok_reset || (move_valid
      ? due && move_found == has_stones && (!move_found || legal_move) : !times_out);

  assign assumed = watched < N
      && (WARY || core_keeps_rules)
      && (move_astray || move_heap < N)                           // nimhdl_top
      && !(at_gap && key_valid)                    // a FIFO at its gap is empty
      && (!entered || key_valid && !busy)   // the editor heeds `hold`
      && (!printed || printing);                           // the printer ends what it began

  // ---- Properties ----

  localparam STREAM_CLOCKS = PASSES * (2 * N + 1) + LATENCY;
  localparam DEADLINE      = 2 * STREAM_CLOCKS + 7;

  wire settled = !pending || replied;
  wire replies = replied || printing;
  wire sends   = tok_row || tok_sep;
  reg  viewed = 0;
  always @(posedge clk) viewed <= settled && !was_reset && view == watched;

  assign stream_ok = !(sends && (tok_reset || owed || settled)) && !(tok_row && tok_sep)
      && (!tok_row || rows < N && (rows != watched || tok_data == sent_size))
      && (!tok_sep || rows == N)
      && (!settled || rows == 0 && !second_pass && !owed);

  assign moves_ok = !sends || allowed && (streams == 0 || streams == 1 && core_legal);

  assign position_ok = !(viewed && settled) || shown_size == size;

  // Only the watched heap's size is known, so a move on another heap may be refused or played.
  assign reply_ok = !replies || (
        moved           ? reply == MOVED && moved_heap == core_heap && core_heap < N
                          && (core_heap != watched || moved_amount == after_you - core_size)
      : rejected        ? (!core_legal || core_heap != watched)
                          && (WARY ? reply == (core_silent ? SILENCE : FOUL) : reply != MOVED)
      : played || is_new ? reply == SHOW
      : request == GO   ? reply == LATE_GO && was_started
      : request != TAKE ? reply == request && reply != MOVED
      : was_over        ? reply == GAME_OVER
      : stones == 0     ? reply == NOTHING
      :                   reply == TOO_FEW && (too_few || heap != watched));

  assign winner_ok = !settled || {you_win, machine_wins} == {you_won, over && !you_won};

  assign answered_ok = !(asks && (pending || printing)) && (!replied || pending)
      && (!pending || age <= DEADLINE);

  // ---- Covers ----

  wire both_moved = replies && request == TAKE && heap == watched && moved;
  assign saw_typed_game  = viewed && settled && request == NEW && size != built_in_size
                        && watched == N - 1;
  assign saw_typed_move  = both_moved && !by_buttons;
  assign saw_button_move = both_moved && by_buttons;
  assign saw_refusal     = replies && reply == TOO_FEW && too_few;
  assign saw_you_win     = replies && you_win && !forfeits;
  assign saw_machine_win = replies && machine_wins;
  assign saw_forfeit     = replies && forfeits && reply == FOUL && core_heap == watched;

  `include "referee_invariant.vh"
endmodule

`default_nettype wire

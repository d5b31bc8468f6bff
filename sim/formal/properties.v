// What a Nim core must do, stated on its ports alone. Plain Verilog-2005.
//
// Each *_ok output is a property: it must be high on every clock, whatever the
// tokens and the three free constants are. Nothing is assumed about the stream.
// A token that leaves the protocol excuses the core until the next reset.
//
// The move depends on the nim-sum, which one pass learns only at its end. So
// the sum is guessed, and a move is checked when the guess was right. A proof
// covers every guess, hence every move, and needs no copy of the board.
`default_nettype none

module nim_properties #(
    parameter B       = 8,   // bits per heap
    parameter N       = 16,  // heaps
    parameter MOVES   = 1,   // 0 for summary: no move, and a pass has any length
    parameter DIFFS   = 0,   // 1 for replay and summary: the core reports diff
    parameter REPLAY  = 0,   // 1 when the rows are sent twice
    parameter MISERE  = 0,   // 1 when whoever takes the last stone loses
    parameter LATENCY = 0,   // clocks from a separator to its outputs
    parameter WAITS   = 0,   // 1 when the sender waits for the answer instead
    parameter UNRESET = 0,   // 1 when the core owes nothing before its first reset
    // 1 holds a second pass to the rows of the first. 0 asks only for the same
    // nim-sum: a stronger claim, which saves N * B flip-flops here.
    parameter RECALL  = REPLAY,
    parameter R       = $clog2(N + 1)
) (
    input  wire         clk,
    // Free constants: any value, the same on every clock.
    input  wire [B-1:0] guess,      // the nim-sum whose moves are checked
    input  wire [R-1:0] watched,    // the heap whose moves are followed up
    input  wire         scrambled,  // the core's registers start with any contents
    // The core's ports. Tie those that it lacks to zero.
    input  wire         tok_row,
    input  wire         tok_sep,
    input  wire         tok_reset,
    input  wire [B-1:0] tok_data,
    input  wire         sum_valid,
    input  wire [B-1:0] sum,
    input  wire         diff_known,
    input  wire [B-1:0] diff,
    input  wire         move_valid,
    input  wire         move_found,
    input  wire [R-1:0] move_heap,
    input  wire [B-1:0] move_size,
    // Properties.
    output wire         strobes_ok,  // the strobes come exactly when they should
    output wire         sum_ok,      // sum is the nim-sum of the pass
    output wire         diff_ok,     // diff is its XOR with the sum before it
    output wire         found_ok,    // there is no move exactly when every heap is empty
    output wire         move_ok,     // the move is the specified one
    output wire         legal_ok,    // it makes an existing heap smaller
    output wire         wins_ok,     // it leaves a lost position whenever one can be left
    output wire         recovering,  // the core was scrambled, or the protocol was left
    // Covers: cases that must be reachable, or a proof would say nothing.
    output wire         saw_sum,
    output wire         saw_diff,
    output wire         saw_winning_move,
    output wire         saw_fallback_move,
    output wire         saw_empty_board,
    output wire         saw_recovery
);
  // ---- The stream so far ----

  reg         replaying = 0;  // in the second pass
  reg [R-1:0] rows      = 0;  // rows in this pass
  reg [B-1:0] nim_sum   = 0;  // their XOR
  reg         has_last  = 0;  // a sum has been reported since the reset
  reg [B-1:0] last_sum  = 0;

  // With WAITS, a pass lasts from its separator until each strobe has come, or
  // for 64 clocks. Without, it ends with its separator.
  reg [6:0] waited     = 0;  // clocks since that separator; 0 when none is open
  reg       sum_given  = 0;
  reg       move_given = 0;
  reg       muted      = 0;  // there has been no separator since a reset

  wire waiting   = WAITS && waited != 0;
  wire owes_sum  = (tok_sep || waiting) && !replaying && !(WAITS && sum_given);
  wire owes_move = (tok_sep || waiting) && MOVES && replaying == REPLAY && !(WAITS && move_given);
  wire ends_sum  = owes_sum && (!WAITS || sum_valid || waited == 64);
  wire ends_move = owes_move && (!WAITS || move_valid || waited == 64);
  wire goes_on   = WAITS && (owes_sum && !ends_sum || owes_move && !ends_move);
  wire ends_pass = (tok_sep || waiting) && !goes_on;

  always @(posedge clk) begin
    muted <= WAITS && (tok_reset || muted && !tok_sep);
    if (tok_reset || !goes_on) {waited, sum_given, move_given} <= 0;
    else {waited, sum_given, move_given} <= {waited + 1'b1, sum_given || ends_sum, move_given || ends_move};
  end

  always @(posedge clk)
    if (tok_reset) begin
      {replaying, rows, nim_sum, has_last, last_sum} <= 0;
    end else if (ends_pass) begin
      {rows, nim_sum} <= 0;
      replaying <= REPLAY && !replaying;
      if (!replaying) {has_last, last_sum} <= {1'b1, nim_sum};
    end else if (tok_row) begin
      rows    <= rows + 1'b1;
      nim_sum <= nim_sum ^ tok_data;
    end

  // ---- The protocol: N rows per pass, and the same rows in a second pass ----

  wire same_row;
  generate
    if (RECALL) begin : recall
      reg [N*B-1:0] recent = 0;  // the last N rows, the oldest on top
      always @(posedge clk) if (tok_row) recent <= recent << B | tok_data;
      assign same_row = tok_data == recent[N*B-1-:B];
    end else begin : forget
      assign same_row = 1;
    end
  endgenerate

  wire row_allowed = rows < N && (!replaying || same_row);
  wire sep_allowed = rows == N && (!replaying || nim_sum == last_sum);
  wire misplaced   = MOVES && (tok_row && !row_allowed || tok_sep && !sep_allowed);
  wire strays      = !tok_reset && (misplaced || waiting && (tok_row || tok_sep));

  reg was_reset = 0, astray = 0, ever_astray = 0;
  always @(posedge clk) begin
    was_reset   <= was_reset || tok_reset;
    astray      <= !tok_reset && (astray || strays);
    ever_astray <= ever_astray || astray || strays;  // with astray, for induction's sake
  end

  wire starts_ready = !scrambled && !UNRESET;
  wire in_step      = !astray && (was_reset || starts_ready);  // the core is held to the rules
  assign recovering = scrambled || ever_astray;

  // ---- The specified move ----

  wire [B-1:0] target = REPLAY ? last_sum : guess;

  reg         has_winner   = 0;  // the first heap that the target makes smaller
  reg [R-1:0] winner_heap  = 0;
  reg [B-1:0] winner       = 0;
  reg         has_stones   = 0;  // the first heap that is not empty
  reg [R-1:0] first_heap   = 0;
  reg [B-1:0] first        = 0;
  reg [  1:0] big_heaps    = 0;  // heaps above one stone: none, one, or 2 for more
  reg [B-1:0] watched_size = 0;

  always @(posedge clk)
    if (tok_reset || ends_pass) begin
      {has_winner, winner_heap, winner, has_stones, first_heap, first} <= 0;
      {big_heaps, watched_size} <= 0;
    end else if (tok_row) begin
      if (!has_winner && (tok_data ^ target) < tok_data)
        {has_winner, winner_heap, winner} <= {1'b1, rows, tok_data};
      if (!has_stones && tok_data != 0)
        {has_stones, first_heap, first} <= {1'b1, rows, tok_data};
      if (tok_data > 1 && big_heaps < 2) big_heaps <= big_heaps + 1'b1;
      if (rows == watched) watched_size <= tok_data;
    end

  wire [R-1:0] best_heap   = has_winner ? winner_heap : first_heap;
  wire [B-1:0] normal_size = has_winner ? winner ^ target : first - 1'b1;
  wire [B-1:0] best_size   = normal_size ^ (MISERE && big_heaps == 1);

  // ---- What is due on the outputs: the facts of this clock, LATENCY clocks later ----

  // A first reset silences a pipeline LATENCY clocks later. A separator that
  // comes with a reset may or may not strobe. With WAITS, the strobes mean
  // nothing from a reset to the next separator.
  wire flushes    = LATENCY > 0 && tok_reset && !astray;
  wire is_free    = WAITS ? tok_reset || muted && !tok_sep : tok_reset && tok_sep;
  wire is_binding = (in_step || flushes) && !strays && !is_free;

  localparam FACTS = 8 + 4 * B + R;
  wire [FACTS-1:0] facts = {
    is_binding,
    ends_sum, nim_sum, has_last, last_sum,
    ends_move, target == nim_sum, has_stones, best_heap, best_size, big_heaps, watched_size
  };

  wire [FACTS-1:0] due;
  generate
    if (LATENCY == 0) begin : at_once
      assign due = facts;
    end else begin : delayed
      reg [LATENCY*FACTS-1:0] line = 0;
      reg [LATENCY-1:0] filled = 0;
      always @(posedge clk) begin
        line   <= line << FACTS | facts;
        filled <= filled << 1 | 1'b1;
      end
      // Until the first clock's facts arrive, a core that starts ready is quiet.
      wire [FACTS-1:0] quiet = {starts_ready, {FACTS - 1{1'b0}}};
      assign due = filled[LATENCY-1] ? line[LATENCY*FACTS-1-:FACTS] : quiet;
    end
  endgenerate

  wire         binding, due_sum_valid, due_diff_known, due_move_valid, guessed, due_move_found;
  wire [B-1:0] due_sum, due_last_sum, due_move_size, old_size;
  wire [R-1:0] due_move_heap;
  wire [  1:0] old_big_heaps;
  assign {
    binding,
    due_sum_valid, due_sum, due_diff_known, due_last_sum,
    due_move_valid, guessed, due_move_found, due_move_heap, due_move_size, old_big_heaps, old_size
  } = due;
  wire [B-1:0] due_diff = due_sum ^ due_last_sum;

  // ---- The position before and after the core's own move on the watched heap ----

  function lost(input some_big_heap, input [B-1:0] total);
    lost = total == (MISERE && !some_big_heap);
  endfunction

  wire other_big_heap = old_big_heaps > (old_size > 1);
  wire was_lost       = lost(old_big_heaps != 0, due_sum);
  wire leaves_lost    = lost(other_big_heap || move_size > 1, due_sum ^ old_size ^ move_size);

  // ---- Properties ----

  // A missing strobe breaks just one property. So a value counts only under its
  // strobe, and not once one has been missed: it may then be an earlier answer.
  reg sum_missed = 0, move_missed = 0;
  always @(posedge clk) begin
    sum_missed  <= !tok_reset && (sum_missed || binding && due_sum_valid && !sum_valid);
    move_missed <= !tok_reset && (move_missed || binding && due_move_valid && !move_valid);
  end

  wire sums     = binding && due_sum_valid && sum_valid && !sum_missed;
  wire decides  = binding && due_move_valid && move_valid && !move_missed && guessed;
  wire moves    = decides && due_move_found && move_found;
  wire followed = moves && move_heap == watched;

  assign strobes_ok = !binding || {sum_valid, move_valid} == {due_sum_valid, due_move_valid};
  assign sum_ok     = !sums || sum == due_sum;
  assign diff_ok    = !(sums && DIFFS) || diff_known == due_diff_known && (!diff_known || diff == due_diff);
  assign found_ok   = !decides || move_found == due_move_found;
  assign move_ok    = !moves || {move_heap, move_size} == {due_move_heap, due_move_size};
  assign legal_ok   = !followed || move_heap < N && move_size < old_size;
  assign wins_ok    = !followed || was_lost || leaves_lost;

  // ---- Covers ----

  assign saw_sum           = sums && sum != 0;
  assign saw_diff          = sums && diff_known && diff != 0;
  assign saw_winning_move  = followed && due_sum != 0;
  assign saw_fallback_move = followed && due_sum == 0;
  assign saw_empty_board   = decides && !move_found;
  assign saw_recovery      = recovering && (MOVES ? decides : sums);
endmodule

`default_nettype wire

// For any core: the running values of nim_properties, in the forms in which a
// core is likely to keep them.
module nim_hint #(
    parameter B = 8, N = 16, REPLAY = 0, WAITS = 0, R = $clog2(N + 1),
    parameter CASES = 12, GROUPS = 3 * CASES, WIDTH = 11 + 13 * B + 8 * R
) (
    input  wire                    replaying, waiting, has_last, has_winner, has_stones,
    input  wire [           B-1:0] nim_sum, last_sum, target, winner, first, watched_size,
    input  wire [           R-1:0] rows, winner_heap, first_heap, watched,
    input  wire [             1:0] big_heaps,
    output wire [      GROUPS-1:0] when,
    output wire [GROUPS*WIDTH-1:0] holds,
    output wire [            16:0] lemmas
);
  // Ones from the target's top bit downwards, and that bit alone.
  function [B-1:0] smear(input [B-1:0] v);
    integer k;
    for (k = 0; k < B; k = k + 1) smear[k] = |(v >> k);
  endfunction
  wire [B-1:0] smeared = smear(target);
  wire [B-1:0] top_bit = smeared & ~(smeared >> 1);

  // A core that knows the target needs to keep only one heap.
  wire         falls_back  = target == 0;
  wire         has_choice  = falls_back ? has_stones : has_winner;
  wire [R-1:0] choice_heap = falls_back ? first_heap : winner_heap;
  wire [B-1:0] choice      = falls_back ? first : winner;

  // A counter may wrap once the board is full, and a bit may flip with every row.
  wire [CASES-1:0] cases = {
    has_choice, !has_choice, has_winner, !has_winner, has_stones, !has_stones,
    has_stones && !has_winner, has_last, rows < N, rows[0], !rows[0], 1'b1
  };
  wire [WIDTH-1:0] values = {
    replaying, has_last, has_winner, has_stones, has_choice, falls_back,
    big_heaps, big_heaps != 0, rows == N, nim_sum == 0,
    nim_sum, last_sum, nim_sum ^ last_sum, smeared, top_bit, top_bit | {B{falls_back}},
    nim_sum & ~smear(nim_sum >> 1),
    winner, winner ^ target, first, first - 1'b1, choice, falls_back ? first - 1'b1 : winner ^ target,
    rows, rows - 1'b1, rows + 1'b1,
    winner_heap, first_heap, choice_heap, choice_heap + 1'b1, choice_heap - 1'b1
  };
  // A register may mean one thing in each pass, or before and after the separator.
  wire is_late = REPLAY ? replaying : waiting, early = (REPLAY || WAITS) && !is_late;
  assign when  = {cases & {CASES{is_late}}, cases & {CASES{early}}, cases};
  assign holds = {GROUPS{values}};

  assign lemmas = {
    !replaying || REPLAY && has_last,
    rows <= N,
    has_winner || {winner_heap, winner} == 0,
    has_stones || {first_heap, first} == 0,
    has_stones || {has_winner, nim_sum, big_heaps} == 0,
    !has_winner || (winner ^ target) < winner,
    !has_winner || winner_heap < rows,
    !has_winner || first_heap <= winner_heap,
    !has_stones || first != 0,
    !has_stones || first_heap < rows,
    // A bit of the sum comes from some heap, so a winning move exists.
    has_winner || (nim_sum ^ target) >= nim_sum,
    !has_winner || winner_heap != watched || winner == watched_size,
    !has_stones || first_heap != watched || first == watched_size,
    // A lone big heap gives the sum all its upper bits.
    big_heaps != 3,
    big_heaps != 0 || (nim_sum | winner | first) <= 1,
    big_heaps != 1 || nim_sum > 1,
    big_heaps != 1 || winner <= 1 || winner >> 1 == nim_sum >> 1
  };
endmodule

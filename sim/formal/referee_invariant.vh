// The inductive invariant of referee.v: what each register of the shell holds in each state. It is
// proved along with the properties, so a mistake here can only make the proof fail.

localparam [2:0] IDLE = 0, COPY = 1, APPLY = 2, ROWS = 3, SEPARATE = 4, LISTEN = 5, MEASURE = 6;

// A request passes through these stages one at a time.
wire [2:0] stages = was_reset + reading + parsed + pending + printing;
wire shell_holds = stages == busy && chosen_heap < N
    && (!tok_reset || was_reset)
    && (!was_reset || streams == 0 && !viewed)
    && (!requested || pending && !replied && age == 0 && its_request == request)
    && (state != IDLE) == (pending && !requested && !replied);

wire parser_holds = !(reading || parsed) || typed != MOVED
    && count <= (typed == NEW ? N : typed == TAKE ? 2 : reading ? 0 : count)
    && (!(reading && in_number) || typed == NEW && count < N || typed == TAKE && count < 2)
    && (!(parsed && typed == TAKE) || count == 2)
    && (typed != TAKE || count == 0 || moved_amount == first_number)
    && (count <= watched || draft == watched_number);

wire streaming = state == ROWS || state == SEPARATE || state == LISTEN;
wire stream_holds = state <= MEASURE && streams <= 2 && scan < N
    && (scan == 0 || state == COPY || state == ROWS)
    && rows == (state == ROWS ? scan : state == SEPARATE ? N : 0)
    && second_pass == its_second_pass
    && (!second_pass || PASSES == 2 && (state == ROWS || state == SEPARATE))
    && owed == (state == LISTEN) && (state != SEPARATE || its_waited == 0)
    && (!owed || waited == its_waited + 1 && waited <= LATENCY)
    && (!streaming || state == ROWS && scan == 0 || has_stones == its_has_stones);

// The latest that each state can be reached.
wire [15:0] stream_began = streams == 0 ? 3 : 3 + STREAM_CLOCKS + 4;
wire [15:0] pass_began   = stream_began + (second_pass ? 2 * N + 1 : 0);
wire [15:0] latest =
      state == COPY     ? 1 + {scan, fetched}
    : state == ROWS     ? pass_began + {scan, fetched}
    : state == SEPARATE ? pass_began + 2 * N
    : state == LISTEN   ? stream_began + PASSES * (2 * N + 1) - 1 + waited
    : state == MEASURE  ? stream_began - 4 + fetched
    :                     stream_began - 2 + fetched;

// What the referee has done so far of the request, by its state.
wire has_new_game = request == RESTART ? new_size == built_in_size
                                       : new_size == (watched < count ? draft : 0);
wire has_your_move = moved_amount == stones && moved_heap == heap && heap < N;
wire is_untouched  = live == old_size && its_started == was_started
                  && {you_win, machine_wins} == {you_had_won, was_over && !you_had_won};
wire you_have_moved = allowed && live == after_you
                   && its_started == (was_started || request == TAKE);
wire core_has_answered = streams == 1 && reply == MOVED && moved_heap == core_heap && core_heap < N
                      && !core_silent && !core_astray;
wire awaits_core_move = you_have_moved && core_has_answered && has_stones
                     && !you_win && !machine_wins && (WARY || core_legal);
wire has_core_amount = core_heap != watched || moved_amount == after_you - core_size;
wire [B-1:0] fetched_word = state == COPY ? (request == RESTART ? built_in_size : draft) : live;

wire referee_holds =
      requested ? streams == 0 && request != MOVED && (is_new ? has_new_game : is_untouched)
                  && (request != TAKE || has_your_move)
    : state == IDLE ? its_started == started && (was_reset || live == size)
    : state == COPY ? streams == 0 && is_new && has_new_game && moved_amount == 0
                      && restarting == (request == RESTART)
                      && (scan <= watched || live == new_size)
    : state == MEASURE ? awaits_core_move && moved_amount == core_size
    : state == APPLY && streams != 0 ? awaits_core_move && has_core_amount
    : state == APPLY ? request == TAKE && !was_over && reply == SHOW && has_your_move
                       && is_untouched
    : streams == 0 ? you_have_moved && reply == SHOW
    : allowed && core_has_answered && core_legal && has_core_amount && live == after_core
      && its_started;

assign invariant = shell_holds && parser_holds && stream_holds && referee_holds
    && (was_over || !you_had_won) && changes == 0
    && (state == IDLE || age <= latest)
    && (!fetched || state == IDLE || state == SEPARATE || state == LISTEN
        || at != watched || shown_size == fetched_word);

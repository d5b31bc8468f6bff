// The codes of requests and replies. A request that the referee does not act on, such as HELP or a
// parser's error, becomes its own reply. The printer uses a reply's code as the number of its text.

/* verilator lint_off UNUSEDPARAM */
localparam [3:0] SHOW      = 4'd0;
localparam [3:0] HELP      = 4'd1;
localparam [3:0] NEW       = 4'd2;   // the drafted position
localparam [3:0] RESTART   = 4'd3;   // the built-in position
localparam [3:0] TAKE      = 4'd4;
localparam [3:0] GO        = 4'd5;
localparam [3:0] MOVED     = 4'd6;   // the machine has moved

localparam [3:0] UNKNOWN   = 4'd7;
localparam [3:0] TOO_LARGE = 4'd8;
localparam [3:0] TOO_MANY  = 4'd9;
localparam [3:0] NO_STONES = 4'd10;
localparam [3:0] TOO_LONG  = 4'd11;
localparam [3:0] LOST      = 4'd12;
localparam [3:0] NO_HEAP   = 4'd13;
localparam [3:0] LATE_GO   = 4'd14;
localparam [3:0] GAME_OVER = 4'd15;

// These replies reuse the codes of the four requests that never become replies.
localparam [3:0] TOO_FEW   = TAKE;
localparam [3:0] NOTHING   = GO;
localparam [3:0] FOUL      = NEW;      // the core has moved illegally
localparam [3:0] SILENCE   = RESTART;  // the core has not moved
/* verilator lint_on UNUSEDPARAM */

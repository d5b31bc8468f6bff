import Nimhdl.Circuit

/-! # A subset of Verilog, and the circuit that a module in it stands for

The parser has already replaced each localparam and each function call by its definition. Widths
must match exactly, so Verilog's rules for widening an expression never apply. -/

namespace Nimhdl.Verilog

/-- The value of each parameter and loop variable. -/
abbrev Env := String → Nat

def Env.bind (env : Env) (name : String) (value : Nat) : Env :=
  fun other => if other = name then value else env other

/-- A number that is known before the first clock. -/
inductive Num
  | literal (value : Nat)
  | named (name : String)
  | add (a b : Num) | sub (a b : Num) | mul (a b : Num) | div (a b : Num) | mod (a b : Num)
  | clog2 (a : Num)
  /-- `a < b ? yes : no` -/
  | ifLess (a b yes no : Num)
  deriving DecidableEq

instance (n : Nat) : OfNat Num n := ⟨.literal n⟩

def Num.eval (env : Env) : Num → Nat
  | literal value => value
  | named name => env name
  | add a b => a.eval env + b.eval env
  | sub a b => a.eval env - b.eval env
  | mul a b => a.eval env * b.eval env
  | div a b => a.eval env / b.eval env
  | mod a b => a.eval env % b.eval env
  | clog2 a => if a.eval env ≤ 1 then 0 else (a.eval env - 1).log2 + 1
  | ifLess a b yes no => if a.eval env < b.eval env then yes.eval env else no.eval env

/-- Verilog's signed 32-bit arithmetic agrees with `eval`. -/
def Num.valid (env : Env) (n : Num) : Bool :=
  n.eval env < 2 ^ 31 && match n with
  | literal _ | named _ => true
  | add a b | mul a b => a.valid env && b.valid env
  | sub a b => a.valid env && b.valid env && b.eval env ≤ a.eval env
  | div a b | mod a b => a.valid env && b.valid env && 0 < b.eval env
  | clog2 a => a.valid env
  | ifLess a b yes no =>
    a.valid env && b.valid env && if a.eval env < b.eval env then yes.valid env else no.valid env

/-- A vector of bits. -/
inductive Word
  /-- A port, wire or register. -/
  | signal (name : String) (copy width : Num)
  | number (value width : Num)
  /-- `a[low+:width]` -/
  | slice (a : Word) (low width : Num)
  /-- `{high, low}` -/
  | concat (high low : Word)
  /-- `{count{a}}` -/
  | replicate (count : Num) (a : Word)
  | not (a : Word) | and (a b : Word) | or (a b : Word) | xor (a b : Word)
  /-- `|a` -/
  | any (a : Word)
  | equal (a b : Word)
  | ite (condition yes no : Word)
  | shiftLeft (a : Word) (amount : Num) | shiftRight (a : Word) (amount : Num)
  /-- `a`, where the text declares it to have this width. -/
  | sized (width : Num) (a : Word)
  /-- A function's `for (k = 0; k < count; k = k + 1) f[k] = a;` -/
  | bitByBit (k : String) (count : Num) (a : Word)
  /-- A function's `f = 0; for (k = 0; k < count; k = k + 1) f = f | a;` -/
  | union (k : String) (count width : Num) (a : Word)
  deriving DecidableEq

def Word.width (env : Env) : Word → Nat
  | signal _ _ w | number _ w | slice _ _ w | sized w _ | bitByBit _ w _ | union _ _ w _ =>
    w.eval env
  | concat high low => high.width env + low.width env
  | replicate count a => count.eval env * a.width env
  | not a | and a _ | or a _ | xor a _ | ite _ a _ | shiftLeft a _ | shiftRight a _ => a.width env
  | any _ | equal _ _ => 1

/-- Bit `j` of a word, for `j` below its width. -/
def Word.bit (env : Env) (j : Nat) : Word → Formula Bit
  | signal name copy _ => .var ⟨name, copy.eval env, j⟩
  | number value _ => .const ((value.eval env).testBit j)
  | slice a low _ => a.bit env (low.eval env + j)
  | concat high low => if j < low.width env then low.bit env j else high.bit env (j - low.width env)
  | replicate _ a => a.bit env (j % a.width env)
  | not a => .not (a.bit env j)
  | and a b => .and (a.bit env j) (b.bit env j)
  | or a b => .or (a.bit env j) (b.bit env j)
  | xor a b => .xor (a.bit env j) (b.bit env j)
  | any a => .any (a.width env) fun i => a.bit env i
  | equal a b => .not (.any (a.width env) fun i => .xor (a.bit env i) (b.bit env i))
  | ite condition yes no => .ite (condition.bit env 0) (yes.bit env j) (no.bit env j)
  | shiftLeft a n => if n.eval env ≤ j then a.bit env (j - n.eval env) else .const false
  | shiftRight a n =>
    if j + n.eval env < a.width env then a.bit env (j + n.eval env) else .const false
  | sized _ a => a.bit env j
  | bitByBit k _ a => a.bit (env.bind k j) 0
  | union k count _ a => .any (count.eval env) fun i => a.bit (env.bind k i) j

/-- Widths match and are not zero, and selects are in range. -/
def Word.valid (env : Env) (word : Word) : Bool :=
  0 < word.width env && match word with
  | signal _ _ w => w.valid env
  | number value w => value.valid env && w.valid env
  | slice a low w =>
    a.valid env && low.valid env && w.valid env && low.eval env + w.eval env ≤ a.width env
  | concat a b => a.valid env && b.valid env
  | not a | any a => a.valid env
  | and a b | or a b | xor a b | equal a b =>
    a.valid env && b.valid env && a.width env = b.width env
  | ite c a b =>
    c.valid env && a.valid env && b.valid env && c.width env = 1 && a.width env = b.width env
  | replicate n a | shiftLeft a n | shiftRight a n => a.valid env && n.valid env
  | sized w a => a.valid env && w.valid env && a.width env = w.eval env
  | bitByBit k count a => count.valid env && (List.range (count.eval env)).all fun i =>
    a.valid (env.bind k i) && a.width (env.bind k i) = 1
  | union k count w a => count.valid env && w.valid env &&
    (List.range (count.eval env)).all fun i =>
      a.valid (env.bind k i) && a.width (env.bind k i) = w.eval env

/-- What can be assigned to: `name[low+:width]`, of a signal that is `whole` bits wide. -/
structure Place where
  name : String
  (copy whole low width : Num)
  deriving DecidableEq

def Place.word (p : Place) : Word := .slice (.signal p.name p.copy p.whole) p.low p.width

def Place.bit (env : Env) (j : Nat) (p : Place) : Bit :=
  ⟨p.name, p.copy.eval env, p.low.eval env + j⟩

inductive Action
  /-- `assign place = value;` -/
  | assign
  /-- `always @(posedge clk) place <= value;` -/
  | update
  /-- `initial place = 0;` -/
  | zero
  deriving DecidableEq

structure Statement where
  action : Action
  place : Place
  value : Word
  deriving DecidableEq

/-- An equation for each bit of the place. -/
def Statement.equations (env : Env) (s : Statement) : List (Bit × Formula Bit) :=
  (List.range (s.place.width.eval env)).map fun j => (s.place.bit env j, s.value.bit env j)

def Statement.valid (env : Env) (s : Statement) : Bool :=
  s.place.word.valid env && s.value.valid env && s.value.width env = s.place.width.eval env

inductive Item
  | single (statement : Statement)
  /-- `for (i = start; i < stop; i = i + 1) begin body end` -/
  | loop (i : String) (start stop : Num) (body : List Statement)
  deriving DecidableEq

/-- Its statements, once for each turn of a loop. -/
def Item.unroll (env : Env) : Item → List (Env × Statement)
  | single statement => [(env, statement)]
  | loop i start stop body =>
    (List.range' (start.eval env) (stop.eval env - start.eval env)).flatMap fun turn =>
      body.map (env.bind i turn, ·)

def Item.valid (env : Env) (item : Item) : Bool :=
  (item.unroll env).all (fun (env, statement) => statement.valid env) && match item with
  | single _ => true
  | loop _ start stop _ => start.valid env && stop.valid env

structure Module where
  name : String
  /-- Each parameter, and its default. -/
  parameters : List (String × Nat)
  ports : List (Direction × String × Num)
  items : List Item
  deriving DecidableEq

namespace Module
variable (m : Module)

/-- The parameters of an instance that sets some of them. -/
def env (settings : List (String × Nat)) : Env :=
  fun name => ((settings ++ m.parameters).lookup name).getD 0

def valid (env : Env) : Bool :=
  m.ports.all (fun (_, _, width) => width.valid env) && m.items.all (·.valid env)

def equations (env : Env) (action : Action) : List (Bit × Formula Bit) :=
  (m.items.flatMap (·.unroll env)).flatMap fun (env, statement) =>
    if statement.action = action then statement.equations env else []

def circuit (env : Env) : Circuit where
  ports := m.ports.map fun (direction, name, width) => ⟨direction, name, width.eval env⟩
  wires := m.equations env .assign
  registers := m.equations env .update
  zeroed := (m.equations env .zero).map (·.1)

end Module

end Nimhdl.Verilog

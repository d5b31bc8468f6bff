import Nimhdl.Nim
import Nimhdl.Circuit

/-! # What a core must do on its ports

The theorem about a core is `Implements` and `WinsEveryGame`, at the end of this file. -/

namespace Nimhdl

inductive Variant | boardstore | replay | summary | witness
  deriving DecidableEq

structure Core where
  variant : Variant
  rules : Rules
  /-- B: the bits in a heap. -/
  bits : Nat
  /-- N: the heaps in a position. A pass of summary has any length. -/
  heaps : Nat
  /-- The clocks from a token to its answer. -/
  latency : Nat
  /-- Whether it powers up as after a reset. -/
  powersUpReady : Bool

/-! ## The ports -/

inductive Token | idle | row (heap : Nat) | sep | reset | resetAndSep | rowAndSep

/-- The outputs of one clock. Each is `none` unless its strobe is high. -/
structure Answer where
  sum : Option Nat := none
  diff : Option Nat := none
  /-- `some none` says that there is no move. -/
  move : Option (Option Move) := none
  deriving DecidableEq

/-- No strobe is high. -/
def Answer.silence : Answer := {}

namespace Core
variable (core : Core)

abbrev HasMove : Prop := core.variant ≠ .summary
abbrev HasDiff : Prop := core.variant = .replay ∨ core.variant = .summary
def heapNumberBits : Nat := core.heaps.log2 + 1

def inputs : List Port :=
  [⟨.input, "clk", 1⟩, ⟨.input, "tok_row", 1⟩, ⟨.input, "tok_sep", 1⟩, ⟨.input, "tok_reset", 1⟩,
    ⟨.input, "tok_data", core.bits⟩]

def outputs : List Port :=
  [⟨.output, "sum_valid", 1⟩, ⟨.output, "sum", core.bits⟩]
  ++ (if core.HasDiff then [⟨.output, "diff_known", 1⟩, ⟨.output, "diff", core.bits⟩] else [])
  ++ if core.HasMove then
      [⟨.output, "move_valid", 1⟩, ⟨.output, "move_found", 1⟩,
        ⟨.output, "move_heap", core.heapNumberBits⟩, ⟨.output, "move_size", core.bits⟩]
    else []

/-- The token on the inputs. Only a row reads `tok_data`. -/
def token (v : Values) : Token :=
  match v.high "tok_reset", v.high "tok_sep", v.high "tok_row" with
  | true, true, _ => .resetAndSep
  | true, false, _ => .reset
  | false, true, true => .rowAndSep
  | false, true, false => .sep
  | false, false, true => .row (v.number "tok_data" core.bits)
  | false, false, false => .idle

/-- The answer on the outputs. -/
def answer (v : Values) : Answer where
  sum := if v.high "sum_valid" then some (v.number "sum" core.bits) else none
  diff :=
    if core.HasDiff ∧ v.high "sum_valid" ∧ v.high "diff_known" then some (v.number "diff" core.bits)
    else none
  move :=
    let move := ⟨v.number "move_heap" core.heapNumberBits, v.number "move_size" core.bits⟩
    let found := if v.high "move_found" then some move else none
    if core.HasMove ∧ v.high "move_valid" then some found else none

end Core

/-! ## The protocol -/

/-- How far a protocol stream has come since its last reset. -/
structure Progress where
  /-- The rows of this pass. -/
  rows : Position := []
  /-- During replay's second pass, the rows of the first. -/
  firstPass : Option Position := none
  lastSum : Option Nat := none

namespace Core
variable (core : Core)

/-- A pass has N rows, and a second pass has those of the first. -/
abbrev TakesRow (p : Progress) (x : Nat) : Prop :=
  core.HasMove → p.rows.length < core.heaps ∧ ∀ first ∈ p.firstPass, first[p.rows.length]? = some x

abbrev TakesSep (p : Progress) : Prop := core.HasMove → p.rows.length = core.heaps

/-- What a separator leads to, and the answer to it. -/
def endPass (p : Progress) : Progress × Answer :=
  let sum := nimSum p.rows
  let diff := p.lastSum.map (sum ^^^ ·)
  let move := some (bestMove core.rules p.rows)
  match core.variant, p.firstPass with
  | .boardstore, _ | .witness, _ => ({}, { sum, move })
  | .summary, _ => ({ lastSum := sum }, { sum, diff })
  | .replay, none => ({ firstPass := p.rows, lastSum := sum }, { sum, diff })
  | .replay, some _ => ({ lastSum := p.lastSum }, { move })

/-- What a token leads to, and the answer to it. The progress is `none` before the first reset, and
from a token that leaves the protocol to the next reset. The answer is `none` where none is owed. -/
def react : Option Progress → Token → Option Progress × Option Answer
  | p, .reset => (some {}, if p.isSome ∨ 0 < core.latency then some .silence else none)
  | _, .resetAndSep => (some {}, none)
  | some p, .idle => (some p, some .silence)
  | some p, .row x =>
    if core.TakesRow p x then (some { p with rows := p.rows ++ [x] }, some .silence)
    else (none, none)
  | some p, .sep => if core.TakesSep p then (core.endPass p).map some some else (none, none)
  | none, _ | _, .rowAndSep => (none, none)

/-- The progress before clock `t` of a run. -/
def progress (start : Option Progress) (run : Nat → Values) : (t : Nat) → Option Progress
  | 0 => start
  | t + 1 => (core.react (progress start run t) (core.token (run t))).1

/-- Every answer that is owed comes, `latency` clocks after its token. -/
def Obeys (start : Option Progress) (run : Nat → Values) : Prop :=
  ∀ t owed, (core.react (core.progress start run t) (core.token (run t))).2 = some owed →
    core.answer (run (t + core.latency)) = owed

/-- Clock `t` of the run has the separator that asks for the move at position `P`. -/
def Asks (run : Nat → Values) (t : Nat) (P : Position) : Prop :=
  ∃ p, core.progress none run t = some p ∧ p.rows = P ∧ core.token (run t) = .sep ∧
    (core.variant = .replay → p.firstPass.isSome)

end Core

/-! ## The claims -/

structure Implements (circuit : Circuit) (core : Core) : Prop where
  ports : core.inputs ++ core.outputs ⊆ circuit.ports
  /-- Any register contents and any inputs give a run, so the claims below are not vacuous. -/
  runs : ∀ (contents : Values) (inputs : Nat → Values), ∃ run, circuit.Run run ∧
    (∀ reg ∈ circuit.registers, run 0 reg.1 = contents reg.1) ∧
    ∀ t bit, bit.name ∈ core.inputs.map (·.name) → run t bit = inputs t bit
  /-- Whatever the registers held, it obeys from the first reset on. -/
  afterReset : ∀ run, circuit.Run run → core.Obeys none run
  /-- From power-up it needs no reset, and is silent until the first answer is due. -/
  fromPowerUp : core.powersUpReady → ∀ run, circuit.Run run → circuit.PoweredUp (run 0) →
    core.Obeys (some {}) run ∧ ∀ t < core.latency, core.answer (run t) = .silence

/-- The circuit can be asked about `P`, and whenever it is, it answers with the move `m`. -/
def Plays (circuit : Circuit) (core : Core) (P : Position) (m : Move) : Prop :=
  (∃ run t, circuit.Run run ∧ core.Asks run t P) ∧
  ∀ run t, circuit.Run run → core.Asks run t P →
    (core.answer (run (t + core.latency))).move = some (some m)

/-- From every position of N heaps of B bits that can be won at all, the circuit's moves win. -/
def WinsEveryGame (circuit : Circuit) (core : Core) : Prop :=
  ∀ P : Position, P.length = core.heaps → (∀ x ∈ P, x < 2 ^ core.bits) →
    Winnable core.rules P → Wins core.rules (Plays circuit core) P

end Nimhdl

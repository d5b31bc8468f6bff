/-! # Circuits: equations between bits, and the runs that satisfy them -/

namespace Nimhdl

/-- A Boolean formula whose variables are of type `α`. -/
inductive Formula (α : Type)
  | const (value : Bool)
  | var (x : α)
  | not (f : Formula α)
  | and (f g : Formula α)
  | or (f g : Formula α)
  | xor (f g : Formula α)
  | ite (condition yes no : Formula α)

namespace Formula
variable {α : Type}

def eval (value : α → Bool) : Formula α → Bool
  | const b => b
  | var x => value x
  | not f => !f.eval value
  | and f g => f.eval value && g.eval value
  | or f g => f.eval value || g.eval value
  | xor f g => f.eval value ^^ g.eval value
  | ite condition yes no => if condition.eval value then yes.eval value else no.eval value

/-- `f 0 ∨ … ∨ f (n - 1)` -/
def any (n : Nat) (f : Nat → Formula α) : Formula α :=
  match n with
  | 0 => const false
  | n + 1 => or (any n f) (f n)

/-- `f 0 ∧ … ∧ f (n - 1)` -/
def all (n : Nat) (f : Nat → Formula α) : Formula α := not (any n fun k => not (f k))

end Formula

/-- One bit of a port, wire or register. `copy` tells apart the turns of a generate loop. -/
structure Bit where
  name : String
  copy : Nat := 0
  index : Nat := 0
  deriving DecidableEq, Hashable

/-- What every bit holds on one clock, just before the rising edge. -/
abbrev Values := Bit → Bool

abbrev Values.high (values : Values) (name : String) : Bool := values { name }

/-- The number on the low `width` bits of a signal. -/
def Values.number (values : Values) (name : String) : (width : Nat) → Nat
  | 0 => 0
  | index + 1 => 2 ^ index * (values { name, index }).toNat + values.number name index

inductive Direction | input | output
  deriving DecidableEq

structure Port where
  direction : Direction
  name : String
  width : Nat
  deriving DecidableEq

structure Circuit where
  ports : List Port
  /-- Each wire, and what it equals. -/
  wires : List (Bit × Formula Bit)
  /-- Each register, and what it takes at the rising edge. -/
  registers : List (Bit × Formula Bit)
  /-- The registers that power up as zero. -/
  zeroed : List Bit

/-- `run t` is what the circuit holds on clock `t`. The inputs may be anything, and so may the
registers on clock 0. -/
structure Circuit.Run (circuit : Circuit) (run : Nat → Values) : Prop where
  wires : ∀ t, ∀ wire ∈ circuit.wires, run t wire.1 = wire.2.eval (run t)
  registers : ∀ t, ∀ reg ∈ circuit.registers, run (t + 1) reg.1 = reg.2.eval (run t)

def Circuit.PoweredUp (circuit : Circuit) (values : Values) : Prop :=
  ∀ bit ∈ circuit.zeroed, values bit = false

end Nimhdl

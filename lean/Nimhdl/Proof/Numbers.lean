import Nimhdl.Proof.Bits
import Nimhdl.Proof.Strategy
import Nimhdl.Specification

/-! # The specification's arithmetic, bit by bit -/

namespace Nimhdl

/-- The unknowns of a claim about a stream. A claim must hold for all their values. -/
structure Scenario (core : Core) where
  /-- The registers' first contents. -/
  first : Values
  heap : Nat → Fin (2 ^ core.bits)
  lastSum : Fin (2 ^ core.bits)

def Scenario.of (core : Core) (first : Values) : Scenario core := ⟨first, fun _ => 0, 0⟩

def Scenario.position {core} (s : Scenario core) (n : Nat) : Position :=
  (List.range n).map (s.heap ·)

theorem Scenario.position_succ {core} (s : Scenario core) (n : Nat) :
    s.position (n + 1) = s.position n ++ [(s.heap n).val] := by
  simp [position, List.range_succ]

@[simp] theorem Scenario.length_position {core} (s : Scenario core) (n : Nat) :
    (s.position n).length = n := by
  simp [position]

/-- A number of B bits that depends on the scenario. -/
inductive Number
  | zero | one | heap (j : Nat) | lastSum
  /-- The nim-sum of the first `n` heaps. -/
  | total (n : Nat)
  /-- 1 where misère rules change the move. -/
  | flip
  | xor (a b : Number) | pred (a : Number)
  deriving DecidableEq, Hashable

namespace Number
variable {core : Core} {α : Type}

@[simp] def eval (s : Scenario core) : Number → Nat
  | zero => 0
  | one => 1
  | heap j => s.heap j
  | lastSum => s.lastSum
  | total n => nimSum (s.position n)
  | flip => if core.rules = .misere ∧ bigHeaps (s.position core.heaps) = 1 then 1 else 0
  | xor a b => a.eval s ^^^ b.eval s
  | pred a => a.eval s - 1

theorem eval_lt (wide : 0 < core.bits) (s : Scenario core) (n : Number) :
    n.eval s < 2 ^ core.bits := by
  have := Nat.one_lt_two_pow (Nat.ne_of_gt wide)
  induction n with
  | total n => exact nimSum_lt (by simp [Scenario.position])
  | xor a b left right => exact Nat.xor_lt_two_pow left right
  | _ => simp only [eval]; grind

variable (bit : Number → Nat → Formula α)

/-- Compares the low bits. -/
def less (a b : Number) : Nat → Formula α
  | 0 => .const false
  | k + 1 => .ite (.xor (bit a k) (bit b k)) (bit b k) (less a b k)

/-- Just `count` of the first heaps are big. -/
def bigCount (B : Nat) : (heaps count : Nat) → Formula α
  | 0, count => .const (count = 0)
  | n + 1, 0 => .and (bigCount B n 0) (.not (less bit one (heap n) B))
  | n + 1, count + 1 =>
    .ite (less bit one (heap n) B) (bigCount B n count) (bigCount B n (count + 1))

/-- Bit `k`, from the bits of simpler numbers. -/
def definition (core : Core) (k : Nat) : Number → Option (Formula α)
  | zero | total 0 => some (.const false)
  | one => some (.const (k = 0))
  | heap _ | lastSum => none
  | total (n + 1) => some (.xor (bit (total n) k) (bit (heap n) k))
  | flip =>
    some (.and (.const (k = 0 ∧ core.rules = .misere)) (bigCount bit core.bits core.heaps 1))
  | xor a b => some (.xor (bit a k) (bit b k))
  | pred a => some (.and (less bit zero a core.bits) (.xor (bit a k) (.not (less bit zero a k))))

variable {bit} {s : Scenario core} {value : α → Bool}
  (bits : ∀ n k, (bit n k).eval value = (n.eval s).testBit k)
include bits

theorem eval_less_mod (a b k) :
    (less bit a b k).eval value = decide (a.eval s % 2 ^ k < b.eval s % 2 ^ k) := by
  induction k with
  | zero => simp [less, Nat.mod_one]
  | succ k ih =>
    have := Nat.mod_lt (a.eval s) (Nat.two_pow_pos k)
    have := Nat.mod_lt (b.eval s) (Nat.two_pow_pos k)
    simp only [less, Formula.eval, bits, ih, mod_two_pow_succ]
    cases (a.eval s).testBit k <;> cases (b.eval s).testBit k <;> simp <;> omega

variable (wide : 0 < core.bits)
include wide

theorem eval_less (a b) : (less bit a b core.bits).eval value = decide (a.eval s < b.eval s) := by
  rw [eval_less_mod bits, Nat.mod_eq_of_lt (eval_lt wide ..), Nat.mod_eq_of_lt (eval_lt wide ..)]

theorem eval_bigCount (n count) :
    (bigCount bit core.bits n count).eval value = decide (bigHeaps (s.position n) = count) := by
  induction n generalizing count with
  | zero => simp [bigCount, bigHeaps, Scenario.position, eq_comm]
  | succ n ih =>
    have : bigHeaps (s.position (n + 1)) =
        bigHeaps (s.position n) + if 1 < (s.heap n).val then 1 else 0 := by
      simp [s.position_succ, bigHeaps, List.countP_cons]
    cases count <;> simp only [bigCount, Formula.eval, ih, eval_less bits wide, eval, this] <;>
      grind

theorem eval_definition {k n f} (h : definition bit core k n = some f) :
    f.eval value = (n.eval s).testBit k := by
  have one : Nat.testBit 1 k = decide (k = 0) := Nat.testBit_bool_toNat true k |>.trans (by simp)
  unfold definition at h
  split at h <;> cases h
  case h_9 a =>
    simp only [Formula.eval, eval_less bits wide, bits]
    by_cases positive : 0 < a.eval s
    · simp [testBit_pred positive, positive, eval_less_mod bits, Nat.pos_iff_ne_zero (n := _ % _)]
    · simp [show a.eval s = 0 by omega]
  case h_7 => simp only [Formula.eval, eval_bigCount bits wide, eval]; split <;> simp_all
  case h_2 => simp [Scenario.position]
  all_goals simp [bits, one, Scenario.position_succ]

end Number
end Nimhdl

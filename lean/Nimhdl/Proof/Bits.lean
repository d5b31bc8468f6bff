import Nimhdl.Circuit

/-! # Facts about formulas, and about numbers in binary -/

namespace Nimhdl

namespace Formula
variable {α β : Type} {value : α → Bool}

def bind (substitute : α → Formula β) : Formula α → Formula β
  | const b => const b
  | var x => substitute x
  | not f => not (f.bind substitute)
  | and f g => and (f.bind substitute) (g.bind substitute)
  | or f g => or (f.bind substitute) (g.bind substitute)
  | xor f g => xor (f.bind substitute) (g.bind substitute)
  | ite c f g => ite (c.bind substitute) (f.bind substitute) (g.bind substitute)

attribute [simp] eval

@[simp] theorem eval_bind {substitute : β → Formula α} (f : Formula β) :
    (f.bind substitute).eval value = f.eval fun x => (substitute x).eval value := by
  induction f <;> simp [bind, *]

theorem eval_any {n} {f : Nat → Formula α} :
    (any n f).eval value = true ↔ ∃ k < n, (f k).eval value = true := by
  induction n with
  | zero => simp [any]
  | succ n ih => simp [any, ih, Nat.exists_lt_succ_right]

theorem eval_any_eq {n} {f : Nat → Formula α} :
    (any n f).eval value = (List.range n).any fun k => (f k).eval value := by
  exact Bool.eq_iff_iff.mpr (by simp [eval_any])

theorem eval_all {n} {f : Nat → Formula α} :
    (all n f).eval value = true ↔ ∀ k < n, (f k).eval value = true := by
  simp only [all, eval, Bool.not_eq_true']
  rw [← Bool.not_eq_true, eval_any]
  simp

def every (fs : List (Formula α)) : Formula α := fs.foldr and (const true)

theorem eval_every {fs : List (Formula α)} :
    (every fs).eval value = true ↔ ∀ f ∈ fs, f.eval value = true := by
  induction fs <;> simp_all [every]

end Formula

theorem Values.number_lt (v : Values) (name : String) (width : Nat) :
    v.number name width < 2 ^ width := by
  induction width with
  | zero => simp [number]
  | succ width ih => rw [number]; cases v _ <;> simp <;> omega

theorem Values.number_congr {v w : Values} {name}
    (same : ∀ index, v { name, index } = w { name, index }) (width) :
    v.number name width = w.number name width := by
  induction width <;> simp [number, *]

theorem Values.testBit_number (v : Values) (name : String) (width index : Nat) :
    (v.number name width).testBit index = (index < width && v { name, index }) := by
  induction width with
  | zero => simp [number]
  | succ width ih =>
    rw [number, Nat.testBit_two_pow_mul_add _ (v.number_lt ..), ih, Nat.testBit_bool_toNat]
    grind

theorem Values.number_eq_iff {v : Values} {name width x} (bound : x < 2 ^ width) :
    v.number name width = x ↔ ∀ index < width, v { name, index } = x.testBit index := by
  refine ⟨fun h _ low => by simp [← h, testBit_number, low],
    fun h => Nat.eq_of_testBit_eq fun k => ?_⟩
  rw [testBit_number]
  by_cases low : k < width
  · simp [h, low]
  · simpa [low] using Nat.testBit_lt_two_pow
      (Nat.lt_of_lt_of_le bound (Nat.pow_le_pow_right (by decide) (Nat.le_of_not_lt low)))

theorem mod_two_pow_succ (x k : Nat) :
    x % 2 ^ (k + 1) = x % 2 ^ k + 2 ^ k * (x.testBit k).toNat := by
  rw [Nat.mod_pow_succ, Nat.toNat_testBit]

/-- Subtracting 1 flips each bit that has only zeros below it. -/
theorem testBit_pred {x : Nat} (h : 0 < x) (k : Nat) :
    (x - 1).testBit k = (x.testBit k ^^ decide (x % 2 ^ k = 0)) := by
  induction k generalizing x with
  | zero => simp only [Nat.testBit_zero]; grind
  | succ k ih =>
    rw [Nat.testBit_succ, Nat.testBit_succ, Nat.pow_succ', Nat.mod_mul]
    by_cases odd : x % 2 = 1
    · simp [show (x - 1) / 2 = x / 2 by omega, odd]
    · rw [show (x - 1) / 2 = x / 2 - 1 by omega, ih (by omega)]
      congr 2; simp; omega

end Nimhdl

import Nimhdl.EverySize.Boardstore
import Nimhdl.Proof.Bits

/-! # What the boardstore's functions compute -/

namespace Nimhdl
open Verilog

theorem mod_eq_zero_iff {x k : Nat} : x % 2 ^ k = 0 ↔ ∀ t < k, x.testBit t = false := by
  induction k with
  | zero => simp [Nat.mod_one]
  | succ k ih => simp [mod_two_pow_succ, ih, Nat.forall_lt_succ_right, Nat.mul_eq_zero]

/-- Adding 1 flips each bit that has only ones below it. -/
theorem testBit_add_one (x k : Nat) :
    (x + 1).testBit k = (x.testBit k ^^ ∀ t < k, x.testBit t) := by
  have flips (k) := testBit_pred (Nat.succ_pos x) k
  simp only [Nat.succ_eq_add_one, Nat.add_sub_cancel, mod_eq_zero_iff] at flips
  have carries : (∀ t < k, (x + 1).testBit t = false) ↔ ∀ t < k, x.testBit t := by
    induction k with
    | zero => simp
    | succ k ih =>
      rw [Nat.forall_lt_succ_right, Nat.forall_lt_succ_right, ← ih]
      exact and_congr_right fun zeros => by rw [flips k, decide_eq_true zeros]; simp
  simp only [← carries, flips k]
  simp

/-- The first number below `n` that passes the test. -/
abbrev least (n : Nat) (test : Nat → Bool) : Option Nat := (List.range n).find? test

namespace Boardstore

@[scoped simp] theorem zero_eq : (0 : Num) = .literal 0 := rfl
@[scoped simp] theorem one_eq : (1 : Num) = .literal 1 := rfl

attribute [scoped simp] Word.bit Word.width Num.eval Env.bind Place.bit Place.word

/-- `env` gives the parameters these values. -/
structure Sized (env : Env) (bits heaps : Nat) : Prop where
  B : env "B" = bits
  N : env "N" = heaps
  wide : 0 < bits
  long : 0 < heaps

theorem clog2_succ {heaps : Nat} (h : 0 < heaps) :
    (if heaps = 0 then 0 else heaps.log2 + 1) = heaps.log2 + 1 := if_neg (by omega)

variable {v : Values} {env : Env} {bits heaps x j : Nat} {a : Word}

theorem eval_noneBelow {width k : Num} (whole : a.width env = width.eval env)
    (le : k.eval env ≤ width.eval env) :
    ((noneBelow width k a).bit env j).eval v =
      decide (∀ t < k.eval env, (a.bit env t).eval v = false) := by
  rw [Bool.eq_iff_iff]
  simp [noneBelow, Formula.eval_any_eq, whole, apply_ite (Formula.eval v)]
  exact ⟨fun h t _ => by simpa using h (t + (width.eval env - k.eval env)) (by omega) (by omega),
    fun h _ _ _ => h _ (by omega)⟩

variable (size : Sized env bits heaps)
include size

theorem eval_top (arg : ∀ t < bits, (a.bit (env.bind "top.k" j) t).eval v = x.testBit t)
    (bound : x < 2 ^ bits) (low : j < bits) :
    ((top a).bit env j).eval v = decide (x ≠ 0 ∧ j = x.log2) := by
  rw [Bool.eq_iff_iff]
  simp +contextual [top, Formula.eval_any_eq, size.B, apply_ite (Formula.eval v), arg, low]
  constructor
  · rintro ⟨set, clear⟩
    have nonzero : x ≠ 0 := fun zero => by simp [zero] at set
    have := (Nat.log2_lt nonzero).mpr bound
    have := (Nat.le_log2 nonzero).mpr (Nat.ge_two_pow_of_testBit set)
    refine ⟨nonzero, Decidable.by_contra fun _ => ?_⟩
    have := clear (x.log2 - (j + 1)) (by omega) (by omega)
    rw [Nat.sub_add_cancel (by omega), Nat.testBit_log2 nonzero] at this
    cases this
  · rintro ⟨nonzero, rfl⟩
    exact ⟨Nat.testBit_log2 nonzero, fun _ _ _ =>
      Nat.testBit_lt_two_pow ((Nat.log2_lt nonzero).mp (by omega))⟩

theorem eval_first {test : Nat → Bool}
    (arg : ∀ t < heaps, (a.bit (env.bind "first.k" j) t).eval v = test t)
    (low : j < heaps) : ((first a).bit env j).eval v = decide (least heaps test = some j) := by
  have bits : ((first a).bit env j).eval v ↔
      ∀ t < heaps, (heaps - (j + 1) ≤ t && test (t - (heaps - (j + 1)))) = (t + 1 == heaps) := by
    simp [first, onlyLast, Formula.eval_any_eq, size.N, apply_ite (Formula.eval v), Nat.mod_one]
    refine forall₂_congr fun t _ => ?_
    rw [arg _ (by omega)]
    grind
  rw [Bool.eq_iff_iff, bits]
  simp only [decide_eq_true_eq, List.find?_range_eq_some, List.mem_range]
  constructor
  · intro h
    have moved (t) (_ : t ≤ j) := h (t + (heaps - (j + 1))) (by omega)
    simp only [Nat.add_sub_cancel] at moved
    exact ⟨by grind [moved j], low, fun t _ => by grind [moved t]⟩
  · grind

theorem eval_dec (arg : ∀ t < bits, (a.bit (env.bind "dec.k" j) t).eval v = x.testBit t)
    (positive : 0 < x) (low : j < bits) : ((dec a).bit env j).eval v = (x - 1).testBit j := by
  have below : ∀ t < j, (a.bit (env.bind "dec.k" j) t).eval v = x.testBit t :=
    fun t _ => arg t (by omega)
  simp only [dec, Word.bit, Formula.eval]
  rw [eval_noneBelow rfl (by simp [size.B]; omega)]
  simp +contextual [arg, below, low, testBit_pred positive, mod_eq_zero_iff]

theorem eval_inc (arg : ∀ t < heaps.log2 + 1, (a.bit (env.bind "inc.k" j) t).eval v = x.testBit t)
    (low : j < heaps.log2 + 1) : ((inc a).bit env j).eval v = (x + 1).testBit j := by
  have below : ∀ t < j, (a.bit (env.bind "inc.k" j) t).eval v = x.testBit t :=
    fun t _ => arg t (by omega)
  simp only [inc, Word.bit, Formula.eval]
  rw [eval_noneBelow rfl (by simp [size.N, clog2_succ size.long]; omega)]
  simp +contextual [arg, below, low, testBit_add_one]

theorem eval_select {test : Nat → Bool} {words : Word}
    (arg : ∀ k < heaps,
      (a.bit (env.bind "select.k" k) k).eval v = decide (least heaps test = some k)) :
    ((select a words).bit env j).eval v =
      (least heaps test).any fun k =>
        (words.bit (env.bind "select.k" k) (k * bits + j)).eval v := by
  rw [Bool.eq_iff_iff, Option.any_eq_true]
  simp [select, Formula.eval_any_eq, size.B, size.N, Nat.mod_one, -List.find?_range_eq_some]
  refine exists_congr fun k =>
    ⟨fun ⟨low, h⟩ => by simpa only [arg k low, decide_eq_true_eq] using h, fun h => ?_⟩
  have low := List.mem_range.mp (List.mem_of_find?_eq_some h.1)
  simpa only [arg k low, decide_eq_true_eq] using ⟨low, h⟩

theorem eval_number {test : Nat → Bool}
    (arg : ∀ k < heaps,
      (a.bit (env.bind "number.k" k) k).eval v = decide (least heaps test = some k)) :
    ((number a).bit env j).eval v = (least heaps test).any (·.testBit j) := by
  rw [Bool.eq_iff_iff, Option.any_eq_true]
  simp [number, lowBits, Formula.eval_any_eq, size.N, Nat.mod_one, -List.find?_range_eq_some]
  refine exists_congr fun k =>
    ⟨fun ⟨low, h⟩ => by simpa only [arg k low, decide_eq_true_eq] using h, fun h => ?_⟩
  have low := List.mem_range.mp (List.mem_of_find?_eq_some h.1)
  simpa only [arg k low, decide_eq_true_eq] using ⟨low, h⟩

theorem Sized.bind {k turn} (notB : "B" ≠ k := by simp) (notN : "N" ≠ k := by simp) :
    Sized (env.bind k turn) bits heaps :=
  { size with B := by simp [notB, size.B], N := by simp [notN, size.N] }

end Boardstore
end Nimhdl

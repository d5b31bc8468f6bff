import Nimhdl.EverySize.Words
import Nimhdl.Proof.Strategy

/-! # What the cores' functions compute

The cores spell `inc`, `dec` and `top` in several ways. So each lemma takes any function `f` that
gives the right bits, and leaves that small fact to the tactic `bitwise`. -/

namespace Nimhdl

attribute [-grind] Nat.testBit_eq_decide_div_mod_eq

/-- Proves that two ways to test ranges of bits agree. -/
macro "bitwise" : tactic => `(tactic| (simp only [zeroIn, testBit_invert]; grind))

variable {w x y n k : Nat} {f : Nat → Bool}

theorem mod_eq_zero_iff : x % 2 ^ k = 0 ↔ ∀ t < k, x.testBit t = false := by
  induction k with
  | zero => simp [Nat.mod_one]
  | succ k ih => simp [mod_two_pow_succ, ih, Nat.forall_lt_succ_right, Nat.mul_eq_zero]

/-- `dec`: subtracting 1 flips each bit that has only zeros below it. -/
theorem dec_eq (positive : 0 < x) (small : x < 2 ^ w)
    (bits : ∀ k < w, f k = (x.testBit k ^^ zeroIn x 0 k)) : ofBits w f = x - 1 :=
  ofBits_eq (by omega) fun k low => by
    simp [bits k low, testBit_pred positive, mod_eq_zero_iff, zeroIn]

/-- `inc`: adding 1 flips each bit that has only ones below it. -/
theorem inc_eq (small : x + 1 < 2 ^ w)
    (bits : ∀ k < w, f k = (x.testBit k ^^ ∀ t < k, x.testBit t)) : ofBits w f = x + 1 := by
  have flips (k) := testBit_pred (Nat.succ_pos x) k
  simp only [Nat.succ_eq_add_one, Nat.add_sub_cancel, mod_eq_zero_iff] at flips
  have carries (k) : (∀ t < k, (x + 1).testBit t = false) ↔ ∀ t < k, x.testBit t := by
    induction k with
    | zero => simp
    | succ k ih =>
      rw [Nat.forall_lt_succ_right, Nat.forall_lt_succ_right, ← ih]
      exact and_congr_right fun zeros => by rw [flips k, decide_eq_true zeros]; simp
  refine ofBits_eq small fun k low => ?_
  simp only [bits k low, ← carries, flips k]
  simp

/-- The highest set bit of `x`, alone. -/
def topBit (x : Nat) : Nat := if x = 0 then 0 else 2 ^ x.log2

theorem testBit_topBit : (topBit x).testBit k = decide (x ≠ 0 ∧ x.log2 = k) := by
  unfold topBit
  split <;> simp [Nat.testBit_two_pow, *]

/-- `top` -/
theorem top_eq (small : x < 2 ^ w)
    (bits : ∀ k < w, f k = (x.testBit k && zeroIn x (k + 1) w)) : ofBits w f = topBit x := by
  refine Nat.eq_of_testBit_eq fun k => ?_
  rw [testBit_ofBits, testBit_topBit]
  by_cases zero : x = 0
  · simp +contextual [zero, bits]
  have := (Nat.log2_lt zero).mpr small
  have := Nat.testBit_log2 zero
  have above (t : Nat) := @testBit_above (x.log2 + 1) x t Nat.lt_log2_self
  have := bits k
  simp only [zeroIn] at this
  grind

/-- Boardstore's `top`, which looks at the bits above in spans of 4. -/
theorem top_by_spans (small : x < 2 ^ w) :
    x &&& invert w (orOver ((w + 3) / 4) fun span => (orOver 4 (x >>> ·.succ)) >>> (4 * span)) =
      topBit x := by
  rw [← top_eq small fun _ _ => rfl]
  refine Nat.eq_of_testBit_eq fun k => ?_
  have above : (orOver ((w + 3) / 4) fun span => (orOver 4 (x >>> ·.succ)) >>> (4 * span)).testBit k
      = !zeroIn x (k + 1) w := by
    rw [Bool.eq_iff_iff]
    simp only [testBit_orOver, Nat.testBit_shiftRight, zeroIn, Bool.not_eq_true',
      decide_eq_false_iff_not, Classical.not_forall, Bool.not_eq_false]
    constructor
    · intro ⟨span, _, step, _, set⟩
      exact ⟨_, Nat.lt_of_not_le fun high => by simp [testBit_above small high] at set, by omega, set⟩
    · intro ⟨t, _, _, set⟩
      exact ⟨(t - (k + 1)) / 4, by omega, (t - (k + 1)) % 4, by omega, set ▸ congrArg _ (by omega)⟩
  rw [Nat.testBit_and, testBit_invert, above, testBit_ofBits, Bool.not_not, Bool.and_left_comm]

/-- A heap can cancel the sum `y` just if it has the sum's top bit. -/
theorem has_topBit (small : y < 2 ^ w) : zeroIn (topBit y &&& x) 0 w = !decide (x ^^^ y < x) := by
  have := fun nonzero => (Nat.log2_lt (n := y) nonzero).mpr small
  simp only [zeroIn, xor_lt_iff, Nat.testBit_and, testBit_topBit]
  grind

/-- The first number below `n` that passes the test. -/
abbrev least (n : Nat) (test : Nat → Bool) : Option Nat := (List.range n).find? test

/-- `first_in_group`, which shifts bit `k` to the top and compares with the top bit alone. -/
theorem first_in_group_eq (low : k < n) :
    (shift n x (n - (k + 1)) == invert n (ones n >>> 1)) = (least n x.testBit == some k) := by
  rw [Bool.eq_iff_iff, beq_iff_eq, beq_iff_eq, List.find?_range_eq_some, List.mem_range]
  constructor
  · intro same
    have moved (t) (_ : t ≤ k) : x.testBit t = (t == k) := by
      have := congrArg (·.testBit (t + (n - (k + 1)))) same
      simp only [testBit_shift, Nat.add_sub_cancel] at this
      grind
    grind
  · exact fun _ => Nat.eq_of_testBit_eq (by grind)

/-- `first`: bit `k` is the first of its group of `g` bits, and no earlier group has one. -/
theorem first_eq {g} (positive : 0 < g) (low : k < n) :
    (if zeroIn x 0 (k / g * g) then ofBits g fun j =>
      shift g (field x (k / g * g) g) (g - (j + 1)) == invert g (ones g >>> 1) else 0).testBit (k % g)
      = (least n x.testBit == some k) := by
  have parts := Nat.div_add_mod' k g
  have inside := Nat.mod_lt k positive
  generalize k / g * g = start at *
  generalize k % g = j at *
  subst parts
  rw [apply_ite (Nat.testBit · j), testBit_ofBits, first_in_group_eq inside, Bool.eq_iff_iff]
  simp only [zeroIn, Bool.ite_eq_true_distrib, Bool.and_eq_true, beq_iff_eq, decide_eq_true_eq,
    List.find?_range_eq_some, List.mem_range, testBit_field, Nat.zero_testBit]
  constructor
  · intro h
    split at h
    · refine ⟨h.2.1.2, low, fun t _ => ?_⟩
      have := h.2.2.2 (t - start)
      grind
    · contradiction
  · grind

/-- An OR of words that are all zero but for one, which may come several times. -/
theorem orOver_eq {f : Nat → Nat} (others : ∀ k < n, f k = 0 ∨ f k = y)
    (chosen : y = 0 ∨ ∃ k < n, f k = y) : orOver n f = y :=
  Nat.eq_of_testBit_eq fun j => by
    rw [Bool.eq_iff_iff, testBit_orOver]
    grind

theorem least_lt {test i} (found : least n test = some i) : i < n :=
  List.mem_range.mp (List.mem_of_find?_eq_some found)

theorem least_congr {f g : Nat → Bool} (same : ∀ k < n, f k = g k) : least n f = least n g := by
  ext
  simp only [List.find?_range_eq_some, List.mem_range]
  grind

theorem least_isSome (small : x < 2 ^ n) : (least n x.testBit).isSome = !x == 0 := by
  rw [← zeroIn_all small, Bool.eq_iff_iff, List.find?_isSome]
  simp [zeroIn]

/-- The word that `first` chooses, when it searches `w` bits in groups of `g`. -/
theorem select_eq {word : Nat → Nat} {g i} (groups : 0 < g ∧ w / g * g = w ∧ n ≤ w)
    (chosen : least n x.testBit = some i) :
    (orOver n fun k =>
      if (ofBits (w / g * g) fun k =>
        (if zeroIn x 0 (w - (w - k / g * g)) then ofBits g fun j =>
          shift g (field x (k / g * g) g) (g - (j + 1)) == invert g (ones g >>> 1)
        else 0).testBit (k % g)).testBit k
      then word k else 0) = word i := by
  have low := least_lt chosen
  have start (k) (_ : k < n) : w - (w - k / g * g) = k / g * g := by
    have := Nat.div_mul_le_self k g
    omega
  refine orOver_eq (fun k low => ?_) (.inr ⟨i, low, ?_⟩) <;>
    rw [testBit_ofBits, start _ low, first_eq groups.1 low, chosen] <;> grind

/-! ## The specified move, row by row -/

/-- The number and the size of the first heap that passes the test. -/
def firstHeap (test : Nat → Bool) (P : Position) : Option Move :=
  P.zipIdx.findSome? fun (x, i) => if test x then some ⟨i, x⟩ else none

variable {test : Nat → Bool} {P : Position} {m : Move}

@[simp] theorem firstHeap_nil : firstHeap test [] = none := rfl

theorem firstHeap_append : firstHeap test (P ++ [x]) =
    (firstHeap test P).or (if test x then some ⟨P.length, x⟩ else none) := by
  simp [firstHeap, List.zipIdx_append, List.findSome?_append]

theorem firstHeap_eq_least : firstHeap test P =
    (least P.length fun i => test (P.getD i 0)).map fun i => ⟨i, P.getD i 0⟩ := by
  have numbered : P.zipIdx = (List.range P.length).map fun i => (P.getD i 0, i) :=
    List.ext_getElem (by simp) (by simp +contextual)
  rw [firstHeap, numbered, least]
  generalize List.range P.length = numbers
  induction numbers <;> grind

theorem firstHeap_some (found : firstHeap test P = some m) : m.heap < P.length ∧ test m.size := by
  rw [firstHeap_eq_least, Option.map_eq_some_iff] at found
  obtain ⟨i, found, rfl⟩ := found
  exact ⟨least_lt found, by simpa using List.find?_some found⟩

theorem firstHeap_isSome : (firstHeap test P).isSome ↔ ∃ x ∈ P, test x := by
  simp only [firstHeap, List.findSome?_isSome_iff, List.mem_zipIdx_iff_getElem?]
  simp [List.mem_iff_getElem?]

theorem firstMove_eq (resize) : firstMove resize P =
    (firstHeap (fun x => resize x < x) P).map fun m => ⟨m.heap, resize m.size⟩ := by
  rw [firstMove, firstHeap]
  induction P.zipIdx <;> grind

@[simp] theorem firstMove_nil (resize) : firstMove resize [] = none := rfl

theorem firstMove_append (resize) : firstMove resize (P ++ [x]) =
    (firstMove resize P).or (if resize x < x then some ⟨P.length, resize x⟩ else none) := by
  simp [firstMove, List.zipIdx_append, List.findSome?_append]

@[simp] theorem bestMove_normal : bestMove .normal P = normalMove P := by simp [bestMove]

end Nimhdl

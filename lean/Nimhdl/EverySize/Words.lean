import Nimhdl.Proof.Bits

/-! # Verilog's operators, on words that are held as numbers -/

namespace Nimhdl

attribute [-grind] Nat.testBit_eq_decide_div_mod_eq

/-- The word whose bit `k` is `f k`. -/
def ofBits (width : Nat) (f : Nat → Bool) : Nat :=
  match width with
  | 0 => 0
  | k + 1 => 2 ^ k * (f k).toNat + ofBits k f

/-- `f 0 | … | f (n - 1)` -/
def orOver (n : Nat) (f : Nat → Nat) : Nat :=
  match n with
  | 0 => 0
  | k + 1 => orOver k f ||| f k

def ones (width : Nat) : Nat := 2 ^ width - 1

/-- `~x` -/
def invert (width x : Nat) : Nat := ofBits width (!x.testBit ·)

/-- `x << n` -/
def shift (width x n : Nat) : Nat := x <<< n % 2 ^ width

/-- `x[low+:width]` -/
def field (x low width : Nat) : Nat := x >>> low % 2 ^ width

/-- `{count{x}}` -/
def copies (count width x : Nat) : Nat := ofBits (count * width) fun k => x.testBit (k % width)

/-- Whether the bits of `x` from `low` up to below `high` are all zero. -/
def zeroIn (x low high : Nat) : Bool := ∀ k < high, low ≤ k → x.testBit k = false

def clog2 (n : Nat) : Nat := if n ≤ 1 then 0 else (n - 1).log2 + 1

/-- The number on a signal inside a generate loop. -/
def Values.word (v : Values) (name : String) (copy width : Nat) : Nat :=
  ofBits width fun index => v { name, copy, index }

variable {v : Values} {name : String} {w x y j n low high copy : Nat} {f : Nat → Bool}

/-! ## Their bits -/

theorem ofBits_lt : ofBits w f < 2 ^ w := by
  induction w with
  | zero => simp [ofBits]
  | succ w ih => rw [ofBits]; cases f w <;> simp <;> omega

@[simp, grind =] theorem testBit_ofBits : (ofBits w f).testBit j = (j < w && f j) := by
  induction w with
  | zero => simp [ofBits]
  | succ w ih =>
    rw [ofBits, Nat.testBit_two_pow_mul_add _ ofBits_lt, ih, Nat.testBit_bool_toNat]
    grind

theorem testBit_orOver {f} : (orOver n f).testBit j = true ↔ ∃ k < n, (f k).testBit j := by
  induction n <;> simp_all [orOver, Nat.exists_lt_succ_right]

@[simp, grind =] theorem testBit_ones : (ones w).testBit j = decide (j < w) := by simp [ones]

@[simp, grind =] theorem testBit_invert : (invert w x).testBit j = (j < w && !x.testBit j) :=
  testBit_ofBits

@[simp, grind =] theorem testBit_shift :
    (shift w x n).testBit j = (j < w && (n ≤ j && x.testBit (j - n))) := by simp [shift]

@[simp, grind =] theorem testBit_field :
    (field x low w).testBit j = (j < w && x.testBit (low + j)) := by
  simp [field]

theorem testBit_one : Nat.testBit 1 j = (j = 0 : Bool) :=
  Nat.testBit_bool_toNat true j |>.trans (by simp)

theorem testBit_above (small : x < 2 ^ w) (above : w ≤ j) : x.testBit j = false :=
  Nat.testBit_lt_two_pow (Nat.lt_of_lt_of_le small (Nat.pow_le_pow_right (by decide) above))

theorem ofBits_eq (small : x < 2 ^ w) (bits : ∀ k < w, f k = x.testBit k) : ofBits w f = x :=
  Nat.eq_of_testBit_eq fun k => by have := @testBit_above w x k small; grind

theorem field_lt : field x low w < 2 ^ w := Nat.mod_lt _ (Nat.two_pow_pos w)

theorem zeroIn_all (small : x < 2 ^ w) : zeroIn x 0 w = (x == 0) := by
  rw [Bool.eq_iff_iff, beq_iff_eq, zeroIn, decide_eq_true_iff]
  refine ⟨fun zero => Nat.eq_of_testBit_eq fun k => ?_, fun zero => by simp [zero]⟩
  have := @testBit_above w x k small
  grind

theorem clog2_succ (positive : 0 < n) : clog2 (n + 1) = n.log2 + 1 := if_neg (by omega)

theorem clog2_le (small : n ≤ 2 ^ w) : clog2 n ≤ w := by
  unfold clog2
  split
  · omega
  · exact (Nat.log2_lt (by omega)).mpr (by omega)

theorem le_two_pow_clog2 (n : Nat) : n ≤ 2 ^ clog2 n := by
  have := @Nat.lt_log2_self (n - 1)
  unfold clog2
  split <;> omega

/-! ## Rules that simplify an equation of a module -/

theorem lesser_eq_min : (if x < y then x else y) = min x y := by split <;> omega

theorem word_zero : v.word name 0 w = v.number name w := by
  induction w <;> simp_all [Values.word, ofBits, Values.number]

theorem number_mod : v.number name w % 2 ^ w = v.number name w :=
  Nat.mod_eq_of_lt (v.number_lt ..)
theorem word_mod : v.word name copy w % 2 ^ w = v.word name copy w := Nat.mod_eq_of_lt ofBits_lt
theorem ofBits_mod : ofBits w f % 2 ^ w = ofBits w f := Nat.mod_eq_of_lt ofBits_lt
theorem field_mod : field x low w % 2 ^ w = field x low w := Nat.mod_eq_of_lt field_lt
theorem ite_mod {c} [Decidable c] : (if c then x else y) % n = if c then x % n else y % n :=
  apply_ite (· % n) ..
theorem field_zero : field x 0 w = x % 2 ^ w := rfl

theorem number_bit : (v.number name 1).testBit 0 = v.high name := by
  rw [Values.testBit_number]; rfl
theorem word_bit : (v.word name copy 1).testBit 0 = v { name, copy } := testBit_ofBits
theorem field_bit : (field x low 1).testBit 0 = x.testBit low := testBit_field
theorem invert_bit : (invert 1 x).testBit 0 = !x.testBit 0 := testBit_invert
theorem toNat_bit {b : Bool} : b.toNat.testBit 0 = b := by cases b <;> rfl
theorem mod_bit : (x % 2 ^ 1).testBit 0 = x.testBit 0 := Nat.testBit_mod_two_pow ..
theorem ite_bit {c} [Decidable c] :
    (if c then x else y).testBit 0 = if c then x.testBit 0 else y.testBit 0 := by split <;> rfl

theorem ite_not {c : Bool} : (if !c then 0 else x) = if c then x else 0 := by cases c <;> rfl

theorem copies_bit : copies n 1 x = if x.testBit 0 then ones n else 0 :=
  Nat.eq_of_testBit_eq fun j => by
    rw [copies, testBit_ofBits, Nat.mod_one]
    cases x.testBit 0 <;> simp

theorem gate_and {c} [Decidable c] :
    (if c then ones w else 0) &&& x = if c then x % 2 ^ w else 0 := by
  split <;> simp [ones, Nat.and_comm]

theorem zeroIn_shift : zeroIn (shift w x n) low high = zeroIn x (low - n) (min high w - n) := by
  refine decide_eq_decide.mpr ⟨fun h k _ _ => ?_, fun h k _ _ => ?_⟩
  · have := h (k + n) (by omega) (by omega)
    rw [testBit_shift, Nat.add_sub_cancel] at this
    grind
  · have := h (k - n)
    grind

theorem zeroIn_shiftRight : zeroIn (x >>> n) low high = zeroIn x (low + n) (high + n) := by
  refine decide_eq_decide.mpr ⟨fun h k _ _ => ?_, fun h k _ _ => ?_⟩
  · simpa [show n + (k - n) = k by omega] using h (k - n) (by omega) (by omega)
  · simpa using h (n + k) (by omega) (by omega)

theorem zeroIn_and_high :
    zeroIn (x &&& shift w (ones w) n) low high = zeroIn x (max low n) (min high w) :=
  decide_eq_decide.mpr (forall_congr' fun k => by grind)

theorem zeroIn_and_low : zeroIn (x &&& invert w (shift w (ones w) n)) low high =
    zeroIn x low (min high (min n w)) :=
  decide_eq_decide.mpr (forall_congr' fun k => by grind)

theorem zeroIn_number : zeroIn (v.number name w) 0 w = (v.number name w == 0) :=
  zeroIn_all (v.number_lt ..)

theorem zeroIn_word : zeroIn (v.word name copy w) 0 w = (v.word name copy w == 0) :=
  zeroIn_all ofBits_lt

end Nimhdl

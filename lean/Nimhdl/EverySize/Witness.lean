import Nimhdl.EverySize.Misere

/-! # Witness, in the form that keeps no board, is right for every B and N

The winning move is in the first heap that has the sum's top bit. So it is enough to keep, for each
bit, the first heap that has it. That takes one pass, and O(B (B + log N)) bits of state. -/

namespace Nimhdl.Witness
open Verilog

attribute [-grind] Nat.testBit_eq_decide_div_mod_eq

read_verilog "witness.v"

abbrev core (B N : Nat) : Core := ⟨.witness, .normal, B, N, 2, true⟩

/-- The witness of bit `i`, once a row has had that bit. -/
def witness (B N : Nat) (v : Values) (i : Nat) : Option Move :=
  if (v.number "seen" B).testBit i
  then some ⟨v.word "witness.heap" i (clog2 (N + 1)), v.word "witness.rest" i B⟩ else none

def fallback (B N : Nat) (v : Values) : Option Move :=
  v.move "any_stone" "fallback_heap" "fallback_size" B N

/-- The counter's carries are a clock late. But they matter only when bits 1:0 of `idx` are ones,
and then the higher bits have not just changed. -/
def Carries (R : Nat) (v : Values) : Prop :=
  v.number "idx" R % 4 = 3 → ∀ group < R / 3 + 1, (v.number "idx_carry" (R / 3 + 1)).testBit group =
    zeroIn (invert R (v.number "idx" R)) 2 (R - (R + 3 - 3 * group) + 2)

structure Holds (B N : Nat) (p : Progress) (v : Values) : Prop where
  acc : (if v.high "ended" then 0 else v.number "acc" B) = nimSum p.rows
  ended : v.high "ended" → p.rows = []
  idx : v.number "idx" (clog2 (N + 1)) = p.rows.length
  carries : Carries (clog2 (N + 1)) v
  witness : ∀ i < B, witness B N v i = firstHeap (·.testBit i) p.rows
  fallback : fallback B N v = firstHeap (fun x => x - 1 < x) p.rows

variable {B N t i : Nat} {run : Nat → Values} {p : Progress}

theorem xor_eq_ofBits {w x y : Nat} (left : x < 2 ^ w) (right : y < 2 ^ w) :
    x ^^^ y = ofBits w fun k => x.testBit k ^^ y.testBit k :=
  (ofBits_eq (Nat.xor_lt_two_pow left right) (by simp)).symm

variable (h : module.Runs B N run)
include h

/-! ## The counter -/

theorem carries_next
    (slow : (run (t + 1)).number "idx" (clog2 (N + 1)) % 4 = 3 →
      (run (t + 1)).number "idx" (clog2 (N + 1)) / 4 = (run t).number "idx" (clog2 (N + 1)) / 4) :
    Carries (clog2 (N + 1)) (run (t + 1)) := fun full group low => by
  rw [next.idx_carry h t group low]
  refine decide_eq_decide.mpr (forall₂_congr fun k _ => forall_congr' fun high => ?_)
  have := congrArg (·.testBit (k - 2)) (slow full)
  simp only [Nat.testBit_div_two_pow _ (n := 2), Nat.sub_add_cancel high] at this
  simp only [testBit_invert, this]

theorem count_next (carries : Carries (clog2 (N + 1)) (run t))
    (room : (run t).number "idx" (clog2 (N + 1)) < N) :
    (run t).number "idx" (clog2 (N + 1)) ^^^ (run t).number "flips" (clog2 (N + 1)) =
      (run t).number "idx" (clog2 (N + 1)) + 1 := by
  have := le_two_pow_clog2 (N + 1)
  rw [xor_eq_ofBits (Values.number_lt ..) (Values.number_lt ..)]
  refine inc_eq (by omega) fun k low => congrArg _ ?_
  rw [wire.flips h t k low]
  unfold Carries at carries
  generalize (run t).number "idx" (clog2 (N + 1)) = x at *
  generalize clog2 (N + 1) = R at *
  have full (zero : x.testBit 0) (one : x.testBit 1) : x % 4 = 3 := by
    simp [Nat.testBit_eq_decide_div_mod_eq] at zero one
    omega
  have set {b} (is : (b < R && !x.testBit b) = false) (low : b < R := by omega) : x.testBit b := by
    simpa [low] using is
  rw [Bool.eq_iff_iff]
  simp only [Bool.and_eq_true, zeroIn, decide_eq_true_eq, testBit_invert]
  constructor
  · rintro ⟨⟨fast, groups⟩, rest⟩ b below
    by_cases b < 2
    · exact set (fast b (by omega) (by omega))
    by_cases k - (k + 1) % 3 ≤ b
    · exact set (rest b (by omega) (by omega))
    have full := full (set (fast 0 (by omega) (by omega))) (set (fast 1 (by omega) (by omega)))
    rw [if_neg (by omega), carries full _ (by omega), Bool.false_or] at groups
    exact set (testBit_invert ▸ of_decide_eq_true groups b (by omega) (by omega))
  · refine fun ones => ⟨⟨fun b _ _ => by simp [ones b (by omega)], ?_⟩,
      fun b _ _ => by simp [ones b (by omega)]⟩
    split
    · rfl
    rw [carries (full (ones 0 (by omega)) (ones 1 (by omega))) _ (by omega)]
    exact decide_eq_true fun b _ _ => by simp [ones b (by omega)]

/-! ## The entries -/

theorem witness_next {row} (token : (run t).Has false row) (low : i < B) :
    witness B N (run (t + 1)) i = (witness B N (run t) i).or
      (if row ∧ ((run t).number "tok_data" B).testBit i
        then some ⟨(run t).number "idx" (clog2 (N + 1)), (run t).number "tok_data" B⟩
        else none) := by
  rw [witness, witness, next.witness.heap h t i low, next.witness.rest h t i low, next.seen h]
  cases row <;> cases seen : ((run t).number "seen" B).testBit i <;> simp [token, seen]

theorem stones_next {row} (token : (run t).Has false row) : (run (t + 1)).high "any_stone" =
    ((run t).high "any_stone" || row && (run t).number "tok_data" B != 0) := by
  rw [wire.any_stone h, wire.any_stone h, next.stones h]
  have small := (run t).number_lt "tok_data" B
  generalize (run t).number "tok_data" B = x at *
  have groups : (ofBits ((B + 3) / 4) fun i => !zeroIn x (4 * i) (min B (min 4 B) + 4 * i)) = 0 ↔
      x = 0 := by
    refine ⟨fun zero => ?_, fun zero => ofBits_eq (Nat.two_pow_pos _) (by simp [zero, zeroIn])⟩
    rw [← beq_iff_eq, ← zeroIn_all small]
    refine decide_eq_true fun k low _ => ?_
    have := congrArg (·.testBit (k / 4)) zero
    simp [zeroIn] at this
    exact this (by omega) k (by omega) (by omega)
  rw [Bool.eq_iff_iff]
  cases row <;> simp only [token, Bool.not_false, Bool.false_eq_true, ↓reduceIte] <;>
    grind [Nat.or_eq_zero_iff]

theorem fallback_next {row} (token : (run t).Has false row) :
    fallback B N (run (t + 1)) = (fallback B N (run t)).or
      (if row ∧ (run t).number "tok_data" B - 1 < (run t).number "tok_data" B
        then some ⟨(run t).number "idx" (clog2 (N + 1)), (run t).number "tok_data" B⟩
        else none) := by
  simp only [fallback, Values.move, next.fallback_heap h, next.fallback_size h, stones_next h token]
  cases (run t).high "any_stone" <;> cases (run t).number "tok_data" B <;> simp

theorem fresh (ends : (run t).high "tok_reset" ∨ (run t).high "tok_sep") :
    Holds B N {} (run (t + 1)) := by
  rcases ends with ends | ends <;> constructor <;>
    simp [Carries, witness, fallback, Values.move, wire.any_stone h, next.ended h, next.idx h,
      next.seen h, next.stones h, ends]

/-! ## The pipeline -/

/-- Stage 2 passes on the one entry that stage 1 picks. -/
theorem stage_two {e} (entry : e ≤ B)
    (pick : ∀ k, ((run t).number "pick" (B + 1)).testBit k = (k = e : Bool))
    (number : field ((run t).number "heaps" ((B + 1) * clog2 (N + 1))) (e * clog2 (N + 1))
      (clog2 (N + 1)) = i) (low : i < N) :
    (run (t + 1)).number "move_heap" (clog2 (N + 1)) = i ∧ (run (t + 1)).number "move_size" B =
      field ((run t).number "sizes" ((B + 1) * B)) (e * B) B ^^^ (run t).number "acc" B := by
  have picked : (run (t + 1)).number "picked" (B + clog2 (N + 1)) =
      i <<< B ||| field ((run t).number "sizes" ((B + 1) * B)) (e * B) B := by
    rw [wire.picked h]
    refine orOver_eq (fun k low => ?_) (.inr ⟨e / 2, by omega, ?_⟩) <;>
      rw [next.heap_of_pair h t _ (by omega), next.size_of_pair h t _ (by omega), pick, pick]
    · by_cases even : 2 * k = e <;> by_cases odd : min (2 * k + 1) B = e <;>
        simp only [odd] <;> simp [even, number]
    · by_cases even : 2 * (e / 2) = e <;> by_cases odd : min (2 * (e / 2) + 1) B = e <;>
        simp only [odd] <;> simp [even, number]
      omega
  have size : field ((run t).number "sizes" ((B + 1) * B)) (e * B) B < 2 ^ B := field_lt
  generalize field _ (e * B) B = x at *
  have := le_two_pow_clog2 N
  have := le_two_pow_clog2 (N + 1)
  rw [wire.move_heap h, wire.move_size h, next.sum_d2 h, picked]
  refine ⟨Nat.eq_of_testBit_eq fun k => ?_, congrArg (· ^^^ _) (Nat.eq_of_testBit_eq fun k => ?_)⟩
  · have := @testBit_above (clog2 N) i k (by omega)
    have := @testBit_above (clog2 (N + 1)) i k (by omega)
    have := @testBit_above B x (B + k) size
    grind
  · have := @testBit_above B x k size
    grind

theorem stage_one (k) : ((run (t + 1)).number "pick" (B + 1)).testBit k =
    (k = if (run t).number "acc" B = 0 then B else ((run t).number "acc" B).log2 : Bool) := by
  have small := (run t).number_lt "acc" B
  rw [wire.pick h, next.top_bit h, top_eq small fun k _ => by
    have (k : Nat) := @testBit_above B _ k small
    have := Nat.lt_div_mul_add (a := k) (b := (B + 15) / 16 * 4) (by omega)
    rw [Nat.succ_mul (k / _)]
    generalize k / _ * _ + _ = stop at *
    bitwise]
  have := next.zero_sum h t
  simp only [Nat.testBit_or, Nat.testBit_shiftLeft, testBit_topBit,
    (run (t + 1)).testBit_number "zero_sum"]
  grind

theorem move_eq (long : 0 < N) (holds : Holds B N p (run t)) (token : (run t).Has true false)
    (full : p.rows.length = N) : (run (t + 2)).number "sum" B = nimSum p.rows ∧
    (run (t + 2)).move "move_found" "move_heap" "move_size" B N = normalMove p.rows := by
  have ended : (run t).high "ended" = false :=
    Bool.eq_false_iff.mpr fun ended => by simp [holds.ended ended] at full; omega
  have acc : (run t).number "acc" B = nimSum p.rows := by simpa [ended] using holds.acc
  have later : (run (t + 1)).number "acc" B = nimSum p.rows := by
    simp [next.acc h, ended, token, acc]
  have pick := stage_one h (t := t)
  have kept := holds.fallback
  refine ⟨by rw [wire.sum h, next.sum_d2 h, later], ?_⟩
  rw [Values.move, wire.move_found h, next.found_d2 h, next.found_d1 h, normalMove, firstMove_eq,
    firstMove_eq]
  rw [acc] at pick
  unfold fallback Values.move at kept
  by_cases zero : nimSum p.rows = 0
  · have none : firstHeap (fun x => x ^^^ nimSum p.rows < x) p.rows = none := by
      simp [firstHeap, zero]
    rw [none, ← kept]
    split
    case isFalse => rfl
    case isTrue stone =>
    rw [if_pos stone] at kept
    have ⟨low, less⟩ := firstHeap_some kept.symm
    have ⟨heap, size⟩ := stage_two h (t := t + 1) (Nat.le_refl B)
      (by simpa only [if_pos zero] using pick)
      (by simp [wire.heaps' h, next.fallback_heap h, stone]) (full ▸ low)
    have same : (run (t + 1)).number "fallback_size" B = (run t).number "fallback_size" B := by
      simp [next.fallback_size h, stone]
    rw [heap, size, later, zero, Nat.xor_zero, wire.sizes' h, same,
      xor_eq_ofBits (Values.number_lt ..) ofBits_lt,
      dec_eq (x := (run t).number "fallback_size" B) (by simp at less; omega) (Values.number_lt ..)]
    · rfl
    · intro k low
      rw [testBit_ofBits, next.borrow h t (k / 4) (by omega)]
      congr 1
      generalize (run t).number "fallback_size" B = x
      bitwise
  · have top := (Nat.log2_lt zero).mpr (acc ▸ (run t).number_lt "acc" B)
    have ⟨x, mem, has⟩ := exists_testBit (Nat.testBit_log2 zero)
    have stone : (run t).high "any_stone" := by
      have := Nat.ge_two_pow_of_testBit has
      have := Nat.two_pow_pos (nimSum p.rows).log2
      have := (firstHeap_isSome (test := fun x => x - 1 < x)).mpr ⟨x, mem, by simp; omega⟩
      simpa [← kept] using this
    have entry := holds.witness _ top
    have seen : ((run t).number "seen" B).testBit (nimSum p.rows).log2 := by
      have := (firstHeap_isSome (test := (·.testBit (nimSum p.rows).log2))).mpr ⟨x, mem, has⟩
      simpa [← entry, witness] using this
    rw [witness, if_pos seen] at entry
    have ⟨low, own⟩ := firstHeap_some entry.symm
    have ⟨heap, size⟩ := stage_two h (t := t + 1) (Nat.le_of_lt top)
      (by simpa only [if_neg zero] using pick)
      (by simp [wire.heaps h _ _ top, next.witness.heap h t _ top, seen]) (full ▸ low)
    have known : field ((run (t + 1)).number "sizes" ((B + 1) * B)) ((nimSum p.rows).log2 * B) B =
        (run t).word "witness.rest" (nimSum p.rows).log2 B := by
      simp only [wire.sizes h _ _ top, next.witness.rest h t _ top, seen]
      refine Nat.eq_of_testBit_eq fun k => ?_
      simp [Nat.testBit_one_eq_true_iff_self_eq_zero]
      exact fun _ _ _ _ => (by omega : (nimSum p.rows).log2 = k) ▸ own
    simp [xor_lt_iff, zero, ← entry, stone, heap, size, known, later]

theorem keeps (long : 0 < N) : Keeps (core B N) run (module.PoweredUp B N (run 0)) (Holds B N) where
  powerUp up := by
    constructor
    · constructor <;> simp [Carries, witness, fallback, Values.move, wire.any_stone h,
        initial.acc h up, initial.idx h up, initial.seen h up, initial.stones h up]
    · rintro (_ | _ | _) early
      · simp [Core.answer, Answer.silence, wire.sum_valid h, wire.move_valid h, initial.sep_d2 h up]
      · simp [Core.answer, Answer.silence, wire.sum_valid h, wire.move_valid h, next.sep_d2 h,
          initial.sep_d1 h up]
      · exact absurd early (by simp)
  reset reset := fresh h (.inl reset)
  sep _ token _ := fresh h (.inr token.2.1)
  idle {t p} holds token := by
    have idx : (run (t + 1)).number "idx" (clog2 (N + 1)) = p.rows.length := by
      simp [next.idx h, token, holds.idx]
    refine ⟨?_, by simp [next.ended h, token], idx, carries_next h (by simp [idx, holds.idx]),
      fun i low => ?_, ?_⟩
    · rw [← holds.acc]
      cases ended : (run t).high "ended" <;> simp [next.acc h, next.ended h, token, ended]
    · simp [witness_next h token low, holds.witness i low]
    · simp [fallback_next h token, holds.fallback]
  row {t p} holds token takes := by
    have idx : (run (t + 1)).number "idx" (clog2 (N + 1)) = p.rows.length + 1 := by
      rw [← holds.idx, ← count_next h holds.carries (holds.idx ▸ (takes nofun).1)]
      simp [next.idx h, token]
    refine ⟨?_, by simp [next.ended h, token], by simpa, carries_next h ?_, fun i low => ?_, ?_⟩
    · rw [nimSum_append, ← holds.acc]
      cases ended : (run t).high "ended" <;> simp [next.acc h, next.ended h, token, ended]
    · rw [idx, holds.idx]
      omega
    · simp [witness_next h token low, holds.witness i low, firstHeap_append, holds.idx]
    · simp [fallback_next h token, holds.fallback, firstHeap_append, holds.idx]
  silent quiet := by
    simp [Core.answer, Answer.silence, wire.sum_valid h, wire.move_valid h, next.sep_d2 h,
      next.sep_d1 h, quiet]
  answer holds token takes := by
    simp [Core.answer_eq (core := core B N) long, Core.endPass, Core.HasDiff, wire.sum_valid h,
      wire.move_valid h, next.sep_d2 h, next.sep_d1 h, token,
      move_eq h long holds token (takes nofun)]

omit h

theorem product_lt {a b : Nat} (left : a < 46340) (right : b < 46340) : a * b < 2 ^ 31 :=
  Nat.lt_trans (Nat.mul_lt_mul'' left right) (by decide)

theorem right (fits : 0 < B ∧ B < 2 ^ 15 ∧ Countable N) : module.Right (core B N) := by
  have width := fits.2.2.width
  have := clog2_le (n := N) (w := 31) (by omega)
  refine .of_invariant (by decide +kernel) ?_ (by match_ports [clog2_succ fits.2.2.1])
    fun _ h => keeps h fits.2.2.1
  list_bounds [fits, width] <;> first
    | omega
    | exact element_le (by omega)
    | exact product_lt (by omega) (by omega)
    | exact Nat.mul_pos (by omega) (by omega)
    | split <;> omega
    | have := Nat.div_le_self ‹Nat› ((B + 15) / 16 * 4)
      first | omega | exact product_lt (by omega) (by omega)

namespace Misere

read_verilog "witness_misere.v"

theorem delayed (h : module.Runs B N run) (t) :
    run (t + 2) { name := "lone_big_d", index := 1 } = (run t).high "lone_big" := by
  have high := congrArg (·.testBit 1) (next.lone_big_d h (t + 1))
  have low := congrArg (·.testBit 0) (next.lone_big_d h t)
  simp [Values.testBit_number, -Nat.testBit_zero] at high low
  rw [high, mod_bit (x := Values.number ..), Values.testBit_number, low]
  rfl

theorem right (fits : 0 < B ∧ B < 2 ^ 15 ∧ Countable N) :
    module.Right { core B N with rules := .misere } := by
  have := fits.2.2.width
  extend Witness.module (Witness.right fits) [delayed h]

end Misere
end Nimhdl.Witness

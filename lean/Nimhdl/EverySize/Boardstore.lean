import Nimhdl.EverySize.Misere

/-! # The certified boardstore is right for every B and N -/

namespace Nimhdl.Boardstore
open Verilog

read_verilog "boardstore.v"

abbrev core (B N : Nat) : Core := ⟨.boardstore, .normal, B, N, 0, true⟩

structure Holds (B N : Nat) (p : Progress) (v : Values) : Prop where
  short : p.rows.length ≤ N
  acc : v.number "acc" B = nimSum p.rows
  idx : v.number "idx" (clog2 (N + 1)) = p.rows.length
  board : ∀ i < p.rows.length, field (v.number "board" (N * B)) (i * B) B = p.rows.getD i 0

variable {B N t i : Nat} {run : Nat → Values} {p : Progress}

/-- A heap's number fits both a Verilog integer and R bits. -/
theorem number_eq (fits : Countable N) (low : i < N) : i % 2 ^ 32 % 2 ^ clog2 (N + 1) = i := by
  have := le_two_pow_clog2 (N + 1)
  rw [Nat.mod_eq_of_lt (a := i) (by omega), Nat.mod_eq_of_lt (by omega)]

/-- `PAD` makes N up to whole groups of `g` bits. -/
theorem padded {g} (positive : 0 < g) :
    0 < g ∧ (N + (g - N % g)) / g * g = N + (g - N % g) ∧ N ≤ N + (g - N % g) := by
  have := Nat.div_add_mod N g
  have := Nat.mod_lt N positive
  refine ⟨positive, Nat.div_mul_cancel ⟨N / g + 1, ?_⟩, by omega⟩
  rw [Nat.mul_succ]
  omega

/-- Bit `j` of `n` groups, and the whole of its own group, lie inside them. -/
theorem group_inside {g j n} (positive : 0 < g) (low : j < n * g) :
    j / g * g + g ≤ n * g ∧ j / g ≤ j ∧ j % g < g :=
  ⟨element_le ((Nat.div_lt_iff_lt_mul positive).mpr low), Nat.div_le_self .., Nat.mod_lt _ positive⟩

theorem unpadded {x} : 0 <<< N ||| x = x := by simp

variable (h : module.Runs B N run) (fits : Countable N) (holds : Holds B N p (run t))
include h fits holds

theorem board_next (live : (run t).high "tok_reset" = false) (low : i < N) :
    field ((run (t + 1)).number "board" (N * B)) (i * B) B =
      if (run t).high "tok_row" ∧ p.rows.length = i then (run t).number "tok_data" B
      else field ((run t).number "board" (N * B)) (i * B) B := by
  rw [next.board h t i low, wire.heap.at h t i low, number_eq fits low]
  simp [live, holds.idx]

theorem move_eq (full : p.rows.length = N) :
    (run t).move "move_found" "move_heap" "move_size" B N = normalMove p.rows := by
  have board (i) (low : i < N) := holds.board i (full ▸ low)
  have small := (run t).number_lt "acc" B
  have cancels : least N ((run t).number "cancels" N).testBit =
      least N fun i => p.rows.getD i 0 ^^^ nimSum p.rows < p.rows.getD i 0 :=
    least_congr fun i low => by
      rw [wire.cancels h t i low, wire.top_bit h, top_by_spans small, has_topBit small,
        wire.heap.size h t i low, board i low, holds.acc, Bool.not_not]
  have nonempty : least N ((run t).number "nonempty" N).testBit =
      least N fun i => p.rows.getD i 0 - 1 < p.rows.getD i 0 :=
    least_congr fun i low => by
      rw [wire.nonempty h t i low, wire.heap.size h t i low, board i low]
      cases p.rows.getD i 0 <;> simp
  have groups := padded (N := N) (g := min N 28) (by omega)
  have any (name) := (least_isSome ((run t).number_lt name N)).symm
  have heap {i} (picked : least N ((run t).number "pick" N).testBit = some i) :
      (run t).number "move_heap" (clog2 (N + 1)) = i := by
    rw [wire.move_heap h, unpadded, select_eq groups picked, number_eq fits (least_lt picked)]
  have pick := wire.pick h t
  rw [normalMove, firstMove_eq, firstMove_eq, firstHeap_eq_least, firstHeap_eq_least, full,
    Values.move, wire.move_found h, wire.move_size h, wire.fallback h, wire.any_cancels h, any, any,
    any]
  cases winner : least N ((run t).number "cancels" N).testBit with
  | some i =>
    rw [wire.any_cancels h, any, winner] at pick
    simp only [Option.isSome_some, Bool.not_true, Bool.false_eq_true, if_false, Nat.or_zero] at pick
    have stones : (least N ((run t).number "nonempty" N).testBit).isSome := by
      have ⟨less, mem, _⟩ := List.find?_range_eq_some.mp (cancels ▸ winner)
      exact nonempty ▸ List.find?_isSome.mpr ⟨i, mem, by simp at less ⊢; omega⟩
    rw [← cancels, heap (pick ▸ winner), wire.winning h, unpadded, select_eq groups winner, pick,
      winner, stones, board i (least_lt winner), holds.acc]
    simp
  | none =>
    have zero : (run t).number "cancels" N = 0 := by simpa [winner] using any "cancels"
    simp only [wire.any_cancels h, zero, BEq.rfl, Bool.not_true, Bool.not_false, if_true,
      Nat.zero_or] at pick
    rw [← cancels, ← nonempty, winner, pick]
    cases other : least N ((run t).number "nonempty" N).testBit with
    | none => rfl
    | some i =>
      have low := least_lt other
      have less := List.find?_some (nonempty ▸ other)
      have small : p.rows.getD i 0 < 2 ^ B := board i low ▸ field_lt
      rw [heap (pick ▸ other), unpadded, select_eq groups other, board i low,
        dec_eq (by simp at less ⊢; omega) small (by bitwise)]
      simp

omit holds

theorem keeps : Keeps (core B N) run (module.PoweredUp B N (run 0)) (Holds B N) where
  powerUp up := ⟨⟨Nat.zero_le _, initial.acc h up, initial.idx h up, nofun⟩, nofun⟩
  reset reset := by constructor <;> simp [next.acc h, next.idx h, reset]
  idle holds token := by
    refine ⟨holds.short, ?_, ?_, fun i low => ?_⟩
    · simp [next.acc h, token, holds.acc]
    · simp [next.idx h, token, holds.idx]
    · rw [board_next h fits holds token.1 (Nat.lt_of_lt_of_le low holds.short), holds.board i low]
      simp [token]
  row {t p} holds token takes := by
    have room : p.rows.length < N := (takes nofun).1
    refine ⟨by simpa, by simp [next.acc h, token, holds.acc], ?_, fun i low => ?_⟩
    · have := le_two_pow_clog2 (N + 1)
      rw [next.idx h, wire.idx_plus_one h, holds.idx,
        inc_eq (x := p.rows.length) (by omega) (by bitwise)]
      simp [token]
    · rw [board_next h fits holds token.1 (by simp at low; omega)]
      have := holds.board i
      grind
  sep _ token _ := by constructor <;> simp [Core.endPass, next.acc h, next.idx h, token]
  silent quiet := by simp [Core.answer, Answer.silence, wire.sum_valid h, wire.move_valid h, quiet]
  answer holds token takes := by
    simp [Core.answer_eq (core := core B N) fits.1, Core.endPass, Core.HasDiff, wire.sum_valid h,
      wire.move_valid h, wire.sum h, token, holds.acc, move_eq h fits holds (takes nofun)]

omit h fits

theorem right (fits : 0 < B ∧ 0 < N ∧ N * B + 32 < 2 ^ 31) : module.Right (core B N) := by
  have : N ≤ N * B := Nat.le_mul_of_pos_right _ fits.1
  have : B ≤ N * B := Nat.le_mul_of_pos_left _ fits.2.1
  have countable : Countable N := by omega
  have width := countable.width
  refine .of_invariant (by decide +kernel) ?_ (by match_ports [clog2_succ fits.2.1])
    fun _ h => keeps h countable
  have ⟨positive, whole, _⟩ := padded (N := N) (g := min N 28) (by omega)
  have := Nat.mod_lt N positive
  have := Nat.div_le_self (N + (min N 28 - N % min N 28)) (min N 28)
  list_bounds [fits, countable, width] <;>
    first | omega | exact element_le ‹_› | exact element_lt ‹_› (by omega) | (split <;> omega) |
      (have := group_inside positive ‹_›; omega)

namespace Misere

read_verilog "boardstore_misere.v"

theorem right (fits : 0 < B ∧ 0 < N ∧ N * B + 32 < 2 ^ 31) :
    module.Right { core B N with rules := .misere } := by
  have : B ≤ N * B := Nat.le_mul_of_pos_left _ fits.2.1
  extend Boardstore.module (Boardstore.right fits) []

end Misere
end Nimhdl.Boardstore

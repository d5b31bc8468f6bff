import Nimhdl.EverySize.Misere

/-! # The certified replay is right for every B and N -/

namespace Nimhdl.Replay
open Verilog

read_verilog "replay.v"

abbrev core (B N : Nat) : Core := ⟨.replay, .normal, B, N, 0, true⟩

/-- The rows that the second pass has had. -/
def replayed (p : Progress) : Position := if p.firstPass.isSome then p.rows else []

structure Holds (B N : Nat) (p : Progress) (v : Values) : Prop where
  pass : v.high "replay" = p.firstPass.isSome
  acc : v.number "acc" B = if p.firstPass.isSome then 0 else nimSum p.rows
  last : p.lastSum = if v.high "valid" then some (v.number "prev" B) else none
  sig : ∀ first ∈ p.firstPass, v.number "sig" B = nimSum first ∧ first.length = N ∧
    first.take p.rows.length = p.rows
  idx : v.number "idx" (clog2 (N + 1)) = (replayed p).length
  sel : v.move "sel_found" "sel_heap" "sel_size" B N =
    firstMove (· ^^^ v.number "sig" B) (replayed p)
  fnz : v.move "fnz_found" "fnz_heap" "fnz_size" B N = firstMove (· - 1) (replayed p)

variable {B N t : Nat} {run : Nat → Values} (h : module.Runs B N run)
include h

/-- The equations of the wires that decode the token. -/
local macro "decoded " h:term:max : term => `(And.intro (wire.any_token $h) <|
  And.intro (wire.live $h) <| And.intro (wire.is_row $h) <|
    And.intro (wire.is_sep $h) (wire.close $h))

theorem cancels_eq : (run t).high "cancels" =
    ((run t).number "tok_data" B ^^^ (run t).number "sig" B <
      (run t).number "tok_data" B : Bool) := by
  have small := (run t).number_lt "sig" B
  rw [wire.cancels h, top_eq small (by bitwise), has_topBit small, Bool.not_not]

theorem sel_next (token : (run t).Has false true) :
    (run (t + 1)).move "sel_found" "sel_heap" "sel_size" B N =
      let x := (run t).number "tok_data" B
      ((run t).move "sel_found" "sel_heap" "sel_size" B N).or <|
        if (run t).high "replay" ∧ x ^^^ (run t).number "sig" B < x
        then some ⟨(run t).number "idx" (clog2 (N + 1)), x ^^^ (run t).number "sig" B⟩
        else none := by
  simp only [Values.move, next.sel_found h, next.sel_heap h, next.sel_size h, decoded h, token,
    cancels_eq h]
  cases (run t).high "sel_found" <;> simp +contextual

theorem fnz_next (token : (run t).Has false true) :
    (run (t + 1)).move "fnz_found" "fnz_heap" "fnz_size" B N =
      let x := (run t).number "tok_data" B
      ((run t).move "fnz_found" "fnz_heap" "fnz_size" B N).or <|
        if (run t).high "replay" ∧ x - 1 < x
        then some ⟨(run t).number "idx" (clog2 (N + 1)), x - 1⟩ else none := by
  simp only [Values.move, next.fnz_found h, next.fnz_heap h, next.fnz_size h, decoded h, token,
    wire.nonempty h]
  obtain zero | positive := Nat.eq_zero_or_pos ((run t).number "tok_data" B)
  · cases (run t).high "fnz_found" <;> simp [zero]
  · rw [dec_eq positive (Values.number_lt ..) (by bitwise)]
    cases (run t).high "fnz_found" <;> simp +contextual [Nat.ne_of_gt positive, Nat.sub_one_lt]

theorem row {p} (holds : Holds B N p (run t)) (token : (run t).Has false true)
    (takes : (core B N).TakesRow p ((run t).number "tok_data" B)) :
    Holds B N { p with rows := p.rows ++ [(run t).number "tok_data" B] } (run (t + 1)) := by
  have ⟨room, same⟩ : p.rows.length < N ∧ _ := takes nofun
  have ⟨pass, acc, last, sig, idx, sel, fnz⟩ := holds
  have plusOne : (run t).number "idx_plus_one" (clog2 (N + 1)) = (replayed p).length + 1 := by
    have := le_two_pow_clog2 (N + 1)
    rw [wire.idx_plus_one h, idx,
      inc_eq (x := (replayed p).length) (by grind [replayed]) (by bitwise)]
  obtain ⟨rows, _ | first, _⟩ := p <;> constructor <;>
    simp [next.replay h, next.acc h, next.valid h, next.prev h, next.sig h, next.idx h,
      sel_next h token, fnz_next h token, decoded h, token, pass, acc, ← last, idx, sel, fnz,
      plusOne, replayed, firstMove_append]
  simp [List.take_add_one, sig first rfl, same first rfl]

theorem keeps (long : 0 < N) : Keeps (core B N) run (module.PoweredUp B N (run 0)) (Holds B N) where
  powerUp up := by
    refine ⟨?_, nofun⟩
    constructor <;> simp [replayed, Values.move, initial.replay h up, initial.acc h up,
      initial.valid h up, initial.idx h up, initial.sel_found h up, initial.fnz_found h up]
  reset reset := by
    constructor <;> simp [replayed, Values.move, next.replay h, next.acc h, next.valid h,
      next.idx h, next.sel_found h, next.fnz_found h, decoded h, reset]
  idle holds token := by
    cases holds
    constructor <;> simp only [Values.move, next.replay h, next.acc h, next.valid h, next.prev h,
      next.sig h, next.idx h, next.sel_found h, next.sel_heap h, next.sel_size h, next.fnz_found h,
      next.fnz_heap h, next.fnz_size h, decoded h, token] <;> assumption
  row := row h
  sep {t p} holds token takes := by
    have full : p.rows.length = N := takes nofun
    obtain ⟨rows, _ | first, _⟩ := p <;> constructor <;>
      simp [Core.endPass, replayed, Values.move, next.replay h, next.acc h, next.valid h,
        next.prev h, next.sig h, next.idx h, next.sel_found h, next.fnz_found h, decoded h, token,
        holds.pass, holds.acc, ← holds.last, full]
  silent quiet := by simp [Core.answer, Answer.silence, wire.sum_valid h, wire.move_valid h, quiet]
  answer {t p} holds token takes := by
    have full : p.rows.length = N := takes nofun
    have move : (run t).move "move_found" "move_heap" "move_size" B N = Option.or
        ((run t).move "sel_found" "sel_heap" "sel_size" B N)
        ((run t).move "fnz_found" "fnz_heap" "fnz_size" B N) := by
      simp only [Values.move, wire.move_found h, wire.move_heap h, wire.move_size h]
      cases (run t).high "sel_found" <;> simp
    rw [Core.answer_eq long]
    obtain ⟨rows, _ | first, _⟩ := p
    · obtain ⟨pass, acc, rfl, _⟩ := holds
      simp [Core.endPass, Core.HasDiff, wire.sum_valid h, wire.sum h, wire.diff_known h,
        wire.diff h, wire.move_valid h, decoded h, token, pass, acc, Nat.xor_comm]
    · have ⟨sig, length, same⟩ := holds.sig first rfl
      obtain rfl : first = rows := by rwa [full, ← length, List.take_length] at same
      simp [Core.endPass, wire.sum_valid h, wire.move_valid h, decoded h, token, holds.pass, move,
        holds.sel, holds.fnz, sig, replayed, normalMove]

omit h

theorem right (fits : 0 < B ∧ B < 2 ^ 31 ∧ Countable N) : module.Right (core B N) :=
  have width := fits.2.2.width
  .of_invariant (by decide +kernel) (by list_bounds [fits, width] <;> omega)
    (by match_ports [clog2_succ fits.2.2.1]) fun _ h => keeps h fits.2.2.1

namespace Misere

read_verilog "replay_misere.v"

theorem right (fits : 0 < B ∧ B < 2 ^ 31 ∧ Countable N) :
    module.Right { core B N with rules := .misere } := by
  extend Replay.module (Replay.right fits) []

end Misere
end Nimhdl.Replay

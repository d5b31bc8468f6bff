import Nimhdl.EverySize.Text

/-! # The certified summary is right for every B -/

namespace Nimhdl.Summary
open Verilog

read_verilog "summary.v"

abbrev core (B N : Nat) : Core := ⟨.summary, .normal, B, N, 0, true⟩

def Holds (B : Nat) (p : Progress) (v : Values) : Prop :=
  v.number "acc" B = nimSum p.rows ∧
  p.lastSum = if v.high "valid" then some (v.number "prev" B) else none

variable {B N : Nat}

theorem keeps (run) (h : module.Runs B N run) :
    Keeps (core B N) run (module.PoweredUp B N (run 0)) (Holds B) where
  powerUp up := by simp [Holds, initial.acc h up, initial.valid h up]
  reset reset := by simp [Holds, next.acc h, next.valid h, reset]
  idle holds token := by simpa [Holds, next.acc h, next.valid h, next.prev h, token] using holds
  row holds token _ := by
    simp [Holds, next.acc h, next.valid h, next.prev h, token, holds.1, holds.2]
  sep holds token _ := by
    simp [Holds, Core.endPass, next.acc h, next.valid h, next.prev h, token, holds.1]
  silent quiet := by simp [Core.answer, Answer.silence, wire.sum_valid h, quiet]
  answer holds token _ := by
    simp [Core.answer, Core.endPass, Core.HasDiff, wire.sum_valid h, wire.sum h, wire.diff_known h,
      wire.diff h, token, holds.1, holds.2, Nat.xor_comm]

theorem right (fits : 0 < B ∧ B < 2 ^ 31) : module.Right (core B N) :=
  .of_invariant (by decide +kernel) (by list_bounds [fits]) (by match_ports [parameters]) keeps

end Nimhdl.Summary

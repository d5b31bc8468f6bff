import Nimhdl.Proof.Drivers
import Nimhdl.Proof.Game
import Nimhdl.Proof.Induction
import Nimhdl.Proof.Sat
import Nimhdl.Verilog.Parser

/-! # The check that a text is a core, and the theorem that the check is right -/

namespace Nimhdl

/-- What the search found. It is not trusted: a wrong certificate only fails the check. -/
structure Certificate where
  /-- The idle clocks in a row after which the registers stop changing. -/
  settling : Nat
  /-- The SAT solver's proof, in the LRAT format. -/
  proof : String

def check (read : Except String Circuit) (core : Core) (certificate : Certificate) : Bool :=
  match read.bind (Machine.of core) with
  | .ok m => 0 < core.bits && certifies m.definition (m.goal certificate.settling) certificate.proof
  | .error _ => false

inductive Certified (read : Except String Circuit) (core : Core) : Prop
  | mk (certificate : Certificate) (passes : check read core certificate)

theorem Certified.implements {read core} (certified : Certified read core) :
    ∃ circuit, read = .ok circuit ∧ Implements circuit core := by
  obtain ⟨certificate, h⟩ := certified
  obtain _ | circuit := read
  · cases h
  unfold check at h
  split at h <;> simp only [Bool.and_eq_true, decide_eq_true_eq, Bool.false_eq_true] at h
  rename_i m made
  obtain ⟨sound, rfl, rfl⟩ := Machine.sound_of made
  obtain ⟨wide, certified⟩ := h
  have goal (s choices) := List.forall_mem_cons.mp <| Formula.eval_every.mp <|
    certifies_sound certified (m.eval_definition s sound wide choices)
  have settles := Machine.settles_of_formula sound fun s choices => (goal s choices).1
  have meets (o) (mem : o ∈ m.core.obligations certificate.settling) : m.Meets o :=
    Machine.meets_of_formula wide fun s choices => (goal s choices).2 _ (List.mem_map_of_mem mem)
  obtain ⟨_, invariant⟩ : ∃ holds, m.Invariant holds := by
    by_cases summary : m.core.variant = .summary
    · exact ⟨_, Machine.summing_invariant summary meets⟩
    · exact ⟨_, Machine.deciding_invariant wide summary settles meets⟩
  exact ⟨_, rfl, invariant.implements sound (Machine.flushes meets)⟩

end Nimhdl

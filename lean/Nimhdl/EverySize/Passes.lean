import Nimhdl.EverySize.Equations
import Nimhdl.EverySize.Functions
import Nimhdl.Proof.Invariant

/-! # From an invariant over passes to `Implements`

To prove a core for every size, say what its registers hold at each point of a pass. Show that each
token keeps this true, and that a separator gets the right answer. This file does the rest. -/

namespace Nimhdl
open Verilog

/-- The token on the inputs is no reset, and has these two flags. -/
abbrev Values.Has (v : Values) (sep row : Bool) : Prop :=
  v.high "tok_reset" = false ∧ v.high "tok_sep" = sep ∧ v.high "tok_row" = row

/-- The move in three signals, of which the first says whether there is one. -/
def Values.move (v : Values) (found heap size : String) (B N : Nat) : Option Move :=
  if v.high found then some ⟨v.number heap (clog2 (N + 1)), v.number size B⟩ else none

/-- Verilog's integers can count N heaps. -/
abbrev Countable (N : Nat) : Prop := 0 < N ∧ N + 1 < 2 ^ 31

/-- The bounds on R, the bits in a heap's number. -/
theorem Countable.width {N} (fits : Countable N) : 0 < clog2 (N + 1) ∧ clog2 (N + 1) ≤ 31 :=
  ⟨by rw [clog2_succ fits.1]; omega, clog2_le (Nat.le_of_lt fits.2)⟩

theorem Core.answer_eq {core : Core} (long : 0 < core.heaps) (v : Values) : core.answer v = {
    sum := if v.high "sum_valid" then some (v.number "sum" core.bits) else none
    diff := if core.HasDiff ∧ v.high "sum_valid" ∧ v.high "diff_known"
      then some (v.number "diff" core.bits) else none
    move := if core.HasMove ∧ v.high "move_valid"
      then some (v.move "move_found" "move_heap" "move_size" core.bits core.heaps) else none } := by
  rw [Values.move, clog2_succ long]
  rfl

/-- Every token keeps `holds` true of the protocol's progress and the signals. -/
structure Inductive (core : Core) (run : Nat → Values) (holds : Progress → Values → Prop) :
    Prop where
  reset {t} : (run t).high "tok_reset" = true → holds {} (run (t + 1))
  idle {t p} : holds p (run t) → (run t).Has (sep := false) (row := false) → holds p (run (t + 1))
  row {t p} : holds p (run t) → (run t).Has (sep := false) (row := true) →
    core.TakesRow p ((run t).number "tok_data" core.bits) →
    holds { p with rows := p.rows ++ [(run t).number "tok_data" core.bits] } (run (t + 1))
  sep {t p} : holds p (run t) → (run t).Has (sep := true) (row := false) → core.TakesSep p →
    holds (core.endPass p).1 (run (t + 1))

/-- `holds` is an inductive invariant, from which the right answers follow. -/
structure Keeps (core : Core) (run : Nat → Values) (poweredUp : Prop)
    (holds : Progress → Values → Prop) : Prop extends Inductive core run holds where
  powerUp : poweredUp → holds {} (run 0) ∧ ∀ t < core.latency, core.answer (run t) = .silence
  silent {t} : (run t).high "tok_sep" = false → core.answer (run (t + core.latency)) = .silence
  answer {t p} : holds p (run t) → (run t).Has (sep := true) (row := false) → core.TakesSep p →
    core.answer (run (t + core.latency)) = (core.endPass p).2

variable {core : Core} {run : Nat → Values} {holds : Progress → Values → Prop}

theorem Inductive.always (steps : Inductive core run holds) {start}
    (first : ∀ p ∈ start, holds p (run 0)) (t) :
    ∀ p ∈ core.progress start run t, holds p (run t) := by
  induction t with
  | zero => exact first
  | succ t ih =>
    rw [Core.progress]
    match before : core.progress start run t, token : core.token (run t) with
    | _, .reset | _, .resetAndSep =>
      simpa [Core.react] using steps.reset (Core.flags_of_token token).1
    | none, .idle | none, .row _ | none, .sep | none, .rowAndSep | some _, .rowAndSep =>
      simp [Core.react]
    | some p, .idle => simpa [Core.react] using steps.idle (ih p before) (Core.flags_of_token token)
    | some p, .row _ =>
      obtain ⟨live, sep, row, rfl⟩ := Core.flags_of_token token
      simp only [Core.react]
      split
      · simpa using steps.row (ih p before) ⟨live, sep, row⟩ ‹_›
      · nofun
    | some p, .sep =>
      simp only [Core.react]
      split
      · simpa using steps.sep (ih p before) (Core.flags_of_token token) ‹_›
      · nofun

/-- An answer that is owed is silence, or else that to a separator. -/
theorem Core.owed_cases {before v owed} (h : (core.react before (core.token v)).2 = some owed) :
    v.high "tok_sep" = false ∧ owed = .silence ∨
    ∃ p ∈ before, v.Has true false ∧ core.TakesSep p ∧ owed = (core.endPass p).2 := by
  cases before <;> cases token : core.token v <;> have flags := Core.flags_of_token token <;>
    simp only [token, Core.react] at h flags <;> (try split at h) <;>
    cases h <;> first | exact .inr ⟨_, rfl, flags, ‹_›, rfl⟩ | simp [flags]

theorem Keeps.obeys {poweredUp} (keeps : Keeps core run poweredUp holds) {start}
    (first : ∀ p ∈ start, holds p (run 0)) : core.Obeys start run := fun t _ owed => by
  obtain ⟨quiet, rfl⟩ | ⟨p, now, sep, takes, rfl⟩ := Core.owed_cases owed
  · exact keeps.silent quiet
  · exact keeps.answer (keeps.always first t p now) sep takes

def inputNames : List String := ["clk", "tok_row", "tok_sep", "tok_reset", "tok_data"]

namespace Verilog.Module

/-- At this size, the module is legal Verilog and implements the core. -/
structure Right (m : Module) (core : Core) : Prop where
  valid : m.valid (m.at core.bits core.heaps)
  implements : Implements (m.circuit (m.at core.bits core.heaps)) core

theorem Right.of_obeys {m : Module} (orderly : m.Orderly inputNames)
    (valid : m.valid (m.at core.bits core.heaps))
    (ports : core.inputs ++ core.outputs ⊆ (m.circuit (m.at core.bits core.heaps)).ports)
    (obeys : ∀ run, m.Runs core.bits core.heaps run → core.Obeys none run ∧
      (m.PoweredUp core.bits core.heaps (run 0) →
        core.Obeys (some {}) run ∧ ∀ t < core.latency, core.answer (run t) = .silence)) :
    m.Right core :=
  have sound := m.machine_sound (core := core) orderly ports
  ⟨valid, ports,
    fun contents inputs => ⟨_, sound.run contents inputs, fun _ => sound.values_register,
      fun _ _ => sound.values_input⟩,
    fun run isRun => (obeys run ⟨valid, isRun⟩).1, fun _ run isRun => (obeys run ⟨valid, isRun⟩).2⟩

theorem Right.of_invariant {m : Module} (orderly : m.Orderly inputNames)
    (valid : m.valid (m.at core.bits core.heaps))
    (ports : core.inputs ++ core.outputs ⊆ (m.circuit (m.at core.bits core.heaps)).ports)
    (keeps : ∀ run, m.Runs core.bits core.heaps run →
      Keeps core run (m.PoweredUp core.bits core.heaps (run 0)) holds) : m.Right core :=
  .of_obeys orderly valid ports fun run h =>
    have keeps := keeps run h
    ⟨keeps.obeys nofun, fun up =>
      ⟨keeps.obeys (by simpa using (keeps.powerUp up).1), (keeps.powerUp up).2⟩⟩

end Verilog.Module
end Nimhdl

import Nimhdl.Proof.Bits
import Nimhdl.Proof.Machine

/-! # From an invariant to the claims about every run -/

namespace Nimhdl

theorem Core.flags_of_token {core : Core} {v token} (h : core.token v = token) :
    let (reset, sep, row) := (v.high "tok_reset", v.high "tok_sep", v.high "tok_row")
    match token with
    | .idle => reset = false ∧ sep = false ∧ row = false
    | .row x => reset = false ∧ sep = false ∧ row = true ∧ v.number "tok_data" core.bits = x
    | .sep => reset = false ∧ sep = true ∧ row = false
    | .reset => reset = true ∧ sep = false
    | .resetAndSep => reset = true ∧ sep = true
    | .rowAndSep => True := by
  unfold Core.token at h
  split at h <;> subst h <;> simp only [*, and_self]

theorem Core.row_lt {core : Core} {v x} (h : core.token v = .row x) : x < 2 ^ core.bits :=
  (flags_of_token h).2.2.2 ▸ Values.number_lt ..

theorem Core.token_congr {core : Core} {v w : Values}
    (same : ∀ bit, core.IsInput bit → v bit = w bit) :
    core.token v = core.token w := by
  have same {name index} (mem : name ∈ ["tok_row", "tok_sep", "tok_reset", "tok_data"]) :=
    same { name, index } (.tail _ mem)
  have data : v.number "tok_data" core.bits = w.number "tok_data" core.bits :=
    Nat.eq_of_testBit_eq fun _ => by
      rw [Values.testBit_number, Values.testBit_number, same (by simp)]
  simp only [Core.token, Values.high]
  rw [data, same (by simp), same (by simp), same (by simp)]

namespace Machine
variable (m : Machine)

/-- The answer is `a`, this many clocks after `input`, whatever inputs follow. -/
def Answers (a : Answer) : Nat → (state input : Values) → Prop
  | 0, state, input => m.core.answer (m.values state input) = a
  | delay + 1, state, input => ∀ following, Answers a delay (m.next state input) following

abbrev Silent := m.Answers .silence m.core.latency

/-- `holds` ties the protocol's progress to the machine's state, and every token keeps it so. -/
structure Invariant (holds : Progress → Values → Prop) : Prop where
  powerUp : m.core.powersUpReady → ∀ first, holds {} (m.powerUp first)
  reset : ∀ state input, m.core.token input = .reset ∨ m.core.token input = .resetAndSep →
    holds {} (m.next state input)
  quietReset : ∀ {p state input}, holds p state → m.core.token input = .reset → m.Silent state input
  idle : ∀ {p state input}, holds p state → m.core.token input = .idle →
    m.Silent state input ∧ holds p (m.next state input)
  row : ∀ {p state input x}, holds p state → m.core.token input = .row x → m.core.TakesRow p x →
    m.Silent state input ∧ holds { p with rows := p.rows ++ [x] } (m.next state input)
  sep : ∀ {p state input}, holds p state → m.core.token input = .sep → m.core.TakesSep p →
    m.Answers (m.core.endPass p).2 m.core.latency state input ∧
    holds (m.core.endPass p).1 (m.next state input)

variable {m} {holds : Progress → Values → Prop}

theorem Invariant.react (invariant : m.Invariant holds)
    (flushes : 0 < m.core.latency →
      ∀ state input, m.core.token input = .reset → m.Silent state input)
    {progress : Option Progress} {state} (input) (before : ∀ p ∈ progress, holds p state) :
    (∀ p ∈ (m.core.react progress (m.core.token input)).1, holds p (m.next state input)) ∧
    ∀ a ∈ (m.core.react progress (m.core.token input)).2,
      m.Answers a m.core.latency state input := by
  have reset := invariant.reset state input
  cases progress with
  | none => cases token : m.core.token input <;> simp_all [Core.react]
  | some p =>
    have before := before p rfl
    cases token : m.core.token input with
    | reset => simp [Core.react, reset, token, invariant.quietReset before token]
    | resetAndSep | rowAndSep => simp [Core.react, reset, token]
    | idle => simp [Core.react, invariant.idle before token]
    | row x =>
      simp only [Core.react]
      split
      · simp [invariant.row before token ‹_›]
      · simp
    | sep =>
      simp only [Core.react]
      split
      · simp [invariant.sep before token ‹_›]
      · simp

theorem Answers.in_run (sound : m.Sound) {run} (isRun : m.circuit.Run run) {a delay t}
    (h : m.Answers a delay (m.states (run 0) run t) (run t)) :
    m.core.answer (run (t + delay)) = a := by
  induction delay generalizing t with
  | zero => rwa [Answers, sound.values_states isRun] at h
  | succ delay ih => exact Nat.add_right_comm t 1 delay ▸ ih (t := t + 1) (h _)

/-- A pipeline is silenced by a reset from any state, and is silent at power-up. -/
structure Flushes (m : Machine) : Prop where
  reset : 0 < m.core.latency → ∀ state input, m.core.token input = .reset → m.Silent state input
  powerUp : m.core.powersUpReady → ∀ t < m.core.latency, ∀ first input,
    m.Answers .silence t (m.powerUp first) input

theorem Invariant.implements (invariant : m.Invariant holds) (sound : m.Sound)
    (flushes : m.Flushes) :
    Implements m.circuit m.core := by
  have obeys {run start} (isRun : m.circuit.Run run) (first : ∀ p ∈ start, holds p (run 0)) :
      m.core.Obeys start run := by
    have always (t) : ∀ p ∈ m.core.progress start run t, holds p (m.states (run 0) run t) := by
      induction t with
      | zero => exact first
      | succ t ih => exact (invariant.react flushes.reset (run t) ih).1
    exact fun t a owed =>
      ((invariant.react flushes.reset (run t) (always t)).2 a owed).in_run sound isRun
  refine ⟨sound.ports, fun contents inputs => ⟨_, sound.run contents inputs, ?_, ?_⟩,
    fun run isRun => obeys isRun nofun, fun ready run isRun poweredUp => ?_⟩
  · exact fun _ mem => sound.values_register mem
  · exact fun _ _ mem => sound.values_input mem
  have same : m.powerUp (run 0) = run 0 := funext fun bit => by
    have := fun mem => poweredUp bit (sound.zeroed.mp mem)
    grind [Machine.powerUp]
  refine ⟨obeys isRun (by simpa [same] using invariant.powerUp ready (run 0)), fun t early => ?_⟩
  have silent := same ▸ flushes.powerUp ready t early (run 0) (run 0)
  exact Nat.zero_add t ▸ Answers.in_run (t := 0) sound isRun silent

end Machine

end Nimhdl

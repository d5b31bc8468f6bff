import Nimhdl.Proof.Machine
import Nimhdl.Proof.Numbers

/-! # The machine, unrolled along a stream whose data are unknown -/

namespace Nimhdl

/-- What is known of one clock's inputs. -/
inductive Clock
  | any | idle | sep
  /-- The scenario's heap `j`. -/
  | row (j : Nat)
  | reset
  /-- A reset with no separator beside it. -/
  | quietReset
  deriving DecidableEq, Hashable

namespace Clock
variable {core : Core} (s : Scenario core)

@[simp] def Fits (input : Values) : Clock → Prop
  | any => True
  | idle => core.token input = .idle
  | sep => core.token input = .sep
  | row j => core.token input = .row (s.heap j)
  | reset => core.token input = .reset ∨ core.token input = .resetAndSep
  | quietReset => core.token input = .reset

/-- `tok_reset`, `tok_sep` and `tok_row`, where they are known. -/
def flags : Clock → Option Bool × Option Bool × Option Bool
  | any => (none, none, none)
  | idle => (false, false, false)
  | sep => (false, true, false)
  | row _ => (false, false, true)
  | reset => (true, none, none)
  | quietReset => (true, false, none)

/-- The bit of a number that an input equals, where that is known. -/
def pin (B : Nat) (c : Clock) (bit : Bit) : Option (Number × Nat) :=
  let flag (known : Option Bool) := known.map fun high => (if high then .one else .zero, 0)
  if bit = { name := "tok_reset" } then flag c.flags.1
  else if bit = { name := "tok_sep" } then flag c.flags.2.1
  else if bit = { name := "tok_row" } then flag c.flags.2.2
  else match c with
    | row j =>
      if bit.name = "tok_data" ∧ bit.copy = 0 ∧ bit.index < B then (Number.heap j, bit.index)
      else none
    | _ => none

/-- Inputs that fit the clock. Those that it leaves unknown are taken from `choices`. -/
def force (c : Clock) (choices : Values) : Values := fun bit =>
  match c.pin core.bits bit with
  | some (n, k) => (n.eval s).testBit k
  | none => choices bit

theorem force_fits (c : Clock) (choices : Values) : c.Fits s (c.force s choices) := by
  cases c with
  | row j =>
    have : Values.number (force s (row j) choices) "tok_data" core.bits = s.heap j :=
      (Values.number_eq_iff (s.heap j).isLt).mpr fun _ low => by simp [force, pin, low]
    simp only [Fits, Core.token, this]
    simp [Values.high, force, pin, flags]
  | reset =>
    cases h : choices { name := "tok_sep" } <;> simp [Core.token, Values.high, force, pin, flags, h]
  | _ => simp [Core.token, Values.high, force, pin, flags]

theorem force_of_fits {c : Clock} {input : Values} (fits : c.Fits s input) :
    c.force s input = input := by
  have flags : (∀ high ∈ c.flags.1, input { name := "tok_reset" } = high) ∧
      (∀ high ∈ c.flags.2.1, input { name := "tok_sep" } = high) ∧
      (∀ high ∈ c.flags.2.2, input { name := "tok_row" } = high) ∧
      ∀ j, c = row j → input.number "tok_data" core.bits = s.heap j := by
    unfold Fits Core.token Values.high at fits
    cases c <;> dsimp only [flags] at fits ⊢ <;> grind
  have flag (known : Option Bool) (bit) (h : ∀ high ∈ known, input bit = high) {n k}
      (pinned : known.map (fun high => (if high then Number.one else .zero, 0)) = some (n, k)) :
      (n.eval s).testBit k = input bit := by
    rcases known with _ | _ | _ <;> cases pinned <;> simp [h _ rfl]
  funext bit
  unfold force
  split <;> try rfl
  rename_i pinned
  dsimp only [pin] at pinned
  repeat' split at pinned
  · exact flag _ _ (‹bit = _› ▸ flags.1) pinned
  · exact flag _ _ (‹bit = _› ▸ flags.2.1) pinned
  · exact flag _ _ (‹bit = _› ▸ flags.2.2.1) pinned
  all_goals cases pinned
  rename_i data
  obtain ⟨name, copy, index⟩ := bit
  obtain ⟨rfl, rfl, low⟩ := data
  simpa [← flags.2.2.2 _ rfl, Values.testBit_number] using fun _ => low

end Clock

/-- A stream of clocks. Each constructor but the first two adds one clock at the end. -/
inductive Path
  /-- The registers hold the scenario's first contents, and the next clock is number `depth`. -/
  | start (depth : Nat)
  | powerUp
  | step (before : Path) (clock : Clock)
  | maybeIdle (before : Path)
with
  /-- The number of the next clock. Paths that agree in it share that clock's unknowns. -/
  @[computed_field] depth : Path → Nat
    | .start depth => depth
    | .powerUp => 1
    | .step before _ | .maybeIdle before => before.depth + 1
  @[computed_field] digest : Path → UInt64
    | .start depth => hash depth
    | .powerUp => 11
    | .step before clock => mixHash before.digest (hash clock)
    | .maybeIdle before => mixHash before.digest 13

deriving instance DecidableEq for Path

instance (priority := high) : DecidableEq Path := fun p q =>
  withPtrEqDecEq p q fun _ => instDecidableEqPath p q

instance : Hashable Path := ⟨Path.digest⟩

/-- What a path leaves free on each clock: the unknown inputs, and whether to skip a `maybeIdle`. -/
abbrev Choices := Nat → Values × Bool

/-- The variables of the SAT problem. -/
inductive Var
  | first (bit : Bit)
  | input (clock : Nat) (bit : Bit)
  | skip (clock : Nat)
  | number (n : Number) (k : Nat)
  /-- A register, after a path. -/
  | state (path : Path) (bit : Bit)
  /-- Any bit, on the clock after a path. -/
  | value (path : Path) (clock : Clock) (bit : Bit)
  deriving DecidableEq, Hashable

def Var.bit (n : Number) (k : Nat) : Formula Var := .var (.number n k)

namespace Machine
variable (m : Machine) (s : Scenario m.core)

/-- The states that a path may end in. -/
@[simp] def Reaches : Path → Values → Prop
  | .start _, state => state = s.first
  | .powerUp, state => state = m.powerUp s.first
  | .step p c, state =>
    ∃ before input, Reaches p before ∧ c.Fits s input ∧ state = m.next before input
  | .maybeIdle p, state => Reaches p state ∨
    ∃ before input, Reaches p before ∧ Clock.idle.Fits s input ∧ state = m.next before input

def after (choices : Choices) : Path → Values
  | .start _ => s.first
  | .powerUp => m.powerUp s.first
  | .step p c => m.next (after choices p) (c.force s (choices p.depth).1)
  | .maybeIdle p =>
    if (choices p.depth).2 then after choices p
    else m.next (after choices p) (Clock.idle.force s (choices p.depth).1)

theorem reaches_after (choices : Choices) (p : Path) : m.Reaches s p (m.after s choices p) := by
  induction p with
  | start | powerUp => rfl
  | step p c ih => exact ⟨_, _, ih, c.force_fits .., rfl⟩
  | maybeIdle p ih =>
    rw [after]
    split
    · exact .inl ih
    · exact .inr ⟨_, _, ih, Clock.force_fits .., rfl⟩

theorem after_congr {choices other : Choices} (p : Path)
    (same : ∀ t < p.depth, choices t = other t) :
    m.after s choices p = m.after s other p := by
  induction p with
  | start | powerUp => rfl
  | step p _ ih | maybeIdle p ih =>
    simp only [Path.depth] at same
    simp only [after, same p.depth (by omega), ih fun t _ => same t (by omega)]

/-- The next clock's unknowns are still free to be anything. -/
theorem exists_choices {p : Path} {state} (reaches : m.Reaches s p state)
    (following : Values × Bool) :
    ∃ choices, m.after s choices p = state ∧ choices p.depth = following := by
  have extend (p : Path) (choices : Choices) : ∃ other, m.after s other p = m.after s choices p ∧
      other p.depth = following :=
    ⟨fun t => if t = p.depth then following else choices t,
      m.after_congr s p fun t _ => if_neg (by omega), if_pos rfl⟩
  suffices ∃ choices, m.after s choices p = state from
    this.elim fun choices h => h ▸ extend p choices
  cases p with
  | start | powerUp => exact ⟨fun _ => following, reaches.symm⟩
  | step p c =>
    obtain ⟨before, input, reaches, fits, rfl⟩ := reaches
    obtain ⟨choices, h⟩ := exists_choices reaches (input, false)
    exact ⟨choices, by simp [after, h, Clock.force_of_fits s fits]⟩
  | maybeIdle p =>
    rcases reaches with reaches | ⟨before, input, reaches, fits, rfl⟩
    · obtain ⟨choices, h⟩ := exists_choices reaches (state, true)
      exact ⟨choices, by simp [after, h]⟩
    · obtain ⟨choices, h⟩ := exists_choices reaches (input, false)
      exact ⟨choices, by simp [after, h, Clock.force_of_fits s fits]⟩

def valuation (choices : Choices) : Var → Bool
  | .first bit => s.first bit
  | .input clock bit => (choices clock).1 bit
  | .skip clock => (choices clock).2
  | .number n k => (n.eval s).testBit k
  | .state p bit => m.after s choices p bit
  | .value p c bit => m.values (m.after s choices p) (c.force s (choices p.depth).1) bit

def definition : Var → Option (Formula Var)
  | .first _ | .input .. | .skip _ => none
  | .number n k => n.definition Var.bit m.core k
  | .state (.start _) bit => some (.var (.first bit))
  | .state .powerUp bit => some (.and (.const (!m.zeroed bit)) (.var (.first bit)))
  | .state (.step p c) bit => (m.register bit).map (·.bind (.var <| .value p c ·))
  | .state (.maybeIdle p) bit =>
    some (.ite (.var (.skip p.depth)) (.var (.state p bit)) (.var (.state (.step p .idle) bit)))
  | .value p c bit => some <| match m.wire bit with
    | some f => f.bind (.var <| .value p c ·)
    | none =>
      if (m.register bit).isSome then .var (.state p bit) else match c.pin m.core.bits bit with
      | some (n, k) => Var.bit n k
      | none => .var (.input p.depth bit)

theorem eval_definition (sound : m.Sound) (wide : 0 < m.core.bits) (choices : Choices) (x f)
    (h : m.definition x = some f) : f.eval (m.valuation s choices) = m.valuation s choices x := by
  match x with
  | .first _ | .input .. | .skip _ => cases h
  | .number n k => exact Number.eval_definition (s := s) (fun _ _ => rfl) wide h
  | .state (.start _) _ | .state .powerUp _ => cases h; rfl
  | .state (.step p c) bit =>
    obtain ⟨_, found, rfl⟩ := Option.map_eq_some_iff.mp h
    simp only [Formula.eval_bind, Formula.eval, valuation, after, next, found]
  | .state (.maybeIdle p) bit =>
    cases h
    cases skip : (choices p.depth).2 <;> simp [valuation, after, skip]
  | .value p c bit =>
    cases h
    split
    · simp only [Formula.eval_bind, Formula.eval, valuation, sound.values_wire (sound.wire.mp ‹_›)]
    · rename_i noWire
      simp only [valuation]
      rw [values]
      simp only [noWire, Clock.force]
      split
      · rfl
      · split <;> simp [*, Var.bit, valuation]

end Machine
end Nimhdl

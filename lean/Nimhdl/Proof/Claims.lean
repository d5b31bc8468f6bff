import Nimhdl.Proof.Invariant
import Nimhdl.Proof.Paths

/-! # Claims about the answer at the end of a path, and the formulas that state them -/

namespace Nimhdl

/-- An answer in terms of the scenario. A move is the one for its first N heaps. -/
structure Expected where
  sum : Option Number := none
  diff : Option Number := none
  move : Bool := false

def Expected.eval {core} (s : Scenario core) (e : Expected) : Answer where
  sum := e.sum.map (·.eval s)
  diff := e.diff.map (·.eval s)
  move := if e.move then some (bestMove core.rules (s.position core.heaps)) else none

section Ports
variable {α : Type} (core : Core) (port : Bit → Formula α) (bit : Number → Nat → Formula α)

def equals (name : String) (width : Nat) (bits : Nat → Formula α) : Formula α :=
  .all width fun index => .not (.xor (port { name, index }) (bits index))

/-- The strobe is high just when something is expected. -/
def strobed (strobe : Formula α) : Option (Formula α) → Formula α
  | none => .not strobe
  | some right => .and strobe right

/-- The move on the ports is `firstMove` among some heaps, where that gives one. -/
def showsFirst (resize : Number → Number) (otherwise : Formula α) (heaps : List Nat) : Formula α :=
  heaps.foldr (init := otherwise) fun j =>
    .ite (Number.less bit (resize (.heap j)) (.heap j) core.bits) <|
      .and (port { name := "move_found" }) <|
      .and (equals port "move_heap" core.heapNumberBits (.const <| j.testBit ·))
        (equals port "move_size" core.bits (bit (.xor (resize (.heap j)) .flip)))

def showsMove : Formula α :=
  let heaps := List.range core.heaps
  let fallback := showsFirst core port bit .pred (.not (port { name := "move_found" })) heaps
  showsFirst core port bit (.xor · (.total core.heaps)) fallback heaps

def shows (e : Expected) : Formula α :=
  let high (name : String) := port { name }
  .and (strobed (high "sum_valid") (e.sum.map (equals port "sum" core.bits <| bit ·))) <|
  .and (strobed (.and (.const core.HasDiff) (.and (high "sum_valid") (high "diff_known")))
    (e.diff.map (equals port "diff" core.bits <| bit ·))) <|
  strobed (.and (.const core.HasMove) (high "move_valid"))
    (if e.move then showsMove core port bit else none)

variable {core port bit} {s : Scenario core} {value : α → Bool} {v : Values}
  (ports : ∀ b, (port b).eval value = v b)
include ports

theorem eval_equals {name width bits x} (bound : x < 2 ^ width)
    (h : ∀ k, (bits k).eval value = x.testBit k) :
    (equals port name width bits).eval value ↔ v.number name width = x := by
  simp [equals, Formula.eval_all, Values.number_eq_iff bound, ports, h]

variable (bits : ∀ n k, (bit n k).eval value = (n.eval s).testBit k) (wide : 0 < core.bits)
include bits wide

theorem eval_showsFirst {resize : Number → Number} {f : Nat → Nat}
    (resizes : ∀ n, (resize n).eval s = f (n.eval s)) (otherwise) :
    (showsFirst core port bit resize otherwise (List.range core.heaps)).eval value ↔
      match firstMove f (s.position core.heaps) with
      | none => otherwise.eval value = true
      | some m => v.high "move_found" ∧ v.number "move_heap" core.heapNumberBits = m.heap ∧
        v.number "move_size" core.bits = m.size ^^^ Number.flip.eval s := by
  have numbered : (s.position core.heaps).zipIdx =
      (List.range core.heaps).map fun j => (↑(s.heap j), j) :=
    List.ext_getElem (by simp) (by simp [Scenario.position])
  have small : ∀ j ∈ List.range core.heaps, j < 2 ^ core.heapNumberBits :=
    fun j mem => Nat.lt_trans (List.mem_range.mp mem) Nat.lt_log2_self
  rw [firstMove, numbered]
  generalize List.range core.heaps = heaps at small
  induction heaps with
  | nil => rfl
  | cons j heaps ih =>
    have heap := eval_equals (name := "move_heap") (bits := (.const <| j.testBit ·)) ports
      (small j (by simp)) fun _ => rfl
    have size := eval_equals (name := "move_size") ports
      (Number.eval_lt wide s (.xor (resize (.heap j)) .flip)) (bits _)
    by_cases less : f (s.heap j) < s.heap j
    · simp [showsFirst, Number.eval_less bits wide, resizes, less, heap, size, ports, Values.high]
    · simpa [showsFirst, Number.eval_less bits wide, resizes, less] using
        ih fun j mem => small j (by simp [mem])

theorem eval_showsMove : (showsMove core port bit).eval value ↔
    (if v.high "move_found" then
      some ⟨v.number "move_heap" core.heapNumberBits, v.number "move_size" core.bits⟩ else none) =
      bestMove core.rules (s.position core.heaps) := by
  rw [showsMove, eval_showsFirst ports bits wide (f := (· ^^^ nimSum (s.position core.heaps)))
    fun _ => rfl, bestMove, normalMove]
  cases firstMove (· ^^^ _) _ with
  | some m => simp
  | none =>
    dsimp only
    rw [eval_showsFirst ports bits wide (f := (· - 1)) fun _ => rfl]
    cases firstMove (· - 1) _ <;> simp [ports, Values.high]

theorem eval_shows (e : Expected) :
    (shows core port bit e).eval value ↔ core.answer v = e.eval s := by
  have word (name n) := eval_equals (name := name) ports (Number.eval_lt wide s n) (bits n)
  simp only [shows, Formula.eval, Bool.and_eq_true, Core.answer, Expected.eval, Answer.mk.injEq]
  refine and_congr ?_ (and_congr ?_ ?_)
  · cases e.sum <;> simp [strobed, ports, Values.high, word]
  · cases e.diff <;> simp [strobed, ports, Values.high, word] <;> grind
  · cases e.move <;> simp [strobed, ports, Values.high, eval_showsMove ports bits wide] <;> grind

end Ports

/-- After `path`, the answer comes `delay` clocks after `clock`, whatever follows it. -/
structure Claim where
  path : Path
  clock : Clock
  delay : Nat
  expected : Expected

def Claim.formula (core : Core) : Claim → Formula Var
  | ⟨path, clock, 0, e⟩ => shows core (.var <| .value path clock ·) Var.bit e
  | ⟨path, clock, delay + 1, e⟩ => formula core ⟨.step path clock, .any, delay, e⟩
termination_by claim => claim.delay

/-- The claims must hold in every scenario in which the given ones do. -/
structure Obligation where
  given : List Claim := []
  claims : List Claim

def Obligation.formula (core : Core) (o : Obligation) : Formula Var :=
  .or (.not (.every (o.given.map (·.formula core)))) (.every (o.claims.map (·.formula core)))

namespace Machine
variable (m : Machine)

def Holds (s : Scenario m.core) (c : Claim) : Prop :=
  ∀ state input, m.Reaches s c.path state → c.clock.Fits s input →
    m.Answers (c.expected.eval s) c.delay state input

def Meets (o : Obligation) : Prop := ∀ s, (∀ c ∈ o.given, m.Holds s c) → ∀ c ∈ o.claims, m.Holds s c

variable {m} (wide : 0 < m.core.bits)
include wide

theorem holds_iff (s) (c : Claim) :
    m.Holds s c ↔ ∀ choices, (c.formula m.core).eval (m.valuation s choices) := by
  obtain ⟨path, clock, delay, e⟩ := c
  induction delay generalizing path clock with
  | zero =>
    have right (choices : Choices) := eval_shows (port := (.var <| .value path clock ·))
      (bit := Var.bit) (value := m.valuation s choices) (s := s)
      (v := m.values (m.after s choices path) (clock.force s (choices path.depth).1))
      (fun _ => rfl) (fun _ _ => rfl) wide e
    simp only [Claim.formula, right]
    refine ⟨fun h choices => h _ _ (m.reaches_after ..) (clock.force_fits ..),
      fun h state input reaches fits => ?_⟩
    obtain ⟨choices, same⟩ := m.exists_choices s reaches (input, false)
    dsimp only at same fits
    simpa only [same, Clock.force_of_fits s fits, Answers] using h choices
  | succ delay ih =>
    rw [Claim.formula, ← ih]
    exact ⟨fun h _ following ⟨_, _, reaches, fits, eq⟩ _ => eq ▸ h _ _ reaches fits following,
      fun h _ _ reaches fits following => h _ following ⟨_, _, reaches, fits, rfl⟩ trivial⟩

theorem meets_of_formula {o : Obligation}
    (h : ∀ s choices, (o.formula m.core).eval (m.valuation s choices)) : m.Meets o := by
  intro s given c mem
  refine (holds_iff wide s c).mpr fun choices => ?_
  have given : (Formula.every (o.given.map (·.formula m.core))).eval (m.valuation s choices) := by
    simpa [Formula.eval_every] using fun c mem => (holds_iff wide s c).mp (given c mem) choices
  have := h s choices
  simp [Obligation.formula, given, Formula.eval_every] at this
  exact this c mem

end Machine
end Nimhdl

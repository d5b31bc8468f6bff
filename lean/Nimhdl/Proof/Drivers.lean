import Std.Data.HashSet
import Nimhdl.Proof.Machine

/-! # Checking that a circuit is a state machine -/

namespace Nimhdl
open Std

def Formula.variables {α} (f : Formula α) (others : List α := []) : List α :=
  match f with
  | const _ => others
  | var x => x :: others
  | not f => f.variables others
  | and f g | or f g | xor f g => f.variables (g.variables others)
  | ite c f g => c.variables (f.variables (g.variables others))

theorem Formula.eval_congr {α} {v w : α → Bool} (f : Formula α) (others)
    (h : ∀ x ∈ f.variables others, v x = w x) : f.eval v = f.eval w ∧ ∀ x ∈ others, v x = w x := by
  induction f generalizing others with
  | const | var => simp_all [variables, eval]
  | not f ih => simpa [eval] using ih _ h
  | and f g left right | or f g left right | xor f g left right =>
    have ⟨left, h⟩ := left _ h
    simpa only [eval, left, (right _ h).1, true_and] using (right _ h).2
  | ite c f g condition left right =>
    have ⟨condition, h⟩ := condition _ h
    have ⟨left, h⟩ := left _ h
    simpa only [eval, condition, left, (right _ h).1, true_and] using (right _ h).2

/-- Each equation by its bit, with its place in the list. -/
abbrev Table := HashMap Bit (Formula Bit × Nat)

def Table.of (equations : List (Bit × Formula Bit)) : Table :=
  equations.zipIdx.foldr (fun ((bit, f), place) table => table.insert bit (f, place)) {}

theorem Table.of_sound {equations} {bit : Bit} {f : Formula Bit} {place : Nat}
    (h : (Table.of equations)[bit]? = some (f, place)) : equations[place]? = some (bit, f) := by
  suffices ((bit, f), place) ∈ equations.zipIdx from List.mem_zipIdx_iff_getElem?.mp this
  unfold of at h
  generalize equations.zipIdx = all at h
  induction all <;> grind

/-- A bit that has two equations. -/
def Table.twice? (table : Table) (equations : List (Bit × Formula Bit)) : Option Bit :=
  (equations.zipIdx.find? fun ((bit, _), place) => table[bit]?.map (·.2) != some place).map (·.1.1)

def Table.formula (table : Table) (bit : Bit) : Option (Formula Bit) := table[bit]?.map (·.1)

theorem Table.formula_of {equations} (once : (Table.of equations).twice? equations = none) {bit f} :
    (Table.of equations).formula bit = some f ↔ (bit, f) ∈ equations := by
  simp only [formula, Option.map_eq_some_iff]
  refine ⟨fun ⟨_, found, same⟩ => same ▸ List.mem_of_getElem? (of_sound found), fun mem => ?_⟩
  obtain ⟨place, at_place⟩ := List.mem_iff_getElem?.mp mem
  simp only [twice?, Option.map_eq_none_iff, List.find?_eq_none] at once
  obtain ⟨g, found⟩ : ∃ g, (Table.of equations)[bit]? = some (g, place) := by
    simpa using once ((bit, f), place) (List.mem_zipIdx_iff_getElem?.mpr at_place)
  exact ⟨_, found, by simpa [at_place, eq_comm] using of_sound found⟩

def Bit.describe (bit : Bit) : String := s!"bit {bit.index} of `{bit.name}`"

/-- An output, or a bit that is read, which is neither an input nor `driven`. -/
def Circuit.undriven? (circuit : Circuit) (driven : Bit → Bool) : Option Bit :=
  let undriven (bit : Bit) :=
    !driven bit && circuit.ports.all fun port => port.direction = .output || port.name ≠ bit.name
  let ports := circuit.ports.flatMap fun { name, width, .. } =>
    (List.range width).map fun index => ({ name, index } : Bit)
  ports.find? undriven <|>
    (circuit.wires ++ circuit.registers).findSome? (·.2.variables.find? undriven)

instance (core : Core) : DecidablePred core.IsInput := fun _ => inferInstanceAs (Decidable (_ ∈ _))

/-- The circuit as a machine with the core's ports, or why it is none. -/
def Machine.of (core : Core) (circuit : Circuit) : Except String Machine :=
  let (wires, registers) := (Table.of circuit.wires, Table.of circuit.registers)
  let zeroed := HashSet.ofList circuit.zeroed
  let rank (bit : Bit) := (wires[bit]?.map (·.2 + 1)).getD 0
  let missing := (core.inputs ++ core.outputs).find? (· ∉ circuit.ports)
  let twice := (wires.twice? circuit.wires).or <| (registers.twice? circuit.registers).or <|
    ((circuit.registers.find? fun e => core.IsInput e.1 || (wires.formula e.1).isSome).or <|
      circuit.wires.find? (core.IsInput ·.1)).map (·.1)
  let early := circuit.wires.findSome? fun e => e.2.variables.find? (rank e.1 ≤ rank ·)
  match missing, twice, early, circuit.undriven? fun bit => bit ∈ wires || bit ∈ registers with
  | none, none, none, none =>
    .ok { core, circuit, wire := wires.formula, register := registers.formula,
          zeroed := zeroed.contains, rank }
  | some { direction, name, width }, _, _, _ =>
    let direction := if direction = .input then "input" else "output"
    .error s!"the core needs a {width}-bit {direction} `{name}`"
  | _, some bit, _, _ => .error s!"{bit.describe} has two drivers"
  | _, _, some bit, _ => .error s!"{bit.describe} is read before it is driven"
  | _, _, _, some bit => .error s!"{bit.describe} has no driver"

theorem Machine.sound_of {core circuit m} (h : of core circuit = .ok m) :
    m.Sound ∧ m.core = core ∧ m.circuit = circuit := by
  simp only [of] at h
  split at h <;> cases h
  rename_i ports twice ordered _
  simp only [Option.or_eq_none_iff, Option.map_eq_none_iff, List.find?_eq_none,
    List.findSome?_eq_none_iff] at ports twice ordered
  obtain ⟨wiresOnce, registersOnce, registers, wires⟩ := twice
  refine ⟨?_, rfl, rfl⟩
  exact {
    ports := fun port mem => by simpa using ports port mem
    wire := Table.formula_of wiresOnce
    register := Table.formula_of registersOnce
    zeroed := by simp
    ordered := fun e mem _ _ same =>
      (e.2.eval_congr [] fun x read => same x (by simpa using ordered e mem x read)).1
    wire_free := fun e mem => by simpa using wires e mem
    register_free := fun e mem => by simpa using registers e mem }

end Nimhdl

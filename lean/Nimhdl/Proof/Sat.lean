import Std.Data.HashMap
import Std.Tactic.BVDecide.Reflect
import Nimhdl.Proof.Bits

/-! # From a formula to a SAT problem

Some of the formula's variables have definitions. These are unfolded on demand into a graph of AND
gates, with constants folded and equal gates shared. Lean's own LRAT checker then replays a
solver's proof that the formula cannot be false. -/

namespace Nimhdl
open Std Std.Sat

/-- A node of the graph, or its negation. Node 0 is false. -/
structure Edge where
  node : Nat
  negated : Bool
  deriving DecidableEq, Hashable

namespace Edge

def const (b : Bool) : Edge := ⟨0, b⟩
def not (e : Edge) : Edge := ⟨e.node, !e.negated⟩
def eval (nodes : Nat → Bool) (e : Edge) : Bool := nodes e.node ^^ e.negated

@[simp] theorem eval_not {nodes} {e : Edge} : e.not.eval nodes = !e.eval nodes := by
  simp [not, eval]

end Edge

inductive Node (α : Type) | false | leaf (x : α) | and (a b : Edge)

def Node.eval {α} (value : α → Bool) (nodes : Nat → Bool) : Node α → Bool
  | .false => Bool.false
  | leaf x => value x
  | and a b => a.eval nodes && b.eval nodes

structure Graph (α : Type) [DecidableEq α] [Hashable α] where
  nodes : Array (Node α) := #[.false]
  /-- Where an equal gate may be found. No proof relies on it. -/
  gates : HashMap (Edge × Edge) Nat := {}
  unfolded : HashMap α Edge := {}

namespace Graph
variable {α : Type} [DecidableEq α] [Hashable α]

abbrev Builder (α : Type) [DecidableEq α] [Hashable α] := Graph α → Edge × Graph α

@[inline] def andThen (first : Builder α) (rest : Edge → Builder α) : Builder α := fun g =>
  match first g with | (e, g) => rest e g

def push (node : Node α) : Builder α := fun g =>
  (⟨g.nodes.size, false⟩, { g with nodes := g.nodes.push node })

def share (a b : Edge) : Builder α := fun g =>
  let known := g.gates.getD (a, b) 0
  if (match g.nodes[known]? with | some (.and a' b') => a' = a && b' = b | _ => false) then
    (⟨known, false⟩, g)
  else push (.and a b) { g with gates := g.gates.insert (a, b) g.nodes.size }

def and (a b : Edge) : Builder α := fun g =>
  if a = .const false ∨ b = .const false ∨ a = b.not then (.const false, g)
  else if a = .const true ∨ a = b then (b, g)
  else if b = .const true then (a, g)
  else if a.node < b.node then share a b g else share b a g

@[inline] def not (inner : Builder α) : Builder α := andThen inner fun e g => (e.not, g)

def ite (c a b : Edge) : Builder α :=
  if a = b then (a, ·)
  else andThen (and c a) fun yes => andThen (and c.not b) fun no => not (and yes.not no.not)

/-- An operand that a constant makes irrelevant is not built. -/
def formula (unfold : α → Builder α) : Formula α → Builder α
  | .const b => (.const b, ·)
  | .var x => unfold x
  | .not f => not (formula unfold f)
  | .and f g => andThen (formula unfold f) fun a =>
    if a = .const false then (a, ·) else andThen (formula unfold g) (and a)
  | .or f g => andThen (formula unfold f) fun a =>
    if a = .const true then (a, ·) else andThen (formula unfold g) fun b => not (and a.not b.not)
  | .xor f g => andThen (formula unfold f) fun a =>
    andThen (formula unfold g) fun b => ite a b.not b
  | .ite c yes no => andThen (formula unfold c) fun c =>
    if c = .const true then formula unfold yes
    else if c = .const false then formula unfold no
    else andThen (formula unfold yes) fun a => andThen (formula unfold no) (ite c a)

/-- A variable with no definition, or one that lies deeper than `depth`, is free. -/
def unfold (definition : α → Option (Formula α)) (depth : Nat) (x : α) (g : Graph α) :
    Edge × Graph α :=
  match g.unfolded[x]? with
  | some e => (e, g)
  | none =>
    let (e, g) := match depth, definition x with
      | depth + 1, some f => formula (unfold definition depth) f g
      | _, _ => push (.leaf x) g
    (e, { g with unfolded := g.unfolded.insert x e })

def build (definition : α → Option (Formula α)) (f : Formula α) : Builder α :=
  formula (unfold definition (2 ^ 32)) f

section Soundness
variable (value : α → Bool) (nodes : Nat → Bool)

def Consistent (g : Graph α) : Prop :=
  ∀ i node, g.nodes[i]? = some node → nodes i = node.eval value nodes

def Remembers (g : Graph α) : Prop :=
  nodes 0 = false ∧ ∀ (x : α) e, g.unfolded[x]? = some e → e.eval nodes = value x

/-- The builder's result has this property. `nodes` gives the values in the finished graph, so a
graph's consistency follows from that of a later one. Other facts pass from earlier to later. -/
def Builds (builder : Builder α) (result : Edge → Prop) : Prop :=
  ∀ g, Consistent value nodes (builder g).2 → Consistent value nodes g ∧
    (Remembers value nodes g → Remembers value nodes (builder g).2 ∧ result (builder g).1)

variable {value nodes} {result : Edge → Prop}

theorem Builds.pure {e} (h : (∀ b, (Edge.const b).eval nodes = b) → result e) :
    Builds value nodes (e, ·) result :=
  fun _ consistent => ⟨consistent, fun r => ⟨r, h (by simp [Edge.const, Edge.eval, r.1])⟩⟩

theorem Builds.andThen {first : Builder α} {rest middle} (h₁ : Builds value nodes first middle)
    (h₂ : ∀ e, Builds value nodes (rest e) fun r => middle e → result r) :
    Builds value nodes (andThen first rest) result := fun g consistent =>
  have ⟨consistent, second⟩ := h₂ (first g).1 (first g).2 consistent
  have ⟨consistent, first⟩ := h₁ g consistent
  ⟨consistent, fun r => ⟨(second (first r).1).1, (second (first r).1).2 (first r).2⟩⟩

theorem Builds.imp {builder : Builder α} {middle} (h : Builds value nodes builder middle)
    (weaken : (∀ b, (Edge.const b).eval nodes = b) → ∀ e, middle e → result e) :
    Builds value nodes builder result :=
  h.andThen (rest := fun e => (e, ·)) fun e => .pure (weaken · e)

theorem builds_push (node : Node α) :
    Builds value nodes (push node) (·.eval nodes = node.eval value nodes) := fun g consistent =>
  ⟨fun i n h => consistent i n (by grind [push]),
    fun r => ⟨r, by simpa [push, Edge.eval] using consistent g.nodes.size node (by simp [push])⟩⟩

theorem builds_share (a b : Edge) :
    Builds value nodes (share a b) (·.eval nodes = (a.eval nodes && b.eval nodes)) := by
  intro g
  simp only [share]
  split
  · split
    · rename_i found same
      simp at same
      exact fun c => ⟨c, fun r => ⟨r, by simpa [Edge.eval, Node.eval, same] using c _ _ found⟩⟩
    · exact builds_push (.and a b) { g with gates := _ }
  · exact builds_push (.and a b) { g with gates := _ }

theorem builds_and (a b : Edge) :
    Builds value nodes (and a b) (·.eval nodes = (a.eval nodes && b.eval nodes)) := by
  unfold and
  split
  · exact .pure fun _ => by rcases ‹_ ∨ _› with h | h | h <;> simp [*]
  split
  · exact .pure fun _ => by rcases ‹a = _ ∨ _› with h | h <;> simp [*]
  split
  · exact .pure fun _ => by simp [*]
  split
  · exact builds_share a b
  · exact (builds_share b a).imp fun _ _ => by simp [Bool.and_comm]

theorem builds_nand (a b : Edge) :
    Builds value nodes (not (and a b)) (·.eval nodes = !(a.eval nodes && b.eval nodes)) :=
  (builds_and a b).andThen fun _ => .pure fun _ h => by simp only [Edge.eval_not, h]

theorem builds_ite (c a b : Edge) : Builds value nodes (ite c a b)
    (·.eval nodes = if c.eval nodes then a.eval nodes else b.eval nodes) := by
  unfold ite
  split
  · exact .pure (by simp [*])
  · exact (builds_and _ _).andThen fun _ => (builds_and _ _).andThen fun _ =>
      (builds_nand _ _).imp (by cases h : c.eval nodes <;> simp_all)

theorem builds_formula {unfold : α → Builder α}
    (h : ∀ x, Builds value nodes (unfold x) (·.eval nodes = value x)) (f : Formula α) :
    Builds value nodes (formula unfold f) (·.eval nodes = f.eval value) := by
  induction f with
  | const b => exact .pure (· b)
  | var x => exact h x
  | not f ih => exact ih.andThen fun _ => .pure (by simp_all)
  | and f g left right =>
    refine left.andThen fun a => ?_
    split
    · exact .pure (by simp_all)
    · exact right.andThen fun _ => (builds_and _ _).imp (by simp_all)
  | or f g left right =>
    refine left.andThen fun a => ?_
    split
    · exact .pure (by simp_all)
    · exact right.andThen fun _ => (builds_nand _ _).imp (by simp_all)
  | xor f g left right =>
    exact left.andThen fun _ => right.andThen fun _ => (builds_ite _ _ _).imp (by
      cases h : f.eval value <;> simp_all)
  | ite c f g condition yes no =>
    refine condition.andThen fun a => ?_
    split
    · exact yes.imp (by simp_all)
    split
    · exact no.imp (by simp_all)
    · exact yes.andThen fun _ => no.andThen fun _ => (builds_ite _ _ _).imp (by simp_all)

theorem builds_unfold {definition : α → Option (Formula α)}
    (defines : ∀ x f, definition x = some f → f.eval value = value x) (depth : Nat) (x : α) :
    Builds value nodes (unfold definition depth x) (·.eval nodes = value x) := by
  induction depth using Nat.strongRecOn generalizing x with | _ depth ih
  have remember : ∀ {inner : Builder α}, Builds value nodes inner (·.eval nodes = value x) →
      Builds value nodes (andThen inner fun e g =>
        (e, { g with unfolded := g.unfolded.insert x e }))
        (·.eval nodes = value x) := fun h g consistent =>
    ⟨(h g consistent).1, fun r => by
      have ⟨r, right⟩ := (h g consistent).2 r
      exact ⟨⟨r.1, fun y e => by have := r.2 y e; grind [andThen]⟩, right⟩⟩
  intro g
  rw [unfold.eq_def]
  split
  · exact fun c => ⟨c, fun r => ⟨r, r.2 _ _ ‹_›⟩⟩
  · cases depth with
    | zero => exact remember (builds_push (.leaf x)) g
    | succ depth =>
      cases h : definition x with
      | none => exact remember (builds_push (.leaf x)) g
      | some f => exact remember (defines x f h ▸ builds_formula (ih depth (by omega)) f) g

end Soundness

/-- Each gate comes after its operands. -/
def acyclic (g : Graph α) : Bool :=
  g.nodes.zipIdx.all fun | (.and a b, i) => a.node < i && b.node < i | _ => true

def nodeValue (g : Graph α) (value : α → Bool) (i : Nat) : Bool :=
  (g.nodes[i]?.getD .false).eval value fun j => if j < i then g.nodeValue value j else false

theorem consistent_nodeValue {g : Graph α} (value) (h : g.acyclic) :
    Consistent value (g.nodeValue value) g := by
  intro i node found
  have := Array.all_eq_true_iff_forall_mem.mp h (node, i) (Array.mem_zipIdx_iff_getElem?.mpr found)
  rw [nodeValue, found]
  cases node <;> simp_all [Node.eval, Edge.eval]

/-- The nodes that `root` depends on. Any choice would be sound. -/
def cone (g : Graph α) (root : Edge) : Array Bool := Id.run do
  let mut needed := (Array.replicate g.nodes.size false).set! root.node true
  for i in (List.range g.nodes.size).reverse do
    if let (true, some (.and a b)) := (needed[i]!, g.nodes[i]?) then
      needed := (needed.set! a.node true).set! b.node true
  return needed

def clauses (i : Nat) : Node α → Array (CNF.Clause Nat)
  | .false => #[[(i, false)]]
  | .leaf _ => #[]
  | .and a b => #[[(i, false), (a.node, !a.negated)], [(i, false), (b.node, !b.negated)],
    [(i, true), (a.node, a.negated), (b.node, b.negated)]]

/-- Satisfiable if `root` can be false. -/
def cnf (g : Graph α) (root : Edge) : CNF Nat :=
  let needed := g.cone root
  let gates := g.nodes.zipIdx.flatMap fun (node, i) => if needed[i]! then clauses i node else #[]
  ⟨gates.push [(root.node, root.negated)]⟩

theorem root_of_unsat {g : Graph α} {root : Edge} {value nodes} (unsat : (g.cnf root).Unsat)
    (consistent : Consistent value nodes g) : root.eval nodes := by
  obtain ⟨clause, mem, fails⟩ := Array.all_eq_false'.mp (unsat nodes)
  simp only [cnf, Array.mem_push, Array.mem_flatMap, Array.mem_zipIdx_iff_getElem?] at mem
  rcases mem with ⟨⟨node, i⟩, found, mem⟩ | rfl
  · have := consistent i node found
    cases node <;> simp [clauses, Node.eval, Edge.eval] at mem this
    · simp [mem, this] at fails
    · rename_i a b
      rcases mem.2 with rfl | rfl | rfl <;> simp only [CNF.Clause.eval_cons, this] at fails <;>
        revert fails <;> cases nodes a.node <;> cases nodes b.node <;> simp +contextual
  · simpa [Edge.eval] using fails

end Graph

/-- Whether the LRAT text `proof` shows that `goal` holds wherever the definitions do. -/
def certifies {α : Type} [DecidableEq α] [Hashable α] (definition : α → Option (Formula α))
    (goal : Formula α) (proof : String) : Bool :=
  let (root, g) := Graph.build definition goal {}
  g.acyclic && Tactic.BVDecide.Reflect.verifyCert (g.cnf root) proof

theorem certifies_sound {α : Type} [DecidableEq α] [Hashable α] {definition goal proof}
    (h : certifies definition goal proof) {value : α → Bool}
    (defines : ∀ x f, definition x = some f → f.eval value = value x) : goal.eval value := by
  have ⟨acyclic, unsat⟩ := Bool.and_eq_true_iff.mp h
  have consistent := Graph.consistent_nodeValue value acyclic
  have ⟨first, rest⟩ := Graph.builds_formula (Graph.builds_unfold defines _) goal {} consistent
  rw [← (rest ⟨first 0 .false rfl, by simp⟩).2]
  exact Graph.root_of_unsat (Tactic.BVDecide.Reflect.verifyCert_correct _ _ unsat) consistent

end Nimhdl

import Nimhdl.Proof.Game
import Nimhdl.Verilog.Semantics

/-! # Renaming the inside of a module changes nothing on its ports -/

namespace Nimhdl

/-- A one-to-one change of names. -/
structure Renaming where
  new : String → String
  old : String → String
  old_new : ∀ name, old (new name) = name
  new_old : ∀ name, new (old name) = name

/-- Exchanges the two names of each pair. -/
def Renaming.swapping : List (String × String) → Renaming
  | [] => ⟨id, id, fun _ => rfl, fun _ => rfl⟩
  | (a, b) :: rest =>
    let others := swapping rest
    let swap (name : String) := if name = a then b else if name = b then a else name
    have twice (name) : swap (swap name) = name := by grind
    ⟨fun name => swap (others.new name), fun name => others.old (swap name),
      by simp [twice, others.old_new], by simp [twice, others.new_old]⟩

variable (r : Renaming)

theorem Renaming.new_inj {a b} : r.new a = r.new b ↔ a = b :=
  ⟨fun same => by simpa [r.old_new] using congrArg r.old same, congrArg _⟩

def Bit.rename (f : String → String) (bit : Bit) : Bit := { bit with name := f bit.name }

def Formula.rename (f : Formula Bit) : Formula Bit := f.bind fun bit => .var (bit.rename r.new)

def Renaming.equation (e : Bit × Formula Bit) := (e.1.rename r.new, e.2.rename r)

def Circuit.rename (c : Circuit) : Circuit :=
  ⟨c.ports, c.wires.map r.equation, c.registers.map r.equation, c.zeroed.map (·.rename r.new)⟩

theorem Formula.bind_any {α β} {n} {f : Nat → Formula α} {g : α → Formula β} :
    (any n f).bind g = any n fun k => (f k).bind g := by
  induction n <;> simp [any, bind, *]

/-- The name of every port that any core has. -/
def portNames : List String :=
  ["clk", "tok_row", "tok_sep", "tok_reset", "tok_data", "sum_valid", "sum", "diff_known", "diff",
    "move_valid", "move_found", "move_heap", "move_size"]

theorem Implements.rename {circuit core} (h : Implements circuit core)
    (fixed : ∀ name ∈ portNames, r.new name = name) : Implements (circuit.rename r) core := by
  let back (v : Values) : Values := fun bit => v (bit.rename r.new)
  have isRun {run} : (circuit.rename r).Run run ↔ circuit.Run fun t => back (run t) := by
    constructor <;> rintro ⟨wires, registers⟩ <;> constructor <;>
      simp_all only [Circuit.rename, List.forall_mem_map, Renaming.equation, Formula.rename,
        Formula.eval_bind, Formula.eval, back, implies_true]
  have input {bit : Bit} (is : core.IsInput bit) : r.new bit.name = bit.name :=
    fixed _ (List.mem_of_mem_take (i := 5) is)
  have token (v) : core.token (back v) = core.token v :=
    Core.token_congr fun bit is => by simp only [back, Bit.rename, input is]
  have answer (v) : core.answer (back v) = core.answer v := by
    have number {name} (same : r.new name = name) := @Values.number_congr (back v) v name
      fun _ => by simp only [back, Bit.rename, same]
    simp only [portNames, List.forall_mem_cons] at fixed
    simp only [Core.answer, number, fixed]
    simp only [Values.high, back, Bit.rename, fixed]
  have obeys {start run} (h : core.Obeys start fun t => back (run t)) : core.Obeys start run := by
    simpa only [Core.Obeys, Core.progress_congr (other := run) _ fun u _ => token (run u), token,
      answer] using h
  refine ⟨h.ports, fun contents inputs => ?_, fun run is => obeys (h.afterReset _ (isRun.mp is)),
    fun ready run is up => ?_⟩
  · have ⟨run, is, first, given⟩ := h.runs (back contents) inputs
    refine ⟨fun t bit => run t (bit.rename r.old), isRun.mpr ?_, ?_, fun t bit mem => ?_⟩
    · simpa only [back, Bit.rename, r.old_new] using is
    · simpa only [Circuit.rename, List.forall_mem_map, Renaming.equation, back, Bit.rename,
        r.old_new] using first
    · have : r.old bit.name = bit.name := by simpa only [input mem] using r.old_new bit.name
      simpa only [Bit.rename, this] using given t bit mem
  · have ⟨obeyed, silent⟩ :=
      h.fromPowerUp ready _ (isRun.mp is) fun _ mem => up _ (List.mem_map_of_mem mem)
    exact ⟨obeys obeyed, by simpa only [answer] using silent⟩

namespace Verilog

def Num.rename : Num → Num
  | literal value => literal value
  | named name => named (r.new name)
  | add a b => add a.rename b.rename
  | sub a b => sub a.rename b.rename
  | mul a b => mul a.rename b.rename
  | div a b => div a.rename b.rename
  | mod a b => mod a.rename b.rename
  | clog2 a => clog2 a.rename
  | ifLess a b yes no => ifLess a.rename b.rename yes.rename no.rename

def Word.rename : Word → Word
  | signal name copy w => signal (r.new name) (copy.rename r) (w.rename r)
  | number value w => number (value.rename r) (w.rename r)
  | slice a low w => slice a.rename (low.rename r) (w.rename r)
  | concat a b => concat a.rename b.rename
  | replicate n a => replicate (n.rename r) a.rename
  | not a => not a.rename
  | and a b => and a.rename b.rename
  | or a b => or a.rename b.rename
  | xor a b => xor a.rename b.rename
  | any a => any a.rename
  | equal a b => equal a.rename b.rename
  | ite c a b => ite c.rename a.rename b.rename
  | shiftLeft a n => shiftLeft a.rename (n.rename r)
  | shiftRight a n => shiftRight a.rename (n.rename r)
  | sized w a => sized (w.rename r) a.rename
  | bitByBit k n a => bitByBit (r.new k) (n.rename r) a.rename
  | union k n w a => union (r.new k) (n.rename r) (w.rename r) a.rename

def Statement.rename : Statement → Statement
  | ⟨action, ⟨name, copy, whole, low, width⟩, value⟩ =>
    ⟨action, ⟨r.new name, copy.rename r, whole.rename r, low.rename r, width.rename r⟩,
      value.rename r⟩

def Item.rename : Item → Item
  | single s => single (s.rename r)
  | loop i start stop body =>
    loop (r.new i) (start.rename r) (stop.rename r) (body.map (·.rename r))

/-- The ports keep their names. -/
def Module.rename (m : Module) : Module :=
  { m with
    ports := m.ports.map fun (direction, name, width) => (direction, name, width.rename r)
    items := m.items.map (·.rename r) }

/-- The same values, under the old names. -/
def Env.back (env : Env) : Env := fun name => env (r.new name)

variable {r} {env : Env}

theorem Env.back_bind {k i} : (env.bind (r.new k) i).back r = (env.back r).bind k i := by
  unfold back bind
  simp only [r.new_inj]

theorem Num.eval_rename {n : Num} : (n.rename r).eval env = n.eval (env.back r) := by
  induction n <;> simp only [rename, eval, Env.back, *]

theorem Num.valid_rename {n : Num} : (n.rename r).valid env = n.valid (env.back r) := by
  induction n <;> simp only [rename, valid, eval, eval_rename, Env.back, *] <;> rfl

theorem Word.width_rename {a : Word} : (a.rename r).width env = a.width (env.back r) := by
  induction a <;> simp only [rename, width, Num.eval_rename, *]

theorem Word.valid_rename {a : Word} : (a.rename r).valid env = a.valid (env.back r) := by
  induction a generalizing env <;> rw [rename, valid, valid] <;>
    simp only [width, width_rename, Num.eval_rename, Num.valid_rename, Env.back_bind, *] <;> rfl

theorem Word.bit_rename {a : Word} {j} :
    (a.rename r).bit env j = (a.bit (env.back r) j).rename r := by
  induction a generalizing env j <;>
    simp only [rename, bit, width_rename, Num.eval_rename, Env.back_bind, Formula.rename,
      Formula.bind, Formula.bind_any, apply_ite (Formula.bind _), Bit.rename, *]

theorem Module.valid_rename {m : Module} : (m.rename r).valid env = m.valid (env.back r) := by
  have statement (env) (s : Statement) : (s.rename r).valid env = s.valid (env.back r) := by
    rw [Statement.valid, show (s.rename r).place.word = s.place.word.rename r from rfl]
    simp only [Statement.valid, Statement.rename, Word.valid_rename, Word.width_rename,
      Num.eval_rename]
  have item (item : Item) : (item.rename r).valid env = item.valid (env.back r) := by
    cases item <;> simp [Item.rename, Item.valid, Item.unroll, Num.eval_rename, Num.valid_rename,
      Function.comp_def, statement, Env.back_bind]
  simp [valid, rename, Function.comp_def, Num.valid_rename, item]

theorem Module.circuit_rename {m : Module} :
    (m.rename r).circuit env = (m.circuit (env.back r)).rename r := by
  have statement (env action) (s : Statement) :
      (if (s.rename r).action = action then (s.rename r).equations env else []) =
        (if s.action = action then s.equations (env.back r) else []).map r.equation := by
    by_cases is : s.action = action <;> simp [Statement.rename, Statement.equations, is,
      Num.eval_rename, Word.bit_rename, Renaming.equation, Place.bit, Bit.rename]
  have equations (action) :
      (m.rename r).equations env action = (m.equations (env.back r) action).map r.equation := by
    simp only [equations, rename, List.flatMap_assoc, List.flatMap_map, List.map_flatMap]
    refine congrArg (List.flatMap · _) (funext fun item => ?_)
    cases item <;> simp only [Item.rename, Item.unroll, Num.eval_rename, List.flatMap_assoc,
      List.flatMap_map, List.flatMap_singleton, statement, Env.back_bind]
  simp only [circuit, Circuit.rename, equations]
  simp [rename, Num.eval_rename, Renaming.equation]

end Verilog
end Nimhdl

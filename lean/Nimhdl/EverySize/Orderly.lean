import Nimhdl.Proof.Bits
import Nimhdl.Proof.Machine
import Nimhdl.Verilog.Semantics

/-! # Modules that are state machines at every size

Each bit is set by one statement, and a wire reads only the wires that are set above it. Neither
fact depends on the parameters. -/

namespace Nimhdl.Verilog

def Num.names : Num → List String
  | literal _ => []
  | named name => [name]
  | clog2 a => a.names
  | add a b | sub a b | mul a b | div a b | mod a b => a.names ++ b.names
  | ifLess a b yes no => a.names ++ b.names ++ yes.names ++ no.names

theorem Num.eval_bind {n : Num} {i} (other : i ∉ n.names) (env : Env) (turn) :
    n.eval (env.bind i turn) = n.eval env := by
  induction n <;> simp_all [names, eval, Env.bind, eq_comm (a := i)]

def Word.signals : Word → List String
  | signal name .. => [name]
  | number .. => []
  | slice a .. | replicate _ a | not a | any a | shiftLeft a _ | shiftRight a _ | sized _ a
  | bitByBit _ _ a | union _ _ _ a => a.signals
  | concat a b | and a b | or a b | xor a b | equal a b => a.signals ++ b.signals
  | ite c a b => c.signals ++ a.signals ++ b.signals

theorem Word.eval_congr {v w : Values} (word : Word)
    (same : ∀ x : Bit, x.name ∈ word.signals → v x = w x)
    (env j) : (word.bit env j).eval v = (word.bit env j).eval w := by
  induction word generalizing env j <;>
    simp only [signals, List.mem_append, or_imp, forall_and, List.mem_singleton] at same <;>
    simp only [bit, Formula.eval, Formula.eval_any_eq, apply_ite (Formula.eval _)] <;> simp_all

/-- A statement, and the variable and bounds of the loop that it is in. -/
structure Placed extends Statement where
  loop : Option (String × Num × Num)
  deriving DecidableEq

def Item.placed : Item → List Placed
  | single statement => [⟨statement, none⟩]
  | loop i start stop body => body.map (⟨·, (i, start, stop)⟩)

/-- `inner` is the environment of one turn. -/
def Placed.Turn (s : Placed) (env inner : Env) : Prop :=
  match s.loop with
  | none => inner = env
  | some (i, start, stop) =>
    ∃ turn, start.eval env ≤ turn ∧ turn < stop.eval env ∧ inner = env.bind i turn

theorem element_div {i w j : Nat} (h : j < w) : (i * w + j) / w = i := by
  rw [Nat.mul_comm, Nat.mul_add_div (by omega), Nat.div_eq_of_lt h]; rfl

theorem element_le {i n w : Nat} (h : i < n) : i * w + w ≤ n * w :=
  Nat.succ_mul i w ▸ Nat.mul_le_mul_right w h

theorem element_lt {i n w bound : Nat} (h : i < n) (small : n * w < bound) : i * w < bound := by
  have := element_le (w := w) h
  omega

/-- Turn `i` sets element `i` of an array, whose elements are equally wide. -/
def Place.isElement (p : Place) (i : String) : Bool :=
  p.low = .mul (.named i) p.width && i ∉ p.width.names

/-- No two turns set the same bit. -/
def Placed.apart (s : Placed) : Bool :=
  s.loop.all fun (i, _) =>
    s.place.copy = .named i || s.place.low = .named i && s.place.width = 1 || s.place.isElement i

/-- `s` is a loop over an array, and `t` sets the element after the loop's last. -/
def Placed.before (s t : Placed) : Bool :=
  s.loop.any fun (i, _, stop) =>
    s.place.isElement i && t.loop = none && t.place.low = .mul stop s.place.width

theorem Placed.same_bit {s : Placed} (apart : s.apart) {env a b j k} (first : s.Turn env a)
    (second : s.Turn env b) (hj : j < s.place.width.eval a) (hk : k < s.place.width.eval b)
    (same : s.place.bit a j = s.place.bit b k) :
    a = b ∧ j = k := by
  suffices a = b by subst this; simpa [Place.bit] using same
  obtain ⟨⟨_, ⟨_, copy, _, low, width⟩, _⟩, _ | ⟨i, _⟩⟩ := s
  · exact first.trans second.symm
  obtain ⟨t, _, _, rfl⟩ := first
  obtain ⟨u, _, _, rfl⟩ := second
  suffices t = u by rw [this]
  simp only [Placed.apart, Place.isElement, Option.all_some, Bool.or_eq_true, Bool.and_eq_true,
    decide_eq_true_eq] at apart
  simp only [Place.bit, Bit.mk.injEq, true_and] at same hj hk
  rcases apart with (rfl | ⟨rfl, rfl⟩) | ⟨rfl, other⟩
  · simpa [Num.eval, Env.bind] using same.1
  · simp [Num.eval, Env.bind] at same hj hk; omega
  · simp only [Num.eval, Num.eval_bind other, Env.bind, if_true] at same hj hk
    rw [← element_div (i := t) hj, same.2, element_div hk]

theorem Placed.other_bit {s t : Placed} (before : s.before t) {env a b j k} (first : s.Turn env a)
    (second : t.Turn env b) (hj : j < s.place.width.eval a) :
    s.place.bit a j ≠ t.place.bit b k := by
  obtain ⟨s, _ | ⟨i, _, stop⟩⟩ := s
  · cases before
  simp only [Placed.before, Place.isElement, Option.any_some, Bool.and_eq_true,
    decide_eq_true_eq] at before
  obtain ⟨⟨⟨element, other⟩, single⟩, after⟩ := before
  obtain ⟨turn, _, inside, rfl⟩ := first
  obtain rfl : b = env := by simpa [Placed.Turn, single] using second
  have := element_le (w := s.place.width.eval b) inside
  simp only [Place.bit, element, after, Num.eval, Num.eval_bind other, Env.bind, if_true, ne_eq,
    Bit.mk.injEq] at hj ⊢
  omega

namespace Module
variable (m : Module)

def placed : List Placed := m.items.flatMap (·.placed)

def statements (action : Action) : List Placed := m.placed.filter (·.action = action)

def names (action : Action) : List String := (m.statements action).map (·.place.name)

theorem mem_equations {env action e} : e ∈ m.equations env action ↔ ∃ s ∈ m.statements action,
    ∃ inner, s.Turn env inner ∧ ∃ j < s.place.width.eval inner,
      (s.place.bit inner j, s.value.bit inner j) = e := by
  have unroll (item : Item) (inner statement) : (inner, statement) ∈ item.unroll env ↔
      ∃ s ∈ item.placed, s.toStatement = statement ∧ s.Turn env inner := by
    cases item with
    | single => simp [Item.unroll, Item.placed, Placed.Turn]; grind
    | loop =>
      simp only [Item.unroll, Item.placed, List.mem_flatMap, List.mem_map, List.mem_range'_1]
      constructor
      · rintro ⟨turn, _, _, mem, ⟨⟩⟩
        exact ⟨_, ⟨_, mem, rfl⟩, rfl, turn, by omega, by omega, rfl⟩
      · rintro ⟨_, ⟨_, mem, rfl⟩, rfl, turn, _, _, rfl⟩
        exact ⟨turn, by omega, _, mem, rfl⟩
  simp only [equations, statements, placed, List.mem_flatMap, List.mem_filter, Prod.exists, unroll,
    List.mem_ite_nil_right, Statement.equations, List.mem_map, List.mem_range, decide_eq_true_eq]
  constructor
  · rintro ⟨inner, _, ⟨item, mem, s, placed, rfl, turn⟩, action, bit⟩
    exact ⟨s, ⟨⟨item, mem, placed⟩, action⟩, inner, turn, bit⟩
  · rintro ⟨s, ⟨⟨item, mem, placed⟩, action⟩, inner, turn, bit⟩
    exact ⟨inner, _, ⟨item, mem, s, placed, rfl, turn⟩, action, bit⟩

theorem name_mem {env action e} (mem : e ∈ m.equations env action) : e.1.name ∈ m.names action := by
  obtain ⟨s, placed, _, _, _, _, rfl⟩ := m.mem_equations.mp mem
  exact List.mem_map_of_mem placed

def rank (name : String) : Nat := ((m.names .assign).idxOf? name).elim 0 (· + 1)

abbrev SetsOnce (action : Action) : Prop :=
  ∀ s ∈ m.statements action, s.apart ∧
    ∀ t ∈ m.statements action, s.place.name = t.place.name → s = t ∨ s.before t ∨ t.before s

abbrev Orderly (inputs : List String) : Prop :=
  m.SetsOnce .assign ∧ m.SetsOnce .update ∧
  (∀ s ∈ m.statements .assign, ∀ name ∈ s.value.signals, m.rank name < m.rank s.place.name) ∧
  (∀ name ∈ m.names .assign, name ∉ inputs) ∧
  ∀ name ∈ m.names .update, name ∉ inputs ∧ name ∉ m.names .assign

def driver (env : Env) (action : Action) (bit : Bit) : Option (Formula Bit) :=
  ((m.equations env action).find? (·.1 = bit)).map (·.2)

theorem driver_iff {env action bit f} (once : m.SetsOnce action) :
    m.driver env action bit = some f ↔ (bit, f) ∈ m.equations env action := by
  have unique {g} (first : (bit, f) ∈ m.equations env action)
      (second : (bit, g) ∈ m.equations env action) : f = g := by
    obtain ⟨s, hs, _, ta, _, hj, ⟨⟩⟩ := m.mem_equations.mp first
    obtain ⟨t, ht, _, tb, _, hk, same⟩ := m.mem_equations.mp second
    obtain ⟨bits, rfl⟩ := Prod.mk.inj same
    rcases (once t ht).2 s hs (Bit.mk.inj bits).1 with rfl | before | before
    · obtain ⟨rfl, rfl⟩ := t.same_bit (once t ht).1 tb ta hk hj bits
      rfl
    · exact (Placed.other_bit before tb ta hk bits).elim
    · exact (Placed.other_bit before ta tb hj bits.symm).elim
  unfold driver
  cases found : (m.equations env action).find? (·.1 = bit) with
  | none => simpa using fun mem => List.find?_eq_none.mp found (bit, f) mem (by simp)
  | some e =>
    obtain ⟨other, g⟩ := e
    obtain rfl : other = bit := by simpa using List.find?_some found
    have mem := List.mem_of_find?_eq_some found
    exact ⟨by rintro ⟨⟩; exact mem, fun first => by simp [unique first mem]⟩

def machine (env : Env) (core : Core) : Machine where
  core
  circuit := m.circuit env
  wire := m.driver env .assign
  register := m.driver env .update
  zeroed bit := bit ∈ (m.circuit env).zeroed
  rank bit := m.rank bit.name

theorem machine_sound {env} {core : Core} (orderly : m.Orderly (core.inputs.map (·.name)))
    (ports : core.inputs ++ core.outputs ⊆ (m.circuit env).ports) : (m.machine env core).Sound := by
  obtain ⟨wires, registers, ordered, wireFree, registerFree⟩ := orderly
  refine ⟨ports, m.driver_iff wires, m.driver_iff registers, decide_eq_true_iff,
    fun e mem v w same => ?_, fun e mem => wireFree _ (m.name_mem mem),
    fun e mem => ⟨(registerFree _ (m.name_mem mem)).1, ?_⟩⟩
  · obtain ⟨s, placed, _, _, _, _, rfl⟩ := m.mem_equations.mp mem
    exact s.value.eval_congr (fun x read => same x (ordered s placed _ read)) ..
  · exact Option.eq_none_iff_forall_ne_some.mpr fun f found =>
      (registerFree _ (m.name_mem mem)).2
        (m.name_mem (e := (e.1, f)) ((m.driver_iff wires).mp found))

end Module
end Nimhdl.Verilog

import Nimhdl.EverySize.Orderly
import Nimhdl.EverySize.Words

/-! # Each statement of a module, as an equation between numbers -/

namespace Nimhdl.Verilog

attribute [-grind] Nat.testBit_eq_decide_div_mod_eq

/-- The number that a word holds. -/
def Word.value (env : Env) (v : Values) : Word → Nat
  | signal name copy w => v.word name (copy.eval env) (w.eval env)
  | number x w => x.eval env % 2 ^ w.eval env
  | slice a low w => field (a.value env v) (low.eval env) (w.eval env)
  | concat high low => high.value env v <<< low.width env ||| low.value env v
  | replicate n a => copies (n.eval env) (a.width env) (a.value env v)
  | not a => invert (a.width env) (a.value env v)
  | and a b => a.value env v &&& b.value env v
  | or a b => a.value env v ||| b.value env v
  | xor a b => a.value env v ^^^ b.value env v
  | any a => (!zeroIn (a.value env v) 0 (a.width env)).toNat
  | equal a b => (a.value env v == b.value env v).toNat
  | ite c a b => if (c.value env v).testBit 0 then a.value env v else b.value env v
  | shiftLeft a n => shift (a.width env) (a.value env v) (n.eval env)
  | shiftRight a n => a.value env v >>> n.eval env
  | sized _ a => a.value env v
  | bitByBit k n a => ofBits (n.eval env) fun i => (a.value (env.bind k i) v).testBit 0
  | union k n _ a => orOver (n.eval env) fun i => a.value (env.bind k i) v

theorem Word.width_pos {env} {word : Word} (valid : word.valid env) : 0 < word.width env := by
  unfold Word.valid at valid
  exact of_decide_eq_true (Bool.and_eq_true_iff.mp valid).1

theorem Word.testBit_value {env} {word : Word} (valid : word.valid env) (v j) :
    (word.value env v).testBit j = (j < word.width env && (word.bit env j).eval v) := by
  induction word generalizing env j <;>
    simp only [Word.valid, Bool.and_eq_true, decide_eq_true_eq, List.all_eq_true, List.mem_range,
      width] at valid <;>
    simp only [value, width, bit, Formula.eval, apply_ite (Formula.eval v)]
  case signal => exact testBit_ofBits
  case number => exact Nat.testBit_mod_two_pow ..
  case replicate a ih =>
    simp [copies, ih valid.2.1, Nat.mod_lt _ (width_pos valid.2.1)]
    rfl
  case any a ih =>
    rw [Nat.testBit_bool_toNat, Bool.eq_iff_iff]
    simp +contextual [zeroIn, Formula.eval_any, ih valid.2]
  case equal a b left right =>
    have ⟨_, ⟨first, second⟩, same⟩ := valid
    rw [Nat.testBit_bool_toNat, Bool.eq_iff_iff]
    simp +contextual [Formula.eval_any_eq, Nat.eq_iff_testBit_eq (n := a.value env v), left first,
      right second, ← same]
    grind
  case union k n w a ih =>
    rw [Bool.eq_iff_iff, testBit_orOver, Bool.and_eq_true, Formula.eval_any]
    grind
  case bitByBit k n a ih =>
    have := fun low => ih (valid.2.2 j low).1 0
    grind
  case ite c a b condition yes no =>
    have ⟨_, ⟨⟨⟨first, second⟩, third⟩, one⟩, same⟩ := valid
    rw [condition first, one]
    cases (c.bit env 0).eval v <;> simp [yes second, no third, same]
  all_goals grind

/-- The environment in which a module's parameters, in their order, are `B` and `N`. -/
def Module.at (m : Module) (B N : Nat) : Env :=
  fun name => (((m.parameters.map (·.1)).zip [B, N]).lookup name).getD 0

/-- The place has in `after` what its word has in `before`. One bit is compared as a Boolean. -/
def Statement.Holds (s : Statement) (env : Env) (before after : Values) : Prop :=
  if s.place.width = .literal 1
  then (s.place.word.value env after).testBit 0 = (s.value.value env before).testBit 0
  else s.place.word.value env after = s.value.value env before

def Placed.Holds (env : Env) (before after : Values) : Placed → Prop
  | ⟨s, none⟩ => s.Holds env before after
  | ⟨s, some (name, start, stop)⟩ =>
    ∀ i < stop.eval env, start.eval env ≤ i → s.Holds (env.bind name i) before after

theorem Item.valid_loop {env name start stop body} : (Item.loop name start stop body).valid env ↔
    (start.valid env ∧ stop.valid env) ∧
    ∀ i < stop.eval env, start.eval env ≤ i → ∀ s ∈ body, s.valid (env.bind name i) := by
  simp only [valid, unroll, Bool.and_eq_true, List.all_flatMap, List.all_map, List.all_eq_true,
    List.mem_range'_1, Function.comp]
  exact ⟨fun ⟨body, bounds⟩ => ⟨bounds, fun i _ _ => body i (by omega)⟩,
    fun ⟨bounds, body⟩ => ⟨fun i _ => body i (by omega) (by omega), bounds⟩⟩

theorem Item.valid_single {env s} : (Item.single s).valid env = s.valid env := by
  simp [valid, unroll]

theorem Module.holds {m : Module} {env before after} {s : Placed} (valid : m.valid env)
    (mem : s ∈ m.placed)
    (bits : ∀ e ∈ m.equations env s.action, after e.1 = e.2.eval before) :
    s.Holds env before after := by
  have turn {inner} (turn : s.Turn env inner) (valid : s.valid inner) :
      s.toStatement.Holds inner before after := by
    simp only [Statement.valid, Bool.and_eq_true, decide_eq_true_eq] at valid
    have : s.place.word.value inner after = s.value.value inner before :=
      Nat.eq_of_testBit_eq fun j => by
        rw [Word.testBit_value valid.1.1, Word.testBit_value valid.1.2, valid.2]
        by_cases low : j < s.place.width.eval inner
        · exact congrArg _ <| bits _ <| m.mem_equations.mpr
            ⟨s, List.mem_filter.mpr ⟨mem, by simp⟩, inner, turn, j, low, rfl⟩
        · simp [Place.word, Word.width, low]
    simp [Statement.Holds, this]
  obtain ⟨item, listed, placed⟩ := List.mem_flatMap.mp mem
  have valid := List.all_eq_true.mp (Bool.and_eq_true_iff.mp valid).2 item listed
  cases item with
  | single =>
    cases List.mem_singleton.mp placed
    exact turn rfl (Item.valid_single ▸ valid)
  | loop =>
    obtain ⟨s, inside, rfl⟩ := List.mem_map.mp placed
    exact fun i high low =>
      turn ⟨i, low, high, rfl⟩ ((Item.valid_loop.mp valid).2 i high low s inside)

/-- `run` is a run of the module at this size. -/
structure Module.Runs (m : Module) (B N : Nat) (run : Nat → Values) : Prop where
  valid : m.valid (m.at B N)
  isRun : (m.circuit (m.at B N)).Run run

abbrev Module.PoweredUp (m : Module) (B N : Nat) := (m.circuit (m.at B N)).PoweredUp

namespace Module.Runs
variable {m : Module} {B N : Nat} {run : Nat → Values} (h : m.Runs B N run) (n : Nat) (s : Placed)
  (found : m.placed[n]? = some s)
include h found

theorem wire (action : s.action = .assign) (t) : s.Holds (m.at B N) (run t) (run t) :=
  holds h.valid (List.mem_of_getElem? found) (action ▸ h.isRun.wires t)

theorem next (action : s.action = .update) (t) : s.Holds (m.at B N) (run t) (run (t + 1)) :=
  holds h.valid (List.mem_of_getElem? found) (action ▸ h.isRun.registers t)

theorem initial (action : s.action = .zero)
    (zeros : (m.statements .zero).all (·.value matches .number (.literal 0) _))
    (up : m.PoweredUp B N (run 0)) : s.Holds (m.at B N) (run 0) (run 0) :=
  holds h.valid (List.mem_of_getElem? found) <| action ▸ fun e mem => by
    rw [up _ (List.mem_map_of_mem mem)]
    obtain ⟨s, placed, _, _, _, _, rfl⟩ := m.mem_equations.mp mem
    have := List.all_eq_true.mp zeros s placed
    split at this <;> simp_all [Word.bit, Num.eval]

end Module.Runs
end Nimhdl.Verilog

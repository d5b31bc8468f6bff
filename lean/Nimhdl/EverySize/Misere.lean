import Nimhdl.EverySize.Text
import Nimhdl.Proof.Game

/-! # Misère play, on top of any core that is right under normal rules

The misère module is the normal one with a count of the big heaps beside it, and one more XOR before
`move_size`. So each of its runs is a run of the normal module, but for `move_size`. -/

namespace Nimhdl
open Verilog

/-- `assign move_size = value;` -/
abbrev sizeIs (value : Word) : Placed :=
  ⟨⟨.assign, ⟨"move_size", .literal 0, .named "B", .literal 0, .named "B"⟩, value⟩, none⟩

/-- `misere` has each statement of `normal`, except that it XORs `flip` into `move_size`. -/
structure Extends (misere normal : Module) (size flip : Word) : Prop where
  parameters : misere.parameters = normal.parameters := by rfl
  ports : misere.ports = normal.ports := by rfl
  plain : normal.placed.getLast? = some (sizeIs size) := by rfl
  flipped : misere.placed.getLast? = some (sizeIs (.xor size flip)) := by rfl
  shared : normal.placed.dropLast.Sublist misere.placed := by decide +kernel
  unread : ∀ s ∈ normal.placed, "move_size" ∉ s.value.signals := by decide +kernel
  unset : ∀ s ∈ normal.placed.dropLast, s.place.name ≠ "move_size" := by decide +kernel

/-- The signals of the normal module, given those of the misère one. -/
def unflipped (size : Word) (env : Env) (v : Values) : Values := fun bit =>
  if bit.name = "move_size" then (size.bit env bit.index).eval v else v bit

variable {misere normal : Module} {size flip : Word} {env : Env} {core : Core} {run : Nat → Values}

theorem Extends.equation (h : Extends misere normal size flip) {action e}
    (mem : e ∈ normal.equations env action) :
    (∀ v, e.2.eval (unflipped size env v) = e.2.eval v) ∧
    (e ∈ misere.equations env action ∧ e.1.name ≠ "move_size" ∨
      action = .assign ∧ ∀ v, unflipped size env v e.1 = e.2.eval v) := by
  obtain ⟨s, listed, inner, turn, j, low, rfl⟩ := normal.mem_equations.mp mem
  obtain ⟨listed, is⟩ := List.mem_filter.mp listed
  refine ⟨fun v => s.value.eval_congr (fun _ read => if_neg ?_) .., ?_⟩
  · exact fun same => h.unread s listed (same ▸ read)
  obtain ⟨shared, split⟩ := List.getLast?_eq_some_iff.mp h.plain
  rcases List.mem_append.mp (split ▸ listed) with listed | listed
  · have listed : s ∈ normal.placed.dropLast := by simpa [split]
    refine .inl ⟨misere.mem_equations.mpr ?_, h.unset s listed⟩
    exact ⟨s, List.mem_filter.mpr ⟨h.shared.mem listed, is⟩, inner, turn, j, low, rfl⟩
  · cases List.mem_singleton.mp listed
    cases turn
    exact .inr ⟨(of_decide_eq_true is).symm, by simp [unflipped, Place.bit, Num.eval]⟩

theorem Extends.isRun (h : Extends misere normal size flip) (isRun : (misere.circuit env).Run run) :
    (normal.circuit env).Run fun t => unflipped size env (run t) where
  wires t e mem := by
    obtain ⟨read, ⟨mem, other⟩ | ⟨_, set⟩⟩ := h.equation mem <;> rw [read]
    · exact (if_neg other).trans (isRun.wires t e mem)
    · exact set _
  registers t e mem := by
    obtain ⟨read, ⟨mem, other⟩ | ⟨⟨⟩, _⟩⟩ := h.equation mem
    rw [read]
    exact (if_neg other).trans (isRun.registers t e mem)

theorem Extends.poweredUp (h : Extends misere normal size flip) {v}
    (up : (misere.circuit env).PoweredUp v) :
    (normal.circuit env).PoweredUp (unflipped size env v) :=
  List.forall_mem_map.mpr fun e mem => by
    obtain ⟨_, ⟨mem, other⟩ | ⟨⟨⟩, _⟩⟩ := h.equation mem
    exact (if_neg other).trans (up _ (List.mem_map_of_mem mem))

/-- Flips bit 0 of the move's size, if `flips`. -/
def Answer.flipped (a : Answer) (flips : Bool) : Answer :=
  { a with move := a.move.map (·.map fun m => { m with size := m.size ^^^ flips.toNat }) }

theorem Extends.answer (h : Extends misere normal size flip) (isRun : (misere.circuit env).Run run)
    (bits : env "B" = core.bits) (wide : 0 < core.bits) {t flips}
    (bit : ∀ j, (flip.bit env j).eval (run t) = (flips && j = 0)) :
    core.answer (run t) = (core.answer (unflipped size env (run t))).flipped flips := by
  have other {name} (other : name ≠ "move_size") :=
    @Values.number_congr (unflipped size env (run t)) (run t) name fun _ => if_neg other
  have size : (run t).number "move_size" core.bits =
      (unflipped size env (run t)).number "move_size" core.bits ^^^ flips.toNat :=
    Nat.eq_of_testBit_eq fun j => by
      simp only [Nat.testBit_xor, Values.testBit_number, Nat.testBit_bool_toNat]
      by_cases low : j < core.bits
      · have := isRun.wires t _ <| misere.mem_equations.mpr ⟨sizeIs (.xor size flip),
          List.mem_filter.mpr ⟨List.mem_of_getLast? h.flipped, rfl⟩, env, rfl, j,
          by simpa [Num.eval, bits], rfl⟩
        simpa [Place.bit, Num.eval, Word.bit, bit, low, unflipped, Bool.and_comm] using this
      · simp [low]
        omega
  simp [Core.answer, Answer.flipped, other, size, Values.high, unflipped, apply_ite (Option.map _)]

/-- The equations of the count of big heaps, and of the `flip` that comes of it. -/
structure Counts (core : Core) (run : Nat → Values) (poweredUp : Prop) (flip : Word) (env : Env) :
    Prop where
  initial : poweredUp → (run 0).high "one_big" = false ∧ (run 0).high "two_big" = false
  big (t) : (run t).high "big_row" = ((run t).high "tok_row" &&
    !zeroIn ((run t).number "tok_data" core.bits) 1 (core.bits + 1))
  one (t) : (run (t + 1)).high "one_big" = (!((run t).high "tok_sep" || (run t).high "tok_reset") &&
    ((run t).high "one_big" || (run t).high "big_row"))
  two (t) : (run (t + 1)).high "two_big" = (!((run t).high "tok_sep" || (run t).high "tok_reset") &&
    ((run t).high "two_big" || (run t).high "one_big" && (run t).high "big_row"))
  flip (t j) : (flip.bit env j).eval (run (t + core.latency)) =
    ((run t).high "one_big" && !(run t).high "two_big" && j = 0)

def Counted (p : Progress) (v : Values) : Prop :=
  v.high "one_big" = (0 < bigHeaps p.rows : Bool) ∧ v.high "two_big" = (1 < bigHeaps p.rows : Bool)

theorem Counts.inductive {up} (h : Counts core run up flip env) : Inductive core run Counted where
  reset reset := by simp [Counted, h.one, h.two, reset, bigHeaps]
  idle holds token := by simpa [Counted, h.one, h.two, h.big, token] using holds
  sep {t p} _ token _ := by
    have empty : (core.endPass p).1.rows = [] := by simp only [Core.endPass]; split <;> rfl
    simp [Counted, h.one, h.two, token, empty, bigHeaps]
  row {t p} holds token _ := by
    have small := (run t).number_lt "tok_data" core.bits
    have big := zeroIn_all (Nat.lt_of_le_of_lt (Nat.shiftRight_le _ 1) small)
    rw [zeroIn_shiftRight, Nat.zero_add, Nat.shiftRight_eq_div_pow] at big
    simp only [Counted, h.one, h.two, h.big, token, holds.1, holds.2, big, bigHeaps,
      List.countP_append, List.countP_singleton]
    grind

theorem Core.endPass_misere (normal : core.rules = .normal) (p) :
    Core.endPass { core with rules := .misere } p =
      ((core.endPass p).1, (core.endPass p).2.flipped (bigHeaps p.rows = 1)) := by
  simp only [endPass, normal]
  split <;> by_cases one : bigHeaps p.rows = 1 <;> simp [Answer.flipped, bestMove, one]

theorem Core.react_misere (normal : core.rules = .normal) (before token) :
    Core.react { core with rules := .misere } before token = ((core.react before token).1,
      (core.react before token).2.map (·.flipped (before.any (bigHeaps ·.rows = 1)))) := by
  cases before <;> cases token <;> simp only [react, endPass_misere normal] <;> (try split) <;>
    first | rfl | contradiction | (split <;> first | rfl | contradiction)

theorem Verilog.Module.Right.to_misere (right : normal.Right core) (isNormal : core.rules = .normal)
    (ready : core.powersUpReady) (wide : 0 < core.bits) (h : Extends misere normal size flip)
    (orderly : misere.Orderly inputNames) (valid : misere.valid (misere.at core.bits core.heaps))
    (bits : misere.at core.bits core.heaps "B" = core.bits)
    (counts : ∀ run, misere.Runs core.bits core.heaps run →
      Counts core run (misere.PoweredUp core.bits core.heaps (run 0)) flip
        (misere.at core.bits core.heaps)) :
    misere.Right { core with rules := .misere } := by
  have implements := right.implements
  rw [show normal.at _ _ = misere.at core.bits core.heaps by unfold Module.at; rw [h.parameters]]
    at implements
  refine .of_obeys orderly valid ?_ fun run runs => ?_
  · simpa only [circuit, h.ports] using! implements.ports
  have counts := counts run runs
  replace runs := runs.isRun
  dsimp only [Module.PoweredUp] at runs counts ⊢
  generalize misere.at core.bits core.heaps = env at *
  have token (v) : core.token (unflipped size env v) = core.token v :=
    Core.token_congr fun bit input => if_neg fun same => by
      simp [Core.IsInput, Core.inputs, same] at input
  have progress (start t) : Core.progress { core with rules := .misere } start run t =
      core.progress start run t := by
    induction t with
    | zero => rfl
    | succ t ih => rw [Core.progress, ih, Core.react_misere isNormal]; rfl
  have obeys {start} (first : ∀ p ∈ start, Counted p (run 0))
      (obeys : core.Obeys start fun t => unflipped size env (run t)) :
      Core.Obeys { core with rules := .misere } start run := fun t _ owed => by
    rw [progress, Core.react_misere isNormal] at owed
    obtain ⟨a, due, rfl⟩ := Option.map_eq_some_iff.mp owed
    have given := obeys t a (by rwa [token, Core.progress_congr t fun u _ => token (run u)])
    refine (h.answer runs bits wide (counts.flip t)).trans ?_
    rw [given]
    obtain ⟨_, rfl⟩ | ⟨p, now, _⟩ := Core.owed_cases (core := core) (v := run t) due
    · rfl
    have ⟨one, two⟩ := counts.inductive.always first t p now
    rw [now, one, two]
    congr 1
    grind
  refine ⟨obeys nofun (implements.afterReset _ (h.isRun runs)), fun up => ?_⟩
  have ⟨obeyed, silent⟩ := implements.fromPowerUp ready _ (h.isRun runs) (h.poweredUp up)
  refine ⟨obeys (by simp [Counted, counts.initial up, bigHeaps]) obeyed, fun t early => ?_⟩
  have silent := silent t early
  simp [Core.answer, Answer.silence, Values.high, unflipped] at silent ⊢
  exact silent

set_option hygiene false in
/-- Proves `module.Right` for the misère `module` of this namespace, which extends `normal`. `right`
says that `normal` is right, and `rules` follow the flip from the count to `move_size`. -/
macro "extend " normal:ident right:term:max "[" rules:Lean.Parser.Tactic.simpLemma,* "]" : tactic =>
  `(tactic| (
  refine Module.Right.to_misere $right rfl rfl (show 0 < B by omega) { } (by decide +kernel) ?valid
    rfl fun run h => ⟨fun up => ⟨initial.one_big h up, initial.two_big h up⟩, wire.big_row h,
      next.one_big h, next.two_big h, fun t j => ?flip⟩
  case flip =>
    simp [Word.bit, Word.width, Num.eval, Nat.mod_one, testBit_one, wire.lone_big h, $rules,*]
  case valid =>
    have shared := Module.Right.valid $right
    rw [Module.valid_iff (by rw [$normal:ident]) (by rw [$normal:ident])] at shared
    simp only [List.forall_mem_cons, show Module.at $normal = module.at from rfl] at shared
    list_bounds [↓shared] <;> omega))

end Nimhdl

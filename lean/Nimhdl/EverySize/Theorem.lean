import Nimhdl.EverySize.Passes
import Nimhdl.EverySize.Renaming
import Nimhdl.Verilog.Parser

/-! # From a module of this library to the text of a user's file

The file may differ from the library's copy in four ways: its name, its parameters' defaults, its
`initial` statements, and a timescale or comments, which the parser drops. -/

namespace Nimhdl.Verilog

def Item.withoutInitial : Item → List Item
  | single s => if s.action = .zero then [] else [single s]
  | loop i start stop body => [loop i start stop (body.filter (·.action ≠ .zero))]

/-- The module as `--power-up reset` writes it. -/
def Module.withoutInitial (m : Module) : Module :=
  { m with items := m.items.flatMap (·.withoutInitial) }

theorem Module.Right.withoutInitial {m : Module} {core : Core} (right : m.Right core) :
    m.withoutInitial.Right { core with powersUpReady := false } := by
  have equations (env action) (other : action ≠ .zero) :
      m.withoutInitial.equations env action = m.equations env action := by
    simp only [equations, Module.withoutInitial, List.flatMap_assoc]
    refine congrArg (List.flatMap · _) (funext fun item => ?_)
    cases item with
    | single s =>
      by_cases s.action = .zero <;> simp [Item.withoutInitial, Item.unroll, other.symm, *]
    | loop i start stop body =>
      simp only [Item.withoutInitial, Item.unroll, List.flatMap_singleton, List.flatMap_assoc,
        List.flatMap_map]
      refine congrArg (List.flatMap · _) (funext fun turn => ?_)
      induction body <;> grind
  have isRun {env run} : (m.withoutInitial.circuit env).Run run ↔ (m.circuit env).Run run := by
    constructor <;> rintro ⟨wires, registers⟩ <;> constructor <;>
      simp_all only [circuit, ne_eq, reduceCtorEq, not_false_eq_true, implies_true]
  have ⟨valid, h⟩ := right
  refine ⟨?_, h.ports, fun contents inputs => ?_, fun run is => ?_, nofun⟩
  · simp only [Module.valid, Bool.and_eq_true, List.all_eq_true] at valid ⊢
    refine ⟨valid.1, List.forall_mem_flatMap.mpr fun item mem => ?_⟩
    have valid : item.valid (m.withoutInitial.at core.bits core.heaps) := valid.2 item mem
    cases item <;> simp_all [Item.withoutInitial, Item.valid_loop]
  · have ⟨run, is, first, given⟩ := h.runs contents inputs
    refine ⟨run, isRun.mpr is, ?_, given⟩
    rwa [circuit, equations _ .update nofun]
  · have progress (t) : Core.progress { core with powersUpReady := false } none run t =
        core.progress none run t := by
      induction t with
      | zero => rfl
      | succ t ih => rw [Core.progress, ih]; rfl
    exact fun t _ owed => h.afterReset run (isRun.mp is) t _ (progress t ▸ owed)

/-- `gen` adds `_` to any name inside a module that equals the module's own. The parser joins some
names in pairs, as in `heap.size`, so this covers each pair that the text's words could form. -/
def renamingFor (text name : String) : Renaming :=
  .swapping <| (name, name ++ "_") :: (split "" text.toList).eraseDups.flatMap fun other =>
    [(s!"{name}.{other}", s!"{name}_.{other}"), (s!"{other}.{name}", s!"{other}.{name}_")]

/-- The text is the module `m` under this name. Its parameters have these names, and the defaults
`B` and `N`. It has `initial` statements just if it is `ready`. -/
def IsText (text name : String) (m : Module) (parameters : List String) (B N : Nat) (ready : Bool) :
    Bool :=
  let r := renamingFor text name
  let body := (if ready then m else m.withoutInitial).rename r
  (parse text).toOption = some { body with name, parameters := parameters.zip [B, N] } &&
    parameters = m.parameters.map (r.new ·.1) && portNames.all fun port => r.new port = port

theorem Module.Right.of_text {m : Module} {core : Core} {text name parameters B N ready settings}
    (right : m.Right core) (isText : IsText text name m parameters B N ready)
    (size : settings = [] ∧ core.bits = B ∧ core.heaps = N ∨
      settings = parameters.zip [core.bits, core.heaps])
    (isReady : core.powersUpReady = true) :
    ∃ circuit, read text name settings = .ok circuit ∧
      Implements circuit { core with powersUpReady := ready } := by
  simp only [IsText, Bool.and_eq_true, decide_eq_true_eq, List.all_eq_true] at isText
  generalize renamingFor text name = r at isText
  obtain ⟨⟨parsed, rfl⟩, fixed⟩ := isText
  generalize isBody : (if ready then m else m.withoutInitial) = body at parsed
  have ⟨valid, implements⟩ : body.Right { core with powersUpReady := ready } := by
    cases ready <;> subst isBody
    · exact right.withoutInitial
    · cases core; cases isReady; exact right
  have same : body.parameters = m.parameters := by cases ready <;> subst isBody <;> rfl
  obtain ⟨file, parsed, isFile⟩ : ∃ file, parse text = .ok file ∧ some file = _ := by
    cases h : parse text <;> rw [h] at parsed
    · cases parsed
    · exact ⟨_, rfl, parsed⟩
  replace isFile := Option.some.inj isFile
  have beq {a b} : (r.new a == r.new b) = (a == b) := Bool.eq_iff_iff.mpr (by simp [r.new_inj])
  have ⟨sizes, known⟩ : (file.env settings).back r = body.at core.bits core.heaps ∧
      settings.find? (fun (p, _) => (file.parameters.lookup p).isNone) = none := by
    unfold Env.back Module.at Module.env
    rw [isFile, same]
    rcases size with ⟨rfl, rfl, rfl⟩ | rfl <;> rcases m.parameters with _ | ⟨b, _ | ⟨n, _⟩⟩ <;>
      simp [List.lookup, beq] <;> grind
  refine ⟨file.circuit (file.env settings), ?_, ?_⟩
  · have valid : file.valid (file.env settings) := by
      rw [← sizes, ← valid_rename] at valid
      subst isFile
      exact valid
    simp only [Verilog.read, parsed, Bind.bind, Except.bind, valid, known,
      show file.name = name by rw [isFile]]
    rfl
  · have := implements.rename r fixed
    rw [← sizes, ← circuit_rename] at this
    subst isFile
    exact this

/-- The claim about the file as it stands. -/
theorem Module.Right.at_defaults {m : Module} {variant rules latency text name B N ready}
    (right : m.Right ⟨variant, rules, B, N, latency, true⟩) (parameters)
    (isText : IsText text name m parameters B N ready) :
    ∃ circuit, read text name = .ok circuit ∧
      Implements circuit ⟨variant, rules, B, N, latency, ready⟩ :=
  right.of_text isText (.inl ⟨rfl, rfl, rfl⟩) rfl

/-- The claim about an instance that sets the parameters. -/
theorem Module.Right.overridden {m : Module} {variant rules latency text name B N ready}
    (right : m.Right ⟨variant, rules, B, N, latency, true⟩) (parameters defaultB defaultN)
    (isText : IsText text name m parameters defaultB defaultN ready) :
    ∃ circuit, read text name (parameters.zip [B, N]) = .ok circuit ∧
      Implements circuit ⟨variant, rules, B, N, latency, ready⟩ :=
  right.of_text isText (.inr rfl) rfl

end Nimhdl.Verilog

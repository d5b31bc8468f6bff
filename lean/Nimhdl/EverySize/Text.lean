import Lean.Elab.Command
import Lean.Elab.Deriving.ToExpr
import Nimhdl.EverySize.Passes
import Nimhdl.Verilog.Parser

/-! # The command `read_verilog`, which turns a core's text into theorems

Nothing here is trusted. The kernel checks each theorem, and the theorem about a user's file checks
that the file parses to the module that was read here. -/

namespace Nimhdl.Verilog
open Lean (ToExpr toExpr mkIdent mkConst)
open Lean.Elab

deriving instance ToExpr for Direction
deriving instance ToExpr for Num
deriving instance ToExpr for Word
deriving instance ToExpr for Place
deriving instance ToExpr for Action
deriving instance ToExpr for Statement
deriving instance ToExpr for Item
deriving instance ToExpr for Placed
deriving instance ToExpr for Module

theorem Num.eval_clog2 {env a} : (Num.clog2 a).eval env = Nimhdl.clog2 (a.eval env) := rfl

theorem Env.bind_eq {env : Env} {name value other} :
    env.bind name value other = if other = name then value else env other := rfl

theorem Module.valid_iff {m : Module} {env ports items} (isPorts : m.ports = ports)
    (isItems : m.items = items) :
    m.valid env ↔ (∀ port ∈ ports, port.2.2.valid env) ∧ ∀ item ∈ items, item.valid env := by
  simp [← isPorts, ← isItems, valid]

/-! The tactics below are about the `module` of the namespace in which they are used. -/

section
open Lean.Parser.Tactic (simpLemma location)
set_option hygiene false

/-- Works out the widths and indices of `module`. -/
macro "evaluate" "[" rules:simpLemma,* "]" place:(location)? : tactic => `(tactic|
  simp only [parameters, Num.eval.eq_1, Num.eval.eq_2, Num.eval.eq_3, Num.eval.eq_4,
    Num.eval.eq_5, Num.eval.eq_6, Num.eval.eq_7, Num.eval_clog2, Num.eval.eq_9, Env.bind_eq,
    Word.width, Place.word, lesser_eq_min, String.reduceEq, ↓reduceIte, Nat.zero_le, true_implies,
    $rules,*] $[$place]?)

/-- Restates a `Placed.Holds` in terms of signals and numbers alone. -/
macro "equation% " proof:term : term => `(by
  have equation := $proof
  evaluate [Placed.Holds, Statement.Holds, Word.value, Num.literal.injEq, Nat.reduceEqDiff,
    Nat.zero_mod, Nat.zero_testBit, Nat.testBit_one_zero, Nat.testBit_and, Nat.testBit_or,
    Nat.testBit_xor, Nat.xor_mod_two_pow, Nat.or_mod_two_pow, Nat.mod_mod, Nat.mul_one, ite_mod,
    Nat.zero_sub, Nat.zero_add, Nat.zero_max, Nat.min_self,
    Bool.not_not, Bool.false_eq_true, word_zero, number_mod, word_mod, ofBits_mod, field_mod,
    field_zero, number_bit, word_bit, field_bit, invert_bit, toNat_bit, mod_bit, ite_bit,
    copies_bit, ite_not, gate_and, zeroIn_shift, zeroIn_shiftRight, zeroIn_and_high, zeroIn_and_low,
    zeroIn_number, zeroIn_word, reduceCtorEq] at equation
  exact equation)

/-- Turns `module.valid` into its inequalities, less those that follow from `rules` at once. -/
macro "list_bounds" "[" rules:simpLemma,* "]" : tactic => `(tactic| (
  rw [Module.valid_iff (by rw [module]) (by rw [module])]
  evaluate [List.forall_mem_cons, List.not_mem_nil, false_implies, implies_true, Item.valid_loop,
    Item.valid_single, Statement.valid, Word.valid, Num.valid, Bool.and_eq_true, ↓decide_eq_true_eq,
    List.all_eq_true, List.mem_range, Nat.mul_one, Nat.zero_add, Nat.le_refl, Nat.zero_lt_one,
    Nat.two_pow_pos, Nat.one_lt_two_pow_iff, ne_eq, Nat.succ_ne_zero, not_false_eq_true,
    Bool.ite_eq_true_distrib, ite_self, and_true, true_and, and_self, $rules,*]
  repeat' first | apply And.intro | intro _))

/-- Shows that `module` has the ports of a core, given the `rules` for its widths. -/
macro "match_ports" "[" rules:simpLemma,* "]" : tactic => `(tactic| (
  rw [Module.circuit, show Module.ports module = _ by rw [module]]
  evaluate [List.map, $rules,*]
  exact List.Subset.refl _))

end

/-- `read_verilog "core.v"` parses a file of the folder `verilog`, and declares:

* `module`, its syntax tree, and `parameters`, which gives their values in `module.at B N`;
* `wire.x h t`, the equation of the wire `x` on clock `t`, where `h : module.Runs B N run`;
* `next.x h t`, which gives the register `x` on clock `t + 1`;
* `initial.x h up`, which gives it at power-up.

The second statement that sets a signal `x` is named `x'`. `#check wire.x` shows an equation. -/
elab "read_verilog " file:str : command => do
  let here : System.FilePath := ← Lean.getFileName
  let m ← IO.ofExcept <| parse (← IO.FS.readFile (here.withFileName "verilog" / file.getString))
  let space ← Lean.getCurrNamespace
  let (module, h, B, N) := (mkIdent `module, mkIdent `h, mkIdent `B, mkIdent `N)
  let (run, t) := (mkIdent `run, mkIdent `t)
  Command.liftCoreM do
    Lean.addAndCompile <| .defnDecl <|
      Lean.mkDefinitionValEx (space ++ `module) [] (mkConst ``Module) (toExpr m) .abbrev .safe []
    Lean.enableRealizationsForConst (space ++ `module)
  let sizes ← if m.parameters.length = 1 then `(Module.at $module $B $N "B" = $B)
    else `(Module.at $module $B $N "B" = $B ∧ Module.at $module $B $N "N" = $N)
  Command.elabCommand <| ←
    `(theorem $(mkIdent `parameters) ($B $N : Nat) : $sizes := by repeat' constructor)
  for (s, n) in m.placed.zipIdx do Command.liftTermElabM do
    let (n, placed) := (Lean.Syntax.mkNatLit n, ← Term.exprToSyntax (toExpr s))
    let (kind, proof) ← match s.action with
      | .assign => (`wire, ·) <$> `(fun $t : Nat =>
        equation% Module.Runs.wire $h $n $placed rfl rfl $t)
      | .update => (`next, ·) <$> `(fun $t : Nat =>
        equation% Module.Runs.next $h $n $placed rfl rfl $t)
      | .zero => (`initial, ·) <$> `(fun up : Module.PoweredUp $module $B $N ($run 0) =>
        equation% Module.Runs.initial $h $n $placed rfl rfl rfl up)
    let proof ← `(fun {$B $N $run} ($h : Module.Runs $module $B $N $run) => $proof)
    let value ← Term.elabTermAndSynthesize proof none
    let name := space ++ kind ++ s.place.name.toName
    let name := if (← Lean.getEnv).contains name then name.appendAfter "'" else name
    Lean.addDecl <| .thmDecl { name, levelParams := [], type := ← Lean.Meta.inferType value, value }

end Nimhdl.Verilog

import Lean.Elab.Command
import Lean.Elab.Tactic.Basic
import Lean.Meta.Eval
import Lean.Meta.Tactic.Apply
import Lean.Util.CollectAxioms
import Nimhdl.Check
import Nimhdl.Search.Refute

/-! # The tactic `find_certificate` and the command `#audit`

Each reports to the person who runs Lean, and to `nimhdl` in a file. -/

namespace Nimhdl
open Lean Elab Meta

register_option nimhdl.verdict : String :=
  { defValue := "", descr := "a file to write the verdict to, as JSON" }

def writeVerdict (result : String) (details : List (String × Json)) : CoreM Unit := do
  let file := nimhdl.verdict.get (← getOptions)
  unless file.isEmpty do IO.FS.writeFile file (Json.mkObj (("result", result) :: details)).pretty

def Answer.describe (a : Answer) : String :=
  let move := a.move.map fun | some m => s!"heap {m.heap} → {m.size}" | none => "no move"
  let parts := [a.sum.map (s!"sum {·}"), a.diff.map (s!"diff {·}"), move].reduceOption
  if parts.isEmpty then "no strobe" else ", ".intercalate parts

/-- As the Verilog names it: `acc[2]`, or `heap[5].size[2]` inside a loop. -/
def Bit.source (bit : Bit) : String := s!"{bit.name.replace "." s!"[{bit.copy}]."}[{bit.index}]"

def Refutation.report {α} (r : Refutation) : TermElabM α := do
  let stream := " ".intercalate (r.stream.map toString)
  let (clock, high) := (r.stream.length - 1, r.high.map (·.source))
  writeVerdict "refuted" [("refutation", .mkObj [("stream", stream), ("clock", clock),
    ("expected", r.expected.describe), ("actual", r.actual.describe), ("high", toJson high)])]
  let start := if high.isEmpty then "" else s!", if just these register bits begin as 1: {high}"
  throwError "on the last of the tokens \"{stream}\" the core gives {r.actual.describe}, \
    not {r.expected.describe}{start}"

/-- The most idle clocks that a core may take to settle. Generated cores take up to 3. -/
def mostSettling := 8

def Machine.settling? (m : Machine) : IO (Option Nat) :=
  (List.range (mostSettling + 1)).findM? fun settling =>
    return (← solve m.definition (m.settles settling)) matches .proof _

def search (read : Except String Circuit) (core : Core) : TermElabM Certificate := do
  let refuse {α} (cause : String) : TermElabM α := do
    writeVerdict "refused" [("cause", cause)]
    throwError cause
  let m ← match read.bind (Machine.of core) with
    | .ok m => pure m
    | .error cause => refuse cause
  let settling ← m.settling?
  if let some settling := settling then
    if let .proof proof ← solve m.definition (m.goal settling) then return { settling, proof }
  if let some refutation ← m.refute (settling.getD 2) then refutation.report
  let cause := if settling.isSome then "one decision does not prove the next"
    else s!"its registers still change after {mostSettling} idle clocks"
  writeVerdict "unproved" [("cause", cause)]
  throwError "the core is neither proved nor refuted: {cause}"

/-- Turns the goal `Certified read core` into `check read core certificate = true`. -/
elab "find_certificate" : tactic => Tactic.withMainContext do
  let goal ← Tactic.getMainGoal
  let_expr Certified read core := ← instantiateMVars (← goal.getType)
    | throwError "the goal is not `Certified read core`"
  let found ← search (← unsafe evalExpr (Except String Circuit) (← inferType read) read)
    (← unsafe evalExpr Core (← inferType core) core)
  let certificate := mkApp2 (mkConst ``Certificate.mk) (mkNatLit found.settling)
    (mkStrLit found.proof)
  Tactic.replaceMainGoal (← goal.apply (mkApp3 (mkConst ``Certified.mk) read core certificate))

/-- Lean's three usual axioms are allowed, and one from a `native_decide` in the theorem itself. -/
def auditedAxioms (name : Name) : CoreM (List Name) := do
  let axioms := ((← collectAxioms name).qsort Name.lt).toList
  let native := axioms.find? (·.getPrefix = name ++ `_native.native_decide)
  for used in axioms do
    unless used ∈ [``propext, ``Classical.choice, ``Quot.sound] || native = some used do
      throwError "{name} is not proved: it rests on {used}"
  return axioms

/-- Prints some theorems and their axioms, and fails if they have one that is not allowed. -/
elab "#audit " names:ident+ : command => Command.liftTermElabM do
  let names ← names.toList.mapM (realizeGlobalConstNoOverloadWithInfo ·.raw)
  let axioms := (← names.flatMapM (auditedAxioms ·)).eraseDups.map toString
  let statements ← names.mapM fun name =>
    return s!"theorem {(← PrettyPrinter.ppSignature name).fmt.pretty 92}"
  let statements := "\n".intercalate statements
  writeVerdict "proved" [("theorem", statements), ("axioms", toJson axioms)]
  logInfo s!"{statements}\naxioms: {", ".intercalate axioms}"

end Nimhdl

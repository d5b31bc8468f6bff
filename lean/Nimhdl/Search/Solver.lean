import Lean.Meta.Tactic.BVDecide.LRAT.Trim
import Nimhdl.Proof.Sat

/-! # Running CaDiCaL, the SAT solver that comes with Lean. No theorem relies on it. -/

namespace Nimhdl
open Std Std.Tactic.BVDecide
variable {α : Type} [DecidableEq α] [Hashable α]

inductive Outcome (α : Type)
  | proof (lrat : String)
  /-- Values of the variables that the goal needed, under which it is false. -/
  | counterexample (value : α → Bool)

def solve (definition : α → Option (Formula α)) (goal : Formula α) : IO (Outcome α) :=
  IO.FS.withTempDir fun folder => do
    let (root, g) := Graph.build definition goal {}
    let (problem, proof) := (folder / "problem.cnf", folder / "proof.lrat")
    IO.FS.writeFile problem (g.cnf root).dimacs
    let cadical := ((← IO.appDir) / "cadical").addExtension System.FilePath.exeExtension
    let output ← IO.Process.output {
      cmd := cadical.toString
      args := #[problem.toString, proof.toString, "--lrat", "--quiet", "--unsat"] }
    match output.exitCode with
    | 20 =>
      let steps ← IO.ofExcept (Lean.Meta.Tactic.BVDecide.LRAT.trim (← LRAT.loadLRATProof proof))
      return .proof (LRAT.lratProofToString steps)
    | 10 =>
      -- The solver numbers the nodes from 1, and lists those that are false with a minus sign.
      let high := HashSet.ofList <|
        ((output.stdout.replace "\n" " ").splitOn " ").filterMap (·.toNat?)
      let values := g.nodes.foldl (init := #[]) fun known node =>
        known.push (node.eval (fun _ => high.contains (known.size + 1)) (known[·]!))
      return .counterexample fun x => g.unfolded[x]?.any (·.eval (values[·]!))
    | status => throw <| .userError s!"{cadical} ended with status {status}: {output.stderr}"

end Nimhdl

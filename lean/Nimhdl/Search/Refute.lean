import Nimhdl.Proof.Obligations
import Nimhdl.Search.Simulate
import Nimhdl.Search.Solver

/-! # From an obligation that fails to a stream that shows a fault

The solver's counterexample may begin in a state that no stream reaches. So it only suggests
streams, and one is reported only if a run on it breaks the specification. -/

namespace Nimhdl

structure Refutation where
  stream : List Stimulus
  /-- The registers that begin as 1. -/
  high : List Bit
  (expected actual : Answer)

namespace Machine
variable (m : Machine) (model : Var → Bool)

/-- The first wrong answer on a stream. -/
def violation? (first : Values) (stream : List Stimulus) : Option Refutation := do
  let core := m.core
  let ready := core.powersUpReady && m.circuit.zeroed.all (!first ·)
  let start := if ready then some {} else none
  let values := m.circuit.simulate first stream
  let run (t : Nat) := values[t]?.getD fun _ => false
  (List.range stream.length).findSome? fun clock => do
    let t := clock - core.latency
    let expected ←
      if clock < core.latency then if ready then some .silence else none
      else (core.react (core.progress start run t) (core.token (run t))).2
    let actual := core.answer (run clock)
    guard (actual ≠ expected)
    let high := (m.circuit.registers.map (·.1)).filter first
    return { stream := stream.take (clock + 1), high, expected, actual }

def scenarioIn : Scenario m.core :=
  let number (n : Number) :=
    Fin.ofNat _ <| Values.number (model <| .number n ·.index) "" m.core.bits
  ⟨(model <| .first ·), (number <| .heap ·), number .lastSum⟩

def stimulusIn (p : Path) (c : Clock) : Stimulus :=
  let input := c.force (m.scenarioIn model) (model <| .input p.depth ·)
  let sep := input.high "tok_sep"
  { reset := input.high "tok_reset", sep, row := input.high "tok_row" && !sep,
    data := input.number "tok_data" m.core.bits }

def streamIn : Path → List Stimulus
  | .start _ | .powerUp => []
  | .step p c => streamIn p ++ [m.stimulusIn model p c]
  | .maybeIdle p => streamIn p ++ if model (.skip p.depth) then [] else [m.stimulusIn model p .idle]

/-- Streams that may lead to the state in which the counterexample begins. -/
def preludes : List (List Stimulus) :=
  let s := m.scenarioIn model
  let (B, N) := (m.core.bits, m.core.heaps)
  let rows (P : Position) := P.map fun data => ({ row := true, data } : Stimulus)
  let sep : List Stimulus := [{ sep := true }]
  let positions := [s.lastSum.val :: .replicate (N - 1) 0, s.position N, .replicate N (2 ^ B - 1)]
  [] :: match m.core.variant with
    | .summary => [rows [s.heap 0], rows [s.lastSum] ++ sep ++ rows [s.heap 0]]
    | .replay => positions.map fun P => rows P ++ sep ++ rows P
    | .boardstore | .witness => positions.map rows

/-- A fault that needs no particular register contents is preferred. -/
def refute (settling : Nat) : IO (Option Refutation) := do
  let mut fromOtherContents := none
  for o in m.core.obligations settling do
    let .counterexample model ← solve m.definition (o.formula m.core) | continue
    let some claim := o.claims.find? (fun c => !(c.formula m.core).eval model) | continue
    let last := claim.delay.repeat (.step · .any) (.step claim.path claim.clock)
    let first := (m.scenarioIn model).first
    let reset : List Stimulus := [{ reset := true }]
    let streams := (m.preludes model).flatMap fun prelude =>
      [prelude, reset ++ prelude].map (· ++ m.streamIn model last)
    if let some found := streams.findSome? (m.violation? fun _ => false) then return found
    fromOtherContents := fromOtherContents <|>
      [m.powerUp first, first].findSome? (streams.findSome? <| m.violation? ·)
  return fromOtherContents

end Machine
end Nimhdl

import Std.Data.HashMap
import Nimhdl.Specification

/-! # One run of a circuit, computed. No theorem relies on it. -/

namespace Nimhdl
open Std

/-- The inputs of one clock. -/
structure Stimulus where
  (reset sep row : Bool := false)
  data : Nat := 0

def Stimulus.values (s : Stimulus) : Values := fun bit =>
  match bit.name with
  | "tok_reset" => s.reset
  | "tok_sep" => s.sep
  | "tok_row" => s.row
  | "tok_data" => s.data.testBit bit.index
  | _ => false

/-- As `nimhdl sim --tokens` takes it. -/
instance : ToString Stimulus where
  toString s :=
    let data := if s.data = 0 then "" else s!":{s.data}"
    if s.reset then (if s.sep then "reset+sep" else if s.row then "reset+row" else "reset") ++ data
    else if s.sep then "sep" ++ data
    else if s.row then toString s.data
    else "idle" ++ data

/-- Each wire must come after those that it reads. -/
def Circuit.simulate (circuit : Circuit) (first : Values) (stream : List Stimulus) : Array Values :=
  Id.run do
    let mut state := HashMap.ofList (circuit.registers.map fun (bit, _) => (bit, first bit))
    let mut run := #[]
    for stimulus in stream do
      let read (known : HashMap Bit Bool) : Values := fun bit =>
        match known[bit]? with | some value => value | none => stimulus.values bit
      let known :=
        circuit.wires.foldl (fun known (bit, f) => known.insert bit (f.eval (read known))) state
      run := run.push (read known)
      state := .ofList (circuit.registers.map fun (bit, f) => (bit, f.eval (read known)))
    return run

end Nimhdl

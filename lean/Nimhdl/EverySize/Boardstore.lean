import Nimhdl.Verilog.Semantics

/-! # The certified boardstore, as the parser gives it

Nothing here is trusted: a theorem about a file checks that the file parses to just this. -/

namespace Nimhdl.Boardstore
open Verilog

abbrev B : Num := .named "B"
abbrev N : Num := .named "N"
abbrev R : Num := .clog2 (.add N 1)
abbrev i : Num := .named "i"

/-! ## Functions -/

/-- The bits of `v` below bit `k` are all zero. -/
def noneBelow (width k : Num) (v : Word) : Word := .not (.any (.shiftLeft v (.sub width k)))

def top (v : Word) : Word :=
  let k := Num.named "top.k"
  .sized B <| .bitByBit "top.k" B <|
    .and (.slice (.sized B v) k 1) (.not (.any (.shiftRight (.sized B v) (.add k 1))))

def onlyLast : Word := .sized N (.not (.shiftRight (.replicate N (.number 1 1)) 1))

def first (v : Word) : Word :=
  let k := Num.named "first.k"
  .sized N <| .bitByBit "first.k" N <| .equal (.shiftLeft (.sized N v) (.sub N (.add k 1))) onlyLast

def inc (v : Word) : Word :=
  let k := Num.named "inc.k"
  .sized R <| .bitByBit "inc.k" R <|
    .xor (.slice (.sized R v) k 1) (noneBelow R k (.not (.sized R v)))

def dec (v : Word) : Word :=
  let k := Num.named "dec.k"
  .sized B <| .bitByBit "dec.k" B <| .xor (.slice (.sized B v) k 1) (noneBelow B k (.sized B v))

def lowBits (k : Num) : Word := .slice (.number k (.literal 32)) 0 R

def select (chosen words : Word) : Word :=
  let k := Num.named "select.k"
  .union "select.k" N B <|
    .and (.replicate B (.slice (.sized N chosen) k 1))
      (.slice (.sized (.mul N B) words) (.mul k B) B)

def number (chosen : Word) : Word :=
  let k := Num.named "number.k"
  .union "number.k" N R <| .and (.replicate R (.slice (.sized N chosen) k 1)) (lowBits k)

/-! ## The module -/

@[simp] def whole (name : String) (width : Num := 1) (copy : Num := 0) : Place :=
  ⟨name, copy, width, 0, width⟩
@[simp] def wire (name : String) (width : Num := 1) (copy : Num := 0) : Word :=
  .signal name copy width

/-- Element `i` of an array of heaps. -/
@[simp] def element (name : String) : Place := ⟨name, 0, .mul N B, .mul i B, B⟩
@[simp] def flag (name : String) : Place := ⟨name, 0, N, i, 1⟩

@[simp] def zeroed (place : Place) : Statement := ⟨.zero, place, .number 0 place.width⟩

/-- Zero after a reset or a separator, and `afterRow` after a row. -/
@[simp] def perPass (name : String) (width : Num) (afterRow : Word) : Statement :=
  ⟨.update, whole name width, .ite (wire "tok_reset") (.number 0 width) <|
    .ite (wire "tok_row") afterRow <| .ite (wire "tok_sep") (.number 0 width) (wire name width)⟩

def ports : List (Direction × String × Num) :=
  [(.input, "clk", 1), (.input, "tok_row", 1), (.input, "tok_sep", 1), (.input, "tok_reset", 1),
    (.input, "tok_data", B), (.output, "sum_valid", 1), (.output, "sum", B),
    (.output, "move_valid", 1), (.output, "move_found", 1), (.output, "move_heap", R),
    (.output, "move_size", B)]

def items : List Item := [
  .single (zeroed (whole "board" (.mul N B))),
  .single (zeroed (whole "acc" B)),
  .single (zeroed (whole "idx" R)),
  .single ⟨.assign, whole "idx_plus_one" R, inc (wire "idx" R)⟩,
  .single (perPass "acc" B (.xor (wire "acc" B) (wire "tok_data" B))),
  .single (perPass "idx" R (wire "idx_plus_one" R)),
  .single ⟨.assign, whole "top_bit" B, top (wire "acc" B)⟩,
  .loop "i" 0 N [
    ⟨.assign, whole "heap.size" B i, (element "board").word⟩,
    ⟨.assign, whole "heap.at" 1 i, .equal (wire "idx" R) (lowBits i)⟩,
    ⟨.update, element "board", .ite (wire "tok_reset") (.number 0 B) <|
      .ite (.and (wire "tok_row") (wire "heap.at" 1 i)) (wire "tok_data" B) (wire "heap.size" B i)⟩,
    ⟨.assign, flag "cancels", .any (.and (wire "top_bit" B) (wire "heap.size" B i))⟩,
    ⟨.assign, flag "nonempty", .any (wire "heap.size" B i)⟩,
    ⟨.assign, element "less_one", dec (wire "heap.size" B i)⟩],
  .single ⟨.assign, whole "any_cancels", .any (wire "cancels" N)⟩,
  .single ⟨.assign, whole "pick" N,
    .or (wire "cancels" N) (.and (.replicate N (.not (wire "any_cancels"))) (wire "nonempty" N))⟩,
  .single ⟨.assign, whole "winning" B,
    select (first (wire "cancels" N))
      (.xor (wire "board" (.mul N B)) (.replicate N (wire "acc" B)))⟩,
  .single ⟨.assign, whole "fallback" B,
    select (first (wire "nonempty" N)) (wire "less_one" (.mul N B))⟩,
  .single ⟨.assign, whole "sum_valid", wire "tok_sep"⟩,
  .single ⟨.assign, whole "sum" B, wire "acc" B⟩,
  .single ⟨.assign, whole "move_valid", wire "tok_sep"⟩,
  .single ⟨.assign, whole "move_found", .and (.any (wire "nonempty" N)) (.any (wire "pick" N))⟩,
  .single ⟨.assign, whole "move_heap" R, number (first (wire "pick" N))⟩,
  .single ⟨.assign, whole "move_size" B,
    .ite (wire "any_cancels") (wire "winning" B) (wire "fallback" B)⟩]

def module (name : String) (parameters : List (String × Nat)) : Module :=
  { name, parameters, ports, items }

end Nimhdl.Boardstore

import Nimhdl.EverySize.Functions
import Nimhdl.EverySize.Orderly
import Nimhdl.Proof.Strategy

/-! # One clock of the boardstore, at any size -/

namespace Nimhdl.Boardstore
open Verilog

def core (bits heaps : Nat) : Core :=
  { variant := .boardstore, rules := .normal, bits, heaps, latency := 0, powersUpReady := true }

/-- The name and the parameters' defaults play no part in the circuit. -/
abbrev anonymous : Module := module "" []

/-- Each bit that `action` sets has, in `after`, the value that its formula has in `before`. -/
def Sets (env : Env) (action : Action) (before after : Values) : Prop :=
  ∀ e ∈ anonymous.equations env action, after e.1 = e.2.eval before

/-- The low bits of a signal are those of `x`, from bit `low` of the signal on. -/
abbrev Has (v : Values) (name : String) (low width x : Nat) : Prop :=
  ∀ j < width, v ⟨name, 0, low + j⟩ = x.testBit j

/-- The registers during a pass that has had these rows. -/
structure Stores (bits heaps : Nat) (v : Values) (rows : Position) : Prop where
  short : rows.length ≤ heaps
  small : ∀ x ∈ rows, x < 2 ^ bits
  acc : Has v "acc" 0 bits (nimSum rows)
  idx : Has v "idx" 0 (heaps.log2 + 1) rows.length
  board : ∀ i < rows.length, Has v "board" (i * bits) bits (rows.getD i 0)

variable {env : Env} {bits heaps : Nat} {v next : Values}

theorem Sets.single {action} (sets : Sets env action v next) (name : String) {s : Statement}
    (j : Nat)
    (found : (anonymous.statements action).find? (·.place.name = name) = some ⟨s, none⟩)
    (low : j < s.place.width.eval env) : next (s.place.bit env j) = (s.value.bit env j).eval v :=
  sets _ (anonymous.mem_named action name j found rfl low)

theorem Sets.inLoop {action} (sets : Sets env action v next) (name : String) {s : Statement}
    (i j : Nat)
    (found : (anonymous.statements action).find? (·.place.name = name) =
      some ⟨s, ("i", (0 : Num), N)⟩)
    (turn : i < env "N") (low : j < s.place.width.eval (env.bind "i" i)) :
    next (s.place.bit (env.bind "i" i) j) = (s.value.bit (env.bind "i" i) j).eval v :=
  sets _ (anonymous.mem_named action name j found ⟨i, Nat.zero_le _, turn, rfl⟩ low)

theorem eq_of_low_bits {x y width : Nat} (hx : x < 2 ^ width) (hy : y < 2 ^ width) :
    (∀ j < width, x.testBit j = y.testBit j) ↔ x = y := by
  refine ⟨fun same => ?_, fun same _ _ => same ▸ rfl⟩
  rw [← Nat.mod_eq_of_lt hx, ← Nat.mod_eq_of_lt hy]
  exact Nat.eq_of_testBit_eq fun j => by by_cases low : j < width <;> simp [low, same]

theorem firstMove_eq (resize) (P : Position) : firstMove resize P =
    (least P.length fun i => resize (P.getD i 0) < P.getD i 0).map fun i =>
      ⟨i, resize (P.getD i 0)⟩ := by
  have numbered : P.zipIdx = (List.range P.length).map fun i => (P.getD i 0, i) :=
    List.ext_getElem (by simp) (by simp +contextual)
  rw [firstMove, numbered, least]
  generalize List.range P.length = numbers
  induction numbers <;> grind

variable (size : Sized env bits heaps) (wires : Sets env .assign v v)
include size wires

theorem size_eq {i} (turn : i < heaps) (j) (low : j < bits) :
    v ⟨"heap.size", i, j⟩ = v ⟨"board", 0, i * bits + j⟩ := by
  simpa [size.B] using wires.inLoop "heap.size" i j rfl (size.N ▸ turn) (by simpa [size.B])

/-! ## The outputs -/

section Move
variable {P : Position} (stores : Stores bits heaps v P) (full : P.length = heaps)
include stores full

theorem heap_eq {i} (turn : i < heaps) :
    P.getD i 0 < 2 ^ bits ∧ ∀ j < bits, v ⟨"heap.size", i, j⟩ = (P.getD i 0).testBit j :=
  ⟨stores.small _ (by simp [full, turn]),
    fun j low => (size_eq size wires turn j low).trans (stores.board i (full ▸ turn) j low)⟩

theorem cancels_eq (i) (turn : i < heaps) :
    v ⟨"cancels", 0, i⟩ = decide (P.getD i 0 ^^^ nimSum P < P.getD i 0) := by
  have sum := nimSum_lt stores.small
  have top (j) (low : j < bits) :
      v ⟨"top_bit", 0, j⟩ = decide (nimSum P ≠ 0 ∧ j = (nimSum P).log2) := by
    rw [← eval_top (v := v) (a := wire "acc" B) size (by simpa [Has] using stores.acc) sum low]
    simpa using wires.single "top_bit" j rfl (by simpa [size.B])
  have := wires.inLoop "cancels" i 0 rfl (size.N ▸ turn) (by simp)
  simp [Formula.eval_any_eq, size.B] at this
  rw [this, Bool.eq_iff_iff, decide_eq_true_iff, xor_lt_iff]
  have := fun nonzero => (Nat.log2_lt nonzero).mpr sum
  have := (heap_eq size wires stores full turn).2
  grind

theorem nonempty_eq (i) (turn : i < heaps) :
    v ⟨"nonempty", 0, i⟩ = decide (P.getD i 0 - 1 < P.getD i 0) := by
  have ⟨small, heap⟩ := heap_eq size wires stores full turn
  have zero := mod_eq_zero_iff (x := P.getD i 0) (k := bits)
  rw [Nat.mod_eq_of_lt small] at zero
  have := wires.inLoop "nonempty" i 0 rfl (size.N ▸ turn) (by simp)
  simp [Formula.eval_any_eq, size.B] at this
  rw [this, Bool.eq_iff_iff]
  grind

omit wires stores full in

theorem any_eq {name test} (flags : ∀ i < heaps, v ⟨name, 0, i⟩ = test i) :
    ((List.range (env "N")).any fun i => v ⟨name, 0, i⟩) = (least heaps test).isSome := by
  rw [Bool.eq_iff_iff, List.find?_isSome, size.N]
  grind

theorem move_eq :
    (if v.high "move_found" then
      some ⟨v.number "move_heap" (heaps.log2 + 1), v.number "move_size" bits⟩ else none) =
      normalMove P := by
  have cancels := cancels_eq size wires stores full
  have nonempty := nonempty_eq size wires stores full
  rw [normalMove, firstMove_eq, firstMove_eq, full]
  generalize winner : least heaps (fun i => P.getD i 0 ^^^ nimSum P < P.getD i 0) = w
  generalize other : least heaps (fun i => P.getD i 0 - 1 < P.getD i 0) = o
  have anyCancels : v ⟨"any_cancels", 0, 0⟩ = w.isSome := by
    simpa [Formula.eval_any_eq, any_eq size cancels, winner, -List.getD_eq_getElem?_getD] using
      wires.single "any_cancels" 0 rfl (by simp)
  obtain ⟨test, pick, picked⟩ : ∃ test : Nat → Bool,
      (∀ i < heaps, v ⟨"pick", 0, i⟩ = test i) ∧ least heaps test = w.or o := by
    have pick (i) (turn : i < heaps) := wires.single "pick" i rfl (by simpa [size.N])
    simp [Nat.mod_one, anyCancels] at pick
    cases w with
    | some => exact ⟨_, fun i turn => by simpa [pick i turn] using cancels i turn, winner⟩
    | none =>
      refine ⟨_, fun i turn => ?_, other⟩
      have := List.find?_eq_none.mp winner i (List.mem_range.mpr turn)
      simp only [pick i turn, cancels i turn, nonempty i turn, this, Bool.false_or]
      rfl
  have first {name test k inner} (flags : ∀ i < heaps, v ⟨name, 0, i⟩ = test i)
      (size : Sized inner bits heaps) (low : k < heaps) :=
    eval_first (v := v) (a := wire name N) (test := test) size (by simpa using flags) low
  have found : v.high "move_found" = (o.isSome && (w.or o).isSome) := by
    simpa [Formula.eval_any_eq, any_eq size nonempty, any_eq size pick, other, picked,
      -List.getD_eq_getElem?_getD] using
      wires.single "move_found" 0 rfl (by simp)
  have heap (j) (low : j < heaps.log2 + 1) :
      v ⟨"move_heap", 0, j⟩ = (w.or o).any (·.testBit j) := by
    rw [← picked, ← eval_number (v := v) size fun _ => first pick size.bind]
    simpa using wires.single "move_heap" j rfl (by simpa [size.N, clog2_succ size.long])
  have newSize (j) (low : j < bits) : v ⟨"move_size", 0, j⟩ =
      if w.isSome then w.any fun k => v ⟨"board", 0, k * bits + j⟩ ^^ v ⟨"acc", 0, j⟩
      else o.any fun k => v ⟨"less_one", 0, k * bits + j⟩ := by
    have winning := wires.single "winning" j rfl (by simpa [size.B])
    have fallback := wires.single "fallback" j rfl (by simpa [size.B])
    rw [eval_select size fun _ => first cancels size.bind, winner] at winning
    rw [eval_select size fun _ => first nonempty size.bind, other] at fallback
    simp [size.B, Nat.mod_eq_of_lt low] at winning fallback
    simpa [anyCancels, winning, fallback] using wires.single "move_size" j rfl (by simpa [size.B])
  have shown {k x} (chosen : w.or o = some k) (turn : k < heaps) (some : o.isSome)
      (small : x < 2 ^ bits) (right : ∀ j < bits, v ⟨"move_size", 0, j⟩ = x.testBit j) :
      (if v.high "move_found" then
        Option.some ⟨v.number "move_heap" (heaps.log2 + 1), v.number "move_size" bits⟩ else none) =
        Option.some (Move.mk k x) := by
    rw [if_pos (by rw [found, chosen, some]; rfl), (Values.number_eq_iff small).mpr right,
      (Values.number_eq_iff (Nat.lt_trans turn Nat.lt_log2_self)).mpr
        (by simpa only [chosen] using! heap)]
  rcases w with _ | k
  case some =>
    have ⟨less, turn, _⟩ := List.find?_range_eq_some.mp winner
    have some : o.isSome := other ▸ List.find?_isSome.mpr ⟨k, turn, by simp at less ⊢; omega⟩
    rw [List.mem_range] at turn
    refine shown rfl turn some
      (Nat.xor_lt_two_pow (heap_eq size wires stores full turn).1 (nimSum_lt stores.small))
      fun j low => ?_
    simpa [newSize j low, stores.board k (full ▸ turn) j low] using stores.acc j low
  rcases o with _ | k
  case some =>
    have ⟨less, turn, _⟩ := List.find?_range_eq_some.mp other
    rw [List.mem_range] at turn
    have ⟨small, heap⟩ := heap_eq size wires stores full turn
    refine shown rfl turn rfl (Nat.sub_lt_of_lt small) fun j low => ?_
    have lessOne := wires.inLoop "less_one" k j rfl (size.N ▸ turn) (by simpa [size.B])
    rw [eval_dec (x := P.getD k 0) size.bind (by simpa using heap)
      (by simp at less ⊢; omega) low] at lessOne
    simpa [newSize j low, size.B] using lessOne
  exact if_neg (by simp [found])

end Move

omit size in
theorem answer_eq : (core bits heaps).answer v =
    if v.high "tok_sep" then {
      sum := v.number "sum" bits
      move := some <| if v.high "move_found" then
        some ⟨v.number "move_heap" (heaps.log2 + 1), v.number "move_size" bits⟩ else none }
    else .silence := by
  have sum := wires.single "sum_valid" 0 rfl (by simp)
  have move := wires.single "move_valid" 0 rfl (by simp)
  simp at sum move
  cases sep : v.high "tok_sep" <;> simp only [Values.high] at sep <;>
    simp [Core.answer, Core.HasDiff, core, Core.heapNumberBits, Answer.silence, Values.high, sum,
      move, sep]

theorem Stores.answer {P} (stores : Stores bits heaps v P) (full : P.length = heaps)
    (sep : v.high "tok_sep") :
    (core bits heaps).answer v = { sum := nimSum P, move := some (bestMove .normal P) } := by
  have sum : v.number "sum" bits = nimSum P :=
    (Values.number_eq_iff (nimSum_lt stores.small)).mpr fun j low => by
    simpa [← stores.acc j low] using wires.single "sum" j rfl (by simpa [size.B])
  rw [answer_eq wires, if_pos sep, move_eq size wires stores full, sum]
  simp [bestMove]

/-! ## The registers -/

variable (registers : Sets env .update v next)
include registers

omit wires in
theorem Stores.fresh (clears : v.high "tok_reset" ∨ v.high "tok_sep" ∧ v.high "tok_row" = false) :
    Stores bits heaps next [] := by
  refine ⟨Nat.zero_le _, nofun, fun j low => ?_, fun j low => ?_, nofun⟩
  · have := registers.single "acc" j rfl (by simpa [size.B])
    rcases clears with h | h <;> simpa [Values.high, h] using this
  · have := registers.single "idx" j rfl (by simpa [size.N, clog2_succ size.long])
    rcases clears with h | h <;> simpa [Values.high, h] using this

theorem board_next {rows} (stores : Stores bits heaps v rows) (live : v.high "tok_reset" = false)
    {i j} (turn : i < heaps) (low : j < bits) : next ⟨"board", 0, i * bits + j⟩ =
      if v.high "tok_row" ∧ rows.length = i then v ⟨"tok_data", 0, j⟩
      else v ⟨"board", 0, i * bits + j⟩ := by
  have here : v ⟨"heap.at", i, 0⟩ = decide (rows.length = i) := by
    have := wires.inLoop "heap.at" i 0 rfl (size.N ▸ turn) (by simp)
    simp [Formula.eval_any_eq, lowBits, size.N, clog2_succ size.long] at this
    have idx := stores.idx
    rw [this, Bool.eq_iff_iff, decide_eq_true_iff, ← eq_of_low_bits
      (Nat.lt_of_le_of_lt stores.short Nat.lt_log2_self) (Nat.lt_trans turn Nat.lt_log2_self)]
    simp only [Has, Nat.zero_add] at idx
    simp +contextual [idx]
  simpa [size.B, live, here, size_eq size wires turn j low] using
    registers.inLoop "board" i j rfl (size.N ▸ turn) (by simpa [size.B])

theorem Stores.idle {rows} (stores : Stores bits heaps v rows) (live : v.high "tok_reset" = false)
    (noSep : v.high "tok_sep" = false) (noRow : v.high "tok_row" = false) :
    Stores bits heaps next rows := by
  refine ⟨stores.short, stores.small, fun j low => ?_, fun j low => ?_, fun i stored j low => ?_⟩
  · simpa [live, noSep, noRow, ← stores.acc j low] using
      registers.single "acc" j rfl (by simpa [size.B])
  · simpa [live, noSep, noRow, ← stores.idx j low] using
      registers.single "idx" j rfl (by simpa [size.N, clog2_succ size.long])
  · rw [board_next size wires registers stores live (Nat.lt_of_lt_of_le stored stores.short) low,
      if_neg (by omega), stores.board i stored j low]

theorem Stores.row {rows} (stores : Stores bits heaps v rows) (live : v.high "tok_reset" = false)
    (row : v.high "tok_row") (room : rows.length < heaps) :
    Stores bits heaps next (rows ++ [v.number "tok_data" bits]) := by
  refine ⟨by simpa, by simpa [or_imp, forall_and, Values.number_lt] using stores.small,
    fun j low => ?_, fun j low => ?_, fun i stored j low => ?_⟩
  · simpa [live, row, ← stores.acc j low, Values.testBit_number, low] using
      registers.single "acc" j rfl (by simpa [size.B])
  · have plusOne := wires.single "idx_plus_one" j rfl (by simpa [size.N, clog2_succ size.long])
    rw [eval_inc (x := rows.length) size (by simpa [Has] using stores.idx) low] at plusOne
    simp at plusOne
    simpa [live, row, plusOne] using
      registers.single "idx" j rfl (by simpa [size.N, clog2_succ size.long])
  · rw [List.length_append, List.length_singleton] at stored
    rw [board_next size wires registers stores live (by omega) low]
    by_cases last : rows.length = i
    · simp [← last, row, Values.testBit_number, low]
    · have earlier : i < rows.length := by omega
      simp [last, stores.board i earlier j low, List.getElem?_append_left earlier]

end Nimhdl.Boardstore

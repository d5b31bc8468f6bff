/-! # Nim: the game, what it is to win it, and the move that a core must make -/

namespace Nimhdl

/-- Whoever takes the last stone wins (`normal`) or loses (`misere`). -/
inductive Rules | normal | misere
  deriving DecidableEq

/-- The size of each heap, from heap 0. -/
abbrev Position := List Nat

/-- Heap number `heap` is left with `size` stones. -/
structure Move where
  heap : Nat
  size : Nat
  deriving DecidableEq

/-- A move makes an existing heap smaller. -/
def Move.Legal (m : Move) (P : Position) : Prop := ∃ old, P[m.heap]? = some old ∧ m.size < old

def Move.apply (m : Move) (P : Position) : Position := P.set m.heap m.size

def NoStones (P : Position) : Prop := ∀ x ∈ P, x = 0

/-- The player who is to move at `P`, and makes only moves that `plays` allows, wins against every
opponent. The definition is inductive, so the game ends. -/
inductive Wins (rules : Rules) (plays : Position → Move → Prop) : Position → Prop
  /-- Under misère rules, the opponent has taken the last stone. -/
  | over {P} : rules = .misere → NoStones P → Wins rules plays P
  /-- The player has a legal move that does not lose at once, and wins after every reply. -/
  | move {P} (m : Move) : plays P m → m.Legal P → (rules = .misere → ¬NoStones (m.apply P)) →
      (∀ reply : Move, reply.Legal (m.apply P) → Wins rules plays (reply.apply (m.apply P))) →
      Wins rules plays P

/-- A player who may make any move can win from `P`. -/
def Winnable (rules : Rules) (P : Position) : Prop := Wins rules (fun _ _ => True) P

def nimSum (P : Position) : Nat := P.foldr (· ^^^ ·) 0

/-- Applies `resize` to the first heap that it makes smaller. -/
def firstMove (resize : Nat → Nat) (P : Position) : Option Move :=
  P.zipIdx.findSome? fun (x, i) => if resize x < x then some ⟨i, resize x⟩ else none

/-- Cancel the nim-sum. Failing that, take one stone. -/
def normalMove (P : Position) : Option Move :=
  (firstMove (· ^^^ nimSum P) P).or (firstMove (· - 1) P)

/-- The number of heaps with more than one stone. -/
def bigHeaps (P : Position) : Nat := P.countP (1 < ·)

/-- The specified move. Under misère rules, with just one big heap, bit 0 of its size flips. -/
def bestMove (rules : Rules) (P : Position) : Option Move :=
  let flip := if rules = .misere ∧ bigHeaps P = 1 then 1 else 0
  (normalMove P).map fun m => { m with size := m.size ^^^ flip }

end Nimhdl

import Nimhdl.Nim

/-! # The specified move wins every game that can be won, at every size and under both rules -/

namespace Nimhdl

@[simp] theorem nimSum_nil : nimSum [] = 0 := rfl
@[simp] theorem nimSum_cons (x : Nat) (P : Position) : nimSum (x :: P) = x ^^^ nimSum P := rfl

@[simp] theorem nimSum_append (P Q : Position) : nimSum (P ++ Q) = nimSum P ^^^ nimSum Q := by
  induction P <;> simp_all [Nat.xor_assoc]

theorem nimSum_lt {B : Nat} {P : Position} (h : ∀ x ∈ P, x < 2 ^ B) : nimSum P < 2 ^ B := by
  induction P with
  | nil => exact Nat.two_pow_pos B
  | cons x P ih => simp at h; exact Nat.xor_lt_two_pow h.1 (ih h.2)

theorem xor_cancel (a b : Nat) : a ^^^ (a ^^^ b) = b := by simp [← Nat.xor_assoc]

theorem eq_of_xor_eq {x y s : Nat} (h : x ^^^ s = y ^^^ s) : x = y := by
  simpa [Nat.xor_assoc] using congrArg (· ^^^ s) h

theorem xor_half {x s : Nat} (h : s ≤ 1) : (x ^^^ s) / 2 = x / 2 := by
  simp [Nat.xor_div_two, show s / 2 = 0 by omega]

theorem bigHeaps_cons (x : Nat) (P : Position) :
    bigHeaps (x :: P) = bigHeaps P + if 1 < x then 1 else 0 := by
  simp [bigHeaps, List.countP_cons]

theorem nimSum_of_no_big {P : Position} (h : bigHeaps P = 0) : nimSum P ≤ 1 :=
  Nat.le_of_lt_succ <| nimSum_lt (B := 1) fun x hx => by
    have := List.countP_eq_zero.mp h x hx
    simp at this; omega

theorem nimSum_of_one_big {P : Position} (h : bigHeaps P = 1) : 1 < nimSum P := by
  induction P with
  | nil => cases h
  | cons x P ih =>
    rw [bigHeaps_cons] at h
    rw [nimSum_cons]
    split at h
    · have := xor_half (x := x) (nimSum_of_no_big (P := P) (by omega)); omega
    · have := xor_half (x := nimSum P) (s := x) (by omega)
      have := ih h
      rw [Nat.xor_comm]; omega

/-- `x ^^^ σ` is less than `x` just when `x` has the top bit of `σ`. -/
theorem xor_lt_iff {x σ : Nat} : x ^^^ σ < x ↔ σ ≠ 0 ∧ x.testBit σ.log2 := by
  by_cases hσ : σ = 0
  · simp [hσ]
  have above : ∀ j, σ.log2 < j → (x ^^^ σ).testBit j = x.testBit j := fun j hj => by
    simp [Nat.testBit_lt_two_pow ((Nat.log2_lt hσ).mp hj)]
  have top := Nat.testBit_log2 hσ
  have less : ∀ {a b : Nat}, a.testBit σ.log2 = false → b.testBit σ.log2 = true →
      (∀ j, σ.log2 < j → a.testBit j = b.testBit j) → a < b := fun {a b} ha hb same => by
    have high : a / 2 ^ σ.log2 / 2 = b / 2 ^ σ.log2 / 2 := Nat.eq_of_testBit_eq fun j => by
      simp only [Nat.testBit_div_two, Nat.testBit_div_two_pow]
      exact same _ (by omega)
    simp [Nat.testBit_eq_decide_div_mod_eq] at ha hb
    exact Nat.lt_of_div_lt_div (c := 2 ^ σ.log2) (by omega)
  cases hx : x.testBit σ.log2
  · have := less (b := x ^^^ σ) hx (by simp [hx, top]) fun j hj => (above j hj).symm
    simp; omega
  · simpa [hσ] using less (a := x ^^^ σ) (by simp [hx, top]) hx above

theorem exists_testBit {P : Position} {k : Nat} (h : (nimSum P).testBit k) :
    ∃ x ∈ P, x.testBit k := by
  induction P with
  | nil => simp at h
  | cons x P ih => cases hx : x.testBit k <;> simp_all

theorem firstMove_some {resize P m} (h : firstMove resize P = some m) :
    ∃ x, P[m.heap]? = some x ∧ m.size = resize x ∧ resize x < x := by
  obtain ⟨⟨x, i⟩, mem, hm⟩ := List.exists_of_findSome?_eq_some h
  simp at hm
  exact ⟨x, by simpa [← hm.2, hm.1] using List.mem_zipIdx_iff_getElem?.mp mem⟩

theorem firstMove_none {resize P} : firstMove resize P = none ↔ ∀ x ∈ P, ¬resize x < x := by
  simp only [firstMove, List.findSome?_eq_none_iff, List.mem_zipIdx_iff_getElem?]
  simp [List.mem_iff_getElem?]

/-- One heap, before and after a move, and what the other heaps add to it. -/
theorem split_at {P : Position} {i x : Nat} (h : P[i]? = some x) : ∃ rest : Position,
    (nimSum P = x ^^^ nimSum rest ∧ bigHeaps P = bigHeaps (x :: rest) ∧ P.sum = x + rest.sum) ∧
    ∀ y, nimSum (P.set i y) = y ^^^ nimSum rest ∧ bigHeaps (P.set i y) = bigHeaps (y :: rest) ∧
      (P.set i y).sum = y + rest.sum := by
  induction P generalizing i with
  | nil => simp at h
  | cons a P ih =>
    cases i with
    | zero => exact ⟨P, by simp_all⟩
    | succ i =>
      obtain ⟨rest, before, after⟩ := ih (i := i) (by simpa using h)
      refine ⟨a :: rest, ?_, fun y => ?_⟩ <;>
        simp only [List.set_cons_succ, nimSum_cons, bigHeaps_cons, List.sum_cons, before, after] <;>
        exact ⟨by ac_rfl, by omega, by omega⟩

/-- The player to move has lost. -/
def Lost (rules : Rules) (P : Position) : Prop :=
  nimSum P = if rules = .misere ∧ bigHeaps P = 0 then 1 else 0

theorem lost_of_noStones {rules P} (h : NoStones P) : Lost rules P ↔ rules ≠ .misere := by
  have sum : nimSum P < 2 ^ 0 := nimSum_lt fun x hx => by simp [h x hx]
  have big : bigHeaps P = 0 := List.countP_eq_zero.mpr fun x hx => by simp [h x hx]
  simp at sum
  cases rules <;> simp [Lost, sum, big]

theorem Lost.every_move {rules P} {m : Move} (lost : Lost rules P) (legal : m.Legal P) :
    ¬Lost rules (m.apply P) := by
  obtain ⟨x, hx, less⟩ := legal
  obtain ⟨rest, before, after⟩ := split_at hx
  simp only [Lost, Move.apply, before, after, bigHeaps_cons] at lost ⊢
  have differ := @eq_of_xor_eq x m.size (nimSum rest)
  have small := fun h => xor_half (x := x) (@nimSum_of_no_big rest h)
  grind

theorem bestMove_leaves_lost {rules P} (notLost : ¬Lost rules P) (stones : ¬NoStones P) :
    ∃ m, bestMove rules P = some m ∧ m.Legal P ∧ Lost rules (m.apply P) := by
  unfold bestMove normalMove
  cases cancel : firstMove (· ^^^ nimSum P) P with
  | some m =>
    obtain ⟨x, hx, size, less⟩ := firstMove_some cancel
    obtain ⟨rest, before, after⟩ := split_at hx
    have nonzero := (xor_lt_iff.mp less).1
    have noBig := @nimSum_of_no_big P
    have restNoBig := @nimSum_of_no_big rest
    have restOneBig := @nimSum_of_one_big rest
    have flipped := @xor_half (nimSum rest) 1
    have restore : nimSum rest ^^^ 1 ^^^ nimSum rest = 1 := by rw [Nat.xor_comm, xor_cancel]
    rw [before.1, xor_cancel] at size less
    refine ⟨_, rfl, ⟨x, hx, ?_⟩, ?_⟩ <;>
      simp only [Lost, Move.apply, size, after, before.2.1, bigHeaps_cons] at notLost noBig ⊢
    · split <;> (try simp only [Nat.xor_zero]) <;> grind
    · split <;> (try simp only [Nat.xor_zero, Nat.xor_self]) <;> grind
  | none =>
    have zero : nimSum P = 0 := Decidable.by_contra fun nonzero => by
      obtain ⟨x, hx, top⟩ := exists_testBit (Nat.testBit_log2 nonzero)
      exact firstMove_none.mp cancel x hx (xor_lt_iff.mpr ⟨nonzero, top⟩)
    obtain ⟨rfl, noBig⟩ : rules = .misere ∧ bigHeaps P = 0 := by simpa [Lost, zero] using notLost
    cases take : firstMove (· - 1) P with
    | none => exact (stones fun x hx => by have := firstMove_none.mp take x hx; omega).elim
    | some m =>
      obtain ⟨x, hx, size, less⟩ := firstMove_some take
      obtain ⟨rest, before, after⟩ := split_at hx
      obtain ⟨rfl, restNoBig⟩ : x = 1 ∧ bigHeaps rest = 0 := by grind [bigHeaps_cons]
      have odd : 1 = nimSum rest := eq_of_xor_eq (s := nimSum rest) (by simp [← before.1, zero])
      refine ⟨_, rfl, ⟨1, hx, ?_⟩, ?_⟩ <;>
        simp [Lost, Move.apply, size, after, noBig, bigHeaps_cons, restNoBig, ← odd]

theorem Wins.not_lost {rules plays P} (wins : Wins rules plays P) : ¬Lost rules P := by
  induction wins with
  | over misere empty => simp [lost_of_noStones empty, misere]
  | move m _ legal goesOn _ ih =>
    intro lost
    have notLost := lost.every_move legal
    obtain ⟨reply, _, legal, lost⟩ := bestMove_leaves_lost notLost fun empty =>
      notLost ((lost_of_noStones empty).mpr (goesOn · empty))
    exact ih reply legal lost

/-- N heaps of B bits. -/
def Fits (B N : Nat) (P : Position) : Prop := P.length = N ∧ ∀ x ∈ P, x < 2 ^ B

theorem Fits.apply {B N P} {m : Move} (fits : Fits B N P) (legal : m.Legal P) :
    Fits B N (m.apply P) ∧ (m.apply P).sum < P.sum := by
  obtain ⟨x, hx, less⟩ := legal
  obtain ⟨rest, before, after⟩ := split_at hx
  refine ⟨⟨by simp [Move.apply, fits.1], fun y hy => ?_⟩, by simpa [Move.apply, before, after]⟩
  rcases List.mem_or_eq_of_mem_set hy with old | rfl
  · exact fits.2 y old
  · exact Nat.lt_trans less (fits.2 x (List.mem_of_getElem? hx))

theorem wins_of_not_lost {rules B N} {plays : Position → Move → Prop}
    (playsBest : ∀ P m, Fits B N P → bestMove rules P = some m → plays P m) (P : Position)
    (fits : Fits B N P) (notLost : ¬Lost rules P) : Wins rules plays P := by
  by_cases empty : NoStones P
  · exact .over (by simpa [lost_of_noStones empty] using notLost) empty
  obtain ⟨m, best, legal, lost⟩ := bestMove_leaves_lost notLost empty
  refine .move m (playsBest P m fits best) legal
    (fun misere empty => (lost_of_noStones empty).mp lost misere) fun reply legalReply => ?_
  have ⟨fits, _⟩ := fits.apply legal
  have ⟨fits, _⟩ := fits.apply legalReply
  exact wins_of_not_lost playsBest _ fits (lost.every_move legalReply)
termination_by P.sum

/-- Bouton's theorem, and its misère form. -/
theorem winnable_iff {rules P} : Winnable rules P ↔ ¬Lost rules P := by
  refine ⟨Wins.not_lost,
    wins_of_not_lost (B := P.sum) (fun _ _ _ _ => trivial) P ⟨rfl, fun x hx => ?_⟩⟩
  obtain ⟨i, hi⟩ := List.mem_iff_getElem?.mp hx
  obtain ⟨rest, before, _⟩ := split_at hi
  exact Nat.lt_of_le_of_lt (by omega) Nat.lt_two_pow_self

end Nimhdl

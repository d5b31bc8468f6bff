import Nimhdl.Proof.Invariant
import Nimhdl.Proof.Paths

/-! # A core that makes the specified moves wins -/

namespace Nimhdl
namespace Core
variable {core : Core}

theorem progress_congr {start run other} (t)
    (same : ∀ u < t, core.token (run u) = core.token (other u)) :
    core.progress start run t = core.progress start other t := by
  induction t with
  | zero => rfl
  | succ t ih => rw [progress, progress, same t (by omega), ih fun u _ => same u (by omega)]

/-- Some inputs lead to this progress. -/
def Attains (core : Core) (p : Option Progress) : Prop :=
  ∃ inputs t, core.progress none inputs t = p

theorem Attains.followed {p} (h : core.Attains p) (v : Values) :
    ∃ inputs t, core.progress none inputs t = p ∧ inputs t = v :=
  have ⟨inputs, t, h⟩ := h
  ⟨fun u => if u = t then v else inputs u, t,
    (progress_congr t fun u _ => by rw [if_neg (by omega)]).trans h, if_pos rfl⟩

theorem Attains.react {p token} (h : core.Attains p) {v} (is : core.token v = token) :
    core.Attains (core.react p token).1 :=
  have ⟨inputs, t, before, now⟩ := h.followed v
  ⟨inputs, t + 1, by rw [progress, before, now, is]⟩

theorem Attains.pass {P : Position} {firstPass lastSum}
    (h : core.Attains (some ⟨[], firstPass, lastSum⟩))
    (fits : Nimhdl.Fits core.bits core.heaps P) (same : ∀ first ∈ firstPass, first = P) :
    core.Attains (some ⟨P, firstPass, lastSum⟩) := by
  suffices ∀ j ≤ P.length, core.Attains (some ⟨P.take j, firstPass, lastSum⟩) by
    simpa using this _ (Nat.le_refl _)
  intro j le
  induction j with
  | zero => exact h
  | succ j ih =>
    let s : Scenario core := ⟨fun _ => false, fun _ => ⟨P[j], fits.2 _ (List.getElem_mem _)⟩, 0⟩
    have takes : core.TakesRow ⟨P.take j, firstPass, lastSum⟩ P[j] :=
      fun _ => by grind [Nimhdl.Fits]
    simpa [Core.react, s, if_pos takes] using
      (ih (by omega)).react (Clock.force_fits s (.row 0) s.first)

theorem can_ask {P} (fits : Fits core.bits core.heaps P) : ∃ inputs t, core.Asks inputs t P := by
  let s := Scenario.of core fun _ => false
  have sep : core.token _ = .sep := Clock.force_fits s .sep s.first
  have start : core.Attains (some {}) :=
    Attains.react (p := none) ⟨fun _ => s.first, 0, rfl⟩ (Clock.force_fits s .quietReset s.first)
  have first := start.pass fits nofun
  by_cases replay : core.variant = .replay
  · have second : core.Attains (some ⟨[], P, nimSum P⟩) := by
      simpa [react, TakesSep, fits.1, endPass, replay] using first.react sep
    have ⟨inputs, t, before, now⟩ :=
      (second.pass fits (by simp)).followed (Clock.sep.force s s.first)
    exact ⟨inputs, t, _, before, rfl, now ▸ sep, fun _ => rfl⟩
  · have ⟨inputs, t, before, now⟩ := first.followed (Clock.sep.force s s.first)
    exact ⟨inputs, t, _, before, rfl, now ▸ sep, (absurd · replay)⟩

end Core

theorem Implements.wins {circuit core} (h : Implements circuit core) (moves : core.HasMove) :
    WinsEveryGame circuit core := by
  intro P length bound winnable
  refine wins_of_not_lost (B := core.bits) (N := core.heaps) ?_ P ⟨length, bound⟩ winnable.not_lost
  refine fun P m fits best => ⟨?_, ?_⟩
  · have ⟨inputs, t, asks⟩ := core.can_ask fits
    have ⟨run, isRun, _, same⟩ := h.runs (fun _ => false) inputs
    have tokens (u) := Core.token_congr (same u)
    exact ⟨run, t, isRun, by rwa [Core.Asks, Core.progress_congr t fun u _ => tokens u, tokens]⟩
  rintro run t isRun ⟨p, progress, rfl, token, second⟩
  rw [h.afterReset run isRun t (core.endPass p).2
    (by simp [progress, token, Core.react, Core.TakesSep, fits.1])]
  simp only [Core.endPass]
  split <;> simp_all

theorem and_wins {read : Except String Circuit} {core : Core} (moves : core.HasMove)
    (implements : ∃ circuit, read = .ok circuit ∧ Implements circuit core) :
    ∃ circuit, read = .ok circuit ∧ Implements circuit core ∧ WinsEveryGame circuit core :=
  implements.imp fun _ ⟨read, h⟩ => ⟨read, h, h.wins moves⟩

end Nimhdl

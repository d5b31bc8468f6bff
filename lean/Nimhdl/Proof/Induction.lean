import Nimhdl.Proof.Obligations

/-! # The obligations give an invariant -/

namespace Nimhdl.Machine
variable {m : Machine} {settling : Nat}

theorem flushes (meets : ∀ o ∈ m.core.obligations settling, m.Meets o) : m.Flushes where
  reset late state input :=
    meets _ (.tail _ (.head _)) (.of _ state) nofun ⟨.start 0, .quietReset, m.core.latency, {}⟩
      (by simp [Core.fromReset, late, Core.silent]) state input rfl
  powerUp ready t early first input :=
    meets _ (.head _) (.of _ first) nofun ⟨.powerUp, .any, t, {}⟩
      (by simp [Core.fromPowerUp, ready, early]) _ input rfl trivial

/-! ## Idle clocks -/

def Idles (m : Machine) (first : Values) : Nat → Values → Prop
  | 0, state => state = first
  | n + 1, state =>
    ∃ before input, m.Idles first n before ∧ m.core.token input = .idle ∧
      state = m.next before input

def Settles (m : Machine) (settling : Nat) : Prop :=
  ∀ first state, m.Idles first (settling + 1) state → m.Idles first settling state

theorem reaches_idles {s depth n state} :
    m.Reaches s ((Path.start depth).idles n) state ↔ m.Idles s.first n state := by
  induction n generalizing state <;> simp_all [Path.idles, Idles]

theorem settles_of_formula (sound : m.Sound)
    (h : ∀ s choices, (m.settles settling).eval (m.valuation s choices)) : m.Settles settling := by
  intro first state idles
  let s := Scenario.of m.core first
  obtain ⟨choices, rfl, _⟩ :=
    m.exists_choices s ((reaches_idles (depth := 0)).mpr idles) (first, false)
  suffices m.after s choices ((Path.start 0).idles (settling + 1)) =
      m.after s choices ((Path.start 1).idles settling) from
    this ▸ reaches_idles.mp (m.reaches_after s choices _)
  funext bit
  match found : m.register bit with
  | some f =>
    have := Formula.eval_every.mp (h s choices) _ (List.mem_map_of_mem (sound.register.mp found))
    simpa [valuation] using this
  | none =>
    have kept (depth n) : m.after s choices ((Path.start depth).idles n) bit = first bit := by
      induction n with
      | zero => rfl
      | succ n ih => simpa only [Path.idles, after, next, found]
    rw [kept, kept]

theorem reaches_gap {s} {p : Path} {n state} :
    m.Reaches s (p.gap n) state ↔
      ∃ first, m.Reaches s p first ∧ ∃ k ≤ n, m.Idles first k state := by
  induction n generalizing state with
  | zero => simp [Path.gap, Idles]
  | succ n ih =>
    simp only [Path.gap, Reaches, ih]
    constructor
    · rintro (⟨first, reaches, k, _, idles⟩ | ⟨_, _, ⟨first, reaches, k, _, idles⟩, step⟩)
      · exact ⟨first, reaches, k, by omega, idles⟩
      · exact ⟨first, reaches, k + 1, by omega, _, _, idles, step⟩
    · rintro ⟨first, reaches, _ | k, _, idles⟩
      · exact .inl ⟨first, reaches, 0, by omega, idles⟩
      · obtain ⟨_, _, idles, step⟩ := idles
        exact .inr ⟨_, _, ⟨first, reaches, k, by omega, idles⟩, step⟩

theorem Reaches.gap {s} {p : Path} {state} (h : m.Reaches s p state) :
    m.Reaches s (p.gap settling) state :=
  reaches_gap.mpr ⟨state, h, 0, Nat.zero_le _, rfl⟩

theorem Settles.pass (settles : m.Settles settling) {s} {p : Path} {j state input}
    (h : m.Reaches s (p.pass settling j) state) (idle : m.core.token input = .idle) :
    m.Reaches s (p.pass settling j) (m.next state input) := by
  cases j
  all_goals
    obtain ⟨first, reaches, k, _, idles⟩ := reaches_gap.mp h
    have longer : m.Idles first (k + 1) (m.next state input) := ⟨_, _, idles, idle, rfl⟩
    by_cases full : k = settling
    · exact reaches_gap.mpr ⟨first, reaches, settling, Nat.le_refl _, settles _ _ (full ▸ longer)⟩
    · exact reaches_gap.mpr ⟨first, reaches, k + 1, by omega, longer⟩

/-! ## Cores that move -/

theorem holds_pass {s p answer} (h : ∀ c ∈ m.core.passClaims settling p answer, m.Holds s c)
    {j state input}
    (reaches : m.Reaches s (p.pass settling j) state) (le : j ≤ m.core.heaps) :
    (m.core.token input = .idle ∨ m.core.token input = .reset ∨
      j < m.core.heaps ∧ m.core.token input = .row (s.heap j) → m.Silent state input) ∧
    (j = m.core.heaps → m.core.token input = .sep →
      m.Answers (answer.eval s) m.core.latency state input) := by
  simp only [Core.passClaims, Core.silent, List.forall_mem_cons, List.forall_mem_flatMap,
    List.forall_mem_map] at h
  have ⟨idle, reset, row⟩ := h.2 j (List.mem_range.mpr (by omega))
  refine ⟨?_, fun full => h.1 _ _ (full ▸ reaches)⟩
  rintro (token | token | ⟨room, token⟩)
  · exact idle _ _ reaches token
  · exact reset _ _ reaches token
  · exact row (.row j) (by simp [room]) _ _ reaches token

/-- The invariant of a core that moves: a decision began at the end of `path`, it has had `j` rows
of this pass, and the claims about a decision that begins there hold. -/
inductive Deciding (m : Machine) (settling : Nat) (state : Values) : Progress → Prop
  /-- The heaps from `j` on are still free to be anything. -/
  | first (s : Scenario m.core) (path : Path) (last : Option Number) (j : Nat)
    (le : j ≤ m.core.heaps)
    (free : ∀ heap, last.map (·.eval { s with heap }) = last.map (·.eval s))
    (claims : ∀ heap, ∀ c ∈ m.core.decisionClaims settling path last, m.Holds { s with heap } c)
    (reaches : ∀ heap, (∀ i < j, heap i = s.heap i) →
      m.Reaches { s with heap } (path.pass settling j) state) :
    Deciding m settling state ⟨s.position j, none, last.map (·.eval s)⟩
  | second (s : Scenario m.core) (path : Path) (j : Nat) (le : j ≤ m.core.heaps)
    (replay : m.core.variant = .replay)
    (claims : ∀ c ∈ m.core.passClaims settling path { move := true }, m.Holds s c)
    (carries : m.Holds s
      (m.core.reports (m.core.ended settling path) .zero (Number.total m.core.heaps)))
    (reaches : m.Reaches s (path.pass settling j) state) :
    Deciding m settling state
      ⟨s.position j, s.position m.core.heaps, nimSum (s.position m.core.heaps)⟩

theorem Deciding.fresh {first path state}
    (claims : ∀ s, ∀ c ∈ m.core.decisionClaims settling path none, m.Holds s c)
    (reaches : ∀ s, s.first = first → m.Reaches s path state) : m.Deciding settling state {} :=
  .first (.of _ first) path none 0 (Nat.zero_le _) (fun _ => rfl) (fun _ => claims _)
    fun _ _ => (reaches _ rfl).gap

theorem first_pass {s path last} (h : ∀ c ∈ m.core.decisionClaims settling path last, m.Holds s c) :
    ∃ answer, ∀ c ∈ m.core.passClaims settling path answer, m.Holds s c := by
  simp only [Core.decisionClaims] at h
  split at h
  · exact ⟨_, (List.forall_mem_append.mp (List.forall_mem_append.mp h).1).1⟩
  · exact ⟨_, h⟩

theorem Deciding.silent {state p input} (h : m.Deciding settling state p)
    (token : m.core.token input = .idle ∨ m.core.token input = .reset) : m.Silent state input := by
  cases h with
  | first s _ _ _ le _ claims reaches =>
    have ⟨_, claims⟩ := first_pass (claims s.heap)
    exact (holds_pass claims (reaches _ fun _ _ => rfl) le).1 (token.imp_right .inl)
  | second _ _ _ le _ claims _ reaches =>
    exact (holds_pass claims reaches le).1 (token.imp_right .inl)

theorem Deciding.row {state p input x} (h : m.Deciding settling state p) (moves : m.core.HasMove)
    (token : m.core.token input = .row x) (takes : m.core.TakesRow p x) :
    m.Silent state input ∧
      m.Deciding settling (m.next state input) { p with rows := p.rows ++ [x] } := by
  have ⟨room, same⟩ := takes moves
  cases h with
  | first s path last j le free claims reaches =>
    replace room : j < m.core.heaps := by simpa using room
    let heap i := if i = j then ⟨x, Core.row_lt token⟩ else s.heap i
    have earlier : ∀ i < j, heap i = s.heap i := fun i _ => if_neg (by omega)
    have token : m.core.token input = .row (heap j) := by simpa [heap]
    have ⟨_, pass⟩ := first_pass (claims heap)
    refine ⟨(holds_pass pass (reaches heap earlier) le).1 (.inr (.inr ⟨room, token⟩)), ?_⟩
    have rows : Scenario.position { s with heap } (j + 1) = s.position j ++ [x] := by
      rw [Scenario.position_succ]
      simp +contextual [Scenario.position, earlier]
      simp [heap]
    simp only [← rows, ← free heap]
    refine .first { s with heap } path last (j + 1) room
      (fun _ => (free _).trans (free _).symm) claims
      fun other agrees => Reaches.gap ⟨_, _, reaches other fun i less => ?_, ?_, rfl⟩
    · exact (agrees i (by omega)).trans (earlier i less)
    · simpa [agrees j] using token
  | second s path j le replay claims carries reaches =>
    replace room : j < m.core.heaps := by simpa using room
    obtain rfl : s.heap j = x := by simpa [Scenario.position, room] using same
    refine ⟨(holds_pass claims reaches le).1 (.inr (.inr ⟨room, token⟩)), ?_⟩
    simp only [← s.position_succ]
    exact .second s path (j + 1) room replay claims carries
      (Reaches.gap ⟨_, _, reaches, token, rfl⟩)

theorem Deciding.sep {state p input} (h : m.Deciding settling state p) (wide : 0 < m.core.bits)
    (moves : m.core.HasMove) (fromSep : m.Meets (m.core.fromSep settling))
    (token : m.core.token input = .sep) (takes : m.core.TakesSep p) :
    m.Answers (m.core.endPass p).2 m.core.latency state input ∧
    m.Deciding settling (m.next state input) (m.core.endPass p).1 := by
  cases h with
  | first s path last j le _ claims reaches =>
    obtain rfl : j = m.core.heaps := by simpa using takes moves
    have claims := claims s.heap
    have reaches := reaches s.heap fun _ _ => rfl
    by_cases replay : m.core.variant = .replay
    · simp only [Core.decisionClaims, if_pos replay, List.forall_mem_append,
        List.forall_mem_singleton] at claims
      simp only [Core.endPass, replay]
      refine ⟨?_, .second s _ 0 (Nat.zero_le _) replay claims.1.2 claims.2
        (Reaches.gap ⟨_, _, reaches, token, rfl⟩)⟩
      have := (holds_pass claims.1.1 reaches le).2 rfl token
      cases last <;> exact this
    · simp only [Core.decisionClaims, if_neg replay] at claims
      rw [Core.fromSep, if_neg replay] at fromSep
      have answer := (holds_pass claims reaches le).2 rfl token
      have next : m.Deciding settling (m.next state input) {} :=
        .fresh (first := state) (fromSep · nofun) fun _ same => ⟨_, _, same.symm, token, rfl⟩
      cases variant : m.core.variant <;> simp only [Core.endPass, variant] <;>
        first | contradiction | exact ⟨answer, next⟩
  | second s path j le replay claims carries reaches =>
    obtain rfl : j = m.core.heaps := by simpa using takes moves
    rw [Core.fromSep, if_pos replay] at fromSep
    simp only [Core.endPass, replay]
    refine ⟨(holds_pass claims reaches le).2 rfl token, ?_⟩
    refine .first ⟨state, s.heap, ⟨_, Number.eval_lt wide s (.total m.core.heaps)⟩⟩ .afterSep
      Number.lastSum 0 (Nat.zero_le _) (fun _ => rfl) (fun _ => fromSep _ ?_)
      fun _ _ => Reaches.gap ⟨_, _, rfl, token, rfl⟩
    rw [List.forall_mem_singleton]
    rintro _ probe ⟨_, other, rfl, sep, rfl⟩ fits
    exact carries _ probe ⟨_, other, reaches, sep, rfl⟩ fits

theorem deciding_invariant (wide : 0 < m.core.bits) (moves : m.core.HasMove)
    (settles : m.Settles settling)
    (meets : ∀ o ∈ m.core.obligations settling, m.Meets o) :
    m.Invariant fun p state => m.Deciding settling state p := by
  simp only [Core.obligations, if_pos moves, List.forall_mem_cons] at meets
  have ⟨fromPowerUp, fromReset, fromSep, _⟩ := meets
  exact {
    powerUp := fun ready first => .fresh (first := first) (path := .powerUp)
      (fun s c mem => fromPowerUp s nofun c
        (by simp [Core.fromPowerUp, Core.freshClaims, ready, moves, mem]))
      fun _ same => same ▸ rfl
    reset := fun state _ token => .fresh (first := state) (path := .afterReset)
      (fun s c mem => fromReset s nofun c (by simp [Core.fromReset, Core.freshClaims, moves, mem]))
      fun _ same => ⟨_, _, same.symm, token, rfl⟩
    quietReset := fun h token => h.silent (.inr token)
    idle := fun h token => ⟨h.silent (.inl token), match h with
      | .first s path last j le free claims reaches =>
        .first s path last j le free claims fun heap same => settles.pass (reaches heap same) token
      | .second s path j le replay claims carries reaches =>
        .second s path j le replay claims carries (settles.pass reaches token)⟩
    row := fun h => h.row moves
    sep := fun h => h.sep wide moves fromSep }

/-! ## Summary -/

/-- A separator now would report the right sum. -/
def Summing (m : Machine) (p : Progress) (state : Values) : Prop :=
  nimSum p.rows < 2 ^ m.core.bits ∧ (∀ last ∈ p.lastSum, last < 2 ^ m.core.bits) ∧
  ∀ input, m.core.token input = .sep → m.Answers
    { sum := nimSum p.rows, diff := p.lastSum.map (nimSum p.rows ^^^ ·) } m.core.latency state input

theorem Summing.step {p state} (h : m.Summing p state) (x : Fin (2 ^ m.core.bits))
    (meets : m.Meets (m.core.summaryStep none) ∧ m.Meets (m.core.summaryStep Number.lastSum))
    (input) :
    (m.core.token input = .reset → m.Silent state input) ∧
    (m.core.token input = .idle → m.Silent state input ∧ m.Summing p (m.next state input)) ∧
    (m.core.token input = .row x →
      m.Silent state input ∧ m.Summing { p with rows := p.rows ++ [x.val] } (m.next state input)) ∧
    (m.core.token input = .sep → m.Summing { lastSum := nimSum p.rows } (m.next state input)) := by
  obtain ⟨sum, lastSum, reports⟩ := h
  obtain ⟨value, last, meets, same⟩ : ∃ value last, m.Meets (m.core.summaryStep last) ∧
      ∀ heap, p.lastSum = last.map (·.eval (⟨state, heap, value⟩ : Scenario m.core)) := by
    cases known : p.lastSum with
    | none => exact ⟨0, none, meets.1, fun _ => rfl⟩
    | some value => exact ⟨⟨value, lastSum value known⟩, _, meets.2, fun _ => rfl⟩
  let heap (j : Nat) := if j = 0 then ⟨_, sum⟩ else x
  have claims := meets ⟨state, heap, value⟩
  simp only [Core.summaryStep, Core.silent, List.map, List.forall_mem_cons] at claims
  have diff (n : Number) : (last.map n.xor).map (·.eval ⟨state, heap, value⟩) =
      p.lastSum.map (n.eval ⟨state, heap, value⟩ ^^^ ·) := by rw [same heap]; cases last <;> rfl
  have ⟨idle, row, sep, silentIdle, silentReset, silentRow, _⟩ :=
    claims ⟨fun _ input first token => by
      rw [show _ = state from first]
      simpa only [Core.reports, Expected.eval, diff] using! reports input token, nofun⟩
  simp only [Holds, Core.reports, Expected.eval, diff] at idle row
  refine ⟨silentReset _ _ rfl, fun token => ⟨silentIdle _ _ rfl token, sum, lastSum, ?_⟩,
    fun token => ⟨silentRow _ _ rfl token, ?_, lastSum, ?_⟩,
    fun token => ⟨Nat.two_pow_pos _, by simpa, ?_⟩⟩
  · exact fun probe => idle _ probe ⟨_, _, rfl, token, rfl⟩
  · simpa using Nat.xor_lt_two_pow sum x.isLt
  · simpa [heap] using fun probe => row _ probe ⟨_, _, rfl, token, rfl⟩
  · exact fun probe => sep _ probe ⟨_, _, rfl, token, rfl⟩

theorem summing_invariant (summary : m.core.variant = .summary)
    (meets : ∀ o ∈ m.core.obligations settling, m.Meets o) : m.Invariant m.Summing := by
  simp only [Core.obligations, if_neg (not_not_intro summary), List.forall_mem_cons] at meets
  have ⟨fromPowerUp, fromReset, unknown, known, _⟩ := meets
  have step {p state} (h : m.Summing p state) (x) := h.step x ⟨unknown, known⟩
  exact {
    powerUp := fun ready first => ⟨Nat.two_pow_pos _, nofun, fun probe =>
      fromPowerUp (.of _ first) nofun (m.core.reports .powerUp .zero none)
        (by simp [Core.fromPowerUp, Core.freshClaims, ready, summary]) _ probe rfl⟩
    reset := fun state _ token => ⟨Nat.two_pow_pos _, nofun, fun probe =>
      fromReset (.of _ state) nofun (m.core.reports .afterReset .zero none)
        (by simp [Core.fromReset, Core.freshClaims, summary]) _ probe ⟨_, _, rfl, token, rfl⟩⟩
    quietReset := fun h => (step h 0 _).1
    idle := fun h => (step h 0 _).2.1
    row := fun h token _ => (step h ⟨_, Core.row_lt token⟩ _).2.2.1 token
    sep := fun h token _ => by
      simp only [Core.endPass, summary]
      exact ⟨h.2.2 _ token, (step h 0 _).2.2.2 token⟩ }

end Nimhdl.Machine

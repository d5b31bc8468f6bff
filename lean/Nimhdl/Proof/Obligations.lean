import Nimhdl.Proof.Claims

/-! # What the SAT solver must show

Finitely many claims stand for every protocol stream, for three reasons.

* A core settles: after `settling` idle clocks in a row, one more changes no register. So any gap
  between two tokens acts as at most that many idle clocks.
* A decision begins at power-up, or after a reset or a separator from *any* state. So one decision
  from each of these covers decisions back to back.
* Replay and summary carry more than that from one pass to the next. What they carry shows in their
  answer to a separator, so that answer is the induction hypothesis. -/

namespace Nimhdl

def Path.idles (p : Path) : Nat → Path
  | 0 => p
  | n + 1 => .step (p.idles n) .idle

def Path.gap (p : Path) : Nat → Path
  | 0 => p
  | n + 1 => .maybeIdle (p.gap n)

/-- The first rows of a pass, with a gap before and after each. -/
def Path.pass (settling : Nat) (p : Path) : (rows : Nat) → Path
  | 0 => p.gap settling
  | j + 1 => (Path.step (p.pass settling j) (.row j)).gap settling

def Path.afterReset : Path := .step (.start 0) .reset
def Path.afterSep : Path := .step (.start 0) .sep

namespace Core
variable (core : Core) (settling : Nat)

def silent (p : Path) (clocks : List Clock) : List Claim := clocks.map (⟨p, ·, core.latency, {}⟩)

/-- A separator after `p` reports this sum. -/
def reports (p : Path) (sum : Number) (last : Option Number) : Claim :=
  ⟨p, .sep, core.latency, { sum, diff := last.map (.xor sum) }⟩

def passClaims (p : Path) (answer : Expected) : List Claim :=
  ⟨p.pass settling core.heaps, .sep, core.latency, answer⟩ ::
  (List.range (core.heaps + 1)).flatMap fun j =>
    core.silent (p.pass settling j)
      (.idle :: .quietReset :: if j < core.heaps then [.row j] else [])

/-- Where a pass from `p` ends. -/
def ended (p : Path) : Path := .step (p.pass settling core.heaps) .sep

def decisionClaims (p : Path) (last : Option Number) : List Claim :=
  let sum := Number.total core.heaps
  if core.variant = .replay then
    core.passClaims settling p { sum, diff := last.map (.xor sum) } ++
    core.passClaims settling (core.ended settling p) { move := true } ++
    [core.reports (core.ended settling (core.ended settling p)) .zero sum]
  else core.passClaims settling p { sum, move := true }

def freshClaims (p : Path) : List Claim :=
  if core.HasMove then core.decisionClaims settling p none else [core.reports p .zero none]

def fromPowerUp : Obligation where
  claims := if core.powersUpReady then
    (List.range core.latency).map (⟨.powerUp, .any, ·, {}⟩) ++ core.freshClaims settling .powerUp
  else []

def fromReset : Obligation where
  claims := (if 0 < core.latency then core.silent (.start 0) [.quietReset] else []) ++
    core.freshClaims settling .afterReset

/-- The next decision. -/
def fromSep : Obligation :=
  if core.variant = .replay then
    ⟨[core.reports .afterSep .zero Number.lastSum],
      core.decisionClaims settling .afterSep Number.lastSum⟩
  else ⟨[], core.decisionClaims settling .afterSep none⟩

/-- Summary's next token. Heap 0 stands for the rows so far, and heap 1 for the next one. -/
def summaryStep (last : Option Number) : Obligation where
  given := [core.reports (.start 0) (.heap 0) last]
  claims := core.reports (.step (.start 0) .idle) (.heap 0) last ::
    core.reports (.step (.start 0) (.row 1)) (.xor (.heap 0) (.heap 1)) last ::
    core.reports .afterSep .zero (Number.heap 0) ::
    core.silent (.start 0) [.idle, .quietReset, .row 1]

def obligations : List Obligation :=
  core.fromPowerUp settling :: core.fromReset settling ::
  if core.HasMove then [core.fromSep settling]
  else [core.summaryStep none, core.summaryStep Number.lastSum]

end Core

namespace Machine
variable (m : Machine) (settling : Nat)

/-- The registers are the same after `settling + 1` idle clocks as after `settling`. -/
def settles : Formula Var :=
  let (longer, shorter) := ((Path.start 0).idles (settling + 1), (Path.start 1).idles settling)
  .every <| m.circuit.registers.map fun (bit, _) =>
    .not (.xor (.var (.state longer bit)) (.var (.state shorter bit)))

def goal : Formula Var :=
  .every <| m.settles settling :: (m.core.obligations settling).map (·.formula m.core)

end Machine
end Nimhdl

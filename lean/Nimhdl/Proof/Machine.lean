import Nimhdl.Specification

/-! # A circuit as a state machine

If each bit has one driver and no wire depends on itself, the equations have one solution. -/

namespace Nimhdl

structure Machine where
  core : Core
  circuit : Circuit
  wire : Bit → Option (Formula Bit)
  register : Bit → Option (Formula Bit)
  zeroed : Bit → Bool
  /-- A wire reads only bits of lower rank. -/
  rank : Bit → Nat

def Core.IsInput (core : Core) (bit : Bit) : Prop := bit.name ∈ core.inputs.map (·.name)

namespace Machine
variable (m : Machine)

/-- The machine's tables match its circuit, in which no wire depends on itself. -/
structure Sound : Prop where
  ports : m.core.inputs ++ m.core.outputs ⊆ m.circuit.ports
  wire : ∀ {bit f}, m.wire bit = some f ↔ (bit, f) ∈ m.circuit.wires
  register : ∀ {bit f}, m.register bit = some f ↔ (bit, f) ∈ m.circuit.registers
  zeroed : ∀ {bit}, m.zeroed bit ↔ bit ∈ m.circuit.zeroed
  ordered : ∀ e ∈ m.circuit.wires, ∀ v w : Values,
    (∀ x, m.rank x < m.rank e.1 → v x = w x) → e.2.eval v = e.2.eval w
  wire_free : ∀ e ∈ m.circuit.wires, ¬m.core.IsInput e.1
  register_free : ∀ e ∈ m.circuit.registers, ¬m.core.IsInput e.1 ∧ m.wire e.1 = none

/-- What every bit holds, given the registers' contents and the inputs. -/
def values (state input : Values) (bit : Bit) : Bool :=
  match m.wire bit with
  | some f => f.eval fun x => if m.rank x < m.rank bit then values state input x else false
  | none => if (m.register bit).isSome then state bit else input bit
termination_by m.rank bit

def next (state input : Values) : Values := fun bit =>
  match m.register bit with
  | some f => f.eval (m.values state input)
  | none => state bit

def powerUp (first : Values) : Values := fun bit => !m.zeroed bit && first bit

def states (first : Values) (inputs : Nat → Values) : Nat → Values
  | 0 => first
  | t + 1 => m.next (states first inputs t) (inputs t)

variable {m} (sound : m.Sound) {state input : Values}
include sound

theorem Sound.values_wire {e} (mem : e ∈ m.circuit.wires) :
    m.values state input e.1 = e.2.eval (m.values state input) := by
  rw [values, sound.wire.mpr mem]
  exact sound.ordered e mem _ _ fun _ lower => if_pos lower

theorem Sound.values_register {e} (mem : e ∈ m.circuit.registers) :
    m.values state input e.1 = state e.1 := by
  rw [values, (sound.register_free e mem).2, sound.register.mpr mem]
  rfl

theorem Sound.next_register {e} (mem : e ∈ m.circuit.registers) :
    m.next state input e.1 = e.2.eval (m.values state input) := by
  rw [next, sound.register.mpr mem]

theorem Sound.values_input {bit} (h : m.core.IsInput bit) :
    m.values state input bit = input bit := by
  have noWire : m.wire bit = none :=
    Option.eq_none_iff_forall_ne_some.mpr fun _ found => sound.wire_free _ (sound.wire.mp found) h
  have noRegister : m.register bit = none := Option.eq_none_iff_forall_ne_some.mpr fun _ found =>
    (sound.register_free _ (sound.register.mp found)).1 h
  rw [values, noWire, noRegister]
  rfl

theorem Sound.run (first inputs) :
    m.circuit.Run fun t => m.values (m.states first inputs t) (inputs t) where
  wires _ _ := sound.values_wire
  registers _ _ mem := (sound.values_register mem).trans (sound.next_register mem)

/-- Every run is the machine's. -/
theorem Sound.values_states {run} (isRun : m.circuit.Run run) (t : Nat) :
    m.values (m.states (run 0) run t) (run t) = run t := by
  have settle (t state) (agree : ∀ e ∈ m.circuit.registers, state e.1 = run t e.1) :
      m.values state (run t) = run t := funext fun bit => by
    induction h : m.rank bit using Nat.strongRecOn generalizing bit with | _ rank ih
    match wire : m.wire bit, register : m.register bit with
    | none, none => rw [values, wire, register]; rfl
    | none, some _ =>
      have mem := sound.register.mp register
      exact (sound.values_register mem).trans (agree _ mem)
    | some _, _ =>
      have mem := sound.wire.mp wire
      rw [sound.values_wire mem, isRun.wires t _ mem]
      exact sound.ordered _ mem _ _ fun x lower => ih _ (h ▸ lower) x rfl
  induction t with
  | zero => exact settle _ _ fun _ _ => rfl
  | succ t ih =>
    exact settle _ _ fun e mem => by
      rw [states, sound.next_register mem, ih, isRun.registers t e mem]

end Machine
end Nimhdl

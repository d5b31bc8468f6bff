import Nimhdl.EverySize.Clock
import Nimhdl.Proof.Game
import Nimhdl.Verilog.Parser

/-! # The certified boardstore is right for every B and N -/

namespace Nimhdl.Boardstore
open Verilog

variable {env : Env} {bits heaps : Nat}

theorem orderly : anonymous.Orderly ["clk", "tok_row", "tok_sep", "tok_reset", "tok_data"] := by
  decide +kernel

variable (size : Sized env bits heaps)
include size

theorem valid (fits : heaps * bits + 1 < 2 ^ 31) : anonymous.valid env := by
  have element (i) (turn : i < heaps) : i * bits + bits ≤ heaps * bits :=
    Nat.succ_mul i bits ▸ Nat.mul_le_mul_right bits turn
  have : heaps ≤ heaps * bits := Nat.le_mul_of_pos_right _ size.wide
  have : bits ≤ heaps * bits := Nat.le_mul_of_pos_left _ size.long
  have : heaps.log2 < 31 := (Nat.log2_lt (Nat.ne_of_gt size.long)).mpr (by omega)
  have ⟨_, _, wide, long⟩ := size
  have small : bits < 2147483648 ∧ heaps < 2147483648 ∧ heaps * bits < 2147483648 ∧
      heaps < 2147483647 ∧ heaps.log2 < 2147483647 := by omega
  simp [Module.valid, module, ports, items, Item.valid, Item.unroll, Statement.valid, Word.valid,
    Num.valid, top, first, inc, dec, select, number, noneBelow, onlyLast, lowBits, size.B, size.N,
    clog2_succ long, wide, long, small]
  repeat' first | apply And.intro | intro _
  all_goals first | omega | (have := element _ ‹_ < heaps›; omega)

theorem sound : (anonymous.machine env (core bits heaps)).Sound :=
  anonymous.machine_sound orderly <| by
    simp [Core.inputs, Core.outputs, Core.HasDiff, Core.heapNumberBits, core, Module.circuit,
      module, ports, size.B, size.N, clog2_succ size.long]

theorem implements : Implements (anonymous.circuit env) (core bits heaps) := by
  let m := anonymous.machine env (core bits heaps)
  have sound : m.Sound := sound size
  have wires (state input) : Sets env .assign (m.values state input) (m.values state input) :=
    fun _ => sound.values_wire
  have registers (state input following) :
      Sets env .update (m.values state input) (m.values (m.next state input) following) :=
    fun _ mem => (sound.values_register mem).trans (sound.next_register mem)
  have flags (state input) {token} (is : m.core.token input = token) :=
    Core.flags_of_token ((Core.token_congr fun _ => sound.values_input (state := state)).trans is)
  have silent {state input} (noSep : Values.high (m.values state input) "tok_sep" = false) :
      m.Silent state input :=
    (answer_eq (wires state input)).trans (if_neg (by simp [noSep]))
  refine Machine.Invariant.implements (m := m)
    (holds := fun p state => ∀ input, Stores bits heaps (m.values state input) p.rows)
    ?_ sound ⟨nofun, nofun⟩
  exact {
    powerUp := fun _ first input => by
      have zero {bit f g} (register : (bit, f) ∈ anonymous.equations env .update)
          (zeroed : (bit, g) ∈ anonymous.equations env .zero) :
            m.values (m.powerUp first) input bit = false := by
        rw [sound.values_register (e := (bit, f)) register, Machine.powerUp,
          sound.zeroed.mpr (List.mem_map_of_mem zeroed)]
        rfl
      refine ⟨Nat.zero_le _, nofun, fun j low => ?_, fun j low => ?_, nofun⟩
      · have low : j < B.eval env := by simpa [size.B]
        have zeroed := anonymous.mem_named (env := env) .zero "acc" j rfl rfl low
        have register := anonymous.mem_named (env := env) .update "acc" j rfl rfl low
        simpa using zero register zeroed
      · have low : j < R.eval env := by simpa [size.N, clog2_succ size.long]
        have zeroed := anonymous.mem_named (env := env) .zero "idx" j rfl rfl low
        have register := anonymous.mem_named (env := env) .update "idx" j rfl rfl low
        simpa using zero register zeroed
    reset := fun state input token following =>
      .fresh size (registers _ _ _) (.inl (token.elim (flags _ _ · |>.1) (flags _ _ · |>.1)))
    quietReset := fun _ token => silent (flags _ _ token).2
    idle := fun stores token =>
      have ⟨live, noSep, noRow⟩ := flags _ _ token
      ⟨silent noSep, fun _ => (stores _).idle size (wires _ _) (registers _ _ _) live noSep noRow⟩
    row := fun stores token takes =>
      have ⟨live, noSep, row, data⟩ := flags _ _ token
      ⟨silent noSep, fun _ =>
        data ▸ (stores _).row size (wires _ _) (registers _ _ _) live row (takes nofun).1⟩
    sep := fun stores token takes =>
      have ⟨_, sep, noRow⟩ := flags _ _ token
      ⟨(stores _).answer size (wires _ _) (takes nofun) sep,
        fun _ => .fresh size (registers _ _ _) (.inr ⟨sep, noRow⟩)⟩ }

omit size

/-- The text is the certified boardstore, with these defaults for B and N. -/
abbrev IsText (text name : String) (bits heaps : Nat) : Prop :=
  (parse text).toOption = some (module name [("B", bits), ("N", heaps)])

theorem correct {text name defaultBits defaultHeaps}
    (isText : IsText text name defaultBits defaultHeaps)
    (settings : List (String × Nat))
    (known : ∀ setting ∈ settings, setting.1 = "B" ∨ setting.1 = "N")
    (size : Sized ((module name [("B", defaultBits), ("N", defaultHeaps)]).env settings) bits heaps)
    (fits : heaps * bits + 1 < 2 ^ 31) :
    ∃ circuit, read text name settings = .ok circuit ∧ Implements circuit (core bits heaps) ∧
      WinsEveryGame circuit (core bits heaps) := by
  refine ⟨_, ?_, implements size, (implements size).wins nofun⟩
  have parsed : parse text = .ok (module name [("B", defaultBits), ("N", defaultHeaps)]) := by
    cases h : parse text <;> simp_all [IsText, Except.toOption]
  have unknown : settings.find?
      (fun (p, _) => ([("B", defaultBits), ("N", defaultHeaps)].lookup p).isNone) = none :=
    List.find?_eq_none.mpr fun (p, _) mem => by
      rcases known _ mem with ⟨⟨⟩⟩ | ⟨⟨⟩⟩ <;> simp [List.lookup]
  have valid : (module name [("B", defaultBits), ("N", defaultHeaps)]).valid _ := valid size fits
  simp only [Verilog.read, parsed, Bind.bind, Except.bind, valid]
  simp only [module, unknown]
  rfl

theorem at_defaults {text name} (isText : IsText text name bits heaps)
    (fits : 0 < bits ∧ 0 < heaps ∧ heaps * bits + 1 < 2 ^ 31) :
    ∃ circuit, read text name = .ok circuit ∧ Implements circuit (core bits heaps) ∧
      WinsEveryGame circuit (core bits heaps) :=
  correct isText [] nofun ⟨rfl, rfl, fits.1, fits.2.1⟩ fits.2.2

theorem at_every_size {text name} (isText : IsText text name bits heaps) {B N : Nat}
    (fits : 0 < B ∧ 0 < N ∧ N * B + 1 < 2 ^ 31) :
    ∃ circuit, read text name [("B", B), ("N", N)] = .ok circuit ∧ Implements circuit (core B N) ∧
      WinsEveryGame circuit (core B N) :=
  correct isText _ (by simp) ⟨rfl, rfl, fits.1, fits.2.1⟩ fits.2.2

end Nimhdl.Boardstore

//! A validated choice of core.

mod kind;
mod name;
mod power_up;
mod refusal;
mod timescale;

pub use kind::{MOST_HEAPS, Paper, Style, Variant};
#[cfg(feature = "cli")]
pub use name::{check_identifier, is_keyword};
pub use power_up::PowerUp;

use crate::error::Result;
use crate::interface::{Bus, Interface, Size, registers};
use crate::language::Circuit;
use crate::nim::{Rules, Token, largest};
use refusal::Refusal;
use std::fmt;
use timescale::Timescale;

const MOST_BITS: usize = 64;

/// Each choice is shown as its flag spells it.
macro_rules! display_in_lowercase {
    ($($choice:ty),*) => {$(
        impl fmt::Display for $choice {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.pad(&format!("{self:?}").to_lowercase())
            }
        }
    )*};
}
display_in_lowercase!(Variant, Style, Rules, PowerUp);

/// A core that can be built: every value of this type is within the limits.
///
/// ```
/// use nimhdl::{Rules, Spec, Style, Variant};
/// let spec = Spec::new(Variant::Replay, 8, 16)?.with_style(Style::Tuned)?;
/// assert_eq!(spec.with_rules(Rules::Misere)?.name(), "nim_replay_b8_n16_tuned_misere");
/// assert!(Spec::new(Variant::Boardstore, 65, 16).is_err());
/// # Ok::<(), nimhdl::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Spec {
    variant: Variant,
    bits: usize,
    heaps: usize,
    style: Style,
    rules: Rules,
    power_up: PowerUp,
    name: Option<String>,
    timescale: Option<Timescale>,
    bus: Option<Bus>,
}

impl Spec {
    /// A core for `heaps` heaps (N) of `bits` bits (B), in the variant's default style.
    /// [`Variant::Summary`] is the same for every N.
    pub fn new(variant: Variant, bits: usize, heaps: usize) -> Result<Self> {
        if !(1..=MOST_BITS).contains(&bits) {
            return Err(Refusal::Bits(bits).into());
        }
        let most = variant.kind().most_heaps;
        if !(1..=most).contains(&heaps) {
            let stored = Refusal::StoredHeaps { variant, heaps };
            return Err(if most < MOST_HEAPS { stored } else { Refusal::Heaps(heaps) }.into());
        }
        Ok(Self {
            variant,
            bits,
            heaps,
            style: variant.default_style(),
            rules: Rules::Normal,
            power_up: PowerUp::Zero,
            name: None,
            timescale: None,
            bus: None,
        })
    }

    /// The same core in another style.
    pub fn with_style(self, style: Style) -> Result<Self> {
        let (variant, bits) = (self.variant, self.bits * self.heaps);
        if style.is_the_papers() && variant.kind().paper.is_none() {
            return Err(Refusal::NotInThePaper { variant, style }.into());
        }
        if style.is_network() && bits > variant.kind().most_network_bits {
            return Err(Refusal::NetworkBits { variant, bits }.into());
        }
        Ok(Self { style, ..self })
    }

    /// The same core for other rules.
    pub fn with_rules(self, rules: Rules) -> Result<Self> {
        if rules == Rules::Misere && !self.makes_moves() {
            return Err(Refusal::NoMove(self.variant).into());
        }
        Ok(Self { rules, ..self })
    }

    /// The same core with or without initial values. Its name stays the same.
    #[must_use]
    pub fn with_power_up(self, power_up: PowerUp) -> Self {
        Self { power_up, ..self }
    }

    /// The same core, where each Verilog file starts with a timescale such as `1ns/1ps`.
    pub fn with_timescale(self, timescale: &str) -> Result<Self> {
        Ok(Self { timescale: Some(Timescale::parse(timescale)?), ..self })
    }

    /// The same core, which [`Checked::write`](crate::Checked::write) also wraps for a bus.
    /// A bus takes a core that moves after one pass, and registers take heaps of up to 32 bits.
    pub fn with_bus(self, bus: Bus) -> Result<Self> {
        if !self.makes_moves() || self.passes() > 1 {
            return Err(Refusal::NotForABus(self.variant).into());
        }
        if bus.has_registers() && self.bits > registers::WORD_BITS {
            return Err(Refusal::PastARegister { bus, bits: self.bits }.into());
        }
        Ok(Self { bus: Some(bus), ..self })
    }

    /// The same core as a Verilog module called `name`.
    pub fn with_name(self, name: &str) -> Result<Self> {
        name::check_module_name(name)?;
        let name = Some(name.to_owned());
        Ok(Self { name, ..self })
    }

    /// The Verilog module's name.
    pub fn name(&self) -> String {
        if let Some(name) = &self.name {
            return name.clone();
        }
        let mut name = format!("nim_{}_b{}", self.variant, self.bits);
        if self.makes_moves() {
            name += &format!("_n{}", self.heaps);
        }
        if self.style != self.variant.default_style() {
            name += &format!("_{}", self.style);
        }
        if self.rules == Rules::Misere {
            name += "_misere";
        }
        name
    }

    /// Whether the name was chosen, and is not the usual one.
    #[cfg(feature = "cli")]
    pub(crate) fn is_named(&self) -> bool {
        self.name.is_some()
    }

    /// The clocks from a separator to its outputs.
    pub fn latency(&self) -> usize {
        self.variant.kind().latency
    }

    pub(crate) fn size(&self) -> Size {
        Size { bits: self.bits, heaps: self.heaps }
    }

    pub(crate) fn interface(&self) -> Interface {
        let &kind::Kind { has_diff, has_move, .. } = self.variant.kind();
        Interface { size: self.size(), has_diff, has_move }
    }

    /// `None` unless the core is built on the paper's formulas.
    pub(crate) fn paper(&self) -> Option<&'static Paper> {
        self.variant.kind().paper.as_ref().filter(|_| self.style.is_the_papers())
    }

    pub(crate) fn circuit(&self) -> &'static Circuit {
        self.circuit_under(self.rules)
    }

    pub(crate) fn circuit_under(&self, rules: Rules) -> &'static Circuit {
        let tuned = || (self.variant.kind().tuned)(self.size());
        self.paper().map_or_else(tuned, |paper| paper.formulas).circuit(rules, self.latency())
    }

    pub(crate) fn bus(&self) -> Option<Bus> {
        self.bus
    }

    /// The name of the wrapper, or else of the core.
    pub(crate) fn top_name(&self) -> String {
        self.name() + &self.bus.map(|bus| format!("_{}", bus.identifier())).unwrap_or_default()
    }

    pub(crate) fn variant(&self) -> Variant {
        self.variant
    }

    pub(crate) fn style(&self) -> Style {
        self.style
    }

    pub(crate) fn rules(&self) -> Rules {
        self.rules
    }

    #[cfg(feature = "cli")]
    pub(crate) fn power_up(&self) -> PowerUp {
        self.power_up
    }

    /// B: the bits in a heap.
    pub fn bits(&self) -> usize {
        self.bits
    }

    /// N: the heaps in a position.
    pub fn heaps(&self) -> usize {
        self.heaps
    }

    /// Whether nothing is known of the registers until a reset.
    pub(crate) fn needs_reset(&self) -> bool {
        self.power_up == PowerUp::Reset
    }

    /// What each Verilog file starts with: a line, or nothing.
    pub(crate) fn timescale_directive(&self) -> String {
        self.timescale.map(|timescale| format!("`timescale {timescale}\n")).unwrap_or_default()
    }

    /// r: the width of a counter that can hold N.
    pub(crate) fn index_bits(&self) -> usize {
        self.size().index_bits()
    }

    pub(crate) fn largest_heap(&self) -> u64 {
        largest(self.bits)
    }

    pub(crate) fn makes_moves(&self) -> bool {
        self.variant.kind().has_move
    }

    /// How often the core reads the board for one decision.
    pub(crate) fn passes(&self) -> usize {
        self.variant.kind().passes
    }

    /// Whether the whole core computes the paper's formulas, with nothing added for the rules.
    pub(crate) fn is_certified(&self) -> bool {
        self.style.is_the_papers() && self.rules == Rules::Normal
    }

    pub(crate) fn check_token(&self, token: Token) -> Result<Token> {
        if token.data > self.largest_heap() {
            return Err(Refusal::Token { token, bits: self.bits }.into());
        }
        Ok(token)
    }

    /// The flags that choose this core.
    pub(crate) fn flags(&self) -> String {
        let mut flags = format!("--variant {} --B {}", self.variant, self.bits);
        if self.makes_moves() {
            flags += &format!(" --N {}", self.heaps);
        }
        if self.style != self.variant.default_style() {
            flags += &format!(" --style {}", self.style);
        }
        if self.rules != Rules::Normal {
            flags += &format!(" --rules {}", self.rules);
        }
        if self.needs_reset() {
            flags += &format!(" --power-up {}", self.power_up);
        }
        if let Some(name) = &self.name {
            flags += &format!(" --name {name}");
        }
        flags
    }

    /// The command that writes the core, which is the same with any bus.
    pub(crate) fn gen_command(&self) -> String {
        let timescale = self.timescale.map(|timescale| format!(" --timescale {timescale}"));
        format!("nimhdl gen {}{}", self.flags(), timescale.unwrap_or_default())
    }

    /// Every variant, style and rule set at one size.
    #[cfg(any(test, feature = "mutation"))]
    pub(crate) fn all(bits: usize, heaps: usize) -> Vec<Self> {
        let mut all = Vec::new();
        for variant in Variant::ALL {
            for style in [Style::Certified, Style::Tuned, Style::Threshold] {
                for rules in [Rules::Normal, Rules::Misere] {
                    let spec = Self::new(variant, bits, heaps);
                    all.extend(spec.and_then(|spec| spec.with_style(style)?.with_rules(rules)));
                }
            }
        }
        all
    }
}

/// The tokens of a decision.
#[cfg(any(test, feature = "cli"))]
impl Spec {
    pub(crate) fn updates_per_decision(&self) -> usize {
        self.passes() * (self.heaps + 1)
    }

    /// The token that must come before any other, if one must.
    #[cfg(feature = "cli")]
    pub(crate) fn opening(&self) -> Option<Token> {
        self.needs_reset().then_some(Token::RESET)
    }

    /// The rows of one pass over a position: N, or for summary as many as were given.
    pub(crate) fn rows_for(&self, position: &[u64]) -> usize {
        if self.makes_moves() { self.heaps } else { position.len() }
    }

    /// The tokens of one decision; heaps left out are empty.
    pub(crate) fn tokens_for(&self, position: &[u64]) -> impl Iterator<Item = Token> {
        let heaps = position.iter().copied().chain(std::iter::repeat(0));
        let rows = heaps.take(self.rows_for(position)).map(Token::row);
        std::iter::repeat_n(rows.chain([Token::SEP]), self.passes()).flatten()
    }
}

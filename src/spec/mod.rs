//! A validated choice of core.

mod kind;
mod name;
mod timescale;

pub use kind::{MOST_HEAPS, Paper, PowerUp, Style, Variant};
pub use name::{check_identifier, is_keyword};

use crate::error::{Error, Result};
use crate::interface::{Bus, Interface, Size, registers::WORD_BITS};
use crate::language::Circuit;
use crate::nim::{Rules, Token, largest};

const MOST_BITS: usize = 64;

fn refuse<T>(cause: String) -> Result<T> {
    Err(Error::Input(cause))
}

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
    timescale: Option<String>,
    bus: Option<Bus>,
}

impl Spec {
    /// A core for `heaps` heaps (N) of `bits` bits (B), in the variant's default style.
    /// [`Variant::Summary`] is the same for every N.
    pub fn new(variant: Variant, bits: usize, heaps: usize) -> Result<Self> {
        if !(1..=MOST_BITS).contains(&bits) {
            return refuse(format!("B is {bits}: choose 1 to {MOST_BITS} bits per heap"));
        }
        let most = variant.kind().most_heaps;
        if !(1..=most).contains(&heaps) {
            return refuse(match most {
                MOST_HEAPS => format!("N is {heaps}: choose 1 to {MOST_HEAPS} heaps"),
                _ => format!(
                    "N is {heaps}: {variant} holds 1 to {most} heaps; the variants witness and \
                     replay take up to {MOST_HEAPS}"
                ),
            });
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
            return refuse(format!(
                "{variant} is not from the paper, so it has no {style} style: choose the style \
                 tuned, or the variant boardstore or replay"
            ));
        }
        let most = variant.kind().most_network_bits;
        if style.is_network() && bits > most {
            return refuse(format!(
                "B × N is {bits}: a threshold {variant} holds at most {most} bits; lower B or N, or \
                 choose the variant replay"
            ));
        }
        Ok(Self { style, ..self })
    }

    /// The same core for other rules.
    pub fn with_rules(self, rules: Rules) -> Result<Self> {
        if rules == Rules::Misere && !self.makes_moves() {
            let fix = "choose the variant boardstore, replay or witness";
            return refuse(format!(
                "{} makes no move, so it has no misere rules: {fix}",
                self.variant
            ));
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
        Ok(Self { timescale: Some(timescale::tidied(timescale)?), ..self })
    }

    /// The same core, which [`Checked::write`](crate::Checked::write) also wraps for a bus.
    /// A bus takes a core that moves after one pass, and registers take heaps of up to 32 bits.
    pub fn with_bus(self, bus: Bus) -> Result<Self> {
        let Self { variant, bits, .. } = self;
        if !self.makes_moves() || self.passes() > 1 {
            return refuse(format!(
                "{variant} gives no move after one pass, so no bus can carry it: choose the \
                 variant boardstore, or witness for many heaps"
            ));
        }
        if bus.has_registers() && bits > WORD_BITS {
            return refuse(format!(
                "B is {bits}: the registers of {bus} hold {WORD_BITS} bits; lower B, or choose \
                 the bus axis"
            ));
        }
        Ok(Self { bus: Some(bus), ..self })
    }

    /// The same core as a Verilog module called `name`.
    pub fn with_name(self, name: &str) -> Result<Self> {
        name::check_module_name(name)?;
        Ok(Self { name: Some(name.into()), ..self })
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
        self.timescale
            .as_ref()
            .map(|timescale| format!("`timescale {timescale}\n"))
            .unwrap_or_default()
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
        let (bits, most) = (self.bits, self.largest_heap());
        if token.data > most {
            return refuse(format!(
                "the token `{token}` is more than the {most} that {bits} bits hold: it needs B = {}",
                token.data.ilog2() + 1
            ));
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
        let timescale =
            self.timescale.as_ref().map(|timescale| format!(" --timescale {timescale}"));
        format!("nimhdl gen {}{}", self.flags(), timescale.unwrap_or_default())
    }

    /// Every variant, style and rule set at one size.
    #[cfg(any(test, feature = "mutation"))]
    pub fn all(bits: usize, heaps: usize) -> Vec<Self> {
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
impl Spec {
    pub(crate) fn updates_per_decision(&self) -> usize {
        self.passes() * (self.heaps + 1)
    }

    /// The token that must come before any other, if one must.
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

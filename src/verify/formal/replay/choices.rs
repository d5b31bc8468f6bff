//! Between tokens and the inputs of a harness.

use super::Simulation;
use crate::nim::{Kind, Token};
use crate::verify::formal::kernel::{Choices, Lit};
use std::iter::zip;

impl Choices {
    /// Puts one token on each lane's port.
    pub fn present(&self, tokens: &[Token], simulation: &mut Simulation) {
        let mut spread = |inputs: &[Lit], word: fn(Token) -> u64| {
            for (k, &input) in inputs.iter().enumerate() {
                let lanes =
                    tokens.iter().rfold(0, |lanes, &token| lanes << 1 | word(token) >> k & 1);
                simulation.set(input, lanes);
            }
        };
        spread(&self.flags, Token::flags);
        spread(&self.data, |token| token.data);
    }

    /// Splits the inputs that are high on one clock into its token and the others.
    pub fn token_of(&self, mut high: Vec<Lit>) -> (Token, Vec<Lit>) {
        let kind = match self.flags.map(|flag| high.contains(&flag)) {
            [false, false, false] => Kind::Idle,
            [true, _, false] => Kind::Row,
            [false, true, false] => Kind::Sep,
            [false, false, true] => Kind::Reset,
            [true, _, true] => Kind::ResetWithRow,
            [false, true, true] => Kind::ResetWithSep,
        };
        let data = self.data.iter().rfold(0, |data, bit| data << 1 | u64::from(high.contains(bit)));
        high.retain(|input| !self.flags.contains(input) && !self.data.contains(input));
        (Token::new(kind, data), high)
    }

    /// The inputs that are high in `start`, with other free constants for the properties.
    pub fn aimed(&self, start: &[Lit], guess: u64, watched: u64) -> Vec<Lit> {
        let mut high = start.to_vec();
        for (bus, number) in [(&self.guess, guess), (&self.watched, watched)] {
            high.retain(|input| !bus.contains(input));
            high.extend(zip(bus, 0..).filter(|&(_, k)| number >> k & 1 == 1).map(|(&bit, _)| bit));
        }
        high
    }

    /// Whether `input` picks something in the core that no token can: first contents, or an `x`.
    pub fn is_beyond_tokens(&self, input: Lit) -> bool {
        input == self.scrambled || self.unknowns.binary_search(&input).is_ok()
    }
}

//! Misère play: the normal move, but with one big heap left, an odd number of single stones.

use crate::nim::{Decision, Kind, Move, Token};

/// How many heaps of this pass hold more than one stone.
#[derive(Clone, Copy, Default)]
pub struct BigHeaps(usize);

impl BigHeaps {
    pub fn among(heaps: &[u64]) -> Self {
        Self(heaps.iter().filter(|&&x| x > 1).count())
    }

    pub fn step(&mut self, token: Token) {
        match token.kind {
            Kind::Idle => {}
            Kind::Row => self.0 += usize::from(token.data > 1),
            _ => self.0 = 0,
        }
    }

    pub fn adjust(self, normal: Decision) -> Decision {
        match normal {
            Decision::Play(Move { heap, size }) if self.0 == 1 => {
                Decision::Play(Move { heap, size: size ^ 1 })
            }
            _ => normal,
        }
    }
}

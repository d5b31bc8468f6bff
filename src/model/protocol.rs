//! Whether a stream is still one that the theorems cover.

use crate::nim::{Kind, Token};
use crate::spec::Spec;
use std::collections::VecDeque;

/// How a stream left the protocol.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Breach {
    #[error("the pass has {rows} of its {heaps} rows")]
    Short { rows: usize, heaps: usize },
    #[error("the pass has more than {heaps} rows")]
    Long { heaps: usize },
    #[error("heap {heap} was {first} in the first pass")]
    Changed { heap: usize, first: u64 },
}

#[derive(Clone)]
pub struct Protocol {
    /// `None` where a pass may have any length.
    heaps: Option<usize>,
    two_passes: bool,
    rows: usize,
    /// The heaps that are not empty, with their numbers: from the first of two passes, for the second.
    first_pass: VecDeque<(usize, u64)>,
    replaying: bool,
    breach: Option<Breach>,
}

impl Protocol {
    pub fn new(spec: &Spec) -> Self {
        Self {
            heaps: spec.makes_moves().then_some(spec.heaps()),
            two_passes: spec.passes() == 2,
            rows: 0,
            first_pass: VecDeque::new(),
            replaying: false,
            breach: None,
        }
    }

    /// The first breach since the last reset.
    pub fn breach(&self) -> Option<Breach> {
        self.breach
    }

    pub fn step(&mut self, token: Token) {
        if token.resets() {
            (self.rows, self.replaying, self.breach) = (0, false, None);
            self.first_pass.clear();
        } else if let (Some(heaps), None) = (self.heaps, self.breach) {
            self.breach = self.follow(token, heaps).err();
        }
    }

    fn follow(&mut self, token: Token, heaps: usize) -> Result<(), Breach> {
        let rows = self.rows;
        match token.kind {
            Kind::Row if rows == heaps => return Err(Breach::Long { heaps }),
            Kind::Row if self.replaying => {
                let kept = self.first_pass.pop_front_if(|(heap, _)| *heap == rows);
                let first = kept.map_or(0, |(_, size)| size);
                if token.data != first {
                    return Err(Breach::Changed { heap: rows, first });
                }
                self.rows += 1;
            }
            Kind::Row => {
                if self.two_passes && token.data > 0 {
                    self.first_pass.push_back((rows, token.data));
                }
                self.rows += 1;
            }
            Kind::Sep if rows < heaps => return Err(Breach::Short { rows, heaps }),
            Kind::Sep => (self.rows, self.replaying) = (0, self.two_passes && !self.replaying),
            _ => {}
        }
        Ok(())
    }
}

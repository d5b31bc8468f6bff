//! The paper's abbreviations, each exactly as it spells them out.

use crate::netlist::{Builder, Bus, Net};
use std::iter::{once, zip};

impl Builder {
    pub(super) fn zero(&self) -> Net {
        self.or([])
    }

    pub(super) fn one(&self) -> Net {
        self.and([])
    }

    pub(super) fn xor(&self, a: Net, b: Net) -> Net {
        self.or([self.and([a, self.not(b)]), self.and([self.not(a), b])])
    }

    pub(super) fn mux(&self, c: Net, a: Net, b: Net) -> Net {
        self.or([self.and([c, a]), self.and([self.not(c), b])])
    }

    pub(super) fn not_each(&self, v: &[Net]) -> Bus {
        v.iter().map(|&bit| self.not(bit)).collect()
    }

    pub(super) fn xor_each(&self, a: &[Net], b: &[Net]) -> Bus {
        zip(a, b).map(|(&a, &b)| self.xor(a, b)).collect()
    }

    pub(super) fn mux_each(&self, c: Net, a: &[Net], b: &[Net]) -> Bus {
        zip(a, b).map(|(&a, &b)| self.mux(c, a, b)).collect()
    }

    /// `v` while `c` is high, else zero.
    pub(super) fn masked(&self, c: Net, v: &[Net]) -> Bus {
        v.iter().map(|&bit| self.and([c, bit])).collect()
    }

    pub(super) fn any(&self, v: &[Net]) -> Net {
        self.or(v.iter().copied())
    }

    /// Whether `a` and `b` have a bit in common.
    pub(super) fn overlap(&self, a: &[Net], b: &[Net]) -> Net {
        self.or(zip(a, b).map(|(&a, &b)| self.and([a, b])))
    }

    /// The OR of the words whose select is high.
    pub(super) fn select(&self, selects: &[Net], words: &[Bus]) -> Bus {
        let column =
            |k| zip(selects, words).map(move |(&s, word): (_, &Bus)| self.and([s, word[k]]));
        (0..words[0].len()).map(|k| self.or(column(k))).collect()
    }

    /// `v` with each bit flipped whose lower `carriers` are all high.
    fn ripple(&self, v: &[Net], carriers: &[Net]) -> Bus {
        let carry = |k| self.and(carriers[..k].iter().copied());
        (0..v.len()).map(|k| self.xor(v[k], carry(k))).collect()
    }

    pub(super) fn inc(&self, v: &[Net]) -> Bus {
        self.ripple(v, v)
    }

    pub(super) fn dec(&self, v: &[Net]) -> Bus {
        self.ripple(v, &self.not_each(v))
    }

    /// The lowest set bit of `f`.
    pub(super) fn first(&self, f: &[Net]) -> Bus {
        let clear = self.not_each(f);
        let only = |i: usize| self.and(once(f[i]).chain(clear[..i].iter().copied()));
        (0..f.len()).map(only).collect()
    }

    /// The highest set bit of `v`.
    pub(super) fn top(&self, v: &[Net]) -> Bus {
        let only = |k: usize| self.and(once(v[k]).chain(self.not_each(&v[k + 1..])));
        (0..v.len()).map(only).collect()
    }
}

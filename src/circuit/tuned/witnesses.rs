//! All that a move needs of a board: for each bit the first heap that has it, and the first
//! heap that is not empty.

use super::heap_number_bits;
use crate::circuit::Inputs;
use crate::netlist::{Builder, Bus, Net};
use crate::spec::Spec;

/// One entry per bit, and last the fallback's. They stand until one clock after the separator.
pub struct Witnesses {
    pub heaps: Vec<Bus>,
    /// The fallback's is already one stone less, so every new size is its entry XOR the sum.
    pub sizes: Vec<Bus>,
    /// Whether this pass has had a stone.
    pub any_stone: Net,
}

impl Witnesses {
    pub fn state_bits(spec: &Spec) -> usize {
        let (b, number) = (spec.bits(), heap_number_bits(spec));
        number + b * (b + number) + (1 + b + number)
    }

    pub fn build(c: &Builder, spec: &Spec, inputs: &Inputs) -> Self {
        let &Inputs { row, sep, reset, ref x } = inputs;
        let (b, number) = (spec.bits(), heap_number_bits(spec));
        let idx = c.register("idx", number, "the number of the next row");
        let seen = c.register("seen", b, "the bits that this pass's rows have had");
        let any_stone = c.flag("any_stone", "this pass has had a row that is not empty");
        let until_sep = |v: &[Net], next: Bus| {
            c.update(v, c.masked(c.not(sep), &next)).cleared_by(reset);
        };
        let carry = |q: usize| c.and([&[row], &idx[..q]].concat());
        until_sep(&idx, c.xor_each(&idx, &Bus::from_iter((0..number).map(carry))));
        until_sep(&seen, (0..b).map(|k| c.or([seen[k], c.and([row, x[k]])])).collect());
        until_sep(&[any_stone], vec![c.or([any_stone, c.and([row, c.any(x)])])]);

        // An entry loads on every clock until it is taken, so one flag is all its control.
        let entry = |name: String, taken: Net, fresh: &[Net], meaning: &str| {
            let kept = c.register(&name, fresh.len(), meaning);
            c.update(&kept, c.hold(taken, &kept, fresh));
            kept
        };
        let (mut heaps, mut sizes) = (Vec::new(), Vec::new());
        c.block("A witness's own bit is known to be set, and is not stored.");
        for (k, &taken) in seen.iter().enumerate() {
            let first = format!("the first heap with bit {k}");
            heaps.push(entry(format!("witness{k}_heap"), taken, &idx, &first));
            let others = [&x[..k], &x[k + 1..]].concat();
            let mut size = entry(format!("witness{k}_rest"), taken, &others, "its other bits");
            size.insert(k, c.one());
            sizes.push(c.alias(&format!("witness{k}_size"), &size));
        }
        c.block("The fallback move takes one stone.");
        let less_one = c.bus("row_less_one", c.dec(x));
        let first = "the first heap that is not empty";
        heaps.push(entry("fallback_heap".into(), any_stone, &idx, first));
        sizes.push(entry("fallback_size".into(), any_stone, &less_one, "its size less one"));
        Self { heaps, sizes, any_stone }
    }

    /// One-hot: the entry that `sum` calls for.
    pub fn pick(c: &Builder, sum: &[Net]) -> Bus {
        [c.top(sum), vec![c.not(c.any(sum))]].concat()
    }
}

//! All that a move needs of a board: for each bit the first heap that has it, and the first
//! heap that is not empty.

use super::{LUT_INPUTS, heap_number_bits};
use crate::circuit::Inputs;
use crate::netlist::{Builder, Bus, Net};
use crate::spec::Spec;

/// The counter's low bits. They take four rows to wrap, so a flag about the others may lag.
const FAST_BITS: usize = 2;
const BITS_PER_CARRY: usize = 3;

/// The entries stand until one clock after the separator.
pub struct Witnesses {
    /// One per bit, and last the fallback's.
    pub heaps: Vec<Bus>,
    /// One per bit.
    pub sizes: Vec<Bus>,
    pub fallback_size: Bus,
    /// Whether this pass has had a stone.
    pub any_stone: Net,
}

impl Witnesses {
    pub fn state_bits(spec: &Spec) -> usize {
        let (b, number) = (spec.bits(), heap_number_bits(spec));
        let carries = number.saturating_sub(FAST_BITS + 1) / BITS_PER_CARRY;
        number + carries + (b + 1) * (b + number) + b.div_ceil(LUT_INPUTS)
    }

    pub fn build(c: &Builder, spec: &Spec, inputs: &Inputs) -> Self {
        let &Inputs { row, ref x, .. } = inputs;
        let idx = row_counter(c, heap_number_bits(spec), inputs);
        let sticky = |name: &str, raised: Bus, meaning: &str| {
            let flags = c.register(name, raised.len(), meaning);
            let next = flags.iter().zip(raised).map(|(&had, has)| c.or([had, c.and([row, has])]));
            c.update_until_sep(&flags, &Bus::from_iter(next), inputs);
            flags
        };
        let seen = sticky("seen", x.clone(), "the bits that this pass's rows have had");
        let groups = x.chunks(LUT_INPUTS).map(|group| c.any(group)).collect();
        let stones = sticky("stones", groups, "the same, for each group of four bits");

        // An entry loads on every clock until it is taken, so one flag is all its control.
        let entry = |name: String, taken: Net, fresh: &[Net], meaning: &str| {
            let kept = c.register(&name, fresh.len(), meaning);
            c.update(&kept, c.hold(taken, &kept, fresh));
            kept
        };
        c.block("A witness's own bit is known to be set, and is not stored.");
        let (mut heaps, mut sizes) = (Vec::new(), Vec::new());
        for (k, &taken) in seen.iter().enumerate() {
            let first = format!("the first heap with bit {k}");
            heaps.push(entry(format!("witness{k}_heap"), taken, &idx, &first));
            let others = [&x[..k], &x[k + 1..]].concat();
            let mut size = entry(format!("witness{k}_rest"), taken, &others, "its other bits");
            size.insert(k, c.one());
            sizes.push(c.alias(&format!("witness{k}_size"), &size));
        }
        c.block("There is a move once any row has had a stone.");
        let any_stone = c.wire("any_stone", c.any(&stones));
        let first = "the first heap that is not empty";
        heaps.push(entry("fallback_heap".into(), any_stone, &idx, first));
        let fallback_size = entry("fallback_size".into(), any_stone, x, "its size");
        Self { heaps, sizes, fallback_size, any_stone }
    }
}

/// A counter whose carries come from flip-flops, and so are as quick for any N.
fn row_counter(c: &Builder, bits: usize, inputs: &Inputs) -> Bus {
    let idx = c.register("idx", bits, "the number of the next row");
    let (fast, slow) = idx.split_at(FAST_BITS.min(bits));
    let carries = |into: &[Net], group: &[Net]| -> Bus {
        (0..group.len()).map(|q| c.and([&[inputs.row], into, &group[..q]].concat())).collect()
    };
    let mut flips = carries(&[], fast);
    for (number, group) in slow.chunks(BITS_PER_CARRY).enumerate() {
        let (mut into, below) = (fast.to_vec(), &slow[..number * BITS_PER_CARRY]);
        if !below.is_empty() {
            let meaning = format!("idx[{}:{FAST_BITS}] is all ones", FAST_BITS + below.len() - 1);
            into.extend(c.delay(&format!("idx_carry{number}"), &[c.and(below.to_vec())], &meaning));
        }
        flips.extend(carries(&into, group));
    }
    c.update_until_sep(&idx, &c.xor_each(&idx, &flips), inputs);
    idx
}

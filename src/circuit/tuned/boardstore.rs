//! Boardstore for LUTs. It keeps whichever takes fewer flip-flops: the board, or its witnesses.

use super::witnesses::Witnesses;
use crate::circuit::Inputs;
use crate::netlist::{Builder, Bus, Net};
use crate::spec::{Port, Spec};

pub(in crate::circuit) fn build(c: &Builder, spec: &Spec, inputs: &Inputs) {
    let &Inputs { row, sep, reset, ref x } = inputs;
    let acc = c.register("acc", spec.bits(), "the XOR of this pass's rows");
    let summed = c.xor_each(&acc, &c.masked(row, x));
    c.update(&acc, c.masked(c.not(sep), &summed)).cleared_by(reset);

    c.drive(Port::SumValid, &[sep]);
    c.drive(Port::Sum, &acc);
    c.drive(Port::MoveValid, &[sep]);
    if Witnesses::state_bits(spec) <= spec.heaps() * spec.bits() {
        move_on_witnesses(c, spec, inputs, &acc);
    } else {
        move_on_board(c, spec, inputs, &acc);
    }
}

fn move_on_witnesses(c: &Builder, spec: &Spec, inputs: &Inputs, sum: &[Net]) {
    let witnesses = Witnesses::build(c, spec, inputs);
    c.block("The witness of the sum's top bit, or for a sum of zero the fallback.");
    let pick = c.bus("pick", Witnesses::pick(c, sum));
    let heap = c.bus("picked_heap", c.select(&pick, &witnesses.heaps));
    let size = c.bus("picked_size", c.select(&pick, &witnesses.sizes));
    c.drive_move(spec, witnesses.any_stone, &heap, &c.xor_each(&size, sum));
}

/// The first hit among some heaps, numbered from the first of them.
struct Choice {
    hit: Net,
    heap: Bus,
    size: Bus,
}

fn move_on_board(c: &Builder, spec: &Spec, inputs: &Inputs, sum: &[Net]) {
    // A pass has exactly N rows, so shifting puts each in its place with no address.
    let stored =
        |i| c.register(&format!("board_{i}"), spec.bits(), "a heap, shifted down by each row");
    let board: Vec<Bus> = (0..spec.heaps()).map(stored).collect();
    for (heap, next) in board.iter().zip(board[1..].iter().chain([&inputs.x])) {
        c.update(heap, next.clone()).when(inputs.row);
    }

    c.block("A heap can be played if it has the sum's top bit, or any bit when the sum is zero.");
    let zero = c.wire("zero_sum", c.not(c.any(sum)));
    let wanted = c.bus("wanted", c.top(sum).iter().map(|&top| c.or([zero, top])));
    let hits = c.bus("playable", board.iter().map(|heap| c.overlap(&wanted, heap)));

    c.block("The first such heap, by halves.");
    let first = first_hit(c, &hits, &board, 0);
    c.block("Its new size: the heap XOR the sum, or one stone less.");
    let less_one = c.bus("less_one", c.dec(&first.size));
    let size = c.mux_each(zero, &less_one, &c.xor_each(&first.size, sum));
    c.drive_move(spec, first.hit, &first.heap, &size);
}

fn first_hit(c: &Builder, hits: &[Net], heaps: &[Bus], start: usize) -> Choice {
    if let ([hit], [size]) = (hits, heaps) {
        return Choice { hit: *hit, heap: Bus::new(), size: size.clone() };
    }
    let half = hits.len().next_power_of_two() / 2;
    let low = first_hit(c, &hits[..half], &heaps[..half], start);
    let mut high = first_hit(c, &hits[half..], &heaps[half..], start + half);
    high.heap.resize(low.heap.len(), c.zero());
    let name = |part: &str| format!("{part}_{start}_to_{}", start + hits.len() - 1);
    let heap = [c.mux_each(low.hit, &low.heap, &high.heap), vec![c.not(low.hit)]].concat();
    Choice {
        hit: c.wire(&name("hit"), c.or([low.hit, high.hit])),
        heap: c.bus(&name("heap"), heap),
        size: c.bus(&name("size"), c.mux_each(low.hit, &low.size, &high.size)),
    }
}

//! The text: how it looks, and that it means what the gates and the paper's formulas do.

mod equivalence;
mod paper;
mod solver;

use super::{page, text};
use crate::core::Core;
use crate::interface::Port;
use crate::language::*;
use crate::spec::Spec;

#[test]
fn every_core_but_a_network_is_one_page_at_every_size() {
    for (bits, heaps) in [(1, 1), (8, 16), (64, 3), (2, 1024), (64, 1 << 20)] {
        for spec in Spec::all(bits, heaps).into_iter().filter(|spec| !spec.style().is_network()) {
            let text = text(&Core::new(&spec));
            // The seal takes one more line.
            assert!(text.lines().count() < 200, "{}", spec.name());
            // A command stays on one line, so that it can be pasted.
            let fits = |line: &str| line.len() <= 100 || line.starts_with("//     nimhdl ");
            assert!(text.lines().all(fits) && text.is_ascii(), "{text}");
        }
    }
}

#[test]
fn a_page_has_each_construct_once_and_declares_just_what_it_uses() {
    let (row, data) = (Place::of(Port::Row), Place::of(Port::Data));
    let half = ((B + 1) / 2).named("HALF", "half a heap");
    let low = constant("LOW", !(repeat(B, Word::Bit(true)) << half));
    let reversed = |v: Word| {
        call(("reversed", "v, mirrored"), Shape::PerBit(B), [("v", v)], |[v], k| {
            v.bit(B - (k + 1)).into()
        })
    };
    let mut c = Circuit::default();
    c.comment("A paragraph.");
    let rows = c.register("rows", N * B, "an array");
    let seen = c.flag("seen", "a flag");
    c.clocked([(seen, !none(data & low))]).when(row).cleared_by(Place::of(Port::Reset));
    c.each("each", N, |c, i| {
        let next = c.number("J", (i + 1).min(N - 1));
        let shifted = mux(i.is_below(1), reversed(data.into()), rows.element(next, B));
        c.clocked([(
            rows.element(i, B),
            mux(equal(data, i.low_bits(B)), reversed(shifted), (row & data) | (data ^ low) >> 1),
        )]);
    });
    c.output(
        Port::Sum,
        call(("merge", "every word"), Shape::OrOver(N), [("v", rows.into())], |[v], k| {
            v.element(k, B) & low
        }),
    );
    c.output(Port::SumValid, seen | any(data)).only_with = Some(row);
    insta::assert_snapshot!(page::body(&c, "seen", true), @r"
    localparam HALF = (B + 1)/2;  // half a heap
    localparam [B-1:0] LOW = ~({B{1'b1}} << HALF);
    genvar i;

    function [B-1:0] reversed(input [B-1:0] v);  // v, mirrored
      integer k;
      for (k = 0; k < B; k = k + 1) reversed[k] = v[B-(k+1)];
    endfunction

    function [B-1:0] merge(input [N*B-1:0] v);  // every word
      integer k;
      begin
        merge = 0;
        for (k = 0; k < N; k = k + 1) merge = merge | (v[k*B+:B] & LOW);
      end
    endfunction

    // A paragraph.
    reg [N*B-1:0] rows;   // an array
    reg           seen_;  // a flag
    initial {rows, seen_} = 0;
    always @(posedge clk)
      if (tok_reset) seen_ <= 0;
      else if (tok_row) seen_ <= ~(~|(tok_data & LOW));
    generate for (i = 0; i < N; i = i + 1) begin : each
      localparam J = i + 1 < N - 1 ? i + 1 : N - 1;
      always @(posedge clk)
        rows[i*B+:B] <= (tok_data == i[B-1:0]) ? reversed((i < 1) ? reversed(tok_data) : rows[J*B+:B])
                        : ({B{tok_row}} & tok_data) | ((tok_data ^ LOW) >> 1);
    end endgenerate

    assign sum_valid = tok_row & (seen_ | (|tok_data));
    assign sum       = merge(rows);
    ");
}

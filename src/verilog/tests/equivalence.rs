//! The printed text against the lowered gates.

use super::solver::{formulas, is_one_bit_port, port_bits, text_equals};
use crate::core::Core;
use crate::interface::{Interface, Size};
use crate::language::random;
use crate::netlist::{Netlist, lower};
use crate::spec::{Spec, Style, Variant};
use crate::support::testing::seeded;
use crate::verilog::{file, page, text};
use proptest::prelude::*;

fn model(netlist: &Netlist, interface: Interface) -> String {
    let (formulas, surroundings) = formulas(netlist, is_one_bit_port);
    let [inputs, outputs] = port_bits(interface);
    surroundings.around(&formulas, &inputs, &outputs)
}

/// Whether `text`, overridden to the size of `interface`, equals `netlist`.
fn equals_at(text: &str, interface: Interface, netlist: &Netlist) -> bool {
    let parameters = [("B", interface.size.bits), ("N", interface.size.heaps)];
    text_equals(
        text,
        &parameters[..1 + usize::from(interface.has_move)],
        &model(netlist, interface),
    )
}

#[test]
#[ignore = "needs Yosys"]
fn every_core_is_printed_as_its_gates() {
    for spec in Spec::all(8, 16) {
        let core = Core::new(&spec);
        let model = model(core.netlist(), spec.interface());
        assert!(text_equals(&text(&core), &[], &model), "{}", spec.name());
    }
}

#[test]
#[ignore = "needs Yosys"]
fn every_page_equals_its_gates_at_overridden_sizes() {
    // These two have the form that keeps the board.
    let short = Spec::new(Variant::Boardstore, 8, 4).unwrap().with_style(Style::Tuned).unwrap();
    let specs =
        Spec::all(8, 16).into_iter().chain([short, Spec::new(Variant::Witness, 32, 4).unwrap()]);
    for spec in specs.filter(|spec| !spec.style().is_network()) {
        let text = text(&Core::new(&spec));
        for (bits, heaps) in [(1, 1), (1, 4), (2, 1), (9, 3), (3, 37)] {
            let interface = Interface { size: Size { bits, heaps }, ..spec.interface() };
            let netlist = lower(spec.circuit(), interface.size);
            assert!(equals_at(&text, interface, &netlist), "{} at ({bits}, {heaps})", spec.name());
        }
    }
}

#[test]
#[ignore = "needs Yosys"]
fn a_slip_in_the_text_is_found() {
    let spec = Spec::new(Variant::Witness, 5, 6).unwrap();
    let (text, core) = (text(&Core::new(&spec)), Core::new(&spec));
    for (right, wrong) in [
        ("pick[J]", "pick[2*i]"),
        ("ONE << i", "ONE >> i"),
        ("{acc, ended} = 0", "{acc, ended} = 2"),
    ] {
        assert!(text.contains(right), "{right}");
        assert!(
            !equals_at(&text.replace(right, wrong), spec.interface(), core.netlist()),
            "{wrong}"
        );
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    #[ignore = "needs Yosys"]
    fn a_random_circuit_is_printed_as_it_is_lowered(seed: u64, bits in 1..=4_usize, heaps in 1..=4_usize) {
        let spec = Spec::new(Variant::Replay, 2, 2).unwrap();
        let interface = Interface { size: Size { bits, heaps }, ..spec.interface() };
        let circuit = random::circuit(interface, seed);
        let text = file(&Core::new(&spec), true, &page::body(&circuit, "", true));
        prop_assert!(equals_at(&text, interface, &lower(&circuit, interface.size)), "{}", text);
    }
}

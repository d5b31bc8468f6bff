//! The buses that a core can be wrapped for, and each wrapper's ports.

use super::Size;
use serde::Serialize;

/// The bus of a wrapper around a core.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Bus {
    /// AXI4-Stream: a packet of heaps in, and one beat back.
    Axis,
    /// Wishbone B4 classic: 32-bit registers, with a C header.
    Wishbone,
    /// AXI4-Lite: the same registers and header.
    AxiLite,
}

/// Which bits a port has.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Span {
    /// From this bit down to that.
    Bits(usize, usize),
    /// A heap, in whole bytes.
    Heap,
    /// The size, the heap's number and the sum, each in whole bytes, and a status byte.
    Answer,
}

#[derive(Clone, Copy)]
pub struct BusPort {
    pub name: &'static str,
    pub is_input: bool,
    pub span: Span,
    pub meaning: &'static str,
}

const BIT: Span = Span::Bits(0, 0);
const WORD: Span = Span::Bits(31, 0);

const fn input(name: &'static str, span: Span, meaning: &'static str) -> BusPort {
    BusPort { name, is_input: true, span, meaning }
}

const fn output(name: &'static str, span: Span, meaning: &'static str) -> BusPort {
    BusPort { name, is_input: false, span, meaning }
}

const ACLK: BusPort = input("aclk", BIT, "everything happens on its rising edge");
const ARESETN: BusPort = input("aresetn", BIT, "synchronous, active low");

const AXIS: &[BusPort] = &[
    ACLK,
    ARESETN,
    input("s_axis_tvalid", BIT, "a heap is on offer"),
    output("s_axis_tready", BIT, "it is taken"),
    input("s_axis_tdata", Span::Heap, "its size"),
    input("s_axis_tlast", BIT, "it ends the position"),
    output("m_axis_tvalid", BIT, "an answer is on offer"),
    input("m_axis_tready", BIT, "it is taken"),
    output("m_axis_tdata", Span::Answer, "{status, sum, move_heap, move_size}"),
    output("m_axis_tlast", BIT, "always high"),
];

const WISHBONE: &[BusPort] = &[
    input("wb_clk_i", BIT, "everything happens on its rising edge"),
    input("wb_rst_i", BIT, "synchronous, active high"),
    input("wb_cyc_i", BIT, "a bus cycle is under way"),
    input("wb_stb_i", BIT, "with wb_cyc_i: an access to this slave"),
    input("wb_we_i", BIT, "it is a write"),
    input("wb_adr_i", Span::Bits(4, 2), "bits 4 to 2 of its byte address"),
    input("wb_sel_i", Span::Bits(3, 0), "the bytes that it writes"),
    input("wb_dat_i", WORD, "the word that it writes"),
    output("wb_dat_o", WORD, "with wb_ack_o: the word that it reads"),
    output("wb_ack_o", BIT, "it ends, on its second clock"),
];

const AXI_LITE: &[BusPort] = &[
    ACLK,
    ARESETN,
    input("s_axi_awvalid", BIT, "a write's address is on offer"),
    output("s_axi_awready", BIT, "it is taken, together with the data"),
    input("s_axi_awaddr", Span::Bits(4, 0), "bits 4 to 0 of the byte address"),
    input("s_axi_wvalid", BIT, "a write's data is on offer"),
    output("s_axi_wready", BIT, "it is taken, together with the address"),
    input("s_axi_wdata", WORD, "the word"),
    input("s_axi_wstrb", Span::Bits(3, 0), "the bytes of it that count"),
    output("s_axi_bvalid", BIT, "a write's response is on offer"),
    input("s_axi_bready", BIT, "it is taken"),
    output("s_axi_bresp", Span::Bits(1, 0), "always OKAY"),
    input("s_axi_arvalid", BIT, "a read's address is on offer"),
    output("s_axi_arready", BIT, "it is taken"),
    input("s_axi_araddr", Span::Bits(4, 0), "bits 4 to 0 of the byte address"),
    output("s_axi_rvalid", BIT, "a read's data is on offer"),
    input("s_axi_rready", BIT, "it is taken"),
    output("s_axi_rdata", WORD, "the word"),
    output("s_axi_rresp", Span::Bits(1, 0), "always OKAY"),
];

impl Bus {
    /// The clock is the first, and the reset the second.
    pub(crate) fn ports(self) -> &'static [BusPort] {
        match self {
            Self::Axis => AXIS,
            Self::Wishbone => WISHBONE,
            Self::AxiLite => AXI_LITE,
        }
    }

    pub(crate) fn clock(self) -> &'static str {
        self.ports()[0].name
    }

    pub(crate) fn has_registers(self) -> bool {
        self != Self::Axis
    }

    /// As it ends a module's name.
    pub(crate) fn identifier(self) -> String {
        self.to_string().replace('-', "_")
    }
}

impl Span {
    pub fn width(self, size: Size) -> usize {
        let [heap, index] = [size.bits, size.index_bits()].map(|bits| bits.next_multiple_of(8));
        match self {
            Self::Bits(high, low) => high - low + 1,
            Self::Heap => heap,
            Self::Answer => heap + index + heap + 8,
        }
    }
}

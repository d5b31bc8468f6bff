//! Every port that a core can have. Nothing else spells out their names, widths or meanings.

/// A port's width, at any size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Width {
    Bit,
    /// B bits.
    Heap,
    /// Enough bits to count to N.
    Index,
}

macro_rules! ports {
    ($($port:ident: $name:literal, $width:ident, $meaning:literal;)*) => {
        /// In the order of declaration, which has the inputs first.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Port {
            $($port),*
        }

        impl Port {
            pub const ALL: [Self; [$($name),*].len()] = [$(Self::$port),*];

            pub const fn name(self) -> &'static str {
                [$($name),*][self as usize]
            }

            pub const fn width(self) -> Width {
                [$(Width::$width),*][self as usize]
            }

            pub fn meaning(self) -> &'static str {
                [$($meaning),*][self as usize]
            }
        }
    };
}

ports! {
    Clk:       "clk",        Bit,   "everything happens on its rising edge";
    Row:       "tok_row",    Bit,   "tok_data is the next heap";
    Sep:       "tok_sep",    Bit,   "the pass ends";
    Reset:     "tok_reset",  Bit,   "start afresh";
    Data:      "tok_data",   Heap,  "with tok_row: the heap's size";
    SumValid:  "sum_valid",  Bit,   "high for one clock per sum";
    Sum:       "sum",        Heap,  "with sum_valid: the nim-sum";
    DiffKnown: "diff_known", Bit,   "with sum_valid: there is an earlier sum";
    Diff:      "diff",       Heap,  "with diff_known: the XOR with that sum";
    MoveValid: "move_valid", Bit,   "high for one clock per decision";
    MoveFound: "move_found", Bit,   "with move_valid: low if every heap is empty";
    MoveHeap:  "move_heap",  Index, "with move_found: the heap to change, from 0";
    MoveSize:  "move_size",  Heap,  "with move_found: its new size";
}

impl Port {
    /// The inputs that carry a token. The flags are in the order of their bits in `Token::flags`.
    pub const TOKEN: [Self; 4] = [Self::Row, Self::Sep, Self::Reset, Self::Data];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|port| port.name() == name)
    }

    pub fn is_input(self) -> bool {
        self <= Self::Data
    }
}

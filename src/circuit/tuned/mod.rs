//! Circuits for 4-input LUTs. Their strobed outputs must equal the model's on protocol streams,
//! and that is all: a register may hold junk whenever nothing reads it, and need not be reset.

mod board;
mod boardstore;
mod counter;
mod parts;
mod replay;
mod summary;
mod witness;
mod witnesses;

use super::Construction;
use crate::interface::Size;

pub static REPLAY: Construction = Construction::new(replay::write);
pub static SUMMARY: Construction = Construction::new(summary::write);

/// Keeps whichever heaps are fewer: a witness for each bit, or the board's.
pub fn boardstore(size: Size) -> &'static Construction {
    static ON_WITNESSES: Construction = Construction::new(boardstore::on_witnesses);
    static ON_BOARD: Construction = Construction::new(boardstore::on_board);
    match size.bits <= size.heaps {
        true => &ON_WITNESSES,
        false => &ON_BOARD,
    }
}

/// The board costs some clock, so it is kept only where it saves many cells, and where a sum is so
/// wide that the witnesses' clock has fallen too.
pub fn witness(size: Size) -> &'static Construction {
    static ON_WITNESSES: Construction = Construction::new(witness::on_witnesses);
    static ON_BOARD: Construction = Construction::new(witness::on_board);
    match size.bits > 16 && 2 * size.heaps <= size.bits {
        true => &ON_BOARD,
        false => &ON_WITNESSES,
    }
}

//! Choosing a game for a board, and advice when one is too large.

use super::board::Board;
use super::family::ice40;
use crate::design::Design;
use crate::error::{Error, Result};
use crate::spec::{Spec, Style, Variant};
use itertools::Itertools;

/// The default B and N for a board.
pub fn usual_size(board: &Board) -> (usize, usize) {
    // Certified boardstore (8, 16) is too large for 1,280 cells, and slow on an iCE40 UP5K.
    let is_quick_enough = !ice40::has(board.device) || board.game_clock().mhz() <= 12.0;
    let roomy = board.device.part.logic_cells > 2000 && is_quick_enough;
    match board.panel() {
        Some(panel) => (panel.bits.min(4), panel.heaps.min(4)),
        None if roomy => (8, 16),
        None => (4, 4),
    }
}

pub enum Shortfall {
    /// The logic cells that the whole design takes.
    Cells(usize),
    /// The core's flip-flops, which alone are more than the device's cells.
    Registers(usize),
}

/// Says by how much a design is too large, and what was found to fit in its place.
/// `cells_if_it_fits` tries another core.
pub fn explain(
    board: &Board,
    core: &Design,
    shortfall: Shortfall,
    cells_if_it_fits: impl Fn(&Spec) -> Option<usize>,
) -> Error {
    let (name, available) = (core.spec.name(), board.device.part.logic_cells);
    let (needed, what) = match shortfall {
        Shortfall::Cells(cells) => (cells, "with the shell it needs"),
        Shortfall::Registers(bits) => (bits, "its flip-flops alone need"),
    };
    let mut message = format!(
        "{name} does not fit the {}: {what} {needed} logic cells, {} more than the \
         {available} there are",
        board.name,
        needed - available
    );
    let fitting = smaller_cores(core).find_map(|spec| {
        let cells = cells_if_it_fits(&spec)?;
        Some(format!("\n  the same game takes {cells} cells with {}", spec.flags()))
    });
    message += &fitting.unwrap_or("\n  choose a lower --B or --N".into());
    if let Shortfall::Cells(cells) = shortfall {
        let roomy = Board::built_in().filter(|other| other.device.part.logic_cells >= cells);
        let names = roomy.map(|other| other.name).join(", ");
        if !names.is_empty() {
            message += &format!("\n  these boards have cells enough: {names}");
        }
    }
    Error::Failed(message)
}

/// The flags to try, for a core that is too slow or too crowded.
pub fn way_out(core: &Design) -> String {
    let (spec, is_ours) = (&core.spec, core.handling.gen_flags.is_some());
    let ways = [
        (is_ours && spec.style() != Style::Tuned).then_some("--style tuned"),
        (is_ours && spec.variant() != Variant::Replay).then_some("--variant replay"),
        Some("a lower --B or --N"),
    ];
    format!("try {}", ways.into_iter().flatten().join(", or "))
}

/// Cores that play the same game in fewer cells, the nearest first.
fn smaller_cores(Design { contract, handling, .. }: &Design) -> impl Iterator<Item = Spec> {
    let spec = &contract.spec;
    let tuned = |variant| -> Result<Spec> {
        let smaller = Spec::new(variant, spec.bits(), spec.heaps())?;
        smaller.with_style(Style::Tuned)?.with_rules(spec.rules())
    };
    let variants = [spec.variant(), Variant::Replay].into_iter().dedup();
    let untried = |&variant: &Variant| (variant, Style::Tuned) != (spec.variant(), spec.style());
    variants.filter(untried).filter(|_| handling.gen_flags.is_some()).flat_map(tuned)
}

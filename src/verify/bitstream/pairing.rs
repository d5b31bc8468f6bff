//! Pairs each block RAM of the Verilog with one of the bitstream.
//!
//! Any one-to-one pairing of equal RAMs is sound. A wrong one only makes the proof fail.

use super::circuit::Settings;
use crate::error::{Error, Result};
use crate::fpga::routed;
use crate::tools::yosys::Module;
use std::collections::{BTreeMap, BTreeSet};

/// ABC takes some seconds for each guessed pairing.
const MOST_GUESSES: usize = 120;

type Rams = BTreeMap<String, Settings>;
/// For each RAM, its name in the Verilog and in the bitstream.
type Pairing = Vec<(String, String)>;

pub enum Pairings {
    /// The RAMs are where the build placed them.
    AsPlaced(Pairing),
    /// The bitstream was placed some other way.
    Guessed(Vec<Pairing>),
}

impl Pairings {
    pub fn of(reference: &Rams, chip: &Rams, placed: &Module) -> Result<Self> {
        let count = |rams: &Rams, like: &Settings| rams.values().filter(|it| *it == like).count();
        let mut all = reference.iter().chain(chip);
        if let Some((ram, _)) = all.find(|(_, it)| count(reference, it) != count(chip, it)) {
            return Err(Error::Failed(format!(
                "their block RAMs differ in number, mode or contents: {ram} has no equal"
            )));
        }
        let guessed = || Self::Guessed(guesses(reference, chip));
        Ok(as_placed(reference, chip, placed).map_or_else(guessed, Self::AsPlaced))
    }
}

fn as_placed(reference: &Rams, chip: &Rams, placed: &Module) -> Option<Pairing> {
    let pair = |(ram, settings): (&String, &Settings)| {
        // nextpnr's X3/Y11/ram is IceStorm's ram40_3_11.
        let place = routed::place_of(placed, &format!("{ram}_RAM"))?.strip_suffix("/ram")?;
        let twin = place.replace('X', "ram40_").replace("/Y", "_");
        (chip.get(&twin)? == settings).then_some((ram.clone(), twin))
    };
    let pairing: Pairing = reference.iter().map(pair).collect::<Option<_>>()?;
    let twins = BTreeSet::from_iter(pairing.iter().map(|(_, twin)| twin));
    (twins.len() == chip.len()).then_some(pairing)
}

fn guesses(reference: &Rams, chip: &Rams) -> Vec<Pairing> {
    reference.iter().fold(vec![Vec::new()], |begun, (ram, settings)| {
        let equals = chip.iter().filter(|(_, other)| *other == settings).map(|(twin, _)| twin);
        let longer = begun.iter().flat_map(|pairing: &Pairing| {
            let free = equals.clone().filter(|&twin| pairing.iter().all(|(_, it)| it != twin));
            free.map(|twin| [&pairing[..], &[(ram.clone(), twin.clone())]].concat())
        });
        longer.take(MOST_GUESSES).collect()
    })
}

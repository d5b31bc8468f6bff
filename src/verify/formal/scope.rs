//! The properties that a proof is asked for.

use super::kernel::claim::Property;
use crate::design::Moves;
use crate::error::{Error, Result};
use crate::spec::Spec;

/// Those of `only`, or all that there are if it is empty.
pub fn asked(spec: &Spec, moves: Moves, only: &[Property]) -> Result<Vec<Property>> {
    let applies = |&property: &Property| property != Property::Move || moves == Moves::First;
    let mut all = Vec::from_iter(Property::all(spec).filter(applies));
    if let Some(&absent) = only.iter().find(|property| !all.contains(property)) {
        let lacking = match Property::all(spec).any(|property| property == absent) {
            true => "--move any".into(),
            false => format!("the variant {}", spec.variant()),
        };
        return Err(Error::Input(format!(
            "{lacking} has no property `{}`: give --only some of {}",
            absent.name(),
            Vec::from_iter(all.iter().map(|property| property.name())).join(",")
        )));
    }
    all.retain(|property| only.is_empty() || only.contains(property));
    Ok(all)
}

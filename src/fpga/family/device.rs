//! One FPGA of a family, by its name in a board file or a flag.

use super::{FAMILIES, Family, OpenTools, Part, Toolchain};
use crate::error::{Error, Result};
use clap::builder::PossibleValue;
use serde::{Deserialize, Serialize, Serializer};
use std::sync::LazyLock;

#[derive(Clone, Copy, derive_more::Debug)]
#[debug("{}", part.name)]
pub struct Device {
    pub family: &'static Family,
    pub part: &'static Part,
}

impl Device {
    fn all() -> impl Iterator<Item = Self> {
        FAMILIES
            .into_iter()
            .flat_map(|family| family.parts.iter().map(move |part| Self { family, part }))
    }

    pub fn name(self) -> &'static str {
        self.part.name
    }

    pub fn open_tools(self) -> Result<&'static OpenTools> {
        match &self.family.toolchain {
            Toolchain::Open(tools) => Ok(tools),
            Toolchain::Vendor(vendor) => Err(Error::Input(format!(
                "the {} needs {}, which nimhdl does not run: `nimhdl build --sources-only` writes \
                 a script for it, and says how to load the result",
                self.name(),
                vendor.name
            ))),
        }
    }
}

impl PartialEq for Device {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name()
    }
}

impl Serialize for Device {
    fn serialize<S: Serializer>(&self, to: S) -> std::result::Result<S::Ok, S::Error> {
        to.serialize_str(self.name())
    }
}

impl<'de> Deserialize<'de> for Device {
    fn deserialize<D: serde::Deserializer<'de>>(from: D) -> std::result::Result<Self, D::Error> {
        let text = String::deserialize(from)?;
        let is_meant = |name: &str| name.eq_ignore_ascii_case(text.trim());
        Self::all().find(|it| is_meant(it.name()) || is_meant(it.part.code)).ok_or_else(|| {
            serde::de::Error::custom(format!(
                "{text:?} is no device: choose one of {}; an HX4K is an hx8k with a package like \
                 \"tq144:4k\"",
                Vec::from_iter(Self::all().map(Self::name)).join(", ")
            ))
        })
    }
}

/// `--device` offers only the devices that have open tools.
impl clap::ValueEnum for Device {
    fn value_variants<'a>() -> &'a [Self] {
        static PLACEABLE: LazyLock<Vec<Device>> =
            LazyLock::new(|| Device::all().filter(|it| it.open_tools().is_ok()).collect());
        &PLACEABLE
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name()).alias(self.part.code))
    }
}

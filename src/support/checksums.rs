//! Lists of checksums, which tell whether the files in a folder are still as nimhdl left them.

use super::files;
use crate::error::Result;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

/// The CRC-32 of each file, by its path from the folder.
pub type Checksums = BTreeMap<String, u32>;

pub fn of_texts(sources: &[(String, String)]) -> Checksums {
    sources.iter().map(|(name, text)| (name.clone(), crc32fast::hash(text.as_bytes()))).collect()
}

/// The checksums of the named files. Missing ones are left out.
pub fn of_files(folder: &Path, names: impl IntoIterator<Item = impl ToString>) -> Checksums {
    let sum = |name: String| {
        let path = Some(folder.join(&name)).filter(|path| path.is_file())?;
        Some((name, crc32fast::hash(&fs::read(path).ok()?)))
    };
    names.into_iter().filter_map(|name| sum(name.to_string())).collect()
}

/// The files that are there and differ from `expected`, with their checksums now.
pub fn changed(folder: &Path, expected: &Checksums) -> Checksums {
    let mut found = of_files(folder, expected.keys());
    found.retain(|name, sum| expected[name] != *sum);
    found
}

/// Writes such a list, or a record that holds some, as JSON.
pub fn save(folder: &Path, name: &str, value: &impl Serialize) -> Result<()> {
    let text = serde_json::to_string_pretty(value).expect("plain data") + "\n";
    files::replace(&folder.join(name), text)
}

pub fn load<T: DeserializeOwned>(folder: &Path, name: &str) -> Option<T> {
    serde_json::from_slice(&fs::read(folder.join(name)).ok()?).ok()
}

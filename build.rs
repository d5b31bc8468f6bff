//! Lists the board files and the Lean library for embedding, so that no such list is kept by hand.

use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let boards = sources("constraints")?.into_iter().filter_map(|path| {
        Some(entry(path.strip_prefix("constraints/")?.strip_suffix(".toml")?, &path))
    });
    write("boards.rs", boards)?;

    let mut library = Vec::new();
    for place in ["lakefile.toml", "lean-toolchain", "Nimhdl.lean", "Nimhdl"] {
        library.extend(sources(&format!("lean/{place}"))?);
    }
    write("lean.rs", library.iter().map(|path| entry(&path["lean/".len()..], path)))
}

/// The file at `path`, or those under it, but for an editor's hidden files and backups.
fn sources(path: &str) -> io::Result<Vec<String>> {
    println!("cargo::rerun-if-changed={path}");
    if !Path::new(path).is_dir() {
        return Ok(vec![path.into()]);
    }
    let mut found = Vec::new();
    for entry in fs::read_dir(path)? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        if !name.starts_with(['.', '#']) && !name.ends_with('~') {
            found.extend(sources(&format!("{path}/{name}"))?);
        }
    }
    Ok(found)
}

fn entry(name: &str, path: &str) -> String {
    format!(r#"({name:?}, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/{path}")))"#)
}

fn write(file: &str, entries: impl Iterator<Item = String>) -> io::Result<()> {
    let mut entries = Vec::from_iter(entries);
    entries.sort();
    let folder = env::var_os("OUT_DIR").expect("cargo sets it");
    fs::write(Path::new(&folder).join(file), format!("&[{}]", entries.join(", ")))
}

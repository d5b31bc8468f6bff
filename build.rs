//! Lists the board files in `constraints`, so that a new board is only its file.

use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=constraints");
    let mut boards = Vec::new();
    for file in fs::read_dir("constraints")? {
        let file = file?.file_name().to_string_lossy().into_owned();
        let Some(name) = file.strip_suffix(".toml") else { continue };
        let path = format!(r#"concat!(env!("CARGO_MANIFEST_DIR"), "/constraints/{file}")"#);
        boards.push(format!("({name:?}, include_str!({path}))"));
    }
    boards.sort();
    let folder = env::var_os("OUT_DIR").expect("cargo sets it");
    fs::write(Path::new(&folder).join("boards.rs"), format!("&[{}]", boards.join(", ")))
}

//! Generates a core whenever this crate is built. A core that fails its check fails the build.

use nimhdl::{Core, Spec, Variant};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let spec = Spec::new(Variant::Witness, 8, 16)?.with_name("nim_player")?;
    Core::new(&spec).check()?.write(std::env::var("OUT_DIR")?)?;
    println!("cargo::rerun-if-changed=build.rs");
    Ok(())
}

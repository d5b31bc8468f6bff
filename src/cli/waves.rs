//! Where the waves of a failure go.

use crate::error::Result;
use crate::support::{files, seal};
use std::fs::{self, File};
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};

const FOLDER: &str = "build";
/// Begins a VCD comment that says which command made the file.
const MARK: &str = "$comment nimhdl command ";

/// Without a `chosen` file, each command line gets a file of its own under `build`. So a repeated
/// command replaces its own waves, and commands that run side by side share no file.
pub fn save(chosen: Option<&Path>, name: &str, vcd: &[u8]) -> Result<PathBuf> {
    if let Some(path) = chosen {
        return write(path, vcd).map(|()| path.into());
    }
    let command = format!("{:?}", Vec::from_iter(std::env::args_os().skip(1)));
    let mark = format!("{MARK}{:08x} $end\n", crc32fast::hash(command.as_bytes()));
    let mut path = Path::new(FOLDER).join(format!("{name}.vcd"));
    for number in 2.. {
        if claim(&path, &mark).map_err(|cause| files::cannot_write(&path, &cause))? {
            break;
        }
        path.set_file_name(format!("{name}-{number}.vcd"));
    }
    write(&path, &[mark.as_bytes(), vcd].concat()).map(|()| path)
}

/// The file need not be named `.vcd`, so its name does not say how to seal it.
pub fn write(path: &Path, vcd: &[u8]) -> Result<()> {
    files::write(path, &seal::sealed(&String::from_utf8_lossy(vcd), "vcd"))
}

/// Whether this command may take `path`. It may not if the file has another command's mark, or is
/// empty, as it is when another command has just claimed it.
fn claim(path: &Path, mark: &str) -> std::io::Result<bool> {
    fs::create_dir_all(FOLDER)?;
    match File::create_new(path) {
        Err(cause) if cause.kind() == ErrorKind::AlreadyExists => {
            let mut start = Vec::new();
            File::open(path)?.take(mark.len() as u64).read_to_end(&mut start)?;
            Ok(start == mark.as_bytes() || !start.is_empty() && !start.starts_with(MARK.as_bytes()))
        }
        created => created.map(|_| true),
    }
}

/// A line for the report. Waves that cannot be saved must not hide the failure that they show.
pub fn whereabouts(saved: &Result<PathBuf>) -> String {
    match saved {
        Ok(path) => format!("the waves are in {}", path.display()),
        Err(error) => error.to_string(),
    }
}

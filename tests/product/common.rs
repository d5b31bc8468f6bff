//! Running the binary as a user would, in a folder of the test's own.

use crate::kinds::kinds;
use serde_json::Value;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output};
use tempfile::TempDir;

/// A working folder with a space in its name.
pub struct Folder(TempDir);

pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

/// A program that is stopped when its test ends.
pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|b| String::from_utf8(b).unwrap());
        Self { code: output.status.code().expect(&stderr), stdout, stderr }
    }
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        command.output().unwrap_or_else(|cause| panic!("{command:?}: {cause}")).into()
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn complains(self, text: &str) -> Self {
        assert!(self.stderr.contains(text), "no `{text}` in: {}", self.stderr);
        self
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).expect(&self.stdout)
    }

    /// Those of a proof's properties that have this result.
    pub fn properties(&self, result: &str) -> Vec<String> {
        let all = self.json()["properties"].as_array().unwrap().clone();
        let chosen = all.iter().filter(|property| property["result"] == result);
        chosen.map(|property| property["name"].as_str().unwrap().to_owned()).collect()
    }
}

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::Builder::new().prefix("nim hdl").tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).expect(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), contents).unwrap();
    }

    /// A shell script that takes a tool's place.
    #[cfg(unix)]
    pub fn stand_in(&self, name: &str, script: &str) -> PathBuf {
        // A file that this process wrote could still be open in another test's fork, and not run.
        let mut write = self.command("sh", r#"-c 'printf %s "$1" > "$0"; chmod +x "$0"'"#);
        Run::of(write.args([name, &format!("#!/bin/sh\n{script}\n")])).exits(0);
        self.path(name)
    }

    /// Copies the files of a folder into one of this name.
    pub fn copy_in(&self, from: &Path, name: &str) {
        std::fs::create_dir_all(self.path(name)).unwrap();
        for file in std::fs::read_dir(from).unwrap().map(Result::unwrap) {
            std::fs::copy(file.path(), self.path(name).join(file.file_name())).unwrap();
        }
    }

    /// With a copy of one of the files in `tests/data`.
    pub fn with(file: &str) -> Self {
        let (folder, file) = (Self::new(), in_repository("tests/data").join(file));
        std::fs::copy(&file, folder.0.path().join(file.file_name().unwrap())).unwrap();
        folder
    }

    /// `arguments` are split as a shell would.
    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command.args(shlex::split(arguments).unwrap()).current_dir(&self.0);
        command
    }

    pub fn nimhdl_command(&self, arguments: &str) -> Command {
        let mut command = self.command(env!("CARGO_BIN_EXE_nimhdl"), arguments);
        command.env("TMPDIR", self.0.path());
        command
    }

    pub fn nimhdl(&self, arguments: &str) -> Run {
        Run::of(&mut self.nimhdl_command(arguments))
    }

    /// With this on standard input, and no tool within reach.
    pub fn typed(&self, arguments: &str, input: &str) -> Run {
        self.write("typed", input);
        let input = std::fs::File::open(self.path("typed")).unwrap();
        Run::of(self.nimhdl_command(arguments).env_clear().env("PATH", "").stdin(input))
    }

    /// The JSON of a command that must succeed.
    #[track_caller]
    pub fn json(&self, arguments: &str) -> Value {
        self.nimhdl(&format!("{arguments} --json")).exits(0).json()
    }

    /// An outside tool, overridden as nimhdl would have it.
    pub fn tool(&self, name: &str, arguments: &str) -> Run {
        let program =
            std::env::var_os(name.to_uppercase().replace('-', "_")).unwrap_or(name.into());
        Run::of(&mut self.command(program, arguments))
    }

    /// Generates a core here, and returns its name.
    pub fn generate(&self, flags: &str) -> String {
        self.json(&format!("gen {flags} --out ."))["name"].as_str().unwrap().into()
    }
}

pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The smallest cores that have their second form, which keeps the board.
pub const BOARD_FORMS: [&str; 2] =
    ["--style tuned --B 4 --N 3", "--variant witness --rules misere --B 17 --N 3"];

/// The flags of every variant, style and rule set.
pub fn every_core() -> Vec<String> {
    kinds().iter().map(|kind| format!("--variant {kind}")).collect()
}

//! `completions`.

use super::report;
use crate::error::Result;
use clap_complete::Shell;

/// Print a script that makes a shell complete nimhdl's commands and flags
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  nimhdl completions bash > ~/.local/share/bash-completion/completions/nimhdl
  nimhdl completions fish > ~/.config/fish/completions/nimhdl.fish")]
pub struct Completions {
    /// The shell
    shell: Shell,
}

impl Completions {
    pub fn run(self, mut command_line: clap::Command) -> Result<()> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command_line, "nimhdl", &mut script);
        report::print(String::from_utf8_lossy(&script).trim_end())
    }
}

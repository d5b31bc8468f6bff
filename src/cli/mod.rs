//! The command line: one file per command, flags in and a table or JSON out.

mod boards;
mod build;
mod completions;
mod cosim;
mod doctor;
mod emulate;
mod flags;
mod flash;
mod generate;
mod play;
mod prove;
mod report;
mod sim;
mod synth;
mod time_limit;
mod verify;
mod waves;

use crate::error::{Error, Result};
use crate::tools;
use clap::{CommandFactory, Parser, Subcommand};
use std::process::ExitCode;

/// Turns Lean-certified Nim controllers into checked, synthesizable Verilog.
#[derive(Parser)]
#[command(
    name = "nimhdl",
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  nimhdl gen --variant boardstore --B 8 --N 16
  nimhdl sim --B 3 --N 3 --position 3,4,6
  nimhdl play

Exit status: 0 done; 1 a check, proof or timing failed, or the design does not fit; 2 bad input;
3 a tool or device is missing or broke, or a time limit ran out."
)]
struct CommandLine {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Gen(generate::Gen),
    Sim(sim::Sim),
    Verify(verify::Verify),
    Cosim(cosim::Cosim),
    Prove(prove::Prove),
    Synth(synth::Synth),
    Build(build::Build),
    Flash(flash::Flash),
    Emulate(emulate::Emulate),
    Play(play::Play),
    Boards(boards::Boards),
    Doctor(doctor::Doctor),
    Completions(completions::Completions),
}

impl Command {
    fn run(self) -> Result<()> {
        match self {
            Self::Gen(command) => command.run(),
            Self::Sim(command) => command.run(),
            Self::Verify(command) => command.run(),
            Self::Cosim(command) => command.run(),
            Self::Prove(command) => command.run(),
            Self::Synth(command) => command.run(),
            Self::Build(command) => command.run(),
            Self::Flash(command) => command.run(),
            Self::Emulate(command) => command.run(),
            Self::Play(command) => command.run(),
            Self::Boards(command) => command.run(),
            Self::Doctor(command) => command.run(),
            Self::Completions(command) => command.run(CommandLine::command()),
        }
    }
}

/// Flags that cannot be read end the program, and `prove --json` still prints its document.
fn refuse(error: &clap::Error) -> ! {
    let words = Vec::from_iter(std::env::args_os().skip(1));
    let wants_json = words.iter().any(|word| word == "--json");
    if error.use_stderr() && wants_json && words[0] == "prove" {
        let text = error.to_string();
        let cause = text.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default();
        prove::print_refusal(cause);
    }
    error.exit()
}

/// The body of the binary's `main`; no part of the library's interface.
pub fn run_command_line() -> ExitCode {
    let outcome = CommandLine::try_parse().unwrap_or_else(|error| refuse(&error)).command.run();
    tools::remove_leftovers();
    let Err(error) = outcome else {
        return ExitCode::SUCCESS;
    };
    report::note(format_args!("error: {error}"));
    ExitCode::from(match error {
        Error::Failed(_) => 1,
        Error::Input(_) => 2,
        Error::Tool(_) => 3,
    })
}

//! The command line: flags in, and a table or JSON out.

mod boards;
mod build;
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

use clap::{CommandFactory, Parser};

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
    /// Print a script that makes a shell complete nimhdl's commands and flags
    #[command(after_help = "\
Examples:
  nimhdl completions bash > ~/.local/share/bash-completion/completions/nimhdl
  nimhdl completions fish > ~/.config/fish/completions/nimhdl.fish")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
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
pub fn run_command_line() -> ! {
    report::exit(match Command::try_parse().unwrap_or_else(|error| refuse(&error)) {
        Command::Gen(command) => command.run(),
        Command::Sim(command) => command.run(),
        Command::Verify(command) => command.run(),
        Command::Cosim(command) => command.run(),
        Command::Prove(command) => command.run(),
        Command::Synth(command) => command.run(),
        Command::Build(command) => command.run(),
        Command::Flash(command) => command.run(),
        Command::Emulate(command) => command.run(),
        Command::Play(command) => command.run(),
        Command::Boards(command) => command.run(),
        Command::Doctor(command) => command.run(),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Command::command(), "nimhdl", &mut script);
            report::print(String::from_utf8_lossy(&script).trim_end())
        }
    })
}

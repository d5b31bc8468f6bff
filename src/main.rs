//! The `nimhdl` command.

fn main() -> std::process::ExitCode {
    nimhdl::run_command_line()
}

//! The `nimhdl` command.

fn main() {
    nimhdl::run_command_line()
}

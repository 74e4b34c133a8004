//! cellscope explores cellular automata on the GPU: Conway's Life, its relatives, and the seat
//! rules of Advent of Code 2020 day 11.
//!
//! Its stable interface is the `cellscope` command. `docs/architecture.md` describes the inside.

// Each module imports only those above it.
mod words;

mod rule;

mod world;

mod format;

mod library;

mod device;

mod engine;

mod sim;

mod view;

mod record;

mod bench;

mod app;

mod cli;

#[cfg(test)]
mod testing;

/// Runs the `cellscope` command on this process's arguments, and returns its exit status.
pub fn run_command_line() -> std::process::ExitCode {
    cli::main()
}

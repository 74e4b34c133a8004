//! The commands.

use clap::{Parser, Subcommand};

use super::arguments::RunArguments;
use super::window::WindowArguments;

/// Explore cellular automata on the GPU. Run without a command to open the window.
#[derive(Debug, Parser)]
#[command(
    name = "cellscope",
    version,
    args_conflicts_with_subcommands = true,
    after_help = "\
Examples:
  cellscope --rule highlife --size 16384
  cellscope run input.txt --rule seats-visible --until-stable
  cellscope run --size 8192 --density 50% --steps 1000 --json"
)]
pub(crate) struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub window: WindowArguments,
}

#[derive(Debug, Subcommand)]
pub(crate) enum Command {
    /// Run a simulation without a window and print the result
    Run(Box<RunArguments>),
    /// Count the still lifes, oscillators and spaceships in a world
    Census(Box<super::census::CensusArguments>),
    /// Record a video or an image without a window
    Record(Box<super::record::RecordArguments>),
    /// Run a soup for every combination of the given rules, sizes, densities and seeds
    Sweep(Box<super::sweep::SweepArguments>),
    /// Benchmark the GPU and CPU engines
    Bench(Box<super::bench::BenchArguments>),
    /// Check the GPU engine against the reference engine on every graphics adapter
    Selftest(super::selftest::SelftestArguments),
    /// List the graphics adapters, their limits and the largest world that each can hold
    Info,
    /// Print a shell completion script
    #[command(after_help = "\
Examples:
  cellscope completions bash > ~/.local/share/bash-completion/completions/cellscope
  cellscope completions fish > ~/.config/fish/completions/cellscope.fish")]
    Completions { shell: clap_complete::Shell },
}

//! The command line: parses the arguments, runs a command and returns its exit status.

mod arguments;
mod bench;
mod census;
mod commands;
mod compare;
mod completions;
mod engine;
mod failures;
mod info;
mod interrupt;
mod job;
#[cfg(feature = "window")]
mod launch;
mod monitor;
mod record;
mod report;
mod resume;
mod rules;
mod run;
mod selftest;
mod statistics;
mod sweep;
mod window;
mod world;

use std::ffi::OsString;
use std::io::Write;
use std::process::ExitCode;

use anyhow::Context;
use clap::{Parser, Subcommand};
use commands::{Arguments, Command};

use crate::bench::BenchError;
use crate::sim::Error;
use crate::words::printable;

/// The exit status of a command.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Status {
    Done = 0,
    Failed = 1,
    WrongUsage = 2,
    NotStable = 3,
    CheckFailed = 4,
    Interrupted = 130,
}

/// Arguments that are each valid but cannot go together.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct UsageError(String);

impl Status {
    fn of(error: &anyhow::Error) -> Self {
        match error.downcast_ref() {
            Some(Error::Mismatch(_)) => Self::CheckFailed,
            _ if matches!(error.downcast_ref(), Some(BenchError::Mismatch { .. })) => {
                Self::CheckFailed
            }
            _ if error.is::<UsageError>() => Self::WrongUsage,
            _ => Self::Failed,
        }
    }
}

/// Runs the `cellscope` command on this process's arguments, and returns its exit status.
pub fn run_command_line() -> ExitCode {
    run_with_arguments(std::env::args_os().skip(1))
}

/// Runs the `cellscope` command on `arguments`, which exclude the program's name, and returns its
/// exit status.
///
/// Results go to standard output, and errors to standard error. Commands that save work handle Ctrl+C
/// until they return. The window can be opened only from the main thread, and only once.
pub fn run_with_arguments(arguments: impl IntoIterator<Item: Into<OsString>>) -> ExitCode {
    let status = run(&Vec::from_iter(arguments.into_iter().map(Into::into)));
    interrupt::release_signals();
    // Drivers can crash if the caller exits while a tuning trial is running.
    crate::engine::finish_tuning();
    ExitCode::from(status as u8)
}

/// As [`run_command_line`], but ends the process with that status. Unlike a return, this does not wait
/// for a kernel that is being timed in the background.
pub fn run_command_line_and_exit() -> ! {
    let status = run(&Vec::from_iter(std::env::args_os().skip(1)));
    std::io::stdout().flush().ok();
    if crate::engine::is_finishing_trial() {
        interrupt::exit_immediately(status);
    }
    std::process::exit(status as i32)
}

fn run(args: &[OsString]) -> Status {
    env_logger::Builder::from_env(env_logger::Env::new().filter_or("CELLSCOPE_LOG", "off"))
        .try_init()
        .ok();
    dispatch(args).unwrap_or_else(|error| {
        eprint(format_args!("error: {error:#}"));
        Status::of(&error)
    })
}

fn dispatch(args: &[OsString]) -> anyhow::Result<Status> {
    let arguments = match Arguments::try_parse_from([&"cellscope".into()].into_iter().chain(args)) {
        Ok(arguments) => arguments,
        Err(error) if error.use_stderr() => return Err(UsageError(one_line(&error, args)).into()),
        Err(help) => return Ok(help.print().map_or(Status::Failed, |()| Status::Done)),
    };
    let outcome = match arguments.command {
        Some(Command::Run(run)) => run::run(&run),
        Some(Command::Census(census)) => census::run(*census),
        Some(Command::Record(record)) => record::run(&record),
        Some(Command::Sweep(sweep)) => sweep::run(&sweep),
        Some(Command::Bench(bench)) => bench::run(&bench, args),
        Some(Command::Selftest(selftest)) => selftest::run(&selftest),
        Some(Command::Info) => print(&info::describe()).map(|()| Status::Done),
        Some(Command::Completions { shell }) => completions::run(shell),
        #[cfg(feature = "window")]
        None => launch::run(&arguments.window),
        #[cfg(not(feature = "window"))]
        None => {
            Err(UsageError("this build has no window support; use `cellscope run`".to_owned())
                .into())
        }
    };
    outcome.map_err(|error| match error.downcast_ref::<resume::CheckpointExists>() {
        Some(refusal) => refusal.explain(args).into(),
        None => error,
    })
}

/// Formats clap's error and its tips as one line, without the usage text.
fn one_line(error: &clap::Error, args: &[OsString]) -> String {
    let mut text = error.render().to_string();
    // clap's advice to put `--` before an unknown option never helps here, but naming the command may.
    if let Some(tip) = text.find("tip: to pass") {
        let lacks_command =
            !args.first().and_then(|first| first.to_str()).is_some_and(Command::has_subcommand);
        text.replace_range(
            tip..,
            if lacks_command {
                "tip: to simulate without a window, start with `cellscope run`"
            } else {
                "For more"
            },
        );
    }
    let paragraphs = text.trim_start_matches("error: ").split("\n\n");
    let message = paragraphs.take_while(|paragraph| {
        !paragraph.starts_with("Usage:") && !paragraph.starts_with("For more")
    });
    message
        .map(|paragraph| paragraph.split_whitespace().collect::<Vec<_>>().join(" "))
        .collect::<Vec<_>>()
        .join("; ")
}

/// A progress bar whose position is in thousandths.
fn progress_bar() -> indicatif::ProgressBar {
    let style = indicatif::ProgressStyle::with_template("{bar:30} {percent:>3}% {msg}");
    indicatif::ProgressBar::new(1000).with_style(style.expect("the template is valid"))
}

fn cannot_write(path: &std::path::Path) -> String {
    format!("cannot write {}", path.display())
}

/// Writes a result to standard output. A closed pipe is not an error.
fn print(text: &str) -> anyhow::Result<()> {
    match writeln!(std::io::stdout(), "{}", printable(text)) {
        Err(error) if error.kind() == std::io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write the result"),
    }
}

/// Writes a line to standard error. A failure is ignored, since it could not be reported.
fn eprint(message: impl std::fmt::Display) {
    writeln!(std::io::stderr(), "{}", printable(&message.to_string())).ok();
}

fn warn(message: impl std::fmt::Display) {
    eprint(format_args!("warning: {message}"));
}

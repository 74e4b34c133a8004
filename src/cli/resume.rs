//! The refusal to overwrite a checkpoint, with the command that resumes from it.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::CommandFactory;
use clap::parser::ValueSource;

use super::UsageError;
use super::commands::Arguments;
use crate::words::shell_word;

/// The identifiers of the options that a checkpoint file makes redundant.
const REDUNDANT_OPTIONS: [&str; 8] =
    ["file", "invert", "rule", "size", "edges", "density", "seed", "steps"];

#[derive(Debug, thiserror::Error)]
#[error("the checkpoint {} already exists", path.display())]
pub(crate) struct CheckpointExists {
    pub path: PathBuf,
    /// The generation at which the refused run would have ended.
    pub last_generation: u64,
}

impl CheckpointExists {
    /// `args` are the arguments of the refused command, which must be valid.
    pub(crate) fn explain(&self, args: &[OsString]) -> UsageError {
        let definition = Arguments::command();
        let program = OsString::from("cellscope");
        let matches = definition.clone().get_matches_from([&program].into_iter().chain(args));
        let (name, matches) = matches.subcommand().expect("only commands take a checkpoint");
        let path = self.path.to_string_lossy();
        let mut line = vec![name.to_owned(), path.into_owned()];
        if matches.contains_id("steps") {
            line.extend(["--to-generation".to_owned(), self.last_generation.to_string()]);
        }
        for option in definition.find_subcommand(name).into_iter().flat_map(|it| it.get_arguments())
        {
            let id = option.get_id().as_str();
            if REDUNDANT_OPTIONS.contains(&id)
                || matches.value_source(id) != Some(ValueSource::CommandLine)
            {
                continue;
            }
            let name = format!("--{}", option.get_long().unwrap_or(id));
            for value in matches.get_raw(id).into_iter().flatten().map(|it| it.to_string_lossy()) {
                if !option.get_action().takes_values() {
                    line.push(name.clone());
                } else if option.is_require_equals_set() {
                    line.push(format!("{name}={value}"));
                } else {
                    line.extend([name.clone(), value.into_owned()]);
                }
            }
        }
        let line: Vec<_> = line.iter().map(|word| shell_word(word)).collect();
        UsageError(format!(
            "{self}; add --overwrite to start again, or resume from it with this command:\n  cellscope {}",
            line.join(" ")
        ))
    }
}

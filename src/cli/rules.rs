//! The rules that the command line names, with their tables and grids.

use std::path::PathBuf;

use clap::Args;

use super::UsageError;
use crate::format::{Document, Grid, ReadError, RuleName, Tables};
use crate::rule::Rule;
use crate::sim::DEFAULT_SIZE;
use crate::world::{Edges, Size};

#[derive(Debug, Args)]
pub struct TableArguments {
    /// A folder of .rule files to look in for a rule table; may be given again and again
    #[arg(long, value_name = "DIR", value_parser = folder, help_heading = "Rule tables")]
    rules_dir: Vec<PathBuf>,
}

fn folder(text: &str) -> Result<PathBuf, &'static str> {
    Some(PathBuf::from(text)).filter(|path| path.is_dir()).ok_or("there is no such folder")
}

impl TableArguments {
    pub fn tables(&self) -> Tables {
        let own =
            directories::BaseDirs::new().map(|it| it.config_dir().join("cellscope").join("rules"));
        Tables::in_folders(self.rules_dir.iter().cloned().chain(own))
    }

    /// The rule of this `name`, for the cells of `document` or for a soup.
    pub fn rule(&self, name: &RuleName, document: Option<&Document>) -> anyhow::Result<Rule> {
        self.tables().rule(name, document).map_err(|error| match error {
            ReadError::NoTable { .. } => UsageError(error.to_string()).into(),
            error => error.into(),
        })
    }
}

/// The size that the options and the grids after some rules agree on.
pub fn agreed_size<'a>(
    size: Option<Size>,
    names: impl IntoIterator<Item = &'a RuleName>,
) -> Result<Option<Size>, UsageError> {
    let mut grids = names.into_iter().filter_map(|name| name.grid);
    grids.try_fold(size, |size, grid| match (size, grid.size_or(size.unwrap_or(DEFAULT_SIZE))) {
        (Some(size), own) if size != own => Err(UsageError(format!(
            "the grid {grid} does not have the size {size}, which is asked for too"
        ))),
        (_, own) => Ok(Some(own)),
    })
}

/// The same for the edges.
pub fn agreed_edges<'a>(
    edges: Option<Edges>,
    names: impl IntoIterator<Item = &'a RuleName>,
) -> Result<Option<Edges>, UsageError> {
    let mut grids = names.into_iter().filter_map(|name| name.grid);
    grids.try_fold(edges, |edges, Grid { edges: own, .. }| match edges {
        Some(edges) if edges != own => Err(UsageError(format!(
            "the grid after a rule has the edges {own}, and {edges} is asked for too"
        ))),
        _ => Ok(Some(own)),
    })
}

/// For commands that take a list of sizes: the one size that the rules' grids leave, if they have any.
pub fn only_size(sizes: &[Size], names: &[RuleName]) -> Result<Option<Size>, UsageError> {
    sizes.iter().try_for_each(|&size| agreed_size(Some(size), names).map(drop))?;
    Ok(agreed_size(None, names)?.filter(|_| sizes.is_empty()))
}

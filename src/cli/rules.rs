//! The rules that the command line names, with their tables and grids.

use std::path::PathBuf;

use clap::Args;

use super::UsageError;
use crate::format::{Document, GridSuffix, ReadError, RuleName, Tables};
use crate::rule::Rule;
use crate::sim::DEFAULT_SIZE;
use crate::world::{Edges, Size};

#[derive(Debug, Args)]
pub(crate) struct TableArguments {
    /// A folder to search for rule tables (.rule files); may be repeated
    #[arg(long, value_name = "DIR", value_parser = folder, help_heading = "Rule tables")]
    rules_dir: Vec<PathBuf>,
}

fn folder(text: &str) -> Result<PathBuf, &'static str> {
    Some(PathBuf::from(text)).filter(|path| path.is_dir()).ok_or("no such folder")
}

impl TableArguments {
    pub(crate) fn tables(&self) -> Tables {
        let config_folder =
            directories::BaseDirs::new().map(|it| it.config_dir().join("cellscope").join("rules"));
        Tables::in_folders(self.rules_dir.iter().cloned().chain(config_folder))
    }

    /// The rule of this `name`, for the cells of `document` or for a soup.
    pub(crate) fn rule(
        &self,
        name: &RuleName,
        document: Option<&Document>,
    ) -> anyhow::Result<Rule> {
        self.tables().rule(name, document).map_err(|error| match error {
            ReadError::NoTable { .. } => UsageError(error.to_string()).into(),
            error => error.into(),
        })
    }
}

/// The size given by `--size` or by the rules' grid suffixes. It is an error if they differ.
pub(crate) fn consistent_size<'a>(
    size: Option<Size>,
    names: impl IntoIterator<Item = &'a RuleName>,
) -> Result<Option<Size>, UsageError> {
    let mut grids = names.into_iter().filter_map(|name| name.grid);
    grids.try_fold(size, |size, grid| match (size, grid.size_or(size.unwrap_or(DEFAULT_SIZE))) {
        (Some(size), grid_value) if size != grid_value => {
            Err(UsageError(format!("the grid {grid} conflicts with the requested size {size}")))
        }
        (_, grid_value) => Ok(Some(grid_value)),
    })
}

/// The edges given by `--edges` or by the rules' grid suffixes. It is an error if they differ.
pub(crate) fn consistent_edges<'a>(
    edges: Option<Edges>,
    names: impl IntoIterator<Item = &'a RuleName>,
) -> Result<Option<Edges>, UsageError> {
    let mut grids = names.into_iter().filter_map(|name| name.grid);
    grids.try_fold(edges, |edges, GridSuffix { edges: grid_value, .. }| match edges {
        Some(edges) if edges != grid_value => Err(UsageError(format!(
            "the rule's grid suffix gives the edges {grid_value}, which conflicts with the \
             requested edges {edges}"
        ))),
        _ => Ok(Some(grid_value)),
    })
}

/// Checks a list of sizes against the rules' grid suffixes. If the list is empty, returns the size
/// that the suffixes give.
pub(crate) fn size_from_grids(
    sizes: &[Size],
    names: &[RuleName],
) -> Result<Option<Size>, UsageError> {
    sizes.iter().try_for_each(|&size| consistent_size(Some(size), names).map(drop))?;
    Ok(consistent_size(None, names)?.filter(|_| sizes.is_empty()))
}

//! Turns the world options into a world.

use std::path::Path;

use anyhow::Context;

use super::arguments::WorldArguments;
use super::{UsageError, warn};
use crate::format;
use crate::sim::{MOST_PANES, SimError, Start, WorldOptions};
use crate::world::{Edges, Size, Spec};

/// How often a command goes back to its start.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Loads {
    /// A snapshot, which may be huge, is then read where it lies.
    Once,
    Repeatedly,
}

impl WorldArguments {
    fn options(&self) -> WorldOptions {
        let Self { rule, size, edges, density, seed, .. } = *self;
        WorldOptions { rule, size, edges, density, seed }
    }

    /// The options of each pane: those given, with each `--compare` rule after the first.
    pub(super) fn pane_options(&self) -> Result<Vec<WorldOptions>, UsageError> {
        if self.compare.len() >= MOST_PANES {
            return Err(UsageError(format!(
                "--compare can be given at most {} times",
                MOST_PANES - 1
            )));
        }
        let rules = std::iter::once(self.rule).chain(self.compare.iter().copied().map(Some));
        Ok(rules.map(|rule| WorldOptions { rule, ..self.options() }).collect())
    }

    /// Names the file, if the error is about it.
    pub(super) fn blame(&self, error: SimError) -> anyhow::Error {
        match (&error, &self.file) {
            (SimError::Read(_), Some(path)) => anyhow::Error::new(error).context(input_name(path)),
            _ => error.into(),
        }
    }

    /// One for each pane.
    pub(super) fn starts(&self, loads: Loads) -> anyhow::Result<Vec<Start>> {
        let panes = self.pane_options()?.into_iter();
        if self.edges == Some(Edges::Plane) {
            for rule in self.rule.iter().chain(&self.compare).copied() {
                let spec =
                    Spec { rule, size: Size::default(), edges: Edges::Plane, has_floor: false };
                spec.check_plane()
                    .map_err(|error| UsageError(format!("--edges plane: {error}")))?;
            }
        }
        let Some(path) = &self.file else { return Ok(panes.map(Start::soup).collect()) };
        let document = format::open(path, self.rule)
            .and_then(
                |document| if loads == Loads::Once { Ok(document) } else { document.detached() },
            )
            .with_context(|| input_name(path))?;
        document
            .warnings
            .iter()
            .for_each(|warning| warn(format_args!("{}: {warning}", input_name(path))));
        let starts = panes.map(|options| Start::from_document(&document, options));
        starts.collect::<Result<_, _>>().with_context(|| input_name(path))
    }
}

pub fn input_name(path: &Path) -> String {
    if path == Path::new("-") { "standard input".to_owned() } else { path.display().to_string() }
}

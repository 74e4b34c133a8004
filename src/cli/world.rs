//! Turns the world options into a world.

use std::fmt::Display;
use std::path::Path;

use anyhow::Context;

use super::arguments::WorldArguments;
use super::rules::{consistent_edges, consistent_size};
use super::{UsageError, warn};
use crate::engine::check_edges;
use crate::format::{Document, RuleName};
use crate::rule::Rule;
use crate::sim::{Error, MAX_PANES, World, WorldOptions};
use crate::world::Spec;

/// How often a command loads its input file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum InputUse {
    /// A snapshot, which may be huge, is then read directly from its file without a copy.
    Once,
    Repeatedly,
}

impl WorldArguments {
    /// The options of each pane. The first pane has `--rule`, and each later one a `--compare` rule.
    /// Rule tables are also looked up in `document`.
    pub(super) fn pane_options(
        &self,
        document: Option<&Document>,
    ) -> anyhow::Result<Vec<WorldOptions>> {
        if self.compare.len() >= MAX_PANES {
            Err(UsageError(format!("--compare can be given at most {} times", MAX_PANES - 1)))?;
        }
        let size = consistent_size(self.size, self.rule.iter().chain(&self.compare))?;
        let edges = consistent_edges(self.edges, &self.rule)?;
        let names = std::iter::once(self.rule.as_ref()).chain(self.compare.iter().map(Some));
        let options = |name: Option<&RuleName>| {
            let rule = name.map(|name| self.tables.rule(name, document)).transpose()?;
            let edges = name.and_then(|name| name.grid).map(|grid| grid.edges).or(edges);
            let options =
                WorldOptions { rule, size, edges, density: self.density, seed: self.seed };
            validate_edges(options)?;
            Ok(options)
        };
        names.map(options).collect()
    }

    /// The rule that determines how the file at `path` is read.
    pub(super) fn rule_for_opening(&self, path: &Path) -> anyhow::Result<Option<Rule>> {
        Ok(self
            .rule
            .as_ref()
            .map(|it| self.tables.tables().rule_for_opening(it, path))
            .transpose()?)
    }

    /// The inverse of `document` if `--invert` was given.
    pub(super) fn inverse_of(
        &self,
        document: Option<&Document>,
    ) -> Result<Option<Document>, UsageError> {
        let refusal = || UsageError("--invert applies only to an image".to_owned());
        self.invert.then(|| document.and_then(Document::inverted).ok_or_else(refusal)).transpose()
    }

    /// Adds the input file's name to a read error.
    pub(super) fn with_file_name(&self, error: Error) -> anyhow::Error {
        match (&error, &self.file) {
            (Error::Read(_), Some(path)) => anyhow::Error::new(error).context(input_name(path)),
            _ => error.into(),
        }
    }

    /// The initial world of each pane.
    pub(super) fn worlds(&self, loads: InputUse) -> anyhow::Result<Vec<World>> {
        let Some(path) = &self.file else {
            return validate_comparable(
                self.pane_options(None)?.into_iter().map(World::soup_with).collect(),
            );
        };
        let document = (self.tables.tables().open(path, self.rule_for_opening(path)?))
            .and_then(
                |document| if loads == InputUse::Once { Ok(document) } else { document.detached() },
            )
            .with_context(|| input_name(path))?;
        let document = self.inverse_of(Some(&document))?.unwrap_or(document);
        let panes = self.pane_options(Some(&document))?;
        let worlds = panes.into_iter().map(|options| World::from_document(&document, options));
        let worlds: Vec<_> = worlds.collect::<Result<_, _>>().with_context(|| input_name(path))?;
        let hint = if document.is_image() && !self.invert {
            "; --invert swaps light and dark"
        } else {
            ""
        };
        for warning in worlds[0].warnings() {
            warn(format_args!("{}: {warning}{hint}", input_name(path)));
        }
        validate_comparable(worlds)
    }
}

/// Rejects edges that are invalid for the rule and size, whatever the input file holds.
fn validate_edges(options: WorldOptions) -> Result<(), UsageError> {
    let Some(edges) = options.edges else { return Ok(()) };
    let spec = World::soup_with(options).spec;
    let refusal = |cause: &dyn Display| UsageError(format!("--edges {edges}: {cause}"));
    spec.check_plane().map_err(|cause| refusal(&cause))?;
    check_edges(Spec { has_floor: false, ..spec }).map_err(|cause| refusal(&cause))
}

/// Refuses panes whose cells could not be compared.
fn validate_comparable(worlds: Vec<World>) -> anyhow::Result<Vec<World>> {
    let geometry = |world: &World| (world.spec.size, world.spec.edges.endless_axes());
    if worlds.iter().any(|world| geometry(world) != geometry(&worlds[0])) {
        Err(UsageError(
            "all panes must have the same size and be unbounded in the same directions; --edges \
             torus works with every rule"
                .to_owned(),
        ))?;
    }
    Ok(worlds)
}

pub(crate) fn input_name(path: &Path) -> String {
    if path == Path::new("-") { "standard input".to_owned() } else { path.display().to_string() }
}

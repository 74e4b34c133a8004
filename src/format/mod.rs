//! File formats. Reading detects the format from the content, and writing from the extension.
//!
//! Each format has a module. `detect` lists those that are read, and `target` those that are
//! written.

pub(crate) mod apgcode;
mod archive;
mod atomic;
mod board;
mod budget;
mod cells;
mod clip;
mod credits;
pub(crate) mod csv;
mod detect;
mod error;
mod expanded;
mod extensions;
mod grid;
mod gzip;
mod input;
mod life_105;
mod life_106;
mod macrocell;
mod mcell;
mod npy;
mod points;
mod raster;
mod rle;
mod scatter;
mod seats;
mod setting;
mod snapshot;
mod source;
mod states;
mod suffix;
mod table_text;
mod tables;
mod target;
#[cfg(test)]
mod tests;
mod text;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(crate) use archive::{ZippedPattern, patterns_in_zip};
pub(crate) use atomic::{
    Leftover, check_writable, promote, rename, replace, replace_or, resolve, sync,
};
pub(crate) use clip::{Paste, Selection, clip_from_text};
pub(crate) use credits::Credits;
pub(crate) use error::Interpretations;
pub use error::ReadError;
pub use error::WriteError;
pub(crate) use extensions::{READABLE_EXTENSIONS, has_readable_extension, is_zip_path};
pub(crate) use snapshot::{Rows, Snapshot, stash};
pub(crate) use source::read;
pub(crate) use suffix::GridSuffix;
use table_text::TableText;
use tables::NamedInFile;
pub(crate) use tables::{RuleName, Tables};
pub use target::Format;
pub(crate) use target::Target;
pub(crate) use text::read_lines;

use crate::rule::Rule;
use crate::world::{Edges, Pattern, Quadtree, QuadtreePattern, Size, WorldReader};

/// The parsed contents of a file. The caller supplies defaults for settings that are `None`.
#[derive(Clone, Debug)]
pub(crate) struct Document {
    pub body: Body,
    pub rule: Option<Rule>,
    pub size: Option<Size>,
    pub edges: Option<Edges>,
    /// Whether the file lists every cell of a grid, whose size is then that of a finite world.
    pub is_board: bool,
    pub generation: u64,
    pub credits: Credits,
    pub warnings: Vec<String>,
    /// The folder that contains the file, which is searched for rule tables.
    folder: Option<PathBuf>,
    /// The rule tables that are embedded in the file, or are in the same archive.
    tables: Vec<TableText>,
    /// The rule name in the file, until [`Tables::complete`] resolves it. Before that, `rule` may
    /// be `None`, or may yet be overridden by an embedded table.
    named_rule: Option<NamedInFile>,
    /// The other reading of an image.
    inverted_image: Option<raster::InvertedImage>,
}

#[derive(Clone, Debug)]
pub(crate) enum Body {
    Pattern(Arc<Pattern>),
    Snapshot(Snapshot),
    /// A pattern whose bounding box is larger than any finite world.
    Wide(Arc<Quadtree>),
}

impl Document {
    /// Whether this is a pattern that names no size or grid, and so is meant for the plane.
    pub(crate) fn is_unbounded_pattern(&self) -> bool {
        (matches!(&self.body, Body::Pattern(pattern) if !pattern.source.has_floor())
            || matches!(self.body, Body::Wide(_)))
            && self.size.is_none()
            && self.edges.is_none()
    }

    /// The warnings to show when this is opened in a world with `edges`.
    pub(crate) fn warnings_with(&self, edges: Edges) -> impl Iterator<Item = &str> {
        let rule = self.rule.filter(|_| matches!(self.body, Body::Pattern(_)));
        let about_golly = rule.and_then(|rule| setting::b0_warning(rule, edges, self.generation));
        self.warnings.iter().map(String::as_str).chain(about_golly)
    }

    /// Applies the one thing that a file's name decides: a `.cells` file is a pattern, although it
    /// looks like a board if it has no comments.
    fn named(mut self, path: &Path) -> Self {
        self.is_board &= extensions::extension_of(path).is_none_or(|it| it != "cells");
        self
    }

    /// Copies any data that is still read from the file, which may then be changed or removed.
    pub(crate) fn detached(mut self) -> Result<Self, ReadError> {
        if let Body::Snapshot(snapshot) = &mut self.body {
            *snapshot = snapshot.detached()?;
        }
        Ok(self)
    }
}

impl Body {
    /// The size of a world for these cells, if the file gives none.
    fn natural_world(&self) -> Size {
        match self {
            Self::Pattern(pattern) => pattern.natural_world(),
            Self::Snapshot(snapshot) => snapshot.spec.size,
            Self::Wide(_) => Size::square(Size::MAX_SIDE),
        }
    }

    /// Fails if any cell is in a state that `rule` lacks.
    pub(crate) fn check_states(&self, rule: Rule) -> Result<(), ReadError> {
        let state = match self {
            Self::Pattern(pattern) => pattern.source.highest_state().into(),
            Self::Wide(tree) => tree.highest_state().into(),
            Self::Snapshot(snapshot) if snapshot.spec.rule.states() <= rule.states() => 1,
            Self::Snapshot(snapshot) => snapshot.highest_state()?,
        };
        if state < rule.states() {
            return Ok(());
        }
        Err(ReadError::LackingState { state, rule: rule.to_string(), last: rule.states() - 1 })
    }
}

impl From<Pattern> for Body {
    fn from(pattern: Pattern) -> Self {
        Self::Pattern(pattern.into())
    }
}

impl From<Quadtree> for Body {
    fn from(tree: Quadtree) -> Self {
        QuadtreePattern::of(tree.into()).map_or_else(Self::Wide, Self::from)
    }
}

impl From<Pattern> for Document {
    fn from(pattern: Pattern) -> Self {
        Body::Pattern(pattern.into()).into()
    }
}

impl From<Body> for Document {
    fn from(body: Body) -> Self {
        Self {
            body,
            rule: None,
            size: None,
            edges: None,
            is_board: false,
            generation: 0,
            credits: Credits::default(),
            warnings: Vec::new(),
            folder: None,
            tables: Vec::new(),
            named_rule: None,
            inverted_image: None,
        }
    }
}

/// A world that the file writers can save.
pub(crate) trait Saveable: WorldReader<Error: From<io::Error>> {
    fn credits(&self) -> Arc<Credits> {
        Arc::default()
    }
}

/// The maximum generation in a file. It is low enough that further steps cannot overflow.
pub(crate) const MAX_GENERATION: u64 = i64::MAX as u64;

//! The inputs from which worlds are created.

use std::path::PathBuf;
use std::sync::Arc;

use super::DrawingId;
use crate::format::{self, Document};
use crate::rule::{NamedRule, Rule};
use crate::sim::{self, World, WorldOptions};
use crate::world::Density;

/// A parsed file. It stays in memory so that the worlds can be restarted with other options.
#[derive(Clone, Debug)]
pub(crate) struct LoadedFile {
    pub name: String,
    pub source: FileSource,
    pub document: Arc<Document>,
}

/// Where a [`LoadedFile`] came from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum FileSource {
    Blank,
    /// A drawing that was recovered or resized.
    Drawing(DrawingId),
    Library,
    /// The single cell that a preset such as Langton's ant starts from.
    Preset,
    Clipboard,
    StandardInput,
    Path(PathBuf),
}

impl LoadedFile {
    /// The start of a named rule that needs a particular one instead of a soup.
    pub(super) fn start_for(rule: Rule) -> Option<Self> {
        let document = crate::library::start_for(rule)?.into();
        Some(Self { name: "Single cell".to_owned(), source: FileSource::Preset, document })
    }

    pub(crate) fn blank() -> Self {
        let document = format::read(&b"x = 0, y = 0\n!"[..], None).expect("that is an empty RLE");
        Self { name: "Untitled".to_owned(), source: FileSource::Blank, document: document.into() }
    }
}

/// A file to load, and the options for each pane.
#[derive(Clone, Debug)]
pub(crate) struct WorldSetup {
    /// If this is `None`, the worlds are soups.
    pub file: Option<LoadedFile>,
    pub panes: Vec<WorldOptions>,
}

impl Default for WorldSetup {
    fn default() -> Self {
        Self { file: None, panes: vec![WorldOptions::default()] }
    }
}

impl WorldSetup {
    pub(crate) fn starts(&self) -> sim::Result<Vec<World>> {
        self.panes.iter().map(|&options| start_from(self.file.as_ref(), options)).collect()
    }
}

pub(super) fn start_from(file: Option<&LoadedFile>, options: WorldOptions) -> sim::Result<World> {
    match file {
        Some(file) => World::from_document(&file.document, options),
        None => Ok(World::soup_with(options)),
    }
}

/// The soup density of a named rule that needs a specific one: a Larger than Life rule, a rule table, or
/// a rule that usually starts from one cell.
pub(crate) fn recommended_density(rule: Rule) -> Option<Density> {
    let named = NamedRule::of(rule).filter(|named| {
        named.start_state.is_some() || matches!(rule, Rule::Larger(_) | Rule::Table(_))
    });
    Density::new(named?.density)
}

/// Identifies one load of the worlds. Two sets of worlds are related only if they share the same
/// `Arc<WorldOrigin>`.
#[derive(Debug)]
pub(crate) struct WorldOrigin {
    pub file: Option<LoadedFile>,
    pub drawing: DrawingId,
}

impl WorldOrigin {
    pub(super) fn new(file: Option<LoadedFile>) -> Self {
        let drawing = match file {
            Some(LoadedFile { source: FileSource::Drawing(drawing), .. }) => drawing,
            _ => DrawingId::unique(),
        };
        Self { file, drawing }
    }

    pub(super) fn is_drawing(&self) -> bool {
        self.file.as_ref().is_some_and(|file| matches!(file.source, FileSource::Drawing(_)))
    }
}

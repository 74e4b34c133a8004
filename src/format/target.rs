//! The formats that can be written, and what each can hold.

use std::io::Write;
use std::path::{Path, PathBuf};

use super::expanded::{ExpandedWorld, Listing};
use super::{
    Leftover, Saveable, WriteError, cells, check_writable, gzip, macrocell, npy, replace_or, rle,
    seats, setting, snapshot,
};
use crate::world::Spec;

/// A file format that worlds can be saved in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// `.txt`: a seat layout of `.`, `L` and `#`.
    Seats,
    /// `.cells`: plain text, for two states.
    Cells,
    /// `.rle`: Golly's run-length encoding.
    Rle,
    /// `.rle.gz`: the same, compressed with gzip.
    GzipRle,
    /// `.mc`: Golly's macrocell format, which lists the distinct squares of a quadtree.
    Macrocell,
    /// `.mc.gz`: the same, compressed with gzip.
    GzipMacrocell,
    /// `.world`: a binary snapshot, which can hold any world.
    Snapshot,
    /// `.npy`: a NumPy array of states.
    Array,
}

impl Format {
    pub(crate) const ALL: [Self; 8] = [
        Self::Snapshot,
        Self::Rle,
        Self::GzipRle,
        Self::Macrocell,
        Self::GzipMacrocell,
        Self::Cells,
        Self::Seats,
        Self::Array,
    ];

    pub(crate) fn extension(self) -> &'static str {
        match self {
            Self::Seats => "txt",
            Self::Cells => "cells",
            Self::Rle => "rle",
            Self::GzipRle => "rle.gz",
            Self::Macrocell => "mc",
            Self::GzipMacrocell => "mc.gz",
            Self::Snapshot => "world",
            Self::Array => "npy",
        }
    }

    pub(crate) fn of(path: &Path) -> Result<Self, WriteError> {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        Self::ALL
            .into_iter()
            .find(|format| {
                name.strip_suffix(format.extension()).is_some_and(|stem| stem.ends_with('.'))
            })
            .ok_or(WriteError::UnknownExtension)
    }

    /// Describes what this format cannot store of a world with `spec`, if anything.
    fn loss(self, spec: Spec) -> Option<&'static str> {
        match self {
            _ if self.is_gollys() && spec.rule.is_seats() => Some("a seat rule"),
            _ if spec.has_floor && !matches!(self, Self::Seats | Self::Snapshot) => Some("floor"),
            Self::Cells | Self::Seats if spec.rule.states() > 2 => {
                Some(if spec.rule.colours().is_some() {
                    "more than two states"
                } else {
                    "dying states"
                })
            }
            _ => None,
        }
    }

    /// Fails if this format cannot store a world with `spec` without loss.
    pub(crate) fn check_can_hold(self, spec: Spec) -> Result<(), WriteError> {
        let Some(lost) = self.loss(spec) else { return Ok(()) };
        let able = [Self::Seats, Self::Rle, Self::Snapshot]
            .into_iter()
            .filter(|format| format.loss(spec).is_none())
            .map(|format| format!(".{}", format.extension()));
        let able = able.collect::<Vec<_>>().join(" or ");
        Err(WriteError::CannotHold { extension: self.extension(), lost, able })
    }

    /// The warning to show when a world with `spec` is saved in this format.
    pub(crate) fn warning(self, spec: Spec, generation: u64) -> Option<&'static str> {
        match self {
            _ if self.is_gollys() => setting::larger_than_life_warning(spec)
                .or_else(|| setting::b0_warning(spec.rule, spec.edges, generation)),
            Self::Seats if !spec.rule.is_seats() => {
                Some("a .txt file does not store the rule, and opens as a seat layout")
            }
            _ => None,
        }
    }

    /// Whether this is one of the formats that Golly saves.
    fn is_gollys(self) -> bool {
        matches!(self, Self::Rle | Self::GzipRle | Self::Macrocell | Self::GzipMacrocell)
    }

    pub(crate) fn is_text(self) -> bool {
        matches!(self, Self::Seats | Self::Cells | Self::Rle | Self::Macrocell)
    }

    pub(crate) fn write<W: Saveable>(
        self,
        world: &mut W,
        out: &mut dyn Write,
    ) -> Result<(), W::Error> {
        let holds_quadtree = matches!(self, Self::Macrocell | Self::GzipMacrocell | Self::Snapshot);
        let listing = if matches!(self, Self::Rle | Self::GzipRle) {
            Listing::LiveCells
        } else {
            Listing::AllCells
        };
        match world.quadtree().filter(|_| !holds_quadtree) {
            Some(tree) => self.write_directly(
                &mut ExpandedWorld::new(world, tree, self.extension(), listing)?,
                out,
            ),
            None => self.write_directly(world, out),
        }
    }

    fn write_directly<W: Saveable>(
        self,
        world: &mut W,
        out: &mut dyn Write,
    ) -> Result<(), W::Error> {
        match self {
            Self::Macrocell => macrocell::write(world, out),
            Self::GzipMacrocell => gzip::write(out, |out| macrocell::write(world, out)),
            Self::Seats => seats::write(world, out),
            Self::Cells => cells::write(world, out),
            Self::Rle => rle::write(world, out),
            Self::GzipRle => gzip::write(out, |out| rle::write(world, out)),
            Self::Snapshot => snapshot::write(world, out),
            Self::Array => npy::write(world, out),
        }
    }
}

/// An output path and format, which are validated before the world is computed.
#[derive(Clone, Debug)]
pub(crate) struct Target {
    path: PathBuf,
    format: Format,
}

impl Target {
    pub(crate) fn new(path: &Path, format: Format, spec: Spec) -> Result<Self, WriteError> {
        format.check_can_hold(spec)?;
        check_writable(path)?;
        Ok(Self { path: path.to_owned(), format })
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// Saves atomically. The format is checked again, because the world may have changed.
    pub(crate) fn save<W: Saveable>(
        &self,
        world: &mut W,
        leftover: Leftover,
    ) -> Result<(), W::Error> {
        self.format.check_can_hold(world.spec()).map_err(std::io::Error::other)?;
        replace_or(leftover, &self.path, |out| self.format.write(world, out))
    }
}

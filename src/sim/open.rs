//! The public ways to create a world: from a seed, a file or a stream.

use std::io::Read;
use std::path::Path;

use super::{Error, Result, World, WorldOptions};
use crate::format::{self, Tables};
use crate::rule::Rule;
use crate::world::{Density, Size};

impl World {
    /// A random world on a torus, in which each cell is alive with probability `density`. Under a
    /// seat rule the world is bounded, and `density` is the probability of a seat.
    ///
    /// The same arguments give the same cells on every engine and in every release.
    ///
    /// # Errors
    ///
    /// Fails unless `density` is from 0 to 1, and each side is from 1 to [`Size::MAX_SIDE`].
    pub fn soup(rule: Rule, size: Size, density: f64, seed: u64) -> Result<Self> {
        let (density, seed) = (Some(Density::try_from(density)?), Some(seed));
        let options = WorldOptions { density, seed, ..WorldOptions::default() };
        Ok(Self::soup_with(options.with_rule(rule).with_size(size.validated()?)))
    }

    /// Opens a pattern, a board, a seat layout, an image, a `.npy` array or a `.world` snapshot, which
    /// may be gzipped or in a zip archive. The format is detected from the contents. A path such as
    /// `all.zip/glider.rle` selects one file of an archive.
    ///
    /// A rule table may be in the file or its archive, beside it, built in, in a parent folder, or
    /// in a `Rules` folder within one of those folders.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::open_with(path, WorldOptions::default())
    }

    /// As [`Self::open`], with settings that override the file's.
    pub fn open_with(path: impl AsRef<Path>, options: WorldOptions) -> Result<Self> {
        let document = Tables::default().open(path.as_ref(), options.rule)?;
        Self::from_document(&document.detached()?, options)
    }

    /// As [`Self::open_with`], from a stream. This also accepts an apgcode.
    ///
    /// ```
    /// use cellscope::{Edges, World, WorldOptions};
    ///
    /// let glider = World::read("x = 3, y = 3\nbo$2bo$3o!".as_bytes(), WorldOptions::default())?;
    /// assert_eq!(glider.edges(), Edges::Plane);
    /// # Ok::<(), cellscope::Error>(())
    /// ```
    pub fn read(input: impl Read, options: WorldOptions) -> Result<Self> {
        Self::from_document(&format::read(input, options.rule)?, options)
    }
}

impl TryFrom<f64> for Density {
    type Error = Error;

    fn try_from(fraction: f64) -> Result<Self> {
        let message = || format!("the density must be from 0 to 1, not {fraction}");
        Self::new(fraction).ok_or_else(|| Error::InvalidArgument(message()))
    }
}

impl Size {
    /// Fails if no world can have this size.
    pub(super) fn validated(self) -> Result<Self> {
        Self::checked(self.width.into(), self.height.into())
            .map_err(|error| Error::InvalidArgument(error.to_string()))
    }
}

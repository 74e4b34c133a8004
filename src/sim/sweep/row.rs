//! How one world of a sweep ended.

use crate::rule::Rule;
use crate::sim::Stable;
use crate::world::{Density, Size, Soup, Spec};

/// The result of one world in a [`Sweep`](super::Sweep).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SweepRow {
    /// On the plane, the size here is that of the bounding box of the final cells.
    pub(crate) spec: Spec,
    pub(crate) soup: Soup,
    /// The size of the soup.
    pub soup_size: Size,
    /// The generation at which the world ended: the first of its cycle, or the sweep's limit.
    pub generation: u64,
    /// The number of cells that are not dead in that generation.
    pub population: u64,
    /// The number of cells whose state differs from the generation before. It is 0 in generation 0.
    pub changed: u64,
    /// The world's cycle, if the sweep searched for one and found it.
    pub stable: Option<Stable>,
}

impl SweepRow {
    /// The world's rule.
    pub fn rule(&self) -> Rule {
        self.spec.rule
    }

    /// The soup's density.
    pub fn density(&self) -> Density {
        self.soup.density
    }

    /// The soup's seed.
    pub fn seed(&self) -> u64 {
        self.soup.seed
    }
}

/// A number that can be read from a row, to average or to draw. Fractions are of the soup's area.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Quantity {
    /// The fraction of cells that are not dead.
    Density,
    /// The fraction of cells that changed in the last generation.
    Activity,
    /// The generation on which the world ended. With no repeat seen, that is the search's limit.
    Lifespan,
    /// 0 for a world that has stopped changing and 1 for any other, so its mean is a fraction.
    Restless,
}

impl Quantity {
    pub(crate) fn of(self, row: &SweepRow) -> f64 {
        let fraction = |cells: u64| cells as f64 / row.soup_size.area() as f64;
        match self {
            Self::Density => fraction(row.population),
            Self::Activity => fraction(row.changed),
            Self::Lifespan => row.generation as f64,
            Self::Restless => row.stable.map_or(row.changed > 0, |it| it.period > 1).into(),
        }
    }

    /// The axis label.
    pub(crate) fn title(self) -> &'static str {
        match self {
            Self::Density => "final density",
            Self::Activity => "fraction of cells changing",
            Self::Lifespan => "lifespan in generations",
            Self::Restless => "fraction of worlds still changing",
        }
    }
}

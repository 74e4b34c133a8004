//! How one world of a sweep ended.

use crate::sim::Stable;
use crate::world::{Size, Soup, Spec};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Row {
    /// On the plane, the size here is the extent that the world ended with.
    pub spec: Spec,
    pub soup: Soup,
    pub soup_size: Size,
    pub generation: u64,
    /// The cells that are not dead.
    pub population: u64,
    /// The cells whose state differs from the generation before. Generation 0 has none.
    pub changed: u64,
    /// This is absent if no repeat was sought or seen.
    pub stable: Option<Stable>,
}

/// A number that can be read from a row, to average or to draw. Shares are of the soup's area.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Quantity {
    /// The share of cells that are not dead.
    Density,
    /// The share of cells that changed in the last generation.
    Activity,
    /// The generation on which the world ended. With no repeat seen, that is the search's limit.
    Lifespan,
    /// This is 0 for a world that came to rest and 1 for any other, so its mean is a share.
    Restless,
}

impl Quantity {
    pub fn of(self, row: &Row) -> f64 {
        let share = |cells: u64| cells as f64 / row.soup_size.area() as f64;
        match self {
            Self::Density => share(row.population),
            Self::Activity => share(row.changed),
            Self::Lifespan => row.generation as f64,
            Self::Restless => row.stable.map_or(row.changed > 0, |it| it.period > 1).into(),
        }
    }

    /// The words for an axis.
    pub fn title(self) -> &'static str {
        match self {
            Self::Density => "final density",
            Self::Activity => "share of cells changing",
            Self::Lifespan => "lifespan in generations",
            Self::Restless => "share of worlds not at rest",
        }
    }
}

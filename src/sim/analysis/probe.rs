//! What one cell sees, and what will become of it.

use crate::rule::{Direction, Neighbours, Rule};
use crate::sim::{Result, Simulation};
use crate::world::{Area, Cell, Clip, Edges, Offset, Size, Spec};

/// Lines of sight are followed this far, and then further until they end.
const REACHES: [u32; 3] = [16, 256, 2048];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Probe {
    pub cell: Cell,
    pub is_seat: bool,
    pub state: u8,
    pub rule: Rule,
    /// Floor has none.
    pub sightings: Vec<Sighting>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sighting {
    pub direction: Direction,
    /// Steps to the neighbour, or to where the line ends.
    pub distance: u64,
    pub finds: Finding,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Finding {
    Alive,
    /// A neighbour that does not count.
    NotAlive,
    /// The line leaves a bounded world.
    Nothing,
    /// The line goes on further than it was followed.
    Unknown,
}

impl Simulation {
    pub fn probe(&mut self, cell: Cell) -> Result<Probe> {
        let spec = self.spec();
        let reaches = if spec.looks_across_floor() { &REACHES[..] } else { &[1] };
        let mut probe =
            Probe { cell, is_seat: true, state: 0, rule: spec.rule, sightings: Vec::new() };
        for &reach in reaches {
            let around = Surroundings::read(self, cell, reach)?;
            let centre = around.find(cell.into()).expect("the area is centred on the cell");
            (probe.is_seat, probe.state) = (around.clip.is_seat(centre), around.clip.state(centre));
            let directions =
                spec.rule.neighbourhood().directions().iter().filter(|_| probe.is_seat);
            probe.sightings = directions.map(|&direction| around.look(cell, direction)).collect();
            if probe.next_state().is_some() {
                break;
            }
        }
        Ok(probe)
    }
}

struct Surroundings {
    spec: Spec,
    area: Area,
    clip: Clip,
}

impl Surroundings {
    fn read(simulation: &mut Simulation, cell: Cell, reach: u32) -> Result<Self> {
        let spec = simulation.spec();
        let most = |side: u32| if spec.edges.repeats() { side } else { 2 * side + 1 };
        let side = |world: u32| (2 * reach + 1).min(most(world));
        let size = Size::new(side(spec.size.width), side(spec.size.height));
        let area = Area::centred_on(cell.into(), size);
        Ok(Self { spec, area, clip: simulation.clip_of_extent(area)? })
    }

    /// Where a place of the world is in the clip.
    fn find(&self, place: Offset) -> Option<Cell> {
        let within = Offset { x: place.x - self.area.corner.x, y: place.y - self.area.corner.y };
        let wrapped = match self.spec.edges {
            Edges::Torus => Edges::Torus.around(self.spec.size).resolve(within)?.into(),
            _ => within,
        };
        Edges::Bounded.around(self.area.size).resolve(wrapped)
    }

    fn look(&self, from: Cell, direction: Direction) -> Sighting {
        let (mut place, mut distance) = (Offset::from(from), 0);
        let finds = loop {
            place = Offset { x: place.x + direction.x(), y: place.y + direction.y() };
            distance += 1;
            match self.find(place) {
                _ if self.spec.topology().resolve(place).is_none() => {
                    break if self.spec.is_on_plane() {
                        Finding::NotAlive
                    } else {
                        Finding::Nothing
                    };
                }
                None => break Finding::Unknown,
                Some(at) if self.spec.looks_across_floor() && !self.clip.is_seat(at) => {}
                Some(at) if self.clip.state(at) == 1 => break Finding::Alive,
                Some(_) => break Finding::NotAlive,
            }
        };
        Sighting { direction, distance, finds }
    }
}

impl Probe {
    /// Lines of sight are followed no further.
    pub const LONGEST_SIGHT: u32 = REACHES[2];

    pub fn neighbours(&self) -> Neighbours {
        let live = self.sightings.iter().filter(|look| look.finds == Finding::Alive);
        live.map(|look| look.direction).collect()
    }

    /// `None` if that depends on a line of sight that is too long to follow.
    pub fn next_state(&self) -> Option<u8> {
        let is_known = self.sightings.iter().all(|look| look.finds != Finding::Unknown);
        is_known.then(|| {
            if self.is_seat {
                self.rule.table().successor(self.state, self.neighbours())
            } else {
                0
            }
        })
    }
}

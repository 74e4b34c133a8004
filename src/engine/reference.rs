//! The plain engine that all others are checked against. It visits one cell at a time.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use super::{Engine, EngineError, Result, Slot, Tally};
use crate::device::Bytes;
use crate::rule::{Neighbourhood, Rule};
use crate::world::{Bitmap, Blocks, Cell, Edges, Layer, Offset, Region, Soup, Spec};

/// A world's cells, asked for one by one.
pub trait Lattice {
    fn is_alive(&mut self, cell: Cell) -> bool;
    fn is_seat(&mut self, cell: Cell) -> bool;
}

/// What `cell` will be in the next generation. This is the definition of every rule.
pub fn next_state(spec: &Spec, world: &mut impl Lattice, cell: Cell) -> bool {
    if !world.is_seat(cell) {
        return false;
    }
    let neighbourhood = spec.rule.neighbourhood();
    let mut live_neighbours = 0;
    for &direction in directions(neighbourhood) {
        let mut neighbour = step(spec, cell, direction);
        // On a torus this ends at the latest when the line comes back to its own seat.
        while neighbourhood == Neighbourhood::Sight
            && let Some(floor) = neighbour.filter(|&seen| !world.is_seat(seen))
        {
            neighbour = step(spec, floor, direction);
        }
        live_neighbours += u32::from(neighbour.is_some_and(|seen| world.is_alive(seen)));
    }
    spec.rule.next_state(world.is_alive(cell), live_neighbours)
}

fn directions(neighbourhood: Neighbourhood) -> &'static [Offset] {
    const N: Offset = Offset { x: 0, y: -1 };
    const NE: Offset = Offset { x: 1, y: -1 };
    const E: Offset = Offset { x: 1, y: 0 };
    const SE: Offset = Offset { x: 1, y: 1 };
    const S: Offset = Offset { x: 0, y: 1 };
    const SW: Offset = Offset { x: -1, y: 1 };
    const W: Offset = Offset { x: -1, y: 0 };
    const NW: Offset = Offset { x: -1, y: -1 };
    match neighbourhood {
        Neighbourhood::Moore | Neighbourhood::Sight => &[N, NE, E, SE, S, SW, W, NW],
        Neighbourhood::Hexagonal => &[N, E, SE, S, W, NW],
        Neighbourhood::VonNeumann => &[N, E, S, W],
    }
}

#[inline]
fn step(spec: &Spec, from: Cell, direction: Offset) -> Option<Cell> {
    let place = Offset { x: i64::from(from.x) + direction.x, y: i64::from(from.y) + direction.y };
    spec.edges.resolve(place, spec.size)
}

struct Layers {
    cells: Bitmap,
    seats: Option<Bitmap>,
}

impl Lattice for Layers {
    fn is_alive(&mut self, cell: Cell) -> bool {
        self.cells.get(cell)
    }

    fn is_seat(&mut self, cell: Cell) -> bool {
        self.seats.as_ref().is_none_or(|seats| seats.get(cell))
    }
}

pub struct Reference {
    spec: Spec,
    now: Layers,
    next: Bitmap,
    /// How much of `next` is done.
    finished_rows: u32,
    saved: HashMap<Slot, Bitmap>,
}

impl Reference {
    const SLICE: Duration = Duration::from_millis(10);

    pub fn footprint(spec: Spec, saved_copies: u32) -> Bytes {
        Bytes(
            Bitmap::bytes_for(spec.size) * u64::from(2 + u32::from(spec.has_floor) + saved_copies),
        )
    }

    pub fn new(spec: Spec) -> Result<Self> {
        let blank = || Bitmap::try_new(spec.size).ok_or(EngineError::OutOfMemory);
        let now = Layers { cells: blank()?, seats: spec.has_floor.then(blank).transpose()? };
        Ok(Self { spec, now, next: blank()?, finished_rows: 0, saved: HashMap::new() })
    }

    fn layer_mut(&mut self, layer: Layer) -> &mut Bitmap {
        self.finished_rows = 0;
        match layer {
            Layer::Cells => &mut self.now.cells,
            Layer::Seats => {
                self.now.seats.as_mut().expect("only a world with a floor is given seats")
            }
        }
    }
}

impl Engine for Reference {
    fn spec(&self) -> Spec {
        self.spec
    }

    fn set_laws(&mut self, rule: Rule, edges: Edges) {
        self.spec = Spec { rule, edges, ..self.spec };
        self.finished_rows = 0;
    }

    fn sow(&mut self, layer: Layer, soup: Soup) -> Result<()> {
        self.spec
            .size
            .strips()
            .try_for_each(|strip| self.write_rows(layer, strip.y, &soup.rows(strip)))
    }

    fn write_rows(&mut self, layer: Layer, top: u32, rows: &Bitmap) -> Result<()> {
        self.layer_mut(layer).write_rows(top, rows);
        Ok(())
    }

    fn read(&mut self, layer: Layer, region: Region) -> Result<Bitmap> {
        Ok(match (layer, &self.now.seats) {
            (Layer::Cells, _) => self.now.cells.crop(region),
            (Layer::Seats, Some(seats)) => seats.crop(region),
            (Layer::Seats, None) => Bitmap::filled(region.size),
        })
    }

    fn advance(&mut self, limit: u64) -> Result<u64> {
        let deadline = Instant::now() + Self::SLICE;
        let mut generations = 0;
        while generations < limit && Instant::now() < deadline {
            let y = self.finished_rows;
            for x in 0..self.spec.size.width {
                let cell = Cell { x, y };
                self.next.set(cell, next_state(&self.spec, &mut self.now, cell));
            }
            self.finished_rows += 1;
            if self.finished_rows == self.spec.size.height {
                std::mem::swap(&mut self.now.cells, &mut self.next);
                self.finished_rows = 0;
                generations += 1;
            }
        }
        Ok(generations)
    }

    fn pass_length(&self) -> u64 {
        1
    }

    fn population(&mut self) -> Result<u64> {
        Ok(self.now.cells.count())
    }

    fn digest(&mut self, salt: u32) -> Result<u64> {
        Ok(xxhash_rust::xxh3::xxh3_64_with_seed(
            bytemuck::cast_slice(self.now.cells.words()),
            salt.into(),
        ))
    }

    fn save(&mut self, slot: Slot) -> Result<()> {
        let mut copy = self
            .saved
            .remove(&slot)
            .or_else(|| Bitmap::try_new(self.spec.size))
            .ok_or(EngineError::OutOfMemory)?;
        copy.write_rows(0, &self.now.cells);
        self.saved.insert(slot, copy);
        Ok(())
    }

    fn restore(&mut self, slot: Slot) -> Result<()> {
        self.now.cells.write_rows(0, &self.saved[&slot]);
        self.finished_rows = 0;
        Ok(())
    }

    fn equals(&mut self, slot: Slot) -> Result<bool> {
        Ok(self.now.cells == self.saved[&slot])
    }

    fn drop_saved(&mut self) {
        self.saved.clear();
    }

    fn tally(&mut self, layer: Layer, blocks: Blocks) -> Result<Tally> {
        let mut counts = vec![0; blocks.count.area() as usize];
        for piece in blocks.pieces(self.spec.size) {
            let cells = self.read(layer, piece.cells)?;
            for y in 0..cells.size().height {
                let row = piece.start + (y >> blocks.level) * blocks.count.width;
                cells
                    .runs(y)
                    .flatten()
                    .for_each(|x| counts[(row + (x >> blocks.level)) as usize] += 1);
            }
        }
        Ok(Tally::OnCpu(counts))
    }
}

//! Finds the cells that are not dead without reading the empty space around them.

use super::Result;
use crate::engine::{Backend, Engine, Measure, Tally};
use crate::world::{Area, Blocks, Cell, Edges, Offset, Region, Size};

/// A world of no more cells is read whole, which is quicker than asking where to look.
const SMALL: u64 = 1 << 18;
/// The blocks along a world's longer side are at most about this many.
const BLOCKS_A_SIDE: u32 = 256;

/// Where an engine's cells are, roughly.
pub(super) struct Occupancy {
    /// From the top down. No two share a row, and everything outside them is dead.
    pub patches: Vec<Region>,
    /// The outermost cells lie within this distance of their patches' ends.
    block_side: u32,
}

impl Occupancy {
    pub fn of(engine: &mut dyn Engine, backend: &Backend) -> Result<Self> {
        let size = engine.spec().size;
        let longer_side = size.width.max(size.height);
        if size.area() <= SMALL {
            return Ok(Self { patches: vec![size.region()], block_side: longer_side });
        }
        // A block of a higher level could have more cells than a count holds.
        let level = (longer_side / BLOCKS_A_SIDE).next_power_of_two().ilog2().clamp(7, 15);
        let blocks = Blocks::whole(size, level);
        let counts = match engine.tally(Measure::Present, blocks)? {
            Tally::OnCpu(counts) => counts,
            Tally::OnGpu(buffer) => {
                let gpu = backend.gpu().expect("only the GPU engine counts there");
                gpu.run_plan_and_download(&[], &mut Default::default(), &buffer)?
            }
        };
        let rows = counts.chunks(blocks.count.width as usize).take(blocks.count.height as usize);
        let patches = rows.zip(0u32..).filter_map(|(counts, row)| {
            let first = counts.iter().position(|&count| count > 0)? as u32;
            let last = counts.iter().rposition(|&count| count > 0)? as u32;
            let (x, y) = (first << level, row << level);
            let (right, bottom) =
                (size.width.min((last + 1) << level), size.height.min((row + 1) << level));
            Some(Region { x, y, size: Size::new(right - x, bottom - y) })
        });
        Ok(Self { patches: patches.collect(), block_side: 1 << level })
    }

    /// The smallest region around the cells. Only the outermost blocks are read.
    pub fn bounds(&self, engine: &mut dyn Engine) -> Result<Option<Region>> {
        let Some(all) = self.patches.iter().copied().reduce(Region::union) else { return Ok(None) };
        let width = self.block_side.min(all.size.width);
        let column = |x: u32| {
            let strip = Region { x, y: all.y, size: Size::new(width, all.size.height) };
            self.patches_in(strip).reduce(Region::union)
        };
        let ends = [self.patches.first().copied(), self.patches.last().copied()];
        let mut sides: Vec<_> =
            ends.into_iter().chain([all.x, all.right() - width].map(column)).flatten().collect();
        sides.dedup();
        bounds_in(engine, sides)
    }

    /// The parts of the patches that lie in `region`.
    pub fn patches_in(&self, region: Region) -> impl Iterator<Item = Region> {
        self.patches.iter().filter_map(move |patch| {
            let (x, y) = (patch.x.max(region.x), patch.y.max(region.y));
            let (right, bottom) =
                (patch.right().min(region.right()), patch.bottom().min(region.bottom()));
            (x < right && y < bottom).then(|| Region {
                x,
                y,
                size: Size::new(right - x, bottom - y),
            })
        })
    }

    /// Copies the cells into an empty engine, `shift` further on. Any that miss it are dropped.
    pub fn copy(&self, from: &mut dyn Engine, to: &mut dyn Engine, shift: Offset) -> Result<()> {
        let window = Area { corner: -shift, size: to.spec().size };
        for piece in window.pieces(from.spec().size, Edges::Bounded) {
            for part in self.patches_in(piece.in_world).flat_map(strips_of) {
                let Offset { x, y } = shift + part.corner().into();
                for &layer in from.spec().state_layers() {
                    let cells = from.read(layer, part)?;
                    to.write_patch(layer, Cell { x: x as u32, y: y as u32 }, &cells)?;
                }
            }
        }
        Ok(())
    }
}

/// A region in runs of rows, each a few megabytes when packed.
pub(super) fn strips_of(region: Region) -> impl Iterator<Item = Region> {
    region.size.strips().map(move |strip| Region { x: region.x, y: region.y + strip.y, ..strip })
}

/// The smallest region around the cells of `regions` that are not dead.
pub(super) fn bounds_in(
    engine: &mut dyn Engine,
    regions: impl IntoIterator<Item = Region>,
) -> Result<Option<Region>> {
    let mut bounds = None;
    for part in regions.into_iter().flat_map(strips_of) {
        for &layer in engine.spec().state_layers() {
            let found = engine.read(layer, part)?.bounds();
            let found = found.map(|it| Region { x: part.x + it.x, y: part.y + it.y, ..it });
            bounds = found.into_iter().chain(bounds).reduce(Region::union);
        }
    }
    Ok(bounds)
}

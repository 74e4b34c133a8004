//! Chooses the size of tiles, and whether they need halos.

use num_integer::Integer;

use super::Cpu;
use super::extent::TileExtent;
use super::plane::GROUP;
use crate::world::{Axis, Boundary, Size, Spec, Topology};

pub(crate) const MAX_PASS_LENGTH: u32 = 64;

/// The number of generations in a pass. Longer passes transpose less often but need wider halos, so
/// they are used only for large worlds under cheap rules.
pub(crate) fn pass_length(cpu: &Cpu, spec: Spec) -> u32 {
    let is_large = spec.size.width.min(spec.size.height) >= cpu.long_pass_side;
    let is_cheap = spec.rule.states() == 2 && spec.rule.is_totalistic();
    if is_large && is_cheap { MAX_PASS_LENGTH } else { MAX_PASS_LENGTH / 2 }
}

/// The extent of a tile along one axis, in cells.
#[derive(Clone, Copy, Debug)]
struct TileSide {
    /// Includes the halo at both ends.
    length: u32,
    halo: u32,
}

impl TileSide {
    /// Lists the lengths that are multiples of `unit`, from the shortest that keeps any cells to
    /// the shortest that covers the `axis`, but otherwise at most `max_length`.
    fn with_halo(axis: Axis, unit: u32, halo: u32, max_length: u32) -> impl Iterator<Item = Self> {
        let shortest = (2 * halo + 16).next_multiple_of(unit);
        let longest = (axis.length + 2 * halo).next_multiple_of(unit).min(max_length).max(shortest);
        (shortest..=longest).step_by(unit as usize).map(move |length| Self { length, halo })
    }

    /// A tile needs no halo if it reaches both dead edges, or holds a whole number of copies of a
    /// wrapping axis.
    fn without_halo(axis: Axis, unit: u32, max_length: u32) -> Option<Self> {
        let length = match axis.boundary {
            Boundary::Dead => axis.length.next_multiple_of(unit),
            Boundary::Wrap => u64::from(axis.length).lcm(&unit.into()).try_into().ok()?,
            Boundary::Twisted => return None,
        };
        (length <= max_length).then_some(Self { length, halo: 0 })
    }

    fn kept(self) -> u32 {
        self.length - 2 * self.halo
    }
}

/// How a world is divided into tiles for passes of one length.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tiling {
    pub generations: u32,
    pub extent: TileExtent,
    /// The width of the halo on each side.
    pub halo_words: usize,
    /// The height of the halo above and below.
    pub halo_rows: u32,
    /// The number of rows that a tile writes back.
    pub kept_rows: u32,
}

impl Tiling {
    const MAX_SIZE: Size = Size::new(16384, 32768);
    /// How much larger than other tiles one that holds the whole world may be.
    const WHOLE_WORLD_FACTOR: usize = 4;

    pub(crate) fn kept_words(self) -> usize {
        self.extent.words - 2 * self.halo_words
    }

    /// The number of tiles in a band.
    pub(crate) fn pieces(self, world: Size) -> usize {
        (world.width.div_ceil(32) as usize).div_ceil(self.kept_words())
    }

    /// Whether there is one tile with no halo. It can run any number of generations.
    pub(crate) fn is_whole_world(self) -> bool {
        self.halo_words == 0 && self.halo_rows == 0
    }

    /// The number of words in each of a tile's rows that must be read from the world, if it writes
    /// `kept` of them back. The others cannot affect the result.
    pub(crate) fn loaded_words(self, kept: usize) -> usize {
        if self.extent.wraps_across {
            self.extent.words
        } else {
            self.extent.words.min(kept + (2 * self.halo_words).max(1))
        }
    }

    /// Returns the tiling whose estimated time for a pass of `generations` is the lowest.
    pub(crate) fn choose(cpu: &Cpu, spec: Spec, generations: u32) -> Self {
        let (Topology { across, down, .. }, halo) = (spec.topology(), spec.halo(generations));
        let sides = |axis: Axis, unit: usize, halo: u32, max_length: u32| -> Vec<TileSide> {
            let unit = 32 * unit as u32;
            let closed = TileSide::without_halo(axis, unit, max_length);
            TileSide::with_halo(axis, unit, halo, max_length)
                .chain(closed.filter(|_| !spec.edges.is_twisted()))
                .collect()
        };
        let lanes = cpu.level.lanes();
        let widths = sides(across, lanes, halo.next_multiple_of(32), Self::MAX_SIZE.width);
        let heights = sides(down, GROUP, halo, Self::MAX_SIZE.height);
        let tiling = |width: TileSide, height: TileSide| {
            let (columns, depth) =
                (width.length as usize / 32 / lanes, height.length as usize / 32);
            let max_slab_columns = (cpu.plane_bytes / (4 * lanes * depth)).clamp(1, columns);
            let slab_columns = (1..=max_slab_columns).rfind(|&count| columns % count == 0);
            Self {
                generations,
                extent: TileExtent {
                    words: columns * lanes,
                    depth,
                    slab_words: slab_columns.expect("one divides every number") * lanes,
                    wraps_across: width.halo == 0 && across.boundary == Boundary::Wrap,
                    wraps_down: height.halo == 0 && down.boundary == Boundary::Wrap,
                },
                halo_words: width.halo as usize / 32,
                halo_rows: height.halo,
                kept_rows: down.length.div_ceil(down.length.div_ceil(height.kept())),
            }
        };
        let fits = |width: TileSide, height: TileSide| {
            let factor = if width.halo + height.halo == 0 { Self::WHOLE_WORLD_FACTOR } else { 1 };
            let bytes = width.length as usize / 8 * height.length as usize * spec.layers().len();
            bytes <= factor * cpu.tile_bytes
        };
        let threads = cpu.workers.threads_for(spec.size.area() * u64::from(generations));
        let pairs =
            widths.iter().flat_map(|&width| heights.iter().map(move |&height| (width, height)));
        pairs
            .filter(|&(width, height)| fits(width, height))
            .map(|(width, height)| tiling(width, height))
            .min_by_key(|tiling| tiling.cost(spec, lanes, threads))
            .unwrap_or_else(|| tiling(widths[0], heights[0]))
    }

    /// Estimates the time of a pass, in units of one generation of 32 words.
    fn cost(self, spec: Spec, lanes: usize, threads: usize) -> usize {
        /// The overhead of starting on a plane, in vectors.
        const PLANE_START: usize = 6;
        /// The fixed overhead of loading and storing a row, in word updates.
        const ROW_START: usize = 250;
        /// The cost of reading a word that lies beyond an edge, in word updates.
        const EDGE_WORD: usize = 15;

        let TileExtent { words, depth, slab_words, .. } = self.extent;
        let tiles = spec.size.height.div_ceil(self.kept_rows) as usize * self.pieces(spec.size);
        let generation = words * (depth + 1) + words / slab_words * PLANE_START * lanes;
        let is_cached = self.extent.is_cached(spec.layers().len());
        let kept = self.kept_words().min(spec.size.width.div_ceil(32) as usize);
        let row = words * if is_cached { 2 } else { 4 }
            + ROW_START
            + EDGE_WORD * (self.loaded_words(kept) - kept);
        let tile = generation * self.generations as usize + row * depth;
        // Threads differ in speed, so the others wait for part of the last tile.
        let waiting = if threads.min(tiles) > 1 { tile / 4 } else { 0 };
        tiles.div_ceil(threads) * tile + waiting
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::device::Urgency;
    use crate::engine::SimdLevel;
    use crate::rule::Rule;
    use crate::world::Edges;

    #[test]
    fn a_world_has_no_halos_if_one_tile_can_hold_it() {
        for level in SimdLevel::available() {
            let cpu = Cpu::new(level, Some(1), Urgency::Batch);
            let is_whole = |side, edges| {
                let spec =
                    Spec { rule: Rule::LIFE, size: Size::square(side), edges, has_floor: false };
                Tiling::choose(&cpu, spec, pass_length(&cpu, spec)).is_whole_world()
            };
            assert!(is_whole(1024, Edges::Torus) && is_whole(4096, Edges::Torus), "{level}");
            assert!(is_whole(4001, Edges::Bounded), "{level}");
            assert!(!is_whole(4001, Edges::Torus) && !is_whole(16384, Edges::Torus), "{level}");
            assert!(!is_whole(1024, Edges::Sphere), "{level}");
        }
    }
}

//! Chooses the size of the tiles: large enough that little goes on halos, small enough for the cache.

use super::Cpu;
use super::plane;
use super::tile::Extent;
use crate::world::{Size, Spec};

/// The generations in a pass. A longer one transposes less often, but has wider halos, which a small
/// world or laborious logic cannot repay.
pub fn pass_length(cpu: &Cpu, spec: Spec) -> u32 {
    let is_large = spec.size.width.min(spec.size.height) >= cpu.long_pass_side;
    if is_large && !is_laborious(spec) { 64 } else { 32 }
}

fn is_laborious(spec: Spec) -> bool {
    spec.rule.states() > 2 || !spec.rule.is_totalistic()
}

#[derive(Clone, Copy, Debug)]
pub struct Tiling {
    pub generations: u32,
    /// Halo included.
    pub extent: Extent,
    pub kept_rows: u32,
}

impl Tiling {
    /// Widths are tried up to this many words.
    const WIDEST: usize = 320;
    /// Starting down a column costs about as much as this many rows of it.
    const COLUMN_START: f64 = 1.2;
    /// Fetching and storing a row costs about this many words of a generation, whatever its width.
    const ROW_START: f64 = 250.0;

    pub fn kept_words(self) -> usize {
        self.extent.words - 2 * self.halo_words()
    }

    /// On either side.
    pub fn halo_words(self) -> usize {
        self.generations.div_ceil(32) as usize
    }

    /// The tiles side by side in a band.
    pub fn pieces(self, world: Size) -> usize {
        (world.width.div_ceil(32) as usize).div_ceil(self.kept_words())
    }

    pub fn choose(cpu: &Cpu, spec: Spec, generations: u32) -> Self {
        let (lanes, height) = (cpu.level.lanes(), spec.size.height);
        let threads = cpu.team.threads_for(spec.size.area() * u64::from(generations)) as u32;
        let halo = spec.halo(generations);
        let depths = || plane::depths((2 * halo as usize + 16).div_ceil(32));
        let shallowest = depths().next().expect("there is no end to them");
        // Where a cell takes much logic, there is time to fetch it from a cache further out.
        let affordable = cpu.tile_bytes * if is_laborious(spec) { 4 } else { 1 }
            / (32 * 4)
            / spec.layers().len();

        let narrowest = (2 * halo.div_ceil(32) as usize + 1).next_multiple_of(lanes);
        let widths = (narrowest..=Self::WIDEST)
            .step_by(lanes)
            .take_while(|&words| words == narrowest || words * shallowest <= affordable);
        let candidates = widths.flat_map(|words| {
            let deepest = (affordable / words).clamp(shallowest, 72);
            depths().take_while(move |&depth| depth <= deepest).map(move |depth| {
                let bands = height.div_ceil(32 * depth as u32 - 2 * halo);
                Self {
                    generations,
                    extent: Extent { words, depth },
                    kept_rows: height.div_ceil(bands),
                }
            })
        });
        let cost = |tiling: &Self| {
            let tiles = height.div_ceil(tiling.kept_rows) as usize * tiling.pieces(spec.size);
            let tiles_a_thread = tiles.div_ceil(threads as usize);
            let (words, depth) = (tiling.extent.words as f64, tiling.extent.depth as f64);
            let stepping = words * (depth + Self::COLUMN_START) * f64::from(generations);
            tiles_a_thread as f64 * (stepping + (2.0 * words + Self::ROW_START) * depth)
        };
        let costed = candidates.map(|tiling| (cost(&tiling), tiling));
        costed
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .expect("the smallest tile is always a candidate")
            .1
    }
}

//! Chooses the size of the tiles: large enough that little goes on halos, small enough for the cache.

use super::Cpu;
use super::plane;
use super::tile::Extent;
use crate::world::Spec;

/// The cells on either side of a tile, which are one word.
pub const HALO: u32 = 32;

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
        self.extent.words - 2
    }

    pub fn choose(cpu: &Cpu, spec: Spec, generations: u32) -> Self {
        let (lanes, height) = (cpu.level.lanes(), spec.size.height);
        let world_words = spec.size.width.div_ceil(32) as usize;
        let threads = cpu.team.threads_for(spec.size.area() * u64::from(generations)) as u32;
        let halo = spec.halo(generations);
        let depths = || plane::depths((2 * halo as usize + 16).div_ceil(32));
        let shallowest = depths().next().expect("there is no end to them");
        // Where a cell takes much logic, there is time to fetch it from a cache further out.
        let is_laborious = spec.rule.states() > 2 || !spec.rule.is_totalistic();
        let affordable =
            cpu.tile_bytes * if is_laborious { 4 } else { 1 } / (32 * 4) / spec.layers().len();

        let widths = (lanes..=Self::WIDEST)
            .step_by(lanes)
            .take_while(|&words| words == lanes || words * shallowest <= affordable);
        let candidates = widths.flat_map(|words| {
            let deepest = (affordable / words).clamp(shallowest, 64);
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
            let tiles_a_thread = height.div_ceil(tiling.kept_rows).div_ceil(threads) as usize
                * world_words.div_ceil(tiling.kept_words());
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

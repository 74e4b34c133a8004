//! Chooses the size of the tiles: large enough that little goes on halos, small enough for the cache.

use super::Cpu;
use super::plane::UNROLLED_ROWS;
use crate::world::Spec;

/// The halo is one 32-cell word wide.
pub const MOST_GENERATIONS: u32 = 32;

#[derive(Clone, Copy, Debug)]
pub struct Tiling {
    pub generations: u32,
    /// A tile's width in 32-cell words, halo included: a whole number of vectors.
    pub words: usize,
    /// A tile is 32 times this many rows high, halo included.
    pub depth: usize,
    pub kept_words: usize,
    pub kept_rows: u32,
}

impl Tiling {
    /// Widths are tried up to this many words.
    const WIDEST: usize = 320;
    /// Starting down a column costs about as much as this many rows of it.
    const COLUMN_START: f64 = 1.2;
    /// Fetching and storing a row costs about this many words of a generation, whatever its width.
    const ROW_START: f64 = 250.0;

    pub fn choose(cpu: &Cpu, spec: Spec, generations: u32) -> Self {
        let (lanes, height) = (cpu.level.lanes(), spec.size.height);
        let world_words = spec.size.width.div_ceil(32) as usize;
        let threads = cpu.team.threads_for(spec.size.area() * u64::from(generations)) as u32;
        let shallowest =
            ((2 * generations as usize + 16).div_ceil(32) - 1).next_multiple_of(UNROLLED_ROWS) + 1;
        let affordable = cpu.tile_bytes / (32 * 4) / (1 + usize::from(spec.has_floor));

        let widths = (lanes..=Self::WIDEST)
            .step_by(lanes)
            .take_while(|&words| words == lanes || words * shallowest <= affordable);
        let candidates = widths.flat_map(|words| {
            (shallowest..=(affordable / words).clamp(shallowest, 64)).step_by(UNROLLED_ROWS).map(
                move |depth| {
                    let bands = height.div_ceil(32 * depth as u32 - 2 * generations);
                    Self {
                        generations,
                        words,
                        depth,
                        kept_words: words - 2,
                        kept_rows: height.div_ceil(bands),
                    }
                },
            )
        });
        let cost = |tiling: &Self| {
            let tiles_a_thread = height.div_ceil(tiling.kept_rows).div_ceil(threads) as usize
                * world_words.div_ceil(tiling.kept_words);
            let stepping = tiling.words as f64
                * (tiling.depth as f64 + Self::COLUMN_START)
                * f64::from(generations);
            tiles_a_thread as f64
                * (stepping + (2.0 * tiling.words as f64 + Self::ROW_START) * tiling.depth as f64)
        };
        let costed = candidates.map(|tiling| (cost(&tiling), tiling));
        costed
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .expect("the smallest tile is always a candidate")
            .1
    }
}

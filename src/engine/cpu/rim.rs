//! A world's rim in main memory, and rows that extend into it.

use crate::engine::general::{Rim, RimRun, TEXEL_WORDS};
use crate::world::{Axis, Bitmap, Boundary, Spec};

/// A rim, and its cells in each layer.
pub(crate) struct RimCells {
    rim: Rim,
    words: Vec<Vec<u64>>,
}

impl RimCells {
    /// The rim for passes of up to `generations`.
    pub(crate) fn new(spec: Spec, generations: u32) -> Self {
        Self { rim: Rim::of(spec, generations), words: vec![Vec::new(); spec.state_layers().len()] }
    }

    /// Copies the cells beyond the edges from `state`.
    pub(crate) fn fill(&mut self, state: &[Bitmap]) {
        state
            .iter()
            .zip(&mut self.words)
            .for_each(|(cells, words)| fill_rim(&self.rim, cells, words));
    }

    /// `state` must be the one that the rim was filled from.
    pub(crate) fn around<'a>(&'a self, state: &'a [Bitmap]) -> InputRows<'a> {
        InputRows { state, rim: &self.rim, rim_words: &self.words }
    }
}

/// Reads rows of the current generation, including the rim beyond the edges.
#[derive(Clone, Copy)]
pub(crate) struct InputRows<'a> {
    pub state: &'a [Bitmap],
    rim: &'a Rim,
    /// The rim of each layer, as written by [`fill_rim`].
    rim_words: &'a [Vec<u64>],
}

/// Replaces `words` with the rim of the layer `cells`.
fn fill_rim(rim: &Rim, cells: &Bitmap, words: &mut Vec<u64>) {
    words.clear();
    words.resize(if rim.runs.is_empty() { 0 } else { TEXEL_WORDS / 2 * rim.texels() }, 0);
    let across = Axis { length: cells.size().width, boundary: Boundary::Dead };
    for &run in &rim.runs {
        let row = bytemuck::cast_slice(cells.row(run.start.y));
        match run.step {
            [1, 0] => write_run(run, words, |part| across.read(row, part.start.x.into())),
            [-1, 0] => write_run(run, words, |part| {
                across.read(row, i64::from(part.start.x) - 63).reverse_bits()
            }),
            _ => write_run(run, words, |part| {
                (0..part.length).map(|index| u64::from(cells.get(part.cell(index))) << index).sum()
            }),
        }
    }
}

/// Writes one run of the rim. `read` returns the cells of a piece that fits in one word; its higher
/// bits are ignored.
#[inline(always)]
fn write_run(run: RimRun, words: &mut [u64], read: impl Fn(RimRun) -> u64) {
    for part in run.split(64) {
        let cells = read(part) & !0 >> (64 - part.length);
        words[(part.first_bit / 64) as usize] |= cells << (part.first_bit % 64);
    }
}

impl InputRows<'_> {
    /// Fills `out` with a layer's row `y`, from word `first` on. Either may lie outside the world.
    pub(crate) fn row(&self, layer: usize, y: i64, first: i64, out: &mut [u32]) {
        let (cells, end) = (&self.state[layer], first + out.len() as i64);
        let has_row = (0..cells.size().height.into()).contains(&y);
        let row = if has_row { cells.row(y as u32) } else { &[] };
        let (from, to) = (0.clamp(first, end), (row.len() as i64).clamp(first, end));
        let (before, rest) = out.split_at_mut((from - first) as usize);
        let (stored, after) = rest.split_at_mut((to - from).max(0) as usize);
        [before, after].into_iter().flatten().for_each(|word| *word = 0);
        if !stored.is_empty() {
            stored.copy_from_slice(&row[from as usize..to as usize]);
        }
        if self.rim.runs.is_empty() {
            return;
        }
        let rim_words: &[u32] = bytemuck::cast_slice(&self.rim_words[layer]);
        for segment in self.rim.segments(y) {
            let Some(segment) = segment else { continue };
            let (words, ahead) = (&rim_words[segment.in_layer], segment.in_row - first);
            if let Some((out, words)) =
                out.get_mut(ahead.max(0) as usize..).zip(words.get((-ahead).max(0) as usize..))
            {
                out.iter_mut().zip(words).for_each(|(out, word)| *out |= word);
            }
        }
    }
}

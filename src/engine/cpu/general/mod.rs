//! The general route: steps any world one generation at a time, in bands of whole rows, and skips
//! the parts of a band that are asleep.

mod circuit;
mod source;
mod sums;
mod tree;

use parking_lot::Mutex;
use source::{OutputRows, words_of};
use sums::SumsKernel;

use super::aligned::AlignedBuffer;
use super::changes::list_changes;
use super::circuit::CompiledCircuit;
use super::rim::RimCells;
use super::{Cpu, SimdLevel};
use crate::engine::general::{GeneralMethod, WideTree};
use crate::engine::in_memory::Layers;
use crate::engine::in_memory::stamps::TileStamps;
use crate::engine::sleep::Stamp;
use crate::world::{Bitmap, Region, Size, Spec};

/// The width in cells of the narrowest part that can be skipped.
const MIN_PART_WIDTH: u32 = 128;

/// The kernel, rim and per-thread scratch memory for one world on the general route.
pub(crate) struct GeneralStepper {
    level: SimdLevel,
    spec: Spec,
    kernel: GeneralKernel,
    rim: RimCells,
    scratch: Vec<Mutex<Scratch>>,
    pub band_rows: u32,
}

enum GeneralKernel {
    Circuit(CompiledCircuit),
    Tree(WideTree),
    Sums(SumsKernel),
}

#[derive(Default)]
struct Scratch {
    circuit: AlignedBuffer,
    tree: tree::Scratch,
    sums: sums::Scratch,
}

impl GeneralStepper {
    /// The approximate cost of a cell update relative to Life, used to choose the number of
    /// threads.
    pub(crate) const COST: u64 = 16;
    /// The fraction of awake cells above which tracking changes costs more than skipping saves.
    pub(crate) const MAX_AWAKE_FRACTION: f64 = 0.7;

    pub(crate) fn new(cpu: &Cpu, spec: Spec) -> Self {
        let (level, rule) = (cpu.level, spec.rule);
        let kernel = match GeneralMethod::of(spec) {
            GeneralMethod::Circuit(circuit) => {
                GeneralKernel::Circuit(CompiledCircuit::new(&circuit))
            }
            GeneralMethod::Tree(tree) => GeneralKernel::Tree(tree),
            GeneralMethod::Sums(sums) => GeneralKernel::Sums(SumsKernel::new(level, rule, sums)),
        };
        let band_rows = Self::band_rows(cpu, spec);
        let scratch = (0..cpu.threads()).map(|_| Mutex::default()).collect();
        Self { level, spec, kernel, rim: RimCells::new(spec, 1), scratch, band_rows }
    }

    /// The maximum width of the part that a kernel is given. It grows with the range, to amortise
    /// the halo.
    pub(crate) fn max_part_width(spec: Spec) -> u32 {
        (16 * spec.rule.range()).next_multiple_of(4096)
    }

    /// The height of a band. It grows with the range, because each band starts by summing a whole
    /// neighbourhood.
    pub(crate) fn band_rows(cpu: &Cpu, spec: Spec) -> u32 {
        let wanted = (16 * spec.rule.range()).max(240).min(cpu.tile_bytes.max(16) as u32);
        wanted.min(spec.size.height.div_ceil(cpu.threads() as u32))
    }

    /// Copies the cells beyond the edges into the rim.
    pub(crate) fn begin_pass(&mut self, now: &Layers) {
        self.rim.fill(&now.state);
    }

    /// Returns the parts to compute in each band: those marked dirty `since`, or the whole band if
    /// `since` is `None`.
    pub(crate) fn parts(&self, stamps: &TileStamps, since: Option<Stamp>) -> Vec<Vec<Region>> {
        let (Size { width, height }, range) = (self.spec.size, self.spec.rule.range());
        // Stamps do not propagate across a twisted edge, so parts near one are always awake.
        let border = if self.spec.edges.is_twisted() { range } else { 0 };
        let is_awake = |part: Region| {
            part.x.min(part.y).min(width - part.right()).min(height - part.bottom()) < border
                || since.is_none_or(|since| stamps.is_dirty(part, since))
        };
        let step = if since.is_some() { MIN_PART_WIDTH } else { Self::max_part_width(self.spec) };
        let parts_of = |top: u32| {
            let span = |x: u32, most: u32| Region {
                x,
                y: top,
                size: Size::new(most.min(width - x), self.band_rows.min(height - top)),
            };
            let end = if is_awake(span(0, width)) { width } else { 0 };
            let mut parts: Vec<Region> = Vec::new();
            for part in (0..end)
                .step_by(step as usize)
                .map(|x| span(x, step))
                .filter(|&part| is_awake(part))
            {
                match parts.last_mut() {
                    Some(last)
                        if last.right() + 2 * range >= part.x
                            && part.right() - last.x <= Self::max_part_width(self.spec) =>
                    {
                        *last = last.union(part)
                    }
                    _ => parts.push(part),
                }
            }
            parts
        };
        (0..height).step_by(self.band_rows as usize).map(parts_of).collect()
    }

    /// Writes the next generation of the given `parts` of a band to its `rows`, and appends the
    /// regions that changed to `changed`.
    pub(crate) fn step(
        &self,
        thread: usize,
        now: &Layers,
        parts: &[Region],
        rows: Vec<&mut [u32]>,
        mut changed: Option<&mut Vec<Region>>,
    ) {
        let source = self.rim.around(&now.state);
        let (scratch, width) = (&mut *self.scratch[thread].lock(), self.spec.size.width);
        let mut target = OutputRows {
            layers: rows,
            top: parts.first().map_or(0, |it| it.y),
            stride: Bitmap::words_per_row(width),
        };
        for &part in parts {
            match &self.kernel {
                GeneralKernel::Circuit(circuit) => circuit::step(
                    self.level,
                    circuit,
                    &source,
                    part,
                    &mut target,
                    &mut scratch.circuit,
                ),
                GeneralKernel::Tree(wide) => {
                    tree::step(self.level, wide, &source, part, &mut target, &mut scratch.tree)
                }
                GeneralKernel::Sums(kernel) => {
                    kernel.step(&source, part, &mut target, &mut scratch.sums)
                }
            }
            clear_floor_and_padding(now, part, &mut target);
            if let Some(changed) = &mut changed {
                list_changes(&now.state, part, &target.layers, changed);
            }
        }
    }
}

/// Clears the floor cells and the padding at the end of each row.
fn clear_floor_and_padding(now: &Layers, part: Region, target: &mut OutputRows<'_>) {
    let (words, padding) = (words_of(part), part.right().wrapping_neg() % 32);
    if padding == 0 && now.seats.is_none() {
        return;
    }
    for (layer, y) in
        (0..now.state.len()).flat_map(|layer| (part.y..part.bottom()).map(move |y| (layer, y)))
    {
        let row = target.row(layer, y, words.clone());
        row[words.len() - 1] &= !0 >> padding;
        if let Some(seats) = &now.seats {
            row.iter_mut()
                .zip(&seats.row(y)[words.clone()])
                .for_each(|(cells, seats)| *cells &= seats);
        }
    }
}

//! Steps any world one generation at a time, in bands of whole rows. Sleeping parts of a band are left out.

mod circuit;
mod source;
mod sums;
mod tree;

use parking_lot::Mutex;
use source::{Source, Target, fill_rim, words_of};
use sums::SumsKernel;

use super::aligned::Aligned;
use super::changes::list_changes;
use super::circuit::Circuit;
use super::{Cpu, SimdLevel};
use crate::engine::general::{Method, Rim, WideTree};
use crate::engine::in_memory::Layers;
use crate::engine::in_memory::stamps::Stamps;
use crate::engine::sleep::Stamp;
use crate::world::{Bitmap, Region, Size, Spec};

/// The narrowest part that sleeps alone.
const NARROWEST: u32 = 128;

pub struct General {
    level: SimdLevel,
    spec: Spec,
    kernel: Kernel,
    rim: Rim,
    rim_words: Vec<Vec<u64>>,
    scratch: Vec<Mutex<Scratch>>,
    pub band_rows: u32,
}

enum Kernel {
    Circuit(Circuit),
    Tree(WideTree),
    Sums(SumsKernel),
}

#[derive(Default)]
struct Scratch {
    circuit: Aligned,
    tree: tree::Scratch,
    sums: sums::Scratch,
}

impl General {
    /// About how many of Life's cell updates one of these costs, for sharing them among threads.
    pub const COST: u64 = 16;
    /// The share of awake cells up to which watching for changes costs less than the sleeping ones save.
    pub const MOST_AWAKE: f64 = 0.7;

    pub fn new(cpu: &Cpu, spec: Spec) -> Self {
        let (level, rule) = (cpu.level, spec.rule);
        let kernel = match Method::of(spec) {
            Method::Circuit(circuit) => Kernel::Circuit(Circuit::new(&circuit)),
            Method::Tree(tree) => Kernel::Tree(tree),
            Method::Sums(sums) => Kernel::Sums(SumsKernel { level, rule, sums }),
        };
        let band_rows = Self::band_rows(cpu, spec);
        let scratch = (0..cpu.threads()).map(|_| Mutex::default()).collect();
        Self { level, spec, kernel, rim: Rim::of(spec), rim_words: Vec::new(), scratch, band_rows }
    }

    /// The widest part that a kernel is given. A long range wants wide ones, to repay their halos.
    pub fn widest(spec: Spec) -> u32 {
        (16 * spec.rule.range()).next_multiple_of(4096)
    }

    /// A band must first add up a whole neighbourhood, so a long range wants tall ones.
    pub fn band_rows(cpu: &Cpu, spec: Spec) -> u32 {
        let wanted = (16 * spec.rule.range()).max(240).min(cpu.tile_bytes.max(16) as u32);
        wanted.min(spec.size.height.div_ceil(cpu.threads() as u32))
    }

    pub fn begin_pass(&mut self, now: &Layers) {
        self.rim_words.resize(now.state.len(), Vec::new());
        now.state
            .iter()
            .zip(&mut self.rim_words)
            .for_each(|(cells, words)| fill_rim(&self.rim, cells, words));
    }

    /// For each band, the parts to compute: those marked dirty `since`, or else all of it.
    pub fn parts(&self, stamps: &Stamps, since: Option<Stamp>) -> Vec<Vec<Region>> {
        let (Size { width, height }, range) = (self.spec.size, self.spec.rule.range());
        // Stamps do not follow a change across a twisted edge, so what lies near one never sleeps.
        let border = if self.spec.edges.is_twisted() { range } else { 0 };
        let is_awake = |part: Region| {
            part.x.min(part.y).min(width - part.right()).min(height - part.bottom()) < border
                || since.is_none_or(|since| stamps.is_dirty(part, since))
        };
        let step = if since.is_some() { NARROWEST } else { Self::widest(self.spec) };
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
                            && part.right() - last.x <= Self::widest(self.spec) =>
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

    /// Writes the next generation of some `parts` of a band to its `rows`.
    pub fn step(
        &self,
        thread: usize,
        now: &Layers,
        parts: &[Region],
        rows: Vec<&mut [u32]>,
        mut changed: Option<&mut Vec<Region>>,
    ) {
        let source = Source { state: &now.state, rim: &self.rim, rim_words: &self.rim_words };
        let (scratch, width) = (&mut *self.scratch[thread].lock(), self.spec.size.width);
        let mut target = Target {
            layers: rows,
            top: parts.first().map_or(0, |it| it.y),
            stride: Bitmap::words_per_row(width),
        };
        for &part in parts {
            match &self.kernel {
                Kernel::Circuit(circuit) => circuit::step(
                    self.level,
                    circuit,
                    &source,
                    part,
                    &mut target,
                    &mut scratch.circuit,
                ),
                Kernel::Tree(wide) => {
                    tree::step(self.level, wide, &source, part, &mut target, &mut scratch.tree)
                }
                Kernel::Sums(kernel) => kernel.step(&source, part, &mut target, &mut scratch.sums),
            }
            clear_what_cannot_live(now, part, &mut target);
            if let Some(changed) = &mut changed {
                list_changes(&now.state, part, &target.layers, changed);
            }
        }
    }
}

/// That is floor, and the padding at a row's end.
fn clear_what_cannot_live(now: &Layers, part: Region, target: &mut Target<'_>) {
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

//! The sight route: steps rules whose neighbours are the first seats visible in each direction.
//!
//! Along each direction, `visible = occupied | (floor & visible in the previous cell)`. The world
//! is divided into strips of rows, and a generation has three stages. First, each strip is
//! summarised from its own seats, in parallel. Second, a short sequential scan adds what is visible
//! through each strip. Third, every strip is swept independently.

mod carries;
mod lines;
mod padded;
mod sweep;

use std::ops::Range;

use fearless_simd::dispatch;
use lines::SightLines;
use parking_lot::Mutex;
use sweep::StripView;

use super::aligned::AlignedBuffer;
use super::logic::{Seats, TotalisticTable};
use super::{Cpu, SimdLevel};
use crate::engine::in_memory::Layers;
use crate::rule::Rule;
use crate::world::{Axis, Boundary, Layer, Spec};

pub(crate) const STRIP_ROWS: u32 = 64;
/// The approximate cost of a cell update relative to Life, used to choose the number of threads.
pub(crate) const COST: u64 = 8;

/// The rows of each strip of a world, from the top down.
fn strips(height: u32) -> impl ExactSizeIterator<Item = Range<u32>> + Send {
    (0..height).step_by(STRIP_ROWS as usize).map(move |top| top..height.min(top + STRIP_ROWS))
}

/// The summary of one strip, as seen from the row below it or the row above it.
struct StripSummary {
    height: u32,
    /// The lines that cross the strip without meeting a seat, if any. They depend only on the
    /// floor.
    open: Option<SightLines>,
    /// Its depth omits the distant rows if every line meets a seat before reaching them.
    visible: StripView,
}

/// The strip summaries of one world on the sight route.
pub(crate) struct SightStepper {
    spec: Spec,
    /// The strips' bottom boundaries from the top down, and their top boundaries from the bottom
    /// up. In each list, open lines continue into the previous entry.
    summaries: [Vec<StripSummary>; 2],
    /// For each list, the lines that go all the way round a torus without meeting a seat.
    open_laps: [Option<SightLines>; 2],
    /// For each strip, the result of [`sweep::sparse_rows`].
    sparse_rows: Vec<u64>,
    /// What is visible beyond a dead edge.
    nothing: SightLines,
}

impl SightStepper {
    pub(crate) fn new(cpu: &Cpu, spec: Spec, now: &Layers) -> Self {
        let (across, height) = (spec.topology().across, spec.size.height);
        let seats = now.seats.as_ref().expect("sight is only needed across floor");
        let mut scratch = AlignedBuffer::default();
        let summary = |rows: Range<u32>| {
            let view = || StripView { lines: SightLines::empty(across), depth: rows.len().min(4) };
            let mut open = [view(), view()];
            loop {
                sweep::look_into(
                    cpu.level,
                    None,
                    seats,
                    rows.clone(),
                    open.each_mut(),
                    &mut scratch,
                );
                let is_short = |view: &StripView| view.depth < rows.len() && !view.lines.is_empty();
                if !open.iter().any(is_short) {
                    break;
                }
                for view in open.iter_mut().filter(|view| is_short(view)) {
                    view.depth = rows.len().min(view.depth + view.depth.div_ceil(12).pow(2));
                }
            }
            open.map(|StripView { lines, depth }| StripSummary {
                height: rows.len() as u32,
                open: (!lines.is_empty()).then_some(lines),
                visible: StripView { depth, ..view() },
            })
            .into()
        };
        let (bottoms, mut tops): (Vec<_>, Vec<_>) = strips(height).map(summary).unzip();
        tops.reverse();
        let summaries = [bottoms, tops];
        let open_lap = |summaries: &Vec<StripSummary>| {
            let through = |beyond: SightLines, summary: &StripSummary| {
                Some(SightLines::empty(across).joined(
                    summary.open.as_ref()?,
                    &beyond,
                    summary.height.into(),
                ))
            };
            summaries
                .iter()
                .try_fold(SightLines::full(across), through)
                .filter(|open| !open.is_empty())
        };
        let open_laps = summaries.each_ref().map(open_lap);
        let sparse_rows =
            strips(height).map(|rows| sweep::sparse_rows(seats, across, rows)).collect();
        Self { spec, open_laps, summaries, sparse_rows, nothing: SightLines::empty(across) }
    }

    /// Runs the first two stages, which update what is visible from every boundary.
    pub(crate) fn summarise_strips(
        &mut self,
        cpu: &Cpu,
        now: &Layers,
        scratch: &[Mutex<AlignedBuffer>],
    ) {
        let seats = now.seats.as_ref().expect("sight is only needed across floor");
        let [bottoms, tops] = &mut self.summaries;
        let rows_read: usize = bottoms.iter().map(|summary| summary.visible.depth).sum();
        let updates = COST / 2 * rows_read as u64 * u64::from(self.spec.size.width);
        cpu.workers.distribute(
            strips(self.spec.size.height).zip(bottoms.iter_mut().zip(tops.iter_mut().rev())),
            updates,
            None,
            |thread, (rows, (bottom, top))| {
                let (cells, views) =
                    (Some(&now[Layer::Cells]), [&mut bottom.visible, &mut top.visible]);
                sweep::look_into(cpu.level, cells, seats, rows, views, &mut scratch[thread].lock());
            },
        );

        for (summaries, open_lap) in self.summaries.iter_mut().zip(&self.open_laps) {
            let last = summaries.len() - 1;
            scan_strips(summaries, None);
            match self.spec.topology().down.boundary {
                Boundary::Twisted => {
                    unreachable!("lines of sight are refused across twisted edges")
                }
                Boundary::Dead => {}
                Boundary::Wrap => {
                    let mut beyond = summaries[last].visible.lines.clone();
                    if let Some(open) = open_lap {
                        beyond =
                            beyond.extend_around_torus(open.clone(), self.spec.size.height.into());
                    }
                    scan_strips(summaries, Some(&beyond));
                }
            }
        }
    }

    /// Runs the third stage for one strip, and writes its next generation to `out`.
    pub(crate) fn run_strip(
        &self,
        level: SimdLevel,
        now: &Layers,
        strip: usize,
        out: &mut [u32],
        scratch: &mut AlignedBuffer,
    ) {
        let count = self.summaries[0].len();
        let strips = Axis { length: count as u32, ..self.spec.topology().down };
        let facing = |side: usize, own: usize| match strips.resolve(own as i64 - 1) {
            Some(before) => &self.summaries[side][before as usize].visible.lines,
            None => &self.nothing,
        };
        let mut strip = sweep::StripSweep {
            now,
            top: strip as u32 * STRIP_ROWS,
            sparse_rows: self.sparse_rows[strip],
            above: facing(0, strip),
            below: facing(1, count - 1 - strip),
            out: bytemuck::cast_slice_mut(out),
            scratch,
        };
        if self.spec.rule == Rule::SEATS_VISIBLE {
            dispatch!(level.level, simd => strip.run(simd, Seats::<5>));
        } else {
            let table = TotalisticTable::of(self.spec.rule);
            dispatch!(level.level, simd => strip.run(simd, table));
        }
    }
}

/// Adds to each boundary what is visible through its strip. This is idempotent.
fn scan_strips<'a>(summaries: &'a mut [StripSummary], mut beyond: Option<&'a SightLines>) {
    for summary in summaries {
        if let Some((open, beyond)) = summary.open.as_ref().zip(beyond) {
            summary.visible.lines.join(open, beyond, summary.height.into());
        }
        beyond = Some(&summary.visible.lines);
    }
}

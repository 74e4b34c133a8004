//! A generation under line of sight.
//!
//! Along a direction, `shown = occupied | (floor & shown before)`. The world is cut into strips of
//! rows. What each strip shows from its own seats is found first; a short walk over the strips then
//! adds what shows through them; and with that, every strip can be swept on its own.

mod carries;
mod fan;
mod sweep;
mod vectors;

use fan::Fan;
use fearless_simd::dispatch;

use super::aligned::Aligned;
use super::logic::with_seat_rule;
use super::{Cpu, SimdLevel};
use crate::engine::in_memory::Layers;
use crate::world::{Axis, Boundary, Layer, Spec};

pub const STRIP_ROWS: u32 = 64;
/// A cell update here costs about this many of Life's.
pub const COST: u64 = 8;

/// One strip, as seen from the row below it or from the row above.
struct Face {
    /// The strip's rows from its far side to this face. The first of them are left out if every
    /// line meets a seat before it gets that far.
    rows: Vec<u32>,
    height: u32,
    /// The lines that meet no seat in the strip, if there are any. The floor never changes.
    open: Option<Fan>,
    shown: Fan,
}

pub struct Sight {
    spec: Spec,
    /// The strips' bottom faces from the top down, and their top faces from the bottom up: in each
    /// list, a face looks through to the one before it.
    faces: [Vec<Face>; 2],
    /// For each list, the lines that go all the way round a torus without meeting a seat.
    open_laps: [Option<Fan>; 2],
}

impl Sight {
    pub fn new(cpu: &Cpu, spec: Spec, now: &Layers) -> Self {
        let (across, height) = (spec.topology().across, spec.size.height);
        let seats = now.seats.as_ref().expect("sight is only needed across floor");
        let face = |rows: Vec<u32>| {
            let mut depth = rows.len().min(4);
            loop {
                let nearest = &rows[rows.len() - depth..];
                let mut open = Fan::full(across);
                dispatch!(cpu.level.level, simd => sweep::look_through(simd, &mut open, None, seats, nearest));
                if open.is_empty() || depth == rows.len() {
                    let open = (!open.is_empty()).then_some(open);
                    return Face {
                        rows: nearest.to_vec(),
                        height: rows.len() as u32,
                        open,
                        shown: Fan::empty(across),
                    };
                }
                depth = rows.len().min(depth + depth / 2);
            }
        };
        let strips = || {
            (0..height).step_by(STRIP_ROWS as usize).map(|top| top..height.min(top + STRIP_ROWS))
        };
        let faces: [Vec<Face>; 2] = [
            strips().map(|rows| face(rows.collect())).collect(),
            strips().rev().map(|rows| face(rows.rev().collect())).collect(),
        ];
        let open_lap = |faces: &Vec<Face>| {
            let through = |beyond: Fan, face: &Face| {
                Some(Fan::empty(across).joined(face.open.as_ref()?, &beyond, face.height.into()))
            };
            faces.iter().try_fold(Fan::full(across), through).filter(|open| !open.is_empty())
        };
        Self { spec, open_laps: faces.each_ref().map(open_lap), faces }
    }

    /// Brings what every face shows up to date with the cells.
    pub fn look_across_strips(&mut self, cpu: &Cpu, now: &Layers) {
        let seats = now.seats.as_ref().expect("sight is only needed across floor");
        let [bottoms, tops] = &mut self.faces;
        let rows_read: usize = bottoms.iter().map(|face| face.rows.len()).sum();
        let updates = COST / 2 * rows_read as u64 * u64::from(self.spec.size.width);
        cpu.team.share(bottoms.iter_mut().zip(tops.iter_mut().rev()), updates, None, |_, (bottom, top)| {
            for face in [bottom, top] {
                face.shown.clear();
                dispatch!(cpu.level.level, simd => sweep::look_through(simd, &mut face.shown, Some(&now[Layer::Cells]), seats, &face.rows));
            }
        });

        for (faces, open_lap) in self.faces.iter_mut().zip(&self.open_laps) {
            let last = faces.len() - 1;
            show_through(faces, None);
            match self.spec.topology().down.boundary {
                Boundary::Twisted => {
                    unreachable!("lines of sight are refused across twisted edges")
                }
                Boundary::Dead => {}
                Boundary::Wrap => {
                    let mut beyond = faces[last].shown.clone();
                    if let Some(open) = open_lap {
                        beyond = beyond.round_the_torus(open.clone(), self.spec.size.height.into());
                    }
                    show_through(faces, Some(&beyond));
                }
            }
        }
    }

    pub fn run_strip(
        &self,
        level: SimdLevel,
        now: &Layers,
        strip: usize,
        out: &mut [u32],
        scratch: &mut Aligned,
    ) {
        let [bottoms, tops] = &self.faces;
        let (topology, count) = (self.spec.topology(), bottoms.len() as u32);
        let strips = Axis { length: count, ..topology.down };
        let facing = |faces: &[Face], own: usize| match strips.resolve(own as i64 - 1) {
            Some(before) => faces[before as usize].shown.clone(),
            None => Fan::empty(topology.across),
        };
        let mut strip = sweep::Strip {
            level,
            now,
            top: strip as u32 * STRIP_ROWS,
            above: facing(bottoms, strip),
            below: facing(tops, tops.len() - 1 - strip),
            out: bytemuck::cast_slice_mut(out),
            scratch,
        };
        with_seat_rule!(self.spec.rule, decide => dispatch!(level.level, simd => strip.run(simd, decide)));
    }
}

/// Adds to each face what shows through its strip. Doing so twice does no harm.
fn show_through<'a>(faces: &'a mut [Face], mut beyond: Option<&'a Fan>) {
    for face in faces {
        if let Some((open, beyond)) = face.open.as_ref().zip(beyond) {
            face.shown.join(open, beyond, face.height.into());
        }
        beyond = Some(&face.shown);
    }
}

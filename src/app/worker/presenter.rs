//! Keeps the window's pictures and figures fresh, within a share of the simulation's time.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::desk::Link;
use super::{Probe, Shown, Wishes, World};
use crate::device::{Gpu, GpuError};
use crate::sim::{self, Simulation};
use crate::view::Darkroom;
use crate::world::{Blocks, Cell, Layer, Region, Size};

/// The longest side of the picture of the whole world, in blocks.
const OVERVIEW_SIDE: u32 = 256;
const SHORTEST_FRAME: Duration = Duration::from_millis(14);
/// How often the figures are brought up to date when no picture is.
const HEARTBEAT: Duration = Duration::from_millis(250);

/// How hard the simulation is working, which decides how much time pictures may take from it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Load {
    /// Standing still: everything is brought up to date at once.
    Resting,
    /// Running with time to spare.
    Light,
    Full,
}

pub struct Presenter {
    darkroom: Darkroom,
    pub wishes: Wishes,
    shown: Option<Shown>,
    /// Whether the window has yet to hear that the world has come to rest.
    was_moving: bool,
    next_detail: Instant,
    next_overview: Instant,
    next_heartbeat: Instant,
    frame_time: Duration,
    meter: Meter,
}

impl Presenter {
    pub fn new(gpu: &Arc<Gpu>) -> Result<Self, GpuError> {
        let now = Instant::now();
        Ok(Self {
            darkroom: Darkroom::new(gpu)?,
            wishes: Wishes::default(),
            shown: None,
            was_moving: false,
            next_detail: now,
            next_overview: now,
            next_heartbeat: now,
            frame_time: Duration::ZERO,
            meter: Meter::default(),
        })
    }

    /// Generations are shown in multiples of this. A rule that fills empty space flashes with
    /// period 2 at most, so showing every other generation holds it steady.
    pub fn quantum(&self, simulation: &Simulation) -> u64 {
        if self.wishes.reduce_flashing && simulation.spec().rule.fills_empty_space() {
            2
        } else {
            1
        }
    }

    pub fn is_moving(&self) -> bool {
        self.was_moving
    }

    /// The next generation that may be shown, if a picture is waiting for one.
    pub fn awaited_generation(&self, generation: u64, quantum: u64) -> Option<u64> {
        (!generation.is_multiple_of(quantum) && Instant::now() >= self.next_detail)
            .then_some(generation + 1)
    }

    /// Shows a world that has nothing to do with the last one.
    pub fn begin(
        &mut self,
        world: &Arc<World>,
        simulation: &mut Simulation,
        link: &Link,
    ) -> sim::Result<()> {
        let size = simulation.spec().size;
        let level = size.width.max(size.height).div_ceil(OVERVIEW_SIDE).next_power_of_two().ilog2();
        self.shown = Some(Shown {
            world: world.clone(),
            spec: simulation.spec(),
            generation: simulation.generation(),
            population: simulation.population()?,
            detail: None,
            overview: self
                .darkroom
                .develop(simulation, Blocks::whole(size, level), Default::default())?
                .into(),
            cursor: None,
        });
        self.was_moving = true;
        self.refresh(simulation, Load::Resting, link)
    }

    pub fn refresh(
        &mut self,
        simulation: &mut Simulation,
        load: Load,
        link: &Link,
    ) -> sim::Result<()> {
        let (spec, generation) = (simulation.spec(), simulation.generation());
        let rate = self.meter.read(generation, load);
        let may_show = load == Load::Resting || generation.is_multiple_of(self.quantum(simulation));
        let Some(mut shown) = self.shown.clone() else { return Ok(()) };
        let mut is_news =
            shown.spec != spec || (load == Load::Resting && shown.generation != generation);
        if may_show {
            is_news |= self.refresh_detail(&mut shown, simulation, load, link)?;
            is_news |= self.refresh_overview(&mut shown, simulation, load)?;
            if is_news || shown.cursor.map(|probe| probe.cell) != self.wishes.cursor {
                let cursor = self
                    .wishes
                    .cursor
                    .filter(|cell| cell.x < spec.size.width && cell.y < spec.size.height);
                let probe = cursor.map(|cell| probe(simulation, cell)).transpose()?;
                is_news |= std::mem::replace(&mut shown.cursor, probe) != probe;
            }
        }
        let has_moved = std::mem::replace(&mut self.was_moving, load != Load::Resting);
        if is_news
            || (load == Load::Resting && has_moved)
            || (load != Load::Resting && Instant::now() >= self.next_heartbeat)
        {
            (shown.spec, shown.generation) = (spec, generation);
            self.next_heartbeat = Instant::now() + HEARTBEAT;
            link.publish(|status| {
                (status.shown, status.generations_per_second) = (Some(shown.clone()), rate)
            });
        }
        self.shown = Some(shown);
        Ok(())
    }

    fn refresh_detail(
        &mut self,
        shown: &mut Shown,
        simulation: &mut Simulation,
        load: Load,
        link: &Link,
    ) -> sim::Result<bool> {
        let size = simulation.spec().size;
        let Some(sight) = self.wishes.sight.filter(|sight| sight.size == size) else {
            return Ok(false);
        };
        let began = Instant::now();
        let in_sight =
            shown.detail.as_ref().filter(|detail| detail.blocks.covers(sight.visible, size));
        if let Some(detail) = in_sight.filter(|detail| self.wishes.trails || !detail.has_trails) {
            // A hidden window draws no frames, and so costs no pictures.
            let is_due = load == Load::Resting
                || (began >= self.next_detail && link.shared.lock().frame_time.is_some());
            if detail.generation == simulation.generation() || !is_due {
                return Ok(false);
            }
        }

        let trails_from = shown.detail.as_deref().filter(|_| self.wishes.trails);
        shown.detail = Some(
            self.darkroom
                .develop(
                    simulation,
                    sight.roomy,
                    crate::view::Treatment { trails_from, ..Default::default() },
                )?
                .into(),
        );
        self.frame_time = link.shared.lock().frame_time.take().unwrap_or(self.frame_time);
        let cost = began.elapsed() + self.frame_time;
        // Flat out, the simulation keeps two thirds of the time.
        self.next_detail =
            began + SHORTEST_FRAME.max(if load == Load::Full { 3 * cost } else { cost });
        Ok(true)
    }

    /// The overview and the population each read the whole world, so they get a twentieth of the time.
    fn refresh_overview(
        &mut self,
        shown: &mut Shown,
        simulation: &mut Simulation,
        load: Load,
    ) -> sim::Result<bool> {
        let began = Instant::now();
        if shown.overview.generation == simulation.generation()
            || (load != Load::Resting && began < self.next_overview)
        {
            return Ok(false);
        }
        shown.overview =
            self.darkroom.develop(simulation, shown.overview.blocks, Default::default())?.into();
        shown.population = simulation.population()?;
        self.next_overview = began + 20 * began.elapsed();
        Ok(load == Load::Resting)
    }
}

fn probe(simulation: &mut Simulation, cell: Cell) -> sim::Result<Probe> {
    let region = Region { x: cell.x, y: cell.y, size: Size::new(1, 1) };
    let mut is_set = |layer| simulation.read(layer, region).map(|bitmap| bitmap.count() == 1);
    Ok(Probe { cell, is_alive: is_set(Layer::Cells)?, is_seat: is_set(Layer::Seats)? })
}

/// Measures generations a second over the last few seconds.
#[derive(Default)]
struct Meter {
    readings: VecDeque<Reading>,
}

#[derive(Clone, Copy)]
struct Reading {
    time: Instant,
    generation: u64,
}

impl Meter {
    const SPAN: Duration = Duration::from_secs(2);

    fn read(&mut self, generation: u64, load: Load) -> Option<f64> {
        if load == Load::Resting
            || self.readings.back().is_some_and(|last| last.generation > generation)
        {
            self.readings.clear();
            return None;
        }
        if self.readings.back().is_none_or(|last| last.generation != generation) {
            self.readings.push_back(Reading { time: Instant::now(), generation });
        }
        let last = *self.readings.back()?;
        while self.readings.len() > 2 && last.time - self.readings[0].time > Self::SPAN {
            self.readings.pop_front();
        }
        let first = self.readings[0];
        (last.generation > first.generation).then(|| {
            (last.generation - first.generation) as f64 / (last.time - first.time).as_secs_f64()
        })
    }
}

//! Keeps the window's pictures and figures fresh, within a share of the simulation's time.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::desk::Link;
use super::meter::Meter;
use super::pacing::{Due, HEARTBEAT, Load, Pacing};
use super::workspace::Workspace;
use super::{Pictures, Shown, ShownDifference, ShownPane, Tile, Timeline, Wishes};
use crate::app::engines::Engines;
use crate::device::GpuError;

use crate::sim::{self, Comparison, Pane, Simulation};
use crate::view::{Darkroom, Picture, Treatment};
use crate::world::{Blocks, Edges, Size};

/// The longest side of the picture of the whole world, in blocks.
const OVERVIEW_SIDE: u32 = 256;

pub struct Presenter {
    darkroom: Darkroom,
    engines: Engines,
    wishes: Wishes,
    shown: Option<Shown>,
    /// Whether there is something in `shown` that the window has not heard.
    has_news: bool,
    was_moving: bool,
    pacing: Pacing,
    next_heartbeat: Instant,
    meter: Meter,
}

impl Presenter {
    pub fn new(engines: &Engines) -> Result<Self, GpuError> {
        Ok(Self {
            darkroom: Darkroom::new(&engines.gpu)?,
            engines: engines.clone(),
            wishes: Wishes::default(),
            shown: None,
            has_news: false,
            was_moving: false,
            pacing: Pacing::new(),
            next_heartbeat: Instant::now(),
            meter: Meter::default(),
        })
    }

    pub fn wishes(&self) -> &Wishes {
        &self.wishes
    }

    pub fn wish(&mut self, wishes: Wishes) {
        let pictured = |wishes: &Wishes| (wishes.look, wishes.difference, wishes.enlarged);
        if pictured(&self.wishes) != pictured(&wishes) {
            self.forget_pictures();
        }
        self.wishes = wishes;
    }

    /// The cells, or the way that they are shown, have changed within a generation.
    pub fn forget_pictures(&mut self) {
        self.pacing.forget();
    }

    /// Generations are shown in multiples of this. A rule that fills empty space flashes with
    /// period 2 at most, so showing every other generation holds it steady.
    pub fn quantum(&self) -> u64 {
        let mut panes = self.shown.iter().flat_map(|shown| &shown.panes);
        1 + u64::from(
            self.wishes.look.reduce_flashing
                && panes.any(|pane| pane.spec.rule.fills_empty_space()),
        )
    }

    /// The next generation that may be shown, if a picture is waiting for one.
    pub fn awaited_generation(&self, generation: u64) -> Option<u64> {
        (!generation.is_multiple_of(self.quantum()) && self.pacing.is_time_for_detail())
            .then_some(generation + 1)
    }

    /// Shows the panes, which must all be at one generation. Returns how soon to call again.
    pub fn refresh(
        &mut self,
        workspace: &mut Workspace,
        load: Load,
        link: &Link,
    ) -> sim::Result<Duration> {
        let Workspace { origin, comparison, .. } = workspace;
        let generation = comparison.slowest_generation();
        let specs: Vec<_> = comparison.panes().iter().map(|pane| pane.simulation.spec()).collect();
        let is_alike = |shown: &Shown| {
            Arc::ptr_eq(&shown.origin, origin)
                && shown.panes.iter().map(|pane| pane.spec).eq(specs.iter().copied())
        };
        let old = self.shown.clone().filter(is_alike);
        let due = if old.is_some() {
            self.due(generation, load, link)
        } else {
            Due { detail: true, overview: true }
        };
        let mut shown = old.unwrap_or_else(|| Shown {
            origin: origin.clone(),
            generation,
            timeline: Timeline::default(),
            panes: comparison.panes().iter().map(unseen).collect(),
            difference: None,
        });
        let first = comparison.first_generation();
        self.develop(&mut shown, generation, load, due, |presenter, shown, due| {
            for (index, pane) in comparison.panes_mut().iter_mut().enumerate() {
                let seen = &mut shown.panes[index];
                presenter.develop_pane(index, seen, &mut pane.simulation, due)?;
                if due.overview {
                    seen.is_barren =
                        seen.population == 0 && (seen.is_barren || generation == first);
                    if presenter.wishes.look.plots {
                        pane.note_population(seen.population);
                    }
                }
            }
            presenter.develop_difference(shown, comparison, due)
        })?;
        let events = comparison.event_generations();
        let timeline = Timeline { first, furthest: comparison.furthest_generation(), events };
        self.has_news |= load == Load::Resting && timeline != shown.timeline;
        shown.timeline = timeline;
        for (seen, pane) in shown.panes.iter_mut().zip(comparison.panes()) {
            (seen.start, seen.trace) = (pane.start().clone(), pane.trace().clone());
            seen.is_altered = pane.is_altered();
        }
        self.publish(shown, generation, load, link);
        let is_behind = load == Load::Resting && !self.pacing.has_overview_of(generation);
        Ok(if is_behind { HEARTBEAT } else { Duration::MAX })
    }

    /// Shows one pane while a job has it to itself, or while the others are on their way.
    pub fn glimpse(
        &mut self,
        index: usize,
        simulation: &mut Simulation,
        link: &Link,
    ) -> sim::Result<()> {
        let is_alike = |shown: &Shown| {
            shown.panes.get(index).is_some_and(|pane| pane.spec == simulation.spec())
        };
        let Some(mut shown) = self.shown.clone().filter(is_alike) else { return Ok(()) };
        let generation = simulation.generation();
        let due = self.due(generation, Load::Full, link);
        self.develop(&mut shown, generation, Load::Full, due, |presenter, shown, due| {
            presenter.develop_pane(index, &mut shown.panes[index], simulation, due)
        })?;
        if shown.panes.len() > 1 {
            self.forget_pictures();
        }
        self.publish(shown, generation, Load::Full, link);
        Ok(())
    }

    fn due(&self, generation: u64, load: Load, link: &Link) -> Due {
        let size = self.shown.as_ref().map_or(Size::default(), Shown::size);
        let due = self.pacing.due(generation, load, size);
        match load {
            Load::Resting => due,
            _ if !generation.is_multiple_of(self.quantum()) => Due::default(),
            // A hidden window draws no frames, and so costs no pictures.
            _ => Due { detail: due.detail && link.shared.lock().frame_time.is_some(), ..due },
        }
    }

    /// Has `work` make each kind of picture, and books the time that each takes.
    fn develop(
        &mut self,
        shown: &mut Shown,
        generation: u64,
        load: Load,
        due: Due,
        mut work: impl FnMut(&mut Self, &mut Shown, Due) -> sim::Result<()>,
    ) -> sim::Result<()> {
        // A slice that is still queued is the simulation's cost, and not the picture's.
        if due.detail || due.overview {
            self.engines.gpu.finish()?;
        }
        let mut timed = |presenter: &mut Self, due| {
            let (began, compiled) = (Instant::now(), presenter.engines.gpu.compile_time());
            work(presenter, shown, due)?;
            // Compiling is done once, and says nothing of what the next picture will take.
            let cost =
                began.elapsed().saturating_sub(presenter.engines.gpu.compile_time() - compiled);
            sim::Result::Ok((began, cost))
        };
        let (began, cost) = timed(self, Due { overview: false, ..due })?;
        if due.detail {
            self.pacing.book_detail(generation, load, began, cost);
            self.has_news = true;
        }
        if due.overview {
            let (began, cost) = timed(self, Due { detail: false, ..due })?;
            self.pacing.book_overview(generation, began, cost);
            self.has_news |= load == Load::Resting;
        }
        Ok(())
    }

    fn develop_pane(
        &mut self,
        index: usize,
        pane: &mut ShownPane,
        simulation: &mut Simulation,
        due: Due,
    ) -> sim::Result<()> {
        let (look, size, cpu) = (self.wishes.look, pane.spec.size, self.engines.cpu.clone());
        if let Some(blocks) =
            self.wanted_blocks(Tile::Pane(index), &pane.pictures, size, pane.spec.edges, due)
        {
            let treatment = Treatment {
                counts_neighbours_on: (look.heat_map && sim::can_count_neighbours(pane.spec))
                    .then_some(&cpu),
                trails_from: pane.pictures.detail.as_deref().filter(|_| look.trails),
                tints_awake: look.tints_awake,
            };
            pane.pictures.detail =
                Some(self.darkroom.develop(simulation, blocks, treatment)?.into());
        }
        if due.overview {
            let overview =
                self.darkroom.develop(simulation, overview_blocks(size), Treatment::default())?;
            (pane.pictures.overview, pane.population) =
                (Some(overview.into()), simulation.population()?);
        }
        let cursor = self.wishes.cursor.filter(|cell| cell.x < size.width && cell.y < size.height);
        if due.detail || pane.probe.as_ref().map(|probe| probe.cell) != cursor {
            pane.probe = cursor.map(|cell| simulation.probe(cell)).transpose()?;
            self.has_news = true;
        }
        Ok(())
    }

    fn develop_difference(
        &mut self,
        shown: &mut Shown,
        comparison: &mut Comparison,
        due: Due,
    ) -> sim::Result<()> {
        let old = shown.difference.take();
        let Some(panes @ [a, b]) =
            self.wishes.difference.filter(|&[a, b]| comparison.pair(a, b).is_some())
        else {
            return Ok(());
        };
        let old = old.filter(|old| old.panes == panes);
        let is_new = old.is_none();
        let mut difference = old.unwrap_or(ShownDifference {
            panes,
            cells: 0,
            parting: None,
            pictures: Pictures::default(),
        });
        let (size, edges) = (shown.size(), shown.panes[a].spec.edges);
        let detail = self.wanted_blocks(Tile::Difference, &difference.pictures, size, edges, due);
        let mut develop = |blocks| -> sim::Result<Option<Arc<Picture>>> {
            let pair = comparison.pair(a, b).expect("checked above");
            Ok(Some(self.darkroom.develop_difference(pair, panes, blocks)?.into()))
        };
        if let Some(blocks) = detail {
            difference.pictures.detail = develop(blocks)?;
        }
        if due.overview || is_new {
            difference.pictures.overview = develop(overview_blocks(size))?;
            difference.cells = comparison.differing_cells(a, b)?;
            difference.parting = comparison.parting(a, b);
        }
        shown.difference = Some(difference);
        Ok(())
    }

    /// The blocks for a tile's next close picture, if it needs one.
    fn wanted_blocks(
        &mut self,
        tile: Tile,
        pictures: &Pictures,
        size: Size,
        edges: Edges,
        due: Due,
    ) -> Option<Blocks> {
        let is_in_sight = self.wishes.enlarged.is_none_or(|enlarged| enlarged == tile);
        let camera = self
            .wishes
            .camera
            .filter(|camera| is_in_sight && camera.world() == size)?
            .with_edges(edges);
        let covers = |detail: &Arc<Picture>| detail.blocks.covers(camera.visible_blocks(), size);
        let is_wanted = due.detail || !pictures.detail.as_ref().is_some_and(covers);
        self.has_news |= is_wanted;
        is_wanted.then(|| camera.roomy_blocks())
    }

    fn publish(&mut self, mut shown: Shown, generation: u64, load: Load, link: &Link) {
        let (rate, is_moving) = (self.meter.read(generation, load), load != Load::Resting);
        let has_stopped = std::mem::replace(&mut self.was_moving, is_moving) && !is_moving;
        if std::mem::take(&mut self.has_news)
            || has_stopped
            || (is_moving && Instant::now() >= self.next_heartbeat)
        {
            shown.generation = generation;
            shown.timeline.furthest = shown.timeline.furthest.max(generation);
            self.next_heartbeat = Instant::now() + HEARTBEAT;
            let frame_time = link.shared.lock().frame_time.take();
            self.pacing.frame_time = frame_time.unwrap_or(self.pacing.frame_time);
            link.publish(|status| {
                (status.shown, status.generations_per_second) = (Some(shown.clone()), rate)
            });
        }
        self.shown = Some(shown);
    }
}

fn unseen(pane: &Pane) -> ShownPane {
    ShownPane {
        start: pane.start().clone(),
        spec: pane.simulation.spec(),
        population: 0,
        is_barren: false,
        is_altered: false,
        pictures: Pictures::default(),
        probe: None,
        trace: pane.trace().clone(),
    }
}

fn overview_blocks(size: Size) -> Blocks {
    Blocks::whole(
        size,
        size.width.max(size.height).div_ceil(OVERVIEW_SIDE).next_power_of_two().ilog2(),
    )
}

//! Builds the window's pictures and statistics, within a fraction of the simulation's time.

mod pictures;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::mailbox::Mailbox;
use super::pacing::{DuePictures, Pacing, STATUS_INTERVAL, SimulationLoad};
use super::rate_meter::RateMeter;
use super::workspace::Workspace;
use super::{
    IdentifiedObjects, Pictures, ShownPane, ShownWorlds, Timeline, ViewSettings, centre_on,
};
use crate::app::engines::Engines;
use crate::sim::{self, Pane, PaneId, Simulation};
use crate::view::{BlockImage, BlockImageBuilder};
use crate::world::{Size, Spec};

/// Builds [`ShownWorlds`] from the simulations, and publishes it to the mailbox.
pub(crate) struct Presenter {
    builder: BlockImageBuilder,
    engines: Engines,
    mailbox: Arc<Mailbox>,
    settings: ViewSettings,
    shown: Option<ShownWorlds>,
    /// The detail pictures from before an extent moved. The next pictures take their history
    /// colours from these.
    previous_details: HashMap<PaneId, Arc<BlockImage>>,
    /// Whether `shown` has changed since it was last published.
    needs_publishing: bool,
    was_running: bool,
    /// The load during the current refresh. While idle, no tile is tinted as awake.
    load: SimulationLoad,
    pacing: Pacing,
    next_status: Instant,
    meter: RateMeter,
}

impl Presenter {
    pub(crate) fn new(engines: &Engines, mailbox: Arc<Mailbox>) -> Self {
        Self {
            builder: BlockImageBuilder::new(&engines.gpu, &engines.cpu),
            engines: engines.clone(),
            settings: mailbox.view(),
            mailbox,
            shown: None,
            previous_details: HashMap::new(),
            needs_publishing: false,
            was_running: false,
            load: SimulationLoad::Idle,
            pacing: Pacing::new(),
            next_status: Instant::now(),
            meter: RateMeter::default(),
        }
    }

    pub(crate) fn settings(&self) -> &ViewSettings {
        &self.settings
    }

    /// Reads the window's latest settings, and invalidates the pictures that they affect.
    pub(crate) fn update_settings(&mut self) {
        let settings = self.mailbox.view();
        let picture_settings =
            |it: &ViewSettings| (it.display, it.difference, it.enlarged, it.keeps_life_in_view);
        if picture_settings(&self.settings) != picture_settings(&settings) {
            self.invalidate_pictures();
        }
        self.settings = settings;
    }

    /// Forces a refresh after the cells or the display options change within one generation.
    pub(crate) fn invalidate_pictures(&mut self) {
        self.pacing.invalidate();
    }

    /// Only generations that are multiples of this are displayed. A two-state rule flashes with
    /// period 2, so a stride of 2 hides the flashing.
    pub(crate) fn stride(&self) -> u64 {
        let mut panes = self.shown.iter().flat_map(|shown| &shown.panes);
        1 + u64::from(
            self.settings.display.reduce_flashing && panes.any(|pane| pane.spec.rule.can_flash()),
        )
    }

    /// The next generation that may be displayed, if a picture is due and the stride excludes
    /// `generation`.
    pub(crate) fn awaited_generation(&self, generation: u64) -> Option<u64> {
        (!generation.is_multiple_of(self.stride()) && self.pacing.is_time_for_detail())
            .then_some(generation + 1)
    }

    /// Refreshes the panes, which must all be at one generation. Returns how soon to call again.
    pub(crate) fn refresh(
        &mut self,
        workspace: &mut Workspace,
        load: SimulationLoad,
    ) -> sim::Result<Duration> {
        let Workspace { origin, comparison, .. } = workspace;
        let generation = comparison.slowest_generation();
        let is_compatible = |shown: &ShownWorlds| {
            Arc::ptr_eq(&shown.origin, origin)
                && shown.panes.iter().map(|pane| (pane.id, fixed_spec(pane.spec))).eq(comparison
                    .panes()
                    .iter()
                    .map(|pane| (pane.id, fixed_spec(pane.simulation.spec()))))
        };
        let old = self.shown.clone().filter(is_compatible);
        let is_in_place = |old: &ShownWorlds| {
            old.panes
                .iter()
                .zip(comparison.panes())
                .all(|(old, pane)| old.has_storage_of(&pane.simulation))
        };
        let due = match old.as_ref().is_some_and(is_in_place) {
            true => self.due(generation, load),
            false => DuePictures { detail: true, overview: true },
        };
        let mut shown = old.unwrap_or_else(|| ShownWorlds {
            origin: origin.clone(),
            generation,
            are_populations_stale: false,
            timeline: Timeline::default(),
            panes: comparison.panes().iter().map(empty_shown_pane).collect(),
            difference: None,
            #[cfg(test)]
            scenario: comparison.scenario(),
        });
        let first = comparison.first_generation();
        self.build(&mut shown, generation, load, due, |presenter, shown, due| {
            if due.detail {
                for (shown_pane, pane) in shown.panes.iter_mut().zip(comparison.panes_mut()) {
                    presenter.locate_pane(shown_pane, &mut pane.simulation)?;
                }
                presenter.keep_life_in_view(shown);
            }
            for (index, pane) in comparison.panes_mut().iter_mut().enumerate() {
                let shown_pane = &mut shown.panes[index];
                presenter.build_pane(index, shown_pane, &mut pane.simulation, due)?;
                if due.overview {
                    shown_pane.is_always_empty = shown_pane.population == 0
                        && (shown_pane.is_always_empty || generation == first);
                    if presenter.settings.display.plots {
                        pane.note_population(shown_pane.population);
                    }
                }
            }
            presenter.build_difference(shown, comparison, due)
        })?;
        let events = comparison.event_generations();
        let timeline = Timeline { first, furthest: comparison.furthest_generation(), events };
        self.needs_publishing |= load == SimulationLoad::Idle && timeline != shown.timeline;
        shown.timeline = timeline;
        #[cfg(test)]
        {
            shown.scenario = comparison.scenario();
        }
        for (shown_pane, pane) in shown.panes.iter_mut().zip(comparison.panes()) {
            self.needs_publishing |= load == SimulationLoad::Idle
                && shown_pane.trace.known_until() != pane.trace().known_until();
            (shown_pane.start, shown_pane.trace) = (pane.start().clone(), pane.trace().clone());
            shown_pane.is_altered = pane.is_altered();
        }
        self.publish(shown, generation, load);
        let is_behind = load == SimulationLoad::Idle && !self.pacing.has_overview_of(generation);
        Ok(if is_behind { STATUS_INTERVAL } else { Duration::MAX })
    }

    /// Refreshes one pane during a task or a replay, when the others may be at other generations.
    pub(crate) fn refresh_pane(
        &mut self,
        index: usize,
        simulation: &mut Simulation,
    ) -> sim::Result<()> {
        let is_compatible = |shown: &ShownWorlds| {
            shown
                .panes
                .get(index)
                .is_some_and(|pane| fixed_spec(pane.spec) == fixed_spec(simulation.spec()))
        };
        let Some(mut shown) = self.shown.clone().filter(is_compatible) else { return Ok(()) };
        let generation = simulation.generation();
        let mut due = self.due(generation, SimulationLoad::Full);
        if !shown.panes[index].has_storage_of(simulation) {
            due = DuePictures { detail: true, overview: true };
        }
        self.build(&mut shown, generation, SimulationLoad::Full, due, |presenter, shown, due| {
            if due.detail {
                presenter.locate_pane(&mut shown.panes[index], simulation)?;
                presenter.keep_life_in_view(shown);
            }
            presenter.build_pane(index, &mut shown.panes[index], simulation, due)
        })?;
        if shown.panes.len() > 1 {
            self.invalidate_pictures();
        }
        self.publish(shown, generation, SimulationLoad::Full);
        Ok(())
    }

    fn due(&self, generation: u64, load: SimulationLoad) -> DuePictures {
        let dense = self.shown.iter().flat_map(|shown| &shown.panes).find(|pane| !pane.is_sparse);
        let size = dense.map_or(Size::default(), |pane| pane.spec.size);
        let due = self.pacing.due(generation, load, size);
        match load {
            SimulationLoad::Idle => due,
            _ if !generation.is_multiple_of(self.stride()) => DuePictures::default(),
            // A hidden window draws no frames, so no detail pictures are built for it.
            _ => DuePictures { detail: due.detail && self.mailbox.has_new_frame(), ..due },
        }
    }

    /// Calls `work` for the detail pictures and, if it is due, for the overview, and times each
    /// call.
    fn build(
        &mut self,
        shown: &mut ShownWorlds,
        generation: u64,
        load: SimulationLoad,
        due: DuePictures,
        mut work: impl FnMut(&mut Self, &mut ShownWorlds, DuePictures) -> sim::Result<()>,
    ) -> sim::Result<()> {
        if let Some((camera, trajectory)) = self.settings.camera.as_mut().zip(self.settings.follows)
        {
            centre_on(camera, trajectory, if due.detail { generation } else { shown.generation });
        }
        self.load = load;
        // Queued simulation work must finish first, so that it is not timed as part of the picture.
        if due.detail || due.overview {
            self.engines.gpu.finish()?;
        }
        let mut timed = |presenter: &mut Self, due| {
            let (began, compiled) = (Instant::now(), presenter.engines.gpu.compile_time());
            work(presenter, shown, due)?;
            // Shader compilation happens once, so it is excluded from the estimate for the next
            // picture.
            let cost =
                began.elapsed().saturating_sub(presenter.engines.gpu.compile_time() - compiled);
            sim::Result::Ok((began, cost))
        };
        let (began, cost) = timed(self, DuePictures { overview: false, ..due })?;
        if due.detail {
            self.pacing.record_detail(generation, load, began, cost);
            self.needs_publishing = true;
        }
        if due.overview {
            let (began, cost) = timed(self, DuePictures { detail: false, ..due })?;
            self.pacing.record_overview(generation, began, cost);
            self.needs_publishing |= load == SimulationLoad::Idle;
        }
        Ok(())
    }

    fn publish(&mut self, mut shown: ShownWorlds, generation: u64, load: SimulationLoad) {
        let (rate, is_running) = (self.meter.read(generation, load), load != SimulationLoad::Idle);
        let has_stopped = std::mem::replace(&mut self.was_running, is_running) && !is_running;
        if std::mem::take(&mut self.needs_publishing)
            || has_stopped
            || (is_running && Instant::now() >= self.next_status)
        {
            shown.generation = generation;
            shown.are_populations_stale = self.pacing.are_populations_stale(generation, load);
            shown.timeline.furthest = shown.timeline.furthest.max(generation);
            self.next_status = Instant::now() + STATUS_INTERVAL;
            let frame_time = self.mailbox.take_frame_time();
            self.pacing.frame_time = frame_time.unwrap_or(self.pacing.frame_time);
            self.mailbox.publish(|status| {
                (status.shown, status.generations_per_second) = (Some(shown.clone()), rate)
            });
        }
        self.shown = Some(shown);
    }
}

fn empty_shown_pane(pane: &Pane) -> ShownPane {
    ShownPane {
        id: pane.id,
        start: pane.start().clone(),
        spec: pane.simulation.spec(),
        population: 0,
        corner: pane.simulation.origin(),
        is_sparse: pane.simulation.is_sparse(),
        live_bounds: None,
        is_always_empty: false,
        is_altered: false,
        pictures: Pictures::default(),
        probe: None,
        objects: IdentifiedObjects::default(),
        trace: pane.trace().clone(),
    }
}

/// The spec without the size of the plane's extent, which changes as the cells move.
fn fixed_spec(spec: Spec) -> Spec {
    Spec { size: spec.largest_size(), ..spec }
}

//! Actions of the census panel.

use std::path::Path;
use std::sync::Arc;

use super::Explorer;
use crate::app::controller::{Command, ShownWorlds, Task, centre_on};
use crate::app::model::action::Action;
use crate::app::model::census::{CensusAction, ChosenSpecies, PinnedObject};
use crate::app::model::navigation::CameraAnimation;
use crate::app::model::state::FileTask;
use crate::format::{self, Selection};
use crate::sim::census::{self, CensusSettings};
use crate::view::Viewpoint;
use crate::wording::species_title;
use crate::words::grouped;
use crate::world::{Area, Offset, Size};

/// The size of the area that is displayed around an active cell.
const ACTIVE_PLACE: Size = Size::square(64);

impl Explorer {
    pub(super) fn apply_to_census(&mut self, action: CensusAction) {
        let (view, is_current) = (&mut self.state.census, self.state.status.is_census_current);
        match action {
            CensusAction::ShowPanel(is_open) => {
                view.is_open = is_open;
                view.chosen.take_if(|_| !is_open);
                if is_open && !is_current {
                    self.apply_to_census(CensusAction::Take);
                }
            }
            CensusAction::Take => self.mailbox.send(Command::Job(Task::Census)),
            CensusAction::Sort(order) => {
                view.order = order;
                view.rebuild_rows();
            }
            CensusAction::Filter(kind) => {
                view.filter = kind;
                view.rebuild_rows();
            }
            CensusAction::Choose { apgcode, pane } => {
                view.chosen = Some(ChosenSpecies { apgcode, pane, index: 0 });
                self.fly_to_chosen();
            }
            CensusAction::Visit(onward) => {
                view.step_to_object(onward);
                self.fly_to_chosen();
            }
            CensusAction::VisitActiveArea if is_current => self.fly_to_active_place(),
            CensusAction::VisitActiveArea => {
                self.apply_to_census(CensusAction::Take);
                self.awaits_active_place = true;
            }
            CensusAction::Pin(pinned) => (view.pinned, view.is_following) = (pinned, false),
            CensusAction::CopyObject(object) => {
                if let Some(pattern) = self.pattern_of(&object) {
                    self.apply(Action::CopyText(pattern.into_text()));
                }
            }
            CensusAction::SaveObject(object) => {
                self.object_to_save = self.pattern_of(&object);
                self.files.choose(FileTask::SaveObject);
            }
            CensusAction::Follow(is_following) => {
                (view.is_following, self.flight) = (is_following && view.pinned.is_some(), None);
                self.state.keeps_life_in_view = false;
            }
        }
    }

    fn pattern_of(&self, object: &PinnedObject) -> Option<Selection> {
        object.pattern(self.state.panes().iter().find(|pane| pane.id == object.pane)?.spec)
    }

    fn fly_to_chosen(&mut self) {
        let Some((pinned, shown)) = self.state.census.chosen_object().zip(self.state.shown())
        else {
            return;
        };
        let area = pinned.find.trajectory.area_at(shown.generation);
        if let Some(index) = shown.panes.iter().position(|pane| pane.id == pinned.pane) {
            self.apply(Action::Focus(index));
        }
        self.apply_to_census(CensusAction::Pin(Some(pinned)));
        self.fly_to(area);
    }

    /// Moves the camera to the active area after the last one visited, in row-major order.
    fn fly_to_active_place(&mut self) {
        let Some(own) = self.state.focused().and_then(|pane| self.state.census.of_pane(pane.id))
        else {
            return;
        };
        let places = match &own.census {
            Ok(census) => census.active_cells.iter().map(|&cell| census.frame.position(cell)),
            Err(cause) => return self.notify(cause.to_string()),
        };
        let order = |position: Offset| (position.y, position.x);
        let is_passed = |position| Some(order(position)) <= self.last_active_place.map(order);
        let Some(position) = places.min_by_key(|&position| (is_passed(position), order(position)))
        else {
            return self.notify("there are no active regions, only still lifes and oscillators");
        };
        self.last_active_place = Some(position);
        self.state.census.is_following = false;
        self.fly_to(Area::centred_on(position, ACTIVE_PLACE));
    }

    fn fly_to(&mut self, area: Area) {
        let destination = |camera| {
            CameraAnimation::new(camera, Viewpoint::around(area, &camera, self.pixels_per_point))
        };
        self.flight = self.state.camera.map(destination);
        self.state.keeps_life_in_view = false;
    }

    /// Updates the census panel and the pinned object after the worlds change.
    pub(super) fn sync_census(&mut self, shown: &ShownWorlds) {
        let (status, view) = (&self.state.status, &mut self.state.census);
        // Moving onto or off the plane changes the coordinates, which invalidates the census.
        view.set_censuses(status.censuses.clone().filter(|it| {
            Arc::ptr_eq(&it.origin, &shown.origin)
                && it.panes[0].spec.edges.endless_axes() == shown.endless_axes()
        }));
        let is_up_to_date = status.is_up_to_date;
        if is_up_to_date
            && std::mem::take(&mut self.awaits_active_place)
            && status.is_census_current
        {
            self.fly_to_active_place();
        }
        if let Some(find) = self
            .awaited_object
            .take_if(|it| is_up_to_date && it.trajectory.generation == shown.generation)
            && let Some(pane) = shown.panes.get(self.state.focus).map(|pane| pane.id)
        {
            let area = find.trajectory.area;
            self.apply_to_census(CensusAction::Pin(Some(PinnedObject { pane, find })));
            self.fly_to(area);
        }
        let view = &self.state.census;
        let Some(PinnedObject { pane, find }) = view.pinned.clone() else { return };
        let objects = shown.panes.iter().find(|own| own.id == pane).map(|own| &own.objects);
        let is_lost = objects.is_none_or(|objects| {
            objects.has_lost_pinned
                && objects.query.pinned.is_some_and(|it| it.trajectory == find.trajectory)
        });
        if is_lost {
            let (name, generation) = (species_title(&find.species), grouped(shown.generation));
            self.notify(format_args!("the {name} no longer exists at generation {generation}"));
            self.apply_to_census(CensusAction::Pin(None));
        } else if let Some(camera) = self.state.camera.as_mut().filter(|_| view.is_following) {
            centre_on(camera, find.trajectory, shown.generation);
        }
    }

    pub(super) fn export_census(&mut self, path: &Path) {
        let panes = self.state.census.censuses.iter().flat_map(|censuses| &censuses.panes);
        let censuses = panes.filter_map(|pane| Some((pane.spec.rule, pane.census.as_ref().ok()?)));
        let saved = format::csv::check_target(path).and_then(|()| {
            format::replace(path, |out| {
                census::write_csv(censuses, CensusSettings::DEFAULT_MAX_LOCATIONS, out)
            })
        });
        self.report_saving(path, saved);
    }
}

//! Keeps the camera in step with the worlds, and on its way to wherever it was sent.

use super::Explorer;
use crate::app::controller::{Shown, ViewSettings, framed_life};
use crate::app::model::navigation::{CLOSE_ZOOM, Flight, Viewpoint, first_view};
use crate::world::{Area, Offset, Size};

/// Live cells that come this near to the view's edge, as a share of the way there, are framed again.
const NEAR_THE_EDGE: f64 = 0.85;

impl Explorer {
    /// Called once a frame, which has taken so many `seconds`.
    pub(super) fn update_camera(&mut self, viewport: Size, seconds: f64) {
        let Some(pane) = self.state.focused().filter(|_| viewport.area() > 0).cloned() else {
            return;
        };
        let state = &mut self.state;
        if std::mem::take(&mut self.needs_framing) {
            let mut camera = first_view(&pane.start, viewport, self.pixels_per_point);
            let asked = self.first_view.take();
            asked.into_iter().for_each(|view| view.apply(&mut camera));
            state.camera = Some(camera);
            state.keeps_life_in_view =
                asked.is_none() && pane.spec.is_on_plane() && pane.population > 0;
            if pane.spec.edges.endless_axes() != pane.start.spec.edges.endless_axes() {
                self.renumber_camera(Area {
                    corner: pane.start.origin(),
                    size: pane.start.spec.size,
                });
            }
        }
        let cells = self
            .state
            .shown()
            .and_then(Shown::live_bounds)
            .filter(|_| self.state.keeps_life_in_view);
        let Some(camera) = &mut self.state.camera else { return };
        *camera = camera.with_extent(pane.extent());
        camera.set_surroundings(pane.spec, viewport);
        if let Some(cells) = cells {
            let zoom = camera.pixels_per_cell();
            if let Some(framed) = framed_life(*camera, cells, ViewSettings::LOST_FROM_VIEW, zoom) {
                (*camera, self.flight) = (framed, None);
            } else if self.flight.is_none() {
                let framed =
                    framed_life(*camera, cells, NEAR_THE_EDGE, CLOSE_ZOOM * self.pixels_per_point);
                self.flight = framed.map(|framed| Flight::new(*camera, Viewpoint::of(&framed)));
            }
        }
        self.flight = self.flight.and_then(|flight| flight.advance(camera, seconds));
    }

    /// Looks at the same cells after they have gone onto the plane or left it, from the extent `before`.
    pub(super) fn renumber_camera(&mut self, before: Area) {
        let Some((pane, camera)) = self.state.focused().zip(self.state.camera) else { return };
        let centre =
            if pane.spec.is_on_plane() { Offset::default() } else { pane.extent().centre() };
        let view = Viewpoint {
            middle: camera.middle() - before.centre() + centre,
            ..Viewpoint::of(&camera)
        };
        let mut camera = camera.with_extent(pane.extent()).showing(pane.spec);
        view.apply(&mut camera);
        self.state.camera = Some(camera);
    }
}

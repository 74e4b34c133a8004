//! The central area of the window: the views of the worlds, their overlays and the bars around
//! them.

mod gestures;
mod highlights;
mod legend;
mod minimap;
mod objects;
mod overlays;
mod pane_header;
mod playback;
mod plots;
mod population;
mod puzzle;
mod status_bar;
mod tool_options;
mod view;

use std::fmt::Debug;
use std::hash::Hash;

use egui::{Id, Rect, Ui, UiBuilder};
use gestures::Pointer;
use view::{CanvasView, pixels_of, points_of};

use crate::app::controller::ViewTile;
use crate::app::model::action::Action;
use crate::app::model::state::State;
use crate::chart::series_colour;
use crate::view::{Scene, SceneColours, pane_grid};
use crate::world::{Region, Size};

const GAP: f32 = 4.0;

/// The layout of the central area for one frame.
pub(crate) struct Canvas {
    rect: Rect,
    plots: Option<Rect>,
    puzzle: Option<Rect>,
    playback: Rect,
    status_bar: Rect,
    views: Vec<CanvasView>,
}

impl Canvas {
    pub(crate) fn new(ui: &Ui, state: &State) -> Self {
        let mut rect = ui.available_rect_before_wrap().intersect(ui.content_rect());
        let puzzle = puzzle::is_open(state).then(|| {
            let (taken, rest) =
                rect.split_top_bottom_at_y((rect.top() + puzzle::HEIGHT).min(rect.bottom()));
            rect = rest;
            taken
        });
        let plot_height = (rect.height() / 4.0).min(plots::HEIGHT).round();
        let mut take = |height: f32| {
            let (rest, taken) =
                rect.split_top_bottom_at_y((rect.bottom() - height).max(rect.top()));
            rect = rest;
            taken
        };
        let playback = take(playback::HEIGHT);
        let plots = state.preferences.display_options().plots.then(|| take(plot_height));
        let status_bar = take(status_bar::HEIGHT);

        let (pixels_per_point, all) = (ui.pixels_per_point(), state.tiles());
        let pixels = |points: f32| (points * pixels_per_point).round() as u32;
        let header = if all.len() > 1 { pixels(pane_header::HEIGHT) } else { 0 };
        let tiles = state.enlarged.map_or(all, |tile| vec![tile]);
        let cells = pane_grid(pixels_of(rect, pixels_per_point), tiles.len(), pixels(GAP));
        let view = |(tile, cell): (ViewTile, Region)| {
            let Size { width, height } = cell.size;
            let viewport = Region {
                y: cell.y + header.min(height),
                size: Size::new(width, height.saturating_sub(header)),
                ..cell
            };
            let above = Region { size: Size::new(width, header), ..cell };
            let header = (header > 0).then(|| points_of(above, pixels_per_point));
            CanvasView {
                tile,
                rect: points_of(viewport, pixels_per_point),
                header,
                viewport,
                pixels_per_point,
            }
        };
        Self {
            rect,
            plots,
            puzzle,
            playback,
            status_bar,
            views: tiles.into_iter().zip(cells).map(view).collect(),
        }
    }

    /// The size of each view in pixels. All views have the same size.
    pub(crate) fn tile_size(&self) -> Size {
        self.views.first().map_or(Size::default(), |view| view.viewport.size)
    }

    /// Handles pointer input on the views, and returns the pointer's position if it is over one.
    pub(crate) fn interact(
        &self,
        ui: &mut Ui,
        state: &State,
        actions: &mut Vec<Action>,
    ) -> Option<Pointer> {
        self.views
            .iter()
            .filter_map(|view| gestures::read(ui, view, state, actions))
            .fold(None, |_, last| Some(last))
    }

    /// Shows the overlays and the bars, and returns the scenes to paint beneath them.
    pub(crate) fn show(
        &self,
        ui: &mut Ui,
        state: &State,
        pointer: Option<Pointer>,
        actions: &mut Vec<Action>,
    ) -> Vec<Scene> {
        // Overlays at the top are stacked downwards.
        let mut free_space =
            self.views.first().map_or(self.rect, |view| self.rect.with_min_y(view.rect.top()));
        free_space.min.y = tool_options::show(ui, free_space, state, actions)
            .map_or(free_space.top(), |card| card.bottom());
        overlays::notice(ui, free_space, state, actions);
        let is_ready = |view: &CanvasView| {
            let pictures = state.shown().and_then(|shown| view.pictures(shown));
            view.camera(state).is_some() && pictures.is_some_and(|it| it.detail.is_some())
        };
        let lacks_cells = state.shown().is_some() && !self.views.iter().any(is_ready);
        overlays::preparing(ui, self.rect, state, state.is_loading || lacks_cells);
        let Some(shown) = state.shown().filter(|_| self.tile_size().area() > 0) else {
            return Vec::new();
        };
        let (mut scenes, mut minimap) = (Vec::new(), None);
        for view in &self.views {
            let Some((pane, camera)) = view.pane(state).zip(view.camera(state)) else { continue };
            pane_header::show(&mut part(ui, view.tile), view, state, actions);
            objects::markers(&ui.painter_at(view.rect), view, state, pointer);
            highlights::show(ui, view, state, pointer);
            overlays::view_messages(ui, view, state, pointer);
            // The overview alone would be magnified into a mosaic of large squares.
            let Some(pictures) = view.pictures(shown).filter(|_| is_ready(view)) else { continue };
            let colours = match (view.tile, &shown.difference) {
                (ViewTile::Difference, Some(it)) => {
                    SceneColours::Difference(it.panes.map(series_colour))
                }
                _ => SceneColours::Standard,
            };
            let (corner, palette) = (view.viewport.corner(), state.preferences.palette());
            let scene = Scene {
                corner,
                camera,
                spec: pane.spec,
                palette,
                colours,
                images: pictures.finest_first(),
            };
            // A small view has no minimap, which would cover too much of it.
            if !state.keeps_life_in_view && view.rect.width() > 600.0 && view.rect.height() > 360.0
            {
                minimap = Some((view.rect, scene.clone(), pictures, pane));
            }
            scenes.push(scene);
        }
        scenes.extend(minimap.and_then(|(rect, scene, pictures, pane)| {
            minimap::show(
                ui,
                rect,
                &scene,
                pane,
                pictures,
                objects::chosen_areas(state, pane),
                actions,
            )
        }));
        objects::details(ui, free_space, state, actions);
        if let Some(rect) = self.puzzle {
            puzzle::show(&mut part(ui, "puzzle"), rect, state, actions);
        }
        if let Some(rect) = self.plots {
            plots::show(&mut part(ui, "plots"), rect, shown, actions);
        }
        playback::show(&mut part(ui, "playback"), self.playback, state, actions);
        status_bar::show(&mut part(ui, "status"), self.status_bar, state, pointer, actions);
        scenes
    }
}

/// A child whose widgets keep their ids when overlays before it come and go. egui drops a click if
/// the widget's id changes between the press and the release.
fn part(ui: &mut Ui, name: impl Hash + Debug) -> Ui {
    ui.new_child(UiBuilder::new().scope_id(Id::unique(("canvas part", name))))
}

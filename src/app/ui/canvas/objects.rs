//! Census objects on the canvas: markers on the chosen species, and the details of one object.

use egui::{Align2, Id, Painter, Pos2, Rect, Sense, Stroke, StrokeKind, Ui, Vec2};

use super::gestures::Pointer;
use super::highlights::{SHADOW, visible_copies};
use super::view::CanvasView;
use crate::app::controller::{ShownPane, ViewTile};
use crate::app::model::action::Action;
use crate::app::model::census::{CensusAction, PinnedObject};
use crate::app::model::editing::Tool;
use crate::app::model::state::State;
use crate::app::ui::theme;
use crate::app::ui::widgets::{Icon, button, icon_button, object_preview, overlay};
use crate::sim::census::{FoundObject, ObjectKind, Trajectory};
use crate::wording::{describe_behaviour, describe_extent, species_title, truncated};
use crate::world::Area;

/// At most one marker is drawn in each square of this side, in points.
const MARKER_SPACING: f32 = 12.0;

/// The object under the pointer, if the pointer is in this view and the Move tool is active.
pub(crate) fn hovered<'a>(
    view: &CanvasView,
    state: &'a State,
    pointer: Option<Pointer>,
) -> Option<&'a FoundObject> {
    let (pane, pointer) = (view.pane(state)?, pointer?);
    let is_enabled = pointer.tile == view.tile
        && view.tile != ViewTile::Difference
        && state.editing.tool == Tool::Move
        && state.editing.pending_paste.is_none();
    pane.objects
        .hovered
        .as_ref()
        .filter(|_| is_enabled && pane.objects.query.cursor == pointer.cell)
}

/// The bounding boxes of the objects of the chosen species, extrapolated to the current generation.
pub(crate) fn chosen_areas<'a>(
    state: &'a State,
    pane: &ShownPane,
) -> impl Iterator<Item = Area> + use<'a> {
    let census_generation =
        state.census.censuses.as_ref().map_or(0, |censuses| censuses.generation);
    let now = state.shown().map_or(census_generation, |shown| shown.generation);
    let census = state.census.of_pane(pane.id).and_then(|it| it.census.as_ref().ok());
    state.census.chosen_in(pane.id).zip(census).into_iter().flat_map(move |(entry, census)| {
        let has_moved = now != census_generation && entry.species.kind() == ObjectKind::Spaceship;
        entry.locations.iter().map(move |&location| {
            let area = match has_moved {
                true => Trajectory::of(location, &entry.species, census_generation).area_at(now),
                false => location.area(),
            };
            area.moved(census.shift_of(location))
        })
    })
}

/// Thins out markers by accepting only the first one in each square of a grid.
pub(crate) struct MarkerGrid {
    within: Rect,
    spacing: f32,
    columns: usize,
    is_occupied: Vec<bool>,
}

impl MarkerGrid {
    pub(crate) fn new(within: Rect, spacing: f32) -> Self {
        let [columns, rows] =
            [within.width(), within.height()].map(|side| (side / spacing) as usize + 1);
        Self { within, spacing, columns, is_occupied: vec![false; columns * rows] }
    }

    /// Occupies the square that contains `point`. Returns false if the square was already occupied,
    /// or if the point is outside the grid.
    pub(crate) fn try_insert(&mut self, point: Pos2) -> bool {
        let Vec2 { x, y } = (point - self.within.min) / self.spacing;
        self.within.contains(point)
            && !std::mem::replace(
                &mut self.is_occupied[y as usize * self.columns + x as usize],
                true,
            )
    }
}

pub(crate) fn markers(
    painter: &Painter,
    view: &CanvasView,
    state: &State,
    pointer: Option<Pointer>,
) {
    let Some((pane, camera)) = view.pane(state).zip(view.camera(state)) else { return };
    let frame = |cells: Rect, colour| {
        let rect = Rect::from_center_size(cells.center(), cells.size() + Vec2::splat(10.0));
        painter.rect_stroke(rect, 5, Stroke::new(3.0, SHADOW), StrokeKind::Middle);
        painter.rect_stroke(rect, 5, Stroke::new(1.5, colour), StrokeKind::Middle);
    };
    let (topology, middle) = (pane.spec.topology(), camera.middle());
    let mut grid = MarkerGrid::new(view.rect.expand(60.0), MARKER_SPACING);
    for area in chosen_areas(state, pane) {
        let displacement = topology.shortest_offset(middle, area.corner);
        let area = Area { corner: middle + displacement, ..area };
        if grid.try_insert(view.centre_of(camera, area)) {
            frame(view.rect_of(camera, area), theme::SPECIES_MARKER);
        }
    }
    let generation = state.shown().map_or(0, |shown| shown.generation);
    let pinned = state.census.pinned.iter().filter(|pinned| pinned.pane == pane.id);
    let under_pointer = hovered(view, state, pointer).map(|find| (find, theme::MUTED));
    for (find, colour) in
        under_pointer.into_iter().chain(pinned.map(|pinned| (&pinned.find, theme::BRIGHT)))
    {
        for area in visible_copies(view, camera, find.trajectory.area_at(generation)) {
            frame(view.rect_of(camera, area), colour);
        }
    }
}

/// The selected object, if the selection contains exactly one object and no other cells.
fn selected(state: &State) -> Option<PinnedObject> {
    let (pane, selection) = (state.focused()?, state.editing.selection?);
    let census = pane
        .objects
        .selected
        .as_ref()
        .filter(|it| it.objects() == 1 && it.unsettled_cells + it.cells_beyond_limits == 0)?;
    let corner = pane.objects.query.selection.unwrap_or(selection).corner;
    let find = census.found_objects(state.shown()?.generation).next()?.moved(corner);
    Some(PinnedObject { pane: pane.id, find })
}

/// Shows the details of the selected object, or else of the pinned one.
pub(crate) fn details(ui: &Ui, within: Rect, state: &State, actions: &mut Vec<Action>) {
    let selected = selected(state);
    let Some(pinned @ PinnedObject { find, .. }) =
        selected.as_ref().or(state.census.pinned.as_ref())
    else {
        return;
    };
    let Some(pane) = state.panes().iter().find(|pane| pane.id == pinned.pane) else { return };
    let species = &find.species;
    overlay(Id::unique(("object", &species.apgcode)), within, Align2::LEFT_TOP).show(
        ui.ctx(),
        |ui| {
            theme::overlay_frame().inner_margin(8).show(ui, |ui| {
                ui.horizontal(|ui| {
                    let (picture, _) = ui.allocate_exact_size(Vec2::splat(64.0), Sense::hover());
                    object_preview::show(
                        ui,
                        picture,
                        species,
                        pane.spec,
                        state.preferences.palette(),
                    );
                    ui.vertical(|ui| {
                        ui.spacing_mut().item_spacing.y = 2.0;
                        ui.label(theme::bright(species_title(species)).size(15.0));
                        ui.label(describe_behaviour(species));
                        ui.label(theme::caption(describe_extent(find)));
                        if species.name.is_some() {
                            ui.label(theme::caption(truncated(&species.apgcode)));
                        }
                    });
                    if selected.is_none() {
                        let unpin = Action::Census(CensusAction::Pin(None));
                        ui.vertical(|ui| {
                            icon_button(
                                Icon::Close,
                                "Unpin the object",
                                "Close this card (Esc)",
                                unpin,
                            )
                            .min_size(Vec2::splat(24.0))
                            .show(ui, actions)
                        });
                    }
                });
                ui.horizontal(|ui| {
                    ui.spacing_mut().item_spacing.x = 3.0;
                    ui.spacing_mut().button_padding.x = 5.0;
                    let copy = Action::Census(CensusAction::CopyObject(pinned.clone()));
                    button("Copy RLE", "Copy the object as RLE", copy).show(ui, actions);
                    button(
                        "Copy apgcode",
                        "Copy the object's apgcode",
                        Action::CopyText(species.apgcode.clone()),
                    )
                    .show(ui, actions);
                    button(
                        "Copy as command",
                        "Copy a command that opens this view",
                        Action::CopyAsCommand,
                    )
                    .show(ui, actions);
                });
                ui.horizontal(|ui| {
                    ui.spacing_mut().item_spacing.x = 3.0;
                    let save = Action::Census(CensusAction::SaveObject(pinned.clone()));
                    button("Save…", "Save the object as a pattern file", save).show(ui, actions);
                    let is_following = state.census.is_following;
                    if species.kind() == ObjectKind::Spaceship {
                        let follow = button(
                            "Follow",
                            "Keep the object in the centre of the view",
                            Action::Census(CensusAction::Pin(Some(pinned.clone()))),
                        );
                        if follow.selected(is_following).show(ui, actions).clicked() {
                            actions.push(Action::Census(CensusAction::Follow(!is_following)));
                        }
                    }
                });
            });
        },
    );
}

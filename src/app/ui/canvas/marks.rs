//! What is drawn over a world: the cursor, a cell's neighbours, the selection and a paste.

use std::sync::{Arc, Weak};

use egui::{
    Color32, Id, Painter, Pos2, Rect, Shape, Stroke, TextureHandle, TextureOptions, Ui, pos2,
};

use super::gestures::Pointer;
use super::view::View;
use crate::app::controller::Tile;
use crate::app::model::editing::Tool;
use crate::app::model::state::State;
use crate::app::model::thumbnail::{colour32, image_of};
use crate::app::ui::theme;
use crate::rule::Rule;
use crate::sim::{Finding, Probe};
use crate::view::{Beyond, Camera, CellShape, Palette};
use crate::world::{Area, Clip, Offset, Size, Spec};

/// Points a cell from which there is room to mark its neighbours.
const CLOSE: f64 = 6.0;
pub const SHADOW: Color32 = Color32::from_black_alpha(200);

/// The probe of the cell under the pointer, if the view is close enough to show it.
pub fn probe_in<'a>(view: &View, state: &'a State, pointer: Option<Pointer>) -> Option<&'a Probe> {
    let (pane, camera, pointer) = (view.pane(state)?, view.camera(state)?, pointer?);
    let is_close = camera.pixels_per_cell() >= CLOSE * f64::from(view.pixels_per_point);
    let is_wanted = view.tile != Tile::Difference
        && state.editing.held.is_none()
        && state.editing.tool != Tool::Select;
    let cell = pane.cell_at(pointer.place);
    pane.probe.as_ref().filter(|probe| is_close && is_wanted && Some(probe.cell) == cell)
}

pub fn show(ui: &Ui, view: &View, state: &State, pointer: Option<Pointer>) {
    let Some((pane, camera)) = view.pane(state).zip(view.camera(state)) else { return };
    let painter = ui.painter_at(view.rect);
    for area in state.editing.selection.into_iter().flat_map(|area| laps(view, camera, area)) {
        let fill = theme::MARK.gamma_multiply(0.14);
        outline(&painter, view.outline_of(camera, area), fill, theme::MARK);
    }
    // Without a pointer, the keyboard works in the middle of the view.
    let is_aiming = state.editing.held.is_some() || state.editing.tool != Tool::Move;
    let Some(place) = pointer.map(|pointer| pointer.place).or(is_aiming.then(|| camera.middle()))
    else {
        return;
    };
    let cell = |place| Area { corner: place, size: Size::new(1, 1) };
    let middle = |place| view.centre_of(camera, cell(place));
    // A cell's own outline, so many times as large.
    let mark = |place, scale: f32, colour| {
        let (corners, middle) = (view.outline_of(camera, cell(place)), middle(place));
        let corners = corners.into_iter().map(|corner| middle + (corner - middle) * scale);
        outline(&painter, corners.collect(), Color32::TRANSPARENT, colour);
    };
    let points_a_cell = camera.pixels_per_cell() as f32 / view.pixels_per_point;
    if let Some(clip) = &state.editing.held {
        let area = Area::centred_on(place, clip.size());
        let texture = preview(
            ui,
            clip,
            state.focused().map_or(pane.spec, |pane| pane.spec),
            state.preferences.palette(),
        );
        // What is underneath shows through only faintly, or the two could not be told apart.
        let veil = colour32(state.preferences.palette().dead).gamma_multiply(0.8);
        outline(&painter, view.outline_of(camera, area), veil, theme::MARK);
        let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
        let rect = view.rect_of(camera, area);
        let rect = match camera.shape() {
            CellShape::Square => rect,
            // Its rows are level, so it is narrower than the slanted outline.
            CellShape::Hexagon => rect.shrink2(egui::vec2(points_a_cell / 4.0, 0.0)),
        };
        painter.image(texture.id(), rect, whole, Color32::WHITE);
    } else if let Some(probe) = probe_in(view, state, pointer) {
        for look in &probe.sightings {
            let steps = look.distance.min(1 << 20) as i64;
            let end = Offset {
                x: place.x + steps * look.direction.x(),
                y: place.y + steps * look.direction.y(),
            };
            let colour = if look.finds == Finding::Alive { theme::MARK } else { theme::MUTED };
            if pane.spec.looks_across_floor() {
                let line = [middle(place), middle(end)];
                painter.line_segment(line, Stroke::new(3.5, SHADOW));
                painter.line_segment(line, Stroke::new(1.5, colour));
            }
            if matches!(look.finds, Finding::Alive | Finding::NotAlive) {
                mark(end, 0.76 - 2.0 / points_a_cell, colour);
            }
        }
        mark(place, 1.0, theme::BRIGHT);
    } else if pointer.is_none_or(|pointer| pointer.tile != view.tile) {
        mark(place, (9.0 / points_a_cell).clamp(1.0, 1e4), theme::MARK);
    }
}

/// A frame that shows on any background.
fn outline(painter: &Painter, corners: Vec<Pos2>, fill: Color32, colour: Color32) {
    painter.add(Shape::convex_polygon(corners.clone(), fill, Stroke::new(3.0, SHADOW)));
    painter.add(Shape::closed_line(corners, Stroke::new(1.5, colour)));
}

/// An area on each lap of the torus that is in sight, near the middle of the view.
pub fn laps(view: &View, camera: Camera, area: Area) -> Vec<Area> {
    let (world, [across, down]) = (camera.world(), Beyond::both(camera.edges()));
    let along = |corner: i64, middle: i64, centre: i64, length: u32, beyond| {
        let reach = i64::from(beyond == Beyond::Copies);
        let nearest = reach * ((centre - middle) as f64 / f64::from(length)).round() as i64;
        (nearest - reach..=nearest + reach).map(move |lap| corner + lap * i64::from(length))
    };
    let (middle, centre) = (area.centre(), camera.middle());
    let corners = along(area.corner.x, middle.x, centre.x, world.width, across).flat_map(|x| {
        along(area.corner.y, middle.y, centre.y, world.height, down).map(move |y| Offset { x, y })
    });
    corners
        .map(|corner| Area { corner, ..area })
        .filter(|&area| view.rect_of(camera, area).intersects(view.rect))
        .collect()
}

fn preview(ui: &Ui, clip: &Arc<Clip>, spec: Spec, palette: &'static Palette) -> TextureHandle {
    let id = Id::unique("preview");
    let known = ui.data(|data| data.get_temp::<(Weak<Clip>, (Rule, &Palette), TextureHandle)>(id));
    match known {
        Some((of, colours, texture))
            if of.as_ptr() == Arc::as_ptr(clip) && colours == (spec.rule, palette) =>
        {
            texture
        }
        _ => {
            let texture = ui.ctx().load_texture(
                "preview",
                image_of(clip, spec, palette),
                TextureOptions::NEAREST,
            );
            ui.data_mut(|data| {
                data.insert_temp(id, (Arc::downgrade(clip), (spec.rule, palette), texture.clone()))
            });
            texture
        }
    }
}

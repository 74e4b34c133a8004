//! What the pointer does on a world.

use egui::{CursorIcon, Event, MouseWheelUnit, PointerButton, Response, Sense, Ui, Vec2};

use super::view::View;
use crate::app::controller::Tile;
use crate::app::model::action::Action;
use crate::app::model::census::{CensusAction, Pinned};
use crate::app::model::editing::{EditAction, Tool};
use crate::app::model::navigation::Movement;
use crate::app::model::state::State;
use crate::view::{Camera, Point};
use crate::world::Offset;

/// Four notches of the wheel double the zoom.
const DOUBLINGS_PER_LINE: f64 = 0.25;
const DOUBLINGS_PER_POINT: f64 = 0.01;
/// From further off, a stroke would be millions of cells that nobody can see.
pub const LEAST_ZOOM_TO_DRAW: f64 = 0.25;

/// What is under the pointer.
#[derive(Clone, Copy)]
pub struct Pointer {
    pub tile: Tile,
    /// Not wrapped round the torus, so it is at the same spot in every tile.
    pub place: Offset,
    /// The same place as the world numbers it, unless it is past an edge.
    pub cell: Option<Offset>,
}

pub fn read(ui: &mut Ui, view: &View, state: &State, actions: &mut Vec<Action>) -> Option<Pointer> {
    let camera = view.camera(state)?;
    let response = ui.interact(
        view.rect,
        ui.make_persistent_id(("canvas", view.tile)),
        Sense::CLICK | Sense::DRAG,
    );
    let pixels = |points: Vec2| {
        let Vec2 { x, y } = points * view.pixels_per_point;
        Point { x: x.into(), y: y.into() }
    };
    let editing = &state.editing;
    let left_button_pans = editing.tool == Tool::Move || editing.held.is_some();
    if response.dragged() && (left_button_pans || !response.dragged_by(PointerButton::Primary)) {
        ui.set_cursor_icon(CursorIcon::Grabbing);
        let drag = response.drag_delta();
        actions.extend((drag != Vec2::ZERO).then(|| Action::Move(Movement::Drag(pixels(drag)))));
    } else if response.hovered() && !left_button_pans {
        ui.set_cursor_icon(CursorIcon::Crosshair);
    }
    use_tool(ui, &response, view, camera, state, actions);

    let pixel = view.pixel_at(response.hover_pos()?);
    let zoom = |factor: f64| Action::Move(Movement::Zoom { factor, about: Some(pixel) });
    ui.input(|input| {
        for event in &input.events {
            actions.push(match *event {
                Event::Zoom(factor) => zoom(factor.into()),
                // Wheels count in lines, and trackpads in points.
                Event::MouseWheel { unit: MouseWheelUnit::Point, delta, modifiers, .. }
                    if modifiers.command =>
                {
                    zoom((f64::from(delta.y) * DOUBLINGS_PER_POINT).exp2())
                }
                Event::MouseWheel { unit: MouseWheelUnit::Point, delta, .. } => {
                    Action::Move(Movement::Drag(pixels(delta)))
                }
                Event::MouseWheel { delta, .. } if delta.y == 0.0 => {
                    Action::Move(Movement::Drag(pixels(40.0 * delta)))
                }
                Event::MouseWheel { delta, .. } => {
                    zoom((f64::from(delta.y) * DOUBLINGS_PER_LINE).exp2())
                }
                _ => continue,
            });
        }
        actions.extend(input.multi_touch().map(|touch| zoom(touch.zoom_delta.into())));
    });
    let place = camera.offset_from_pixel(pixel);
    Some(Pointer { tile: view.tile, place, cell: view.pane(state)?.resolve(place) })
}

fn use_tool(
    ui: &Ui,
    response: &Response,
    view: &View,
    camera: Camera,
    state: &State,
    actions: &mut Vec<Action>,
) {
    let (editing, pane) = (&state.editing, view.pane_index(state));
    let place_at = |position| camera.offset_from_pixel(view.pixel_at(position));
    let Some(place) = response.interact_pointer_pos().map(place_at) else { return };
    if editing.held.is_some() || editing.tool == Tool::Move {
        let keeps_holding = ui.input(|input| input.modifiers.shift);
        let on_click = match editing.held {
            Some(_) => Action::Edit(EditAction::Place { at: place, keeps_holding }),
            None => Action::Focus(pane),
        };
        actions.extend(response.clicked().then_some(on_click));
        if response.clicked() && editing.held.is_none() && view.tile != Tile::Difference {
            let pinned = view.pane(state).and_then(|pane| {
                Some(Pinned { pane: pane.id, find: pane.objects.hovered.clone()? })
            });
            actions.push(Action::Census(CensusAction::Pin(pinned)));
        }
        return;
    }
    if matches!(editing.tool, Tool::Draw(_)) && camera.pixels_per_cell() < LEAST_ZOOM_TO_DRAW {
        return;
    }
    ui.input(|input| {
        for event in &input.events {
            actions.push(Action::Edit(match *event {
                Event::PointerButton {
                    button: PointerButton::Primary, pressed: true, pos, ..
                } => EditAction::Press { pane, place: place_at(pos) },
                Event::PointerButton { button: PointerButton::Primary, .. } => EditAction::Release,
                // Every movement counts, so a quick curve stays a curve when frames are slow.
                Event::PointerMoved(position) => EditAction::DragTo(place_at(position)),
                _ => continue,
            }));
        }
    });
}

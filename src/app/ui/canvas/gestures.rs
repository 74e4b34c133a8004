//! Converts pointer input on a world to actions.

use egui::{CursorIcon, Event, MouseWheelUnit, PointerButton, Response, Sense, Ui, Vec2};

use super::view::CanvasView;
use crate::app::controller::ViewTile;
use crate::app::model::action::Action;
use crate::app::model::census::{CensusAction, PinnedObject};
use crate::app::model::editing::{EditAction, Tool};
use crate::app::model::navigation::CameraMove;
use crate::app::model::state::State;
use crate::view::{Camera, Point};
use crate::world::Offset;

/// Four notches of the wheel double the zoom.
const DOUBLINGS_PER_LINE: f64 = 0.25;
const DOUBLINGS_PER_POINT: f64 = 0.01;
/// The minimum zoom for drawing, in pixels a cell. Below it, one stroke would change a very large
/// number of cells that are too small to see.
pub(crate) const MIN_ZOOM_TO_DRAW: f64 = 0.25;

/// The position of the pointer in the world.
#[derive(Clone, Copy)]
pub(crate) struct Pointer {
    pub tile: ViewTile,
    /// The position without wrapping round a torus, so that it is at the same spot in every view.
    pub position: Offset,
    /// The position in the world's own coordinates, or `None` if it is beyond an edge.
    pub cell: Option<Offset>,
}

/// Handles the input on one view, and returns the pointer's position if it is over that view.
pub(crate) fn read(
    ui: &mut Ui,
    view: &CanvasView,
    state: &State,
    actions: &mut Vec<Action>,
) -> Option<Pointer> {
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
    let left_button_pans = editing.tool == Tool::Move || editing.pending_paste.is_some();
    if response.dragged() && (left_button_pans || !response.dragged_by(PointerButton::Primary)) {
        ui.set_cursor_icon(CursorIcon::Grabbing);
        let drag = response.drag_delta();
        actions.extend((drag != Vec2::ZERO).then(|| Action::Move(CameraMove::Drag(pixels(drag)))));
    } else if response.hovered() && !left_button_pans {
        let position = response.hover_pos().map(|pos| camera.offset_from_pixel(view.pixel_at(pos)));
        let is_on_selection = (position.zip(view.pane(state)))
            .is_some_and(|(position, pane)| editing.can_drag_selection(position, pane.spec));
        ui.set_cursor_icon(if is_on_selection { CursorIcon::Move } else { CursorIcon::Crosshair });
    }
    use_tool(ui, &response, view, camera, state, actions);

    let pixel = view.pixel_at(response.hover_pos()?);
    let zoom = |factor: f64| Action::Move(CameraMove::Zoom { factor, about: Some(pixel) });
    ui.input(|input| {
        for event in &input.events {
            actions.push(match *event {
                Event::Zoom(factor) => zoom(factor.into()),
                // Mouse wheels report lines, and trackpads report points.
                Event::MouseWheel { unit: MouseWheelUnit::Point, delta, modifiers, .. }
                    if modifiers.command =>
                {
                    zoom((f64::from(delta.y) * DOUBLINGS_PER_POINT).exp2())
                }
                Event::MouseWheel { unit: MouseWheelUnit::Point, delta, .. } => {
                    Action::Move(CameraMove::Drag(pixels(delta)))
                }
                Event::MouseWheel { delta, .. } if delta.y == 0.0 => {
                    Action::Move(CameraMove::Drag(pixels(40.0 * delta)))
                }
                Event::MouseWheel { delta, .. } => {
                    zoom((f64::from(delta.y) * DOUBLINGS_PER_LINE).exp2())
                }
                _ => continue,
            });
        }
        actions.extend(input.multi_touch().map(|touch| zoom(touch.zoom_delta.into())));
    });
    let position = camera.offset_from_pixel(pixel);
    Some(Pointer { tile: view.tile, position, cell: view.pane(state)?.resolve(position) })
}

fn use_tool(
    ui: &Ui,
    response: &Response,
    view: &CanvasView,
    camera: Camera,
    state: &State,
    actions: &mut Vec<Action>,
) {
    let (editing, pane) = (&state.editing, view.pane_index(state));
    let position_at = |pos| camera.offset_from_pixel(view.pixel_at(pos));
    let Some(position) = response.interact_pointer_pos().map(position_at) else { return };
    if editing.pending_paste.is_some() || editing.tool == Tool::Move {
        let keeps_pending = ui.input(|input| input.modifiers.shift);
        let on_click = match editing.pending_paste {
            Some(_) => Action::Edit(EditAction::Place { at: position, keeps_pending }),
            None => Action::Focus(pane),
        };
        actions.extend(response.clicked().then_some(on_click));
        if response.clicked()
            && editing.pending_paste.is_none()
            && view.tile != ViewTile::Difference
        {
            let pinned = view.pane(state).and_then(|pane| {
                Some(PinnedObject { pane: pane.id, find: pane.objects.hovered.clone()? })
            });
            actions.push(Action::Census(CensusAction::Pin(pinned)));
        }
        return;
    }
    if matches!(editing.tool, Tool::Draw(_)) && camera.pixels_per_cell() < MIN_ZOOM_TO_DRAW {
        return;
    }
    ui.input(|input| {
        for event in &input.events {
            actions.push(Action::Edit(match *event {
                Event::PointerButton {
                    button: PointerButton::Primary, pressed: true, pos, ..
                } => EditAction::Press { pane, position: position_at(pos) },
                Event::PointerButton { button: PointerButton::Primary, .. } => EditAction::Release,
                // Every movement event is used, so that a fast stroke stays curved at a low frame
                // rate.
                Event::PointerMoved(pos) => EditAction::DragTo(position_at(pos)),
                _ => continue,
            }));
        }
    });
}

//! The bar under the world: scale, legend, the cell under the pointer, and the camera's buttons.

use egui::{Align, Layout, Rect, Sense, Stroke, Ui, vec2};

use super::gestures::Pointer;
use crate::app::model::action::Action;
use crate::app::model::navigation::Movement;
use crate::app::model::state::{Dialog, State};
use crate::app::ui::theme;
use crate::app::ui::widgets::{offer, rule_above, strip};
use crate::sim::Probe;
use crate::words::grouped;
use crate::world::Spec;

pub const HEIGHT: f32 = 38.0;
const LONGEST_SCALE_BAR: f64 = 110.0;

pub fn show(
    ui: &mut Ui,
    rect: Rect,
    state: &State,
    pointer: Option<Pointer>,
    actions: &mut Vec<Action>,
) {
    let Some((pane, camera)) = state.focused().zip(state.camera) else { return };
    rule_above(ui, rect);
    let rect = rect.shrink2(vec2(12.0, 6.0));
    let mut right = strip(ui, rect, Layout::right_to_left(Align::Center));
    // In a narrow window the readouts come first; the keys do the rest.
    tools(
        &mut right,
        [760.0, 640.0, 440.0].into_iter().filter(|&width| rect.width() < width).count(),
        actions,
    );

    let ui = &mut strip(
        ui,
        rect.with_max_x(right.min_rect().left() - 8.0),
        Layout::left_to_right(Align::Center),
    );
    scale_bar(ui, camera.pixels_per_cell() / f64::from(ui.pixels_per_point()));
    ui.separator();
    super::legend::show(ui, state, pane.spec);
    if let Some(cell) = pointer.and_then(|pointer| pointer.cell) {
        ui.separator();
        ui.label(format!("x {}   y {}", cell.x, cell.y));
        let hovered = match pointer.map(|pointer| pointer.tile) {
            Some(crate::app::controller::Tile::Pane(index)) => state.panes().get(index),
            _ => None,
        };
        if let Some((pane, probe)) = hovered
            .and_then(|pane| Some((pane, pane.probe.as_ref()?)))
            .filter(|(pane, probe)| Some(probe.cell) == pane.cell_at(cell))
        {
            ui.label(theme::muted(describe(probe, pane.spec)));
        }
    }
}

/// From right to left.
fn tools(ui: &mut Ui, left_out: usize, actions: &mut Vec<Action>) {
    for (text, tooltip, action) in [
        ("Full screen", "Enter or leave full screen (F11)", Action::ToggleFullScreen),
        ("Go to…", "Jump to a cell (G)", Action::Show(Some(Dialog::GoTo))),
        ("Find life", "Show all the live cells, as closely as they fit (L)", Action::FindLife),
        ("Fit", "Show the whole world (F)", Action::Move(Movement::Fit)),
        ("+", "Zoom in (])", Action::Move(Movement::Zoom { factor: 2.0, about: None })),
        ("−", "Zoom out ([)", Action::Move(Movement::Zoom { factor: 0.5, about: None })),
    ]
    .into_iter()
    .skip(left_out)
    {
        offer(text, tooltip, action).show(ui, actions);
    }
}

fn describe(probe: &Probe, spec: Spec) -> String {
    match (probe.is_seat, spec.rule.is_seats(), probe.state) {
        (false, ..) => "floor",
        (_, true, 1) => "occupied seat",
        (_, true, _) => "empty seat",
        (.., state) if spec.rule.colours().is_some() => spec.rule.state_name(state),
        (.., 0) => "dead",
        (.., 1) => "alive",
        (.., state) => return format!("dying, state {state}"),
    }
    .to_owned()
}

fn scale_bar(ui: &mut Ui, points_per_cell: f64) {
    let round_numbers = (0..9).flat_map(|power| [1, 2, 5].map(|digit| digit * 10u64.pow(power)));
    let cells = round_numbers
        .take_while(|&cells| cells as f64 * points_per_cell <= LONGEST_SCALE_BAR)
        .last()
        .unwrap_or(1);
    let (bar, _) =
        ui.allocate_exact_size(vec2((cells as f64 * points_per_cell) as f32, 7.0), Sense::hover());
    let ends = vec![bar.left_top(), bar.left_bottom(), bar.right_bottom(), bar.right_top()];
    ui.painter().line(ends, Stroke::new(1.5, theme::BRIGHT));
    ui.label(format!("{} {}", grouped(cells), if cells == 1 { "cell" } else { "cells" }));
}

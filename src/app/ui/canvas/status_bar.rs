//! The status bar: the scale, the legend, the cell under the pointer, the population and the rate.

use egui::{Align, Layout, Rect, Sense, Stroke, Ui, vec2};

use super::gestures::Pointer;
use super::{legend, population};
use crate::app::controller::{ShownPane, ViewTile};
use crate::app::model::action::Action;
use crate::app::model::navigation::CameraMove;
use crate::app::model::state::State;
use crate::app::ui::theme;
use crate::app::ui::widgets::{Icon, clipped_ui, icon_button, top_border};
use crate::wording::state_title;
use crate::words::{grouped, scaled};

pub(crate) const HEIGHT: f32 = 26.0;
const MAX_SCALE_BAR_WIDTH: f64 = 80.0;

pub(crate) fn show(
    ui: &mut Ui,
    rect: Rect,
    state: &State,
    pointer: Option<Pointer>,
    actions: &mut Vec<Action>,
) {
    let Some((pane, camera)) = state.focused().zip(state.camera) else { return };
    top_border(ui, rect);
    let rect = rect.shrink2(vec2(12.0, 2.0)).translate(vec2(0.0, 0.5));
    let small = |ui: &mut Ui| {
        ui.style_mut().override_font_id = Some(egui::FontId::proportional(12.0));
        ui.spacing_mut().interact_size.y = 20.0;
    };
    let right = &mut clipped_ui(ui, rect, Layout::right_to_left(Align::Center));
    small(right);
    icon_button(Icon::Fit, "Fit", "Show the whole world (F)", Action::Move(CameraMove::Fit))
        .min_size(vec2(24.0, 20.0))
        .show(right, actions);
    statistics(right, state, pane);

    let left = &mut clipped_ui(
        ui,
        rect.with_max_x(right.min_rect().left() - 12.0),
        Layout::left_to_right(Align::Center),
    );
    small(left);
    scale_bar(left, camera.pixels_per_cell() / f64::from(left.pixels_per_point()));
    left.add_space(14.0);
    legend::show(left, state, pane.spec);
    if let Some(pointer) = pointer {
        left.add_space(14.0);
        hovered_cell(left, state, pointer);
    }
}

/// Adds the rate and the population to a right-to-left layout. With several panes, the populations
/// are in the pane headers instead.
fn statistics(ui: &mut Ui, state: &State, pane: &ShownPane) {
    let rate = match state.status.generations_per_second {
        Some(rate) => format!("{} gen/s", scaled(rate)),
        None if state.status.is_running => "…".to_owned(),
        None => "paused".to_owned(),
    };
    ui.allocate_ui_with_layout(vec2(76.0, 20.0), Layout::right_to_left(Align::Center), |ui| {
        ui.set_min_width(76.0);
        ui.label(theme::muted(rate)).on_hover_text("The measured speed, in generations a second");
    });
    if let Some(shown) = state.shown().filter(|shown| shown.panes.len() == 1) {
        population::show(ui, shown, pane, true);
    }
}

fn hovered_cell(ui: &mut Ui, state: &State, Pointer { tile, cell, .. }: Pointer) -> Option<()> {
    let position = cell?;
    ui.label(format!("{}, {}", position.x, position.y));
    let ViewTile::Pane(index) = tile else { return None };
    let pane = state.panes().get(index)?;
    let probe = pane.probe.as_ref().filter(|probe| Some(probe.cell) == pane.cell_at(position))?;
    ui.label(theme::muted(if probe.is_seat {
        state_title(pane.spec.rule, probe.state)
    } else {
        "floor".to_owned()
    }));
    Some(())
}

fn scale_bar(ui: &mut Ui, points_per_cell: f64) {
    let round_numbers = (0..19).flat_map(|power| [1, 2, 5].map(|digit| digit * 10u64.pow(power)));
    let cells = round_numbers
        .take_while(|&cells| cells as f64 * points_per_cell <= MAX_SCALE_BAR_WIDTH)
        .last()
        .unwrap_or(1);
    let (bar, _) =
        ui.allocate_exact_size(vec2((cells as f64 * points_per_cell) as f32, 5.0), Sense::hover());
    let ends = vec![bar.left_top(), bar.left_bottom(), bar.right_bottom(), bar.right_top()];
    ui.painter().line(ends, Stroke::new(1.0, theme::MUTED));
    ui.label(theme::muted(format!(
        "{} {}",
        grouped(cells),
        if cells == 1 { "cell" } else { "cells" }
    )));
}

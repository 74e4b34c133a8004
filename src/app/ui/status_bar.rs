//! The bar under the world: scale, legend, the cell under the pointer, and the camera's buttons.

use egui::{Align, Color32, Layout, Rect, Sense, Stroke, StrokeKind, Ui, UiBuilder, Vec2, vec2};

use super::theme;
use crate::app::action::Action;
use crate::app::navigation::Movement;
use crate::app::state::{Dialog, State};
use crate::app::worker::{Probe, Shown};
use crate::view::Palette;
use crate::words::grouped;
use crate::world::Cell;

pub const HEIGHT: f32 = 38.0;
const LONGEST_SCALE_BAR: f64 = 110.0;

pub fn show(
    ui: &mut Ui,
    rect: Rect,
    state: &State,
    cursor: Option<Cell>,
    actions: &mut Vec<Action>,
) {
    let Some((shown, camera)) = state.shown().zip(state.camera) else { return };
    ui.painter().hline(
        rect.x_range(),
        rect.top() + 0.5,
        ui.visuals().widgets.noninteractive.bg_stroke,
    );
    let part = |ui: &mut Ui, rect: Rect, layout: Layout| {
        let mut part = ui.new_child(UiBuilder::new().max_rect(rect).layout(layout));
        part.set_clip_rect(rect.expand(2.0));
        part
    };
    let rect = rect.shrink2(vec2(12.0, 6.0));
    let mut right = part(ui, rect, Layout::right_to_left(Align::Center));
    // In a narrow window the readouts come first; the keys do the rest.
    tools(&mut right, if rect.width() < 640.0 { 2 } else { 0 }, actions);

    let ui = &mut part(
        ui,
        rect.with_max_x(right.min_rect().left() - 8.0),
        Layout::left_to_right(Align::Center),
    );
    scale_bar(ui, camera.pixels_per_cell() / f64::from(ui.pixels_per_point()));
    if shown.spec.shows_seats() {
        ui.separator();
        legend(ui, state.palette);
    }
    if let Some(cell) = cursor {
        ui.separator();
        ui.label(format!("x {}   y {}", cell.x, cell.y));
        if let Some(probe) = shown.cursor.filter(|probe| probe.cell == cell) {
            ui.label(theme::muted(describe(probe, shown)));
        }
    }
}

/// From right to left.
fn tools(ui: &mut Ui, left_out: usize, actions: &mut Vec<Action>) {
    for (text, tooltip, action) in [
        ("Full screen", "Enter or leave full screen (F11)", Action::ToggleFullScreen),
        ("Go to…", "Jump to a cell (G)", Action::Show(Some(Dialog::GoTo))),
        ("Fit", "Show the whole world (F)", Action::Move(Movement::Fit)),
        ("+", "Zoom in (])", Action::Move(Movement::Zoom { factor: 2.0, about: None })),
        ("−", "Zoom out ([)", Action::Move(Movement::Zoom { factor: 0.5, about: None })),
    ]
    .into_iter()
    .skip(left_out)
    {
        if ui.button(text).on_hover_text(tooltip).clicked() {
            actions.push(action);
        }
    }
}

fn legend(ui: &mut Ui, palette: &Palette) {
    for (name, colour) in [
        ("floor", palette.dead),
        ("empty", palette.empty_seat),
        ("occupied", palette.occupied_seat),
    ] {
        let [red, green, blue] = colour.rgb();
        let (swatch, _) = ui.allocate_exact_size(Vec2::splat(12.0), Sense::hover());
        ui.painter().rect(
            swatch,
            2,
            Color32::from_rgb(red, green, blue),
            Stroke::new(1.0, theme::MUTED),
            StrokeKind::Inside,
        );
        ui.label(theme::muted(name));
    }
}

fn describe(probe: Probe, shown: &Shown) -> &'static str {
    match (probe.is_seat, shown.spec.rule.is_seats(), probe.is_alive) {
        (false, _, _) => "floor",
        (_, true, true) => "occupied seat",
        (_, true, false) => "empty seat",
        (_, false, true) => "alive",
        (_, false, false) => "dead",
    }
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

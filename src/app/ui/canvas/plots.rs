//! Population and activity over time, with a line for each pane.

use egui::{Align, Layout, Rect, Ui, vec2};
use egui_plot::{Line, VLine};

use crate::app::controller::Shown;
use crate::app::model::action::Action;
use crate::app::model::state::FileTask;
use crate::app::ui::theme;
use crate::app::ui::widgets::{offer, pane_colour, round_marks, rule_above, still_plot, strip};
use crate::app::wording::pane_letter;
use crate::sim::Reading;
use crate::words;

pub const HEIGHT: f32 = 170.0;
const TITLE_HEIGHT: f32 = 24.0;

pub fn show(ui: &mut Ui, rect: Rect, shown: &Shown, actions: &mut Vec<Action>) {
    rule_above(ui, rect);
    let (left, right) = rect.shrink2(vec2(12.0, 4.0)).split_left_right_at_fraction(0.5);
    plot(ui, left.with_max_x(left.right() - 8.0), "Population", shown, |reading| {
        Some(reading.population)
    });
    plot(ui, right.with_min_x(right.left() + 8.0), "Cells changed", shown, |reading| {
        reading.changed
    });
    let corner = &mut strip(
        ui,
        right.with_max_y(right.top() + TITLE_HEIGHT),
        Layout::right_to_left(Align::Center),
    );
    corner.spacing_mut().interact_size.y = 18.0;
    corner.spacing_mut().button_padding.y = 1.0;
    offer("Export…", "Save both plots as CSV", Action::ChooseFile(FileTask::ExportPlots))
        .show(corner, actions);
}

fn plot(ui: &mut Ui, rect: Rect, title: &str, shown: &Shown, value: fn(&Reading) -> Option<u64>) {
    let (top, body) = rect.split_top_bottom_at_y(rect.top() + TITLE_HEIGHT);
    strip(ui, top, Layout::left_to_right(Align::Center)).label(theme::muted(title));
    let plot = still_plot(title)
        .include_y(0.0)
        .include_y(1.0)
        .include_x(shown.generation as f64)
        .include_x(shown.timeline.first as f64)
        .include_x(shown.timeline.first as f64 + 4.0)
        .y_axis_min_width(44.0)
        .x_grid_spacer(|input| round_marks(input, 5.0, 1.0))
        .y_grid_spacer(|input| round_marks(input, 3.0, 1.0))
        .x_axis_formatter(|mark, _| words::grouped(mark.value as u64))
        .y_axis_formatter(|mark, _| {
            if mark.value < 1e4 {
                words::grouped(mark.value as u64)
            } else {
                words::power_of_ten(mark.value)
            }
        });
    let space = &mut strip(ui, body, Layout::top_down(Align::Min));
    // The last label reaches past the axis.
    space.set_clip_rect(body.expand2(vec2(24.0, 6.0)));
    plot.show(space, |plot| {
        for (index, pane) in shown.panes.iter().enumerate() {
            let point =
                |reading: &Reading| Some([reading.generation as f64, value(reading)? as f64]);
            let points: Vec<[f64; 2]> = pane.trace.readings().iter().filter_map(point).collect();
            plot.line(
                Line::new(pane_letter(index).to_string(), points)
                    .color(pane_colour(index))
                    .width(1.5),
            );
        }
        if shown.generation < shown.timeline.furthest {
            plot.vline(VLine::new("now", shown.generation as f64).color(theme::MUTED));
        }
    });
}

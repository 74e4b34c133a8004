//! The plots of population and activity under the worlds.

use egui::{Align, Layout, Rect, Ui, vec2};
use egui_plot::VLine;

use crate::app::controller::ShownWorlds;
use crate::app::model::action::Action;
use crate::app::model::plots::charts;
use crate::app::model::state::ChartKind;
use crate::app::ui::widgets::{clipped_ui, top_border};
use crate::app::ui::{chart, theme};
use crate::chart::Chart;

pub(crate) const HEIGHT: f32 = 170.0;
const TITLE_HEIGHT: f32 = 24.0;

pub(crate) fn show(ui: &mut Ui, rect: Rect, shown: &ShownWorlds, actions: &mut Vec<Action>) {
    top_border(ui, rect);
    let (left, right) = rect.shrink2(vec2(12.0, 4.0)).split_left_right_at_fraction(0.5);
    let [population, changed] = charts(shown);
    plot(ui, left.with_max_x(left.right() - 8.0), &population, shown);
    plot(ui, right.with_min_x(right.left() + 8.0), &changed, shown);

    let corner = &mut clipped_ui(
        ui,
        right.with_max_y(right.top() + TITLE_HEIGHT - 2.0),
        Layout::right_to_left(Align::Center),
    );
    corner.spacing_mut().interact_size.y = 18.0;
    corner.spacing_mut().button_padding.y = 1.0;
    chart::save_buttons(corner, ChartKind::Plots, actions);
}

fn plot(ui: &mut Ui, rect: Rect, model: &Chart, shown: &ShownWorlds) {
    let (top, body) = rect.split_top_bottom_at_y(rect.top() + TITLE_HEIGHT);
    clipped_ui(ui, top, Layout::left_to_right(Align::Center)).label(theme::muted(&model.title));
    let space = &mut clipped_ui(ui, body, Layout::top_down(Align::Min));
    // The last label extends past the end of the axis.
    space.set_clip_rect(body.expand2(vec2(24.0, 6.0)));
    chart::show(space, model, body.size(), false, |plot| {
        if shown.generation < shown.timeline.furthest {
            plot.vline(VLine::new("now", shown.generation as f64).color(theme::MUTED));
        }
    });
}

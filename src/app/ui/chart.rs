//! The widget that draws a [`Chart`].

use egui::{Ui, Vec2};
use egui_plot::{
    Corner, FilledArea, GridInput, GridMark, Legend, Line, Plot, PlotResponse, PlotUi, Points,
};

use super::theme;
use super::widgets::button;
use crate::app::model::action::Action;
use crate::app::model::state::{ChartFile, ChartKind, FileTask};
use crate::chart::{Chart, ChartAxis, ChartElement, Orientation, Series};

/// In less space than this, the label of the save buttons could cover a chart's title.
const MIN_WIDTH_FOR_SAVE_LABEL: f32 = 150.0;

/// Draws `chart` at a fixed `size`, scaled to fit its data. `overlay` may add items on top, in the
/// axes' [positions](ChartAxis::position).
pub(crate) fn show<'a, R>(
    ui: &mut Ui,
    chart: &'a Chart,
    size: Vec2,
    has_legend: bool,
    overlay: impl FnOnce(&mut PlotUi<'a>) -> R + 'a,
) -> PlotResponse<R> {
    let Chart { title, x, y, .. } = chart;
    let mut plot = Plot::new(title)
        .width(size.x)
        .height(size.y)
        .grid_color(theme::BORDER)
        .show_x(false)
        .show_y(false)
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .y_axis_min_width(46.0)
        .x_axis_label(&x.title)
        .y_axis_label(&y.title)
        .x_grid_spacer(move |input| grid_marks(x, input, size.x - 70.0, Orientation::Horizontal))
        .y_grid_spacer(move |input| grid_marks(y, input, size.y - 30.0, Orientation::Vertical))
        .x_axis_formatter(|mark, _| x.label(mark.value))
        .y_axis_formatter(|mark, _| y.label(mark.value));
    plot = x.included.iter().fold(plot, |plot, &value| plot.include_x(x.position(value)));
    plot = y.included.iter().fold(plot, |plot, &value| plot.include_y(y.position(value)));
    if has_legend {
        plot = plot.legend(Legend::default().position(Corner::RightBottom).background_alpha(1.0));
    }
    plot.show(ui, move |plot| {
        chart.series.iter().for_each(|series| draw_series(plot, chart, series));
        overlay(plot)
    })
}

/// Adds a button for each format that a chart can be saved in, to a right-to-left layout.
pub(crate) fn save_buttons(ui: &mut Ui, chart: ChartKind, actions: &mut Vec<Action>) {
    let spacing = std::mem::replace(&mut ui.spacing_mut().item_spacing.x, 3.0);
    for file in ChartFile::ALL.into_iter().rev() {
        let name = file.extension().to_uppercase();
        let contents = if file == ChartFile::Csv { "the chart's data" } else { "the chart" };
        let action = Action::ChooseFile(FileTask::SaveChart(chart, file));
        button(&name, &format!("Save {contents} as {name}"), action).show(ui, actions);
    }
    ui.spacing_mut().item_spacing.x = spacing;
    if ui.available_size_before_wrap().x >= MIN_WIDTH_FOR_SAVE_LABEL {
        ui.add_space(3.0);
        ui.label(theme::muted("Save as"));
    }
}

/// `length` is an estimate of the axis's length, without the labels of the other axis.
fn grid_marks(
    axis: &ChartAxis,
    GridInput { bounds: (low, high), .. }: GridInput,
    length: f32,
    orientation: Orientation,
) -> Vec<GridMark> {
    // egui_plot fades marks with small steps, so each claims a step as long as the whole axis.
    let mark = |value| GridMark { value, step_size: high - low };
    axis.ticks(low..high, length, orientation).into_iter().map(mark).collect()
}

fn draw_series(plot: &mut PlotUi<'_>, Chart { x, y, .. }: &Chart, series: &Series) {
    let ([red, green, blue], name) = (series.colour.rgb(), &series.name);
    let colour = egui::Color32::from_rgb(red, green, blue);
    let positions = |points: &[[f64; 2]]| {
        Vec::from_iter(points.iter().map(|point| [x.position(point[0]), y.position(point[1])]))
    };
    for element in &series.elements {
        match element {
            ChartElement::Line(points) => {
                plot.line(
                    Line::new(name, positions(points)).color(colour).width(series.line_width),
                );
            }
            ChartElement::Band(points) => {
                let [xs, lows, highs] = [(x, 0), (y, 1), (y, 2)].map(|(axis, index)| {
                    Vec::from_iter(points.iter().map(|point| axis.position(point[index])))
                });
                let fill = colour.gamma_multiply(Series::BAND_OPACITY);
                plot.add(
                    FilledArea::new(name, &xs, &lows, &highs).fill_color(fill).allow_hover(false),
                );
            }
            ChartElement::Markers(points) => {
                let markers = Points::new(name, positions(points));
                plot.points(markers.color(colour).radius(series.marker_radius()));
            }
            ChartElement::Scatter(points) => {
                let dots = Points::new(name, positions(points)).radius(Series::SCATTER_RADIUS);
                plot.points(dots.color(colour.gamma_multiply(Series::SCATTER_OPACITY)));
            }
        }
    }
}

//! A log-log chart of rate against size, with a panel for each rule, as SVG or PNG.

use std::io::{self, Write};

use plotters::prelude::*;

use super::page::{ChartFormat, Drawing, Drawn, Page, colour_of, write_drawing};
use super::{Report, Row};
use crate::words::axis_label;
use crate::world::Size;

const PANEL_WIDTH: u32 = 400;
const LEGEND_WIDTH: u32 = 210;
const HEIGHT: u32 = 500;

pub fn write_chart(report: &Report, format: ChartFormat, out: &mut dyn Write) -> io::Result<()> {
    let width = (report.rules().len() as u32 * PANEL_WIDTH + LEGEND_WIDTH).max(1000);
    write_drawing(report, Size::new(width, HEIGHT), format, out)
}

impl Drawing for Report {
    fn draw<B: DrawingBackend>(&self, page: &mut Page<B>) -> Drawn<B> {
        draw(self, page)
    }
}

/// The whole powers of `base` from the last below `values` to the first above them.
fn powers_around(base: f64, values: impl Iterator<Item = f64> + Clone) -> Vec<f64> {
    let powers = values.map(|value| value.log(base));
    let low = (powers.clone().fold(99.0, f64::min) + 1e-9).floor() as i32;
    let high = ((powers.fold(0.0, f64::max) - 1e-9).ceil() as i32).max(low + 1);
    (low..=high).map(|power| base.powi(power)).collect()
}

fn draw<B: DrawingBackend>(report: &Report, page: &Page<B>) -> Drawn<B> {
    let (scale, at, font) = (page.scale, |points| page.at(points), |points| page.font(points));
    let colour = |index| {
        let [red, green, blue] = colour_of(index);
        RGBColor(red, green, blue)
    };
    page.area.draw_text(&report.headline(), &font(22), (at(20), at(14)))?;
    let notes = report.hardware().into_iter().chain(report.warning());
    for (note, line) in notes.zip(0..) {
        page.area.draw_text(&note, &font(14), (at(20), at(44 + 18 * line)))?;
    }

    let (rules, engines) = (report.rules(), report.engines());
    let body = page.area.margin(at(104), at(10), at(6), 0);
    let (panels, legend) = body.split_horizontally(body.dim_in_pixel().0 - LEGEND_WIDTH * scale);
    let sides = powers_around(4.0, report.rows.iter().map(Row::side));
    let rates = powers_around(10.0, report.rows.iter().map(|row| row.rate));
    let axis = |ticks: &[f64]| {
        (ticks[0]..ticks[ticks.len() - 1]).log_scale().with_key_points(ticks.to_vec())
    };
    for (rule, panel) in rules.iter().zip(panels.split_evenly((1, rules.len().max(1)))) {
        let mut chart = ChartBuilder::on(&panel)
            .caption(Report::title_of(rule), font(17))
            .margin_right(at(24))
            .x_label_area_size(at(44))
            .y_label_area_size(at(66))
            .build_cartesian_2d(axis(&sides), axis(&rates))?;
        chart
            .configure_mesh()
            .bold_line_style(RGBColor(222, 222, 222).stroke_width(scale))
            .light_line_style(TRANSPARENT)
            .label_style(font(14))
            .x_desc("cells a side")
            .y_desc("cell updates a second")
            .x_label_formatter(&|side| format!("{side:.0}"))
            .y_label_formatter(&|&rate| axis_label(rate))
            .draw()?;
        for (index, engine) in engines.iter().enumerate() {
            let points: Vec<_> =
                report.series(rule, engine).map(|row| (row.side(), row.rate)).collect();
            chart.draw_series(LineSeries::new(
                points.clone(),
                colour(index).stroke_width(2 * scale),
            ))?;
            let dot = |point| Circle::new(point, at(4), colour(index).filled());
            chart.draw_series(points.into_iter().map(dot))?;
        }
    }
    engines.iter().enumerate().try_for_each(|(index, name)| page.draw_key(&legend, index, name))
}

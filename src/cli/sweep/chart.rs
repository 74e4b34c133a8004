//! Draws a sweep: curves with their spread over the seeds, or a map.

use std::io::{self, Write};
use std::ops::Range;

use plotters::coord::Shift;
use plotters::prelude::*;

use super::grid::{Axis, Form, Grid};
use crate::bench::{self, ChartFormat, Drawing, Drawn, Page};
use crate::sim::sweep::{Quantity, Spread};
use crate::view::{Colour, Palette};
use crate::world::Size;

const SIZE: Size = Size::new(900, 560);
/// With more points than this, a curve has no dots.
const MOST_DOTS: usize = 64;
/// The width of an average letter in a label.
const LETTER_WIDTH: u32 = 7;

pub fn write(grid: &Grid, format: ChartFormat, out: &mut dyn Write) -> io::Result<()> {
    bench::write_drawing(grid, SIZE, format, out)
}

impl Drawing for Grid {
    fn draw<B: DrawingBackend>(&self, page: &mut Page<B>) -> Drawn<B> {
        let (title, corner) = (self.quantity.title(), (page.at(20), page.at(12)));
        let title = crate::words::sentence(title);
        page.area.draw_text(title.trim_end_matches('.'), &page.font(22), corner)?;
        let has_band = self.form == Form::Curves
            && self.reached_points().any(|point| band(self.quantity, point) > 0.0);
        let note = match self.quantity {
            _ if !has_band => "",
            Quantity::Restless => "; the band is one standard error",
            _ => "; the band is one standard deviation",
        };
        let caption = format!("{}{note}", self.caption);
        page.area.draw_text(&caption, &page.font(14), (page.at(20), page.at(42)))?;
        let body = page.area.margin(page.at(72), page.at(10), page.at(10), 0);
        match self.form {
            Form::Curves => draw_curves(self, page, &body),
            Form::Map => draw_map(self, page, &body),
        }
    }
}

/// How far the band reaches from the mean. Each world is restless or not, so there it shows how
/// well the share is known.
fn band(quantity: Quantity, point: Spread) -> f64 {
    match quantity {
        Quantity::Restless => point.deviation() / (point.count() as f64).sqrt(),
        _ => point.deviation(),
    }
}

/// The range of `values`, widened by `margin` of its length at each end. It is never empty.
fn extent(values: impl Iterator<Item = f64> + Clone, margin: f64) -> Range<f64> {
    let (low, high) = (values.clone().fold(f64::MAX, f64::min), values.fold(0.0, f64::max));
    let room = if high > low { margin * (high - low) } else { (0.1 * high).max(0.01) };
    low - room..high + room
}

fn short(number: f64) -> String {
    ((number * 1e9).round() / 1e9 + 0.0).to_string()
}

/// The width of the longest label, within reason.
fn label_width(axis: &Axis) -> u32 {
    LETTER_WIDTH * axis.labels.iter().map(|label| label.len()).max().unwrap_or(0).min(36) as u32
}

/// Evenly spaced points of an axis whose values are not numbers, at most `most` of them.
fn ticks(axis: &Axis, most: u32) -> Vec<f64> {
    let step = axis.labels.len().div_ceil(most.max(1) as usize).next_power_of_two();
    (0..axis.labels.len()).step_by(step).map(|point| point as f64).collect()
}

fn label_at(axis: &Axis, place: f64) -> String {
    axis.labels.get(place.round() as usize).cloned().unwrap_or_default()
}

fn draw_curves<B: DrawingBackend>(
    grid: &Grid,
    page: &Page<B>,
    body: &DrawingArea<B, Shift>,
) -> Drawn<B> {
    let Grid { across, up, quantity, .. } = grid;
    let has_legend = up.labels.len() > 1;
    let legend_width = if has_legend { label_width(up) + 44 } else { 10 };
    let (panel, legend) = body.split_horizontally(page.at(SIZE.width - 10 - legend_width));
    let in_order = || (0..across.labels.len()).map(|point| point as f64).collect();
    let places: Vec<f64> = across.numbers.clone().unwrap_or_else(in_order);
    let ends = |point: Spread| {
        let reach = band(*quantity, point);
        let is_share = *quantity != Quantity::Lifespan && point.mean() <= 1.0;
        let most = if is_share { 1.0 } else { f64::MAX };
        [point.mean() - reach, point.mean() + reach].map(|end| end.clamp(0.0, most))
    };
    let range = extent(places.iter().copied(), 0.02);
    let marks = match across.numbers {
        Some(_) => plotters::coord::types::RangedCoordf64::from(range.clone()).key_points(12),
        None => ticks(across, (SIZE.width - legend_width - 120) / (label_width(across) + 10)),
    };
    let mut chart = ChartBuilder::on(&panel)
        .margin_right(page.at(24))
        .x_label_area_size(page.at(44))
        .y_label_area_size(page.at(76))
        .build_cartesian_2d(
            Marked { range, marks },
            extent(grid.reached_points().flat_map(ends), 0.04),
        )?;
    chart
        .configure_mesh()
        .bold_line_style(RGBColor(222, 222, 222).stroke_width(page.scale))
        .light_line_style(TRANSPARENT)
        .label_style(page.font(14))
        .x_desc(&across.title)
        .y_desc(quantity.title())
        .x_label_formatter(&|&x| {
            if across.numbers.is_some() { short(x) } else { label_at(across, x) }
        })
        .y_label_formatter(&|&y| short(y))
        .draw()?;

    for (index, line) in grid.lines().enumerate() {
        let [red, green, blue] = bench::colour_of(index);
        let colour = RGBColor(red, green, blue);
        let mut points: Vec<_> = places.iter().copied().zip(line.iter().copied()).collect();
        points.retain(|(_, point)| point.count() > 0);
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        let side = |end: usize| points.iter().map(move |&(x, point)| (x, ends(point)[end]));
        let means = points.iter().map(|&(x, point)| (x, point.mean()));
        if points.len() > 1 {
            let outline: Vec<_> = side(0).chain(side(1).rev()).collect();
            chart.draw_series([Polygon::new(outline, colour.mix(0.25))])?;
            chart
                .draw_series(LineSeries::new(means.clone(), colour.stroke_width(2 * page.scale)))?;
        }
        if points.len() <= MOST_DOTS {
            chart.draw_series(means.map(|mean| Circle::new(mean, page.at(3), colour.filled())))?;
        }
        if has_legend {
            page.draw_key(&legend, index, &up.labels[index])?;
        }
    }
    Ok(())
}

/// A linear axis with its marks at given places.
struct Marked {
    range: Range<f64>,
    marks: Vec<f64>,
}

impl Ranged for Marked {
    type FormatOption = plotters::coord::ranged1d::DefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, (start, end): (i32, i32)) -> i32 {
        let share = (value - self.range.start) / (self.range.end - self.range.start);
        start + (share * f64::from(end - start)).round() as i32
    }

    fn key_points<Hint: plotters::coord::ranged1d::KeyPointHint>(&self, _: Hint) -> Vec<f64> {
        self.marks.clone()
    }

    fn range(&self) -> Range<f64> {
        self.range.clone()
    }
}

fn draw_map<B: DrawingBackend>(
    grid: &Grid,
    page: &mut Page<B>,
    body: &DrawingArea<B, Shift>,
) -> Drawn<B> {
    let Grid { across, up, .. } = grid;
    let (panel, key) = body.split_horizontally(page.at(SIZE.width - 130));
    let cells = |axis: &Axis, most| Marked {
        range: -0.5..axis.labels.len() as f64 - 0.5,
        marks: ticks(axis, most),
    };
    let left = label_width(up) + 40;
    let most_across = (SIZE.width - 150 - left) / (label_width(across) + 10);
    let mut chart = ChartBuilder::on(&panel)
        .margin_right(page.at(20))
        .x_label_area_size(page.at(44))
        .y_label_area_size(page.at(left))
        .build_cartesian_2d(cells(across, most_across), cells(up, 32))?;
    chart
        .configure_mesh()
        .disable_mesh()
        .label_style(page.font(13))
        .x_desc(&across.title)
        .y_desc(&up.title)
        .x_label_formatter(&|&x| label_at(across, x))
        .y_label_formatter(&|&y| label_at(up, y))
        .draw()?;

    let range = extent(grid.reached_points().map(Spread::mean), 0.0);
    let shade = |share: f64| Colour::along(Palette::HEAT, share as f32).rgb();
    let colour = |point: &Spread| match point.count() {
        0 => [255; 3],
        _ => shade((point.mean() - range.start) / (range.end - range.start)),
    };
    let size = Size::new(across.labels.len() as u32, up.labels.len() as u32);
    let pixels = grid.lines().rev().flatten().map(colour).collect();
    page.place_picture(chart.plotting_area().get_pixel_range(), size, pixels);

    let mut scale = ChartBuilder::on(&key)
        .margin_right(page.at(10))
        .margin_bottom(page.at(44))
        .right_y_label_area_size(page.at(86))
        .build_cartesian_2d(0.0..1.0, range)?;
    scale
        .configure_mesh()
        .disable_mesh()
        .label_style(page.font(13))
        .y_label_formatter(&|&y| short(y))
        .draw()?;
    let shades = (0..256).rev().map(|step| shade(f64::from(step) / 255.0)).collect();
    page.place_picture(scale.plotting_area().get_pixel_range(), Size::new(1, 256), shades);
    Ok(())
}

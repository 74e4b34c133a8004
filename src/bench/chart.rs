//! A log-log chart of rate against size, with a panel for each rule, as SVG or PNG.

use std::io::{self, Write};
use std::path::Path;
use std::sync::Once;

use plotters::coord::Shift;
use plotters::prelude::*;

use super::{Report, Row};
use crate::words::power_of_ten;

const PANEL_WIDTH: u32 = 400;
const LEGEND_WIDTH: u32 = 210;
const HEIGHT: u32 = 500;
const FONT: &str = "sans-serif";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChartFormat {
    Svg,
    Png,
}

impl ChartFormat {
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "svg" => Some(Self::Svg),
            "png" => Some(Self::Png),
            _ => None,
        }
    }
}

/// The colour of the `index`th engine, readable on light and dark alike.
pub fn colour_of(index: usize) -> [u8; 3] {
    const COLOURS: [u32; 15] = [
        0xe69f00, 0x009e73, 0x56b4e9, 0xcc79a7, 0x8c8c8c, 0xd55e00, 0x3d7ddb, 0xa08f1c, 0x9467bd,
        0xd62750, 0x17becf, 0x8c564b, 0x7cb342, 0xf08080, 0x5c6b8a,
    ];
    let [_, red, green, blue] = COLOURS[index % COLOURS.len()].to_be_bytes();
    [red, green, blue]
}

pub fn write_chart(report: &Report, format: ChartFormat, out: &mut dyn Write) -> io::Result<()> {
    static FONTS: Once = Once::new();
    FONTS.call_once(|| {
        plotters::style::register_font(FONT, FontStyle::Normal, epaint_default_fonts::UBUNTU_LIGHT)
            .ok();
    });
    let width = (report.rules().len() as u32 * PANEL_WIDTH + LEGEND_WIDTH).max(1000);
    match format {
        ChartFormat::Svg => {
            let mut text = String::new();
            let page = SVGBackend::with_string(&mut text, (width, HEIGHT)).into_drawing_area();
            draw(report, page, 1).map_err(io::Error::other)?;
            out.write_all(text.as_bytes())
        }
        ChartFormat::Png => {
            // Twice the size stays sharp on a dense screen, and smooths the lines on others.
            let (width, height) = (2 * width, 2 * HEIGHT);
            let mut pixels = vec![0; 3 * (width * height) as usize];
            let page = BitMapBackend::with_buffer(&mut pixels, (width, height)).into_drawing_area();
            draw(report, page, 2).map_err(io::Error::other)?;
            let mut encoder = png::Encoder::new(out, width, height);
            encoder.set_color(png::ColorType::Rgb);
            let mut writer = encoder.write_header()?;
            writer.write_image_data(&pixels)?;
            Ok(writer.finish()?)
        }
    }
}

/// The whole powers of `base` from the last below `values` to the first above them.
fn powers_around(base: f64, values: impl Iterator<Item = f64> + Clone) -> Vec<f64> {
    let powers = values.map(|value| value.log(base));
    let low = (powers.clone().fold(99.0, f64::min) + 1e-9).floor() as i32;
    let high = ((powers.fold(0.0, f64::max) - 1e-9).ceil() as i32).max(low + 1);
    (low..=high).map(|power| base.powi(power)).collect()
}

/// Every length is in points of `scale` pixels.
fn draw<B: DrawingBackend>(
    report: &Report,
    page: DrawingArea<B, Shift>,
    scale: u32,
) -> Result<(), DrawingAreaErrorKind<B::ErrorType>> {
    let at = |points: u32| (points * scale) as i32;
    let font = |points: u32| TextStyle::from((FONT, points * scale));
    let colour = |index| {
        let [red, green, blue] = colour_of(index);
        RGBColor(red, green, blue)
    };
    page.fill(&WHITE)?;
    page.draw_text(&report.headline(), &font(22), (at(20), at(14)))?;
    let notes = report.hardware().into_iter().chain(report.warning());
    for (note, line) in notes.zip(0..) {
        page.draw_text(&note, &font(14), (at(20), at(44 + 18 * line)))?;
    }

    let (rules, engines) = (report.rules(), report.engines());
    let body = page.margin(at(104), at(10), at(6), 0);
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
            .y_label_formatter(&|&rate| power_of_ten(rate))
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
    for (index, engine) in engines.iter().enumerate() {
        let y = at(34 + 22 * index as u32);
        legend
            .draw(&Rectangle::new([(0, y - at(2)), (at(20), y + at(2))], colour(index).filled()))?;
        legend.draw_text(engine, &font(15), (at(28), y - at(7)))?;
    }
    page.present()
}
